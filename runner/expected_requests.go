package runner

import (
	"fmt"
	"path/filepath"
	"slices"
	"strings"

	"toolkit/internal/base/fault"
	"toolkit/internal/base/words"
	"toolkit/internal/exec/mockhttp"
	"toolkit/internal/exec/recording"
	"toolkit/spec"
)

const renewAdvice = "If the change is meant, record the case again: toolkit test --record"

// maxListed bounds the requests that one message lists.
const maxListed = 10

// outOfSequence is the failure for a request that the case's recording does not have next.
func (c *call) outOfSequence(request mockhttp.Request, address string) *fault.Error {
	hide := c.hiderFor(request)
	var due []spec.Mock
	for _, i := range c.sequence.Due() {
		due = append(due, c.sequence.Wanted(i))
	}
	sent := request.Method + " " + hide(address)
	nearest, reasons := mockhttp.Nearest(due, request, "the recording", hide)
	later := mockhttp.Match(c.sequence.Unused(), request)
	var problem string
	switch {
	case nearest == nil:
		problem = fmt.Sprintf("it sent a request that its recording does not have\n  extra: %s\nThe recording has %s.",
			sent, words.Count(len(c.recording), "request"))
	case later != nil && later.Line != nearest.Line:
		problem = fmt.Sprintf("it left out a recorded request, or changed their order\n  expected: %s\n  actual:   %s",
			c.describeMock(*nearest), hide(c.describeMock(*later)))
	default:
		problem = fmt.Sprintf("it sent another request than the one recorded\n  expected: %s\n  actual:   %s\n  %s",
			c.describeMock(*nearest), sent, strings.Join(reasons, "\n  "))
	}
	if c.rehearsal != nil {
		return fault.New(fault.MockMiss, "%s", problem)
	}
	return fault.New(fault.MockMiss, "%s\n%s", problem, renewAdvice)
}

func (c *call) describeMock(mock spec.Mock) string {
	if mock.File == "" {
		return mockhttp.Summary(mock.Request)
	}
	return fmt.Sprintf("%s (%s:%d)", mockhttp.Summary(mock.Request), showPath(filepath.Join(c.options.Root, mock.File)),
		mock.Line)
}

// unusedExchanges words those of the case's recording that no request took, or is "".
func (c *call) unusedExchanges() string {
	if c.sequence == nil || len(c.sequence.Unused()) == 0 {
		return ""
	}
	var lines []string
	for _, mock := range c.sequence.Unused() {
		lines = append(lines, c.describeMock(mock))
	}
	problem := fmt.Sprintf("it did not send %s that its recording has%s", words.Count(len(lines), "request"),
		listed("missing", lines))
	if c.rehearsal != nil {
		return problem
	}
	return problem + "\n" + renewAdvice
}

func listed(label string, lines []string) (text string) {
	for _, line := range lines[:min(len(lines), maxListed)] {
		text += "\n  " + label + ": " + line
	}
	if len(lines) > maxListed {
		text += fmt.Sprintf("\n  and %d more", len(lines)-maxListed)
	}
	return text
}

// unmetRequests words the first way in which the call's requests are not those that its case expects, or is "".
func (c *call) unmetRequests() string {
	expected := c.request.Expect.Requests
	if expected == nil {
		return ""
	}
	sent := recording.InOrder(c.exchanges[c.startUpExchanges:])
	asMocked := func(e recording.Exchange) mockhttp.Request {
		request, _ := recording.Scrub(e.Request, c.config.swaps)
		return request
	}
	fits := func(want spec.MockRequest, e recording.Exchange) bool {
		if e.TooLarge && e.Request.Body == nil {
			return mockhttp.Fits(want, e.Request)
		}
		byConfig, _ := recording.Scrub(e.Request, c.configSwaps)
		return mockhttp.Fits(want, byConfig) || mockhttp.Fits(want, asMocked(e))
	}
	show := func(e recording.Exchange) string { return e.Request.Method + " " + asMocked(e).URL.String() }
	for start := 0; start < min(len(sent), len(expected)); {
		end := start + 1
		for end < len(sent) && sent[start].Concurrent && sent[end].Concurrent {
			end++
		}
		wanted := expected[start:min(end, len(expected))]
		unmet, left := assign(wanted, sent[start:end], fits)
		if unmet >= 0 {
			_, reasons := mockhttp.Nearest([]spec.Mock{{Request: wanted[unmet]}}, asMocked(left[0]), "the case",
				c.config.mask.Text)
			return fmt.Sprintf("requests: request %d differs\n  expected: %s\n  actual:   %s\n  %s", start+unmet+1,
				mockhttp.Summary(wanted[unmet]), show(left[0]), strings.Join(reasons, "\n  "))
		}
		copy(sent[start+len(wanted):], left)
		start = end
	}
	var missing, extra []string
	for _, want := range expected[min(len(sent), len(expected)):] {
		missing = append(missing, mockhttp.Summary(want))
	}
	for _, e := range sent[min(len(sent), len(expected)):] {
		extra = append(extra, show(e))
	}
	if missing == nil && extra == nil {
		return ""
	}
	return fmt.Sprintf("requests: it sent %s, and the case expects %d%s%s", words.Count(len(sent), "request"),
		len(expected), listed("missing", missing), listed("extra", extra))
}

// assign gives each wanted request one of those sent, in whichever way serves them all, since a loose one may fit
// several. It returns the position of the first that gets none, or -1, and the exchanges that are left over.
func assign(
	wanted []spec.MockRequest, sent []recording.Exchange, fits func(spec.MockRequest, recording.Exchange) bool,
) (unmet int, left []recording.Exchange) {
	owners := slices.Repeat([]int{-1}, len(sent))
	var claim func(want int, tried []bool) bool
	claim = func(want int, tried []bool) bool {
		for i := range sent {
			if !tried[i] && fits(wanted[want], sent[i]) {
				if tried[i] = true; owners[i] < 0 || claim(owners[i], tried) {
					owners[i] = want
					return true
				}
			}
		}
		return false
	}
	unmet = -1
	for want := range wanted {
		if !claim(want, make([]bool, len(sent))) && unmet < 0 {
			unmet = want
		}
	}
	for i, owner := range owners {
		if owner < 0 {
			left = append(left, sent[i])
		}
	}
	return unmet, left
}
