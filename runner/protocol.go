package runner

import (
	"encoding/json"

	"toolkit/internal/base/fault"
	"toolkit/spec"
)

// The worker and Go exchange one JSON object a line. See docs/architecture.md.

type setupOrder struct {
	Type        string            `json:"type"`
	Root        string            `json:"root"`
	Live        bool              `json:"live"`
	Environment map[string]string `json:"environment"`
	Allow       [][2]string       `json:"allow"`
	StackFile   string            `json:"stack_file"`
	LogMarker   string            `json:"log_marker"`
	MaxOutput   int               `json:"max_output"`
	// OriginalRoot differs from Root when that is a scratch copy.
	OriginalRoot string `json:"original_root"`
	Scratch      string `json:"scratch"`
	// MaxRecorded is 0 unless exchanges are recorded.
	MaxRecorded int  `json:"max_recorded"`
	Forks       bool `json:"forks"`
	// Reusable lets a fork take further calls while it is as good as new.
	Reusable  bool `json:"reusable"`
	Rehearsal bool `json:"rehearsal"`
	Trace     bool `json:"trace"`
	// Lasting has it keep the tools that it builds, and its event loop, from call to call.
	Lasting bool `json:"lasting"`
	Served  bool `json:"served"`
}

// forkOrder has a warm worker import modules, and then fork for one call.
type forkOrder struct {
	Type    string     `json:"type"`
	Preload []string   `json:"preload"`
	Setup   setupOrder `json:"setup"`
}

// callOrder is "warm" or "prepare", which load the framework, or "register", "describe" or "call".
type callOrder struct {
	Type        string      `json:"type"`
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
	// Last marks the order that ends the call.
	Last bool `json:"last"`
	// Model names the one that answers a "chat", or is "".
	Model string `json:"model"`
}

// answer is a mock's response. Status 0 is a miss.
type answer struct {
	Type    string      `json:"type"`
	Status  int         `json:"status"`
	Reason  string      `json:"reason"`
	Headers [][2]string `json:"headers"`
	Body    []byte      `json:"body"`
	// Fault is a drill's "refused", "mock" or "timeout", or "".
	Fault string `json:"fault"`
}

// chatAnswer has a model's reply, or else why there is none.
type chatAnswer struct {
	Type    string `json:"type"`
	Text    string `json:"text"`
	Failure string `json:"failure"`
}

// event is anything that the worker sends.
type event struct {
	Type string
	// hello
	Version [2]int
	// request, exchange
	Method, URL string
	Headers     [][2]string
	Body        []byte
	// Status is also that of a fork that has ended.
	Status          int
	ResponseHeaders [][2]string `json:"response_headers"`
	Response        []byte
	// chat
	Messages json.RawMessage
	// forked, imported
	Process int
	Modules []string
	// blocked, lookup
	Address string
	Forked  bool
	// waiting, interference, overdue, printed, returned
	Frames []frame
	// interference, unable
	Kind fault.Kind
	// ready, registered, described, returned, raised, invalid, unable, oversize: each ends an order
	Output json.RawMessage
	Text   string
	// Name is a described tool's. Content has MCP's blocks for a result that is not all text.
	Name    string
	Content json.RawMessage
	// ModelSees is nil when the framework adds nothing to Text, or has no words for the outcome.
	ModelSees *string `json:"model_sees"`
	// Intended marks an exception that is the framework's own way to fail.
	Failed, Intended bool
	// Private marks one whose text the author keeps from models.
	Private   bool
	Exception *exception
	Findings  []finding
	Size      int
}

type finding struct {
	File, Text, Cost string
	Exception        *exception
}

type exception struct {
	Name, Text      string
	Frames          []frame
	MissingModule   string `json:"missing_module"`
	MissingVariable string `json:"missing_variable"`
	// Installed marks a missing module whose package is there.
	Installed bool
	NeedsHost bool `json:"needs_host"`
	Cause     *exception
}

type frame struct {
	File     string
	Line     int
	Function string
}
