package apitools

import (
	"cmp"
	"slices"
	"strings"

	"toolkit/internal/base/words"
	"toolkit/internal/data/openapi"
)

// body is how a tool sends its parameters whose place is "body".
type body struct {
	// kind is the client's keyword: "json", "form", "multipart" or "content".
	kind string
	// contentType is "" for the kind's usual one.
	contentType string
	content     *openapi.Content
	// wrapper is the key of the one object that holds the fields, as in {"ticket": {...}}, or "".
	wrapper string
	// isOptional has no body sent if no field is given.
	isOptional bool
	// objects are the forms that the fields' object may take. It is nil if the body is one parameter.
	objects []*shape
}

const (
	jsonType      = "application/json"
	formType      = "application/x-www-form-urlencoded"
	multipartType = "multipart/form-data"
)

func baseType(mediaType string) string {
	base, _, _ := strings.Cut(mediaType, ";")
	return strings.ToLower(strings.TrimSpace(base))
}

func isJSON(mediaType string) bool {
	base := baseType(mediaType)
	return strings.HasSuffix(base, "/json") || strings.HasSuffix(base, "+json")
}

// mediaRank is lowest for the media type that suits a tool best.
func mediaRank(mediaType string) int {
	base := baseType(mediaType)
	return slices.Index([]bool{
		base == jsonType, isJSON(base), base == formType, base == multipartType, base == "*/*" || base == "",
		strings.HasPrefix(base, "text/"), true,
	}, true)
}

func (api *API) planBody(t *tool, given *openapi.Body) {
	if given == nil || len(given.Contents) == 0 {
		return
	}
	content := api.bestContent(given)
	t.body = api.bodyFor(content)
	whole := &parameter{
		place: "body", label: "body", schema: content.Schema, required: given.Required,
		description: cmp.Or(plainText(given.Description), api.description(content.Schema)),
	}
	objects := api.shapes(content.Schema)
	hasFields := allAre(objects, "object") && len(api.inputs(objects...)) > 0
	isEmpty := allAre(objects, "object") && !hasFields && (objects[0].Closed || len(objects[0].Properties) > 0)
	switch {
	case t.body.kind == "content":
		api.planContent(whole, content)
	case isEmpty && !given.Required:
		t.body = nil
		return
	case hasFields || isEmpty:
		api.planFields(t, objects, given.Required)
		return
	case t.body.kind != "json" && !allAre(objects, "object"):
		whole.schema = &openapi.Schema{Types: []string{"object"}}
	}
	// Documents often leave out that a body is required. Without it, such an operation would have nothing to send.
	whole.required = whole.required || typeOf(objects[0]) == "array" || t.body.kind == "content"
	t.parameters = append(t.parameters, whole)
}

func (api *API) bestContent(given *openapi.Body) *openapi.Content {
	return slices.MinFunc(given.Contents, func(a, b *openapi.Content) int { return api.bodyRank(a) - api.bodyRank(b) })
}

// bodyRank puts a form with a file first, since JSON could not carry the file, and a form with no fields last.
func (api *API) bodyRank(content *openapi.Content) int {
	kind := api.bodyFor(content).kind
	if (kind == "form" || kind == "multipart") && !allAre(api.shapes(content.Schema), "object") {
		return mediaRank("application/octet-stream") + 1
	}
	if baseType(content.MediaType) == multipartType {
		for _, f := range api.inputs(api.shapes(content.Schema)...) {
			if api.isFile(f.schema) && f.required {
				return -1
			}
		}
	}
	return mediaRank(content.MediaType)
}

func (api *API) isFile(schema *openapi.Schema) bool {
	return slices.ContainsFunc(api.shapes(schema), func(each *shape) bool {
		return each.Format == "binary" || each.Items != nil && api.shapes(each.Items)[0].Format == "binary"
	})
}

func (api *API) bodyFor(content *openapi.Content) *body {
	b := &body{kind: "content", content: content, contentType: content.MediaType}
	base, first := baseType(content.MediaType), api.shapes(content.Schema)[0]
	isOpen := strings.Contains(base, "*") || base == ""
	switch {
	case first.Format == "binary":
	case isJSON(base), isOpen && !strings.HasPrefix(base, "text/") && typeOf(first) != "":
		b.kind = "json"
	case base == formType && typeOf(first) != "string":
		b.kind = "form"
	case base == multipartType:
		b.kind = "multipart"
	}
	isUsual := b.kind != "content" && (content.MediaType == jsonType || content.MediaType == formType)
	if isOpen || isUsual || b.kind == "multipart" {
		b.contentType = ""
	}
	return b
}

