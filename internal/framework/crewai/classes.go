package crewai

import (
	"slices"

	"toolkit/internal/framework"
	"toolkit/internal/python"
	"toolkit/internal/python/hints"
	"toolkit/internal/python/syntax"
)

var contract = &framework.Contract{
	Entry: "_run", Caller: "run", Pydantic: 2, Async: python.Maybe, FillsDefaults: true,
	Fields: map[string]string{
		"name": "str", "description": "str", "env_vars": "list", "args_schema": "", "result_schema": "",
		"description_updated": "bool", "cache_function": "", "result_as_answer": "bool", "max_usage_count": "int",
		"current_usage_count": "int", "tool_failure_policy": "",
	},
}

// readClasses reads the subclasses of BaseTool.
func readClasses(source *framework.Source) (tools []framework.Tool) {
	family := framework.Family{
		Bases:   append(framework.Exports(modules, "BaseTool"), "crewai_tools.tools.base_tool.BaseTool"),
		Builtin: framework.NamedLike("crewai_tools.*Tool"),
	}
	for _, lineage := range source.Subclasses(family) {
		instances := readInstances(source, lineage)
		source.CheckInstances(name, lineage, instances...)
		tools = append(tools, instances...)
	}
	source.CheckMadeClasses(name, family)
	return tools
}

// readInstances gives one tool for a class or, if it leaves its name to several callers, one for each.
func readInstances(source *framework.Source, lineage *framework.Lineage) (tools []framework.Tool) {
	var named []*framework.Site
	if lineage.Declarations("name")[0].Missing {
		named = slices.DeleteFunc(source.Instantiations(lineage.Class), func(site *framework.Site) bool {
			_, known := site.Scope().Eval(site.Node.(*syntax.Call).Keyword("name")).(string)
			return !known
		})
	}
	if len(named) < 2 {
		construction := source.Construction(lineage.Class, lineage.NeedsArguments("name", "description"))
		if tool, ok := readClass(source, lineage, construction); ok {
			return []framework.Tool{tool}
		}
		return nil
	}
	for _, site := range named {
		construction := framework.Construction{Arguments: site.Scope().Arguments(site.Node.(*syntax.Call))}
		if tool, ok := readClass(source, lineage, construction); ok {
			made := framework.OfCall(name, site, nil)
			tool.Location, tool.Symbol, tool.Recipe, tool.Uses = made.Location, made.Symbol, made.Recipe, made.Uses
			tools = append(tools, tool)
		}
	}
	return tools
}

func readClass(
	source *framework.Source, lineage *framework.Lineage, from framework.Construction,
) (framework.Tool, bool) {
	tool, ok := source.ReadClass(name, lineage, contract, from)
	if !ok {
		return tool, false
	}
	reader := new(hints.Reader)
	schema := tool.Object.Attribute("args_schema")
	switch {
	case schema.IsSet():
		setModel(&tool, reader.Model(schema.Scope, schema.Value))
	case tool.Entry == nil:
		setModel(&tool, &hints.Record{Incomplete: lineage.HasUnknownAncestor()})
	default:
		function := tool.Entry
		signature := framework.Signature(reader, function, true, "")
		if async := lineage.Method("_arun"); len(signature.Fields) == 0 && async != nil {
			function = async
			signature = framework.Signature(reader, async, true, "")
		}
		setInferred(&tool, function, signature, false)
	}
	tool.MarkUnsettled("input_schema", schema, true)
	tool.ReadResult = func() framework.Result { return tool.StatedResult(tool.Field("result_schema")) }
	declareEnvVars(&tool, tool.Object.Attribute("env_vars"))
	return tool, true
}
