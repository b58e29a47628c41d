package apitools

import (
	"cmp"
	"fmt"
	"net/url"
	"slices"
	"strings"

	"toolkit/internal/base/words"
	"toolkit/internal/data/yamledit"
	"toolkit/internal/exec/mockhttp"
	"toolkit/spec"
)

// maxAnswer is the longest example that becomes a mock's answer, as JSON. The client would cut a much longer one.
const maxAnswer = 6000

// trial is a call of a tool, with the request that it makes and the answer that it gets.
type trial struct {
	arguments spec.Object
	// anyPath has a * for each parameter of the path.
	path, anyPath string
	// sent has the request's query and body, as a mock states them.
	sent     spec.Object
	response spec.Object
	// shown is a text that the result has, or "".
	shown string
}

// member is short for a key of an object.
func member(key string, value any) spec.Member { return spec.Member{Key: key, Value: value} }

func (api *API) trialOf(t *tool) *trial {
	r := &trial{arguments: spec.Object{}}
	values := api.sampleValues(t)
	texts := map[string]spec.Object{}
	for _, p := range t.parameters {
		value, isGiven := values[p]
		if isGiven {
			r.arguments = append(r.arguments, member(p.name, value))
		}
		if text, isPlain := api.plainForm(p, cmp.Or(value, p.fallback)); isPlain && p.key != "" {
			texts[p.place] = append(texts[p.place], member(p.key, text))
		}
	}
	path, _, _ := strings.Cut(strings.Replace(t.op.Path, "?", "#", 1), "#")
	r.path, r.anyPath = fillPath(path, texts["path"]), fillPath(path, nil)
	if texts["query"] != nil {
		r.sent = append(r.sent, member("query", texts["query"]))
	}
	switch {
	case t.body == nil:
	case t.body.kind == "json":
		if sent := sentJSON(t, values); sent != nil {
			r.sent = append(r.sent, member("json", sent))
		}
	case t.body.kind != "content" && texts["body"] != nil:
		r.sent = append(r.sent, member("form", texts["body"]))
	}
	return r
}

// sampleValues has a value for each parameter that is needed, and for the fields of the body's example.
func (api *API) sampleValues(t *tool) map[*parameter]any {
	values := map[*parameter]any{}
	var whole any
	if t.body != nil {
		content := t.body.content
		whole = api.sampler().value("", content.Schema, firstOf(content.Examples), 0)
	}
	fields, _ := whole.(spec.Object)
	if t.body != nil && t.body.wrapper != "" {
		fields, _ = fields.Get(t.body.wrapper).(spec.Object)
	}
	for _, p := range t.parameters {
		example := firstOf(p.examples)
		if p.place == "body" {
			example = pick(t.body.objects == nil, whole, fields.Get(p.key))
		}
		if p.isRest || !p.isNeeded() && (p.place != "body" || example == nil) {
			continue
		}
		if p.place == "header" && !isHeaderValue(example) || p.place == "path" && hasDotStep(example) {
			example = nil
		}
		values[p] = example
		// A field's value is made already, for one member of the body's union.
		if p.place != "body" || p.key == "" || example == nil {
			values[p] = api.sampler().value(cmp.Or(p.key, p.label), p.schema, example, 1)
		}
		if p.place == "body" && t.body.takesFiles() && api.isFile(p.schema) {
			values[p] = asFiles(values[p])
		}
	}
	return values
}

func firstOf(values []any) any {
	if len(values) == 0 {
		return nil
	}
	return values[0]
}

func isHeaderValue(value any) bool {
	text, _ := value.(string)
	return text == strings.TrimSpace(text) && !strings.ContainsFunc(text, func(r rune) bool { return r < ' ' || r > '~' })
}

