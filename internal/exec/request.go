// Package exec is what our own commands can ask of the runner, and learn from it, beyond its public API.
package exec

import (
	"context"
	"encoding/json"

	"toolkit/internal/data/secrets"
	"toolkit/spec"
)

// Step is what is done with a tool.
type Step string

// The steps are named as the worker's orders are.
const (
	Call Step = "call"
	// Describe builds the tool and asks for its schema.
	Describe Step = "describe"
	// Register scans the folder of the tool's file as its host would.
	Register Step = "register"
	// Prepare loads the tool's framework and none of the author's code, which leaves a worker warm.
	Prepare Step = "prepare"
)

// Request is one use of a tool. With only Tool and Arguments it is a call as "toolkit run" makes it.
type Request struct {
	Tool      *spec.Tool
	Step      Step
	Arguments map[string]any
	// Config overrides keys, and a nil value unsets one. Its values are not masked.
	Config map[string]*string
	// Hidden are secrets to mask besides the config's.
	Hidden []string
	// Mocks are tried before the toolkit's.
	Mocks []spec.Mock
	// Mocked overrides the session's live mode.
	Mocked bool
	// Folder is a copy of the toolkit to run in, or "".
	Folder string
	// Test keeps the tool's prints off the screen, and throws away the files that its host stores for it.
	Test bool
	// Once spares a session's only call the cost of a warm worker.
	Once bool
	// Lasting runs it in a process that keeps the toolkit loaded, and so its state, as a server does.
	// Config and Mocks must be nil, and Arguments are the caller's to check.
	Lasting bool
	// Served lets a framework's own round of MCP be left out of a Lasting call, and with it its words for a failure.
	Served bool
	// Model, if set, answers a tool that asks its host's llm.
	Model *Model
	// Drill, if set, implies Mocked.
	Drill *Drill
}

// Model is a real one.
type Model struct {
	Name string
	// Chat takes messages in OpenAI's format, and gives the reply's text.
	Chat func(ctx context.Context, messages json.RawMessage) (string, error)
	// AfterScript has the manifest's scripted replies used instead, if there are any.
	AfterScript bool
}

// Drill says how a call's HTTP requests are answered in a rehearsal.
type Drill struct {
	// Fault meets each request after the first Spared. It may be nil.
	Fault  *Fault
	Spared int
	// Usual stands in, by position, where no mock matches a request.
	Usual []Traffic
	// Trace finds the lines that print and return.
	Trace bool
}

// Fault is a refused connection, a timeout, or else a response.
type Fault struct {
	Refused, Timeout bool
	Response         spec.MockResponse
}

// Traffic is a request and, if a mock gave it, its answer.
type Traffic struct {
	Method, Host, Path string
	Response           *spec.MockResponse
	// Mock is the entry that answered. Body is what was sent, and is left out of tests.
	Mock spec.Location
	Body string
}

// Settings is the config that a call would get.
type Settings struct {
	Keys []Setting
	// Mask hides every real secret that is known, whether or not the call would get it.
	Mask secrets.Swaps
}

// Setting is one key. Its Value is masked, and its Origin is "" if it has none.
type Setting struct {
	spec.ConfigKey
	Value, Origin string
	// Needed is set if the tool may read it.
	Needed bool
}

// Overridden is the Origin of a value from Options.Set.
const Overridden = "override"

// Evidence is what a test needs to know of a call. Real secrets are never in it.
type Evidence struct {
	// Built is set once the tool has been imported and constructed.
	Built bool
	// Text and Output are the result as mock mode would give it. For a call that raised, Text is what the model sees.
	Text   string
	Output json.RawMessage
	// Content has MCP's blocks for a result that is not all text, and is otherwise nil.
	Content json.RawMessage
	// Arguments and Settings are what a case needs to make the call again in mock mode.
	Arguments, Settings spec.Object
	Exception           *Exception
	// Place is where the author's code raised, was stuck or, if traced, returned. Its File may be "".
	Place     spec.Location
	Prints    []Print
	Exchanges []Traffic
	// Faulted is set if a request met the drill's fault.
	Faulted bool
	// Secrets has the value that each secret key has in mock mode, as Real.
	Secrets secrets.Swaps
	// Required names the config keys that the tool cannot do without.
	Required []string
	// Unset names those that it reads, and that have no value.
	Unset []string
	// Described is the tool with the schema that it has at run time.
	Described *spec.Tool
	Findings  []Finding
}

// Exception is one that left the tool.
type Exception struct {
	Name, Text string
	// Masked is Text with secrets hidden, and not as mock mode would have it.
	Masked string
	// Trace is its chain of causes, each with the author's frames.
	Trace string
	// Intended marks the framework's own way to report a failure, and NeedsHost a gap in a stand-in.
	Intended, NeedsHost bool
	// Private marks one whose text the author keeps from models.
	Private bool
}

// Print is one write to standard output or error.
type Print struct {
	Text  string
	Place spec.Location
}

// Finding is something that would go wrong when a host registers the toolkit.
type Finding struct {
	Place   spec.Location
	Message string
	// Cost says what the host does about it.
	Cost string
	// NeedsHost marks an import of the host's own that the stand-in lacks. MissingModule is one that is not installed.
	NeedsHost     bool
	MissingModule string
}
