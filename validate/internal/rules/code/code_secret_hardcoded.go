package code

import (
	"path"
	"slices"
	"strings"

	"toolkit/internal/data/secrets"
	"toolkit/validate/internal/lint"
)

var SecretHardcoded = &lint.Rule{
	Name: "code-secret-hardcoded", Severity: lint.Warning,
	Finds: "A key, token or password written in a tool's source, or in a `config.yaml` that Git does not ignore",
	Cost:  "Everyone who gets the repository has it, for good.",
	Fix:   "revoke it, and read the new one from config",
	Example: lint.Example{Sample: "python", File: "tides.py", Diff: `
-    key = "0a1b2c3d4e5f6a7b"
+    key = os.environ["TIDES_API_KEY"]`},
	Check: func(p *lint.Pass) {
		folders := []string{"."}
		for _, module := range p.LoadedModules() {
			for _, secret := range p.Facts(module).Secrets() {
				p.Secrets = append(p.Secrets, secret.Value)
				p.ReportNode(module, secret.At, nil, "%s is written in the source", secret.What)
			}
			if folder := path.Dir(module.Path); p.Hosting.Scanned[module] && !slices.Contains(folders, folder) {
				folders = append(folders, folder)
			}
		}
		for _, folder := range folders {
			findConfiguredSecrets(p, folder)
		}
	},
}

func findConfiguredSecrets(p *lint.Pass, folder string) {
	file := path.Join(folder, "config.yaml")
	for _, pattern := range slices.Concat(p.Lines(".gitignore"), p.Lines(path.Join(folder, ".gitignore"))) {
		if ignored, _ := path.Match(path.Base(strings.TrimSpace(pattern)), "config.yaml"); ignored {
			return
		}
	}
	for i, line := range p.Lines(file) {
		key, value, _ := strings.Cut(strings.TrimSpace(line), ":")
		value, _, _ = strings.Cut(value, " #")
		value = strings.Trim(value, ` "'`)
		if !strings.HasPrefix(key, "#") && secrets.IsSecretKey(key) && secrets.LooksReal(value) &&
			secrets.LooksRandom(value) {
			p.Secrets = append(p.Secrets, value)
			p.Report(p.WholeLine(file, i+1), nil, "the value of %s is written in a file that Git does not ignore", key).
				WithAdvice("revoke it, and add config.yaml to .gitignore")
		}
	}
}
