package validate

import (
	"slices"
	"strings"

	"toolkit/internal/base/words"
	"toolkit/internal/framework"
	"toolkit/internal/python"
	"toolkit/internal/python/callflow"
	"toolkit/internal/python/syntax"
)

// eachEntry makes a check that looks at the function that each tool's call runs.
func eachEntry(check func(p *pass, t *tool, body *callflow.Body)) func(*pass) {
	return func(p *pass) {
		for _, t := range p.tools {
			if t.Entry != nil && !t.Entry.Decorated("abc.abstractmethod") {
				check(p, t, p.flow.Body(t.Entry))
			}
		}
	}
}

var toolUnimplemented = &rule{
	name: "tool-unimplemented", severity: Warning,
	finds: "A tool that only raises `NotImplementedError`",
	cost:  "Every call of it fails.",
	fix:   "write the tool, and return what the model should read",
	check: eachEntry(func(p *pass, t *tool, body *callflow.Body) {
		statements := t.Entry.Def.Body
		if python.Docstring(statements) != nil {
			statements = statements[1:]
		}
		if len(statements) == 1 && len(body.Raises) == 1 && statements[0] == body.Raises[0] &&
			(t.Object == nil || !t.Object.Extended) &&
			body.Scope.Eval(framework.Uncalled(body.Raises[0].Exception)) == python.External("builtins.NotImplementedError") {
			p.foundIn(body.Module(), statements[0], t, "%s only raises NotImplementedError", t.Name)
		}
	}),
}

var codeNoResult = &rule{
	name: "code-no-result", severity: Warning,
	finds: "A tool that never returns a value",
	cost:  `The model reads "None" or nothing, cannot tell that the call worked, and often repeats it.`,
	fix:   "return the result, or a line that says what was done; what a tool prints does not reach the model",
	check: eachEntry(func(p *pass, t *tool, body *callflow.Body) {
		def := t.Entry.Def
		_, raises := def.Body[len(def.Body)-1].(*syntax.Raise)
		ownWrapper := slices.ContainsFunc(def.Decorators, func(decorator syntax.Expr) bool {
			_, own := t.Entry.Scope.Eval(framework.Uncalled(decorator)).(*python.Function)
			return own && syntax.LastName(framework.Uncalled(decorator)) != "tool"
		})
		if !raises && !body.Yields && !ownWrapper && !slices.ContainsFunc(body.Returns, func(r *syntax.Return) bool {
			_, isLiteral := r.Value.(*syntax.Singleton)
			return r.Value != nil && (!isLiteral || body.Scope.Eval(r.Value) != python.None{})
		}) {
			p.foundIn(body.Module(), def.Name, t, "%s returns nothing", t.Name)
		}
	}),
}

var codeRawResponse = &rule{
	name: "code-raw-response", severity: Warning,
	finds: "An HTTP response, or its whole body, returned as it came",
	cost:  "It can be of any size, and most of it is of no use to the model.",
	fix:   "return the fields that answer the question",
	check: eachEntry(func(p *pass, t *tool, body *callflow.Body) {
		for _, statement := range body.Returns {
			switch rawness(body.Here(statement.Value), 0) {
			case rawObject:
				p.foundIn(body.Module(), statement.Value, t, "%s returns the response object", t.Name).costs(
					`The model reads "<Response [200]>".`)
			case rawBody:
				if strings.Contains(textOf(body.Module(), t.Entry.Def), "len("+textOf(body.Module(), statement.Value)+")") {
					continue // Its size has been looked at.
				}
				p.foundIn(body.Module(), statement.Value, t, "%s returns the whole body of the response", t.Name).
					lower(Info, syntax.LastName(statement.Value) == "text" &&
						slices.ContainsFunc(words.Split(t.Name+" "+t.Description), isAboutPages))
			}
		}
	}),
}

// isAboutPages recognises a tool whose job is to fetch a text.
func isAboutPages(word string) bool {
	return slices.Contains([]string{"scrape", "scrapes", "scraping", "markdown", "html", "webpage", "raw"}, word)
}

const (
	notRaw = iota
	rawObject
	rawBody
)

func rawness(o callflow.Origin, depth int) int {
	if depth > 8 || o.Body == nil {
		return notRaw
	}
	of := func(expr syntax.Expr) int { return rawness(o.Body.Here(expr), depth+1) }
	switch n := o.Expr.(type) {
	case *syntax.Name:
		if sources := o.Sources(); len(sources) == 1 {
			return rawness(sources[0], depth+1)
		}
	case *syntax.Await:
		return of(n.Value)
	case *syntax.Attribute:
		if slices.Contains([]string{"text", "content", "json", "read", "decode"}, n.Attr) && of(n.Value) != notRaw {
			return rawBody
		}
	case *syntax.Call:
		switch name := syntax.LastName(n.Func); {
		case o.Body.CallAt(n) != nil && o.Body.CallAt(n).Client() != "":
			return rawObject
		case name == "str" && len(n.Args) == 1:
			return of(n.Args[0])
		case slices.Contains([]string{"dumps", "load", "loads", "success_response"}, name) && len(n.Args) > 0 &&
			of(n.Args[0]) != notRaw:
			return rawBody
		case name == "ToolResult":
			return max(of(n.Keyword("output")), of(n.Keyword("content")))
		}
		if len(n.Args) == 0 || syntax.LastName(n.Func) != "read" {
			return of(n.Func)
		}
	}
	return notRaw
}

var codePythonRepr = &rule{
	name: "code-python-repr", severity: Info,
	finds: "A dict or list returned to a framework that sends Python's `repr` of it",
	cost:  "The model gets single quotes, None and True in place of JSON.",
	fix:   "return json.dumps(..., ensure_ascii=False), or a sentence",
	check: eachEntry(func(p *pass, t *tool, body *callflow.Body) {
		if t.of.SendsJSON || t.Object != nil && !t.Object.Attribute("result_schema").Missing {
			return
		}
		for _, statement := range body.Returns {
			switch statement.Value.(type) {
			case *syntax.Dict, *syntax.List:
				p.foundIn(body.Module(), statement.Value, t, "%s sends this to the model as Python's repr", t.of.Title)
				return
			}
		}
	}),
}
