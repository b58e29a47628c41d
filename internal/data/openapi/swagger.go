package openapi

import (
	"cmp"
	"errors"
	"fmt"
	"slices"
	"strings"

	"github.com/pb33f/go-yaml"
)

const (
	jsonType      = "application/json"
	formType      = "application/x-www-form-urlencoded"
	multipartType = "multipart/form-data"
)

// applyCollectionFormat turns Swagger 2.0's way to write a list into a style.
func applyCollectionFormat(p *Parameter, format string) error {
	if !slices.Contains(p.Schema.Types, "array") {
		return nil
	}
	if p.Schema.Items != nil && slices.Contains(p.Schema.Items.Types, "array") {
		return errors.New("it is a list of lists, for which OpenAPI 3 has no style")
	}
	p.Explode = false
	switch strings.ToLower(format) {
	case "", "csv":
	case "ssv":
		p.Style = "spaceDelimited"
	case "tsv":
		p.Style = "tabDelimited"
	case "pipes":
		p.Style = "pipeDelimited"
	case "multi":
		p.Explode = true
	case "brackets": // Ruby's Grape writes this, for name[]=a&name[]=b.
		p.Name, p.Explode = strings.TrimSuffix(p.Name, "[]")+"[]", true
	default:
		return fmt.Errorf("it has the unknown collectionFormat %.200q", format)
	}
	return nil
}

// swaggerBody makes a body from the parameters that are in "body" or "formData".
func swaggerBody(parameters []*Parameter, consumes []string) (*Body, error) {
	if !slices.ContainsFunc(parameters, func(p *Parameter) bool { return p.In == "body" }) {
		return swaggerForm(parameters, consumes), nil
	}
	if len(parameters) > 1 {
		return nil, errors.New("it has a body parameter together with another, or with the fields of a form")
	}
	p := parameters[0]
	body := &Body{Description: p.Description, Required: p.Required}
	for _, mediaType := range orDefault(consumes, jsonType) {
		body.Contents = append(body.Contents, &Content{MediaType: mediaType, Schema: p.Schema, Examples: p.Examples})
	}
	return body, nil
}

func swaggerForm(parameters []*Parameter, consumes []string) *Body {
	form := &Schema{Types: []string{"object"}}
	encodings := map[string]Encoding{}
	hasFile := false
	for _, p := range parameters {
		field := *p.Schema
		field.Description = cmp.Or(p.Description, field.Description)
		field.Deprecated = field.Deprecated || p.Deprecated
		field.Examples = slices.Concat(p.Examples, field.Examples)
		form.Properties = append(form.Properties, Property{p.Name, &field})
		if p.Required {
			form.Required = append(form.Required, p.Name)
		}
		isFile := field.Format == "binary" || field.Items != nil && field.Items.Format == "binary"
		hasFile = hasFile || isFile
		if slices.Contains(field.Types, "array") && !isFile {
			encodings[p.Name] = p.Encoding
		}
	}
	usual := formType
	if hasFile {
		usual = multipartType
	}
	// The document's list is often only JSON, which cannot carry a form.
	suitable := slices.DeleteFunc(slices.Clone(consumes), func(mediaType string) bool {
		mediaType = strings.ToLower(mediaType)
		return !strings.HasPrefix(mediaType, usual) && !strings.HasPrefix(mediaType, multipartType)
	})
	body := &Body{Required: len(form.Required) > 0}
	for _, mediaType := range orDefault(suitable, usual) {
		body.Contents = append(body.Contents, &Content{MediaType: mediaType, Schema: form, Fields: encodings})
	}
	return body
}

// swaggerContents gives a response's schema for each media type that the operation produces or has an example in.
func (r *reader) swaggerContents(response *yaml.Node, produces []string) (contents []*Content) {
	examples, _ := r.child(response, "examples")
	written := r.member(response, "schema")
	var mediaTypes []string
	if !isNull(written) {
		mediaTypes = slices.Clone(orDefault(produces, jsonType))
	}
	for mediaType := range members(examples) {
		if r.spend(1+len(mediaTypes)/itemsPerObject) != nil {
			return nil
		}
		if strings.Contains(mediaType, "/") && !slices.Contains(mediaTypes, mediaType) {
			mediaTypes = append(mediaTypes, mediaType)
		}
	}
	if r.spend(len(mediaTypes)) != nil {
		return nil
	}
	schema, _ := r.schema(written)
	for _, mediaType := range mediaTypes {
		content := &Content{MediaType: mediaType, Schema: schema}
		if example := r.member(examples, mediaType); !isNull(example) {
			content.Examples = []any{r.example(example)}
		}
		contents = append(contents, content)
	}
	return contents
}

func orDefault(mediaTypes []string, usual string) []string {
	if len(mediaTypes) == 0 {
		return []string{usual}
	}
	return mediaTypes
}
