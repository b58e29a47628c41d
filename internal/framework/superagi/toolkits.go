package superagi

import (
	"cmp"
	"fmt"
	"path"
	"slices"
	"strings"

	"toolkit/internal/framework"
	"toolkit/internal/python"
	"toolkit/internal/python/pyedit"
	"toolkit/internal/python/syntax"
	"toolkit/spec"
)

// Toolkit is a BaseToolkit class.
type Toolkit struct {
	*framework.Lineage
	Tools []*python.Class
	Keys  []framework.Declaration
	// Partial marks one that may have other tools, and PartialKeys other keys.
	Partial, PartialKeys bool
}

var toolkits = framework.Family{Bases: []python.External{"superagi.tools.base_tool.BaseToolkit"}}

// Toolkits reads the toolkit classes of a tree.
func Toolkits(source *framework.Source) (kits []*Toolkit) {
	for _, lineage := range source.Subclasses(toolkits) {
		kit := &Toolkit{Lineage: lineage}
		if method := lineage.Method("get_tools"); method != nil {
			kit.readTools(method)
		}
		if method := lineage.Method("get_env_keys"); method != nil {
			kit.readKeys(method)
		}
		kits = append(kits, kit)
	}
	return kits
}

func (k *Toolkit) readTools(method *python.Function) {
	items, known := returnedItems(method)
	k.Partial = !known
	for _, item := range items {
		if callee, call, _ := python.CallOf(item); call != nil {
			item = callee
		}
		if class, ok := item.(*python.Class); ok {
			k.Tools = append(k.Tools, class)
		} else {
			k.Partial = true
		}
	}
}

func (k *Toolkit) readKeys(method *python.Function) {
	items, known := returnedItems(method)
	k.PartialKeys = !known
	for _, item := range items {
		key := spec.ConfigKey{ReadAt: framework.Locate(method.Scope.Module, method.Def.Name.Span)}
		if _, call, scope := python.CallOf(item); call != nil {
			arguments := scope.Arguments(call)
			required, _ := arguments.Get(2, "is_required")
			secret, _ := arguments.Get(3, "is_secret")
			item, _ = arguments.Get(0, "key")
			key = spec.ConfigKey{
				Required: required == true, Secret: secret == true, ReadAt: framework.Locate(scope.Module, call.Span),
			}
			if kind, _ := arguments.Get(1, "key_type"); isInteger(kind) {
				key.Mock = new("1") // The tool will make a number of it.
			}
		}
		key.Name, _ = item.(string)
		if key.Name == "" {
			k.PartialKeys = true
		} else {
			k.Keys = append(k.Keys, framework.Declaration{ConfigKey: key, Shared: true})
		}
	}
}

func isInteger(keyType python.Value) bool {
	member, _ := keyType.(python.Member)
	outside, _ := keyType.(python.External)
	return member.Name == "INT" || strings.HasSuffix(string(outside), ".ToolConfigKeyType.INT")
}

func (k *Toolkit) declareFor(tool *framework.Tool) {
	tool.Declares = append(tool.Declares, k.Keys...)
	if k.PartialKeys {
		tool.MarkUnresolved("config")
	}
}

// place gives the file the toolkit's prefix, since all toolkits on a host share one import path.
func place(source *framework.Source, draft framework.Draft) framework.Placement {
	stem := draft.Name + "_tool"
	if !strings.HasPrefix(stem, draft.Package+"_") {
		stem = draft.Package + "_" + stem
	}
	placement := framework.Placement{File: stem + ".py"}
	kits := slices.DeleteFunc(Toolkits(source), func(k *Toolkit) bool { return k.Method("get_tools") == nil })
	if len(kits) != 1 {
		placement.Notes = []string{fmt.Sprintf("There are %d toolkit classes, so none was changed. "+
			"Return %s() from the get_tools of one.", len(kits), draft.Class)}
		return placement
	}
	method := kits[0].Method("get_tools")
	module := method.Scope.Module
	placement.File = path.Join(path.Dir(module.Path), placement.File)
	item := pyedit.Append(module.File, returnedList(method), draft.Class+"()")
	line := fmt.Sprintf("from %s import %s", stem, draft.Class)
	text, ok := pyedit.Apply(module.File, append(item, pyedit.Import(module.File, line))...)
	if ok && item != nil {
		placement.Edits = map[*python.Module]string{module: text}
	} else {
		placement.Notes = []string{fmt.Sprintf(
			"%s was not changed: that takes a UTF-8 file whose get_tools ends by returning a plain list. "+
				"Add \"%s\" there, and return %s() too.", module.Path, line, draft.Class)}
	}
	return placement
}

// returnedList is the expression that a method ends by returning, directly or through a variable.
func returnedList(method *python.Function) syntax.Expr {
	body := method.Def.Body
	last, ok := body[len(body)-1].(*syntax.Return)
	if !ok {
		return nil
	}
	if variable, ok := last.Value.(*syntax.Name); ok {
		return cmp.Or(framework.AssignedIn(body, variable.ID), last.Value)
	}
	return last.Value
}

// Scans reports whether the host takes a class that it finds in a root file for a tool or a toolkit.
func Scans(class *python.Class) bool { return tools.Has(class) || toolkits.Has(class) }

// IsTool reports whether a class derives from BaseTool.
func IsTool(class *python.Class) bool { return tools.Has(class) }

// scannedFolders gives each toolkit's root: the folder of its class, or one above where a file imports that.
func scannedFolders(source *framework.Source, tool *spec.Tool) (folders []string) {
	for _, kit := range Toolkits(source) {
		home := path.Dir(kit.Scope.Module.Path)
		for _, module := range source.Modules {
			folder := path.Dir(module.Path)
			isAbove := folder == "." || strings.HasPrefix(home, folder+"/")
			if isAbove && !strings.HasPrefix(path.Base(module.Path), "__init__") && binds(module, kit.Class) {
				home = folder
			}
		}
		if !slices.Contains(folders, home) && (!kit.Extended || kit.Method("get_tools") != nil) {
			folders = append(folders, home)
		}
	}
	if folders == nil {
		return []string{path.Dir(tool.File)}
	}
	return folders
}

// returnedItems lists the items of each list that a function returns. Known is false if there may be others.
func returnedItems(function *python.Function) (items []python.Value, known bool) {
	known = true
	syntax.WalkAll(function.Def.Body, func(node syntax.Node) bool {
		if statement, ok := node.(*syntax.Return); ok {
			list, isList := function.Body().Eval(statement.Value).(*python.List)
			known = known && isList
			if isList {
				items = append(items, list.Items...)
			}
		}
		if _, yields := node.(*syntax.Yield); yields {
			known = false
		}
		_, nested := node.(*syntax.FunctionDef)
		return !nested
	})
	return items, known
}

// binds reports whether a module's top level has a class, under any name. An import that cannot be followed counts if
// it has the class's name.
func binds(module *python.Module, class *python.Class) bool {
	return slices.ContainsFunc(module.Scope().Names(), func(name string) bool {
		value, _ := module.Scope().Lookup(name)
		_, isClass := value.(*python.Class)
		return value == class || !isClass && name == class.Def.Name.ID
	})
}

// guardsOf lists the conditions under which a tool's class is defined and, if one get_tools constructs it, returned.
func guardsOf(source *framework.Source, tool *framework.Lineage) []framework.Guard {
	guards := framework.SiteOf(tool.Class).Guards()
	sites := source.Instantiations(tool.Class)
	if len(sites) == 1 && sites[0].Function() != nil && sites[0].Function().Def.Name.ID == "get_tools" {
		guards = append(guards, sites[0].Guards()...)
	}
	return guards
}
