package mcp

import (
	"cmp"
	"strings"

	"toolkit/internal/framework"
	"toolkit/internal/python"
	"toolkit/internal/python/hints"
	"toolkit/internal/python/pydeps"
	"toolkit/internal/python/syntax"
)

// pinned holds the versions of the packages on which a server's answers depend.
type pinned struct{ fastmcp, sdk, pydantic pydeps.Pin }

// Pinned gives the server's library in the version that its project uses.
func (r Registration) Pinned(source *framework.Source) *Library {
	return r.Server.Library.asPinned(source, cmp.Or(r.Server.Module, r.Site.Module))
}

// PinnedFor gives the library of a tool's server in the version that its project uses.
func PinnedFor(source *framework.Source, tool *framework.Tool) *Library {
	return LibraryOf(tool.Tool).asPinned(source, source.Project.Module(cmp.Or(tool.Server.File, tool.File)))
}

func (l *Library) isFastMCP() bool { return l.Module == FastMCP.Module }

// sdkNeeded lists releases of FastMCP, each with the oldest SDK that it and later ones can be installed with.
var sdkNeeded = []struct{ fastmcp, sdk string }{
	{"2.6", "1.9.2"}, {"2.8.1", "1.9.4"}, {"2.10", "1.10"}, {"2.11.3", "1.12.4"}, {"2.13", "1.17"}, {"2.14", "1.23.1"},
	{"2.14.1", "1.24"}, {"4", "2"}, {"4.1.2", "2.2"}, {"4.1.4", "2.3"},
}

// AtLeast reports whether the library's version is a release or later.
func (l *Library) AtLeast(release string) bool {
	if !l.isFastMCP() {
		return l.sdk.AtLeast(release)
	}
	limit := l.heldBelow()
	return l.fastmcp.AtLeast(release) && (limit == "" || pydeps.IsBefore(release, limit))
}

// ChecksResults reports whether this version holds a result to the return hint.
func (l *Library) ChecksResults() bool {
	if l.isFastMCP() {
		return l.AtLeast("2.10")
	}
	return l.AtLeast("1.10")
}

// heldBelow gives the first release in a range of FastMCP that a pin of the SDK, such as mcp<2, rules out, or "".
func (l *Library) heldBelow() string {
	for _, needed := range sdkNeeded {
		if l.fastmcp.Version() == "" && l.fastmcp.AtLeast(needed.fastmcp) && !l.sdk.AtLeast(needed.sdk) {
			return needed.fastmcp
		}
	}
	return ""
}

func (l *Library) pin() pydeps.Pin {
	if l.isFastMCP() {
		return l.fastmcp
	}
	return l.sdk
}

// version says which one is assumed, and why.
func (l *Library) version() string {
	switch {
	case l.isFastMCP() && l.heldBelow() != "":
		return "the newest fastmcp<" + l.heldBelow() + ", as the version of mcp in " + l.sdk.File + " demands"
	case l.Module == SDK1.Module && l.AtLeast("2"):
		return "the newest mcp<2, which has " + l.Module
	case l.Module == SDK2.Module && !l.AtLeast("2"):
		return "mcp 2.0, the first that has " + l.Module
	}
	return l.pin().String()
}

// remarkOnVersion says when what is shown may not be what the project's version sends.
func (l *Library) remarkOnVersion(tool *framework.Tool) {
	if problem := l.pin().Problem; problem != nil {
		reason, _, _ := strings.Cut(problem.Error(), "\n")
		tool.Remarkf("this is read as for %s; another file may pin a version, but cannot be read: %s", l.version(), reason)
	}
	if l.isFastMCP() && !l.AtLeast("2.3") {
		tool.Remarkf("this is read as for fastmcp 2.3, the oldest that toolkit knows, and not for %s", l.version())
	}
	if l.Module == SDK1.Module && !l.AtLeast("1.14") && tool.Entry != nil {
		scope := tool.Entry.Scope
		for _, param := range tool.Entry.Def.Params {
			isContext := hints.Refers(scope, param.Annotation, IsContext)
			if isContext && new(hints.Reader).Type(scope, scope.Eval(param.Annotation)).Kind == hints.Union {
				tool.MarkUnresolved("input_schema")
				tool.Remarkf("before mcp 1.14, the model is asked for a Context that may be None; write %s: Context", param.Name)
			}
		}
	}
}

// renameMounted gives a tool the name that it has on the server that mounts its own.
func (l *Library) renameMounted(tool *framework.Tool, m mount) {
	arguments := m.site.Scope().Arguments(m.site.Node.(*syntax.Call)).Named
	if given := arguments.Get("tool_names"); given != nil && given != (python.None{}) {
		names, isDict := given.(*python.Dict)
		if !isDict {
			tool.MarkUnresolved("name")
		} else if name := names.Get(tool.ModelName); name != nil {
			tool.ModelName = cmp.Or(tool.Text("name", framework.Attribute{Value: name}), tool.ModelName)
			if !l.AtLeast("3") { // The new name gets no prefix.
				return
			}
		}
	}
	separator := "_"
	if given := arguments.Get("tool_separator"); given != nil && !l.AtLeast("2.4") {
		separator = tool.Text("name", framework.Attribute{Value: given})
	}
	if prefix, known := m.prefix.(string); known {
		tool.ModelName = prefix + separator + tool.ModelName
	} else if m.prefix != nil {
		tool.MarkUnresolved("name")
	}
}
