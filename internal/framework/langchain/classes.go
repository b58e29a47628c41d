package langchain

import (
	"toolkit/internal/framework"
	"toolkit/internal/framework/functiontools"
	"toolkit/internal/python"
	"toolkit/internal/python/hints"
	"toolkit/internal/python/syntax"
)

var contract = &framework.Contract{
	Entry: "_run", Caller: "run", Pydantic: 2, Async: python.Maybe, FillsDefaults: true,
	Fields: map[string]string{
		"name": "str", "description": "str", "args_schema": "", "return_direct": "bool", "verbose": "bool",
		"callbacks": "", "tags": "list", "metadata": "dict", "handle_tool_error": "", "handle_validation_error": "",
		"response_format": "str", "extras": "dict",
	},
}

// readClasses reads the subclasses of BaseTool.
func readClasses(s *functiontools.Spec, source *framework.Source) (tools []framework.Tool) {
	family := framework.Family{
		Bases:   framework.Exports(Modules, "BaseTool"),
		Builtin: framework.NamedLike("langchain_community.tools.*"),
	}
	for _, lineage := range source.Subclasses(family) {
		construction := source.Construction(lineage.Class, lineage.NeedsArguments("name", "description"))
		if tool, ok := source.ReadClass(s.Framework.Name, lineage, contract, construction); ok {
			tools = append(tools, finishClass(s, source, tool))
			source.CheckInstances(s.Framework.Name, lineage, tool)
		}
	}
	source.CheckMadeClasses(s.Framework.Name, family)
	return tools
}

func finishClass(s *functiontools.Spec, source *framework.Source, tool framework.Tool) framework.Tool {
	object := tool.Object
	// A class with an empty name is one that its callers fill in.
	if object.Attribute("name").Value == "" {
		tool.MarkUnresolved("name")
		tool.MarkUnresolved("description")
	}
	schema := object.Attribute("args_schema")
	// An agent prefers _arun, and a class that has it often makes _run only raise.
	if async := object.Method("_arun"); schema.IsSet() && tool.Entry != nil && async != nil && onlyRaises(tool.Entry) {
		tool.Entry = async
	}
	// A class names its schema as the decorator does.
	r := s.Start(source, tool, functiontools.Use{Form: Decorator, Bound: true})
	r.DescribeParam = `give %s a Field(description="...") in the args_schema`
	switch {
	case schema.IsSet():
		r.ReadSchema(schema.Scope, schema.Value, schema.At)
	case r.Entry != nil:
		r.ReadSignature("")
	default:
		r.SetInput(&hints.Record{Incomplete: object.HasUnknownAncestor()}, false)
	}
	r.MarkUnsettled("input_schema", schema, true)
	return r.Tool
}

// onlyRaises reports whether a function's body is a raise, after at most one other statement.
func onlyRaises(function *python.Function) bool {
	body := function.Def.Body
	_, raises := body[len(body)-1].(*syntax.Raise)
	return raises && len(body) <= 2
}
