package runner

import (
	"encoding/json"

	"toolkit/internal/fault"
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
}

// callOrder is "prepare", which loads the framework, "describe" or "call".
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
}

// answer is a mock's response. Status 0 is a miss.
type answer struct {
	Type    string      `json:"type"`
	Status  int         `json:"status"`
	Reason  string      `json:"reason"`
	Headers [][2]string `json:"headers"`
	Body    []byte      `json:"body"`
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
	Status      int
	// blocked, lookup
	Address string
	Forked  bool
	// waiting, interference
	Frames []frame
	// interference, unable
	Kind fault.Kind
	// ready, described, returned, raised, invalid, unable, oversize: each ends an order
	Output json.RawMessage
	Text   string
	// ModelSees is nil when the framework adds nothing to Text, or has no words for the outcome.
	ModelSees *string `json:"model_sees"`
	Failed    bool
	Exception *exception
	Size      int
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
