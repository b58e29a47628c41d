package mcp

import (
	"cmp"
	"fmt"
	"path"
	"slices"

	"toolkit/internal/framework"
	"toolkit/internal/python"
	"toolkit/internal/python/pyedit"
	"toolkit/internal/python/syntax"
)

// place puts the function in a file of its own, which the server's file imports and registers.
func place(source *framework.Source, draft framework.Draft) framework.Placement {
	servers := slices.DeleteFunc(FindServers(source).made,
		func(s Server) bool { return s.site.Within != nil || s.site.Variable == "" })
	stem := draft.Name + "_tool"
	if len(servers) == 0 && len(listRegistrations(source)) > 0 {
		return framework.Placement{File: path.Join(cmp.Or(draft.Beside, "."), stem+".py"), Notes: []string{fmt.Sprintf(
			"%s is not registered yet, since a low-level Server has no place for that. Add a Tool(name=%[1]q, ...) to "+
				"those that it lists, and call the function from its handler for calls.", draft.Name)}}
	}
	if len(servers) == 1 {
		module := servers[0].Module
		if text, ok := register(source, servers[0], stem, draft.Name); ok {
			return framework.Placement{
				File: path.Join(path.Dir(module.Path), stem+".py"), Edits: map[*python.Module]string{module: text},
			}
		}
	}
	return framework.Placement{File: path.Join(cmp.Or(draft.Beside, "."), stem+".py"), Notes: []string{fmt.Sprintf(
		"%s is not registered yet: that takes exactly one server, made at the top level of a file that does not "+
			"have the name already. "+
			"Import it where your server is, and add: mcp.tool()(%[1]s)", draft.Name)}}
}

func register(source *framework.Source, server Server, stem, function string) (string, bool) {
	module, variable := server.Module, server.site.Variable
	if _, taken := module.Scope().Lookup(function); taken {
		return "", false
	}
	// A server that is run as a script cannot import relatively, so its own imports say which it is.
	if slices.ContainsFunc(module.ImportStatements(), func(s python.ImportStatement) bool { return s.Level > 0 }) ||
		source.Project.Module(path.Join(path.Dir(module.Path), "__init__.py")) != nil && path.Dir(module.Path) != "." {
		stem = "." + stem
	}
	last := framework.StatementAt(module.File.Body, server.site.Node.Range().Start)
	if target, _ := framework.Assignment(last); target == nil {
		return "", false
	}
	line := fmt.Sprintf("%s.add_tool(%s)", variable, function)
	if server.Library == FastMCP && FastMCP.asPinned(source, module).AtLeast("2.7") {
		line = fmt.Sprintf("%s.tool(%s)", variable, function)
	}
	for _, statement := range module.File.Body[slices.Index(module.File.Body, last.(syntax.Stmt))+1:] {
		if !isRegistration(statement, variable) {
			break
		}
		last = statement
	}
	return pyedit.Apply(module.File, pyedit.Import(module.File, "from "+stem+" import "+function),
		pyedit.After(module.File, last.Range().End, line))
}

// isRegistration recognises server.tool(f) and server.add_tool(f).
func isRegistration(statement syntax.Stmt, server string) bool {
	call, ok := statement.(*syntax.ExprStmt)
	if !ok {
		return false
	}
	method, ok := framework.Uncalled(call.Value).(*syntax.Attribute)
	return ok && syntax.LastName(method.Value) == server && (method.Attr == "tool" || method.Attr == "add_tool")
}
