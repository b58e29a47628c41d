package mcpclient

import (
	"cmp"
	"fmt"
	"os"
	"path/filepath"
	"regexp"
	"slices"
	"strings"
	"sync"

	"toolkit/internal/base/fault"
	"toolkit/internal/base/shell"
	"toolkit/internal/base/words"
	"toolkit/internal/data/secrets"
)

// variables fills in the ${...} of one entry.
type variables struct {
	*config
	// set is what --set gave, which comes before any other source. used has the names that were asked for.
	set  map[string]string
	used map[string]bool
	// hidden are the secrets among the values.
	hidden, notes []string
	// err is about the first variable that has no value.
	err error
}

// reference is ${NAME} or ${KIND:NAME}, with or without :-FALLBACK.
type reference struct {
	text, kind, name, fallback string
	hasFallback                bool
}

var referencePattern = sync.OnceValue(func() *regexp.Regexp {
	return regexp.MustCompile(`\$\{(?:(\w+|/)|(env|input|config|command|workspaceFolder\w*):([^{}]+?))(:-[^}]*)?\}`)
})

func parseReference(text string) reference {
	parts := referencePattern().FindStringSubmatch(text)
	r := reference{text: text, kind: parts[2], name: parts[1] + parts[3]}
	r.fallback, r.hasFallback = strings.CutPrefix(parts[4], ":-")
	return r
}

func refersTo(text, name string) bool {
	return slices.ContainsFunc(referencePattern().FindAllString(text, -1),
		func(found string) bool { return parseReference(found).name == name })
}

func (v *variables) expand(text string) string {
	return referencePattern().ReplaceAllStringFunc(text, func(found string) string {
		r := parseReference(found)
		value, isKnown := v.lookUp(r)
		if !isKnown && !r.hasFallback {
			return v.missing(r)
		}
		if secrets.IsSecretKey(r.name) || v.inputOf(r).Password {
			v.hidden = append(v.hidden, value)
		}
		return cmp.Or(value, r.fallback)
	})
}

// expandPath also reads a ~ at the start as VS Code does.
func (v *variables) expandPath(text string) string {
	text = v.expand(text)
	isHome := text == "~" || strings.HasPrefix(text, "~/") || strings.HasPrefix(text, `~\`)
	if home, err := os.UserHomeDir(); v.isVSCode && isHome && err == nil {
		return home + text[1:]
	}
	return text
}

func (v *variables) lookUp(r reference) (string, bool) {
	v.used[r.name] = true
	if value, isSet := v.set[r.name]; isSet {
		return value, true
	}
	switch r.kind {
	case "":
		if value, isKnown := v.predefined(r.name); isKnown {
			return value, true
		}
		return os.LookupEnv(r.name)
	case "env":
		return os.LookupEnv(r.name)
	case "input":
		value, isSet := os.LookupEnv(r.name)
		if fallback := v.inputOf(r).Default; !isSet && fallback != nil {
			return string(*fallback), true
		}
		return value, isSet
	case "workspaceFolder", "workspaceFolderBasename":
		folder, isKnown := v.folders[r.name]
		if !isKnown && r.name == filepath.Base(v.project) {
			folder, isKnown = v.project, true
		}
		if r.kind == "workspaceFolderBasename" {
			folder = filepath.Base(folder)
		}
		return folder, isKnown
	}
	return "", false
}

// predefined gives the variables that clients define themselves.
func (v *variables) predefined(name string) (string, bool) {
	switch name {
	case "workspaceFolder", "workspaceRoot", "cwd", "CLAUDE_PROJECT_DIR":
		return v.project, true
	case "workspaceFolderBasename", "workspaceRootFolderName":
		return filepath.Base(v.project), true
	case "pathSeparator", "/":
		return string(os.PathSeparator), true
	case "userHome":
		home, err := os.UserHomeDir()
		return home, err == nil
	}
	return "", false
}

func (v *variables) inputOf(r reference) input {
	for _, declared := range v.inputs {
		if r.kind == "input" && declared.ID == r.name {
			return declared
		}
	}
	return input{}
}

// missing gives what VS Code puts for a variable with no value. Where it would ask or fail, that is an error.
func (v *variables) missing(r reference) string {
	flag := "--set " + shell.Quote(r.name+"=VALUE")
	value, note := "", ""
	switch {
	case v.isVSCode && r.kind == "env":
		note = fmt.Sprintf("%s is not set, and so is empty, as in VS Code; give it with %s", r.text, flag)
	case v.isVSCode && r.kind == "":
		value, note = r.text, fmt.Sprintf("%s has no value, and so is left as it is; give it with %s", r.text, flag)
	case v.err == nil:
		if description := words.OneLine(v.inputOf(r).Description); description != "" {
			r.text += fmt.Sprintf(" (%.200s)", description)
		}
		v.err = fault.New(fault.Usage, "%s has no value\nGive it with %s.", r.text, flag)
	}
	if note != "" && !slices.Contains(v.notes, note) {
		v.notes = append(v.notes, note)
	}
	return value
}
