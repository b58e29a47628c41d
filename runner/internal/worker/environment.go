package worker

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

// Environ is our own environment.
func Environ() map[string]string {
	variables := map[string]string{}
	for _, entry := range os.Environ() {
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

// SetEnvironment gives the tool its config's values, without the keys that are unset. In mock mode it gets little else,
// and a home folder of its own. With ownTemp, or in a sandbox, that is its temporary folder too.
func (s *Setup) SetEnvironment(values map[string]string, unset []string, ownTemp bool) {
	s.Environment = Environ()
	if !s.Live {
		maps.DeleteFunc(s.Environment, func(name, _ string) bool { return !isMinimal(name) })
		maps.Copy(s.Environment, map[string]string{"PYTHONUTF8": "1", "LANG": "C.UTF-8"})
		// Most frameworks can use LiteLLM, whose import otherwise downloads a price list.
		s.Environment["LITELLM_LOCAL_MODEL_COST_MAP"] = "True"
		s.HomeVariables = []string{"HOME", "USERPROFILE"}
	}
	if ownTemp && !s.Live || s.Sandbox {
		s.HomeVariables = append(s.HomeVariables, "TMPDIR", "TEMP", "TMP")
	}
	maps.Copy(s.Environment, values)
	for _, name := range unset {
		delete(s.Environment, name)
	}
	s.HomeVariables = slices.DeleteFunc(s.HomeVariables, func(name string) bool {
		_, isConfig := values[name]
		// In live mode the values hold our whole environment, whose temporary folder a sandbox cannot write to.
		return isConfig && !s.Live || slices.Contains(unset, name)
	})
}
