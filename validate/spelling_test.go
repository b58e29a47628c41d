package validate

import (
	"fmt"
	"slices"
	"strings"
	"testing"

	"toolkit/internal/python/pyedit"
	"toolkit/internal/python/syntax"
	"toolkit/validate/internal/rules"
)

// misleading has the pieces of code that rules look for, which in a comment must count for nothing.
const misleading = ` # cls( self.name = self.description = isinstance( hasattr( self.functions .register` +
	` get_system_prompt` +
	` except ToolException handle_tool_error await answer len(response.text) redirect_stdout def tool(` +
	` importlib import * langchain setdefaulttimeout .mount( timeout .replace( redact environ.setdefault( BaseSettings` +
	` extra="allow" __slots__ .execute( KeyError openai sys.path external_tools kwargs output_schema == x in y or z` +
	` *args wraps __signature__ async yield alias_generator from agentica .disable(`

// respellings change how a file is written, and neither what it means nor which line anything is on.
var respellings = map[string]func(file *syntax.File, node syntax.Node) []pyedit.Edit{
	"comments": func(file *syntax.File, node syntax.Node) []pyedit.Edit {
		end := node.Range().End
		rest, _, _ := strings.Cut(file.Text[end:], "\n")
		switch node.(type) {
		case *syntax.Assign, *syntax.AnnAssign, *syntax.ExprStmt, *syntax.Return, *syntax.Raise, *syntax.Simple:
			return []pyedit.Edit{pyedit.Insert(end+len(rest), misleading)}
		}
		return nil
	},
	"quotes": func(file *syntax.File, node syntax.Node) []pyedit.Edit {
		literal, ok := node.(*syntax.Str)
		if ok && !strings.ContainsAny(literal.Value, `'"`) && file.Text[literal.Start:literal.End] == `"`+literal.Value+`"` {
			return []pyedit.Edit{pyedit.Replace(literal, "'''"+literal.Value+"'''")}
		}
		return nil
	},
	"white space": func(file *syntax.File, node syntax.Node) []pyedit.Edit {
		switch n := node.(type) {
		case *syntax.Call:
			return []pyedit.Edit{pyedit.Insert(n.Func.Range().End, " ")}
		case *syntax.Attribute:
			return []pyedit.Edit{pyedit.Insert(n.End-len(n.Attr), " ")}
		case *syntax.Assign:
			return []pyedit.Edit{pyedit.Insert(n.Targets[0].Range().End, " "), pyedit.Insert(n.Value.Range().Start, " ")}
		}
		return nil
	},
}

func TestSpellingChangesNoFinding(t *testing.T) {
	toolkits := toolkitsIn(t, "testdata/faults.txtar", "testdata/resolved.txtar", "testdata/reported.txtar")
	samples := readSamples(t)
	for _, rule := range rules.All().Rules() {
		toolkits["good "+rule.Name], toolkits["bad "+rule.Name] = applyExample(samples, rule.Example)
	}
	summary := func(toolkit files) (lines []string) {
		for _, f := range toolkit.lint(t, Options{}).Findings {
			lines = append(lines, fmt.Sprintf("%s:%d %s %s", f.File, f.Line, f.Severity, f.Rule))
		}
		slices.Sort(lines)
		return lines
	}
	for name, toolkit := range toolkits {
		want := summary(toolkit)
		for kind, respell := range respellings {
			if got := summary(toolkit.respelled(respell)); !slices.Equal(got, want) {
				t.Errorf("%s with other %s lost %q and gained %q", name, kind, without(want, got), without(got, want))
			}
		}
	}
}

func (f files) respelled(respell func(*syntax.File, syntax.Node) []pyedit.Edit) files {
	for name, text := range f {
		file, err := syntax.Parse([]byte(text))
		if err != nil || !strings.HasSuffix(name, ".py") {
			continue
		}
		var edits []pyedit.Edit
		syntax.WalkAll(file.Body, func(node syntax.Node) bool {
			edits = append(edits, respell(file, node)...)
			_, isFormatted := node.(*syntax.FString)
			return !isFormatted
		})
		f = f.with(name, pyedit.Rewrite(file.Text, edits))
	}
	return f
}
