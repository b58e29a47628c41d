package mcpclient

import (
	"cmp"
	"encoding/json"
	"errors"
	"fmt"
	"maps"
	"net/http"
	"os"
	"path/filepath"
	"regexp"
	"slices"
	"strings"

	"toolkit/internal/base/bounded"
	"toolkit/internal/base/fault"
	"toolkit/internal/base/textfile"
	"toolkit/internal/data/dotenv"
)

// maxConfigValues leaves room for a client that keeps its history in the same file.
const maxConfigValues = bounded.MaxHeavyValues

// entry is a server as clients' configs write it.
type entry struct {
	Command, Cwd, EnvFile, URL, ServerURL, Type, Transport string
	Args                                                   []scalar
	Env, Headers                                           map[string]scalar
}

// scalar is text that may be written as a number or a boolean, as a port often is.
type scalar string

func (s *scalar) UnmarshalJSON(data []byte) error {
	if data[0] == '"' || data[0] == '{' || data[0] == '[' {
		return json.Unmarshal(data, (*string)(s))
	}
	*s = scalar(data)
	return nil
}

func readConfig(file, name string) (Target, error) {
	servers, err := readServers(file)
	if err != nil {
		return Target{}, err
	}
	names := slices.Sorted(maps.Keys(servers))
	enabled := slices.DeleteFunc(slices.Clone(names), func(name string) bool { return isDisabled(servers[name]) })
	if name == "" && len(enabled) == 1 {
		name = enabled[0]
	} else if name == "" && len(names) == 1 {
		name = names[0]
	}
	if name == "" {
		return Target{},
			fault.New(fault.Usage, "%s has several servers: %s\nPick one with --server NAME.", file, strings.Join(names, ", "))
	}
	if servers[name] == nil {
		return Target{},
			fault.New(fault.Usage, "%s has no server %q\nIts servers are: %s", file, name, strings.Join(names, ", "))
	}
	var e entry
	target, err := Target{}, json.Unmarshal(servers[name], &e)
	if wrong, ok := errors.AsType[*json.UnmarshalTypeError](err); ok {
		err = fmt.Errorf("%s cannot be a JSON %s\n%s", cmp.Or(strings.ToLower(wrong.Field), "it"), wrong.Value, entryShape)
	} else if err == nil {
		target, err = e.target(filepath.Dir(file))
	}
	target.name = name
	if err != nil {
		return target, fault.New(fault.Usage, "%s: in the server %q, %v", file, name, err)
	}
	return target, nil
}

const entryShape = `An entry has a "command", with a list of "args" and an object "env", ` +
	`or a "url", with an object "headers".`

func isDisabled(written json.RawMessage) bool {
	flags := struct{ Disabled, Enable, Enabled bool }{Enable: true, Enabled: true}
	return json.Unmarshal(written, &flags) == nil && (flags.Disabled || !flags.Enable || !flags.Enabled)
}

// lookUp also knows the variables of editors, for a config in a folder such as .vscode.
func lookUp(name, folder string) (string, bool) {
	switch name {
	case "workspaceFolder":
		folder, _ = filepath.Abs(folder)
		if strings.HasPrefix(filepath.Base(folder), ".") {
			return filepath.Dir(folder), true
		}
		return folder, true
	case "userHome":
		home, err := os.UserHomeDir()
		return home, err == nil
	}
	return os.LookupEnv(name)
}

func readServers(file string) (map[string]json.RawMessage, error) {
	text, err := textfile.ReadPath(file, file)
	if err != nil {
		return nil, fault.New(fault.Usage, "cannot read the MCP config: %v", err)
	}
	if err := bounded.CheckJSON(text, maxConfigValues); err != nil {
		return nil, fault.New(fault.Usage,
			"cannot read the MCP config %s: %v\nCopy the server's entry to a file of its own.", file, err)
	}
	// VS Code calls them "servers".
	var document struct{ McpServers, Servers map[string]json.RawMessage }
	if syntax, ok := errors.AsType[*json.SyntaxError](json.Unmarshal([]byte(text), &document)); ok {
		return nil, fault.New(fault.Usage,
			"%s:%d: not JSON: %v\nFix the file; JSON has no comments, and no comma before a closing bracket.",
			file, strings.Count(text[:max(syntax.Offset-1, 0)], "\n")+1, syntax)
	}
	if len(document.McpServers) > 0 {
		return document.McpServers, nil
	} else if len(document.Servers) > 0 {
		return document.Servers, nil
	}
	return nil, fault.New(fault.Usage, "%s has no object \"mcpServers\" with a server in it\n"+
		"To check a JSON list of tools, use: toolkit lint FILE.json", file)
}

func (e entry) target(folder string) (t Target, err error) {
	variable := regexp.MustCompile(`\$\{(?:env:)?(input:[^}]+|\w+)(:-[^}]*)?\}`)
	expand := func(text scalar) string {
		return variable.ReplaceAllStringFunc(string(text), func(reference string) string {
			parts := variable.FindStringSubmatch(reference)
			value, isSet := lookUp(parts[1], folder)
			if !isSet && parts[2] == "" {
				err = fault.New(fault.Usage, "%s has no value\nSet a variable, and write it as ${NAME}.", reference)
			}
			return cmp.Or(value, strings.TrimPrefix(parts[2], ":-"))
		})
	}
	t = Target{
		Env: map[string]string{}, Headers: http.Header{}, SSE: strings.EqualFold(cmp.Or(e.Type, e.Transport), "sse"),
	}
	if address := cmp.Or(e.URL, e.ServerURL); address != "" {
		for name, value := range e.Headers {
			t.Headers.Set(name, expand(value))
		}
		urlErr := t.setURL(expand(scalar(address)))
		return t, cmp.Or(err, urlErr)
	}
	if e.Command == "" {
		return t, fmt.Errorf("there is neither a command nor a url\n%s", entryShape)
	}
	for _, word := range append([]scalar{scalar(e.Command)}, e.Args...) {
		t.Command = append(t.Command, expand(word))
	}
	if e.EnvFile != "" {
		file := expand(scalar(e.EnvFile))
		if !filepath.IsAbs(file) {
			project, _ := lookUp("workspaceFolder", folder)
			file = filepath.Join(project, file)
		}
		variables, unread := dotenv.Read(file, file)
		maps.Copy(t.Env, variables)
		err = cmp.Or(err, unread)
	}
	for name, value := range e.Env {
		t.Env[name] = expand(value)
	}
	t.Folder = expand(scalar(e.Cwd))
	if t.Folder != "" && !filepath.IsAbs(t.Folder) {
		t.Folder = filepath.Join(folder, t.Folder)
	}
	return t, err
}
