package rules

import (
	"go/ast"
	"go/parser"
	"go/token"
	"go/types"
	"path/filepath"
	"strings"
	"testing"
)

// A rule "a-b" is declared in a_b.go. One that a function builds for several frameworks, as "FRAMEWORK-b", is in b.go.
func TestEveryRuleIsListedAndHasItsOwnFile(t *testing.T) {
	fileOf := map[string]string{}
	for _, rule := range All().Rules() {
		if _, repeated := fileOf[rule.Name]; repeated {
			t.Errorf("%s is listed twice", rule.Name)
		}
		fileOf[rule.Name] = ""
	}
	paths, _ := filepath.Glob("*/*.go")
	for _, path := range paths {
		inVariables, inFunctions := countRules(t, path)
		if inVariables+inFunctions == 0 || strings.HasSuffix(path, "_test.go") {
			continue
		}
		if inVariables+inFunctions > 1 {
			t.Errorf("%s declares more than one rule", path)
		}
		stem := strings.ReplaceAll(strings.TrimSuffix(filepath.Base(path), ".go"), "_", "-")
		listed := false
		for name := range fileOf {
			if name == stem || inFunctions > 0 && strings.HasSuffix(name, "-"+stem) {
				fileOf[name] = path
				listed = true
			}
		}
		if !listed {
			t.Errorf("the rule in %s is not in All, or the file is not named after it", path)
		}
	}
	for name, path := range fileOf {
		if path == "" {
			t.Errorf("no file is named after %s", name)
		}
	}
}

// countRules counts the lint.Rule literals in a file that set something.
func countRules(t *testing.T, path string) (inVariables, inFunctions int) {
	file, err := parser.ParseFile(token.NewFileSet(), path, nil, parser.SkipObjectResolution)
	if err != nil {
		t.Fatal(err)
	}
	for _, declaration := range file.Decls {
		count := &inVariables
		if _, isFunction := declaration.(*ast.FuncDecl); isFunction {
			count = &inFunctions
		}
		for node := range ast.Preorder(declaration) {
			literal, ok := node.(*ast.CompositeLit)
			if ok && len(literal.Elts) > 0 && literal.Type != nil && types.ExprString(literal.Type) == "lint.Rule" {
				*count++
			}
		}
	}
	return inVariables, inFunctions
}
