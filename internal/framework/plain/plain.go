// Package plain reads tools that are ordinary Python functions.
package plain

import (
	"io/fs"
	"slices"

	"toolkit/internal/framework"
	"toolkit/internal/python"
	"toolkit/internal/python/docstring"
	"toolkit/internal/python/hints"
	"toolkit/internal/python/pydeps"
	"toolkit/spec"
)

const name = "python"

// Framework is plain functions, with no library behind them.
var Framework = framework.Framework{
	Name: name, Title: "Python", Markers: []string{"tools", "TOOLS", "Tools"}, Discover: listed, Function: read,
	Place: place, SendsJSON: true,
	Delivery: framework.Delivery{
		Instruct: framework.AsPackage("Python", "they import the functions, and give them to their agent as tools"),
	},
	DescribeParam: `describe it in the docstring, under Args:, as "%s: ..."`,
	Runtime:       func(*spec.Tool) pydeps.Runtime { return pydeps.Runtime{} },
}

func listed(source *framework.Source) (tools []framework.Tool) {
	for _, item := range source.Listed() {
		if function, ok := item.Value.(*python.Function); ok && function.TopLevel() {
			tools = append(tools, read(source, function, nil))
		}
	}
	return tools
}

func read(_ *framework.Source, function *python.Function, owner *python.Class) framework.Tool {
	tool := framework.OfFunction(name, function, owner)
	doc := tool.Doc(function)
	tool.Description = docstring.Parse(doc).Description
	tool.SetInput(framework.Signature(new(hints.Reader), function, owner != nil, doc), true)
	tool.Send = framework.AsDeclared(tool.Tool)
	return tool
}

// takenStems are file names that pip or pytest would run, or that would hide an HTTP library.
var takenStems = []string{"setup", "conftest", "requests", "httpx", "aiohttp"}

func place(source *framework.Source, draft framework.Draft) framework.Placement {
	_, err := fs.Stat(source.Files, draft.Name)
	if err == nil || python.IsStandardModule(draft.Name) || slices.Contains(takenStems, draft.Name) {
		return framework.Placement{File: draft.Name + "_tool.py", Listed: true}
	}
	return framework.Placement{File: draft.Name + ".py", Listed: true}
}
