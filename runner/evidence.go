package runner

import (
	"bytes"
	"cmp"
	"fmt"
	"maps"
	"slices"
	"strings"

	"toolkit/internal/base/fault"
	"toolkit/internal/base/words"
	"toolkit/internal/data/jsondata"
	"toolkit/internal/data/secrets"
	"toolkit/internal/exec"
	"toolkit/internal/exec/mockhttp"
	"toolkit/internal/exec/recording"
	"toolkit/runner/internal/worker"
	"toolkit/spec"
)

// masked is the one way out for a result, so nothing can bypass the mask. What the tool returned gets only the
// config's, so that a tool may hand out a token. What we report of the call gets the stricter one.
func (c *call) masked(failure *fault.Error, report secrets.Swaps) *Result {
	result, mask := c.result, c.config.mask
	result.Output = mask.JSON(result.Output)
	result.Text = mask.Text(result.Text)
	result.ModelSees = mask.Text(result.ModelSees)
	result.LeakedSecret = result.ModelSees != c.result.ModelSees
	if exception := result.Evidence.Exception; exception != nil {
		exception.Masked = mask.Text(exception.Text)
		exception.Text, exception.Trace = c.asMocked(exception.Text), c.asMocked(exception.Trace)
	}
	for _, key := range c.config.mockedSecrets {
		if !c.request.Test && strings.Contains(result.ModelSees, c.config.values[key]) {
			result.Notes = append(result.Notes,
				"the result holds the mock value of "+key+"; in real use a model would see that secret")
		}
	}
	for i := range result.Notes {
		result.Notes[i] = report.Text(result.Notes[i])
	}
	for i := range result.HTTP {
		result.HTTP[i].URL = report.Text(result.HTTP[i].URL)
		result.HTTP[i].Body = shownBody(result.HTTP[i].Body, report)
	}
	for i := range result.Reached {
		result.Reached[i] = mask.Text(result.Reached[i])
	}
	result.OK = failure == nil
	if c.request.Test {
		mask, result.Logs = report, report.Text(result.Logs)
		result.Evidence.Unmet = report.Text(result.Evidence.Unmet)
	}
	// A tool's own error is what a model reads and a case matches, so advice stays out of it.
	if advice := mask.Text(c.configAdvice(failure)); advice != "" {
		result.Evidence.Advice = advice
		if failure.Kind == fault.ToolError {
			result.Notes = append(result.Notes, advice)
		} else {
			failure = fault.New(failure.Kind, "%s\n%s", failure.Message, advice)
		}
	}
	// This comes last, since it ends in lines to paste.
	if c.remedy != nil && failure != nil {
		switch failure.Kind {
		case fault.Config:
			failure = fault.New(failure.Kind, "%s\n%s", failure.Message, c.manifestAdvice())
		case fault.Exception:
			failure = fault.New(failure.Kind, "%s\nIf the agent's own code gives that, give it under inject.\n%s",
				failure.Message, c.manifestAdvice())
		}
	}
	if !result.OK {
		message := strings.ReplaceAll(failure.Message, c.request.Folder, c.options.Root)
		result.Error = &Failure{Kind: string(failure.Kind), Message: mask.Text(message)}
	}
	return &result
}

// shownBody is cut only once it is masked, so that no half of a secret stays.
func shownBody(body string, mask secrets.Swaps) string {
	if !mockhttp.IsText([]byte(body)) {
		return "(" + words.Count(len(body), "byte") + " that are not text)"
	}
	if body = string(recording.ScrubBody([]byte(body), mask)); len(body) > maxKeptBody {
		return strings.ToValidUTF8(body[:maxKeptBody], "") + "…"
	}
	return body
}

// asMocked gives a text as mock mode would have it.
func (c *call) asMocked(text string) string {
	return c.config.mask.Text(c.config.swaps.Text(strings.ReplaceAll(text, c.request.Folder+"/", c.options.Root+"/")))
}

// addEvidence notes what test cases and drills need to know of the call.
func (c *call) addEvidence(failure *fault.Error, learnt secrets.Swaps) {
	evidence := &c.result.Evidence
	evidence.Secrets, evidence.Required = c.config.mockModeSecrets, c.config.required
	evidence.Inferred = c.config.inferred
	evidence.Sockets = slices.DeleteFunc(evidence.Sockets, func(address string) bool {
		return slices.ContainsFunc(c.httpPorts, func(port string) bool { return strings.HasSuffix(address, ":"+port) })
	})
	evidence.Unset = slices.DeleteFunc(slices.Clone(c.tool.Config),
		func(key string) bool { return c.config.values[key] != "" })
	if !c.keepsEvidence() {
		return
	}
	text := c.result.Text
	if c.result.Output == nil && failure != nil {
		text = cmp.Or(c.result.ModelSees, failure.Message)
	}
	text, output := c.echo.AsRecorded(text), c.result.Output
	if output != nil {
		output = []byte(c.echo.AsRecorded(string(output)))
	}
	asMockedJSON := func(document []byte) []byte { return c.config.mask.JSON(c.config.swaps.JSON(document)) }
	if len(learnt) > 0 {
		evidence.Ungated = &exec.Evidence{Text: c.asMocked(text), Output: asMockedJSON(output), Repr: evidence.Repr}
		c.config.swaps = c.config.swaps.With(learnt...)
		evidence.Repr = c.asMocked(evidence.Repr)
	}
	evidence.Text, evidence.Output = c.asMocked(text), asMockedJSON(output)
	evidence.Unmet = c.unmetRequests()
	arguments := exec.SwapArguments(inSchemaOrder(c.tool, c.request.Arguments), asMockedJSON)
	evidence.Arguments, _ = jsondata.MapTexts(arguments, c.asMocked).(spec.Object)
	evidence.HasSecretArgument = !bytes.Equal(jsondata.Encode(evidence.Arguments),
		jsondata.Encode(inSchemaOrder(c.tool, c.request.Arguments)))
	for _, name := range slices.Sorted(maps.Keys(c.options.Set)) {
		if value := c.options.Set[name]; c.config.swaps.Value(value) == value && c.asMocked(value) == value {
			evidence.Settings = append(evidence.Settings, spec.Member{Key: name, Value: value})
		}
	}
}

// registered words what the host's scan found.
func (c *call) registered(findings []worker.Finding) {
	for _, f := range findings {
		found := exec.Finding{Place: c.place([]worker.Frame{{File: f.File}}), Message: f.Text, Cost: f.Cost}
		if e := f.Exception; e != nil {
			found.Place = cmp.Or(c.place(e.Frames), found.Place)
			found.NeedsHost = e.NeedsHost
			found.MissingModule = e.MissingModule
			found.Message += fmt.Sprintf(": %s%s", headline(e), c.showFrames(e.Frames))
		}
		found.Message = c.asMocked(found.Message)
		c.result.Evidence.Findings = append(c.result.Evidence.Findings, found)
	}
}
