package openapi

import (
	"context"
	"fmt"
	"strings"

	"github.com/pb33f/go-yaml"
	v2 "github.com/pb33f/libopenapi/datamodel/low/v2"

	"toolkit/internal/base/fault"
)

// reader holds one document. libopenapi parses its files and reads each object, when an operation needs that. The
// library's own index is not used: it loads every reference at once, and one that is broken fails the whole document.
type reader struct {
	ctx    context.Context
	source *source
	main   *file
	// files has every file that a reference has named, by its address.
	files map[string]*file
	// values and objects count towards maxValues and maxObjects.
	values, objects int
	// descents is the number of pointers that are being followed, one within another.
	descents int

	// places tells where each mapping that holds a reference is written.
	places  map[*yaml.Node]place
	targets map[*yaml.Node]target
	indexes map[*yaml.Node]map[string]*yaml.Node
	decoded map[*yaml.Node]any
	schemas schemaGraph

	document *Document
	// swagger has the top-level fields of Swagger 2.0, which are empty for OpenAPI 3.
	swagger            *v2.Swagger
	consumes, produces []string
	// serverErr fails the operations that have no server of their own.
	serverErr error
	schemes   map[string]knownScheme
	// schemesErr says why the list of schemes cannot be read.
	schemesErr error
}

// Load reads the document at a path, or at an http or https URL. Other files that it refers to are read as operations
// need them, so the context must last for as long as Read is called.
func Load(ctx context.Context, source string) (*Document, error) {
	from, data, err := openSource(ctx, source)
	if err != nil {
		return nil, err
	}
	r := &reader{
		ctx: ctx, source: from, files: map[string]*file{},
		places: map[*yaml.Node]place{}, targets: map[*yaml.Node]target{},
		indexes: map[*yaml.Node]map[string]*yaml.Node{}, decoded: map[*yaml.Node]any{},
		schemas: newSchemaGraph(), schemes: map[string]knownScheme{},
	}
	r.main = r.parse(from.address, from.name, data)
	if r.main.err != nil {
		return nil, fault.New(fault.Usage, "%v", r.main.err)
	}
	r.files[from.address.String()] = r.main
	if problem := r.identify(); problem != "" {
		return nil, fault.New(fault.Usage, "%s %s", from.name, problem)
	}
	err = r.readDocument()
	if ctx.Err() != nil {
		return nil, ctx.Err()
	}
	if err != nil {
		return nil, fault.New(fault.Usage, "cannot read %s: %v", from.name, err)
	}
	return r.document, nil
}

// identify says what the file is instead, unless it is a document of a version that can be read.
func (r *reader) identify() (problem string) {
	root := r.main.root
	version := textOf(r.member(root, "openapi"))
	if version == "" {
		version = textOf(r.member(root, "swagger"))
	}
	major, _, _ := strings.Cut(strings.TrimPrefix(strings.TrimSpace(version), "v"), ".")
	info := r.member(root, "info")
	switch {
	case major == "2" || major == "3":
		return ""
	case major == "1" || r.member(root, "swaggerVersion") != nil:
		return "is a Swagger 1.x document, which is too old to read\nConvert it to Swagger 2.0 or OpenAPI 3 first."
	case version != "":
		return fmt.Sprintf("has the unknown version %.200q\nGive a Swagger 2.0 or OpenAPI 3 document.", version)
	case r.member(info, "_postman_id") != nil || strings.Contains(textOf(r.member(info, "schema")), "postman"):
		return "is a Postman collection, not an OpenAPI document\nConvert it to OpenAPI 3 first."
	case r.member(root, "asyncapi") != nil:
		return "is an AsyncAPI document, not an OpenAPI document\nGive the document of a REST API."
	}
	return "is not an OpenAPI document: it has no \"openapi\" or \"swagger\" key at its top\n" +
		"Give the API's main document, which is often named openapi.json or swagger.yaml."
}
