package runner

import (
	"slices"

	"toolkit/internal/data/secrets"
	"toolkit/internal/exec/mockhttp"
	"toolkit/internal/exec/recording"
	"toolkit/spec"
)

// argumentSwaps let a call with a real credential among its arguments use a recording, which has the placeholder.
type argumentSwaps struct{ outward, back secrets.Swaps }

// withPlaceholders gives a request with placeholders for the call's secret arguments. It is false if it has none.
func (c *call) withPlaceholders(request mockhttp.Request) (mockhttp.Request, bool) {
	if c.argumentSwaps == nil {
		c.argumentSwaps = &argumentSwaps{outward: c.newGate().Learnt()}
		for _, swap := range c.argumentSwaps.outward {
			c.argumentSwaps.back = c.argumentSwaps.back.With(secrets.Swap{Key: swap.Key, Real: swap.Mock, Mock: swap.Real})
		}
	}
	if len(c.argumentSwaps.outward) == 0 {
		return request, false
	}
	scrubbed, err := recording.Scrub(request, c.argumentSwaps.outward)
	return scrubbed, err == nil
}

// withArguments puts the call's own arguments into an answer that repeats their placeholders.
func (m *argumentSwaps) withArguments(response spec.MockResponse) spec.MockResponse {
	response.Body, response.Pieces = recording.ScrubBody(response.Body, m.back), slices.Clone(response.Pieces)
	for i, piece := range response.Pieces {
		response.Pieces[i] = []byte(m.back.Text(string(piece)))
	}
	return response
}
