package apitools

import (
	"encoding/json"
	"slices"
	"strings"

	"toolkit/internal/data/jsondata"
	"toolkit/internal/data/openapi"
	"toolkit/internal/data/secrets"
	"toolkit/spec"
)

// sampleAnswer completes a tool's trial.
func (api *API) sampleAnswer(t *tool) {
	r := t.trial
	r.response = spec.Object{member("status", t.status)}
	if t.answer == nil || t.op.Method == "HEAD" {
		return
	}
	base, first := baseType(t.answer.MediaType), api.shapes(t.answer.Schema)[0]
	isOpen := strings.Contains(base, "*") || base == ""
	if !isJSON(base) && (!isOpen || first.Format == "binary") {
		text, _ := firstOf(slices.Concat(t.answer.Examples, first.Examples)).(string)
		text = pick(isUsable(text), text, "example")
		contentType := spec.Object{member("Content-Type", pick(isOpen, "application/octet-stream", visible(base)))}
		r.response = append(r.response, member("headers", contentType), member("body", text))
		return
	}
	answer := api.jsonAnswer(t.answer)
	r.response = append(r.response, member("json", answer))
	r.shown = firstWord(answer)
}

func (api *API) jsonAnswer(content *openapi.Content) (answer any) {
	example := firstOf(content.Examples)
	// Some documents write an example as the text of its JSON.
	text, _ := example.(string)
	if json.Valid([]byte(text)) && !allAre(api.shapes(content.Schema), "string") {
		example, _ = jsondata.Decode([]byte(text))
	}
	// An answer that is too long is made again, as if deeper in, where fewer fields are filled in.
	for _, depth := range []int{0, 0, 2, 3, maxSampleDepth - 2, maxSampleDepth - 1} {
		api.work = 0
		answer = (&sampler{shaper: api.shaper, isAnswer: true}).value("", content.Schema, example, depth)
		if len(jsondata.Encode(answer)) <= maxAnswer {
			break
		}
		example = nil
	}
	if answer == "example" && typeOf(api.shapes(content.Schema)[0]) == "" {
		return spec.Object{}
	}
	return withoutCredentials(answer)
}

// withoutCredentials keeps a document's example keys, which may be real and look so to scanners, out of the mocks.
func withoutCredentials(value any) any {
	return jsondata.MapTexts(value, func(text string) string { return pick(secrets.FindIn(text) == "", text, "example") })
}

// firstWord finds a text in a value that JSON writes as it is, or "".
func firstWord(value any) string {
	var inner []any
	switch v := value.(type) {
	case string:
		isPlain := len(v) > 1 && len(v) < 60 && string(jsondata.Encode(v)) == `"`+v+`"` && isHeaderValue(v)
		return pick(isPlain, v, "")
	case []any:
		inner = v
	case spec.Object:
		for _, each := range v {
			if !secrets.IsSecretKey(each.Key) {
				inner = append(inner, each.Value)
			}
		}
	}
	for _, each := range inner {
		if word := firstWord(each); word != "" {
			return word
		}
	}
	return ""
}
