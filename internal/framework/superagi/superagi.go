// Package superagi reads SuperAGI's tools, which are pydantic 1 classes, and the toolkits that register them.
package superagi

import (
	"cmp"
	"path"
	"slices"
	"strings"

	"toolkit/internal/framework"
	"toolkit/internal/framework/functiontools"
	"toolkit/internal/python"
	"toolkit/internal/python/hints"
	"toolkit/internal/python/pydeps"
	"toolkit/spec"
)

const (
	name       = "superagi"
	baseModule = "superagi.tools.base_tool"
)

// Framework is SuperAGI.
var Framework = framework.Framework{
	Name: name, Title: "SuperAGI", Hosted: true, Markers: []string{"superagi"}, Discover: discover, Place: place,
	Prompted: true, PromptLine: promptLine,
	Mounts:         []string{"superagi.tools.external_tools.*", "superagi.tools.marketplace_tools.*"},
	ConfigCalls:    []string{"get_tool_config", "superagi.config.config.get_config"},
	DescribeParam:  `give %s a Field(..., description="...")`,
	DeclareKey:     `return %q from get_env_keys, so that the settings form has a field for it`,
	ReservedParams: append([]string{"fields"}, framework.ReservedByPydantic...),
	Inject:         []string{"goals", "instructions", "llm", "last_response", "files", "agent_id", "agent_execution_id"},
	ReservedTools:  []string{"finish"},
	MatchName:      func(name string) string { return strings.ReplaceAll(strings.ToLower(name), " ", "") },
	Host: framework.Host{
		Packages: hostPackages, Modules: []string{"superagi"}, Complete: true, Pydantic: 1, OnlyRequirements: true,
	},
	Scanned:  scannedFolders,
	Delivery: delivery,
	Output: framework.OutputLimit{Limit: 3200, Cost: "SuperAGI keeps room for about 800 tokens of a result, and " +
		"pushes more out of the agent's history."},
	Exports: map[string]string{
		"BaseTool": baseModule, "BaseToolkit": baseModule, "ToolConfiguration": baseModule,
		"ToolConfigKeyType": "superagi.types.key_type",
	},
	Runtime: func(*spec.Tool) pydeps.Runtime {
		// Toolkits count on the host's requests and PyYAML. The stand-in replaces superagi-tools,
		// whose pins do not install on a current Python.
		return pydeps.Runtime{
			Packages: []string{"pydantic<2", "requests", "pyyaml"}, Skipped: []string{"superagi-tools"}, Python: ">=3.10,<3.14",
			Preferred: "<3.11",
		}
	},
}

var contract = &framework.Contract{
	Entry: "_execute", Caller: "execute", Pydantic: 1, Async: python.Never,
	Fields: map[string]string{
		"name": "str", "description": "str", "args_schema": "", "permission_required": "bool", "toolkit_config": "",
	},
}

var tools = framework.Family{
	Bases:   []python.External{"superagi.tools.base_tool.BaseTool"},
	Builtin: framework.NamedLike("superagi.tools.*Tool"),
}

