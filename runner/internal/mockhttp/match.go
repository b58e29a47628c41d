// Package mockhttp answers HTTP requests from a toolkit's mocks.
package mockhttp

import (
	"cmp"
	"fmt"
	"maps"
	"net/url"
	"slices"
	"strconv"
	"strings"

	"github.com/agnivade/levenshtein"

	"toolkit/internal/data/jsondata"
	"toolkit/spec"
)

// Match returns the first mock that fits the request, or nil.
func Match(mocks []spec.Mock, request Request) *spec.Mock {
	parsed := request.parse()
	for i := range mocks {
		want := mocks[i].Request
		// The address and query rule most mocks out before any difference is put into words.
		sameAddress := want.URL == nil || Address(want.URL) == parsed.address
		if sameAddress && hasAll(parsed.query, want.Query) && len(differences(want, parsed)) == 0 {
			return &mocks[i]
		}
	}
	return nil
}

func hasAll(got, want url.Values) bool {
	for name, values := range want {
		if !slices.Equal(got[name], values) {
			return false
		}
	}
	return true
}

// Nearest returns the mock that comes closest, or nil if there are none, and what sets it apart.
func Nearest(mocks []spec.Mock, request Request) (nearest *spec.Mock, reasons []string) {
	parsed := request.parse()
	shortest := 0
	for i := range mocks {
		distance := 0
		var texts []string
		for _, d := range differences(mocks[i].Request, parsed) {
			want, got := shorten(d.want), shorten(d.got)
			distance += d.weight * (1 + levenshtein.ComputeDistance(want, got))
			texts = append(texts, fmt.Sprintf("%s: the mock has %s, the request has %s", d.part, want, got))
		}
		if nearest == nil || distance < shortest {
			nearest, reasons, shortest = &mocks[i], texts, distance
		}
	}
	return nearest, reasons
}

func shorten(text string) string {
	if runes := []rune(text); len(runes) > 300 {
		return string(runes[:300]) + "…"
	}
	return cmp.Or(text, "none")
}

// difference is a part in which a request is not what a mock states. Nearest multiplies its size by the weight.
type difference struct {
	part, want, got string
	weight          int
}

func differences(want spec.MockRequest, got parsedRequest) (found []difference) {
	differ := func(part, want, got string, weight int) {
		if want != got {
			found = append(found, difference{part, want, got, weight})
		}
	}
	if want.Method != "" {
		differ("method", want.Method, strings.ToUpper(got.Method), 10)
	}
	if want.URL != nil {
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
