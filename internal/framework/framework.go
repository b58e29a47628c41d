// Package framework defines what the reader of each agent framework is given and returns,
// and holds the reading that several of them share.
package framework

import (
	"strings"

	"toolkit/internal/python"
	"toolkit/internal/python/pydeps"
	"toolkit/spec"
)

// Framework is all that the rest of the program knows of one family of tools.
type Framework struct {
	// Name is the one in flags and files, and Title the one in sentences.
	Name, Title string
	// Hosted is set if a framework stands around the tool: it validates the arguments, and has a schema at run time.
	// It is false for plain functions.
	Hosted bool
	// ListsTools is set if tools are on a server, which can say exactly what it offers.
	ListsTools bool
	// StartUp, if set, gives the file that starts a tool's server before a call, or nil. The values are the functions
	// that are called, besides what is under that file's __main__ guard. Any may be nil.
	StartUp func(*Source, *spec.Tool) (*python.Module, []python.Value)
	// Descriptor is the *functiontools.Spec that it was built from, or nil. That package's Of returns it.
	Descriptor any

	// Markers are words of which any source for the framework has at least one. Without one, Discover is skipped.
	Markers []string
	// Discover finds the tools that the source marks as such.
	Discover func(*Source) []Tool
	// Function reads a function or method that the author named. It is nil if the framework takes no plain functions.
	Function func(source *Source, function *python.Function, owner *python.Class) Tool
	// Owns reports whether Function reads a class's methods even if the manifest names another framework. It may be nil.
	Owns func(*python.Class) bool
	// Needs reports the same of a function that can run only in this framework. It may be nil.
	Needs func(*python.Function) bool
	// Inject lists the keys of the manifest's inject that its tools are given.
	Inject []string
	// Mounts are the package names under which the host imports a toolkit's folder. In them, * is any name.
	Mounts []string
	// ConfigCalls name the framework's functions and methods that take a config key and give its value.
	ConfigCalls []string
	// Scanned lists the folders whose files the host runs to register a tool. It is nil if there is no such scan.
	Scanned func(*Source, *spec.Tool) []string

	// Prompted is set if tools are listed in the prompt, where providers' rules for names do not apply.
	Prompted bool
	// OnlyProvider names the provider of its models, if it can use no other. Lint then applies only that one's limits.
	OnlyProvider string
	// PromptLine writes a tool's line in such a prompt, as the first of the list.
	PromptLine func(Sent) string
	// CleanName gives the name that a model is sent for a tool's own. It is nil if the two are the same.
	CleanName func(string) string
	// MatchName normalizes a tool's name as the framework does to compare two. It may be nil.
	MatchName func(string) string
	// DropsUntyped is set if a parameter with no type is left out of the schema.
	DropsUntyped bool
	// PassesAsGiven is set if the function gets the model's arguments as they are, even where a model class is the
	// schema: no default is filled in, and no alias is undone.
	PassesAsGiven bool
	// SendsJSON is set if a returned dict or list reaches the model as JSON, and not as Python's repr.
	SendsJSON bool
	// Output is zero if a result may have any length.
	Output OutputLimit
	// Older is zero if what is sent follows the project's version, or is the same in all.
	Older Older

	// DescribeParam is advice on where a parameter's description goes. In it, %s is the parameter and HINT its type.
	DescribeParam string
	// DeclareKey is advice on where a tool class declares the config key %q. It is "" if a class cannot.
	DeclareKey string
	// Exports gives the module of each name that tools import from the framework.
	Exports map[string]string
	// ReservedTools and ReservedParams are the names that a new tool, and its parameters, cannot have.
	ReservedTools, ReservedParams []string
	// Place says where a new tool goes, and how it is registered.
	Place func(*Source, Draft) Placement

	// Runtime says what running a tool takes.
	Runtime func(*spec.Tool) pydeps.Runtime
	// Host is what tools can import without listing it.
	Host Host
	// Delivery is how a release reaches the framework's users.
	Delivery Delivery
}

// OutputLimit is a length in characters, and a sentence on what a longer result costs.
type OutputLimit struct {
	Limit int
	Cost  string
}

// Host describes the environment that a framework's tools are installed in.
type Host struct {
	// Packages lists those that are installed, with spaces between. A few have "==version".
	Packages string
	// Modules are the framework's own top-level modules.
	Modules []string
	// Siblings are other modules from its makers, which a toolkit must not be named like.
	Siblings []string
	// Impostors are unrelated packages that have its name.
	Impostors []string
	// Complete is set if Packages lists nearly all that are installed.
	Complete bool
	// Pydantic is the major version that it needs, or 0.
	Pydantic int
	// OnlyRequirements is set if it installs requirements.txt and never reads pyproject.toml.
	OnlyRequirements bool
}

// ReservedByPydantic are the names that break a new tool's model when a field has one.
var ReservedByPydantic = strings.Fields(
	"self json schema copy validate construct Config Field str int float bool list dict")

// Draft is a tool that is about to be written.
type Draft struct {
	// Name is in snake_case. Package is the toolkit's name as a Python identifier.
	Name, Class, Package string
	// Beside is the folder of the framework's other tools, or "".
	Beside string
	// InPackage is set for a project whose code is a package, which a file at the top would be no part of.
	InPackage bool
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
