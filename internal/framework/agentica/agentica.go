// Package agentica reads Agentica's tools: functions, @tool, Function objects and the methods that a Tool registers.
package agentica

import (
	"cmp"
	"fmt"
	"path"
	"slices"
	"strings"

	"toolkit/internal/framework"
	"toolkit/internal/python"
	"toolkit/internal/python/hints"
	"toolkit/internal/python/pydeps"
	"toolkit/internal/python/syntax"
	"toolkit/spec"
)

const name = "agentica"

// Framework is Agentica.
var Framework = framework.Framework{
	Hosted: true,
	Name:   name, Title: "Agentica", Markers: []string{"agentica"}, Discover: discover, Function: readNamed,
	DropsUntyped: true,
	Delivery: framework.Delivery{
		Instruct: framework.AsPackage("Agentica", "they give each tool to Agent(tools=[...])"),
	},
	DescribeParam:  `explain it in the docstring, under Args:, as "%s: ..."`,
	ReservedParams: []string{"self", "agent", "fc"},
	ReservedTools: []string{
		"register", "name", "description", "functions", "clone", "get_system_prompt", "set_agent_model",
	},
	Owns:    Family.Has,
	Exports: map[string]string{"Tool": "agentica.tools.base"},
	Host: framework.Host{Pydantic: 2, Modules: []string{"agentica"},
		Packages: `agentica openai anthropic pydantic httpx pillow aiofiles tiktoken pyyaml
		python-dotenv typing-extensions rich beautifulsoup4 lxml markdownify requests tqdm`},
	Runtime: func(*spec.Tool) pydeps.Runtime { return pydeps.Runtime{Packages: []string{"agentica"}} },
	Place: func(_ *framework.Source, draft framework.Draft) framework.Placement {
		return framework.Placement{File: path.Join(draft.Beside, draft.Name+"_tool.py")}
	},
}

// Exported lists the names under which something in a module of agentica.tools can be imported.
func Exported(module, short string) []python.External {
	return []python.External{
		python.External("agentica." + short), python.External("agentica.tools." + short),
		python.External("agentica.tools." + module + "." + short),
	}
}

func discover(source *framework.Source) (tools []framework.Tool) {
	for _, lineage := range source.Derived(Family) {
		tools = append(tools, readClass(source, lineage)...)
	}
	for _, function := range source.DecoratedWith(Exported("decorators", "tool")...) {
		// On a method the decorator means nothing: only register makes a tool of it.
		if function.Class() == nil {
			tools = append(tools, readDecorated(function))
		}
	}
	tools = append(tools, readFunctionObjects(source)...)
	tools = append(tools, readRegisteredOutside(source)...)
	listed := source.Listed()
	for _, site := range source.Calls("add_tool", func(python.Value) bool { return true }) {
		listed = append(listed,
			framework.Listed{Site: site, Value: site.Scope().Eval(site.Node.(*syntax.Call).Argument(0, "tool"))})
	}
	for _, item := range listed {
		// A manifest that names another framework has said whose plain functions these are.
		if source.Preferred == name || source.Preferred == "" && importsAgentica(item.Module) {
			tools = append(tools, readListed(source, item)...)
		}
	}
	return tools
}

func importsAgentica(module *python.Module) bool {
	return strings.Contains(module.File.Text, "from agentica") || strings.Contains(module.File.Text, "import agentica")
}

func readListed(source *framework.Source, item framework.Listed) []framework.Tool {
	switch value := item.Value.(type) {
	case *python.Function:
		return []framework.Tool{readNamed(source, value, nil)}
	case *python.Dict:
		return readDefinition(item, value)
	case python.Opaque:
		// A bound method, as in tools=[store.search].
		if attribute, ok := value.Expr.(*syntax.Attribute); ok {
			callee, _, _ := python.CallOf(value.Scope.Eval(attribute.Value))
			if class, ok := callee.(*python.Class); ok {
				if method, _ := class.Lookup(attribute.Attr); method != nil {
					if function, ok := method.(*python.Function); ok {
						return []framework.Tool{readNamed(source, function, class)}
					}
				}
			}
		}
	}
	return nil
}

func readNamed(source *framework.Source, function *python.Function, owner *python.Class) framework.Tool {
	tool := readFunction(function, owner, owner != nil)
	if owner != nil {
		source.Construction(owner, true).Apply(&tool)
	}
	return tool
}

func readFunction(function *python.Function, owner *python.Class, bound bool) framework.Tool {
	tool := framework.OfFunction(name, function, owner)
	tool.DoubtWrappers(function)
	tool.ModelName, tool.Description = cleanName(tool.Name), python.GetDoc(inheritedDoc(&tool, function, owner))
	setSignature(&tool, function, bound)
	return tool
}

// inheritedDoc falls back on the method that this one overrides, as inspect.getdoc does.
func inheritedDoc(tool *framework.Tool, function *python.Function, owner *python.Class) string {
	doc := tool.Doc(function)
	if owner != nil {
		for _, ancestor := range owner.Ancestry() {
			if class, ok := ancestor.(*python.Class); ok && doc == "" && class.Body().OwnFunction(function.Def.Name.ID) != nil {
				doc = tool.Doc(class.Body().OwnFunction(function.Def.Name.ID))
			}
		}
	}
	return doc
}

