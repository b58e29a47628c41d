// Package agentica reads Agentica's tools: functions, @tool, Function objects and the methods that a Tool registers.
package agentica

import (
	"cmp"
	"slices"
	"strings"

	"toolkit/internal/framework"
	"toolkit/internal/framework/functiontools"
	"toolkit/internal/python"
	"toolkit/internal/python/docstring"
	"toolkit/internal/python/pydeps"
	"toolkit/internal/python/syntax"
	"toolkit/spec"
)

const name = "agentica"

// Framework is Agentica.
var Framework = (&functiontools.Spec{
	Framework: framework.Framework{
		Name: name, Title: "Agentica", Hosted: true, Markers: []string{"agentica"}, Owns: Family.Has, DropsUntyped: true,
		DescribeParam:  `explain it in the docstring, under Args:, as "%s: ..."`,
		ReservedParams: []string{"self", "agent", "fc"},
		ReservedTools: []string{
			"register", "name", "description", "functions", "clone", "get_system_prompt", "set_agent_model",
		},
		Exports: map[string]string{"Tool": "agentica.tools.base"},
		Host: framework.Host{
			Pydantic: 2, Modules: []string{"agentica"},
			Packages: `agentica openai anthropic pydantic httpx pillow aiofiles tiktoken pyyaml python-dotenv
				typing-extensions rich beautifulsoup4 lxml markdownify requests tqdm`,
		},
		Runtime:  func(*spec.Tool) pydeps.Runtime { return pydeps.Runtime{Packages: []string{"agentica"}} },
		Delivery: framework.AsPackage("Agentica", "they give each tool to Agent(tools=[...])"),
	},
	Forms: []*functiontools.Form{
		Decorator,
		{
			Kind: functiontools.Constructor, Name: "Function", Modules: Modules("base"),
			Options:   functiontools.Options{Function: []string{"entrypoint"}, Name: "name"},
			Docstring: docstring.Cleaned, Accepts: functiontools.IsTopLevel, ReadInput: readFunctionObject,
		},
		{
			Kind: functiontools.Registration, Name: "Function.from_callable", Modules: Modules("base"),
			Positional: []string{"c"}, Options: functiontools.Options{Function: []string{"c"}},
			Docstring: docstring.Cleaned, Accepts: functiontools.IsTopLevel, ReadInput: readCallable,
		},
		{
			Kind: functiontools.Registration, Name: "register", InstanceOf: Family.Bases,
			Positional: []string{"function"}, Options: functiontools.Options{Function: []string{"function"}},
			Docstring: docstring.Cleaned, Accepts: functiontools.IsTopLevel, ReadInput: readCallable,
			Finish: finishRegisteredOutside,
		},
	},
	Undecorated: &functiontools.Form{Docstring: docstring.Cleaned, ReadInput: readCallable, Finish: constructOwner},
	Injected:    functiontools.Injection{Names: []string{"agent", "fc"}},
	OpenKwargs:  true, ParamsInDescription: true, Send: send, Discover: discover,
}).Build()

// Decorator is @tool.
var Decorator = &functiontools.Form{
	Kind: functiontools.Decorator, Name: "tool", Modules: Modules("decorators"), Positional: []string{"func_or_name"},
	Options:   functiontools.Options{Name: "name", Description: "description"},
	Docstring: func(written string) docstring.Doc { return docstring.Raw(strings.TrimSpace(written)) },
	// On a method the decorator means nothing: only register makes a tool of it.
	Accepts:   func(use functiontools.Use) bool { return use.Function.Class() == nil },
	ReadInput: readSignature, Finish: finishDecorated,
}

// Modules lists those that export what a module of agentica.tools defines.
func Modules(module string) []string {
	return []string{"agentica", "agentica.tools", "agentica.tools." + module}
}

func discover(s *functiontools.Spec, source *framework.Source) (tools []framework.Tool) {
	for _, lineage := range source.Subclasses(Family) {
		tools = append(tools, readClass(s, source, lineage)...)
	}
	tools = append(tools, s.ReadForms(source)...)
	listed := source.Listed()
	for _, site := range source.CallsNamed("add_tool") {
		value := site.Scope().Eval(site.Node.(*syntax.Call).Argument(0, "tool"))
		listed = append(listed, framework.Listed{Site: site, Value: value})
	}
	for _, item := range listed {
		tools = append(tools, s.ReadListed(source, item)...)
		if definition, ok := item.Value.(*python.Dict); ok && s.Claims(source, item.Module) {
			tools = append(tools, readDefinition(item.Site, definition)...)
		}
	}
	for i := range tools {
		// Findings on a name are at the def, where an ignore comment for them stands.
		tools[i].NameAt = spec.Location{}
	}
	return tools
}

