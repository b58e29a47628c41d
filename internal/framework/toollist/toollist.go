// Package toollist reads a JSON file of tool definitions, in the formats of MCP and the model providers.
package toollist

import (
	"cmp"
	"io/fs"
	"slices"

	"toolkit/internal/base/bounded"
	"toolkit/internal/base/fault"
	"toolkit/internal/base/textfile"
	"toolkit/internal/data/provider"
	"toolkit/internal/framework"
	"toolkit/internal/framework/source"
	"toolkit/internal/python"
	"toolkit/internal/python/syntax"
	"toolkit/spec"
)

// maxParams bounds the memory of a list's findings.
const maxParams = 200_000

// Read gives the tools in a file, which may be none, as a toolkit with no code. Errors name the file as shown.
func Read(files fs.FS, file, shown string) (*spec.Toolkit, *source.Code, error) {
	text, err := textfile.Read(files, file)
	if err != nil {
		return nil, nil, fault.New(fault.Usage, "%v", err)
	}
	return Parse(files, file, shown, text)
}

// Parse is Read for a text that need not be among the files.
func Parse(files fs.FS, file, shown, text string) (*spec.Toolkit, *source.Code, error) {
	list, err := parseList(files, file, shown, text)
	if err != nil {
		return nil, nil, err
	}
	return list.toolkit, list.code, nil
}

// parsed is a list with the JSON that it was read from. It has a definition for each tool.
type parsed struct {
	toolkit            *spec.Toolkit
	code               *source.Code
	roots, definitions []*node
}

func parseList(files fs.FS, file, shown, text string) (*parsed, error) {
	text = eventData(text)
	if err := bounded.CheckJSON(text, bounded.MaxHeavyValues); err != nil {
		return nil, fault.New(fault.Usage, "%s: %v\nSplit the list into several files.", shown, err)
	}
	// A module with no statements, to find lines and columns by.
	module := &python.Module{Path: file, File: &syntax.File{Text: text}}
	roots, offset, err := parse(text)
	if err != nil {
		line, column := module.File.Position(offset)
		return nil, fault.New(fault.Usage,
			"%s:%d:%d: not JSON that can be read: %v\nMend the file, or export the list again.", shown, line, column, err)
	}
	toolkit := &spec.Toolkit{}
	code := &source.Code{Source: &framework.Source{Files: files, Project: python.NewProject(files)}, List: module}
	list, params := &parsed{toolkit: toolkit, code: code, roots: roots}, 0
	for _, root := range roots {
		for _, definition := range definitions(root, false) {
			params += definition.countProperties()
			if len(toolkit.Tools) == source.MaxTools || params > maxParams {
				return nil, fault.New(fault.Usage, "%s has more than the limit of %d tools or %d parameters\n"+
					"Split the list into several files.", shown, source.MaxTools, maxParams)
			}
			tool := read(module, definition)
			toolkit.Tools = append(toolkit.Tools, tool.Tool)
			code.Tools = append(code.Tools, tool)
			list.definitions = append(list.definitions, definition)
		}
	}
	return list, nil
}

var (
	wrapperKeys = []string{
		"result", "tools", "functions", "functionDeclarations", "function_declarations", "toolConfig", "toolSpec", "function",
	}
	schemaKeys = []string{
		"inputSchema", "input_schema", "parameters", "parametersJsonSchema", "parameters_json_schema",
		"params_json_schema", "args_schema",
	}
	resultKeys = []string{
		"outputSchema", "output_schema", "response", "responseJsonSchema", "response_json_schema", "output_json_schema",
		"return_schema",
	}
)

func hasSchema(definition *node) bool {
	return slices.ContainsFunc(schemaKeys, func(key string) bool { return definition.child(key) != nil })
}

// definitions finds the tools under their wrappers. One that is not inside any must have a schema, or package.json
// would be a tool.
func definitions(n *node, wrapped bool) (found []*node) {
	var others []*node
	for _, item := range n.items() {
		inner := definitions(item, true)
		found = append(found, inner...)
		if inner == nil && item.text("type") == "" && !isBuiltIn(item) {
			others = append(others, item)
		}
	}
	// Among tools, anything else is a tool that has gone wrong.
	if found != nil {
		return append(found, others...)
	}
	for _, key := range wrapperKeys {
		if inner := n.child(key); inner != nil && inner.children != nil {
			return definitions(inner, true)
		}
	}
	// A provider's own tool, such as web search, has a type of its own and nothing to check.
	isCustom := slices.Contains([]string{"", "function", "custom"}, n.text("type"))
	if isCustom && (hasSchema(n) && (wrapped || n.child("name") != nil) || wrapped && n.child("name") != nil) {
		return []*node{n}
	}
	return found
}

// isBuiltIn recognises the form in which Gemini and Bedrock name their own, as in {"googleSearch": {}}.
func isBuiltIn(n *node) bool {
	object, _ := n.value.(spec.Object)
	return len(object) == 1 && n.child(object[0].Key).children != nil
}

func read(module *python.Module, definition *node) framework.Tool {
	locate := func(n *node) spec.Location { return framework.Locate(module, n.at) }
	name := definition.text("name")
	tool := framework.Tool{Tool: &spec.Tool{
		Name: cmp.Or(name, "(no name)"), ModelName: name, Description: definition.text("description"),
		Location: locate(cmp.Or(definition.child("name"), definition)),
	}}
	tool.DescriptionAt = locate(cmp.Or(definition.child("description"), definition.child("name"), definition))
	var written *node
	for _, key := range schemaKeys {
		// A dump of Python's objects has null under the keys that are not used.
		if written == nil || written.value == nil {
			written = cmp.Or(definition.child(key).child("json"), definition.child(key))
		}
	}
	sent := framework.Sent{Name: name, Description: tool.Description}
	if given := definition.child("annotations"); given != nil {
		sent.Annotations = annotationsIn(given)
		tool.Effect = framework.EffectOf(sent.Annotations)
	}
	if strict := definition.child("strict"); strict != nil {
		sent.Strict = strict.value == true
		if definition.child("input_schema") != nil {
			sent.StrictFor = provider.Anthropic.Title
		}
	}
	if written != nil && written.value != nil {
		schema, isObject := written.value.(spec.Object)
		sent.Schema = schema
		if !isObject {
			sent.Schema = spec.Object{{Key: "type", Value: typeOf(written.value)}}
		}
		tool.SetSchema(sent.Schema, tool.Location)
		tool.SetWritten(func(path ...string) spec.Location {
			at := written
			for _, key := range path {
				at = cmp.Or(at.child(key), at)
			}
			return locate(at)
		})
	}
	result := framework.Result{IsWritten: true}
	for _, key := range resultKeys {
		if given := cmp.Or(definition.child(key).child("json"), definition.child(key)); given != nil && result.Schema == nil {
			result.Schema, _ = given.value.(spec.Object)
		}
	}
	tool.ReadResult = func() framework.Result { return result }
	tool.Send = func() framework.Sent { return sent }
	tool.DescribeParam = `give %s a "description"`
	return tool
}

// annotationsIn undoes what a dump of Python's objects does: names in snake case, and null for what is not set.
func annotationsIn(given *node) (annotations spec.Object) {
	written, _ := given.value.(spec.Object)
	for _, member := range written {
		if member.Value != nil {
			annotations = append(annotations, spec.Member{Key: framework.AnnotationName(member.Key), Value: member.Value})
		}
	}
	return annotations
}

func typeOf(value any) string {
	if _, isList := value.([]any); isList {
		return "array"
	}
	return "string"
}
