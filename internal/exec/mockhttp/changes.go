package mockhttp

import (
	"fmt"
	"slices"
	"strconv"
	"strings"
	"unicode"

	"toolkit/internal/data/jsondata"
	"toolkit/spec"
)

// Change is a field in which a request differs from a mock's. Its Field is as in json.items[0].id.
type Change struct {
	Field     string
	Want, Got any
}

// Absent is the value of a field that is not there.
type Absent struct{}

// Changes lists the fields that keep a request from matching a mock's.
func Changes(want spec.MockRequest, request Request) []Change { return changes(want, request.parse()) }

func changes(want spec.MockRequest, got parsedRequest) []Change {
	c := comparison{exact: want.Exact, free: want.Free}
	stated := Fields(want)
	if !want.Exact && got.isAt(want.URL) {
		stated = stated.Without("url") // It may have a *.
	}
	c.compare("", stated, got.fieldsFor(want))
	return c.found
}

// fieldsFor is Describe, with any other header or form of the body that a mock asks about.
func (r parsedRequest) fieldsFor(want spec.MockRequest) spec.Object {
	if *r.described == nil {
		*r.described = Describe(r.Request)
	}
	fields := *r.described
	headers, _ := fields.Get("headers").(spec.Object)
	for name := range want.Headers {
		if _, isThere := headers.Lookup(name); !isThere && r.Headers.Get(name) != "" {
			headers = headers.With(name, r.Headers.Get(name))
			fields = fields.With("headers", headers)
		}
	}
	// Whoever writes a mock by hand leaves this out.
	if want.Headers.Get("Content-Type") == "" {
		fields = fields.With("headers", headers.Without("Content-Type"))
	}
	if want.Body != nil {
		fields = fields.Without("json", "form", "sha256").With("body", string(r.Unpacked().Body))
	}
	// A process that has made other calls may hold more cookies.
	sent, _ := fields.Get("credentials").([]any)
	if !slices.ContainsFunc(want.Credentials, func(name string) bool { return !slices.Contains(sent, any(name)) }) {
		fields = fields.Without("credentials")
		if len(want.Credentials) > 0 {
			fields = fields.With("credentials", textsOf(want.Credentials))
		}
	}
	if want.Method == "" {
		fields = fields.Without("method")
	}
	return fields
}

type comparison struct {
	exact bool
	free  map[string][]string
	found []Change
}

func (c *comparison) compare(field string, want, got any) {
	varying, isFree := c.free[field]
	wantObject, wantsObject := want.(spec.Object)
	gotObject, isObject := got.(spec.Object)
	wantItems, wantsList := want.([]any)
	gotItems, isList := got.([]any)
	// An empty query, form or set of headers is not written.
	isGroup := slices.Contains([]string{"query", "headers", "form", "sha256"}, field)
	switch {
	case want == Absent{} && !c.exact, isFree && varying == nil && (got != Absent{} || want == Absent{}):
	case wantsObject && isObject || isGroup:
		c.compareMembers(field, wantObject, gotObject)
	case (Change{field, want, got}).IsReordering():
		if !slices.Contains(varying, AnyOrder) {
			c.found = append(c.found, Change{field, want, got})
		}
	case wantsList && isList && len(wantItems) == len(gotItems) && !slices.Contains(varying, AnyOrder):
		for i := range wantItems {
			c.compare(fmt.Sprintf("%s[%d]", field, i), wantItems[i], gotItems[i])
		}
	case !jsondata.Equal(want, got):
		change := Change{field, want, got}
		isAllowed := func(word [2]string) bool { return slices.Contains(varying, word[0]) }
		if words := change.Words(); words == nil || len(slices.DeleteFunc(words, isAllowed)) > 0 {
			c.found = append(c.found, change)
		}
	}
}

func (c *comparison) compareMembers(field string, want, got spec.Object) {
	members := jsondata.Map(got)
	for _, member := range want {
		value, isThere := members[member.Key]
		if !isThere {
			value = Absent{}
		}
		delete(members, member.Key)
		c.compare(Within(field, member.Key), member.Value, value)
	}
	for _, member := range got {
		if _, isExtra := members[member.Key]; isExtra {
			c.compare(Within(field, member.Key), Absent{}, member.Value)
		}
	}
}

// Within names a member of a field. A key that could be taken for a path of its own is quoted.
func Within(field, key string) string {
	if key == "" || strings.ContainsAny(key, `.[]"`) {
		return field + "[" + strconv.Quote(key) + "]"
	}
	return strings.TrimPrefix(field+"."+key, ".")
}

// Words pairs each word that differs with the one sent in its place. It is nil unless the values are texts that are
// otherwise alike.
func (c Change) Words() (pairs [][2]string) {
	wantText, wantsText := c.Want.(string)
	gotText, isText := c.Got.(string)
	want, got := SplitWords(c.Field, wantText), SplitWords(c.Field, gotText)
	if !wantsText || !isText || len(want) != len(got) {
		return nil
	}
	for i := range want {
		if want[i] != got[i] && i%2 == 1 {
			return nil
		} else if want[i] != got[i] {
			pairs = append(pairs, [2]string{want[i], got[i]})
		}
	}
	return pairs
}

// AnyOrder, in place of a free word, lets a field's items or words come in any order, as those of a set do.
const AnyOrder = "any order"

// IsReordering reports whether the values differ only in the order of their items or words.
func (c Change) IsReordering() bool {
	pieces := func(value any) (pieces []string) {
		if text, isText := value.(string); isText && c.Field != "url" {
			return SplitWords(c.Field, text)
		}
		items, _ := value.([]any)
		for _, item := range items {
			pieces = append(pieces, string(jsondata.Encode(item)))
		}
		return pieces
	}
	if jsondata.Equal(c.Want, c.Got) {
		return false
	}
	want, got := pieces(c.Want), pieces(c.Got)
	slices.Sort(want)
	slices.Sort(got)
	return len(want) > 1 && slices.Equal(want, got)
}

// SplitWords cuts a field's text into words, at even positions, and what lies between them. A time, an id or a piece
// of base64 is one word, and so is a step of a URL's path.
func SplitWords(field, text string) (parts []string) {
	start, inWord := 0, true
	for i, r := range text {
		isWordy := unicode.IsLetter(r) || unicode.IsDigit(r) || strings.ContainsRune("-_.:+/=%", r)
		if field == "url" {
			isWordy = r != '/'
		}
		if isWordy != inWord {
			parts, start, inWord = append(parts, text[start:i]), i, isWordy
		}
	}
	return append(parts, text[start:])
}

func (c Change) inWords() difference {
	show := func(value any) string {
		if text, isText := value.(string); isText && (c.Field == "url" || c.Field == "method") {
			return text
		} else if value == (Absent{}) {
			return ""
		}
		return string(jsondata.Encode(value))
	}
	weight := max(map[string]int{"url": 100, "method": 10}[c.Field], 1)
	return difference{c.Field, show(c.Want), show(c.Got), weight}
}
