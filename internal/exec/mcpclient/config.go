package mcpclient

import (
	"bytes"
	"cmp"
	"encoding/json"
	"errors"
	"maps"
	"os"
	"path/filepath"
	"slices"
	"strings"

	"github.com/tidwall/jsonc"

	"toolkit/internal/base/bounded"
	"toolkit/internal/base/fault"
	"toolkit/internal/base/textfile"
)

// maxConfigValues leaves room for a client that keeps its history in the same file.
const maxConfigValues = bounded.MaxHeavyValues

// config is a client's file of servers, with what that client makes of the file's place.
type config struct {
	servers map[string]json.RawMessage
	// isVSCode has an entry read by VS Code's rules, where those differ from the other clients'.
	isVSCode bool
	inputs   []input
	// project is ${workspaceFolder}, and folders are the named ones of a .code-workspace file.
	project string
	folders map[string]string
	// base is where a relative cwd starts. defaultCwd is for an entry with none, and "" is our own.
	base, defaultCwd string
}

// input is a value that VS Code asks its user for.
type input struct {
	ID, Description string
	Default         *scalar
	Password        bool
}

// vsCodeServers is all of VS Code's mcp.json, and the value of "mcp" in its other files.
type vsCodeServers struct {
	Servers map[string]json.RawMessage
	Inputs  []input
}

// configDocument has each place where a client keeps its servers.
type configDocument struct {
	McpServers map[string]json.RawMessage
	vsCodeServers
	// Mcp is in settings.json, Settings and Folders in a .code-workspace file, and Customizations in devcontainer.json.
	Mcp            vsCodeServers
	Settings       struct{ Mcp vsCodeServers }
	Folders        []struct{ Name, Path string }
	Customizations struct{ VSCode struct{ Mcp vsCodeServers } }
}

func readConfig(file string) (*config, error) {
	document, err := decodeConfig(file)
	if err != nil {
		return nil, err
	}
	c := &config{servers: document.McpServers, folders: map[string]string{}}
	for _, found := range []vsCodeServers{
		document.vsCodeServers, document.Mcp, document.Settings.Mcp, document.Customizations.VSCode.Mcp,
	} {
		if len(c.servers) == 0 {
			c.servers, c.inputs, c.isVSCode = found.Servers, found.Inputs, true
		}
	}
	if len(c.servers) == 0 {
		return nil, fault.New(fault.Usage, "%s has no object \"mcpServers\" or \"servers\" with a server in it\n"+
			"To check a JSON list of tools, use: toolkit lint FILE.json", file)
	}
	return c, c.locate(file, document)
}

func decodeConfig(file string) (document configDocument, err error) {
	text, err := textfile.ReadPath(file, file)
	if err != nil {
		return document, fault.New(fault.Usage, "cannot read the MCP config: %v", err)
	}
	// Comments and trailing commas become spaces, so offsets stay as they were.
	plain := jsonc.ToJSON([]byte(text))
	if err := bounded.CheckJSON(plain, maxConfigValues); err != nil {
		return document, fault.New(fault.Usage,
			"cannot read the MCP config %s: %v\nCopy the server's entry to a file of its own.", file, err)
	}
	// A value of another type is some other setting, and is passed over.
	if syntax, ok := errors.AsType[*json.SyntaxError](json.Unmarshal(plain, &document)); ok {
		return document, fault.New(fault.Usage, "%s:%d: not JSON: %v\nFix the file; comments and trailing commas may stay.",
			file, bytes.Count(plain[:max(syntax.Offset-1, 0)], []byte("\n"))+1, syntax)
	}
	return document, nil
}

// locate works out the folders that the file's client would use.
func (c *config) locate(file string, document configDocument) error {
	file, err := filepath.Abs(file)
	if err != nil {
		return err
	}
	folder := filepath.Dir(file)
	parent := filepath.Dir(folder)
	c.project, c.base = folder, folder
	switch {
	case filepath.Base(file) == ".mcp.json": // Claude Code's
		c.defaultCwd = folder
	case len(document.Folders) > 0:
		c.project = within(folder, document.Folders[0].Path)
		for _, named := range document.Folders {
			path := within(folder, named.Path)
			c.folders[cmp.Or(named.Name, filepath.Base(path))] = path
		}
	case c.isVSCode && isProfile(folder):
		// A user's own servers start at home, and the open folder is taken to be ours.
		c.base, _ = os.UserHomeDir()
		c.defaultCwd = c.base
		c.project, err = os.Getwd()
		return err
	case filepath.Base(parent) == ".devcontainer":
		c.project = filepath.Dir(parent)
	case strings.HasPrefix(filepath.Base(folder), "."):
		c.project = parent
	}
	if c.isVSCode {
		c.base, c.defaultCwd = c.project, c.project
	}
	return nil
}

// isProfile recognises the folders in which VS Code keeps a user's settings: User, and User/profiles/ID.
func isProfile(folder string) bool {
	if parent := filepath.Dir(folder); filepath.Base(parent) == "profiles" {
		folder = filepath.Dir(parent)
	}
	return filepath.Base(folder) == "User"
}

func within(folder, path string) string {
	if filepath.IsAbs(path) {
		return path
	}
	return filepath.Join(folder, path)
}

// readTarget picks a server of a config. The name may be "" if there is no choice.
func readTarget(file, name string, set map[string]string) (Target, error) {
	c, err := readConfig(file)
	if err != nil {
		return Target{}, err
	}
	names := slices.Sorted(maps.Keys(c.servers))
	enabled := slices.DeleteFunc(slices.Clone(names), func(name string) bool { return isDisabled(c.servers[name]) })
	if name == "" && len(enabled) == 1 {
		name = enabled[0]
	} else if name == "" && len(names) == 1 {
		name = names[0]
	}
	if name == "" {
		return Target{},
			fault.New(fault.Usage, "%s has several servers: %s\nPick one with --server NAME.", file, strings.Join(names, ", "))
	}
	if c.servers[name] == nil {
		return Target{},
			fault.New(fault.Usage, "%s has no server %q\nIts servers are: %s", file, name, strings.Join(names, ", "))
	}
	target, err := c.target(name, set)
	if err != nil {
		return target, fault.New(fault.Usage, "%s: in the server %q, %v", file, name, err)
	}
	return target, nil
}

func isDisabled(written json.RawMessage) bool {
	flags := struct{ Disabled, Enable, Enabled bool }{Enable: true, Enabled: true}
	return json.Unmarshal(written, &flags) == nil && (flags.Disabled || !flags.Enable || !flags.Enabled)
}
