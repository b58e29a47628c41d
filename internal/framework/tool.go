package framework

import (
	"cmp"
	"fmt"
	"slices"

	"toolkit/internal/python"
	"toolkit/internal/python/hints"
	"toolkit/internal/python/syntax"
	"toolkit/spec"
)

// Tool is a tool with the source behind it.
type Tool struct {
	*spec.Tool
	// Entry is the function that a call runs. It is nil when that is outside the tree, or missing.
	Entry *python.Function
	// Dispatched is set if the Entry is a handler that takes any tool's name and arguments, narrowed to this tool. Its
	// signature and docstring then say nothing of the tool.
	Dispatched bool
	// Owner is the class that is instantiated first, or nil.
	Owner *python.Class
	// Decorator is the framework's decorator above the Entry, or nil. Wrappers tells of the toolkit's own below it.
	Decorator syntax.Expr
	Wrappers  Wrappers
	// Options are the arguments of the decorator or call that makes a tool of the Entry.
	Options python.Arguments
	// Injected names the Entry's parameters that the framework fills in.
	Injected []string
	// NameAt is where a name other than the definition's is given. Its File may be "".
	NameAt spec.Location
	// Server is where the server that offers it is made. Its File is "" if there is none, or if that is not known.
	Server spec.Location
	// Loads holds the files, besides its own, that run before it can be called.
	Loads []*python.Module
	// Uses holds other code that a call depends on, such as constructor arguments.
	Uses []python.Value
	// Declares lists the config keys that the source declares for it.
	Declares []Declaration
	// Overridable names the fields, as in JSON output, that constructor arguments can change.
	Overridable []string
	// Off says why the toolkit's own settings leave the tool out. It is "" for a tool that is on.
	Off     string
	Remarks []Remark
	// Imported marks a tool that was not read: its framework reported it. Nothing but its Entry is known of its source.
	Imported bool
	// Unoffered marks a tool that its framework would not give to an agent, since nothing registers it.
	Unoffered bool
	// Conditional marks one that its framework offers only under some config.
	Conditional bool
	// Condition says when, if the source shows that, as in "GRILL_FITTED is set".
	Condition string
	// Prompted is set if the source gives it only to agents that list their tools in the prompt.
	Prompted bool
	// EffectFromManifest is set if the manifest states its Effect.
	EffectFromManifest bool
	// EffectUnread is set if the annotations that would tell its Effect are computed.
	EffectUnread bool
	// DescribeParam, if set, replaces the framework's.
	DescribeParam string
	// Object and Contract are set for a tool that is a class whose fields describe it.
	Object   *Object
	Contract *Contract
	// Input is the model or signature that the schema was made from. It is nil for a schema that is written as a dict.
	Input *hints.Record
	// WrittenAt locates the keys of a schema that is written as a dict. It is nil for any other.
	WrittenAt func(path ...string) spec.Location
	// Send gives the tool as the framework presents it to a model.
	Send func() Sent
	// ReadResult is set if the result is not simply what the Entry's return hint says. Result calls it.
	ReadResult func() Result
}

// Sent is a tool as a model gets it.
type Sent struct {
	Name, Description string
	// Schema is nil when the framework sends none.
	Schema spec.Object
	// Prompt is the text that stands for the tool, for a framework that does not use function calling.
	Prompt string
	Strict bool
	// StrictByChoice is set if that is the tool's own setting, and does not depend on which model it is given to.
	StrictByChoice bool
	// StrictFor is the title of the provider whose strict mode it is, if that is not OpenAI.
	StrictFor string
	// WholeForGemini is set if Gemini gets the schema as parametersJsonSchema, and so does not hold it to its subset.
	WholeForGemini bool
	// Annotations are MCP's hints to a client, such as readOnlyHint.
	Annotations spec.Object
	// Version says which version of the framework this is true of, and why that one. It is "" if that was not asked.
	Version string
	// Dropped tells of losses that comparing the schemas does not show.
	Dropped []string
	// Unresolved is set when the schema could not be fully worked out.
	Unresolved bool
}

// AsDeclared is Send for a framework that changes nothing.
func AsDeclared(tool *spec.Tool) func() Sent {
	return func() Sent {
		return Sent{Name: tool.ModelName, Description: tool.Description, Schema: tool.InputSchema}
	}
}

// Declaration is a config key that is declared in Python. Its ReadAt is the declaration.
type Declaration struct {
	spec.ConfigKey
	// Shared marks a key of a whole toolkit, which not each of its tools need read.
	Shared bool
}

