package worker

import (
	"encoding/json"

	"toolkit/internal/base/fault"
	"toolkit/spec"
)

// The requests that Go makes about a tool. Each takes an Order, and gives an Outcome.
const (
	// Prepare loads the tool's framework, and none of the toolkit's code.
	Prepare = "prepare"
	// Register scans the folder of the tool's file as its host would.
	Register = "register"
	// List runs the code in the tool's recipe, and gives the definition of every tool that comes of it.
	List = "list"
	// Describe builds the tool, and gives its definition.
	Describe = "describe"
	Call     = "call"
	// Load makes the MCP server of the order's Tools, and Open begins its lifespan. Serve then runs it, and is answered
	// only when it has ended.
	Load  = "load"
	Open  = "open"
	Serve = "serve"
)

// Relayed is the method of the notifications that carry such a server's messages, both ways.
const Relayed = "relayed"

// Message is one of JSON-RPC 2.0 from a worker: an event, a callback, or the response to a request.
type Message struct {
	ID int
	// Method is "event", or a callback's: "http", "connect", "has_mock", "chat", "dotenv", "started" or
	// "overdue". A response has "".
	Method string
	Params *Event
	Result *Outcome
	// Error is set when either side could not decode what the other sent.
	Error *ProtocolError
}

// ProtocolError is a message that could not be decoded.
type ProtocolError struct{ Message string }

func (e *ProtocolError) Error() string {
	return "a message between toolkit and Python could not be decoded: " + e.Message +
		"\nLook for code that writes to file descriptors that it did not open, or for a value that JSON cannot hold."
}

// Setup is what a process starts with, and hands down to its forks.
type Setup struct {
	// Root is the toolkit's own folder.
	Root string `json:"original_root"`
	Live bool   `json:"live"`
	// Environment is what the tool sees.
	Environment map[string]string `json:"environment"`
	// Allow holds host and port, or a Unix socket's path and "".
	Allow [][2]string `json:"allow"`
	// KeepsAnswers reports the bodies of real answers, as well as of requests. MaxBody is the limit on each.
	KeepsAnswers bool `json:"keeps_answers"`
	MaxBody      int  `json:"max_body"`
	// HomeVariables are set to an empty folder of the process's own.
	HomeVariables []string `json:"-"`
	// Sandbox limits writes in every call, and in mock mode all that a drill is kept from.
	Sandbox bool `json:"-"`
	// AllowWrite holds the absolute paths that the user lets a sandboxed call or a drill change.
	AllowWrite []string `json:"allow_write"`
	// Secrets are the files and folders of credentials. It must be set if any call is sandboxed or a drill.
	Secrets []string `json:"-"`
}

// Mode is how a worker takes its calls.
type Mode struct {
	// Folder is the toolkit's, or a scratch copy of it.
	Folder string `json:"root"`
	// Persistent keeps the event loop from one call to the next.
	Persistent bool `json:"persistent"`
	// TracksOwners fills in Event.Owner.
	TracksOwners bool `json:"tracks_owners"`
	Drill        bool `json:"drill"`
	// ShiftClock moves the date and the time far ahead.
	ShiftClock bool `json:"shift_clock"`
	// Trace reports the lines that print and return.
	Trace bool `json:"trace"`
	// ReadOnly has the kernel end the worker before it can change anything outside itself.
	ReadOnly bool `json:"-"`
	// FilesFolder is where a host keeps the tool's files, if that is outside the worker's scratch folder.
	FilesFolder string `json:"-"`
	// LogImports fills in Outcome.Imports.
	LogImports bool `json:"log_imports"`
}

// Order names a tool, and says how to build and call it.
type Order struct {
	Framework   string      `json:"framework"`
	File        string      `json:"file"`
	Symbol      string      `json:"symbol"`
	ModelName   string      `json:"model_name"`
	ImportRoots []string    `json:"import_roots"`
	Init        spec.Object `json:"init"`
	Recipe      spec.Object `json:"recipe"`
	Inject      spec.Object `json:"inject"`
	FilesFolder string      `json:"files_folder"`
	Arguments   spec.Object `json:"arguments"`
	Timeout     float64     `json:"timeout"`
	// Model names the one that answers a "chat", or is "".
	Model string `json:"model"`
	// Test asks for Outcome.Repr.
	Test bool `json:"test"`
	// Capture is set if the call may be saved as a case.
	Capture bool `json:"capture"`
	// Structured asks for Outcome.Output as JSON data, even where the framework would send a repr.
	Structured bool `json:"structured"`
	// Tools are for Load.
	Tools []Order `json:"tools,omitempty"`
}

