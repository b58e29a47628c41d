package release

import (
	"maps"
	"os"
	"path"
	"path/filepath"
	"regexp"
	"slices"
	"strings"

	"toolkit/internal/data/dotenv"
	"toolkit/internal/data/secrets"
	"toolkit/spec"
)

// readDotenvs gives the values of each .env file that tools may load: beside their code, and from there up to the top
// of the repository.
func (p *Project) readDotenvs(tools []*spec.Tool) []map[string]string {
	top := p.root
	if p.repo != nil {
		top = p.repo.Root()
	}
	folders := map[string]bool{".": true}
	addUpwards := func(folder string) {
		// A saved list may name any file.
		for ; !folders[folder] && filepath.IsLocal(folder); folder = path.Dir(folder) {
			folders[folder] = true
		}
	}
	addUpwards(p.folder)
	for _, tool := range tools {
		addUpwards(path.Join(p.folder, path.Dir(tool.File)))
	}
	own := filepath.Join(p.root, ".env")
	files := []map[string]string{dotenv.ReadValid(own)}
	for _, folder := range slices.Sorted(maps.Keys(folders)) {
		entries, _ := os.ReadDir(filepath.Join(top, folder))
		for _, entry := range entries {
			if file := filepath.Join(top, folder, entry.Name()); isDotenv(entry.Name()) && file != own && isRegular(file) {
				files = append(files, dotenv.ReadValid(file))
			}
		}
	}
	return files
}

func isRegular(file string) bool {
	info, err := os.Stat(file)
	return err == nil && info.Mode().IsRegular()
}

// ownSecrets gives the real values of the toolkit's secrets, from its .env files and the environment.
func ownSecrets(keys []spec.ConfigKey, dotenvs []map[string]string) (found []secrets.Swap) {
	add := func(key spec.ConfigKey, value string) {
		if value != "" && (key.Mock == nil || *key.Mock != value) {
			found = append(found, secrets.Swap{Key: key.Name, Real: value, Mock: secrets.Hidden})
		}
	}
	for _, key := range keys {
		if !key.Secret {
			continue
		}
		for _, values := range dotenvs {
			add(key, values[key.Name])
		}
		add(key, os.Getenv(key.Name))
	}
	for _, values := range dotenvs {
		for _, name := range slices.Sorted(maps.Keys(values)) {
			isConfig := slices.ContainsFunc(keys, func(key spec.ConfigKey) bool { return key.Name == name })
			if !isConfig && spec.SecretName(name) {
				add(spec.ConfigKey{Name: name}, values[name])
			}
		}
	}
	return found
}

// realValues are the toolkit's own secrets, sorted by how they are looked for.
type realValues struct {
	// generated and chosen ones count anywhere, in any encoding.
	generated, chosen secrets.Swaps
	// ordinary ones may occur by chance, so they count only where they are assigned to their key.
	ordinary []assignment
}

type assignment struct {
	key, value string
	pattern    *regexp.Regexp
}

func (p *Plan) realValues(mocks []string) (sorted realValues) {
	dotenvs := p.readDotenvs(p.tree.Tools)
	own := ownSecrets(p.tree.Config, dotenvs)
	for _, swap := range own {
		dotenvs = append(dotenvs, map[string]string{swap.Key: swap.Real})
	}
	// A setting may hold a secret as one of its parts, as the URL of a database does.
	for _, values := range dotenvs {
		for _, name := range slices.Sorted(maps.Keys(values)) {
			for _, part := range secrets.FindWritten(values[name], mocks) {
				own = append(own, secrets.Swap{Key: name, Real: part.Value, Mock: secrets.Hidden})
			}
		}
	}
	for _, swap := range own {
		switch certainty := secrets.OwnCertainty(swap.Real); {
		case certainty >= secrets.Generated:
			sorted.generated = sorted.generated.With(swap)
		case certainty == secrets.Chosen:
			sorted.chosen = sorted.chosen.With(swap)
		case certainty == secrets.Ordinary:
			pattern, err := regexp.Compile(`\b(?i:` + regexp.QuoteMeta(swap.Key) + `)["'\]]*\s*(?:[:=]\s*["']?|,\s*["'])` +
				regexp.QuoteMeta(swap.Real) + `(?:$|[\s"',;)}` + "`])")
			if err == nil {
				sorted.ordinary = append(sorted.ordinary, assignment{swap.Key, swap.Real, pattern})
			}
		}
	}
	return sorted
}

// findIn names a key whose value is in a text, or "". A generated value cannot be there by chance.
func (r realValues) findIn(text string) (key string, isGenerated bool) {
	if key := r.generated.Found(text); key != "" {
		return key, true
	}
	for _, a := range r.ordinary {
		if strings.Contains(text, a.value) && a.pattern.MatchString(text) {
			return a.key, false
		}
	}
	return r.chosen.Found(text), false
}
