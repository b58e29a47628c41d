package openapi

import (
	"cmp"
	"errors"
	"fmt"
	"slices"
	"strings"

	"github.com/pb33f/go-yaml"
	v3 "github.com/pb33f/libopenapi/datamodel/low/v3"
)

// declared is a parameter as it is written. In Swagger 2.0 it may be the body, or a field of a form.
type declared struct {
	*v3.Parameter
	node *yaml.Node
	in   string
}

func (r *reader) request(path string, item, operation *yaml.Node, consumes []string) (*Exchange, error) {
	all, err := r.declaredParameters(item, operation)
	if err != nil {
		return nil, err
	}
	exchange := &Exchange{}
	var inBody []*Parameter
	for _, written := range all {
		parameter, err := r.parameter(written)
		if err != nil {
			return nil, fmt.Errorf("parameter %.200q: %w", written.Name.Value, err)
		}
		if parameter.In == "body" || parameter.In == "formData" {
			inBody = append(inBody, parameter)
		} else {
			exchange.Parameters = append(exchange.Parameters, parameter)
		}
	}
	exchange.Parameters = append(exchange.Parameters, undeclared(path, exchange.Parameters)...)
	exchange.Body, err = r.requestBody(operation)
	switch {
	case err != nil:
		return nil, fmt.Errorf("its body: %w", err)
	case len(inBody) > 0 && exchange.Body != nil:
		return nil, errors.New("it has both a requestBody and parameters in the body")
	case len(inBody) > 0:
		exchange.Body, err = swaggerBody(inBody, consumes)
		r.objects += len(consumes)
	}
	return exchange, err
}

// declaredParameters gives those of the path, and then those of the operation, which replace any of the same name.
func (r *reader) declaredParameters(item, operation *yaml.Node) (all []declared, err error) {
	positions := map[[2]string]int{}
	pathBody := [2]string{"the path's", "body"}
	for _, owner := range []*yaml.Node{item, operation} {
		list, err := r.child(owner, "parameters")
		if err != nil {
			return nil, fmt.Errorf("its parameters: %w", err)
		}
		for _, node := range items(list) {
			fields, node, err := object[v3.Parameter](r, node, "it")
			if err != nil {
				return nil, fmt.Errorf("a parameter: %w", err)
			}
			in, _ := spelling(fields.In.Value, "path", "query", "header", "cookie", "body", "formData")
			// Converters make a parameter with an empty name from a blank row. Nothing can be sent under it.
			isBlank := fields.Name.ValueNode != nil && fields.Name.Value == "" && !fields.Required.Value && in != "body"
			if len(node.Content) == 0 || isBlank {
				continue
			}
			key := [2]string{in, fields.Name.Value}
			switch {
			case in == "header":
				key[1] = strings.ToLower(key[1])
			case in == "body" && owner == item:
				key = pathBody
			case in == "body":
				// It replaces the path's body under any name, but a second one of its own is a mistake to report.
				if at, ok := positions[pathBody]; ok {
					positions[key] = at
					delete(positions, pathBody)
				}
			}
			if _, repeated := positions[key]; !repeated {
				positions[key] = len(all)
				all = append(all, declared{})
			}
			all[positions[key]] = declared{fields, node, in}
		}
	}
	return all, nil
}

