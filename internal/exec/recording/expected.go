package recording

import (
	"fmt"
	"maps"
	"net/http"
	"slices"
	"strings"

	"toolkit/internal/data/jsondata"
	"toolkit/internal/exec/mockhttp"
	"toolkit/spec"
)

// Expected gives a recording's requests as a case's expect.requests holds them, or nil if they only read.
func Expected(mocks []spec.Mock) (requests []any) {
	if !slices.ContainsFunc(mocks, func(mock spec.Mock) bool { return MayChange(mock.Request.Method) }) {
		return nil
	}
	for _, mock := range mocks {
		request := mock.Request
		request.Credentials = nil
		request.Headers, request.Free = request.Headers.Clone(), maps.Clone(request.Free)
		maps.DeleteFunc(request.Headers, func(name string, _ []string) bool {
			_, isFree := request.Free[mockhttp.Within("headers", name)]
			return isFree || name == "Accept" || name == "Content-Type"
		})
		maps.DeleteFunc(request.Free, func(field string, _ []string) bool { return strings.HasPrefix(field, "headers") })
		requests = append(requests, spec.Object(writtenRequest(request)))
	}
	return requests
}

// MayChange reports whether a request with the method may change something.
func MayChange(method string) bool { return method != http.MethodGet && method != http.MethodHead }

// FreeIssuedIDs gives a copy of the mocks in which an id that an earlier answer issued is free, since a live run gets
// another. It is for expect.requests: the recording still holds the tool to the id.
func FreeIssuedIDs(mocks []spec.Mock, arguments string) []spec.Mock {
	wordsOf := func(text string) []string {
		return strings.FieldsFunc(text, func(r rune) bool { return strings.ContainsRune(" \t\r\n\"'<>{}[],:/?&=", r) })
	}
	mocks, given, issued := slices.Clone(mocks), wordsOf(arguments), map[string]bool{}
	for i, mock := range mocks {
		free := map[string][]string{}
		maps.Copy(free, mock.Request.Free)
		for field, value := range valuesOf(mock.Request) {
			if field == "url" {
				steps := slices.DeleteFunc(strings.Split(fmt.Sprint(value), "/")[3:], func(s string) bool { return !issued[s] })
				if steps = append(steps, mock.Request.Free[field]...); len(steps) > 0 {
					free[field] = slices.Compact(slices.Sorted(slices.Values(steps)))
				}
			} else if issued[strings.Trim(string(jsondata.Encode(value)), `"`)] {
				free[field] = nil
			}
		}
		if len(free) > 0 {
			mocks[i].Request.Free = free
		}
		for _, word := range wordsOf(textIn(mock.Response.Body) + " " + mock.Response.Headers.Get("Location")) {
			issued[word] = issued[word] || strings.ContainsAny(word, "0123456789") && !slices.Contains(given, word)
		}
	}
	return mocks
}