func discover(source *framework.Source) (found []framework.Tool) {
	kits := Toolkits(source)
	anyPartial := false
	ownersOf := map[*python.Class][]*Toolkit{}
	for _, kit := range kits {
		anyPartial = anyPartial || kit.Partial
		for _, class := range kit.Tools {
			if !slices.Contains(ownersOf[class], kit) {
				ownersOf[class] = append(ownersOf[class], kit)
			}
		}
	}
	for _, lineage := range source.Subclasses(tools) {
		// The host never passes arguments.
		object := lineage.Construct(python.Arguments{})
		entry := lineage.Method(contract.Entry)
		owners := ownersOf[lineage.Class]
		if object.IsBase(entry) && len(owners) == 0 {
			continue
		}
		tool := object.Tool(name, entry)
		tool.Contract = contract
		checkName(&tool, object)
		readInput(&tool, object)
		for _, kit := range owners {
			kit.declareFor(&tool)
		}
		// A tool that no toolkit is seen to return may be in any partial one at or above its folder.
		for _, kit := range kits {
			folder := path.Dir(kit.Scope.Module.Path)
			if len(owners) == 0 && kit.Partial && (folder == "." || strings.HasPrefix(tool.File, folder+"/")) {
				kit.declareFor(&tool)
			}
		}
		tool.OfferIf(guardsOf(source, lineage))
		source.CheckInstances(name, lineage, tool)
		tool.Unoffered = len(owners) == 0 && !anyPartial
		if tool.Unoffered {
			tool.Remark("no BaseToolkit's get_tools returns " + tool.Symbol + ", so SuperAGI would not offer it")
		}
		found = append(found, tool)
	}
	source.CheckMadeClasses(name, tools)
	// The decorator raises as soon as it is used, which a run then shows.
	decorator := functiontools.Form{Kind: functiontools.Decorator, Name: "tool", Modules: []string{baseModule}}
	for _, use := range decorator.Find(source) {
		tool := framework.OfFunction(name, use.Function, nil)
		tool.Description = tool.Doc(use.Function)
		tool.SetInput(framework.Signature(&hints.Reader{Pydantic1: true}, use.Function, false, ""), false)
		tool.Send = send(tool.Tool, nil)
		tool.Remark("SuperAGI's @tool decorator fails on import; write a BaseTool class instead")
		found = append(found, tool)
	}
	return found
}

// checkName deals with a name that is not a field, which leaves the instance's name None.
func checkName(tool *framework.Tool, object *framework.Object) {
	attribute := object.Attribute("name")
	_, isProperty := attribute.Value.(*python.Function)
	wrapper, _ := hints.Generic(attribute.Scope, attribute.Hint)
	if wrapper == "ClassVar" || isProperty || !attribute.IsSet() {
		tool.ModelName = "None"
		tool.MarkResolved("name")
		tool.Remark(
			tool.Symbol + ` has no name field, which breaks every tool call of a SuperAGI agent; add name: str = "..."`)
	}
}

func readInput(tool *framework.Tool, object *framework.Object) {
	reader := &hints.Reader{Pydantic1: true}
	model := func(attribute framework.Attribute) *hints.Record {
		if !attribute.IsSet() {
			return nil
		}
		return cmp.Or(reader.Model(attribute.Scope, attribute.Value), &hints.Record{Incomplete: true})
	}
	written := object.Attribute("args_schema")
	// Pydantic 1 passes over a declaration that is not a field, and takes the next one up.
	effective := written
	declarations := object.Declarations("args_schema")
	if written.At == declarations[0].At {
		effective = declarations[slices.IndexFunc(declarations, IsField)]
	}
	declared, sent := model(written), model(effective)
	switch {
	case declared == nil && tool.Entry != nil:
		declared = framework.Signature(reader, tool.Entry, true, "")
		tool.Remark(
			tool.Symbol + " has no args_schema, so SuperAGI shows the model tool_input and kwargs in place of its parameters")
	case declared == nil:
		declared = &hints.Record{}
	case effective.At != written.At && sent != nil:
		tool.Remarkf(
			"SuperAGI ignores the args_schema of %s and uses its parent's; annotate it as Type[BaseModel]", tool.Symbol)
		declared = sent
	case effective.At != written.At:
		tool.Remarkf("SuperAGI ignores the args_schema of %s; annotate it, as in args_schema: "+
			"Type[BaseModel] = %s", tool.Symbol, declared.Name)
	}
	tool.SetInput(declared, false)
	tool.MarkUnsettled("input_schema", written,
		object.Method("args") == nil && (sent != nil || object.Method("execute") == nil))
	tool.Send = send(tool.Tool, sent)
}

// IsField reports whether pydantic 1 takes a class as a field's default, which it does only under Type[...].
func IsField(attribute framework.Attribute) bool {
	_, isClass := attribute.Value.(*python.Class)
	if attribute.Hint == nil {
		return !isClass
	}
	wrapper, args := hints.Generic(attribute.Scope, attribute.Hint)
	if wrapper == "Optional" && len(args) == 1 {
		wrapper, args = hints.Generic(attribute.Scope, args[0])
	}
	_, isUnion := attribute.Hint.(python.Opaque)
	return wrapper == "Type" || wrapper == "type" && len(args) > 0 || wrapper == "Union" || wrapper == "" && isUnion
}