// Event holds the parameters of an event or a callback.
type Event struct {
	Type string
	// Owner is the request whose work this is, even if that has been answered, or 0 if that is not known. It is -1
	// for the work of a relayed server itself.
	Owner int
	// spawned: a thread or process of the Owner's
	NativeID int `json:"native_id"`
	// relayed
	Session int
	Message json.RawMessage
	// hello
	Version [2]int
	// http, exchange, piece. A piece is a part of the answer to the exchange with its Number, and has the Size so far.
	Number          string
	Origin          Origin
	Ended           int64
	Method, URL     string
	Headers         [][2]string
	ResponseHeaders [][2]string `json:"response_headers"`
	Body            []byte
	Status, Size    int
	// chat
	Messages json.RawMessage
	// dotenv has the values that a file gave, or else its path in Text.
	Values map[string]string
	// blocked, lookup, has_mock
	Address string
	Forked  bool
	// note, printed, interference, waiting, overdue
	Text   string
	Frames []Frame
	Kind   fault.Kind
	// Deletion is the path that a drill would have deleted, or "".
	Deletion string
}

// Origin is the thread or task that sent a request, whether the tool's own function waited for it there, and when.
type Origin struct {
	Lane    string
	InTool  bool `json:"in_tool"`
	Started int64
	// Owner is the Event's. A mock answers in a thread of its own, which does not know it.
	Owner int
}

// HTTPAnswer answers "http" with a mock's response, where status 0 is a miss, and "connect" with a Fault.
type HTTPAnswer struct {
	Status  int         `json:"status"`
	Reason  string      `json:"reason"`
	Headers [][2]string `json:"headers"`
	Pieces  [][]byte    `json:"pieces"`
	// Fault is a drill's "refused", "mock" or "timeout", or "".
	Fault string `json:"fault"`
}

// ChatAnswer has a model's reply, or else why there is none.
type ChatAnswer struct {
	Text    string `json:"text"`
	Failure string `json:"failure"`
}

// Outcome is the result of a request.
type Outcome struct {
	// Type is ready, registered, listed, described, returned, raised, invalid, unable or oversize.
	Type string
	Text string
	// ModelSees is nil when the framework adds nothing to Text, or has no words for the outcome.
	ModelSees *string `json:"model_sees"`
	// returned. Content has MCP's blocks for a result that is not all text.
	Output, Content json.RawMessage
	Frames          []Frame
	Failed          bool
	Repr            string
	// raised. Intended marks the framework's own way to fail, and Private a text that the author keeps from models.
	Exception         *Exception
	Intended, Private bool
	// described
	Definition Definition
	// listed
	Definitions []Definition
	// registered
	Findings []Finding
	// unable. Remedy, which raised may have too, is nil or what the manifest should gain; see the worker's UnableError.
	Kind   fault.Kind
	Remedy json.RawMessage
	// oversize. IsEncoded is set if Size is that of the whole response.
	Size      int
	IsEncoded bool `json:"is_encoded"`
	Imports   *Imports
	// Unset are the variables that were looked up in vain in mock mode, the latest first.
	Unset []Lookup
	// A fork server's answers to "warm" and "preload", to "fork", and to "reap".
	Fit             bool
	Process, Status int
	// Names are the top-level modules that a fork server has imported, and Missed those that it looked for in vain.
	Names, Missed []string
}

// Lookup is one of an environment variable. The name "*" stands for a copy of them all.
type Lookup struct {
	Name string
	// Package is the installed one that made it, or "" for the toolkit's own code.
	Package    string
	HasDefault bool `json:"has_default"`
	// OnImport marks one that a package made as it was imported.
	OnImport bool `json:"on_import"`
}

// Definition is a tool as its framework has it.
type Definition struct {
	Name, Description string
	Schema            json.RawMessage
	// Only a list has the rest. File and Symbol are those of the tool's function, or "".
	Annotations, Output json.RawMessage
	File, Symbol        string
}

// Imports are the libraries that every call of a tool imports, and the toolkit's files that import them.
type Imports struct {
	Modules []string
	// Files gives the number of each file's lines that have run when the last of the libraries is imported.
	Files map[string]int
}

// Finding is something that goes wrong when a host registers the toolkit.
type Finding struct {
	File, Text, Cost string
	Exception        *Exception
}

// Exception is Python's, with its chain of causes.
type Exception struct {
	Name, Text      string
	Frames          []Frame
	MissingModule   string `json:"missing_module"`
	MissingVariable string `json:"missing_variable"`
	// Installed marks a missing module whose package is there.
	Installed bool
	NeedsHost bool `json:"needs_host"`
	Cause     *Exception
	// Classes has its class and then the bases. Name is dotted, and File is "" for a built-in.
	Classes []struct{ Name, File string }
	// FromRaise is set if its innermost frame is at a raise statement.
	FromRaise bool `json:"from_raise"`
}

// Frame is one line of a traceback.
type Frame struct {
	File     string
	Line     int
	Function string
}
