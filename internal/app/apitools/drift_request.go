package apitools

import (
	"cmp"
	"maps"
	"slices"
	"strings"

	"toolkit/internal/app/contract"
	"toolkit/internal/data/openapi"
	"toolkit/internal/python/syntax"
)

func (api *API) compareParameters(c *requestCall, t *tool) (found findings) {
	nouns := map[string]string{"path": "path parameter", "query": "query parameter"}
	for _, each := range keywords {
		place, noun := each[0], cmp.Or(nouns[each[0]], each[0])
		sent, isKnown := c.sentFields(c.Keyword(each[1]))
		if !isKnown {
			found.add(contract.None, "its %s= is computed", each[1])
			continue
		}
		accepted := api.parameterSchema(t, place)
		for i := range sent {
			sent[i].key = sameKey(c, t, place, sent[i].key, accepted)
			found = append(found, compareEncoding(noun, sent[i], t.parameterAt(place, sent[i].key))...)
		}
		comparison := &comparison{API: api, noun: noun}
		found = append(found, comparison.fields("", objectOf(sent), accepted)...)
	}
	return found
}

// parameterSchema has an operation's parameters in one place as an object.
func (api *API) parameterSchema(t *tool, place string) *shape {
	object := &shape{Types: []string{"object"}}
	for _, p := range t.parameters {
		if p.place == place {
			object.Properties = append(object.Properties, openapi.Property{Name: p.key, Schema: p.schema})
			object.Required = append(object.Required, pick(p.required, []string{p.key}, nil)...)
		}
	}
	// These are in the document, but no new tool would offer them.
	for _, p := range api.exchanges[t.op].Parameters {
		if p.In == place && place != "path" && propertyOf(object, p.Name) == nil {
			hidden := &openapi.Schema{Deprecated: p.Deprecated, ReadOnly: !p.Deprecated, AllOf: []*openapi.Schema{p.Schema}}
			object.Properties = append(object.Properties, openapi.Property{Name: p.Name, Schema: hidden})
		}
	}
	return object
}

// sameKey gives the document's name for a key. That of a path parameter is never sent, nor does a header's case count.
func sameKey(c *requestCall, t *tool, place, key string, accepted *shape) string {
	now := placeholdersIn(t.op.Path)
	if i := slices.Index(placeholdersIn(c.path), key); place == "path" && i >= 0 && i < len(now) {
		return now[i]
	}
	for _, property := range accepted.Properties {
		if place == "header" && strings.EqualFold(property.Name, key) {
			return property.Name
		}
	}
	return key
}

func compareEncoding(noun string, sent sentField, now *parameter) (found findings) {
	if now == nil || sent.styled == nil || maps.Equal(sent.styled, styledOptions(now)) {
		return nil
	}
	found.add(contract.Major, "the %s %s is now encoded in another way; send it as %s", noun, sent.key,
		styled(now, cmp.Or(sent.variable, now.name)))
	return found
}

func (api *API) compareBody(c *requestCall, t *tool) (found findings) {
	var written *syntax.Keyword
	for _, keyword := range c.Keywords {
		if slices.Contains([]string{"json", "form", "multipart", "content"}, keyword.Name) {
			written = keyword
		}
	}
	given := api.exchanges[t.op].Body
	switch {
	case written == nil && t.body == nil:
		return nil
	case written == nil:
		isNeeded := slices.ContainsFunc(t.parameters, func(p *parameter) bool { return p.place == "body" && p.required })
		found.add(pick(isNeeded || given.Required, contract.Major, contract.Minor), "%s now takes a body", Route(t.op))
		return found
	case given == nil || len(given.Contents) == 0:
		found.add(contract.Major, "%s no longer takes a body", Route(t.op))
		return found
	}
	contentType, _ := c.function.Body().Eval(c.Keyword("content_type")).(string)
	usual := pick(written.Name == "json", jsonType, formType)
	i := slices.IndexFunc(given.Contents, func(content *openapi.Content) bool {
		offered := api.bodyFor(content)
		return offered.kind == written.Name &&
			cmp.Or(baseType(offered.contentType), usual) == cmp.Or(baseType(contentType), usual)
	})
	if i < 0 {
		found.add(contract.Major, "its body must now be %s", given.Contents[0].MediaType)
		return found
	}
	if written.Name == "content" || written.Name != "json" && !allAre(api.shapes(given.Contents[i].Schema), "object") {
		return nil
	}
	schema, isKnown := c.sentValue(written.Value)
	if !isKnown {
		found.add(contract.None, "its %s= is computed", written.Name)
		return found
	}
	if sent, _ := c.sentFields(written.Value); t.body != nil && t.body.content == given.Contents[i] {
		for _, each := range sent {
			found = append(found, compareEncoding("field", each, t.parameterAt("body", each.key))...)
		}
	}
	return append(found, (&comparison{API: api, noun: "field"}).value("", schema, given.Contents[i].Schema)...)
}
