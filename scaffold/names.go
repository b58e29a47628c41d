package scaffold

import (
	"cmp"
	"path/filepath"
	"slices"
	"strings"
	"unicode"

	"toolkit/internal/base/fault"
	"toolkit/internal/base/words"
	"toolkit/internal/data/provider"
	"toolkit/internal/framework"
	"toolkit/internal/framework/catalog"
	"toolkit/internal/python"
	"toolkit/internal/python/syntax"
)

func toolkitName(folder string) string {
	return strings.Join(strings.FieldsFunc(strings.ToLower(filepath.Base(folder)), func(r rune) bool {
		return !unicode.In(r, unicode.L, unicode.Nd, unicode.M) && r != '_'
	}), "-")
}

func functionName(name string) (string, error) {
	function := strings.Join(words.Split(name), "_")
	switch {
	case syntax.IsKeyword(function):
		return "",
			fault.New(fault.Usage, "%q is a Python keyword, so it cannot name a tool\nAdd a word, as in %[1]s_item.", function)
	case !syntax.IsIdentifier(function) || len(function) > provider.MaxName ||
		strings.ContainsFunc(name, func(r rune) bool { return r > unicode.MaxASCII || r == '/' }):
		return "", fault.New(fault.Usage,
			"%q cannot name a tool: model providers take at most %d ASCII letters, digits and _, starting with a letter\n"+
				"Choose a name such as search_news.", name, provider.MaxName)
	}
	return function, nil
}

// packageName turns a toolkit's name into one that Python can import and a package index accepts.
func packageName(toolkit string) string {
	name := strings.Join(strings.FieldsFunc(strings.ToLower(toolkit), func(r rune) bool {
		return r > unicode.MaxASCII || !unicode.IsLetter(r) && !unicode.IsDigit(r)
	}), "_")
	name = cmp.Or(name, "my_tools")
	switch {
	// Tools are not looked for in a folder with one of these names.
	case name[0] <= '9', isLibrary(name), name == "test", name == "tests", name == "node_modules":
		return "my_" + name
	case syntax.IsKeyword(name), python.IsStandardModule(name):
		return name + "_tools"
	}
	return name
}

// isLibrary recognises the packages that a toolkit's own must not hide.
func isLibrary(name string) bool {
	return name == "pydantic" || name == "requests" || slices.ContainsFunc(catalog.All, func(f *framework.Framework) bool {
		isTop := func(module string) bool { return strings.HasPrefix(module+".", name+".") }
		return name == f.Name || slices.ContainsFunc(f.Host.Modules, isTop) || slices.Contains(f.Host.Siblings, name)
	})
}

func className(snakeCase string) (name string) {
	for word := range strings.SplitSeq(snakeCase, "_") {
		if word != "" {
			name += strings.ToUpper(word[:1]) + word[1:]
		}
	}
	// The name must not hide BaseTool or BaseToolkit, which the class derives from.
	if name == "Base" {
		return "MyBase"
	}
	return name
}
