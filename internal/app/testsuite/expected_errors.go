package testsuite

import (
	"fmt"
	"slices"
	"strings"

	"toolkit/internal/base/words"
	"toolkit/internal/exec"
	"toolkit/internal/python"
	"toolkit/internal/python/syntax"
)

const builtinsPrefix = "builtins."

func (r *run) expectedErrors() []string {
	if r.tree.Manifest == nil {
		return nil
	}
	return r.tree.Manifest.ExpectedErrors
}

// isExpected reports whether one of the names is that of an exception's class, or of a base. A built-in class counts
// only where the toolkit raises it, since ValueError, say, is also the base of a JSON parser's error.
func isExpected(exception *exec.Exception, names []string) bool {
	return slices.ContainsFunc(exception.Classes, func(class string) bool {
		return (exception.Deliberate || !strings.HasPrefix(class, builtinsPrefix)) &&
			slices.ContainsFunc(names, func(name string) bool { return namesClass(name, class) })
	})
}

// namesClass lets a name leave out parts of a class's dotted path, since packages export what their modules define.
func namesClass(name, class string) bool {
	wanted := strings.Split(name, ".")
	for part := range strings.SplitSeq(class, ".") {
		if len(wanted) > 0 && part == wanted[0] {
			wanted = wanted[1:]
		}
	}
	return len(wanted) == 0 && lastPart(name) == lastPart(class)
}

func lastPart(dotted string) string { return dotted[strings.LastIndexByte(dotted, '.')+1:] }

func (r *run) noteRaised(exception *exec.Exception) {
	for i := 0; exception != nil && i < len(exception.Classes); i++ {
		if !slices.Contains(r.raised, exception.Classes[i]) {
			r.raised = append(r.raised, exception.Classes[i])
		}
	}
}

// warnOfUnknownErrors is for the names under test.expected_errors that no source shows and no drill raised.
func (r *run) warnOfUnknownErrors() {
	if len(r.expectedErrors()) == 0 {
		return
	}
	known := slices.Concat(r.classesInSource(), r.raised)
	for _, name := range r.expectedErrors() {
		if slices.ContainsFunc(known, func(class string) bool { return namesClass(name, class) }) || r.isLibraryName(name) {
			continue
		}
		var candidates []string
		for _, class := range known {
			candidates = append(candidates, lastPart(class))
		}
		guess := ""
		if nearest := words.Nearest(lastPart(name), candidates); nearest != "" {
			guess = "; did you mean " + nearest + "?"
		}
		r.warnOfManifest("expected-errors", fmt.Sprintf("%s: test.expected_errors has %s, but the toolkit defines no such "+
			"class, and no drill raised one%s", r.Show(r.tree.Manifest.File), name, guess))
	}
}

// classesInSource lists the classes that the toolkit defines, as dotted paths.
func (r *run) classesInSource() (classes []string) {
	for _, module := range r.tree.Code.Modules {
		if module.Err != nil {
			continue
		}
		prefix := strings.ReplaceAll(strings.TrimSuffix(module.Path, ".py"), "/", ".") + "."
		syntax.WalkAll(module.File.Body, func(node syntax.Node) bool {
			if class, isClass := node.(*syntax.ClassDef); isClass {
				classes = append(classes, prefix+class.Name.ID)
			}
			_, isExpr := node.(syntax.Expr)
			return !isExpr
		})
	}
	return classes
}

// isLibraryName reports whether a name is built in, or starts with one that the toolkit imports from a library. What a
// library holds cannot be read, so such a name is taken on trust.
func (r *run) isLibraryName(name string) bool {
	first, _, _ := strings.Cut(name, ".")
	return slices.ContainsFunc(r.tree.Code.Modules, func(module *python.Module) bool {
		if module.Err != nil {
			return false
		}
		_, isExternal := module.Scope().Eval(&syntax.Name{ID: first}).(python.External)
		return isExternal
	})
}
