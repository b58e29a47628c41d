// Package toolname finds the tool that a user means.
package toolname

import (
	"fmt"
	"path"
	"slices"
	"strings"

	"toolkit/internal/base/fault"
	"toolkit/internal/base/words"
	"toolkit/spec"
)

// fold drops case and separators, so that "Get Weather" equals get_weather.
func fold(name string) string {
	return strings.NewReplacer(" ", "", "-", "", "_", "").Replace(strings.ToLower(name))
}

// where returns the tools that pass a test.
func where(tools []*spec.Tool, passes func(*spec.Tool) bool) []*spec.Tool {
	return slices.DeleteFunc(slices.Clone(tools), func(tool *spec.Tool) bool { return !passes(tool) })
}

// MatchesFile reports whether the name is that of the file, less any _tool ending.
func MatchesFile(name, file string) bool {
	stem := strings.TrimSuffix(path.Base(file), ".py")
	return fold(name) == fold(strings.TrimSuffix(stem, "_tool")) || fold(name) == fold(stem)
}

// Find tries ever looser ways of matching a name, and returns the tool from the first that matches exactly one.
// Otherwise its error lists the candidates.
func Find(tools []*spec.Tool, name string) (*spec.Tool, error) {
	var candidates []*spec.Tool
	for _, matches := range []func(*spec.Tool) bool{
		func(t *spec.Tool) bool { return t.Name == name },
		func(t *spec.Tool) bool { return fold(t.Name) == fold(name) || t.ModelName == name },
		func(t *spec.Tool) bool {
			return t.Symbol == name || slices.Contains(strings.Split(t.Symbol, "."), name)
		},
		func(t *spec.Tool) bool { return MatchesFile(name, t.File) },
		func(t *spec.Tool) bool { return slices.Contains(words.Split(t.Name), strings.ToLower(name)) },
	} {
		found := where(tools, matches)
		if len(found) == 1 {
			return found[0], nil
		}
		if len(candidates) == 0 {
			candidates = found
		}
	}
	if len(candidates) > 0 {
		return nil, Ambiguous(name, candidates)
	}
	var names []string
	for _, tool := range tools {
		names = append(names, tool.Name)
	}
	guess := ""
	if nearest := words.Nearest(name, names); nearest != "" {
		guess = fmt.Sprintf("; did you mean %s?", nearest)
	}
	return nil, fault.New(fault.Usage, "there is no tool %q%s\nThe tools are:%s", name, guess, list(tools))
}

// Ambiguous is the error for a name that fits several tools.
func Ambiguous(name string, candidates []*spec.Tool) error {
	return fault.New(fault.Usage, "%q could be any of these; give one's name, or its FILE.py:SYMBOL:%s", name,
		list(candidates))
}

func list(tools []*spec.Tool) string {
	const most = 20
	var text strings.Builder
	for _, tool := range tools[:min(len(tools), most)] {
		fmt.Fprintf(&text, "\n  %s", tool.Name)
		if tool.Symbol != "" {
			fmt.Fprintf(&text, "  (%s:%s)", tool.File, tool.Symbol)
		}
	}
	if len(tools) > most {
		fmt.Fprintf(&text, "\n  and %d more; see toolkit list", len(tools)-most)
	}
	return text.String()
}

// FindReference is Find for a name in a file, which may also be FILE.py or FILE.py:SYMBOL from the toolkit's root.
func FindReference(tools []*spec.Tool, reference string) (*spec.Tool, error) {
	stem, symbol, hasSymbol := strings.Cut(reference, ".py:")
	if !hasSymbol && !strings.HasSuffix(reference, ".py") {
		return Find(tools, reference)
	}
	file := path.Clean(strings.TrimSuffix(stem, ".py") + ".py")
	found := where(tools, func(t *spec.Tool) bool {
		return t.File == file && (!hasSymbol || t.Symbol == symbol || strings.HasPrefix(t.Symbol, symbol+"."))
	})
	switch len(found) {
	case 0:
		return nil, fault.New(fault.Usage, "there is no tool at %s\nThe tools are:%s", reference, list(tools))
	case 1:
		return found[0], nil
	}
	return nil, Ambiguous(reference, found)
}
