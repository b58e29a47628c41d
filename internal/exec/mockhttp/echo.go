package mockhttp

import (
	"bytes"
	"maps"
	"slices"
	"strings"
	"unicode"

	"toolkit/internal/base/words"
	"toolkit/internal/data/jsondata"
	"toolkit/spec"
)

// Echo makes recorded answers repeat the ids that a call has sent in free fields, as the server would. The zero Echo
// is ready for one call, or for the steps of one case.
type Echo struct {
	// ids holds each long id as it was recorded, followed by the one sent in its place.
	ids []string
}

// Answer gives a response for a request that has matched a mock's.
func (e *Echo) Answer(want spec.MockRequest, request Request, response spec.MockResponse) spec.MockResponse {
	var short []Change
	if want.Free != nil {
		want.Free = maps.Clone(want.Free)
		maps.DeleteFunc(want.Free, func(_ string, varying []string) bool { return !slices.Contains(varying, AnyOrder) })
		for _, change := range Changes(want, request) {
			for _, pair := range change.Words() {
				if isGeneratedID(pair[0]) && !slices.Contains(e.ids, pair[0]) {
					e.ids = append(e.ids, pair[:]...)
				}
			}
			if key := change.topKey(); slices.Contains(words.Split(key), "id") || key == "nonce" {
				short = append(short, change)
			}
		}
	}
	if len(e.ids)+len(short) == 0 {
		return response
	}
	replacer := strings.NewReplacer(e.ids...)
	rewrite := func(body []byte) []byte { return []byte(replacer.Replace(string(withIDs(body, short)))) }
	response.Body, response.Headers = rewrite(response.Body), response.Headers.Clone()
	response.Pieces = slices.Clone(response.Pieces)
	for i, piece := range response.Pieces {
		response.Pieces[i] = rewrite(piece)
	}
	for _, values := range response.Headers {
		for i, value := range values {
			values[i] = replacer.Replace(value)
		}
	}
	return response
}

// AsRecorded puts the recorded ids back into a result, so that it is the same in every run.
func (e *Echo) AsRecorded(text string) string {
	if len(e.ids) == 0 {
		return text
	}
	reversed := slices.Clone(e.ids)
	slices.Reverse(reversed)
	return strings.NewReplacer(reversed...).Replace(text)
}

// isGeneratedID is false for a date or a number, which an answer may also hold for another reason.
func isGeneratedID(word string) bool {
	isHexLetter := func(r rune) bool { return unicode.IsLetter(r) && r != 'T' && r != 'Z' }
	return len(word) >= 8 && !strings.Contains(word, ":") && strings.ContainsFunc(word, isHexLetter) &&
		(len(word) >= 16 || strings.ContainsFunc(word, unicode.IsDigit))
}

// topKey gives the key of a field of the JSON body itself, or of an item of a batch. It is "" for any other.
func (c Change) topKey() string {
	parent, key, _ := strings.Cut(c.Field, ".")
	if !strings.HasPrefix(parent, "json") || strings.ContainsAny(key, ".[") || c.Got == (Absent{}) {
		return ""
	}
	return key
}

// withIDs changes ids such as JSON-RPC's, which are too short to be looked for anywhere but under their own key. The
// JSON may be a batch, or be in server-sent events.
func withIDs(body []byte, ids []Change) []byte {
	if len(ids) == 0 {
		return body
	}
	data, isJSON := jsondata.Decode(body)
	if !isJSON {
		var events []byte
		for line := range bytes.Lines(body) {
			if text, isData := bytes.CutPrefix(line, []byte("data:")); isData {
				text = bytes.TrimSpace(text)
				line = bytes.Replace(line, text, withIDs(text, ids), 1)
			}
			events = append(events, line...)
		}
		return events
	}
	items, isBatch := data.([]any)
	if !isBatch {
		items = []any{data}
	}
	for _, item := range items {
		object, _ := item.(spec.Object)
		for i, member := range object {
			isEchoed := func(id Change) bool { return id.topKey() == member.Key && jsondata.Equal(id.Want, member.Value) }
			if at := slices.IndexFunc(ids, isEchoed); at >= 0 {
				object[i].Value = ids[at].Got
				body = nil
			}
		}
	}
	if body == nil {
		return jsondata.Encode(data)
	}
	return body
}
