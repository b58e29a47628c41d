// Package mockhttp answers HTTP requests from a toolkit's mocks.
package mockhttp

import (
	"bytes"
	"cmp"
	"compress/gzip"
	"fmt"
	"maps"
	"net/http"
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
	endpoint, parts := Address(request.URL), request.parse()
	for i := range mocks {
		want := mocks[i].Request
		if (want.URL == nil || Address(want.URL) == endpoint) && hasAll(parts.query, want.Query) &&
			len(differences(want, parts)) == 0 {
			return &mocks[i]
		}
	}
	return nil
}

// hasAll rules most mocks out before any difference is put into words.
func hasAll(got, want url.Values) bool {
	for name, values := range want {
		if !slices.Equal(got[name], values) {
			return false
		}
	}
	return true
}

// Replay gives out the mocks' answers during one call.
type Replay map[*spec.Mock]int

// Next returns a mock's next answer.
func (r Replay) Next(mock *spec.Mock) spec.MockResponse {
	used := min(r[mock], len(mock.Later))
	r[mock]++
	if used == 0 {
		return mock.Response
	}
	return mock.Later[used-1]
}

// Nearest returns the mock that comes closest, or nil if there are none, and what sets it apart.
func Nearest(mocks []spec.Mock, request Request) (nearest *spec.Mock, reasons []string) {
	best, parts := 0, request.parse()
	for i := range mocks {
		found := differences(mocks[i].Request, parts)
		distance := 0
		var texts []string
		for _, d := range found {
			distance += d.weight * (1 + levenshtein.ComputeDistance(shorten(d.want), shorten(d.got)))
			texts = append(texts,
				fmt.Sprintf("%s: the mock has %s, the request has %s", d.part, shorten(d.want), shorten(d.got)))
		}
		if nearest == nil || distance < best {
			nearest, reasons, best = &mocks[i], texts, distance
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
		differ("url", Address(want.URL), Address(got.URL), 100)
	}
	for _, name := range slices.Sorted(maps.Keys(want.Query)) {
		differ("query "+name, quoteAll(want.Query[name]), quoteAll(got.query[name]), 1)
	}
	for _, name := range slices.Sorted(maps.Keys(want.Form)) {
		differ("form "+name, quoteAll(want.Form[name]), quoteAll(got.form[name]), 1)
	}
	for _, name := range slices.Sorted(maps.Keys(want.Headers)) {
		differ("header "+name, quoteAll(want.Headers[name]), quoteAll(got.Headers[name]), 1)
	}
	if want.Body != nil {
		differ("body", *want.Body, string(got.Body), 1)
	}
	if want.JSON != nil {
		if wanted, _ := jsondata.Decode(want.JSON); !got.isJSON || jsondata.Subset(wanted, got.json) != nil {
			differ("json", string(want.JSON), string(got.Body), 1)
		}
	}
	return found
}

// Address spells a URL without its query, in one way for all the ways that mean the same.
func Address(u *url.URL) string {
	host := strings.TrimSuffix(strings.ToLower(u.Host), map[string]string{"http": ":80", "https": ":443"}[u.Scheme])
	return u.Scheme + "://" + host + cmp.Or(u.Path, "/")
}

func quoteAll(values []string) string {
	quoted := make([]string, len(values))
	for i, value := range values {
		quoted[i] = strconv.Quote(value)
	}
	return strings.Join(quoted, ", ")
}

// Wire gives the headers and body that a server would send for the response.
func Wire(response spec.MockResponse, method string) (http.Header, []byte) {
	headers, body := response.Headers.Clone(), response.Body
	if headers.Get("Content-Encoding") == "gzip" {
		body = Gzip(body)
	} else {
		headers.Del("Content-Encoding")
	}
	if response.Status == http.StatusNoContent || response.Status == http.StatusNotModified {
		body = nil
	}
	headers.Del("Transfer-Encoding")
	headers.Del("Connection")
	if method != http.MethodHead || headers.Get("Content-Length") == "" {
		headers.Set("Content-Length", strconv.Itoa(len(body)))
	}
	if method == http.MethodHead {
		body = nil
	}
	return headers, body
}

// Gzip compresses a body.
func Gzip(body []byte) []byte {
	var packed bytes.Buffer
	writer := gzip.NewWriter(&packed)
	_, _ = writer.Write(body) // Writing to memory cannot fail.
	_ = writer.Close()
	return packed.Bytes()
}