// hasDotStep holds for a value that the client refuses in a path.
func hasDotStep(value any) bool {
	text, _ := value.(string)
	return words.ContainsAny("/"+strings.ReplaceAll(text, `\`, "/")+"/", "/./", "/../")
}

func asFiles(value any) any {
	file := spec.Object{member("name", "example.txt"), member("text", "example")}
	if items, isList := value.([]any); isList {
		return slices.Repeat([]any{file}, max(len(items), 1))
	}
	return file
}

// plainForm gives the text that a value is sent as, where that is plain without the client.
func (api *API) plainForm(p *parameter, value any) (text any, isPlain bool) {
	isWhole := hasType(value, "integer") && allAre(api.shapes(p.schema), "integer")
	return value, p.encoding == nil && (isWhole || hasType(value, "string", "boolean"))
}

// fillPath puts * for a parameter that has no value.
func fillPath(path string, values spec.Object) string {
	var filled strings.Builder
	escape := func(fixed string) string {
		if plain, err := url.PathUnescape(fixed); err == nil {
			fixed = plain
		}
		return strings.ReplaceAll((&url.URL{Path: "/" + fixed}).EscapedPath()[1:], "%2A", "*")
	}
	end := 0
	for _, at := range placeholder().FindAllStringSubmatchIndex(path, -1) {
		text := "*"
		if value := values.Get(path[at[2]:at[3]]); value != nil {
			text = url.PathEscape(fmt.Sprint(value))
		}
		filled.WriteString(escape(path[end:at[0]]) + text)
		end = at[1]
	}
	return "/" + strings.TrimLeft(filled.String()+escape(path[end:]), "/")
}

func sentJSON(t *tool, values map[*parameter]any) any {
	fields := spec.Object{}
	for _, p := range t.parameters {
		value, isGiven := values[p]
		if p.place == "body" && t.body.objects == nil {
			return value
		}
		if p.place == "body" && isGiven {
			fields = append(fields, member(p.key, value))
		}
	}
	if t.body.wrapper != "" {
		return spec.Object{member(t.body.wrapper, fields)}
	}
	return pick[any](len(fields) == 0, nil, fields)
}

// mock answers the tool's request whatever its arguments, so that any call can be tried.
func (t *tool) mock() yamledit.Expanded {
	response := yamledit.Expanded(t.trial.response)
	return yamledit.Expanded{member("request", t.requestTo(t.trial.anyPath)), member("response", response)}
}

func (t *tool) requestTo(path string) spec.Object {
	return spec.Object{member("method", t.op.Method), member("url", t.mockBase+path)}
}

// isAnsweredBy reports whether the trial's request gets its own mock, and not another's.
func (t *tool) isAnsweredBy(own spec.Mock, all []spec.Mock) bool {
	address, err := url.Parse(t.mockBase + t.trial.path)
	if err != nil {
		return false
	}
	// Most mocks are ruled out quickly, which counts when there are thousands.
	var near []spec.Mock
	for _, mock := range all {
		start := ""
		if mock.Request.URL != nil {
			start, _, _ = strings.Cut(mock.Request.URL.Path, "*")
		}
		if cmp.Or(mock.Request.Method, own.Request.Method) == own.Request.Method && strings.HasPrefix(address.Path, start) {
			near = append(near, mock)
		}
	}
	found := mockhttp.Match(near, mockhttp.Request{Method: own.Request.Method, URL: address})
	return found != nil && found.File == own.File && found.Line == own.Line
}

// testCase carries its own mock if another would answer its request first.
func (t *tool) testCase(needsOwnMock bool) yamledit.Expanded {
	r := t.trial
	entry := yamledit.Expanded{member("name", t.name+" works"), member("tool", t.name)}
	if len(r.arguments) > 0 {
		entry = append(entry, member("args", r.arguments))
	}
	if needsOwnMock {
		entry = append(entry, member("mocks", []any{t.mock()}))
	}
	expect := yamledit.Expanded{member("ok", true)}
	if r.shown != "" {
		expect = append(expect, member("contains", []any{r.shown}))
	}
	expect = append(expect, member("requests", []any{slices.Concat(t.requestTo(r.path), r.sent)}))
	return append(entry, member("expect", expect))
}

// listFile writes entries of mocks or cases below a comment.
func listFile(comment string, entries []yamledit.Expanded) []byte {
	var text strings.Builder
	text.WriteString("# " + comment + "\n")
	for i, entry := range entries {
		text.WriteString(pick(i == 0, "", "\n") + strings.Join(yamledit.Item(entry), "\n") + "\n")
	}
	return []byte(text.String())
}
