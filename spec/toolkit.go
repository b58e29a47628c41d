// Package spec is the model of a toolkit, and the YAML formats that authors write.
package spec

import (
	"slices"
	"strings"
)

// Toolkit is everything known about a toolkit without running it.
type Toolkit struct {
	// Name is empty when there is no manifest.
	Name    string
	Version string
	// Manifest is nil when the toolkit has none.
	Manifest *Manifest
	Tools    []*Tool
	// Config holds the declared keys and those found in the tools' source, by name.
	Config []ConfigKey
}

// Tool is one thing that a model can call.
type Tool struct {
	Name string
	// ModelName is the name after the framework has cleaned it.
	ModelName string
	Framework string
	// Location is that of the name in the definition.
	Location
	// Symbol is "Class", "function" or "Class.method".
	Symbol        string
	Description   string
	DescriptionAt Location
	// InputSchema is JSON Schema, as the author declared it.
	InputSchema Object
	Params      []Param
	// Effect is one of Effects, as the manifest or the tool's source marks it. It is "" if neither does.
	Effect string
	// Config names the keys that the tool reads.
	Config []string
	// Unresolved names the fields, as in JSON output, that could not be fully worked out.
	Unresolved []string
	// Init holds constructor arguments from the manifest.
	Init Object
	// Inject holds what its entry in the manifest has under that key.
	Inject Object
	// ImportRoots are the folders, relative to the toolkit, in which the tool's imports are found.
	ImportRoots []string
	// Recipe tells the runner what else it takes to build the tool. Its keys are not an interface.
	Recipe Object
}

// Param is one top-level property of a tool's input.
type Param struct {
	Name     string
	Required bool
	Schema   Object
	Location
	// DescriptionUnknown marks a description that is computed at run time.
	DescriptionUnknown bool
}

// ConfigKey is a setting that reaches tools as an environment variable.
type ConfigKey struct {
	Name        string
	Description string
	Declared    bool
	Secret      bool
	Required    bool
	Default     *string
	Mock        *string
	// Fallback is set when the source supplies a value wherever it reads the key.
	Fallback bool
	// FallbackText is the first of those values that is a known string, or "".
	FallbackText string
	// Placeholder, if not "", is what mock mode gives a key with no Mock or Default, since the source needs such a value.
	Placeholder string
	// Aliases are other names by which the code takes the key, with spaces between. AnyCase holds for all its names.
	Aliases string
	AnyCase bool
	// ReadAt is the first place that reads the key. Its File is empty when none was found.
	ReadAt Location
}

// IsNamed reports whether the code takes a variable of that name for the key.
func (k ConfigKey) IsNamed(name string) bool {
	return slices.ContainsFunc(append(strings.Fields(k.Aliases), k.Name),
		func(own string) bool { return own == name || k.AnyCase && strings.EqualFold(own, name) })
}

// Location is a range within one line. Lines and columns start at 1, and columns count code points.
type Location struct {
	// File is relative to the toolkit's root, with forward slashes.
	File              string
	Line              int
	Column, EndColumn int
}
