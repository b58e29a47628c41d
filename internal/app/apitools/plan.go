package apitools

import (
	"cmp"
	"errors"
	"fmt"
	"slices"
	"strings"
	"unicode"

	"toolkit/internal/base/words"
	"toolkit/internal/data/jsondata"
	"toolkit/internal/data/openapi"
)

// The lengths that descriptions are cut to, at the end of a sentence. A model is sent them with every request.
const (
	toolTextLength      = 240
	parameterTextLength = 120
	fieldTextLength     = 60
)

// These are far beyond what a model can use. maxArguments is for the JSON of a case's call.
const (
	maxParameters = 1000
	maxArguments  = 100_000
)

// tool is the plan of one function.
type tool struct {
	op                        *openapi.Operation
	name, description, effect string
	// parameters are in the document's order.
	parameters []*parameter
	// body is nil if none is sent.
	body *body
	// status and answer are those of a success. The answer is nil if it has no body.
	status int
	answer *openapi.Content
	// accept is the Accept header, or "" where the client's own serves.
	accept string
	trial  *trial
	// clientArguments say how to authenticate, and which server to ask. In mock mode that is mockBase.
	clientArguments []string
	mockBase        string
}

// parameter is one of a tool's parameters, and the part of the request that it becomes.
type parameter struct {
	name string
	// place is "path", "query", "header", "cookie" or "body". The key is the API's name for it there. It is "" for a
	// whole body or its other fields, which go by a label.
	place, key, label string
	description       string
	schema            *openapi.Schema
	examples          []any
	required          bool
	// fallback is sent if the model gives nothing. It is nil for most.
	fallback any
	// encoding is nil for the usual one.
	encoding *openapi.Encoding
	// isRest marks the dict of a body's other fields.
	isRest bool
}

// parameterAt is nil if the tool has none for that key.
func (t *tool) parameterAt(place, key string) *parameter {
	for _, p := range t.parameters {
		if p.place == place && p.key == key && p.key != "" {
			return p
		}
	}
	return nil
}

// plan decides what a tool takes and sends. Its error says why the operation cannot be made.
func (api *API) plan(op *openapi.Operation) (*tool, error) {
	exchange, err := api.exchanges[op], api.failures[op]
	if err != nil {
		return nil, err
	}
	api.work = 0
	t := &tool{op: op, name: api.names[op], effect: effectOf(op, api.names[op])}
	t.clientArguments, t.mockBase, err = api.client.call(op)
	if err != nil {
		return nil, err
	}
	api.planParameters(t, exchange.Parameters)
	api.planBody(t, exchange.Body)
	if len(t.parameters) > maxParameters {
		return nil, fmt.Errorf("it has %d parameters, and the limit is %d", len(t.parameters), maxParameters)
	}
	if strings.ContainsAny(placeholder().ReplaceAllString(op.Path, ""), "{}") {
		return nil, errors.New("its path has a brace with no partner")
	}
	if strings.ContainsFunc(op.Path, unicode.IsControl) {
		return nil, errors.New("its path has a control character")
	}
	names := newNamer(usedNames...)
	// These are needed only by hints, which a parameter cannot hide.
	for name := range strings.FieldsSeq("str int float bool list dict") {
		delete(names, name)
	}
	for _, p := range t.inSignatureOrder() {
		p.name = names.take(parameterNames(p)...)
	}
	t.description = describe(op)
	if t.description != "" {
		t.description = joinSentences(t.description, api.unionNote(t))
	}
	t.status, t.answer = success(exchange.Responses)
	if t.accept == "" && t.answer != nil && baseType(t.answer.MediaType) != jsonType {
		t.accept = t.answer.MediaType
	}
	// The function is written once here, to learn whether it can be.
	api.newHinter().function(t)
	t.trial = api.trialOf(t)
	if api.work > maxWork || len(jsondata.Encode(t.trial.arguments)) > maxArguments {
		return nil, errors.New("its schemas multiply beyond what a tool can take")
	}
	api.sampleAnswer(t)
	return t, nil
}

func describe(op *openapi.Operation) string {
	summary, text := plainText(op.Summary), plainText(op.Description)
	if route := strings.TrimPrefix(summary, op.Method+" "); route == op.Path {
		summary = ""
	}
	if saysAllOf(summary, text) {
		text = ""
	} else if saysAllOf(opening(text, 60), summary) {
		summary = ""
	}
	whole := joinSentences(opening(summary, toolTextLength), opening(text, toolTextLength-min(len(summary), 120)))
	if op.Deprecated && whole != "" && !strings.Contains(strings.ToLower(whole), "deprecated") {
		whole = joinSentences(whole, "Deprecated.")
	}
	return sentence(whole)
}

// saysAllOf reports whether a text has each word of another, give or take an ending.
func saysAllOf(text, other string) bool {
	said := " " + strings.Join(words.Split(text), " ")
	return text != "" && !slices.ContainsFunc(words.Split(other), func(word string) bool {
		isFiller := slices.Contains([]string{"a", "an", "the"}, word)
		return !isFiller && !strings.Contains(said, " "+strings.TrimSuffix(word, "s"))
	})
}

