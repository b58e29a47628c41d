package mcpserve

import (
	"cmp"
	"context"
	"encoding/json"
	"fmt"
	"slices"
	"strings"
	"time"

	"github.com/modelcontextprotocol/go-sdk/mcp"

	"toolkit/internal/app/offer"
	"toolkit/internal/base/bounded"
	"toolkit/internal/base/fault"
	"toolkit/internal/data/schematext"
	"toolkit/internal/exec"
	"toolkit/internal/tool/toolargs"
)

// call gives every failure as a result. Its error is that the client has cancelled, or gone.
func (h *hosted) call(ctx context.Context, o *offer.Offer, given json.RawMessage) (*mcp.CallToolResult, error) {
	arguments, problems := readArguments(o, given)
	if len(problems) > 0 {
		return errorResult(fmt.Sprintf("Invalid arguments for %s:\n- %s\n%s", o.Name, strings.Join(problems, "\n- "),
			correctAndRetry)), nil
	}
	ctx, cancel := whileConnected(ctx)
	defer cancel()
	defer context.AfterFunc(h.ctx, cancel)()
	select {
	case <-h.warmed:
	case <-ctx.Done():
	}
	result, err := h.executor.Call(ctx, exec.Request{Tool: o.Tool, Arguments: arguments, Structured: h.results[o] != nil})
	if ctx.Err() != nil {
		return nil, ctx.Err()
	}
	if err != nil {
		result = exec.ResultOf(err)
	}
	h.warnOfNotes(o, result)
	if result.LeakedSecret {
		h.options.Warn("%s put a secret in its result, which was masked", o.Name)
	}
	if isTooLarge(result) {
		limit := fmt.Sprintf("more than the limit of %d MB or %d values as JSON", maxResult>>20, maxValues)
		h.options.Warn("%s: its result has %s; return a summary, or one page at a time", o.Name, limit)
		return errorResult(fmt.Sprintf("%s ran, but its result has %s. Ask it for less.", o.Name, limit)), nil
	}
	if result.OK {
		return h.withStructure(o, result), nil
	}
	if result.Error.Kind != string(fault.ToolError) && !isIntended(result) {
		h.options.Warn("%s: %s", o.Name, result.Error.Message)
	}
	return errorResult(explain(o.Name, result, h.options.Timeout)), nil
}

// warnOfNotes gives the author each of the runner's notes once.
func (h *hosted) warnOfNotes(o *offer.Offer, result *exec.Result) {
	for _, note := range exec.AllNotes(result) {
		if _, isRepeat := h.noted.LoadOrStore(note, true); !isRepeat {
			h.options.Warn("%s: %s", o.Name, note)
		}
	}
}

const correctAndRetry = "Correct the arguments, and call the tool again."

func readArguments(o *offer.Offer, given json.RawMessage) (map[string]any, []string) {
	arguments := map[string]any{}
	if len(given) > 0 && string(given) != "null" {
		decoded, err := toolargs.DecodeJSON(string(given))
		arguments, _ = decoded.(map[string]any)
		if err != nil {
			return nil, []string{err.Error()}
		} else if arguments == nil {
			return nil, []string{"they must be a JSON object, with a key for each parameter"}
		}
	}
	// Some clients send null for each optional parameter that the model left out.
	for _, param := range o.Tool.Params {
		if value, has := arguments[param.Name]; has && value == nil && !param.Required && !schematext.Nullable(param.Schema) {
			delete(arguments, param.Name)
		}
	}
	return arguments, o.Problems(arguments)
}

func errorResult(text string) *mcp.CallToolResult {
	return &mcp.CallToolResult{IsError: true, Content: []mcp.Content{&mcp.TextContent{Text: text}}}
}

// withStructure keeps the text of a result that breaks its hint, since the tool has done its work.
func (h *hosted) withStructure(o *offer.Offer, result *exec.Result) *mcp.CallToolResult {
	answer := successResult(result)
	if h.results[o] == nil {
		return answer
	}
	structured, err := h.results[o].structure(result.Output)
	if err == nil {
		answer.StructuredContent = structured
		return answer
	}
	h.options.Warn("%s: its result does not fit its return hint; correct one of them: %.300v", o.Name, err)
	notice := o.Name + " ran, but its result, which follows, is not of the type that it declares."
	answer.IsError, answer.Content = true, append(errorResult(notice).Content, answer.Content...)
	return answer
}

