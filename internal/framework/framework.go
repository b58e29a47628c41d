// Package framework defines what the reader of each agent framework is given and returns,
// and holds the reading that several of them share.
package framework

import (
	"slices"
	"strings"

	"toolkit/internal/python"
	"toolkit/internal/python/hints"
	"toolkit/internal/python/pydeps"
	"toolkit/internal/python/syntax"
	"toolkit/spec"
)

// Framework is all that the rest of the program knows of one family of tools.
type Framework struct {
	// Name is the one in flags and files, and Title the one in sentences.
	Name, Title string
	// Hosted is set if a framework stands around the tool: it validates the arguments, and has a schema at run time.
	// It is false for plain functions.
	Hosted bool
	// Markers are words of which source for the framework has at least one. None means any source.
	Markers []string
	// Discover finds the tools that the source marks as such.
	Discover func(*Source) []Tool
	// Function reads a function or method that the author named. It is nil if those are not its tools.
	Function func(source *Source, function *python.Function, owner *python.Class) Tool
	// Owns reports whether a class's methods are its to read, whatever the manifest says. It may be nil.
	Owns func(*python.Class) bool
	// Mounts are the packages as which it imports a toolkit's folder. In them, * is any name.
	Mounts []string
	// ConfigCalls name its own functions and methods that take a config key and give its value.
	ConfigCalls []string
	// Prompted is set if it lists tools in the prompt, where providers' rules for names do not apply.
	Prompted bool
	// PromptLine then writes a tool's line there, as the first of the list.
	PromptLine func(Sent) string
	// DropsUntyped is set if it leaves a parameter with no type out of the schema.
	DropsUntyped bool
	// SendsJSON is set if a returned dict or list reaches the model as JSON, and not as Python's repr.
	SendsJSON bool
	// DescribeParam says where a parameter's description goes. In it, %s is the parameter.
	DescribeParam string
	// DeclareKey says where a tool class declares the config key %s. It is "" if it cannot.
	DeclareKey string
	// Runtime says what running one of its tools takes.
	Runtime func(*spec.Tool) pydeps.Runtime
	// Place says where a new tool goes, and how it is registered.
	Place func(*Source, Draft) Placement
	// These are the names that a new tool, and its parameters, cannot have.
	ReservedTools, ReservedParams []string
	// Host is what its tools can import without listing it.
	Host Host
	// Exports gives the module of each name that its tools import from it.
	Exports map[string]string
	// MatchName gives the form in which it compares tools' names. It may be nil.
	MatchName func(string) string
	// Scanned lists the folders whose files its host runs to register tools, given one of them. It is nil if there is no
	// such scan.
	Scanned func(*Source, *spec.Tool) []string
	// Output is zero if it takes a result of any length.
	Output OutputLimit
	// Delivery is how a release reaches its users.
	Delivery Delivery
}

// OutputLimit is a length in characters, and a sentence on what a longer result costs.
type OutputLimit struct {
	Limit int
	Cost  string
}

// ReservedByPydantic are the names that break a new tool's model when a field has one.
var ReservedByPydantic = strings.Fields(
	"self json schema copy validate construct Config Field str int float bool list dict")

// Tool is a tool with the source behind it.
type Tool struct {
	*spec.Tool
	// Entry is the function that a call runs. It is nil when that is outside the tree, or missing.
	Entry *python.Function
	// Owner is the class that is instantiated first, or nil.
	Owner *python.Class
	// Injected names the entry point's parameters that the framework fills in.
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
	// Unoffered marks a tool that its framework would not give to an agent, since nothing registers it.
	Unoffered bool
	// Conditional marks one that its framework offers only under some config.
	Conditional bool
	// DescribeParam, if set, replaces the framework's.
	DescribeParam string
	// Object and Contract are set for a tool that is a class whose fields describe it.
	Object   *Object
	Contract *Contract
	// Input is what the schema was made from. For one that is written by hand it is nil, and WrittenAt finds its keys.
	Input     *hints.Record
	WrittenAt func(path ...string) spec.Location
	// Send gives the tool as the framework presents it to a model.
	Send func() Sent
}

// Declaration is a config key that is declared in Python. Its ReadAt is the declaration.
type Declaration struct {
	spec.ConfigKey
	// Shared marks a key of a whole toolkit, which not each of its tools need read.
	Shared bool
}

// NeedsValue reports whether a user must set a key. That includes a secret that the code reads with nothing to fall
// back on.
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

// Sent is a tool as a model gets it.
type Sent struct {
	Name, Description string
	// Schema is nil when the framework sends none.
	Schema spec.Object
	// Prompt is the text that stands for the tool, for a framework that does not use function calling.
	Prompt string
	Strict bool
	// StrictFor names the provider whose strict mode it is, if that is not OpenAI.
	StrictFor string
	// Annotations are MCP's hints to a client, such as readOnlyHint.
	Annotations spec.Object
	// Dropped tells of losses that comparing the schemas does not show.
	Dropped []string
	// Unresolved is set when the schema could not be fully worked out.
	Unresolved bool
}

// Draft is a tool that is about to be written.
type Draft struct {
	// Name is in snake_case. Package is the toolkit's name as a Python identifier.
	Name, Class, Package string
	// Beside is the folder of the framework's other tools, or "".
	Beside string
}

// Placement is where a draft goes.
type Placement struct {
	File string
	// Edits holds the new text of the modules that register it.
	Edits map[*python.Module]string
	// Listed is set if the manifest must list the file.
	Listed bool
	Notes  []string
}

// MarkUnresolved records that a field, as named in JSON output, could not be fully worked out.
func (t *Tool) MarkUnresolved(field string) {
	if !slices.Contains(t.Unresolved, field) {
		t.Unresolved = append(t.Unresolved, field)
	}
}

// Remark records something about the tool for list, show and run to say.
func (t *Tool) Remark(message string) {
	t.Remarks = append(t.Remarks, Remark{Location: t.Location, Message: message})
}

// AsDeclared is Send for a framework that changes nothing.
func AsDeclared(tool *spec.Tool) func() Sent {
	return func() Sent {
		return Sent{Name: tool.ModelName, Description: tool.Description, Schema: tool.InputSchema}
	}
}

// Locate turns a range of a module into a location, cut at the end of its first line.
func Locate(module *python.Module, at syntax.Span) spec.Location {
	line, column := module.File.Position(at.Start)
	endLine, endColumn := module.File.Position(at.End)
	if endLine != line {
		endColumn = len([]rune(module.File.Line(line))) + 1
	}
	return spec.Location{File: module.Path, Line: line, Column: column, EndColumn: endColumn}
}