// automaticHeaders are set by the client or by httpx.
var automaticHeaders = []string{"accept", "accept-encoding", "content-type", "content-length", "host", "user-agent"}

func (api *API) planParameters(t *tool, declared []*openapi.Parameter) {
	// In a path such as /find?q={q}, the parameter of the query has its place already.
	_, query, _ := strings.Cut(t.op.Path, "?")
	isPlaced := func(p *openapi.Parameter) bool { return p.In == "query" && strings.Contains(query, "{"+p.Name+"}") }
	for _, key := range placeholdersIn(t.op.Path) {
		// Some documents leave a parameter of the path undeclared.
		given := &openapi.Parameter{Name: key, In: "path", Schema: &openapi.Schema{Types: []string{"string"}}}
		isNamed := func(p *openapi.Parameter) bool { return p.Name == key && (p.In == "path" || isPlaced(p)) }
		if i := slices.IndexFunc(declared, isNamed); i >= 0 {
			given = declared[i]
		}
		if given.In == "path" && api.credentials[credential{t.op, given}] {
			continue
		}
		p := api.parameterFor(given)
		p.place, p.required = "path", true
		t.parameters = append(t.parameters, p)
	}
	for _, given := range declared {
		isAutomatic := given.In == "header" && slices.Contains(automaticHeaders, strings.ToLower(given.Name))
		if isAutomatic && strings.EqualFold(given.Name, "Accept") {
			t.accept = api.statedAccept(given)
		}
		isUnwanted := !given.Required && (given.Deprecated || api.shapes(given.Schema)[0].ReadOnly)
		if given.In == "path" || isPlaced(given) || isAutomatic || isUnwanted || api.credentials[credential{t.op, given}] {
			continue
		}
		p := api.parameterFor(given)
		// A model should not have to repeat a value such as the API's version.
		if shapes := api.shapes(p.schema); p.required && len(shapes) == 1 {
			fallback := pick(len(shapes[0].Enum) == 1, shapes[0].Enum, []any{shapes[0].Default})[0]
			isVersion := len(shapes[0].Enum) == 1 || p.place == "header"
			if isVersion && hasType(fallback, "string", "number", "boolean") && api.sampler().fits(shapes[0], fallback) {
				p.fallback = fallback
			}
		}
		t.parameters = append(t.parameters, p)
	}
}

// statedAccept gives the one value of an Accept parameter, which often picks the API's version, or "".
func (api *API) statedAccept(given *openapi.Parameter) string {
	first := api.shapes(given.Schema)[0]
	value, _ := pick(len(first.Enum) == 1, firstOf(first.Enum), first.Default).(string)
	return pick(isJSON(value) && value != jsonType && isHeaderValue(value), value, "")
}

func (api *API) parameterFor(given *openapi.Parameter) *parameter {
	p := &parameter{
		place: given.In, key: given.Name, schema: given.Schema, examples: given.Examples, required: given.Required,
		description: cmp.Or(plainText(given.Description), api.description(given.Schema)),
	}
	usual := pick(given.In == "query" || given.In == "cookie", "form", "simple")
	p.encoding = api.unusual(given.Encoding, usual, p.schema)
	return p
}

// unusual is nil if an encoding gives the same text as the usual style does for such values.
func (api *API) unusual(encoding openapi.Encoding, usualStyle string, schema *openapi.Schema) *openapi.Encoding {
	isScalar := !slices.ContainsFunc(api.shapes(schema), func(each *shape) bool {
		return slices.Contains([]string{"", "array", "object"}, typeOf(each))
	})
	if isJSON(encoding.MediaType) {
		return &openapi.Encoding{Style: "json"}
	}
	encoding.Style, encoding.MediaType = cmp.Or(encoding.Style, usualStyle), ""
	hasPrefix := encoding.Style == "label" || encoding.Style == "matrix"
	isUsual := encoding.Style == usualStyle && encoding.Explode == (usualStyle == "form")
	if !encoding.AllowReserved && (isUsual || isScalar && !hasPrefix) {
		return nil
	}
	return &encoding
}

func (api *API) sampler() *sampler { return &sampler{shaper: api.shaper} }

// success picks the answer that a call should get, and of its forms the one that a model reads best.
func success(responses []*openapi.Response) (status int, answer *openapi.Content) {
	i := slices.IndexFunc(responses, func(r *openapi.Response) bool { return strings.HasPrefix(r.Status, "2") })
	if i < 0 && len(responses) == 1 && responses[0].Status == "default" {
		i = 0
	}
	if i < 0 {
		return 200, nil
	}
	if _, err := fmt.Sscanf(responses[i].Status, "%3d", &status); err != nil || status < 200 {
		status = 200
	}
	if len(responses[i].Contents) == 0 || status == 204 || status == 205 {
		return status, nil
	}
	return status, slices.MinFunc(responses[i].Contents, func(a, b *openapi.Content) int {
		return mediaRank(a.MediaType) - mediaRank(b.MediaType)
	})
}
