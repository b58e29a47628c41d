package mcpclient

import (
	"cmp"
	"context"
	"fmt"
	"io"
	"maps"
	"slices"
	"strings"

	"github.com/modelcontextprotocol/go-sdk/mcp"

	"toolkit/internal/base/bounded"
	"toolkit/internal/base/fault"
	"toolkit/internal/data/jsondata"
)

const maxPages = 10_000

// Listing is what a server says of itself.
type Listing struct {
	Name, Version string
	// Document is the tools of all pages, as indented JSON.
	Document string
	Notes    []string
}

// List follows the paging to its end.
func (c *Client) List(ctx context.Context) (Listing, error) {
	c.mutex.Lock()
	defer c.mutex.Unlock()
	if err := c.open(ctx); err != nil {
		return Listing{}, err
	}
	refused := map[string]bool{}
	tools, notes, err := c.allPages(ctx, refused)
	if err != nil {
		return Listing{}, err
	}
	tools = slices.DeleteFunc(tools, func(tool any) bool { return refused[objectOf(tool).Text("name")] })
	for _, name := range slices.Sorted(maps.Keys(refused)) {
		notes = append(notes, fmt.Sprintf("the tool %q is left out, as every client over HTTP must leave it out: "+
			"an x-mcp-header must be a header's name, used once, on a string, an integer or a boolean", name))
	}
	var document limitedText
	if bounded.WriteIndented(&document, c.connection.mask.JSON(jsondata.Encode(map[string]any{"tools": tools}))) != nil {
		return Listing{}, c.tooManyTools()
	}
	if junk := c.connection.junkNote(); junk != "" {
		notes = append(notes, junk)
	}
	info := cmp.Or(c.connection.session.InitializeResult().ServerInfo, &mcp.Implementation{})
	return Listing{
		Name: cmp.Or(c.Target.name, info.Name, "server"), Version: info.Version, Document: document.String(), Notes: notes,
	}, nil
}

// allPages follows an empty cursor like any other. But many servers send one to mean that there is no more, and then
// start again or refuse it, which ends the list.
func (c *Client) allPages(ctx context.Context, refused map[string]bool) (tools []any, notes []string, err error) {
	tools = []any{}
	followed, names := map[string]bool{}, map[string]bool{}
	isNew := func(tool any) bool { return !names[objectOf(tool).Text("name")] }
	size, values := 0, 0
	for cursor, pages := "", 1; ; pages++ {
		page, next, err := c.page(ctx, cursor, refused)
		if refusal := serverError(err); refusal != nil && cursor == emptyCursor {
			return tools, []string{c.connection.mask.Text(fmt.Sprintf(
				"the server sent an empty nextCursor and then refused it (%.200s), so its list is taken to end there",
				refusal.Message))}, nil
		} else if err != nil {
			return nil, nil, c.dropConnection(ctx, err, "when asked for its tools")
		}
		leadsOn := len(page) == 0 && next != "" && !followed[next]
		if cursor == emptyCursor && !leadsOn && !slices.ContainsFunc(page, isNew) {
			return tools, nil, nil
		}
		for _, tool := range page {
			written := jsondata.Encode(tool)
			size, values = size+len(written), values+bounded.CountJSON(written)
			names[objectOf(tool).Text("name")] = true
		}
		tools = append(tools, page...)
		switch {
		case size > maxMessage || values > bounded.MaxHeavyValues:
			return nil, nil, c.tooManyTools()
		case next == "":
			return tools, nil, nil
		case followed[next] && next != emptyCursor || pages >= maxPages:
			return nil, nil, fault.New(fault.Environment,
				"the server %s never ends its list of tools: it repeats a cursor, or has more than %d pages\n"+
					"Its last page must have no nextCursor.", c.Target, maxPages)
		}
		cursor, followed[next] = next, true
	}
}

// page takes and gives cursors as the SDK does, where "" is none. It adds to refused the tools that the transport
// cannot call.
func (c *Client) page(
	ctx context.Context, cursor string, refused map[string]bool,
) (tools []any, next string, err error) {
	ctx, cancel := context.WithTimeout(ctx, c.Timeout)
	defer cancel()
	c.connection.received.start()
	decoded, err := c.connection.session.ListTools(ctx, &mcp.ListToolsParams{Cursor: cursor})
	result, err := c.connection.received.result("tools", decoded, err)
	if err != nil {
		return nil, "", cmp.Or(ctx.Err(), err)
	}
	if given, isGiven := result.Get("nextCursor").(string); isGiven {
		next = cmp.Or(given, emptyCursor)
	}
	tools = listOf(result.Get("tools"))
	if link := c.connection.link; decoded != nil && link != nil && link.isStreamable && !c.connection.hasHandshake() {
		addDropped(refused, tools, decoded.Tools)
	}
	return tools, next, nil
}

// addDropped finds the tools that the SDK took out of a page, which it does for an x-mcp-header that is not valid.
func addDropped(dropped map[string]bool, sent []any, kept []*mcp.Tool) {
	isKept := map[string]bool{"": true}
	for _, tool := range kept {
		isKept[tool.Name] = true
	}
	for _, tool := range sent {
		if name := objectOf(tool).Text("name"); !isKept[name] {
			dropped[name] = true
		}
	}
}

// emptyCursor stands for the cursor "" on its way through the SDK, which would leave that out.
const emptyCursor = "\x00empty"

type emptyCursorParams struct {
	*mcp.ListToolsParams
	Cursor string `json:"cursor"`
}

// keepEmptyCursors also keeps the SDK from answering out of its cache, where an empty nextCursor is lost.
func keepEmptyCursors(send mcp.MethodHandler) mcp.MethodHandler {
	return func(ctx context.Context, method string, request mcp.Request) (mcp.Result, error) {
		if params, isList := request.GetParams().(*mcp.ListToolsParams); isList && params.Cursor == emptyCursor {
			session, _ := request.GetSession().(*mcp.ClientSession)
			request = &mcp.ClientRequest[emptyCursorParams]{Session: session, Params: emptyCursorParams{params, ""}}
		}
		result, err := send(ctx, method, request)
		if page, isList := result.(*mcp.ListToolsResult); isList {
			page.TTLMs = 0
		}
		return result, err
	}
}

func (c *Client) tooManyTools() error {
	return fault.New(fault.Environment, "the tools of the server %s come to more than the limit of %d MB or %d values\n"+
		"Have it offer fewer tools, or smaller schemas.", c.Target, maxMessage>>20, bounded.MaxHeavyValues)
}

// limitedText takes up to maxMessage bytes.
type limitedText struct{ strings.Builder }

func (l *limitedText) Write(data []byte) (int, error) {
	if l.Len()+len(data) > maxMessage {
		return 0, io.ErrShortWrite
	}
	return l.Builder.Write(data)
}