func (r *reader) parameter(written declared) (p *Parameter, err error) {
	p = &Parameter{
		Name: written.Name.Value, In: written.in, Description: written.Description.Value,
		Required: written.Required.Value || written.in == "path", Deprecated: written.Deprecated.Value,
		Examples: r.examples(written.node),
	}
	style := "form"
	switch p.In {
	case "path", "header":
		style = "simple"
	case "query", "cookie", "body", "formData":
	case "":
		return nil, errors.New(`it has no "in" to say where it is sent`)
	default:
		return nil, fmt.Errorf("it is in %.200q, which is not supported", p.In)
	}
	if p.Name == "" && p.In != "body" {
		return nil, errors.New("it has no name")
	}
	p.Encoding, err = encoding(style, &v3.Encoding{
		Style: written.Style, Explode: written.Explode, AllowReserved: written.AllowReserved,
	})
	if err != nil {
		return nil, err
	}
	if p.In == "path" {
		p.Name = plainName(p.Name)
		// This is Azure's word for a parameter whose slashes are part of the path.
		p.AllowReserved = p.AllowReserved || textOf(r.member(written.node, "x-ms-skip-url-encoding")) == "true"
	}
	contents, err := r.contents(written.node)
	if err != nil {
		return nil, err
	}
	schema := r.member(written.node, "schema")
	switch {
	case len(contents) > 0:
		p.MediaType, p.Schema = contents[0].MediaType, contents[0].Schema
		p.Examples = append(p.Examples, contents[0].Examples...)
		return p, nil
	case isNull(schema):
		// In Swagger 2.0 a parameter is its own schema.
		schema = without(written.node, "description", "required", "deprecated", "example", "examples", "x-example")
	}
	p.Schema, err = r.schema(schema)
	if err != nil || p.In == "body" || written.Style.ValueNode != nil || written.Explode.ValueNode != nil {
		return p, err
	}
	if format := r.member(written.node, "collectionFormat"); format != nil || r.member(r.main.root, "swagger") != nil {
		err = applyCollectionFormat(p, textOf(format))
	}
	return p, err
}

// encoding fills in the defaults.
func encoding(defaultStyle string, written *v3.Encoding) (Encoding, error) {
	style, known := spelling(cmp.Or(written.Style.Value, defaultStyle),
		"form", "simple", "label", "matrix", "spaceDelimited", "pipeDelimited", "tabDelimited", "deepObject", "cookie")
	if !known {
		return Encoding{}, fmt.Errorf("it has the unknown style %.200q", style)
	}
	// OpenAPI 3.2's style for cookies joins values as "form" does.
	if style == "cookie" {
		style = "form"
	}
	explode := style == "form"
	if written.Explode.ValueNode != nil {
		explode = written.Explode.Value
	}
	return Encoding{style, explode, written.AllowReserved.Value, written.ContentType.Value}, nil
}

// undeclared makes a parameter for each name in a path's braces that has none, since no request can do without it.
func undeclared(path string, parameters []*Parameter) (missing []*Parameter) {
	has := map[string]bool{}
	for _, parameter := range parameters {
		has[parameter.Name] = has[parameter.Name] || parameter.In == "path"
	}
	for _, part := range strings.Split(path, "{")[1:] {
		name, _, closed := strings.Cut(part, "}")
		if closed && name != "" && !has[name] {
			missing = append(missing, &Parameter{
				Name: name, In: "path", Required: true,
				Encoding: Encoding{Style: "simple"}, Schema: &Schema{Types: []string{"string"}},
			})
		}
		has[name] = true
	}
	return missing
}

func (r *reader) requestBody(operation *yaml.Node) (*Body, error) {
	written := r.member(operation, "requestBody")
	if isSequence(written) && len(written.Content) == 0 {
		return nil, nil
	}
	fields, node, err := object[v3.RequestBody](r, written, "it")
	if err != nil {
		return nil, err
	}
	body := &Body{Description: fields.Description.Value, Required: fields.Required.Value}
	owner := node
	// Some documents leave out the "content" key.
	if r.member(node, "content") == nil && slices.ContainsFunc(node.Content, isMediaType) {
		owner = mapping(scalar("!!str", "content"), without(node, "description", "required"))
	}
	body.Contents, err = r.contents(owner)
	if err != nil || len(body.Contents) > 0 {
		return body, err
	}
	// Some documents refer straight to a schema, or give one as Swagger 2.0 does.
	schema := r.member(node, "schema")
	if cmp.Or(r.member(node, "type"), r.member(node, "properties"), r.member(node, "allOf")) != nil {
		schema = written
	}
	if isNull(schema) && !body.Required {
		return nil, nil
	}
	content := &Content{MediaType: jsonType}
	body.Contents = []*Content{content}
	content.Schema, err = r.schema(schema)
	return body, err
}

func isMediaType(key *yaml.Node) bool {
	kind, _, found := strings.Cut(key.Value, "/")
	return found && slices.Contains([]string{"application", "multipart", "text", "image", "*"}, kind)
}
