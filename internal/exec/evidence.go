package exec

import (
	"encoding/json"
	"slices"

	"toolkit/internal/data/secrets"
	"toolkit/spec"
)

// Traffic is a request and, if a mock gave it, its answer.
type Traffic struct {
	Method, Host, Path, Query string
	Response                  *spec.MockResponse
	// Mock is the entry that answered. Body is what was sent, unless that is large.
	Mock spec.Location
	Body string
	// AtStartUp marks one that a server's entry point made before the tool was called.
	AtStartUp bool
	// Recorded marks one that a case's recording answered.
	Recorded bool
}

// ToolExchanges leaves out those of a server's start-up, which drills do not disturb.
func (e Evidence) ToolExchanges() []Traffic {
	return slices.DeleteFunc(slices.Clone(e.Exchanges), func(exchange Traffic) bool { return exchange.AtStartUp })
}

// Evidence is what a test needs to know of a call. Real secrets are never in it.
type Evidence struct {
	// Built is set once the tool has been imported and constructed.
	Built bool
	// Text and Output are the result as mock mode would give it. For a call that raised, Text is what the model sees.
	Text   string
	Output json.RawMessage
	// Ungated has the Text, Output and Repr before the gate replaced the credentials that are not config, or is nil if
	// there are none. It is only to be compared, and is never shown or stored.
	Ungated *Evidence
	// HasSecretArgument is set if Arguments differ from those given.
	HasSecretArgument bool
	// Captured is set by Request.Capture, and covers the steps before this one too. It does its work on first use.
	Captured func() *Captured
	// Earlier has the results of those steps. If one gave no answer, its result is the last, and holds the others.
	Earlier []*Result
	// Unused words the exchanges of the recording that no request took, and Unmet how the requests differ from those
	// expected. Each is "" if all is well.
	Unused, Unmet string
	// Repr is Python's own text for a plain function's result that had to be converted to JSON. Only tests get it.
	Repr string
	// Blocks has the text of each block of a server's result. It is nil if the server also sent structured content.
	Blocks []string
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
	// Rejected is set if the arguments were refused.
	Rejected bool
	// Stopped is set if the call was kept from changing a file, and Deletion if that change was to delete it.
	Stopped, Deletion bool
	// Secrets has the value that each secret key has in mock mode, as Real.
	Secrets secrets.Swaps
	// Required names the config keys that the tool cannot do without.
	Required []string
	// Unset names those that it reads, and that have no value.
	Unset []string
	// Inferred names those that have a placeholder only because the source seems to need one.
	Inferred []string
	// Advice names the config that may be why a mocked call failed, or is "". It ends the error's message, unless that
	// is the tool's own.
	Advice string
	// Refused is set if mock mode refused a socket that is not for HTTP.
	Refused bool
	// Withheld has the notes on what the kernel refused or hid without failing the call.
	Withheld []string
	// Sockets are the addresses that the kernel let the call reach, other than for HTTP.
	Sockets []string
	// Described is the tool with the schema that it has at run time.
	Described *spec.Tool
	Listed    []Definition
	// Partial says why Listed may not be all, or is "".
	Partial  string
	Findings []Finding
}

// StepsOf gives the results of all the steps that were made.
func StepsOf(last *Result) []*Result { return append(slices.Clone(last.Evidence.Earlier), last) }

// Captured is a call's exchanges, as exact mocks with no secrets.
type Captured struct {
	Mocks []spec.Mock
	// Notes tell of any that could not be recorded. IsWhole is false if there is one.
	Notes   []string
	IsWhole bool
	// LostAnswers is set if a real connection failed, or was cut off.
	LostAnswers bool
	// AtStartUp counts the first mocks that are from before the tool was called.
	AtStartUp int
	// Replaced names the secrets that have a mock value in these, the result or the arguments.
	Replaced []string
	// Config has the values that differ in mock mode, but could be any word and so were not swapped.
	Config secrets.Swaps
}

// Rehearsal is what came of replaying a call against what it had captured.
type Rehearsal struct {
	// Mocks have the fields that vary marked as free.
	Mocks []spec.Mock
	// Result is the replay's, or nil if there was none.
	Result *Result
	// Problem says why the replay failed, and LaterProblem why it will on another day. Each may be "".
	Problem, LaterProblem string
	// Adopted names the fields that mock mode always sends otherwise than the live call did. Mocks have its values.
	Adopted []string
	// ResultVaries is set if the replay on another day gave another result.
	ResultVaries bool
}

// Warnings word a rehearsal's problems.
func (r Rehearsal) Warnings() []string {
	switch {
	case r.Problem != "":
		return []string{"the recording does not replay: " + r.Problem}
	case r.LaterProblem != "":
		return []string{"the recording replays today, but not with the clock a year ahead: " + r.LaterProblem +
			"\nIf an answer holds a time at which something expires, move that far ahead in the file."}
	}
	return nil
}

// Definition is a tool as its framework lists it. File and Symbol are those of its function, or "".
type Definition struct {
	Name, Description   string
	Schema, Annotations spec.Object
	File, Symbol        string
	// Output is a server's outputSchema. It is empty for a tool that has none, and nil if the framework never has one.
	Output spec.Object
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
	// Classes has the dotted names of its class and then of the bases. The toolkit's own are also named by their files.
	Classes []string
	// OwnClass is the most general of those that the toolkit defines, or "".
	OwnClass string
	// Deliberate marks one that came from a raise statement in the toolkit's code.
	Deliberate bool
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
