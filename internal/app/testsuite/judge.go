package testsuite

import (
	"cmp"
	"fmt"
	"slices"
	"strings"

	"toolkit/internal/base/fault"
	"toolkit/internal/exec"
	"toolkit/spec"
)

// verdict is what is wrong with a drill's call.
type verdict struct {
	problem, detail string
	place           spec.Location
	// locate, if set, finds the place in a traced call.
	locate func(exec.Evidence) spec.Location
}

// isInconclusive reports whether a call was stopped by the framework's validation or by mock mode, and so says nothing
// of the tool.
func isInconclusive(result *exec.Result) bool {
	if result.OK {
		return false
	}
	kind := fault.Kind(result.Error.Kind)
	return slices.Contains([]fault.Kind{fault.Usage, fault.MockMiss, fault.Blocked, fault.Environment}, kind) ||
		kind == fault.Config && result.Evidence.Exception == nil
}

// judge returns nil for a call that an agent could go on from. It takes the manifest's expected errors.
func judge(result *exec.Result, expected []string) *verdict {
	if isInconclusive(result) {
		return nil
	}
	found, leaked := misbehaviour(result, expected), leak(result)
	if found != nil && leaked != nil {
		found.problem += ", and " + leaked.problem
		if result.Evidence.Exception == nil {
			found.detail += "\n" + leaked.detail
		}
	} else if leaked != nil {
		return leaked
	}
	return found
}

func returnPlace(traced exec.Evidence) spec.Location { return traced.Place }

func misbehaviour(result *exec.Result, expected []string) *verdict {
	evidence := result.Evidence
	switch exception := evidence.Exception; {
	case exception != nil && exception.Intended:
		return nil
	case exception != nil && !evidence.Built:
		return &verdict{
			problem: "start-up raises " + exception.Name, place: evidence.Place,
			detail: indent(exception.Trace) + "\nThe tool is never called, so the model is told nothing. " +
				"Check this in the tool, and return an error that says what is wrong.",
		}
	case exception != nil && isExpected(exception, expected):
		return nil
	case exception != nil:
		return &verdict{
			problem: "the tool raises " + exception.Name, place: evidence.Place,
			detail: indent(exception.Trace) + "\n" + adviseOn(evidence, expected),
		}
	case result.Output == nil && !result.OK:
		problems := map[fault.Kind]string{fault.Timeout: "the tool hangs", fault.Crash: "the tool crashes"}
		problem := cmp.Or(problems[fault.Kind(result.Error.Kind)], "the tool fails")
		return &verdict{problem: problem, detail: indent(result.Error.Message), place: evidence.Place}
	case string(result.Output) == "[]":
		return nil // MCP sends it as structured content, with no text.
	case string(result.Output) == "null" || strings.TrimSpace(evidence.Text) == "":
		const advice = "The model cannot tell what happened. Return a message that says so."
		return &verdict{problem: "the tool returns nothing", detail: advice, locate: returnPlace}
	}
	return nil
}

// leak looks for a secret's mock value in a call's error, result and logs.
func leak(result *exec.Result) *verdict {
	const advice = "\nSay what failed in your own words: an exception's text or a URL may hold the key."
	evidence := result.Evidence
	logs, _ := splitLogs(result.Logs)
	var found verdict
	key, where, text := "", "result", evidence.Text
	if evidence.Exception != nil {
		key, where = evidence.Secrets.Found(evidence.Exception.Text+"\n"+text), "error"
		found.place = evidence.Place
	} else if result.Output != nil {
		key = evidence.Secrets.Found(text)
		found.locate = returnPlace
	}
	if key == "" {
		key, where, text = evidence.Secrets.Found(logs), "logs", logs
		found = verdict{locate: func(traced exec.Evidence) spec.Location { return printPlace(traced, key) }}
	}
	if key == "" {
		return nil
	}
	found.problem = fmt.Sprintf("the value of %s leaks into its %s", key, where)
	found.detail = excerpt(text, evidence, key) + advice
	return &found
}

// printPlace finds the line that printed a secret.
func printPlace(traced exec.Evidence, key string) spec.Location {
	for _, write := range traced.Prints {
		if own, _ := splitLogs(write.Text); traced.Secrets.Found(own) == key {
			return write.Place
		}
	}
	return spec.Location{}
}

// splitLogs sets apart the lines that httpx writes at INFO. The tool did not write those.
func splitLogs(logs string) (own, library string) {
	var parts [2]strings.Builder
	for line := range strings.Lines(logs) {
		if strings.HasPrefix(line, "INFO httpx: ") {
			parts[1].WriteString(line)
		} else {
			parts[0].WriteString(line)
		}
	}
	return parts[0].String(), parts[1].String()
}

// excerpt shows the line that holds a secret's mock value.
func excerpt(text string, evidence exec.Evidence, key string) string {
	for line := range strings.Lines(text) {
		for _, secret := range evidence.Secrets {
			if secret.Key == key && evidence.Secrets.Found(line) == key {
				return "  " + clip(strings.TrimSpace(line), max(strings.Index(line, secret.Real), 0))
			}
		}
	}
	return "  " + clip(text, 0)
}

func indent(text string) string { return "  " + strings.ReplaceAll(text, "\n", "\n  ") }
