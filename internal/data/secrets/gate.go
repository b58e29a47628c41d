package secrets

import (
	"maps"
	"net/http"
	"net/url"
	"slices"
	"strings"
	"unicode/utf8"

	"toolkit/internal/data/jsondata"
)

// Gate finds the credentials in what is about to be stored or reported, and gives each a placeholder. Show it
// everything first, and then apply its Swaps, since a value may be named as a credential only where it comes last.
// It is not safe for concurrent use, though its Swaps are.
type Gate struct {
	config Swaps
	// covered hides the values that need no placeholder: secrets of config, and mock values.
	covered Swaps
	scanner scanner
	learnt  []Swap
	// places gives the place in learnt of each value that has been judged, or -1 if it is not to be learnt.
	places map[string]int
	// counts has the number of placeholders of each name, and mocks all those that are taken.
	counts map[string]int
	mocks  map[string]bool
	// swaps is nil when something has been learnt since it was made.
	swaps       Swaps
	hasSuspects bool
}

// NewGate starts from the swaps for config. Harmless are mock values, which are never replaced. Redact holds the
// manifest's record.redact.
func NewGate(config Swaps, harmless, redact []string) *Gate {
	g := &Gate{config: config, places: map[string]int{}, counts: map[string]int{}, mocks: map[string]bool{}}
	g.scanner = newScanner(g, redact)
	covered := slices.Clone(harmless)
	for _, value := range harmless {
		g.mocks[value] = true
	}
	for _, swap := range config {
		g.places[swap.Real], g.places[swap.Mock], g.mocks[swap.Mock] = -1, -1, true
		if !swap.Plain {
			covered = append(covered, swap.Real, swap.Mock)
		}
	}
	g.covered = NewMask(covered...)
	return g
}

// LearnText looks through a body, a result, a log or a message.
func (g *Gate) LearnText(text string) { g.scanner.scan(text, nil) }

// LearnValue looks through decoded JSON, or a field of a form. The name may be "".
func (g *Gate) LearnValue(name string, value any) {
	f := g.scanner.enter(nil, name)
	if text, isText := value.(string); isText {
		g.scanner.value(f, text, quoted)
		return
	}
	g.scanner.scanValue(string(jsondata.Encode(value)), f)
}

// LearnSecret takes a value that is known to be a credential.
func (g *Gate) LearnSecret(name, value string) { g.learn(finding{name: name, value: value}) }

// LearnHeaders looks through those of a request or a response, with their cookies.
func (g *Gate) LearnHeaders(headers http.Header) {
	for _, name := range slices.Sorted(maps.Keys(headers)) {
		for _, value := range headers[name] {
			g.scanner.inRedirect = strings.EqualFold(name, "Location") || strings.EqualFold(name, "Refresh")
			g.LearnValue(name, value)
		}
	}
	g.scanner.inRedirect = false
}

// LearnURL looks through an address.
func (g *Gate) LearnURL(address *url.URL) {
	if address == nil {
		return
	}
	whole := *address
	whole.RawQuery = ""
	g.LearnText(whole.String())
	g.scanner.form(address.RawQuery, nil, inQuery)
}

// Swaps gives those for config, and one for each value that has been learnt.
func (g *Gate) Swaps() Swaps {
	if g.swaps == nil {
		g.swaps = g.config.With(g.learnt...)
	}
	// Callers filter the list in place.
	return slices.Clone(g.swaps)
}

// Learnt gives the swaps that are not for config.
func (g *Gate) Learnt() Swaps { return Swaps(nil).With(g.learnt...) }

// HasSuspects reports whether anything was learnt, or had a credential's name though its value was too plain to be
// learnt. It is for a caller that loses little by dropping what it has shown.
func (g *Gate) HasSuspects() bool { return g.hasSuspects || len(g.learnt) > 0 }

// Hide replaces the credentials that a text shows by itself.
func Hide(text string) string {
	g := NewGate(nil, nil, nil)
	g.LearnText(text)
	return g.Learnt().Text(text)
}

// finding is a value to replace.
type finding struct {
	name, value string
	// field is the name that stands just before the value, if that is not name.
	field                string
	isNumber, isRedacted bool
}

func (g *Gate) learn(found finding) {
	value := strings.TrimSpace(found.value)
	place, isJudged := g.places[value]
	if !isJudged {
		// Replacing a stray quote or bracket would break the text around it.
		isPunctuation := len(value) < 4 && strings.Trim(value, "\"'\\<>=:;,&()[]{}") == ""
		if isPunctuation || g.isCovered(value, found.isRedacted) {
			return
		}
		// A copy lets go of the body that the value was cut from.
		value, place = strings.Clone(value), len(g.learnt)
		name := placeholderName(found.name)
		g.places[value] = place
		g.learnt = append(g.learnt, Swap{
			Key: name, Real: value, Mock: g.newPlaceholder(name, value, found.isNumber), Absent: true, fields: ",",
		})
	}
	if place < 0 {
		return
	}
	swap := &g.learnt[place]
	if found.isNumber && !isNumberPlaceholder(swap.Mock) {
		swap.Mock = g.newPlaceholder(swap.Key, value, true)
	}
	swap.reach = max(swap.reach, reachOf(value, found.isRedacted))
	for _, name := range []string{found.name, found.field} {
		if swap.reach != inItsField || name == "" {
			continue
		}
		if folded := fold(name); !strings.Contains(swap.fields, ","+folded+",") {
			swap.fields += folded + ","
		}
		// So many names would be slow to search, and may as well be all.
		if len(swap.fields) > 64*maxName {
			swap.reach = asWord
		}
	}
	g.swaps = nil
}

// isCovered reports whether nothing secret is left of a value once config, mock values and placeholders are out.
func (g *Gate) isCovered(value string, isRedacted bool) bool {
	rest := hidePlaceholders(g.covered.Value(value))
	if !strings.Contains(rest, Hidden) {
		return rest == ""
	}
	if isRedacted {
		return strings.Trim(rest, "* ") == ""
	}
	for part := range strings.FieldsFuncSeq(rest, func(r rune) bool { return strings.ContainsRune("* :", r) }) {
		if isTokenLike(part) {
			return false
		}
	}
	return true
}

// reachOf judges how likely a value is to occur by chance.
func reachOf(value string, isRedacted bool) reach {
	length := utf8.RuneCountInString(value)
	isNumber := strings.Trim(value, "-.0123456789") == ""
	switch {
	case isRedacted && (length == 1 || isNumber && length < 4):
		return inItsField
	case isRedacted && (IsShort(value) || isNumber || !strings.ContainsAny(value, "@0123456789")):
		return asWord
	case isPlainWord(value) || length < 5 || isNumber && length < 6:
		return inItsField
	case IsShort(value) || isNumber || !hasDigit(value) && length <= 20 && kindOf(value) >= likely:
		return asWord
	}
	return anywhere
}