// setSignature reads the parameters, less the two that Agentica fills in itself.
func setSignature(tool *framework.Tool, function *python.Function, bound bool) {
	isAgent := func(_ *python.Scope, param *syntax.Param) bool { return param.Name == "agent" }
	record := framework.Signature(&hints.Reader{Injected: isAgent}, function, bound, tool.Description)
	declared := *record
	declared.Fields = slices.DeleteFunc(slices.Clone(record.Fields), func(f hints.Field) bool { return f.Name == "fc" })
	tool.SetInput(&declared, true)
	tool.Send = send(tool.Tool, function, record)
}

func readDecorated(function framework.Decorated) framework.Tool {
	tool := function.Tool(name)
	given, named := function.Arguments.Get(-1, "name")
	if !named {
		given, named = function.Arguments.Get(0, "func_or_name")
	}
	if named {
		tool.Name = cmp.Or(tool.Text("name", framework.Attribute{Value: given}), tool.Name)
		tool.ModelName = tool.Name
	}
	if given, ok := function.Arguments.Get(-1, "description"); ok {
		tool.Description = tool.Text("description", framework.Attribute{Value: given})
	}
	if tool.Description == "" && !slices.Contains(tool.Unresolved, "description") {
		tool.Description = strings.TrimSpace(tool.Doc(function.Function))
	}
	setSignature(&tool, function.Function, false)
	if !isLegalName(tool.Name) && !slices.Contains(tool.Unresolved, "name") {
		tool.Remark(fmt.Sprintf("Agentica drops this tool, as %q is not 1 to 64 ASCII letters, digits, _ and -", tool.Name))
	}
	if function.Def.Async {
		tool.Remark("Agentica never awaits an async function under @tool, so the body of " + tool.Symbol +
			" does not run; remove the decorator")
	}
	return tool
}

// readFunctionObjects reads Function(name=, entrypoint=) and Function.from_callable(f).
func readFunctionObjects(source *framework.Source) (tools []framework.Tool) {
	classes := Exported("base", "Function")
	for _, site := range source.Calls("Function",
		func(callee python.Value) bool { return python.Is(callee, classes...) }) {
		arguments := site.Scope().Arguments(site.Node.(*syntax.Call))
		if function, ok := arguments.Named.Get("entrypoint").(*python.Function); ok && function.TopLevel() {
			tools = append(tools, readFunctionObject(site, arguments.Named, function))
		}
	}
	for _, site := range source.Calls("from_callable", func(callee python.Value) bool {
		method, _ := callee.(python.External)
		return python.Is(python.External(strings.TrimSuffix(string(method), ".from_callable")), classes...)
	}) {
		given, _ := site.Scope().Arguments(site.Node.(*syntax.Call)).Get(0, "c")
		if function, ok := given.(*python.Function); ok && function.TopLevel() {
			tools = append(tools, readFunction(function, nil, false))
		}
	}
	return tools
}

func readFunctionObject(site *framework.Site, given python.Dict, function *python.Function) framework.Tool {
	tool := framework.OfCall(name, site, function)
	tool.Name = cmp.Or(tool.Text("name", framework.Attribute{Value: given.Get("name")}), tool.Name)
	tool.ModelName = tool.Name
	// Unless told not to, Agentica replaces the object's description and parameters with the function's.
	kept, schema := given.Get("skip_entrypoint_processing") == true, given.Get("parameters_override")
	if kept {
		schema = cmp.Or(given.Get("parameters"), python.Value(&python.Dict{
			Keys: []python.Value{"type", "properties"}, Values: []python.Value{"object", &python.Dict{}},
		}))
	} else {
		tool.Description = python.GetDoc(tool.Doc(function))
	}
	if tool.Description == "" && slices.Contains(given.Keys, "description") {
		tool.Description = tool.Text("description", framework.Attribute{Value: given.Get("description")})
	}
	setSignature(&tool, function, false)
	if schema != nil {
		setWritten(&tool, schema)
	}
	return tool
}

func setWritten(tool *framework.Tool, schema python.Value) {
	tool.Unresolved = slices.DeleteFunc(tool.Unresolved, func(field string) bool { return field == "input_schema" })
	tool.SetWrittenSchema(schema, tool.Location)
	tool.Send = framework.AsDeclared(tool.Tool)
}

// readDefinition reads a dict in OpenAI's format, which Agentica passes on with no code behind it.
func readDefinition(item framework.Listed, definition *python.Dict) []framework.Tool {
	function, _ := definition.Get("function").(*python.Dict)
	if function == nil || python.Str(function.Get("name")) == "" {
		return nil
	}
	at, title := framework.Locate(item.Module, item.Node.Range()), python.Str(function.Get("name"))
	tool := framework.Tool{Tool: &spec.Tool{
		Name: title, ModelName: title, Symbol: title, Framework: name, Location: at, DescriptionAt: at,
		InputSchema: framework.NoParameters(), Recipe: spec.Object{{Key: "definition_only", Value: true}},
	}}
	tool.Description = tool.Text("description",
		framework.Attribute{Value: function.Get("description"), Missing: !slices.Contains(function.Keys, "description")})
	tool.Send = framework.AsDeclared(tool.Tool)
	if slices.Contains(function.Keys, "parameters") {
		setWritten(&tool, function.Get("parameters"))
	}
	return []framework.Tool{tool}
}
