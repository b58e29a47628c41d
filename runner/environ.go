package runner

import (
	"maps"
	"os"
	"slices"
	"strings"

	"toolkit/spec"
)

var (
	// A mocked tool sees only these of our variables.
	minimalVariables = []string{"PATH", "PATHEXT", "SYSTEMROOT", "COMSPEC", "TMPDIR", "TEMP", "TMP", "TZ"}
	// The interpreter, its version manager and its user packages are found through these.
	launchPrefixes = []string{
		"HOME", "USERPROFILE", "APPDATA", "LOCALAPPDATA", "XDG_", "PYTHON", "PYENV_", "ASDF_", "MISE_",
		"LD_LIBRARY_PATH", "DYLD_",
	}
)

func environMap(entries []string) map[string]string {
	variables := map[string]string{}
	for _, entry := range entries {
		if name, value, _ := strings.Cut(entry, "="); name != "" {
			variables[name] = value
		}
	}
	return variables
}

func isMinimal(name string) bool { return slices.Contains(minimalVariables, strings.ToUpper(name)) }

// launchEnvironment is what Python starts with. The worker replaces it before any tool loads.
func launchEnvironment(live bool) []string {
	kept := slices.DeleteFunc(os.Environ(), func(entry string) bool {
		name, _, _ := strings.Cut(entry, "=")
		launches := slices.ContainsFunc(launchPrefixes, func(prefix string) bool { return strings.HasPrefix(name, prefix) })
		return !live && !isMinimal(name) && (!launches || spec.SecretName(name))
	})
	return append(kept, "PYTHONUNBUFFERED=1", "PYTHONUTF8=1")
}

// toolEnvironment is what the tool sees.
func toolEnvironment(live bool, scratchHome string, values map[string]string) map[string]string {
	variables := environMap(os.Environ())
	if !live {
		maps.DeleteFunc(variables, func(name, _ string) bool { return !isMinimal(name) })
		maps.Copy(variables,
			map[string]string{"HOME": scratchHome, "USERPROFILE": scratchHome, "PYTHONUTF8": "1", "LANG": "C.UTF-8"})
	}
	maps.Copy(variables, values)
	return variables
}
