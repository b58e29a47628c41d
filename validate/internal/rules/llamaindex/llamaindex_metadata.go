package llamaindex

import (
	"slices"

	descriptor "toolkit/internal/framework/functiontools"
	"toolkit/internal/framework/llamaindex"
	"toolkit/internal/python/syntax"
	"toolkit/validate/internal/astutil"
	"toolkit/validate/internal/lint"
)

// A keyword that ToolMetadata lacks: https://github.com/run-llama/llama_index/issues/16042
var metadata = &lint.Rule{
	Name: "llamaindex-metadata", Severity: lint.Error,
	Finds: "A `ToolMetadata` with a wrong or missing argument, or with no `fn_schema` for a function that does not " +
		"take `input`; a warning for the options that it overrides",
	Cost: "Making the tool fails with a TypeError.",
	Fix:  "give ToolMetadata a name, a description and a fn_schema, or give those to from_defaults instead",
	Example: example(`
-tide_tool = FunctionTool(next_tide, ToolMetadata(name="next_tide", description="Find the next high water."))
+tide_tool = FunctionTool.from_defaults(next_tide)`),
	Check: ifUsed(func(p *lint.Pass) {
		checkMetadataCalls(p)
		eachUse(p, checkMetadataUse)
	}),
}

func checkMetadataCalls(p *lint.Pass) {
	for _, site := range p.Code.Calls("ToolMetadata", llamaindex.IsMetadata) {
		call := site.Node.(*syntax.Call)
		arguments := descriptor.BindArguments(site.Scope(), call, llamaindex.MetadataFields...)
		if _, given := arguments.Get(-1, "description"); !given && !arguments.Open {
			p.ReportNode(site.Module, call, nil, "ToolMetadata needs a description").WithAdvice("give it description=")
		}
		for _, keyword := range call.Keywords {
			if keyword.Name != "" && !slices.Contains(llamaindex.MetadataFields, keyword.Name) {
				p.ReportNode(site.Module, keyword, nil, "ToolMetadata takes no keyword %s", keyword.Name).
					WithAdvice("it takes description, name, fn_schema and return_direct")
			}
		}
	}
}

func checkMetadataUse(p *lint.Pass, use descriptor.Use, call *syntax.Call) {
	if !llamaindex.HasMetadata(use.Arguments) {
		return
	}
	module := use.Site.Module
	for _, keyword := range call.Keywords {
		if use.Form == llamaindex.FromDefaults && slices.Contains(llamaindex.MetadataFields, keyword.Name) {
			p.ReportNode(module, keyword, nil, "%s is ignored beside tool_metadata", keyword.Name).Downgrade(lint.Warning).
				WithCost("The tool has only what the ToolMetadata says.").WithAdvice("move it into the ToolMetadata")
		}
	}
	if use.Function == nil || use.Option("fn_schema") != nil || len(use.Function.Def.Decorators) > 0 {
		return
	}
	params := astutil.OwnParams(use.Function)
	takesInput := slices.ContainsFunc(params, func(param *syntax.Param) bool {
		return param.Name == "input" || param.Kind == syntax.VarKeyword
	})
	// Some agents before 0.13 pass a lone argument by position.
	if isOlder, _ := since(p, module.Path, "0.13"); !takesInput && (!isOlder || len(params) != 1) {
		p.ReportNode(module, call, nil, "with no fn_schema the model is offered only input, which %s does not take",
			use.Function.Def.Name.ID).WithCost("Every call fails with a TypeError.")
	}
}
