//nolint:lll // A struct tag cannot be wrapped.
package spec

import (
	"reflect"
	"strings"
)

// ManifestLayout returns a struct type whose fields are exactly the keys of toolkit.yaml. Its JSON Schema is made
// from that.
func ManifestLayout() reflect.Type { return reflect.TypeFor[manifestLayout]() }

type manifestLayout struct {
	Format          int                        `json:"format" jsonschema:"The version of this file's format."`
	Name            string                     `json:"name" jsonschema:"The toolkit's name, under which it is installed."`
	Version         string                     `json:"version,omitempty" jsonschema:"The toolkit's version, such as 1.2.3. toolkit publish keeps it current."`
	Description     string                     `json:"description,omitempty" jsonschema:"What the toolkit is for, in a sentence."`
	Framework       string                     `json:"framework,omitempty" jsonschema:"What toolkit add writes, and whose tools plain functions are."`
	Requires        string                     `json:"requires,omitempty" jsonschema:"The versions of toolkit that can read this file, such as >=0.1.0."`
	Tools           []toolLayout               `json:"tools,omitempty" jsonschema:"Tools besides those that are discovered, each as FILE.py or FILE.py:NAME."`
	Config          map[string]configKeyLayout `json:"config,omitempty" jsonschema:"The settings that reach tools as environment variables."`
	Network         networkLayout              `json:"network,omitzero" jsonschema:"What mock mode lets through."`
	Sandbox         bool                       `json:"sandbox,omitempty" jsonschema:"Whether mock mode also keeps tools from this machine's services, credentials and other folders."`
	Effects         map[string]string          `json:"effects,omitempty" jsonschema:"What each tool does, by its name: read, write or destructive. It overrides a framework's own annotations."`
	Inject          map[string]any             `json:"inject,omitempty" jsonschema:"What an agent hands to a tool, such as deps, context or state. ${KEY} stands for a config key's value."`
	Server          serverLayout               `json:"server,omitzero" jsonschema:"How to start the toolkit's MCP server."`
	Lint            lintLayout                 `json:"lint,omitzero" jsonschema:"Settings of toolkit lint."`
	Record          recordLayout               `json:"record,omitzero" jsonschema:"Settings of --record and --save."`
	Test            testLayout                 `json:"test,omitzero" jsonschema:"Settings of toolkit test."`
	FailurePrefixes []string                   `json:"failure_prefixes,omitempty" jsonschema:"Returned text that opens with one of these is a failure."`
}

type toolLayout struct {
	Use    string         `json:"use" jsonschema:"FILE.py or FILE.py:NAME."`
	Init   map[string]any `json:"init,omitempty" jsonschema:"Arguments for the constructor or the factory. ${KEY} stands for a config key's value."`
	Inject map[string]any `json:"inject,omitempty" jsonschema:"Keys that replace those of the manifest's inject for these tools."`
}

type configKeyLayout struct {
	Description string `json:"description,omitempty" jsonschema:"What the key is for, and where to get its value."`
	Secret      bool   `json:"secret,omitempty" jsonschema:"Whether its value is masked. By default, a name that ends in KEY, TOKEN, SECRET or PASSWORD is."`
	Required    bool   `json:"required,omitempty" jsonschema:"Whether a live run needs a value. By default it does, unless there is a default."`
	Default     string `json:"default,omitempty" jsonschema:"The value when nothing else gives one."`
	Mock        string `json:"mock,omitempty" jsonschema:"The value in mock mode."`
}

type networkLayout struct {
	Allow []string `json:"allow,omitempty" jsonschema:"Loopback addresses with a port, such as localhost:11434."`
}

type serverLayout struct {
	Entry string   `json:"entry,omitempty" jsonschema:"One of the project's scripts, FILE.py or FILE.py:FUNCTION. By default, the one that leads to the server."`
	Args  []string `json:"args,omitempty" jsonschema:"Its command-line arguments. ${KEY} stands for a config key's value."`
}

type lintLayout struct {
	Providers []string          `json:"providers,omitempty" jsonschema:"The model providers whose limits apply. By default, all."`
	Exclude   []string          `json:"exclude,omitempty" jsonschema:"Globs of files to pass over, such as scratch/**."`
	Rules     map[string]string `json:"rules,omitempty" jsonschema:"The severity of a rule, or of the family that shares its first words."`
}

type testLayout struct {
	Exempt         []exemptionLayout `json:"exempt,omitempty" jsonschema:"The drills that tools are spared."`
	ExpectedErrors []string          `json:"expected_errors,omitempty" jsonschema:"The exception classes by which tools report a failure, such as HelpdeskError. Raising one, or a subclass, passes a drill."`
	OutputBudget   int               `json:"output_budget,omitempty" jsonschema:"The length of a result, in characters, above which test warns."`
}

type recordLayout struct {
	Redact []string `json:"redact,omitempty" jsonschema:"Fields whose values are replaced besides credentials, such as email or customer.phone."`
}

type exemptionLayout struct {
	Tool   []string `json:"tool,omitempty" jsonschema:"The tools. By default, all."`
	Drill  []string `json:"drill,omitempty" jsonschema:"The drills, such as http-429. By default, all."`
	Reason string   `json:"reason,omitempty" jsonschema:"Why, for whoever reads this file."`
}

// keysOf lists the keys that a layout allows.
func keysOf[Layout any]() (keys []string) {
	for field := range reflect.TypeFor[Layout]().Fields() {
		key, _, _ := strings.Cut(field.Tag.Get("json"), ",")
		keys = append(keys, key)
	}
	return keys
}
