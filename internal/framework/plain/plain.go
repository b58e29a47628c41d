// Package plain reads tools that are ordinary Python functions.
package plain

import (
	"io/fs"
	"path"
	"slices"

	"toolkit/internal/framework"
	"toolkit/internal/framework/functiontools"
	"toolkit/internal/python"
	"toolkit/internal/python/docstring"
	"toolkit/internal/python/pydeps"
	"toolkit/spec"
)

// Framework is plain functions, with no library behind them.
var Framework = (&functiontools.Spec{
	Framework: framework.Framework{
		Name: "python", Title: "Python", Markers: framework.ListNames, Place: place, SendsJSON: true,
		DescribeParam: `describe it in the docstring, under Args:, as "%s: ..."`,
		Runtime:       func(*spec.Tool) pydeps.Runtime { return pydeps.Runtime{} },
		Delivery:      framework.AsPackage("Python", "they import the functions, and give them to their agent as tools"),
	},
	Undecorated: &functiontools.Form{
		Docstring: docstring.Parse, Accepts: functiontools.IsTopLevel,
		Finish: func(r *functiontools.Reading) { r.MarkUnknownDecorator() },
	},
	OpenKwargs: true, AsWritten: true,
}).Build()

// takenStems are file names that pip or pytest would run, or that would hide an HTTP library.
var takenStems = []string{"setup", "conftest", "requests", "httpx", "aiohttp"}

func place(source *framework.Source, draft framework.Draft) framework.Placement {
	stem := draft.Name
	if draft.InPackage {
		stem = path.Join(draft.Beside, stem)
	}
	_, err := fs.Stat(source.Files, stem)
	if err == nil || python.IsStandardModule(draft.Name) || slices.Contains(takenStems, draft.Name) {
		stem += "_tool"
	}
	return framework.Placement{File: stem + ".py", Listed: true}
}
