package mcpserve

import (
	"bytes"
	"cmp"
	"encoding/json"
	"fmt"
	"os"
	"path/filepath"
	"slices"
	"strings"

	"toolkit/internal/base/fault"
	"toolkit/internal/base/shell"
	"toolkit/internal/data/jsondata"
	"toolkit/internal/tool/present"
	"toolkit/spec"
)

// FlagsVariable holds serve's flags for a client that cannot pass them as arguments.
const FlagsVariable = "TOOLKIT_SERVE_FLAGS"

// Clients are those that Entry writes for.
var Clients = []string{"claude-desktop", "cursor", "crewai", "openmanus", "agentica"}

// Launch is how a client reaches the server.
type Launch struct {
	// Program is absolute, and Flags follow "serve".
	Program string
	Flags   []string
	// EnvFile is where it will look for its config, or "" for the toolkit's .env.
	EnvFile string
	// Endpoint is nil for stdio.
	Endpoint *Endpoint
}

// Entry gives a client's configuration, which holds no secret, and notes on where it goes. The options are those of a
// live server.
func Entry(client string, options Options, launch Launch) (text string, notes []string, err error) {
	offers, err := choose(options)
	if err != nil {
		return "", nil, err
	}
	// Clients put it before each tool's name, of which 64 characters are left in all.
	name := fmt.Sprintf("%.24s", cmp.Or(present.LegalName(options.Name), "toolkit"))
	var entry spec.Object
	switch strings.NewReplacer("-", "", "_", "", " ", "").Replace(strings.ToLower(client)) {
	case "claudedesktop", "claude":
		if launch.Endpoint != nil {
			return "", nil,
				fault.New(fault.Usage, "Claude Desktop's file takes only servers that it starts itself\nLeave out --http.")
		}
		entry = launch.entry("")
		notes = []string{
			"merge this into claude_desktop_config.json (Settings, Developer, Edit Config), then restart Claude Desktop",
		}
	case "cursor":
		entry = launch.entry("${env:" + TokenVariable + "}")
		notes = []string{"merge this into .cursor/mcp.json, in a project or in your home folder"}
	case "agentica":
		entry = launch.forAgentica()
		notes = []string{
			"merge this into mcp_config.json, and give the agent McpTool.from_config(); that needs agentica[mcp]",
		}
		if launch.needsToken() {
			notes = append(notes, "put the server's token in the place of TOKEN")
		}
	case "openmanus":
		if entry, err = launch.forOpenManus(); err != nil {
			return "", nil, err
		}
		notes = []string{fmt.Sprintf("merge this into OpenManus's config/mcp.json; it calls the tools mcp_%s_TOOL", name)}
	case "crewai":
		text, notes = launch.forCrewAI(), []string{"give it to an agent as Agent(..., mcps=[server])"}
	default:
		return "", nil, fault.New(fault.Usage, "--print-config takes %s, not %q", strings.Join(Clients, ", "), client)
	}
	if entry != nil {
		text = indented(spec.Object{{Key: "mcpServers", Value: spec.Object{{Key: name, Value: entry}}}})
	}
	if launch.Endpoint != nil {
		return text, append(notes, "start the server with: toolkit serve "+launch.line()), nil
	}
	settings, err := neededSettings(options, offers)
	var unset []string
	for _, setting := range settings {
		if setting.Origin == "" || setting.Origin == "environment" {
			unset = append(unset, setting.Name)
		}
	}
	if len(unset) > 0 {
		notes = append(notes,
			fmt.Sprintf("make sure that %s is in %s, since a client does not pass on your shell's variables",
				strings.Join(unset, ", "), cmp.Or(launch.EnvFile, filepath.Join(options.Root, ".env"))))
	}
	return text, notes, err
}

func indented(value any) string {
	var text bytes.Buffer
	_ = json.Indent(&text, jsondata.Encode(value), "", "  ") // It is JSON.
	return text.String() + "\n"
}

func (l Launch) needsToken() bool {
	return l.Endpoint != nil && (l.Endpoint.Token != "" || !l.Endpoint.IsLocal())
}

func (l Launch) line() string { return strings.Join(quoted(l.Flags), " ") }

func quoted(words []string) []string {
	words = slices.Clone(words)
	for i := range words {
		words[i] = shell.Quote(words[i])
	}
	return words
}

// environment lets the server find the same Python and caches under a client that starts it with next to none.
func environment() (variables spec.Object) {
	for _, name := range []string{"PATH", "TOOLKIT_HOME"} {
		if value := os.Getenv(name); value != "" {
			variables = variables.With(name, value)
		}
	}
	return variables
}

func (l Launch) entry(token string) spec.Object {
	if l.Endpoint == nil {
		arguments := append([]string{"serve"}, l.Flags...)
		return spec.Object{}.With("command", l.Program).With("args", arguments).With("env", environment())
	}
	entry := spec.Object{{Key: "url", Value: l.Endpoint.URL("/mcp")}}
	if l.needsToken() {
		entry = entry.With("headers", spec.Object{{Key: "Authorization", Value: "Bearer " + token}})
	}
	return entry
}

// forAgentica quotes the words, since Agentica joins them with spaces and splits them again as a shell would.
func (l Launch) forAgentica() spec.Object {
	if l.Endpoint == nil {
		l.Program, l.Flags = shell.Quote(l.Program), quoted(l.Flags)
	}
	return l.entry("TOKEN")
}

// forOpenManus has a type, and none of what OpenManus lacks: env, headers and streamable HTTP.
func (l Launch) forOpenManus() (spec.Object, error) {
	switch {
	case l.Endpoint == nil:
		return append(spec.Object{{Key: "type", Value: "stdio"}}, l.entry("").Without("env")...), nil
	case l.needsToken() || l.Endpoint.Stateless:
		return nil, fault.New(fault.Usage, "OpenManus speaks only SSE over HTTP, and cannot send a token\n"+
			"Serve it on loopback with no token and without --stateless, or leave out --http.")
	}
	return spec.Object{{Key: "type", Value: "sse"}, {Key: "url", Value: l.Endpoint.URL("/sse")}}, nil
}

// forCrewAI keeps the command line short, since CrewAI puts all of it before each tool's name and then cuts that.
func (l Launch) forCrewAI() string {
	text := func(value string) []byte { return jsondata.Encode(value) }
	if l.needsToken() {
		return fmt.Sprintf("import os\n\nfrom crewai.mcp import MCPServerHTTP\n"+
			"\nserver = MCPServerHTTP(url=%s, headers={\"Authorization\": \"Bearer \" + os.environ[%q]})\n",
			text(l.Endpoint.URL("/mcp")), TokenVariable)
	} else if l.Endpoint != nil {
		return fmt.Sprintf("from crewai.mcp import MCPServerHTTP\n\nserver = MCPServerHTTP(url=%s)\n",
			text(l.Endpoint.URL("/mcp")))
	}
	variables := environment()
	path := filepath.Dir(l.Program) + string(os.PathListSeparator) + variables.Text("PATH")
	variables = variables.With("PATH", path).With(FlagsVariable, l.line())
	var env strings.Builder
	for _, variable := range variables {
		fmt.Fprintf(&env, "        %s: %s,\n", text(variable.Key), jsondata.Encode(variable.Value))
	}
	return fmt.Sprintf("from crewai.mcp import MCPServerStdio\n"+
		"\n# CrewAI puts the command and args before each tool's name, so the flags go in env.\n"+
		"server = MCPServerStdio(\n    command=%s,\n    args=[\"serve\"],\n    env={\n%s    },\n)\n",
		text(filepath.Base(l.Program)), &env)
}