// readSignature takes the notes on parameters from the description, since the model gets no others.
func readSignature(r *functiontools.Reading) { r.ReadSignature(r.Description) }

// readCallable reads a function as Function.from_callable does. Like inspect.getdoc, it falls back on the docstring of
// the method that this one overrides.
func readCallable(r *functiontools.Reading) {
	r.ModelName = cleanName(r.Name)
	if r.Owner != nil {
		for _, ancestor := range r.Owner.Ancestry() {
			class, inTree := ancestor.(*python.Class)
			if !inTree || r.Description != "" {
				continue
			}
			if overridden := class.Body().OwnFunction(r.Entry.Def.Name.ID); overridden != nil {
				r.Description = python.GetDoc(r.Doc(overridden))
			}
		}
	}
	readSignature(r)
}

func constructOwner(r *functiontools.Reading) {
	if r.Owner != nil {
		r.Source.Construction(r.Owner, true).Apply(&r.Tool)
	}
}

func finishDecorated(r *functiontools.Reading) {
	readEffect(r, r.Use.Arguments, -1, -1)
	if given := r.Use.Option("func_or_name"); given != nil && r.Use.Option("name") == nil {
		r.MarkResolved("name")
		r.Rename(given)
	}
	r.ModelName = r.Name
	if !isLegalName(r.Name) && !slices.Contains(r.Unresolved, "name") {
		r.Remarkf("Agentica drops this tool, as %q is not 1 to 64 ASCII letters, digits, _ and -", r.Name)
	}
	if r.Entry.Def.Async {
		r.Remarkf("Agentica never awaits an async function under @tool, so the body of %s does not run; "+
			"remove the decorator", r.Symbol)
	}
}

// readFunctionObject reads Function(name=, entrypoint=). Unless told not to, Agentica replaces the object's
// description and parameters with the function's.
func readFunctionObject(r *functiontools.Reading) {
	r.ModelName = r.Name
	readEffect(r, r.Use.Arguments, -1, -1)
	if r.Use.Option("name") == nil {
		r.MarkUnresolved("name")
	}
	schema := r.Use.Option("parameters_override")
	if r.Use.Option("skip_entrypoint_processing") == true {
		r.Description = ""
		r.MarkResolved("description")
		noParameters := &python.Dict{
			Keys: []python.Value{"type", "properties"}, Values: []python.Value{"object", &python.Dict{}},
		}
		schema = cmp.Or(r.Use.Option("parameters"), python.Value(noParameters))
	}
	if given := r.Use.Option("description"); given != nil && r.Description == "" {
		r.Description = r.Text("description", framework.Attribute{Value: given})
	}
	readSignature(r)
	if schema != nil {
		setWrittenSchema(&r.Tool, schema)
	}
}

// readEffect takes the positions of is_read_only and is_destructive, or -1. False is the default of both, and so marks
// a tool only where it is written for is_read_only.
func readEffect(r *functiontools.Reading, arguments python.Arguments, readOnlyAt, destructiveAt int) {
	readOnly, _ := arguments.Get(readOnlyAt, "is_read_only")
	destructive, isGiven := arguments.Get(destructiveAt, "is_destructive")
	switch {
	case destructive == true:
		r.Effect = spec.EffectDestructive
	case readOnly == true:
		r.Effect = spec.EffectRead
	case readOnly == false && (!isGiven || destructive == false):
		r.Effect = spec.EffectWrite
	}
}

func setWrittenSchema(tool *framework.Tool, schema python.Value) {
	tool.MarkResolved("input_schema")
	tool.SetWrittenSchema(schema, tool.Location)
	tool.Send = framework.AsDeclared(tool.Tool)
}

// readDefinition reads a dict in OpenAI's format, which Agentica passes on with no code behind it.
func readDefinition(site *framework.Site, definition *python.Dict) []framework.Tool {
	function, _ := definition.Get("function").(*python.Dict)
	if function == nil || python.Str(function.Get("name")) == "" {
		return nil
	}
	title := python.Str(function.Get("name"))
	tool := framework.Tool{Tool: &spec.Tool{
		Name: title, ModelName: title, Symbol: title, Framework: name,
		Location: site.Location(), DescriptionAt: site.Location(),
		InputSchema: framework.NoParameters(), Recipe: spec.Object{{Key: "definition_only", Value: true}},
	}}
	if slices.Contains(function.Keys, "description") {
		tool.Description = tool.Text("description", framework.Attribute{Value: function.Get("description")})
	}
	tool.Send = framework.AsDeclared(tool.Tool)
	if slices.Contains(function.Keys, "parameters") {
		setWrittenSchema(&tool, function.Get("parameters"))
	}
	return []framework.Tool{tool}
}
