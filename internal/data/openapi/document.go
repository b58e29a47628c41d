package openapi

import (
	"cmp"
	"fmt"
	"slices"
	"strings"

	"github.com/pb33f/go-yaml"
	"github.com/pb33f/libopenapi/datamodel/low/base"
	v2 "github.com/pb33f/libopenapi/datamodel/low/v2"
)

var methods = []string{"get", "put", "post", "delete", "options", "head", "patch", "trace", "query"}

func (r *reader) readDocument() (err error) {
	root := r.main.root
	r.document = &Document{}
	if info, _, err := object[base.Info](r, r.member(root, "info"), "info"); err == nil {
		r.document.Title, r.document.Description = info.Title.Value, info.Description.Value
		r.document.Version = info.Version.Value
	}
	r.swagger, _, err = object[v2.Swagger](r, root, "the document")
	if err != nil {
		return err
	}
	r.consumes, r.produces = texts(r.swagger.Consumes), texts(r.swagger.Produces)
	r.document.Server, r.serverErr = r.documentServer()
	r.readSchemes()
	paths, err := r.childMapping(root, "paths")
	if err != nil {
		return err
	}
	positions := map[string]int{}
	for path, item := range members(paths) {
		if isExtension(path) {
			continue
		}
		for _, operation := range r.pathOperations(path, item) {
			// The last of two wins, as for any repeated key.
			name := operation.Method + " " + path
			if at, repeated := positions[name]; repeated {
				r.document.Operations[at] = operation
				continue
			}
			positions[name] = len(r.document.Operations)
			r.document.Operations = append(r.document.Operations, operation)
		}
		if len(positions) > maxOperations {
			return fmt.Errorf("it has more than the limit of %d operations", maxOperations)
		}
		if err := r.spend(0); err != nil {
			return err
		}
	}
	return nil
}

func (r *reader) pathOperations(path string, node *yaml.Node) (operations []*Operation) {
	item, err := r.pathItem(node)
	if err != nil {
		return []*Operation{unreadable("*", path, err)}
	}
	for key, value := range members(item) {
		if slices.Contains(methods, strings.ToLower(key)) {
			operations = append(operations, r.operation(key, path, item, value))
		}
	}
	others, err := r.childMapping(item, "additionalOperations")
	if err != nil {
		return append(operations, unreadable("*", path, err))
	}
	for method, value := range members(others) {
		operations = append(operations, r.operation(method, path, item, value))
	}
	return operations
}

// pathItem joins what a path has beside a reference with what that leads to.
func (r *reader) pathItem(node *yaml.Node) (*yaml.Node, error) {
	end, err := r.follow(node)
	if err != nil {
		return nil, err
	}
	if len(items(end)) == 0 {
		return nil, nil
	}
	if err := r.checkObject(end, "the path's entry"); err != nil {
		return nil, err
	}
	joined := mapping()
	has := map[string]bool{refKey: true}
	for {
		for key, value := range members(node) {
			if !has[key] {
				joined.Content = append(joined.Content, scalar("!!str", key), value)
			}
			has[key] = true
		}
		if node == end {
			return joined, r.spendOn(joined)
		}
		node = r.step(node).node
	}
}

func unreadable(method, path string, err error) *Operation {
	return &Operation{Method: method, Path: path, Read: func() (*Exchange, error) { return nil, err }}
}

func (r *reader) operation(method, path string, item, node *yaml.Node) *Operation {
	method = strings.ToUpper(method)
	if method == "" || strings.Trim(method, "ABCDEFGHIJKLMNOPQRSTUVWXYZ-_") != "" {
		return unreadable("*", path, fmt.Errorf("%.40q is not an HTTP method", method))
	}
	path, spansSteps := plainPath(path)
	// Swagger's operation has every plain field of OpenAPI 3's.
	fields, node, err := object[v2.Operation](r, node, "the operation")
	if err != nil {
		return unreadable(method, path, err)
	}
	server, serverErr := r.operationServer(item, node, texts(fields.Schemes))
	security, securityErr := r.security(node)
	operation := &Operation{
		ID: fields.OperationId.Value, Method: method, Path: path,
		Summary: fields.Summary.Value, Description: fields.Description.Value,
		Tags: texts(fields.Tags), Deprecated: fields.Deprecated.Value, Server: server, Security: security,
	}
	if operation.Summary == "" && operation.Description == "" {
		operation.Summary = textOf(r.member(item, "summary"))
		operation.Description = textOf(r.member(item, "description"))
	}
	consumes, produces := r.consumes, r.produces
	if fields.Consumes.ValueNode != nil {
		consumes = texts(fields.Consumes)
	}
	if fields.Produces.ValueNode != nil {
		produces = texts(fields.Produces)
	}
	operation.Read = func() (*Exchange, error) {
		if err := cmp.Or(r.ctx.Err(), serverErr, securityErr); err != nil {
			return nil, err
		}
		exchange, err := r.request(path, item, node, consumes)
		if err == nil {
			exchange.Responses = r.responses(node, produces)
			for _, p := range exchange.Parameters {
				p.AllowReserved = p.AllowReserved || p.In == "path" && spansSteps[p.Name]
			}
		}
		if err := cmp.Or(r.ctx.Err(), err, r.spend(0)); err != nil {
			return nil, err
		}
		return exchange, nil
	}
	return operation
}