// NeedsValue reports whether a user must set a key. That includes a secret that the code reads with no fallback.
func NeedsValue(key spec.ConfigKey) bool {
	return key.Default == nil && (key.Required || key.Secret && !key.Declared && !key.Fallback)
}

// Remark is something that a reader noticed and an author should hear of.
type Remark struct {
	// Rule names the lint rule that reports it, or is "".
	Rule string
	spec.Location
	Message string
}

// OfFunction starts a tool that is a function, or a method of owner.
func OfFunction(framework string, function *python.Function, owner *python.Class) Tool {
	def, module := function.Def, function.Scope.Module
	tool := &spec.Tool{
		Name: def.Name.ID, ModelName: def.Name.ID, Symbol: Symbol(function.Scope, def.Name.ID), Framework: framework,
		Location: Locate(module, def.Name.Span),
	}
	tool.DescriptionAt = tool.Location
	if literal := python.Docstring(def.Body); literal != nil {
		tool.DescriptionAt = Locate(module, literal.Span)
	}
	if owner != nil {
		tool.Symbol = Symbol(owner.Body(), tool.Name)
		if function.Class() != owner {
			tool.Location = Locate(owner.Scope.Module, owner.Def.Name.Span)
		}
	}
	return Tool{Tool: tool, Entry: function, Owner: owner}
}

// OfCall starts a tool that is an object made by a call, around a function if that is known.
func OfCall(framework string, site *Site, function *python.Function) Tool {
	at := site.Location()
	name := site.Variable
	if function != nil {
		name = function.Def.Name.ID
	}
	tool := &spec.Tool{
		Name: name, ModelName: name, Symbol: cmp.Or(site.Variable, name, fmt.Sprint("line", at.Line)),
		Framework: framework, Location: at, DescriptionAt: at,
		// The variable may be local, or under a __main__ guard, so the worker can make the object anew.
		Recipe: spec.Object{{Key: "expression", Value: site.Text(site.Node)}, {Key: "variable", Value: site.Variable}},
	}
	call := python.Opaque{Scope: site.Scope(), Expr: site.Node.(syntax.Expr)}
	return Tool{Tool: tool, Entry: function, Uses: []python.Value{call}}
}

// Symbol is the name of a definition, after those of the classes and functions that it is in.
func Symbol(scope *python.Scope, name string) string {
	switch owner := scope.Owner().(type) {
	case *python.Class:
		return Symbol(owner.Scope, owner.Def.Name.ID) + "." + name
	case *python.Function:
		return Symbol(owner.Scope, owner.Def.Name.ID) + "." + name
	}
	return name
}

// MarkUnresolved records that a field, as named in JSON output, could not be fully worked out.
func (t *Tool) MarkUnresolved(field string) {
	if !slices.Contains(t.Unresolved, field) {
		t.Unresolved = append(t.Unresolved, field)
	}
}

// MarkResolved undoes MarkUnresolved.
func (t *Tool) MarkResolved(field string) {
	t.Unresolved = slices.DeleteFunc(t.Unresolved, func(marked string) bool { return marked == field })
}

// MarkUnsettled marks a field as unresolved or as overridable, if the attribute behind it is.
func (t *Tool) MarkUnsettled(field string, attribute Attribute, known bool) {
	if !known || attribute.Uncertain {
		t.MarkUnresolved(field)
	} else if attribute.Overridable {
		t.Overridable = append(t.Overridable, field)
	}
}

// Remark records something about the tool for list, show and run to say.
func (t *Tool) Remark(message string) {
	t.Remarks = append(t.Remarks, Remark{Location: t.Location, Message: message})
}

// Remarkf is Remark with a format.
func (t *Tool) Remarkf(format string, args ...any) { t.Remark(fmt.Sprintf(format, args...)) }

// Text returns an attribute that should be a string, and marks the field if that is not known for certain.
func (t *Tool) Text(field string, attribute Attribute) string {
	text, known := attribute.Value.(string)
	t.MarkUnsettled(field, attribute, known || !attribute.IsSet())
	return text
}

// Doc returns a function's docstring as written, and marks the description if that is computed.
func (t *Tool) Doc(function *python.Function) string {
	text, known := function.Doc()
	if !known {
		t.MarkUnresolved("description")
		return ""
	}
	return text
}

// Rename gives the tool the name that an argument states.
func (t *Tool) Rename(given python.Value) {
	t.ModelName = t.Text("name", Attribute{Value: given})
	t.Name = cmp.Or(t.ModelName, t.Name)
}
