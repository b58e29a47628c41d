package runner

import (
	"bytes"
	"cmp"
	"maps"
	"net/http"
	"slices"
	"strings"

	"toolkit/internal/data/jsondata"
	"toolkit/internal/data/secrets"
	"toolkit/internal/exec"
	"toolkit/internal/exec/mockhttp"
	"toolkit/internal/exec/recording"
)

// newGate gives a gate that knows the config and the arguments of all the steps.
func (c *call) newGate() *secrets.Gate {
	harmless := c.config.secretMocks()
	for _, key := range c.config.keys {
		if mock, isGiven := mockValue(key); isGiven {
			harmless = append(harmless, mock)
		}
	}
	for _, value := range c.request.Config {
		if value != nil {
			harmless = append(harmless, *value)
		}
	}
	for _, step := range c.calls {
		// A placeholder that is an argument is taken, and no other value may get it.
		jsondata.MapTexts(inSchemaOrder(step.tool, step.request.Arguments), func(text string) string {
			if strings.HasPrefix(text, secrets.PlaceholderStart) {
				harmless = append(harmless, text)
			}
			return text
		})
	}
	gate := secrets.NewGate(c.config.swaps, harmless, c.manifest.Redact)
	for _, step := range c.calls {
		exec.LearnArguments(gate, step.tool, step.request.Arguments)
	}
	return gate
}

// secretMocks gives the values that the secret keys have in mock mode.
func (c *config) secretMocks() (values []string) {
	for _, secret := range c.mockModeSecrets {
		values = append(values, secret.Real)
	}
	return values
}

// learnSecrets shows a gate all that the steps have come across. The last of them has the whole of the config.
func learnSecrets(steps []*call) *secrets.Gate {
	last := steps[len(steps)-1]
	gate := last.newGate()
	for _, name := range slices.Sorted(maps.Keys(last.options.Set)) {
		gate.LearnValue(name, last.options.Set[name])
	}
	for _, step := range steps {
		// Concurrent answers come in any order, and their placeholders are numbered.
		for _, exchange := range inStableOrder(step.exchanges) {
			recording.Learn(gate, exchange)
		}
		if step.keepsEvidence() {
			exec.LearnResult(gate, &step.result)
		}
	}
	if last.options.Live && last.keepsEvidence() {
		for _, step := range steps {
			step.learnReplacedBefore(gate)
		}
	}
	return gate
}

func inStableOrder(unsorted []*recording.Exchange) []recording.Exchange {
	exchanges := recording.InOrder(unsorted)
	for start := 0; start < len(exchanges); start++ {
		end := start
		for end < len(exchanges) && exchanges[end].Concurrent {
			end++
		}
		slices.SortStableFunc(exchanges[start:end], func(a, b recording.Exchange) int {
			return cmp.Or(strings.Compare(a.Request.URL.RequestURI(), b.Request.URL.RequestURI()),
				bytes.Compare(a.Request.Body, b.Request.Body))
		})
		start = max(start, end-1)
	}
	return exchanges
}

// hiderFor gives what hides the secrets of a request in a message about it.
func (c *call) hiderFor(request mockhttp.Request) func(string) string {
	gate := c.newGate()
	for _, exchange := range c.exchanges {
		recording.Learn(gate, *exchange)
	}
	recording.Learn(gate, recording.Exchange{Request: request, Headers: http.Header{}})
	return c.config.mask.With(gate.Learnt()...).Text
}
