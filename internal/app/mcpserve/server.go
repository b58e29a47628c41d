// Package mcpserve offers a toolkit's tools as an MCP server.
package mcpserve

import (
	"cmp"
	"context"
	"slices"
	"strings"
	"sync"

	"github.com/modelcontextprotocol/go-sdk/jsonrpc"
	"github.com/modelcontextprotocol/go-sdk/mcp"

	"toolkit/discover"
	"toolkit/internal/app/mcpproxy"
	"toolkit/internal/app/offer"
	"toolkit/internal/base/bounded"
	"toolkit/internal/base/buildinfo"
	"toolkit/internal/base/fault"
	"toolkit/internal/tool/toolname"
	"toolkit/runner"
	"toolkit/spec"
)

// MaxRequest is the size of the largest message from a client.
const MaxRequest = 16 << 20

// maxValues is for one request, whose arguments are held once for the tool and once more to validate them.
const maxValues = bounded.MaxHeavyValues

// Options say what is offered, and how it runs.
type Options struct {
	runner.Options
	Name    string
	Tree    *discover.Tree
	Tools   []*spec.Tool
	Filter  toolname.Filter
	Workers int
	// IsTimeoutChosen is set if Timeout is the user's. Only then does it hold for the calls of an MCP server.
	IsTimeoutChosen bool
	// HasNoTools is set if the one in Tools only stands for an MCP server.
	HasNoTools bool
	// Reloads is set if Reload will be called.
	Reloads bool
	// Warn tells the author of something that clients are not told. Any goroutine may call it.
	Warn func(format string, args ...any)
}

// Server is ready for ServeStdio or Serve, and must be closed.
type Server struct {
	options Options
	// proxy is in front of a toolkit that is one MCP server. For any other it is nil, and mcp serves the hosted tools.
	proxy *mcpproxy.Proxy
	mcp   *mcp.Server
	// ctx ends every call when the server closes.
	ctx  context.Context
	stop context.CancelFunc

	mutex  sync.RWMutex
	hosted *hosted
	// isStopped is set from when a reload ends the toolkit's own server until one has started another.
	isStopped bool
	// closing counts the earlier versions that are finishing their calls.
	closing sync.WaitGroup
}

// Offered is what a server has begun to serve.
type Offered struct {
	Tools int
	// IsProxied is set if they are served by the toolkit's own MCP server.
	IsProxied bool
	// Renamings has a line for each tool that is not offered under its own name.
	Renamings []string
}

// New starts the toolkit's own MCP server, if it is one.
func New(ctx context.Context, options Options) (*Server, Offered, error) {
	offers, err := chooseAndCheck(options)
	if err != nil {
		return nil, Offered{}, err
	}
	s := &Server{options: options}
	s.ctx, s.stop = context.WithCancel(ctx)
	s.proxy, err = newProxy(s.ctx, options, offers)
	if s.proxy != nil {
		return s, proxied(options, offers), nil
	}
	var offered Offered
	if err == nil {
		s.mcp = mcp.NewServer(&mcp.Implementation{
			Name: options.Name, Version: cmp.Or(options.Tree.Version, buildinfo.Version),
		}, &mcp.ServerOptions{
			Instructions: instructions(options),
			Capabilities: &mcp.ServerCapabilities{Tools: &mcp.ToolCapabilities{ListChanged: options.Reloads}},
		})
		offered, err = s.host(options, offers)
	}
	if err != nil {
		s.stop()
		return nil, offered, err
	}
	return s, offered, nil
}

func proxied(options Options, offers []*offer.Offer) Offered {
	if options.HasNoTools {
		offers = nil
	}
	return Offered{Tools: len(offers), IsProxied: true}
}

func chooseAndCheck(options Options) ([]*offer.Offer, error) {
	offers, err := choose(options)
	if err != nil {
		return nil, err
	}
	return offers, checkSettings(options, offers)
}

// Reload serves the toolkit as it now is, and tells clients. After an error, what was served before still is, unless
// IsStopped.
func (s *Server) Reload(options Options) (Offered, error) {
	offers, err := chooseAndCheck(options)
	if err != nil {
		return Offered{}, err
	}
	if s.proxy == nil && options.HasNoTools {
		return Offered{}, fault.New(fault.Usage, "the toolkit is an MCP server now\nStart toolkit serve again.")
	} else if s.proxy == nil {
		return s.host(options, offers)
	}
	return proxied(options, offers), s.reloadOwnServer(options, offers)
}

// host offers tools in the place of any that were offered before.
func (s *Server) host(options Options, offers []*offer.Offer) (Offered, error) {
	now, err := newHosted(s.ctx, options, offers)
	if err != nil {
		return Offered{}, err
	}
	s.mutex.Lock()
	old := s.hosted
	s.hosted = now
	s.mutex.Unlock()
	for _, o := range now.offers {
		s.mcp.AddTool(definition(o, now.results[o]), s.call)
	}
	if old != nil {
		for _, o := range old.offers {
			if now.find(o.Name) == nil {
				s.mcp.RemoveTools(o.Name)
			}
		}
		s.closing.Go(old.close)
	}
	return Offered{Tools: len(now.offers), Renamings: now.renamings()}, nil
}

func (s *Server) call(ctx context.Context, request *mcp.CallToolRequest) (*mcp.CallToolResult, error) {
	s.mutex.RLock()
	h := s.hosted
	h.calls.Add(1)
	s.mutex.RUnlock()
	defer h.calls.Done()
	o := h.find(request.Params.Name)
	if o == nil {
		return nil, &jsonrpc.Error{Code: jsonrpc.CodeInvalidParams, Message: "the tool has just been removed"}
	}
	return h.call(ctx, o, request.Params.Arguments)
}

func (h *hosted) find(name string) *offer.Offer {
	if i := slices.IndexFunc(h.offers, func(o *offer.Offer) bool { return o.Name == name }); i >= 0 {
		return h.offers[i]
	}
	return nil
}

const mockModeNotice = "This server is in mock mode: its tools answer from test data, and do not reach real services."

func instructions(options Options) string {
	text := ""
	if manifest := options.Tree.Manifest; manifest != nil {
		text = manifest.Description
	}
	if !options.Live {
		text += "\n" + mockModeNotice
	}
	return strings.TrimSpace(text)
}

// Close ends the calls under way, and the workers. No Reload may be under way.
func (s *Server) Close() {
	s.stop()
	if s.proxy != nil {
		s.proxy.Close()
		return
	}
	s.hosted.executor.Close()
	s.closing.Wait()
}
