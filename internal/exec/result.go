package exec

import (
	"encoding/json"
	"fmt"
	"regexp"
	"slices"
	"strings"

	"toolkit/internal/base/fault"
)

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
	// Reached has the services on this machine that a C library or a child process reached for real in mock mode.
	Reached []string `json:"reached,omitempty"`

	// Text is ModelSees without the framework's own words around the result.
	Text string `json:"-"`
	// MockedConfig names the tool's keys that had a mock value, and Placeholders those that had none.
	MockedConfig, Placeholders []string `json:"-"`
	// LeakedSecret is set when a secret was masked in what the model would see.
	LeakedSecret bool `json:"-"`
	// Evidence is for this module's commands; its type is internal and may change.
	Evidence Evidence `json:"-"`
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
	// Body is the start of what was sent, or "" if that is nothing. For bytes that are not text it says how many.
	Body string `json:"body,omitempty"`
}

// File is one that a tool left in the scratch folder that its host gave it.
type File struct {
	Name string `json:"name"`
	Path string `json:"path"`
	Size int64  `json:"size"`
}

// ReachedNote is for a result with Reached.
func ReachedNote(r *Result) string {
	return "not mocked: " + strings.Join(r.Reached, ", ") + ", which a C library or child process reached"
}

// AllNotes gives a result's Notes, and its ReachedNote if it has one.
func AllNotes(r *Result) []string {
	if len(r.Reached) == 0 {
		return r.Notes
	}
	return append([]string{ReachedNote(r)}, r.Notes...)
}

// ResultOf makes a result of an error that kept a call from being made, or from being answered.
func ResultOf(err error) *Result {
	failure := fault.Of(err)
	return &Result{Error: &Failure{Kind: string(failure.Kind), Message: failure.Message}, HTTP: []Exchange{}}
}

// ErrorOf is nil for a request that went well, and otherwise why it failed or could not be made.
func ErrorOf(result *Result, err error) error {
	if err != nil || result.OK {
		return err
	}
	return &fault.Error{Kind: fault.Kind(result.Error.Kind), Message: result.Error.Message}
}

// WasAnswered reports whether a call came to an end that an agent could also meet. Any other fails a case, whatever
// that expects.
func WasAnswered(result *Result) bool {
	if result.OK {
		return true
	}
	switch fault.Kind(result.Error.Kind) {
	case fault.ToolError, fault.Exception, fault.Config:
		return result.Evidence.Built
	case fault.Usage:
		return result.ModelSees != ""
	}
	return false
}

// OpensLikeError reports whether a returned text tells of a failure, by the manifest's prefixes or, when they are nil,
// by our guess.
func OpensLikeError(text string, prefixes []string) bool {
	text = strings.TrimSpace(text)
	if prefixes != nil {
		return slices.ContainsFunc(prefixes, func(prefix string) bool { return strings.HasPrefix(text, prefix) })
	}
	opening := fmt.Sprintf("%.10s", text)
	if _, after, found := strings.Cut(opening, "错误"); found && strings.ContainsAny(after, ":：") {
		return true
	}
	return strings.HasPrefix(text, "Error") && regexp.MustCompile(`^Error(:| [a-z-]{2,}ing\b)`).MatchString(text)
}
