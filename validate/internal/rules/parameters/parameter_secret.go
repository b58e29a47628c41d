package parameters

import (
	"slices"
	"strings"

	"toolkit/internal/base/words"
	"toolkit/internal/data/secrets"
	"toolkit/spec"
	"toolkit/validate/internal/lint"
)

var Secret = &lint.Rule{
	Name: "parameter-secret", Severity: lint.Warning, OnLists: true,
	Finds: "An API key, token or password as a parameter",
	Cost:  "The model must be told the secret, which puts it in prompts, logs and the provider's hands.",
	Fix:   "read it from config",
	Example: lint.Example{Sample: "python", File: "tides.py", Diff: `
-def next_tide(port: str, api_key: str, kind: Literal["high", "low"] = "high") -> str:
+def next_tide(port: str, kind: Literal["high", "low"] = "high") -> str:`},
	Check: lint.EachParam(func(p *lint.Pass, t *lint.Tool, param spec.Param) {
		// A tool about passwords, such as a strength checker, takes one as its subject.
		isSubject := !strings.Contains(param.Name, "_") && slices.Contains(words.Split(t.Name), param.Name)
		if (isFreeText(param.Schema) || len(param.Schema) == 0) && !isSubject && holdsSecret(param) {
			if isOnlyAboutSecret(param) {
				p.Excuse(param.Location, t)
				return
			}
			p.Report(param.Location, t, "the parameter %s of %s takes a secret from the model", param.Name, t.Name).
				Habit(param.Name)
		}
	}),
}

// isOnlyAboutSecret recognises key_length and its kind, and a handle that the model got from another tool.
func isOnlyAboutSecret(param spec.Param) bool {
	name := append([]string{""}, words.Split(param.Name)...)
	description := strings.ToLower(param.Schema.Text("description"))
	return slices.Contains([]string{"type", "length", "size", "format", "mode"}, name[len(name)-1]) ||
		words.ContainsAny(description, "returned", "handle ", "previous call", " step", "earlier call",
			"given by", "given in", "返回")
}

// holdsSecret goes by the name, unless the opening of the description says otherwise.
func holdsSecret(param spec.Param) bool {
	said := words.Split(param.Schema.Text("description"))
	opening := " " + strings.Join(said[:min(len(said), 5)], " ") + " "
	says := func(phrases ...string) bool {
		return slices.ContainsFunc(phrases, func(phrase string) bool { return strings.Contains(opening, " "+phrase+" ") })
	}
	if says("name", "id", "label", "shortcut", "path") {
		return false
	}
	return secrets.IsCredential(param.Name) || says("api key", "api token", "access token", "auth token",
		"bearer token", "secret key", "private key", "seed phrase")
}