// planContent is for a body that is sent as it is given: a text, or a file.
func (api *API) planContent(p *parameter, content *openapi.Content) {
	first, base := api.shapes(content.Schema)[0], baseType(content.MediaType)
	isText := strings.HasPrefix(base, "text/") || words.ContainsAny(base, "xml", "yaml", "ndjson", "graphql", "sql")
	switch {
	case first.Format == "binary", !isText && typeOf(first) != "string":
		p.label, p.schema = "file", &openapi.Schema{Types: []string{"string"}, Format: "binary"}
	case typeOf(first) != "string":
		p.schema = &openapi.Schema{Types: []string{"string"}}
		p.description = joinSentences(opening(p.description, parameterTextLength), "As "+visible(base)+".",
			keysNote(api.inputs(first)))
	}
}

// planFields makes a parameter of each field. Those of a union's members are pooled.
func (api *API) planFields(t *tool, objects []*shape, isRequired bool) {
	fields := api.inputs(objects...)
	if len(fields) == 1 && t.body.kind == "json" && len(objects) == 1 {
		if inner := api.shapes(fields[0].schema); allAre(inner, "object") && len(api.inputs(inner...)) > 0 {
			t.body.wrapper, objects, isRequired = fields[0].name, inner, true
			fields = api.inputs(objects...)
		}
	}
	for _, f := range fields {
		p := &parameter{place: "body", key: f.name, label: "body", schema: f.schema, required: f.required}
		p.description = api.description(f.schema)
		if t.body.kind != "json" {
			p.encoding = api.fieldEncoding(t.body, f)
		}
		isRequired = isRequired || f.required
		t.parameters = append(t.parameters, p)
	}
	if others := objects[0].Additional; others != nil && len(objects) == 1 && !objects[0].Closed && len(fields) > 0 {
		t.parameters = append(t.parameters, &parameter{
			place: "body", label: "other_fields", isRest: true, description: "Further fields of the request, by name.",
			schema: &openapi.Schema{Types: []string{"object"}, Additional: others},
		})
	}
	// An empty object is the safer thing to send, where the document allows one.
	isBodiless := slices.Contains([]string{"GET", "HEAD", "DELETE"}, t.op.Method)
	t.body.isOptional = !isRequired && (isBodiless || len(objects) > 1 || objects[0].MinProperties > 0)
	t.body.objects = objects
}

func (api *API) fieldEncoding(b *body, f field) *openapi.Encoding {
	stated, isStated := b.content.Fields[f.name]
	hasObject := slices.ContainsFunc(api.shapes(f.schema), func(each *shape) bool { return typeOf(each) == "object" })
	switch {
	case b.kind == "multipart" && hasObject && !api.isFile(f.schema) && (!isStated || isJSON(stated.MediaType)):
		// The client would take some objects for files.
		return &openapi.Encoding{Style: "json"}
	case b.kind == "multipart" && stated.MediaType != "" && !strings.ContainsAny(stated.MediaType, ",*"):
		return &openapi.Encoding{MediaType: stated.MediaType}
	case b.kind == "multipart":
		return pick(isStated && !stated.Explode, api.unusual(stated, "form", f.schema), nil)
	case isStated:
		return api.unusual(stated, "form", f.schema)
	case hasObject:
		return &openapi.Encoding{Style: "json"}
	}
	return nil
}

// unionNote lists, for each member of a body's union, the parameters that set it apart from the others.
func (api *API) unionNote(t *tool) string {
	if t.body == nil {
		return ""
	}
	membersWith := map[string]int{}
	for _, object := range t.body.objects {
		for _, own := range api.inputs(object) {
			membersWith[own.name]++
		}
	}
	var sets []string
	for _, object := range t.body.objects {
		var needed, optional []string
		for _, own := range api.inputs(object) {
			p, choices := t.parameterAt("body", own.name), api.shapes(own.schema)[0].Enum
			switch {
			case p == nil:
			case own.required && len(choices) == 1 && p.schema != own.schema:
				needed = slices.Insert(needed, 0, p.name+"="+visible(pyValue(choices[0])))
			case own.required && !p.required:
				needed = append(needed, p.name)
			case membersWith[own.name] < len(t.body.objects):
				optional = append(optional, p.name+"?")
			}
		}
		const mostOptional = 6
		if len(optional) > mostOptional {
			optional = append(optional[:mostOptional], "…")
		}
		sets = appendNew(sets, cmp.Or(strings.Join(slices.Concat(needed, optional), ", "), "none"))
	}
	const mostShown = 12
	if len(sets) < 2 {
		return ""
	}
	if len(sets) > mostShown {
		sets = append(sets[:mostShown], "…")
	}
	listed := strings.Join(sets, "; ")
	return "Give one of these sets" + pick(strings.Contains(listed, "?"), " (? is optional)", "") + ": " + listed + "."
}
