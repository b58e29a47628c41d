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

// baseTool is a subclass of BaseTool.
var baseTool = &functiontools.ClassForm{
	Family: framework.Family{
		Bases: framework.Exports(Modules, "BaseTool"), Builtin: framework.NamedLike("langchain_community.tools.*"),
	},
	Contract: contract,
	Form:     &functiontools.Form{Options: functiontools.Options{Schema: "args_schema"}, ReadInput: readClassInput},
}

func readClassInput(r *functiontools.Reading) {
	object := r.Object
	schema := object.Attribute("args_schema")
	// An agent prefers _arun, and a class that has it often makes _run only raise.
	if async := object.Method("_arun"); schema.IsSet() && r.Entry != nil && async != nil && onlyRaises(r.Entry) {
		r.SetEntry(async)
	}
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
}

// onlyRaises reports whether a function's body is a raise, after at most one other statement.
func onlyRaises(function *python.Function) bool {
	body := function.Def.Body
	_, raises := body[len(body)-1].(*syntax.Raise)
	return raises && len(body) <= 2
}
