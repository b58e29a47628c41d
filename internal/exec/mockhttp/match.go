// Package mockhttp answers HTTP requests from a toolkit's mocks.
package mockhttp

import (
	"cmp"
	"fmt"
	"maps"
	"net/http"
	"net/url"
	"slices"
	"strconv"
	"strings"
	"unicode/utf8"

	"github.com/agnivade/levenshtein"

	"toolkit/internal/data/jsondata"
	"toolkit/spec"
)

// Match returns the first mock that fits the request, or nil. One that needs a * to fit gives way to a later one that
// spells out more of the URL, since a recorded path may hold a real *, as in /logs-*/_search.
func Match(mocks []spec.Mock, request Request) (found *spec.Mock) {
	parsed := request.parse()
	for i := range mocks {
		want := mocks[i].Request
		if found != nil && spelledOut(want.URL) <= spelledOut(found.Request.URL) {
			continue
		}
		if !parsed.fits(want) {
			continue
		}
		found = &mocks[i]
		if want.URL == nil || want.Exact || Address(want.URL) == parsed.address {
			break
		}
	}
	return found
}

func (r parsedRequest) fits(want spec.MockRequest) bool {
	// The address and query rule most mocks out before any difference is put into words.
	mayFit := want.Free != nil || r.isAt(want.URL) && hasAll(r.query, want.Query)
	return mayFit && len(differences(want, r)) == 0
}

// Fits reports whether a request is what a mock's request states.
func Fits(want spec.MockRequest, request Request) bool { return request.parse().fits(want) }

// StandIn returns the mock for the request's method and address that differs least from it, or nil. Mocks of errors
// come last.
func StandIn(mocks []spec.Mock, request Request) (found *spec.Mock) {
	const errorCost = 1000
	parsed := request.parse()
	lowest := 0
	for i, mock := range mocks {
		want := mock.Request
		if want.URL == nil || !parsed.isAt(want.URL) || want.Method != "" && want.Method != request.Method {
			continue
		}
		cost := len(differences(want, parsed))
		if mock.Response.Status >= http.StatusBadRequest {
			cost += errorCost
		}
		if found == nil || cost < lowest {
			found, lowest = &mocks[i], cost
		}
	}
	return found
}

// isAt reports whether a mock's URL, which may be nil, covers the request. A * in its path is any text.
func (r parsedRequest) isAt(want *url.URL) bool {
	if want == nil {
		return true
	}
	if !strings.Contains(want.Path, "*") {
		return Address(want) == r.address
	}
	parts := strings.Split(Address(want), "*")
	rest, fits := strings.CutPrefix(r.address, parts[0])
	for i := 1; fits && i < len(parts)-1; i++ {
		_, rest, fits = strings.Cut(rest, parts[i])
	}
	return fits && strings.HasSuffix(rest, parts[len(parts)-1])
}

func spelledOut(u *url.URL) int {
	if u == nil {
		return 0
	}
	return len(u.Path) - strings.Count(u.Path, "*")
}

func hasAll(got, want url.Values) bool {
	for name, values := range want {
		if !slices.Equal(got[name], values) {
			return false
		}
	}
	return true
}

// Nearest returns the mock that comes closest, or nil if there are none, and what sets it apart. The noun is
// what the reasons call a mock. Values go through hide before they are cut short, which could leave half a secret.
func Nearest(
	mocks []spec.Mock, request Request, noun string, hide func(string) string,
) (nearest *spec.Mock, reasons []string) {
	parsed := request.parse()
	shortest := 0
	for i := range mocks {
		distance := 0
		var texts []string
		for _, d := range differences(mocks[i].Request, parsed) {
			want, got := shorten(hide(d.want), hide(d.got))
			distance += d.weight * (1 + levenshtein.ComputeDistance(want, got))
			texts = append(texts, fmt.Sprintf("%s: %s has %s, the request has %s", d.part, noun, want, got))
		}
		if nearest == nil || distance < shortest {
			nearest, reasons, shortest = &mocks[i], texts, distance
		}
	}
	if len(reasons) > maxReasons {
		reasons = append(reasons[:maxReasons], fmt.Sprintf("and %d more", len(reasons)-maxReasons))
	}
	return nearest, reasons
}

const maxReasons, maxShown = 10, 300

// shorten cuts two long texts down to the part in which they first differ.
func shorten(want, got string) (string, string) {
	same := 0
	for same < min(len(want), len(got)) && want[same] == got[same] {
		same++
	}
	cut := func(text string) string {
		if same > maxShown*3/4 {
			text = "…" + text[same-maxShown/4:]
		}
		if utf8.RuneCountInString(text) > maxShown {
			text = fmt.Sprintf("%.*s…", maxShown, text)
		}
		return cmp.Or(strings.ToValidUTF8(text, ""), "none")
	}
	return cut(want), cut(got)
}

// difference is a part in which a request is not what a mock states. Nearest multiplies its size by the weight.
type difference struct {
	part, want, got string
	weight          int
}

func differences(want spec.MockRequest, got parsedRequest) (found []difference) {
	if want.Exact || want.Free != nil || len(want.SHA256)+len(want.Credentials) > 0 {
		for _, change := range changes(want, got) {
			found = append(found, change.inWords())
		}
		return found
	}
	differ := func(part, want, got string, weight int) {
		if want != got {
			found = append(found, difference{part, want, got, weight})
		}
	}
	if want.Method != "" {
		differ("method", want.Method, strings.ToUpper(got.Method), 10)
	}
	if !got.isAt(want.URL) {
		differ("url", Address(want.URL), got.address, 100)
	}
	differInFields := func(part string, want, got map[string][]string) {
		for _, name := range slices.Sorted(maps.Keys(want)) {
			differ(part+" "+name, quoteAll(want[name]), quoteAll(got[name]), 1)
		}
	}
	differInFields("query", want.Query, got.query)
	differInFields("form", want.Form, got.form)
	differInFields("header", want.Headers, got.Headers)
	if want.Body != nil {
		differ("body", *want.Body, string(got.Body), 1)
	}
	if want.JSON != nil {
		wanted, _ := jsondata.Decode(want.JSON)
		if !got.isJSON || jsondata.Subset(wanted, got.json) != nil {
			differ("json", string(want.JSON), string(got.Body), 1)
		}
	}
	return found
}

// Address spells a URL without its query, in one way for all the ways that mean the same.
func Address(u *url.URL) string {
	defaultPort := map[string]string{"http": ":80", "https": ":443"}[u.Scheme]
	host := strings.TrimSuffix(strings.ToLower(u.Host), defaultPort)
	return u.Scheme + "://" + host + cmp.Or(u.Path, "/")
}

func quoteAll(values []string) string {
	quoted := make([]string, len(values))
	for i, value := range values {
		quoted[i] = strconv.Quote(value)
	}
	return strings.Join(quoted, ", ")
}
