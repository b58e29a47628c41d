package openapi

import (
	"cmp"
	"fmt"
	"strings"

	"github.com/pb33f/go-yaml"
	"github.com/pb33f/libopenapi/datamodel/low/base"
	v3 "github.com/pb33f/libopenapi/datamodel/low/v3"
)

// responses never fails, since a request can be made without them. What cannot be read is left empty.
func (r *reader) responses(operation *yaml.Node, produces []string) (all []*Response) {
	list, _ := r.child(operation, "responses")
	for status, node := range members(list) {
		if isExtension(status) {
			continue
		}
		if r.spend(1) != nil {
			break
		}
		response := &Response{Status: strings.ToUpper(status)}
		if response.Status == "DEFAULT" {
			response.Status = "default"
		}
		node, _ = r.follow(node)
		if response.Contents, _ = r.contents(node); len(response.Contents) == 0 {
			response.Contents = r.swaggerContents(node, produces)
		}
		all = append(all, response)
	}
	return all
}

// contents gives what it could read even with an error.
func (r *reader) contents(owner *yaml.Node) (all []*Content, err error) {
	list, err := r.childMapping(owner, "content")
	for mediaType, node := range members(list) {
		if isExtension(mediaType) && !strings.Contains(mediaType, "/") {
			continue
		}
		if err := r.spend(1); err != nil {
			return all, err
		}
		node, refErr := r.follow(node)
		if !isMapping(node) && len(items(node)) > 0 {
			refErr = malformed(fmt.Sprintf("%.200q", mediaType), node, "an object")
		}
		written := r.member(node, "schema")
		// Some documents leave out the "schema" key.
		if written == nil && cmp.Or(r.member(node, "type"), r.member(node, "properties")) != nil {
			written = node
		}
		schema, schemaErr := r.schema(written)
		fields, fieldsErr := r.fieldEncodings(node)
		all = append(all, &Content{MediaType: mediaType, Schema: schema, Examples: r.examples(node), Fields: fields})
		err = cmp.Or(err, refErr, schemaErr, fieldsErr)
	}
	return all, err
}

func (r *reader) fieldEncodings(content *yaml.Node) (map[string]Encoding, error) {
	list, err := r.childMapping(content, "encoding")
	if list == nil {
		return nil, err
	}
	fields := map[string]Encoding{}
	for name, node := range members(list) {
		written, _, err := object[v3.Encoding](r, node, "it")
		if err == nil {
			fields[name], err = encoding("form", written)
		}
		if err != nil {
			return nil, fmt.Errorf("the encoding of %.200q: %w", name, err)
		}
	}
	return fields, nil
}

// examples gives those of a parameter or a media type. One that cannot be read, or is only a URL, is left out.
func (r *reader) examples(owner *yaml.Node) (all []any) {
	add := func(node *yaml.Node) {
		if !isNull(node) && r.spend(1) == nil {
			all = append(all, r.example(node))
		}
	}
	add(r.member(owner, "example"))
	add(r.member(owner, "x-example"))
	list, _ := r.child(owner, "examples")
	if isSequence(list) {
		for _, node := range list.Content {
			add(cmp.Or(r.member(node, "value"), node))
		}
	}
	for _, node := range members(list) {
		if example, _, err := object[base.Example](r, node, "an example"); err == nil {
			add(cmp.Or(example.Value.Value, example.DataValue.Value))
		}
	}
	return all
}

// example follows a value that is only a reference, as authors expect. If that leads nowhere it is data.
func (r *reader) example(node *yaml.Node) any {
	ref := r.member(node, refKey)
	if ref == nil || len(node.Content) > 2 {
		return r.value(node)
	}
	found, _ := r.follow(node)
	if strings.Contains(ref.Value, "/components/examples/") {
		found = r.member(found, "value")
	}
	return r.value(cmp.Or(found, node))
}
