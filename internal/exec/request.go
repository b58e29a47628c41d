package exec

import (
	"context"
	"encoding/json"
	"io"

	"toolkit/spec"
)

// Request is one use of a tool. With only Tool and Arguments it is a call as "toolkit run" makes it.
type Request struct {
	Tool      *spec.Tool
	Arguments map[string]any
	// Logs, if set, gets what the tool prints in place of the executor's own writer.
	Logs io.Writer
	// Hidden are secrets to mask besides the config's.
	Hidden []string
	// Model, if set, answers a tool that asks its host's llm.
	Model *Model
	// Capture fills in the evidence that saving the call as a case needs. Only the isolated executor does.
	Capture bool
	// Structured asks for the Output as data, even where the framework would send a repr.
	Structured bool

	// The rest is for test cases and drills, which only the isolated executor runs.

	// Test keeps the tool's prints off the screen, gives it a temporary folder of its own, and throws away the files that
	// its host stores for it.
	Test bool
	// Config overrides keys, and a nil value unsets one. Its values are not masked.
	Config map[string]*string
	// Inject is merged into the manifest's.
	Inject spec.Object
	// Mocks are tried before the toolkit's.
	Mocks []spec.Mock
	// IsCase keeps the recordings of other cases from answering.
	IsCase bool
	// Recording, if set, answers in place of the toolkit's mocks. Unless the call is a drill, it is held to its order.
	Recording *Recording
	// Expect has the requests to check, and shows where placeholders stood before.
	Expect spec.Expectation
	// Before are the calls that the same process makes first.
	Before []Step
	// Files maps a path in Folder to the fixture that is put there first.
	Files map[string]string
	// Mocked overrides the executor's live mode.
	Mocked bool
	// Offline takes back the allowed hosts.
	Offline bool
	// Folder is a copy of the toolkit to run in, or "".
	Folder string
	// Wrappers has each of these tools called through another, which Folder must have. Its config, mocks and packages
	// stay its own.
	Wrappers map[*spec.Tool]*spec.Tool
	// Drill, if set, implies Mocked.
	Drill *Drill
	// ReadOnly lets the call overlap others that have it set. If the tool would change anything outside its process, or
	// that cannot be ruled out, the call ends with ErrNeedsTurn before it has.
	ReadOnly bool
}

// Step is one call of a case.
type Step struct {
	Tool      *spec.Tool
	Arguments map[string]any
	Expect    spec.Expectation
}

// Recording is a case's own exchanges. They are read from File if Mocks is nil.
type Recording struct {
	File  string
	Mocks []spec.Mock
}

// Model is a real language model.
type Model struct {
	Name string
	// Chat takes messages in OpenAI's format, and gives the reply's text.
	Chat func(ctx context.Context, messages json.RawMessage) (string, error)
	// AfterScript has the manifest's scripted replies used instead, if there are any.
	AfterScript bool
}

// Drill says how a call's HTTP requests are answered in a fault drill.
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
	// Sockets leaves HTTP alone, and has the tool see mock mode's refusal of other sockets as the server's own.
	Sockets bool
	// Down, with Sockets, holds addresses from Evidence.Sockets that are refused even though they are allowed.
	Down []string
}
