package runner

import (
	"bytes"
	"maps"
	"slices"
	"strings"

	"toolkit/internal/data/jsondata"
	"toolkit/internal/data/secrets"
	"toolkit/internal/exec/mockhttp"
	"toolkit/internal/exec/recording"
	"toolkit/spec"
)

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
