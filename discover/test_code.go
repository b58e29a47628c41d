package discover

import (
	"path"
	"slices"
	"strings"

	"toolkit/internal/base/words"
	"toolkit/internal/python"
	"toolkit/internal/python/syntax"
)

// testKinds are the words that stand beside "test" in the name of a folder of tests, as in tests_integ.
var testKinds = strings.Fields(`test tests testing unit integ integration e2e end to functional acceptance smoke
	regression system manual data fixture fixtures helpers utils support mocks testdata unittests`)

// withoutTests leaves out test code, whose tools are fixtures. A name alone does not decide, since tools can be about
// testing; and what other code imports stays.
func withoutTests(modules []*python.Module) []*python.Module {
	isTest := map[*python.Module]bool{}
	holdsTests := map[string]bool{}
	for _, module := range modules {
		if isTestFile(module) {
			isTest[module] = true
			holdsTests[path.Dir(module.Path)] = true
		}
	}
	var own []*python.Module
	for _, module := range modules {
		if !isTest[module] && !inTestFolder(module.Path, holdsTests) {
			own = append(own, module)
		}
	}
	if len(own) == len(modules) {
		return modules
	}
	kept := map[*python.Module]bool{}
	for _, module := range python.LoadedBy(own...) {
		kept[module] = true
	}
	return slices.DeleteFunc(modules, func(module *python.Module) bool { return !kept[module] })
}

// isTestFile reports whether pytest would collect a file and find tests or fixtures in it.
func isTestFile(module *python.Module) bool {
	name := path.Base(module.Path)
	if name == "conftest.py" {
		return true
	}
	if !strings.HasPrefix(name, "test_") && !strings.HasSuffix(name, "_test.py") {
		return false
	}
	usesRunner := slices.ContainsFunc(module.ImportStatements(), func(statement python.ImportStatement) bool {
		return statement.Top() == "pytest" || statement.Top() == "unittest"
	})
	// A function that takes or returns something may be a tool, as in test_connection(host) -> str.
	isCase := func(def *syntax.FunctionDef) bool {
		_, returnsNone := def.Returns.(*syntax.Singleton)
		isBare := len(def.Decorators) == 0 && len(def.Params) == 0
		return strings.HasPrefix(def.Name.ID, "test") && (def.Returns == nil || returnsNone) && (usesRunner || isBare)
	}
	found := false
	syntax.WalkStatements(module.File.Body, func(statement syntax.Stmt) bool {
		def, isFunction := statement.(*syntax.FunctionDef)
		found = found || isFunction && isCase(def)
		return !isFunction
	})
	return found
}

// inTestFolder reports whether a file is under a folder that is named for tests and nothing else, or that has "test"
// in its name and holds some.
func inTestFolder(file string, holdsTests map[string]bool) bool {
	for folder := path.Dir(file); folder != "."; folder = path.Dir(folder) {
		name := strings.ToLower(path.Base(folder))
		if !words.ContainsAny(name, "test", "e2e") {
			continue
		}
		parts := strings.FieldsFunc(name, func(r rune) bool { return strings.ContainsRune("_-. ", r) })
		isPlain := !slices.ContainsFunc(parts, func(part string) bool { return !slices.Contains(testKinds, part) })
		hasWord := slices.Contains(parts, "test") || slices.Contains(parts, "tests")
		// A folder called testing may be one of several kinds of tool.
		if isPlain && name != "testing" || holdsTests[folder] && (isPlain || hasWord) {
			return true
		}
	}
	return false
}
