// Package apitools writes tools for the operations of an OpenAPI document, and finds where tools and document differ.
package apitools

import (
	"cmp"
	"context"
	"slices"
	"strings"
	"testing/fstest"

	"toolkit/discover"
	"toolkit/internal/base/fault"
	"toolkit/internal/data/openapi"
	"toolkit/internal/tool/present"
)

// API is a document that tools can be made from.
type API struct {
	*openapi.Document
	*shaper
	// Title is plain text, and not empty.
	Title string

	client    *client
	names     map[*openapi.Operation]string
	byRoute   map[string][]*openapi.Operation
	exchanges map[*openapi.Operation]*openapi.Exchange
	failures  map[*openapi.Operation]error
	// credentials marks the parameters that the client fills in.
	credentials map[credential]bool
}

// Open reads the document at a path or a URL.
func Open(ctx context.Context, source string) (*API, error) {
	document, err := openapi.Load(ctx, source)
	if err != nil {
		return nil, err
	}
	if len(document.Operations) == 0 {
		return nil, fault.New(fault.Usage, "the document has no operations under paths\n"+
			"Webhooks and callbacks are requests from an API, so they cannot be tools. Give the document of the API itself.")
	}
	api := &API{
		Document: document, shaper: newShaper(), Title: cmp.Or(opening(plainText(document.Title), 40), "the API"),
		exchanges: map[*openapi.Operation]*openapi.Exchange{}, failures: map[*openapi.Operation]error{},
		credentials: map[credential]bool{}, byRoute: map[string][]*openapi.Operation{},
	}
	for _, op := range api.Operations {
		key := routeKey(op.Method, op.Path)
		api.byRoute[key] = append(api.byRoute[key], op)
		api.exchanges[op], api.failures[op] = op.Read()
	}
	// The client is written once, so it must know the credentials of the operations that are added later too.
	api.findCredentials()
	api.client = newClient("API", api.Title, document)
	api.names = toolNames(api.Operations)
	return api, nil
}

// Preview is an operation as the tool that it would become.
type Preview struct {
	Operation *openapi.Operation
	Name      string
	Tags      string
	// Tokens is what the tool costs in each request to a model. It is 0 if the tool cannot be made.
	Tokens int
}

// Previews writes the tools in memory, and counts what a model would be sent for each.
func (api *API) Previews() (previews []Preview, err error) {
	tools, _ := api.planAll(api.Operations)
	files := fstest.MapFS{}
	var modules []string
	// Small modules stay within the limits on a Python file.
	for some := range slices.Chunk(tools, 20) {
		modules = append(modules, "tools_"+strings.ToLower(some[0].name)+".py")
		files[modules[len(modules)-1]] = &fstest.MapFile{Data: api.moduleSource("Tools.", some)}
	}
	tree, err := discover.Load(files, modules...)
	if err != nil {
		return nil, err
	}
	tokens := map[string]int{}
	for _, read := range tree.Code.Tools {
		if tokens[read.Name], err = present.Tokens(read.Send()); err != nil {
			return nil, err
		}
	}
	for _, op := range api.Operations {
		tags := printable(strings.Join(tagsOf(op), ", "))
		previews = append(previews, Preview{op, api.names[op], tags, tokens[api.names[op]]})
	}
	return previews, nil
}

// planAll gives the tools that can be made, and a line on each operation that cannot.
func (api *API) planAll(operations []*openapi.Operation) (tools []*tool, skipped []string) {
	for _, op := range operations {
		t, err := api.plan(op)
		if err != nil {
			skipped = append(skipped, api.label(op)+": "+printable(err.Error()))
			continue
		}
		tools = append(tools, t)
	}
	return tools, skipped
}

// label names an operation in a message.
func (api *API) label(op *openapi.Operation) string {
	return cmp.Or(printable(op.ID), api.names[op]) + " (" + Route(op) + ")"
}
