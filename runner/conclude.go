package runner

import (
	"cmp"
	"fmt"
	"net/url"
	"slices"
	"strings"
	"sync"

	"toolkit/internal/data/jsondata"
	"toolkit/internal/data/secrets"
	"toolkit/internal/exec"
	"toolkit/internal/exec/recording"
)

// conclude passes the steps that were made through the gate, and gives the result of the last.
func (s *Session) conclude(steps []*call) *Result {
	last := steps[len(steps)-1]
	gate := learnSecrets(steps)
	learnt := gate.Learnt()
	if last.options.Live {
		issued := learnt.With(*cmp.Or(s.issued.Load(), &secrets.Swaps{})...)
		s.issued.Store(new(slices.DeleteFunc(slices.Clone(issued),
			func(swap secrets.Swap) bool { return !secrets.LooksReal(swap.Real) })))
		learnt = issued
	}
	swaps, mask := last.config.swaps, last.config.mask
	var results []*Result
	for _, c := range steps {
		own := *c.config
		own.swaps, own.mask = swaps, mask
		c.config, c.configSwaps = &own, swaps
		failure := c.explain(c.failure)
		c.addEvidence(failure, learnt)
		c.result.Evidence.Earlier = slices.Clip(results)
		if c == last && len(steps) == len(c.calls) {
			c.result.Evidence.Unused = c.unusedExchanges()
		}
		if c == last && (c.request.Capture || c.options.Record) {
			c.result.Evidence.Captured = sync.OnceValue(func() *exec.Captured { return c.capture(steps) })
		}
		results = append(results, c.masked(failure, c.reportMask(learnt)))
	}
	return results[len(results)-1]
}

// reportMask hides the config's secrets and those that the gate has learnt. A test shows the latter's placeholders, as
// its files have them.
func (c *call) reportMask(learnt secrets.Swaps) secrets.Swaps {
	learnt = slices.Clone(learnt)
	for i := 0; !c.request.Test && i < len(learnt); i++ {
		learnt[i].Mock = secrets.Hidden
	}
	return c.config.mask.With(learnt...)
}

// baseOf picks the base URL that an address was made from, or "". With urljoin, only its host may be left.
func baseOf(address *url.URL, bases []string) (found string) {
	for _, base := range bases {
		parsed, _ := webAddress(base)
		isStart := strings.HasPrefix(address.String(), strings.TrimRight(base, "/"))
		if parsed != nil && parsed.Host == address.Host && (found == "" || isStart) {
			found = base
		}
	}
	return found
}

// capture makes mocks of the exchanges of all the steps, and notes the secrets that were replaced.
func (c *call) capture(steps []*call) *exec.Captured {
	var exchanges []recording.Exchange
	var stored strings.Builder
	for _, step := range steps {
		exchanges = append(exchanges, recording.InOrder(step.exchanges)...)
		fmt.Fprintln(&stored, step.result.Evidence.Text, string(jsondata.Encode(step.result.Evidence.Arguments)))
	}
	captured := &exec.Captured{LostAnswers: slices.ContainsFunc(steps, func(step *call) bool { return step.lostAnswers })}
	captured.Mocks, captured.Notes, captured.IsWhole = recording.Make(exchanges, c.config.swaps)
	captured.AtStartUp = min(steps[0].startUpExchanges, len(captured.Mocks))
	for i, mock := range captured.Mocks {
		stored.WriteString(recording.Text(mock))
		captured.Mocks[i].BaseURL = baseOf(mock.Request.URL, c.config.baseURLs)
	}
	var replaced secrets.Swaps
	for _, swap := range c.config.swaps {
		if swap.IsCommon() {
			captured.Config = append(captured.Config, swap)
		} else if !swap.Plain && strings.Contains(stored.String(), swap.Mock) &&
			(c.options.Live || !slices.Contains(c.config.secretMocks(), swap.Mock)) {
			replaced = append(replaced, swap)
		}
	}
	captured.Replaced = exec.KeysOf(replaced)
	return captured
}
