package annotations

import (
	"strings"

	"toolkit/internal/base/words"
	"toolkit/internal/framework"
	"toolkit/internal/framework/mcp"
	"toolkit/internal/python/syntax"
	"toolkit/spec"
	"toolkit/validate/internal/lint"
)

var Contradicted = &lint.Rule{
	Name: "annotation-contradicted", Severity: lint.Warning,
	Finds: "A tool that is marked read-only and writes, deletes or sends a changing request; or one that is marked " +
		"not destructive and deletes",
	Cost: "A client trusts the mark, and runs the tool without asking the user.",
	Fix:  "correct the annotations, or move the change to a tool of its own",
	Example: lint.Example{Sample: "annotated", File: "server.py", Diff: `
-@server.tool(annotations={"readOnlyHint": True})
+@server.tool(annotations={"readOnlyHint": False, "destructiveHint": True})
 def forget_port() -> str:
     """Forget the home port. Use it when the user moves, not to visit one. Returns a word."""
     os.remove("home_port.txt")
     return "forgotten"`},
	Check: func(p *lint.Pass) {
		finder := newEffectFinder(p.Flow)
		for _, t := range p.ToolsOf(&mcp.Framework) {
			marks := t.Sent().Annotations
			isReadOnly := marks.Get("readOnlyHint") == true
			if t.Entry == nil || !isReadOnly && marks.Get("destructiveHint") != false {
				continue
			}
			mark := "not destructive"
			if isReadOnly {
				mark = "read-only"
			}
			for _, e := range finder.effectsOf(t) {
				// A tool that only adds may tidy up in passing.
				if isReadOnly || e.deletes && (e.depth == 0 || isForDeleting(t)) {
					p.Report(marksOf(t), t, "%s is marked %s, but %s at %s:%d", t.Name, mark, e.what, e.at.File, e.at.Line)
					break
				}
			}
		}
	},
}

func isForDeleting(t *lint.Tool) bool {
	opening, _, _ := strings.Cut(strings.TrimSpace(t.Description), " ")
	return words.ContainsAny(strings.ToLower(t.Name+" "+opening),
		"delete", "remove", "clear", "purge", "drop", "erase", "discard", "forget", "cancel")
}

// marksOf is where a tool's annotations are given.
func marksOf(t *lint.Tool) spec.Location {
	if call, ok := t.Decorator.(*syntax.Call); ok && call.Keyword("annotations") != nil && !t.Dispatched {
		return framework.Locate(t.Entry.Scope.Module, call.Keyword("annotations").Range())
	}
	return t.Location
}
