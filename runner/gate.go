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
	"toolkit/spec"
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

// learnReplacedBefore takes whatever now stands where a stored answer or result has a placeholder, even if it does
// not look like a secret this time.
func (c *call) learnReplacedBefore(gate *secrets.Gate) {
	stored := slices.Concat(c.recording, c.mocks)
	for _, exchange := range c.exchanges {
		request, err := recording.Scrub(exchange.Request, gate.Swaps())
		if old := mockhttp.StandIn(stored, request); err == nil && old != nil {
			learnAtPlaceholders(gate, old.Response.Body, recording.Body(*exchange))
			for _, name := range slices.Sorted(maps.Keys(old.Response.Headers)) {
				learnAtPlaceholder(gate, old.Response.Headers.Get(name), exchange.Headers.Get(name))
			}
		}
	}
	result := []byte(c.result.Output)
	if bytes.HasPrefix(result, []byte(`"`)) {
		result = []byte(c.result.Text)
	}
	expect := c.request.Expect
	learnAtPlaceholders(gate, expect.JSON, result)
	if learnAtPlaceholders(gate, expect.Equals, result); expect.EqualsText != nil {
		learnAtPlaceholders(gate, []byte(*expect.EqualsText), result)
	}
}

func learnAtPlaceholders(gate *secrets.Gate, stored, now []byte) {
	if !bytes.Contains(stored, []byte(secrets.PlaceholderStart)) || jsondata.CheckSize(now) != nil {
		return
	}
	before, wasJSON := jsondata.Decode(stored)
	after, isJSON := jsondata.Decode(now)
	if !wasJSON || !isJSON {
		before, after = string(stored), string(now)
	}
	learnAtPlaceholder(gate, before, after)
}

func learnAtPlaceholder(gate *secrets.Gate, stored, now any) {
	switch stored := stored.(type) {
	case spec.Object:
		object, _ := now.(spec.Object)
		members := jsondata.Map(object)
		for _, member := range stored {
			learnAtPlaceholder(gate, member.Value, members[member.Key])
		}
	case []any:
		items, _ := now.([]any)
		for i := range min(len(stored), len(items)) {
			learnAtPlaceholder(gate, stored[i], items[i])
		}
	case string:
		text, _ := now.(string)
		if kind, isWhole := strings.CutPrefix(stored, secrets.PlaceholderStart); isWhole && !strings.Contains(kind, " ") {
			learnIfNew(gate, kind, text)
		}
		for _, pair := range (mockhttp.Change{Want: stored, Got: text}).Words() {
			// The word may end a sentence, and start with a name, as in token=VALUE.
			before, kind, hasPlaceholder := strings.Cut(strings.TrimRight(pair[0], "."), secrets.PlaceholderStart)
			if value, isAlike := strings.CutPrefix(strings.TrimRight(pair[1], "."), before); hasPlaceholder && isAlike {
				learnIfNew(gate, kind, value)
			}
		}
	}
}

// learnIfNew passes over another spelling of a value that has its placeholder already.
func learnIfNew(gate *secrets.Gate, name, value string) {
	if gate.Swaps().Value(value) == value {
		gate.LearnSecret(name, value)
	}
}

// masquerade lets a call with a real credential among its arguments use a recording, which has the placeholder.
type masquerade struct{ outward, back secrets.Swaps }

// disguised gives a request with placeholders for the call's secret arguments, and false if it holds none of them.
func (c *call) disguised(request mockhttp.Request) (mockhttp.Request, bool) {
	if c.masquerade == nil {
		c.masquerade = &masquerade{outward: c.newGate().Learnt()}
		for _, swap := range c.masquerade.outward {
			c.masquerade.back = c.masquerade.back.With(secrets.Swap{Key: swap.Key, Real: swap.Mock, Mock: swap.Real})
		}
	}
	if len(c.masquerade.outward) == 0 {
		return request, false
	}
	scrubbed, err := recording.Scrub(request, c.masquerade.outward)
	return scrubbed, err == nil
}

// unmasked puts the call's own arguments into an answer that repeats their placeholders.
func (m *masquerade) unmasked(response spec.MockResponse) spec.MockResponse {
	response.Body, response.Pieces = recording.ScrubBody(response.Body, m.back), slices.Clone(response.Pieces)
	for i, piece := range response.Pieces {
		response.Pieces[i] = []byte(m.back.Text(string(piece)))
	}
	return response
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
