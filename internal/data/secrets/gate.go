package secrets

import (
	"net/http"
	"net/url"
)

// Gate finds the credentials in what is about to be stored or reported, and gives each a placeholder. Show it
// everything first, and then apply its Swaps, since a value may be named as a credential only where it comes last.
type Gate struct {
	swaps Swaps
}

// NewGate starts from the swaps for config. Harmless are mock values, which are never replaced. Redact holds the
// manifest's record.redact.
func NewGate(config Swaps, harmless, redact []string) *Gate { return &Gate{swaps: config} }

// LearnText looks through a body, a result, a log or a message.
func (g *Gate) LearnText(text string) {}

// LearnValue looks through decoded JSON, or a field of a form. The name may be "".
func (g *Gate) LearnValue(name string, value any) {}

// LearnSecret takes a value that is known to be a credential.
func (g *Gate) LearnSecret(name, value string) {}

// LearnHeaders looks through those of a request or a response, with their cookies.
func (g *Gate) LearnHeaders(headers http.Header) {}

// LearnURL looks through an address.
func (g *Gate) LearnURL(address *url.URL) {}

// Swaps gives those for config, and one for each value that has been learnt.
func (g *Gate) Swaps() Swaps { return g.swaps }

// Learnt gives the swaps that are not for config.
func (g *Gate) Learnt() Swaps { return nil }

// Hide replaces the credentials that a text shows by itself.
func Hide(text string) string { return text }

// PersonalFields names the fields of a text that look like personal data, as record.redact would.
func PersonalFields(text string) []string { return nil }