func successResult(result *exec.Result) *mcp.CallToolResult {
	if blocks := result.Evidence.Content; len(blocks) > 0 {
		var rich mcp.CallToolResult
		if json.Unmarshal(slices.Concat([]byte(`{"content":`), blocks, []byte("}")), &rich) == nil {
			return &rich
		}
	}
	return &mcp.CallToolResult{Content: []mcp.Content{&mcp.TextContent{Text: textOf(result)}}}
}

func textOf(result *exec.Result) string {
	// Most frameworks would send Python's repr of these.
	if len(result.Output) > 0 && (result.Output[0] == '{' || result.Output[0] == '[') {
		return string(result.Output)
	}
	return result.Text
}

// maxResult is for a result as the SDK writes it, which it does several times over.
const maxResult = 80 << 20

func isTooLarge(result *exec.Result) bool {
	blocks := result.Evidence.Content
	return max(escapedSize(textOf(result)), escapedSize(string(blocks))) > maxResult ||
		bounded.CountJSON([]byte(blocks)) > maxValues
}

// escapedSize is about the length of a text in JSON that is safe in HTML.
func escapedSize(text string) int {
	size := len(text)
	for _, r := range text {
		switch {
		case r == '"' || r == '\\' || r == '\n' || r == '\r' || r == '\t':
			size++
		case r < ' ' || r == '<' || r == '>' || r == '&':
			size += len(`\u0000`) - 1
		}
	}
	return size
}

func isIntended(result *exec.Result) bool {
	return result.Evidence.Exception != nil && result.Evidence.Exception.Intended
}

// explain tells a model what failed and whether to try again. Tracebacks and paths are for the author, and stay in the
// log.
func explain(name string, result *exec.Result, timeout time.Duration) string {
	const askUser = "Calling it again will not help; tell the user."
	cause, _, _ := strings.Cut(result.Error.Message, "\n")
	exception := result.Evidence.Exception
	switch fault.Kind(result.Error.Kind) {
	case fault.ToolError:
		return cmp.Or(result.Error.Message, name+" reported a failure, and gave no reason.")
	case fault.Usage:
		if result.Evidence.Rejected {
			return result.Error.Message + "\n" + correctAndRetry
		}
	case fault.Exception:
		switch {
		case exception == nil:
		case exception.Private && exception.Intended: // Middleware has put other words in its place.
			return result.ModelSees
		case exception.Private:
			return name + " failed. If the arguments may be why, correct them and call the tool again. If not, tell the user."
		case exception.Intended:
			return exception.Masked
		default:
			cause = strings.TrimSuffix(exception.Name+": "+exception.Masked, ": ")
		}
		return fmt.Sprintf("%s failed with %s\nIf that points at an argument, correct it and call the tool again. "+
			"If not, tell the user that the tool has a fault.", name, cause)
	case fault.Timeout:
		return fmt.Sprintf("%s timed out after %s and was stopped; it may have done part of its work. "+
			"Try again once, with a smaller request if you can.", name, timeout)
	case fault.Crash:
		return name + " crashed; it may have done part of its work. Try again once. If it crashes again, tell the user."
	case fault.MockMiss, fault.Blocked:
		if result.Evidence.Stopped {
			return fmt.Sprintf("%s failed: %s\nThis server runs in a sandbox. To change that file, the user must start it "+
				"with --allow-write.", name, cause)
		}
		return fmt.Sprintf("%s failed: %s\nThis server is in mock mode, and has test data for only some calls. "+
			"For real answers, the user must start it with --live.", name, cause)
	case fault.Config:
		cause = result.Error.Message
		if exception != nil {
			cause = cause[strings.LastIndexByte(cause, '\n')+1:]
		}
	}
	return fmt.Sprintf("%s cannot run: %s\n%s", name, cause, askUser)
}
