package runner

import (
	"cmp"
	"fmt"
	"maps"
	"slices"
	"strings"

	"toolkit/internal/base/fault"
	"toolkit/internal/data/jsondata"
	"toolkit/internal/exec"
	"toolkit/runner/internal/worker"
	"toolkit/spec"
)

// masked is the one way out for a result, so nothing can bypass the mask.
func (c *call) masked(failure *fault.Error) *Result {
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
		result.Notes[i] = mask.Text(result.Notes[i])
	}
	for i := range result.HTTP {
		result.HTTP[i].URL = mask.Text(result.HTTP[i].URL)
	}
	for i := range result.Reached {
		result.Reached[i] = mask.Text(result.Reached[i])
	}
	result.OK = failure == nil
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
	if c.remedy != nil && failure != nil && failure.Kind == fault.Config {
		failure = fault.New(failure.Kind, "%s\n%s", failure.Message, c.manifestAdvice())
	}
	if !result.OK {
		message := strings.ReplaceAll(failure.Message, c.request.Folder, c.options.Root)
		result.Error = &Failure{Kind: string(failure.Kind), Message: mask.Text(message)}
	}
	return &result
}

// asMocked gives a text as mock mode would have it.
func (c *call) asMocked(text string) string {
	return c.config.mask.Text(c.config.swaps.Text(strings.ReplaceAll(text, c.request.Folder+"/", c.options.Root+"/")))
}

// addEvidence notes what test cases and drills need to know of the call.
func (c *call) addEvidence(failure *fault.Error) {
	evidence := &c.result.Evidence
	evidence.Secrets, evidence.Required = c.config.mockModeSecrets, c.config.required
	evidence.Inferred = c.config.inferred
	evidence.Sockets = slices.DeleteFunc(evidence.Sockets, func(address string) bool {
		return slices.ContainsFunc(c.httpPorts, func(port string) bool { return strings.HasSuffix(address, ":"+port) })
	})
	evidence.Unset = slices.DeleteFunc(slices.Clone(c.tool.Config),
		func(key string) bool { return c.config.values[key] != "" })
	evidence.Text = c.result.Text
	if c.result.Output == nil && failure != nil {
		evidence.Text = cmp.Or(c.result.ModelSees, failure.Message)
	}
	evidence.Text = c.asMocked(evidence.Text)
	evidence.Output = c.config.mask.JSON(c.config.swaps.JSON(c.result.Output))
	arguments, _ := jsondata.Decode(jsondata.Encode(inSchemaOrder(c.tool, c.request.Arguments)))
	evidence.Arguments, _ = jsondata.MapTexts(arguments, c.asMocked).(spec.Object)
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
