package validate

import (
	"cmp"
	"path"
	"slices"
	"strings"

	"toolkit/internal/framework"
	"toolkit/internal/framework/superagi"
	"toolkit/internal/python"
	"toolkit/internal/python/callflow"
	"toolkit/internal/python/pyedit"
	"toolkit/internal/python/syntax"
)

var superagiToolkitRules = []*rule{{
	name: "superagi-toolkit-missing", severity: Error, fixable: true,
	finds: "No `BaseToolkit` class in a root file other than `__init__.py`",
	cost:  "SuperAGI registers nothing, and says nothing.",
	fix:   "define a BaseToolkit class in a file of the repository's root",
	check: checkToolkitFound,
}, {
	name: "superagi-toolkit-incomplete", severity: Error,
	finds: "A toolkit class that cannot be constructed or asked, as when it lacks `name`, `description`, `get_tools` " +
		"or `get_env_keys`",
	cost:  vanishes,
	fix:   "add it; get_env_keys may return []",
	check: eachToolkit(checkToolkitClass),
}, {
	name: "superagi-tool-instance", severity: Error, fixable: true,
	finds: "A `get_tools` that returns anything but a list of instances",
	cost:  aborts,
	fix:   "return a list of instances",
	check: eachToolkit(checkGetTools),
}, {
	name: "superagi-tool-unreachable", severity: Error,
	finds: "A listed tool whose class is not a top-level name in any root file",
	cost:  unloaded,
	fix:   "import the class at the top of a root file",
	check: eachToolkit(func(p *pass, kit *superagi.Toolkit) {
		layout := fact(p.context, readSuperAGI)
		for _, class := range kit.Tools {
			if !slices.Contains(layout.exposed[class], layout.homes[kit]) && isScanned(kit.Scope.Module) &&
				!strings.Contains(kit.Scope.Module.File.Text, "import *") {
				p.foundIn(class.Scope.Module, class.Def.Name, nil, "%s is not a top-level name in any file of the toolkit's root",
					class.Def.Name.ID)
			}
		}
	}),
}, {
	name: "superagi-tool-unlisted", severity: Warning,
	finds: "A tool that no `get_tools` returns",
	cost:  "SuperAGI does not offer it.",
	fix:   "return an instance of it from get_tools",
	check: func(p *pass) {
		kits, listed := fact(p.context, readSuperAGI).toolkits, map[*python.Class]bool{}
		for _, kit := range kits {
			if kit.Partial || kit.Method("get_tools") == nil {
				return
			}
			for _, class := range kit.Tools {
				listed[class] = true
			}
		}
		for _, t := range p.toolsOf(&superagi.Framework) {
			if len(kits) > 0 && t.Object != nil && !listed[t.Owner] && !t.Object.Extended {
				finding := p.found(t.Location, t, "no get_tools returns %s", t.Symbol)
				if namer, _ := t.Object.Attribute("name").Scope.Owner().(*python.Class); listed[namer] {
					finding.costs("It has the name of the tool that it derives from, and can be loaded in that one's place.").advise(
						"give it a name of its own")
				}
			}
		}
	},
}}

func checkToolkitFound(p *pass) {
	layout, tools := fact(p.context, readSuperAGI), p.toolsOf(&superagi.Framework)
	meant := false
	for _, module := range layout.roots {
		for _, statement := range module.File.Body {
			if def, ok := statement.(*syntax.ClassDef); ok {
				meant = checkToolkitBase(p, module.Scope().Definition(def).(*python.Class)) || meant
			}
		}
	}
	if len(layout.toolkits) == 0 && len(tools) > 0 && !meant && len(p.code.Problems()) == 0 {
		p.found(tools[0].Location, nil, "there is no BaseToolkit class to register %s", tools[0].Symbol)
	}
	for _, kit := range layout.toolkits {
		home, name := layout.homes[kit], kit.Def.Name
		// Several sub-folders, or one with its own list or none around it, may each be installed alone.
		isOwnRoot := home == "." || p.exists(path.Join(home, "requirements.txt")) && p.Manifest == nil ||
			slices.ContainsFunc(layout.toolkits, func(other *superagi.Toolkit) bool { return layout.homes[other] != home })
		if !slices.Contains(layout.exposed[kit.Class], home) {
			p.foundIn(kit.Scope.Module, name, nil,
				"SuperAGI does not find %s, as it scans only the top level of files other than __init__.py", name.ID)
		} else if !isOwnRoot {
			p.foundIn(kit.Scope.Module, name, nil, "%s is in the folder %s, and SuperAGI scans only the root of a repository",
				name.ID, home).
				lower(Warning, p.Manifest == nil && !p.exists("requirements.txt") && !p.exists(".git"))
		}
	}
}

// checkToolkitBase reports a class that has a toolkit's methods and not its base.
func checkToolkitBase(p *pass, class *python.Class) bool {
	if class.Body().OwnFunction("get_tools") == nil || superagi.Scans(class) || slices.Contains(class.Ancestry(), nil) ||
		slices.ContainsFunc(fact(p.context, readSuperAGI).toolkits, func(kit *superagi.Toolkit) bool {
			return slices.Contains(kit.Classes, class) || class.Body().OwnFunction("get_env_keys") == nil
		}) {
		return false
	}
	def, module := class.Def, class.Scope.Module
	finding := p.foundIn(module, def.Name, nil, "%s does not inherit BaseToolkit", def.Name.ID).advise(
		"write class %s(BaseToolkit)", def.Name.ID)
	// If BaseToolkit is not imported either, name-undefined then mends that.
	if module.File.Text[def.Name.End] == ':' {
		finding.mend(pyedit.Insert(def.Name.End, "(BaseToolkit)"))
	} else if len(def.Bases) == 1 && syntax.LastName(def.Bases[0]) == "ABC" {
		finding.mend(pyedit.Insert(def.Bases[0].Range().Start, "BaseToolkit, "))
	}
	return true
}

