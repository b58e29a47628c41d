package mcpserve

import (
	"cmp"
	"context"
	"encoding/json"
	"fmt"
	"slices"
	"strings"

	"github.com/modelcontextprotocol/go-sdk/mcp"

	"toolkit/internal/app/offer"
	"toolkit/internal/base/bounded"
	"toolkit/internal/base/fault"
	"toolkit/internal/data/schematext"
	"toolkit/internal/exec"
	"toolkit/internal/tool/toolargs"
)

// call gives every failure as a result. Its error is that the client has cancelled, or gone.
func (s *Server) call(ctx context.Context, o *offer.Offer, given json.RawMessage) (*mcp.CallToolResult, error) {
	arguments, problems := readArguments(o, given)
	if len(problems) > 0 {
		return errorResult(fmt.Sprintf("Invalid arguments for %s:\n- %s\n%s", o.Name, strings.Join(problems, "\n- "),
			correctAndRetry)), nil
	}
	ctx, cancel := whileConnected(ctx)
	defer cancel()
	defer context.AfterFunc(s.ctx, cancel)()
	select {
	case <-s.warmed:
	case <-ctx.Done():
	}
	result, err := s.executor.Call(ctx, exec.Request{Tool: o.Tool, Arguments: arguments})
	if ctx.Err() != nil {
		return nil, ctx.Err()
	}
	if err != nil {
		result = exec.ResultOf(err)
	}
	s.warnOfNotes(o, result)
	if result.LeakedSecret {
		s.options.Warn("%s put a secret in its result, which was masked", o.Name)
	}
	if isTooLarge(result) {
		limit := fmt.Sprintf("more than the limit of %d MB or %d values as JSON", maxResult>>20, maxValues)
		s.options.Warn("%s: its result has %s; return a summary, or one page at a time", o.Name, limit)
		return errorResult(fmt.Sprintf("%s ran, but its result has %s. Ask it for less.", o.Name, limit)), nil
	}
	if result.OK {
		return successResult(result), nil
	}
	if result.Error.Kind != string(fault.ToolError) && !isIntended(result) {
		s.options.Warn("%s: %s", o.Name, result.Error.Message)
	}
	return errorResult(s.explain(o, result)), nil
}

// warnOfNotes gives the author each of the runner's notes once.
func (s *Server) warnOfNotes(o *offer.Offer, result *exec.Result) {
	for _, note := range exec.AllNotes(result) {
		if _, isRepeat := s.noted.LoadOrStore(note, true); !isRepeat {
			s.options.Warn("%s: %s", o.Name, note)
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
func (s *Server) explain(o *offer.Offer, result *exec.Result) string {
	const askUser = "Calling it again will not help; tell the user."
	cause, _, _ := strings.Cut(result.Error.Message, "\n")
	exception := result.Evidence.Exception
	switch fault.Kind(result.Error.Kind) {
	case fault.ToolError:
		return cmp.Or(result.Error.Message, o.Name+" reported a failure, and gave no reason.")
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
			return o.Name + " failed. If the arguments may be why, correct them and call the tool again. If not, tell the user."
		case exception.Intended:
			return exception.Masked
		default:
			cause = strings.TrimSuffix(exception.Name+": "+exception.Masked, ": ")
		}
		return fmt.Sprintf("%s failed with %s\nIf that points at an argument, correct it and call the tool again. "+
			"If not, tell the user that the tool has a fault.", o.Name, cause)
	case fault.Timeout:
		return fmt.Sprintf("%s timed out after %s and was stopped; it may have done part of its work. "+
			"Try again once, with a smaller request if you can.", o.Name, s.options.Timeout)
	case fault.Crash:
		return o.Name + " crashed; it may have done part of its work. Try again once. If it crashes again, tell the user."
	case fault.MockMiss, fault.Blocked:
		if result.Evidence.Stopped {
			return fmt.Sprintf("%s failed: %s\nThis server runs in a sandbox. To change that file, the user must start it "+
				"with --allow-write.", o.Name, cause)
		}
		return fmt.Sprintf("%s failed: %s\nThis server is in mock mode, and has test data for only some calls. "+
			"For real answers, the user must start it with --live.", o.Name, cause)
	case fault.Config:
		cause = result.Error.Message
		if exception != nil {
			cause = cause[strings.LastIndexByte(cause, '\n')+1:]
		}
	}
	return fmt.Sprintf("%s cannot run: %s\n%s", o.Name, cause, askUser)
}
