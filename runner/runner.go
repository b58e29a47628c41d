// Package runner calls a tool in a Python process, with mocked config and HTTP unless asked otherwise.
package runner

import (
	"context"
	"encoding/json"
	"io"
	"time"

	"toolkit/internal/exec/trial"
	"toolkit/spec"
)

// Options say where and how a tool runs. With only Root set, it runs mocked.
type Options struct {
	// Root is the toolkit's folder.
	Root string
	// Live gives the tool the real environment, .env and network.
	Live bool
	// Record is Live, and saves the HTTP exchanges to the mocks folder.
	Record bool
	// Set overrides config keys.
	Set map[string]string
	// EnvFile replaces the toolkit's .env in live mode.
	EnvFile string
	// Python names the interpreter; by default one is chosen.
	Python string
	// AllowHosts lists the HOST:PORT that mock mode lets through.
	AllowHosts []string
	// Timeout bounds the call, with the import of the tool but not of its framework. The default is 30 seconds.
	Timeout time.Duration
	// Unchecked hands the arguments to the tool's framework as a model's would be, for it to validate.
	Unchecked bool
	// Arguments, if set, replaces those given to Run. It gets the tool with the schema that its framework reports.
	Arguments func(*spec.Tool) (map[string]any, error)
	// Logs gets what the tool prints, as it happens, and the progress of an install.
	Logs io.Writer
}

// Result is what came of a call. Secret values in it are masked.
type Result struct {
	OK bool `json:"ok"`
	// Output is the returned value if JSON can hold it, else its text. It is nil if there was none.
	Output    json.RawMessage `json:"output"`
	ModelSees string          `json:"model_sees"`
	// Error is nil when OK.
	Error      *Failure   `json:"error"`
	Logs       string     `json:"logs"`
	HTTP       []Exchange `json:"http"`
	DurationMS int64      `json:"duration_ms"`
	// Notes tell of what the run did, or the framework does, that an author may not expect.
	Notes []string `json:"notes,omitempty"`
	Files []File   `json:"files,omitempty"`

	// Text is ModelSees without the framework's own words around the result.
	Text string `json:"-"`
	// MockedConfig names the tool's keys that had a mock value, and Placeholders those that had none.
	MockedConfig, Placeholders []string `json:"-"`
	// LeakedSecret is set when a secret was masked in what the model would see.
	LeakedSecret bool `json:"-"`
	// Evidence is for this module's commands; its type is internal and may change.
	Evidence trial.Evidence `json:"-"`
}

// Failure says why a call failed.
type Failure struct {
	// Kind is tool_error, exception, mock_miss, blocked, timeout, crash, environment or config,
	// or usage when the tool's framework refused the arguments.
	Kind    string `json:"kind"`
	Message string `json:"message"`
}

// Exchange is one HTTP request. Its status is 0 when no mock matched.
type Exchange struct {
	Method string `json:"method"`
	URL    string `json:"url"`
	Status int    `json:"status"`
	Mocked bool   `json:"mocked"`
}

const defaultTimeout = 30 * time.Second

// Run calls one of the toolkit's tools. A call that fails is a Result; an error means that
// no call could be made, or that ctx ended it. Either way no process is left behind.
func Run(
	ctx context.Context, toolkit *spec.Toolkit, tool *spec.Tool, arguments map[string]any, options Options,
) (*Result, error) {
	var session Session
	session.Use(toolkit, options)
	return session.Call(ctx, trial.Plan{Tool: tool, Arguments: arguments, Once: true})
}
