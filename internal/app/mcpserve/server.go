// Package mcpserve offers a toolkit's tools as an MCP server.
package mcpserve

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"os"
	"slices"
	"strings"

	"github.com/modelcontextprotocol/go-sdk/mcp"

	"toolkit/discover"
	"toolkit/internal/base/buildinfo"
	"toolkit/internal/base/fault"
	"toolkit/internal/exec"
	"toolkit/internal/framework"
	"toolkit/internal/framework/catalog"
	"toolkit/internal/tool/toolargs"
	"toolkit/internal/tool/toolname"
	"toolkit/runner"
	"toolkit/spec"
)

// MaxRequest is the size of the largest message from a client.
const MaxRequest = 16 << 20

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
	options Options
	offers  []*offer
	pool    *pool
	mcp     *mcp.Server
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
	s := &Server{options: options, pool: newPool(ctx, options)}
	s.offers = s.resolve(ctx, offers)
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
		o.checker = toolargs.For(o.tool)
		s.mcp.AddTool(o.definition(), func(ctx context.Context, request *mcp.CallToolRequest) (*mcp.CallToolResult, error) {
			return s.call(ctx, o, request.Params.Arguments)
		})
	}
	s.pool.warm(s.firstOfEachFramework())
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
func checkSettings(options Options, offers []*offer) error {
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
func neededSettings(options Options, offers []*offer) (needed []exec.Setting, err error) {
	var session runner.Session
	session.Use(options.Tree.Toolkit, options.Options)
	asked := map[string]bool{}
	for _, o := range offers {
		if reads := fmt.Sprint(o.tool.Config, o.tool.Unresolved); !asked[reads] {
			asked[reads] = true
			settings, err := session.Settings(exec.Request{Tool: o.tool})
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
func (s *Server) resolve(ctx context.Context, offers []*offer) []*offer {
	renamed := false
	offers = slices.DeleteFunc(offers, func(o *offer) bool {
		read := s.options.Tree.Code.Behind(o.tool)
		lacksSchema := catalog.OnlyFrameworkKnows(read)
		isInDoubt := lacksSchema || read.Conditional
		if !isInDoubt && !catalog.NeedsDescribing(read) {
			return false
		}
		result, err := s.pool.call(ctx, exec.Request{Tool: o.tool, Step: exec.Describe})
		if err == nil && !result.OK {
			err = errors.New(result.Error.Message)
		}
		if err != nil {
			if ctx.Err() == nil {
				s.options.Warn("%s cannot be loaded%s: %v", o.tool.Name,
					map[bool]string{true: ", so it is left out"}[isInDoubt], err)
			}
			return isInDoubt
		}
		described := *result.Evidence.Described
		if !lacksSchema {
			described.InputSchema, described.Params = o.tool.InputSchema, o.tool.Params
		}
		o.tool = &described
		if slices.Contains(described.Unresolved, "name") {
			o.name, renamed = "", true
		}
		return false
	})
	if renamed {
		giveNames(offers)
	}
	return offers
}

func (s *Server) firstOfEachFramework() (tools []*spec.Tool) {
	for _, o := range s.offers {
		if !slices.ContainsFunc(tools, func(tool *spec.Tool) bool { return tool.Framework == o.tool.Framework }) {
			tools = append(tools, o.tool)
		}
	}
	return tools
}

// Names gives those under which the tools are offered, and a line for each that is not the tool's own.
func (s *Server) Names() (names, changes []string) {
	for _, o := range s.offers {
		names = append(names, o.name)
		if o.name != o.tool.Name && !slices.Contains(o.tool.Unresolved, "name") {
			changes = append(changes, fmt.Sprintf("%q is offered as %s", o.tool.Name, o.name))
		}
	}
	return names, changes
}

// Close ends the calls under way, and the workers.
func (s *Server) Close() { s.pool.close() }
