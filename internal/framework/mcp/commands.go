package mcp

import (
	"slices"
	"strings"

	"toolkit/internal/framework"
	"toolkit/internal/python"
	"toolkit/internal/python/syntax"
)

// command is a function that a click group or a Typer application runs.
type command struct {
	// name is "" for one that runs without being named.
	name     string
	callback python.Value
}

// likelyCommands are preferred when several commands start the server, and the last of them most.
var likelyCommands = []string{"start", "run", "mcp", "server", "serve", "stdio", ""}

// servingSubcommand picks one of argparse's by its name, since the source ties none to a function. It may give "".
func servingSubcommand(code *reach) string {
	for _, name := range []string{"stdio", "serve", "server", "mcp"} {
		if slices.Contains(code.subcommands, name) {
			return name
		}
	}
	return ""
}

// commandsOf lists the commands of the groups that some code reaches.
func commandsOf(source *framework.Source, code *reach) (commands []command) {
	for _, site := range source.DecoratedFunctions() {
		for _, decorator := range site.Node.(*syntax.FunctionDef).Decorators {
			method, isMethod := framework.Uncalled(decorator).(*syntax.Attribute)
			if !isMethod || !slices.Contains([]string{"command", "callback", "default"}, method.Attr) {
				continue
			}
			if group := site.Scope().Eval(method.Value); code.seen[groupNode(group)] {
				commands = append(commands, commandAt(source, site, decorator, group))
			}
		}
	}
	for _, site := range source.CallsNamed("add_command") {
		call := site.Node.(*syntax.Call)
		method, isMethod := call.Func.(*syntax.Attribute)
		function, known := site.Scope().Eval(call.Argument(0, "cmd")).(*python.Function)
		if !isMethod || !known || len(function.Def.Decorators) == 0 ||
			!code.seen[groupNode(site.Scope().Eval(method.Value))] {
			continue
		}
		name, given := site.Scope().Eval(call.Argument(1, "name")).(string)
		if !given {
			name = commandName(function, function.Def.Decorators[0], true)
		}
		commands = append(commands, command{name, function})
	}
	slices.SortStableFunc(commands, func(a, b command) int {
		return slices.Index(likelyCommands, b.name) - slices.Index(likelyCommands, a.name)
	})
	return commands
}

// groupNode is the def of a click group, or the call that makes a Typer application.
func groupNode(group python.Value) syntax.Node {
	switch v := group.(type) {
	case *python.Function:
		return v.Def
	case python.Opaque:
		return v.Expr
	}
	return nil
}

func commandAt(source *framework.Source, site *framework.Site, decorator syntax.Expr, group python.Value) command {
	function := site.Definition().(*python.Function)
	maker, _, _ := python.CallOf(group)
	isTyper := python.Is(maker, "typer.Typer")
	// Typer runs an application's only command without its name.
	if syntax.LastName(framework.Uncalled(decorator)) != "command" || isTyper && decoratedBy(source, group) == 1 {
		return command{"", function}
	}
	return command{commandName(function, decorator, !isTyper), function}
}

// decoratedBy counts the functions that a group's methods decorate.
func decoratedBy(source *framework.Source, group python.Value) (count int) {
	for _, site := range source.DecoratedFunctions() {
		for _, decorator := range site.Node.(*syntax.FunctionDef).Decorators {
			method, isMethod := framework.Uncalled(decorator).(*syntax.Attribute)
			if isMethod && groupNode(site.Scope().Eval(method.Value)) == groupNode(group) {
				count++
			}
		}
	}
	return count
}

func commandName(function *python.Function, decorator syntax.Expr, isClick bool) string {
	if call, isCall := decorator.(*syntax.Call); isCall {
		if name, given := function.Scope.Eval(call.Argument(0, "name")).(string); given {
			return name
		}
	}
	name := strings.ReplaceAll(strings.ToLower(function.Def.Name.ID), "_", "-")
	if isClick {
		return strings.TrimSuffix(strings.TrimSuffix(name, "-command"), "-cmd")
	}
	return name
}