func checkGetTools(p *pass, kit *superagi.Toolkit) {
	method := kit.Method("get_tools")
	if method == nil || method.Decorated("abc.abstractmethod") {
		return
	}
	body, module := p.flow.Body(method), method.Scope.Module
	if body.Yields || len(body.Returns) == 0 && len(body.Raises) == 0 {
		p.foundIn(module, method.Def.Name, nil, "get_tools does not return a list")
	}
	for _, statement := range body.Returns {
		value := body.Scope.Eval(statement.Value)
		callee, _, _ := python.CallOf(value)
		generator, _ := statement.Value.(*syntax.Comprehension)
		if class, lone := cmp.Or(callee, value).(*python.Class); lone && superagi.Scans(class) {
			p.foundIn(module, statement.Value, nil, "get_tools returns one tool, not a list").advise("put it in brackets").mend(
				bracket(statement.Value)...)
		} else if _, isDict := value.(*python.Dict); isDict || generator != nil && generator.Bracket == '(' ||
			statement.Value == nil || value == (python.None{}) {
			p.foundIn(module, statement, nil, "get_tools does not return a list")
		}
		for _, item := range listedItems(body, statement.Value, 0) {
			if class, ok := item.Scope.Eval(item.Expr).(*python.Class); ok {
				finding := p.foundIn(item.Scope.Module, item.Expr, nil, "get_tools returns the class %s, not an instance",
					class.Def.Name.ID)
				// A list outside the method may have other users, who want the classes.
				finding.advise("write %s()", textOf(module, item.Expr))
				if method.Def.Contains(item.Expr.Range()) || strings.Count(module.File.Text, textOf(module, statement.Value)) == 2 {
					finding.mend(pyedit.Insert(item.Expr.Range().End, "()"))
				}
			} else if _, isText := item.Expr.(*syntax.Str); isText {
				p.foundIn(module, item.Expr, nil, "get_tools returns a name, not an instance")
			}
		}
	}
}

func bracket(expr syntax.Expr) []pyedit.Edit {
	return []pyedit.Edit{pyedit.Insert(expr.Range().Start, "["), pyedit.Insert(expr.Range().End, "]")}
}

// listedItems gives the items that are written in a list, or added to the variable that holds it.
func listedItems(body *callflow.Body, list syntax.Expr, depth int) (items []callflow.Origin) {
	var written []syntax.Expr
	switch n := list.(type) {
	case *syntax.List:
		written = n.Items
	case *syntax.Tuple:
		written = n.Items
	case *syntax.BinOp:
		return slices.Concat(listedItems(body, n.Left, depth), listedItems(body, n.Right, depth))
	case *syntax.Attribute:
		for i := 0; body.OfSelf(n) != "" && i < len(body.Function.Class().Def.Body); i++ {
			statement := body.Function.Class().Def.Body[i]
			if name, value := framework.Assignment(statement); name != nil && name.ID == body.OfSelf(n) && depth == 0 {
				return listedItems(body, value, depth+1)
			}
		}
	case *syntax.Name:
		sources := body.Here(n).Sources()
		if len(sources) == 0 {
			sources = []callflow.Origin{{Expr: framework.AssignedAtTop(body.Module(), n.ID)}}
		}
		// A variable that is given a new list made from the old, as by a comprehension, no longer holds the old items.
		if slices.ContainsFunc(sources,
			func(o callflow.Origin) bool { _, made := o.Expr.(*syntax.Comprehension); return made }) || depth > 3 {
			return nil
		}
		for _, source := range sources {
			items = append(items, listedItems(body, source.Expr, depth+1)...)
		}
		for _, call := range body.Calls {
			method, ok := call.Func.(*syntax.Attribute)
			if ok && method.Attr == "append" && syntax.LastName(method.Value) == n.ID {
				written = append(written, call.Args...)
			}
		}
	}
	for _, expr := range written {
		items = append(items, body.Here(expr))
	}
	return items
}

var toolkitContract = &framework.Contract{Pydantic: 1, Fields: map[string]string{"name": "str", "description": "str"}}

func checkToolkitClass(p *pass, kit *superagi.Toolkit) {
	object, module, name := kit.Construct(python.Arguments{}), kit.Scope.Module, kit.Def.Name
	for _, member := range []string{"name", "description", "get_tools", "get_env_keys"} {
		attribute, method := object.Attribute(member), kit.Method(member)
		if _, isTuple := attribute.Value.(*python.List); isTuple {
			reportTuple(p, nil, attribute, member+" of "+name.ID)
		} else if attribute.Missing && !attribute.Uncertain && !kit.Extended {
			p.foundIn(module, name, nil, "%s has no %s", name.ID, member)
		} else if method != nil && member[0] == 'g' &&
			(method.Def.Async || method.Decorated("builtins.property") || lacksSelf(method)) {
			p.foundIn(method.Scope.Module, method.Def.Name, nil,
				"SuperAGI cannot call this %s", member).advise("write it as def %s(self)", member)
		}
	}
	if need := neededArgument(object, toolkitContract); need != "" && !kit.Extended {
		p.foundIn(module, name, nil, "%s has no default for %s, and SuperAGI passes nothing", name.ID, need).advise(
			"give it a default")
	}
	checkStores(p, nil, object, toolkitContract)
}
