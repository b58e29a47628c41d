// Package mcpserve offers a toolkit's tools as an MCP server.
package mcpserve

import (
	"cmp"
	"context"
	"fmt"
	"os"
	"slices"
	"strings"
	"sync"

	"github.com/modelcontextprotocol/go-sdk/mcp"

	"toolkit/discover"
	"toolkit/internal/app/offer"
	"toolkit/internal/base/bounded"
	"toolkit/internal/base/buildinfo"
	"toolkit/internal/base/fault"
	"toolkit/internal/exec"
	"toolkit/internal/framework"
	"toolkit/internal/framework/catalog"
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
	// Warn tells the author of something that clients are not told. Any goroutine may call it.
	Warn func(format string, args ...any)
}

// Server is ready for ServeStdio or Serve, and must be closed.
type Server struct {
	options  Options
	offers   []*offer.Offer
	executor exec.Executor
	mcp      *mcp.Server
	// ctx ends every call when the server closes.
	ctx  context.Context
	stop context.CancelFunc
	// warmed is closed once the first worker is warm. Waiting for it is quicker than starting another.
	warmed chan struct{}
	noted  sync.Map
}

// New runs the author's code only for tools that cannot be described without it. The first worker warms in the
// background.
func New(ctx context.Context, options Options) (*Server, error) {
	offers, err := choose(options)
	if err != nil {
		return nil, err
	}
	if err := checkSettings(options, offers); err != nil {
		return nil, err
	}
	executor := runner.NewPool(options.Tree.Toolkit, options.Options, options.Workers)
	s := &Server{options: options, executor: executor, warmed: make(chan struct{})}
	s.ctx, s.stop = context.WithCancel(ctx)
	s.offers = s.resolve(offers)
	if len(s.offers) == 0 {
		s.Close()
		return nil, cmp.Or(ctx.Err(),
			error(fault.New(fault.Exception, "no tool could be loaded, so there is nothing to serve\nSee: toolkit test")))
	}
	s.mcp = mcp.NewServer(&mcp.Implementation{
		Name: options.Name, Version: cmp.Or(options.Tree.Version, buildinfo.Version),
	}, &mcp.ServerOptions{
		Instructions: instructions(options), Capabilities: &mcp.ServerCapabilities{Tools: &mcp.ToolCapabilities{}},
	})
	for _, o := range s.offers {
		s.mcp.AddTool(definition(o), func(ctx context.Context, request *mcp.CallToolRequest) (*mcp.CallToolResult, error) {
			return s.call(ctx, o, request.Params.Arguments)
		})
	}
	go s.warm()
	return s, nil
}

func instructions(options Options) string {
	text := ""
	if manifest := options.Tree.Manifest; manifest != nil {
		text = manifest.Description
	}
	if !options.Live {
		text += "\nThis server is in mock mode: its tools answer from test data, and do not reach real services."
	}
	return strings.TrimSpace(text)
}

// checkSettings finds at the start what would fail every call.
func checkSettings(options Options, offers []*offer.Offer) error {
	if !options.Live {
		if _, err := spec.ReadMocks(os.DirFS(options.Root)); err != nil {
			return err
		}
	}
	settings, err := neededSettings(options, offers)
	var missing []string
	for _, setting := range settings {
		if setting.Origin == "" && options.Live {
			missing = append(missing, setting.Name)
		}
	}
	if len(missing) > 0 {
		options.Warn("not set: %s. A tool that needs one of them answers with an error. Put them in the toolkit's .env.",
			strings.Join(missing, ", "))
	}
	return err
}

// neededSettings lists the keys that some tool cannot do without.
func neededSettings(options Options, offers []*offer.Offer) (needed []exec.Setting, err error) {
	var session runner.Session
	session.Use(options.Tree.Toolkit, options.Options)
	asked := map[string]bool{}
	for _, o := range offers {
		if reads := fmt.Sprint(o.Tool.Config, o.Tool.Unresolved, o.Tool.Recipe.Get("optional_config")); !asked[reads] {
			asked[reads] = true
			settings, err := session.Settings(exec.Request{Tool: o.Tool})
			if err != nil {
				return nil, err
			}
			for _, setting := range settings.Keys {
				if setting.Needed && framework.NeedsValue(setting.ConfigKey) && !slices.ContainsFunc(needed,
					func(s exec.Setting) bool { return s.Name == setting.Name }) {
					needed = append(needed, setting)
				}
			}
		}
	}
	return needed, nil
}

// resolve asks the framework for what reading left open, and leaves out a tool whose schema, or whose being offered,
// then stays in doubt.
func (s *Server) resolve(offers []*offer.Offer) []*offer.Offer {
	offers = slices.DeleteFunc(offers, func(o *offer.Offer) bool {
		isInDoubt := catalog.NeedsRuntimeSchema(o.Source) || o.Source.Conditional
		if !isInDoubt && !catalog.NeedsDescribing(o.Source) {
			return false
		}
		err := o.Resolve(s.ctx, s.executor, exec.Request{})
		switch {
		case err == nil && slices.Contains(o.Tool.Unresolved, "name"):
			o.Name = ""
		case err == nil || s.ctx.Err() != nil:
		case isInDoubt:
			s.options.Warn("%s cannot be loaded, so it is left out: %v", o.Tool.Name, err)
		default:
			s.options.Warn("%s cannot be loaded: %v", o.Tool.Name, err)
		}
		return err != nil && isInDoubt
	})
	offer.GiveNames(offers, legalName)
	return offers
}

// warm loads each framework in the first worker.
func (s *Server) warm() {
	defer close(s.warmed)
	seen := map[string]bool{}
	for _, o := range s.offers {
		if seen[o.Tool.Framework] {
			continue
		}
		seen[o.Tool.Framework] = true
		err := exec.ErrorOf(s.executor.Warm(s.ctx, exec.Request{Tool: o.Tool}))
		// Missing config has been reported already.
		if err != nil && s.ctx.Err() == nil && fault.Of(err).Kind != fault.Config {
			s.options.Warn("%v", err)
		}
	}
}

// Names gives those under which the tools are offered, and a line for each that is not the tool's own.
func (s *Server) Names() (names, changes []string) {
	for _, o := range s.offers {
		names = append(names, o.Name)
		if o.Name != o.Tool.Name && !slices.Contains(o.Tool.Unresolved, "name") {
			changes = append(changes, fmt.Sprintf("%q is offered as %s", o.Tool.Name, o.Name))
		}
	}
	return names, changes
}

// Close ends the calls under way, and the workers.
func (s *Server) Close() {
	s.stop()
	s.executor.Close()
}
