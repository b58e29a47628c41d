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
var Clients = []string{"claude-desktop", "cursor", "vscode", "claude-code", "crewai", "openmanus", "agentica"}

// client is a program that starts or contacts the server.
type client struct {
	name string
	// file is where a project keeps its servers, and projectVariable is that project's folder there. Either may be "".
	file, projectVariable string
}

func findClient(name string) (client, error) {
	switch strings.NewReplacer("-", "", "_", "", " ", "").Replace(strings.ToLower(name)) {
	case "claudedesktop", "claude":
		return client{name: "claude-desktop"}, nil
	case "cursor":
		return client{"cursor", ".cursor/mcp.json", "${workspaceFolder}"}, nil
	case "vscode":
		return client{"vscode", ".vscode/mcp.json", "${workspaceFolder}"}, nil
	case "claudecode":
		// Claude Code need not have the variable itself, and then starts the server in its own working directory.
		return client{"claude-code", ".mcp.json", "${CLAUDE_PROJECT_DIR:-.}"}, nil
	case "crewai":
		return client{name: "crewai"}, nil
	case "openmanus":
		return client{name: "openmanus", file: "config/mcp.json"}, nil
	case "agentica":
		return client{name: "agentica", file: "mcp_config.json"}, nil
	}
	return client{}, fault.New(fault.Usage, "--print-config takes %s, not %q", strings.Join(Clients, ", "), name)
}

// Launch is how a client reaches the server.
type Launch struct {
	// Program is absolute unless there is a Project, and Flags follow "serve".
	Program string
	Flags   []string
	// EnvFile is where it will look for its config, or "" for the toolkit's .env.
	EnvFile string
	// Endpoint is nil for stdio.
	Endpoint *Endpoint
	// Project is set for a portable entry, which names no path of this machine.
	Project *Project
}

// Entry gives a client's configuration, which holds no secret, and notes on where it goes. The options are those of a
// live server.
func Entry(clientName string, options Options, launch Launch) (text string, notes []string, err error) {
	offers, err := choose(options)
	if err != nil {
		return "", nil, err
	}
	c, err := findClient(clientName)
	if err != nil {
		return "", nil, err
	}
	// Clients put it before each tool's name, of which 64 characters are left in all.
	name := fmt.Sprintf("%.24s", cmp.Or(present.LegalName(options.Name), "toolkit"))
	if text, err = launch.textFor(c, name); err != nil {
		return "", nil, err
	}
	notes = launch.notesFor(c, name)
	if launch.Endpoint != nil {
		return text, notes, nil
	}
	settings, err := neededSettings(options, offers)
	return text, append(notes, launch.notesOnSettings(settings, options.Root)...), err
}

func (l Launch) textFor(c client, name string) (text string, err error) {
	var entry spec.Object
	switch c.name {
	case "claude-desktop":
		if l.Endpoint != nil {
			return "",
				fault.New(fault.Usage, "Claude Desktop's file takes only servers that it starts itself\nLeave out --http.")
		}
		entry = l.entry("")
	case "cursor":
		entry = l.entry("${env:" + TokenVariable + "}")
	case "vscode":
		return indented(l.forVSCode(name)), nil
	case "claude-code":
		entry = l.typedEntry("${" + TokenVariable + "}")
	case "crewai":
		return l.forCrewAI(), nil
	case "openmanus":
		entry, err = l.forOpenManus()
	case "agentica":
		entry = l.forAgentica()
	}
	return indented(spec.Object{{Key: "mcpServers", Value: spec.Object{{Key: name, Value: entry}}}}), err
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
func (l Launch) environment() (variables spec.Object) {
	if l.Project != nil {
		return nil
	}
	for _, name := range []string{"PATH", "TOOLKIT_HOME"} {
		if value := os.Getenv(name); value != "" {
			variables = variables.With(name, value)
		}
	}
	return variables
}

func (l Launch) entry(token string) spec.Object {
	if l.Endpoint == nil {
		entry := spec.Object{}.With("command", l.Program).With("args", append([]string{"serve"}, l.Flags...))
		if variables := l.environment(); variables != nil {
			entry = entry.With("env", variables)
		}
		return entry
	}
	entry := spec.Object{{Key: "url", Value: l.Endpoint.URL("/mcp")}}
	if l.needsToken() {
		entry = entry.With("headers", spec.Object{{Key: "Authorization", Value: "Bearer " + token}})
	}
	return entry
}

func (l Launch) typedEntry(token string) spec.Object {
	transport := "stdio"
	if l.Endpoint != nil {
		transport = "http"
	}
	return append(spec.Object{{Key: "type", Value: transport}}, l.entry(token)...)
}

// forVSCode has VS Code ask for the token once, and keep it with its own secrets.
func (l Launch) forVSCode(name string) spec.Object {
	entry := l.typedEntry("${input:" + TokenVariable + "}")
	document := spec.Object{{Key: "servers", Value: spec.Object{{Key: name, Value: entry}}}}
	if !l.needsToken() {
		return document
	}
	return document.With("inputs", []any{spec.Object{}.With("type", "promptString").With("id", TokenVariable).
		With("description", "The token of the server "+name).With("password", true)})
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
		return l.typedEntry("").Without("env"), nil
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
	variables := l.environment()
	if l.Project == nil {
		variables = variables.With("PATH", filepath.Dir(l.Program)+string(os.PathListSeparator)+variables.Text("PATH"))
	}
	variables = variables.With(FlagsVariable, l.line())
	var env strings.Builder
	for _, variable := range variables {
		fmt.Fprintf(&env, "        %s: %s,\n", text(variable.Key), jsondata.Encode(variable.Value))
	}
	return fmt.Sprintf("from crewai.mcp import MCPServerStdio\n"+
		"\n# CrewAI puts the command and args before each tool's name, so the flags go in env.\n"+
		"server = MCPServerStdio(\n    command=%s,\n    args=[\"serve\"],\n    env={\n%s    },\n)\n",
		text(filepath.Base(l.Program)), &env)
}
