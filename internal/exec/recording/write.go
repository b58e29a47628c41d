package recording

import (
	"bytes"
	"cmp"
	"encoding/json"
	"fmt"
	"maps"
	"slices"
	"strings"
	"testing/fstest"
	"unicode/utf8"

	"toolkit/internal/base/bounded"
	"toolkit/internal/data/jsondata"
	"toolkit/internal/data/yamledit"
	"toolkit/internal/exec/mockhttp"
	"toolkit/spec"
)

// File gives the text of a case's recording.
func File(mocks []spec.Mock) []byte {
	var items []string
	for _, mock := range mocks {
		items = append(items, strings.Join(yamledit.Item(item(mock, writtenRequest(mock.Request))), "\n")+"\n")
	}
	return []byte("# The exchanges of one case, in order. Renew them with: toolkit test --record\n" +
		cmp.Or(strings.Join(items, "\n"), "[]\n"))
}

func item(mock spec.Mock, request yamledit.Expanded) yamledit.Expanded {
	key, value := responses(mock)
	entry := spec.Object{{Key: "request", Value: request}}
	if mock.Concurrent {
		entry = entry.With("concurrent", true)
	}
	if mock.BaseURL != "" {
		entry = entry.With("base_url", mock.BaseURL)
	}
	return yamledit.Expanded(entry.With(key, value))
}

func responses(mock spec.Mock) (key string, value any) {
	var all []any
	for _, response := range answersOf(mock) {
		written, _, _ := writtenResponse(response) // Make has refused those that cannot be written.
		all = append(all, written)
	}
	if len(all) == 1 {
		return "response", all[0]
	}
	return "responses", all
}

func answersOf(mock spec.Mock) []spec.MockResponse {
	return append([]spec.MockResponse{mock.Response}, mock.Later...)
}

func writtenRequest(request spec.MockRequest) yamledit.Expanded {
	fields := mockhttp.Fields(request)
	var free []any
	for _, field := range slices.Sorted(maps.Keys(request.Free)) {
		if varying := request.Free[field]; varying == nil {
			free = append(free, field)
		} else {
			free = append(free, mockhttp.WithValues(nil, "free", map[string][]string{field: varying}).Get("free"))
		}
	}
	if free != nil {
		fields = fields.With("free", free)
	}
	return yamledit.Expanded(fields)
}

// writtenResponse returns the most readable form of a response that gives back the very same bytes, and what is read
// from that.
func writtenResponse(response spec.MockResponse) (yamledit.Expanded, spec.MockResponse, error) {
	head := func(impliedType string) spec.Object {
		kept := response.Headers.Clone()
		if kept.Get("Content-Type") == impliedType {
			kept.Del("Content-Type")
		}
		return mockhttp.WithValues(spec.Object{{Key: "status", Value: response.Status}}, "headers", kept)
	}
	body, plain := response.Body, head("text/plain; charset=utf-8")
	var forms []spec.Object
	switch {
	case response.Pieces != nil:
		var pieces []any
		for _, piece := range response.Pieces {
			pieces = append(pieces, textOrBytes(piece))
		}
		forms = append(forms, plain.With("pieces", pieces))
	case json.Valid(body) && utf8.Valid(body) && bytes.ContainsAny(body, "{[") && bounded.IsWritable(body):
		data, _ := jsondata.Decode(body)
		forms = append(forms, head("application/json").With("json", data))
		if styles := jsonStyles(body); styles != nil {
			forms[0] = forms[0].With("json_style", styles)
		}
	}
	if len(body) > 0 {
		plain = plain.With("body", textOrBytes(body))
	}
	var err error
	for _, form := range append(forms, plain) {
		var mock spec.Mock
		mock, err = readBack(nil, form)
		if err == nil && bytes.Equal(mock.Response.Body, body) {
			return yamledit.Expanded(form), mock.Response, nil
		}
	}
	return nil, response, fmt.Errorf("its answer cannot be written as a mock: %w", cmp.Or(err, yamledit.ErrLayout))
}

func textOrBytes(body []byte) any {
	if !mockhttp.IsText(body) {
		return body
	}
	return string(body)
}

// readRequest gives the exact request that is read from its fields, once they are written.
func readRequest(fields spec.Object) (spec.MockRequest, error) {
	mock, err := readBack(fields, nil)
	return mock.Request, err
}

func readBack(request, response spec.Object) (spec.Mock, error) {
	text := strings.Join(yamledit.Item(yamledit.Expanded{
		{Key: "request", Value: yamledit.Expanded(request)}, {Key: "response", Value: yamledit.Expanded(response)},
	}), "\n")
	mocks, err := spec.ReadRecording(fstest.MapFS{"new.yaml": {Data: []byte(text + "\n")}}, "new.yaml")
	if err != nil {
		return spec.Mock{}, err
	}
	return mocks[0], nil
}
