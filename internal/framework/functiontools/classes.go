package functiontools

import (
	"toolkit/internal/framework"
	"toolkit/internal/python"
	"toolkit/internal/python/syntax"
)

// ClassForm is a kind of tool that is a class, whose instance has a name and a description.
type ClassForm struct {
	Family   framework.Family
	Contract *framework.Contract
	// Form gives ReadSchema the name of the attribute that has the schema, as Options.Schema. Its ReadInput must be set,
	// and finds the class's attributes in Reading.Object.
	Form *Form
}

func (s *Spec) readClasses(source *framework.Source) (tools []framework.Tool) {
	name := s.Framework.Name
	for _, class := range s.Classes {
		for _, lineage := range source.Subclasses(class.Family) {
			construction := source.Construction(lineage.Class, lineage.NeedsArguments("name", "description"))
			tool, isTool := source.ReadClass(name, lineage, class.Contract, construction)
			if !isTool {
				continue
			}
			if isProxy(tool.Object) {
				source.AddGap(name, framework.SiteOf(lineage.Class), MadeByClass, nil)
				continue
			}
			// A class with an empty name is one that its callers fill in.
			if tool.Object.Attribute("name").Value == "" {
				tool.MarkUnresolved("name")
				tool.MarkUnresolved("description")
			}
			r := s.Start(source, tool, Use{Form: class.Form, Bound: true})
			class.Form.ReadInput(r)
			tools = append(tools, r.Tool)
			source.CheckInstances(name, lineage, tool)
		}
		source.CheckMadeClasses(name, class.Family)
	}
	return tools
}

// isProxy reports whether a class takes its name from an object that its constructor is given, as tool.name or with
// getattr.
func isProxy(object *framework.Object) bool {
	name, _ := object.Attribute("name").Value.(python.Opaque)
	var holder syntax.Expr
	if attribute, ok := name.Expr.(*syntax.Attribute); ok && attribute.Attr == "name" {
		holder = attribute.Value
	} else if callee, call, _ := python.CallOf(name); python.Is(callee, "builtins.getattr") && len(call.Args) > 1 {
		holder = call.Args[0]
	}
	if holder == nil {
		return false
	}
	_, isGiven := name.Scope.Eval(holder).(python.Parameter)
	return isGiven
}

// MadeByClass is the reason for a gap at a class whose tools cannot be read.
const MadeByClass = "the tools of this class are made as the code runs"

// ReportSubclasses records a gap at each subclass of the classes that wrap a function.
func ReportSubclasses(name string, source *framework.Source, wrappers []python.External) {
	for _, lineage := range source.Subclasses(framework.Family{Bases: wrappers}) {
		if !source.IsHost(lineage.Scope.Module) {
			source.AddGap(name, framework.SiteOf(lineage.Class), MadeByClass, nil)
		}
	}
}
