// Package mockhttp answers HTTP requests from a toolkit's mocks.
package mockhttp

import (
	"bytes"
	"cmp"
	"compress/gzip"
	"encoding/json"
	"fmt"
	"maps"
	"net/http"
	"net/url"
	"reflect"
	"slices"
	"strconv"
	"strings"

	"github.com/agnivade/levenshtein"

	"toolkit/spec"
)

// Request is what a tool sent.
type Request struct {
	Method  string
	URL     *url.URL
	Headers http.Header
	Body    []byte
}

// Match returns the first mock that fits the request, or nil.
func Match(mocks []spec.Mock, request Request) *spec.Mock {
	for i := range mocks {
		if len(differences(mocks[i].Request, request)) == 0 {
			return &mocks[i]
		}
	}
	return nil
}

// Nearest returns the mock that comes closest, or nil if there are none, and what sets it apart.
func Nearest(mocks []spec.Mock, request Request) (nearest *spec.Mock, reasons []string) {
	best := 0
	for i := range mocks {
		found := differences(mocks[i].Request, request)
		distance := 0
		var texts []string
		for _, d := range found {
			distance += d.weight * (1 + levenshtein.ComputeDistance(shorten(d.want), shorten(d.got)))
			texts = append(texts, fmt.Sprintf("%s: the mock has %s, the request has %s", d.part, shorten(d.want), shorten(d.got)))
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

func differences(want spec.MockRequest, got Request) (found []difference) {
	differ := func(part, want, got string, weight int) {
		if want != got {
			found = append(found, difference{part, want, got, weight})
		}
	}
	if want.Method != "" {
		differ("method", want.Method, strings.ToUpper(got.Method), 10)
	}
	if want.URL != nil {
		differ("url", address(want.URL), address(got.URL), 100)
	}
	query := got.URL.Query()
	for _, name := range slices.Sorted(maps.Keys(want.Query)) {
		differ("query "+name, quoteAll(want.Query[name]), quoteAll(query[name]), 1)
	}
	for _, name := range slices.Sorted(maps.Keys(want.Headers)) {
		differ("header "+name, quoteAll(want.Headers[name]), quoteAll(got.Headers[name]), 1)
	}
	if want.Body != nil {
		differ("body", *want.Body, string(got.Body), 1)
	}
	if want.JSON != nil {
		var wanted, sent any
		if json.Unmarshal(want.JSON, &wanted) != nil || json.Unmarshal(got.Body, &sent) != nil || !isSubset(wanted, sent) {
			differ("json", string(want.JSON), string(got.Body), 1)
		}
	}
	return found
}

// address spells a URL without its query, in one way for all the ways that mean the same.
func address(u *url.URL) string {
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

// isSubset lets objects have more keys than were asked for.
func isSubset(want, got any) bool {
	switch w := want.(type) {
	case map[string]any:
		g, ok := got.(map[string]any)
		for key, value := range w {
			if other, present := g[key]; !present || !isSubset(value, other) {
				return false
			}
		}
		return ok
	case []any:
		g, ok := got.([]any)
		return ok && slices.EqualFunc(w, g, isSubset)
	}
	return reflect.DeepEqual(want, got)
}

// Wire gives the headers and body that a server would send for the response.
func Wire(response spec.MockResponse, method string) (http.Header, []byte) {
	headers, body := response.Headers.Clone(), response.Body
	if headers.Get("Content-Encoding") == "gzip" {
		var packed bytes.Buffer
		writer := gzip.NewWriter(&packed)
		_, _ = writer.Write(body) // Writing to memory cannot fail.
		_ = writer.Close()
		body = packed.Bytes()
	} else {
		headers.Del("Content-Encoding")
	}
	if response.Status == http.StatusNoContent || response.Status == http.StatusNotModified {
		body = nil
	}
	headers.Del("Transfer-Encoding")
	headers.Del("Connection")
	headers.Set("Content-Length", strconv.Itoa(len(body)))
	if method == http.MethodHead {
		body = nil
	}
	return headers, body
}
