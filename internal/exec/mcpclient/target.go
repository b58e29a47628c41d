// Package mcpclient lists and calls the tools of an MCP server that someone else has written.
package mcpclient

import (
	"cmp"
	"maps"
	"net/http"
	"net/url"
	"os"
	"path/filepath"
	"slices"
	"strings"

	"github.com/kballard/go-shellquote"

	"toolkit/internal/base/fault"
	"toolkit/internal/data/secrets"
	"toolkit/spec"
)

// Target is a server to start, or one to contact.
type Target struct {
	// Command is empty for a URL. It runs in Folder, with Env added to our own environment and Unset taken out.
	Command []string
	Folder  string
	Env     map[string]string
	Unset   []string
	URL     string
	Headers http.Header
	// SSE has the older transport tried first.
	SSE bool
	// name is the server's in a config, or "".
	name string
	// hidden are secrets that were filled in to its entry.
	hidden []string
	// Unused are the keys of --set that do not reach it, and Notes tell of what else the user may not expect.
	Unused, Notes []string
}

// IsConfig reports whether what --mcp was given names a JSON file.
func IsConfig(reference string) bool {
	_, err := os.Stat(reference)
	return slices.Contains([]string{".json", ".jsonc", ".code-workspace"}, strings.ToLower(filepath.Ext(reference))) &&
		!strings.Contains(reference, "://") && (err == nil || !strings.Contains(reference, " "))
}

// Parse reads a command line, a URL, or the name of a JSON config in which server picks an entry.
// The values of set go to a command's environment, and to a config's variables.
func Parse(reference, server string, set map[string]string) (Target, error) {
	target := Target{Env: map[string]string{}, Headers: http.Header{}}
	switch first, _, _ := strings.Cut(strings.TrimSpace(reference), " "); {
	case IsConfig(reference):
		return readTarget(reference, server, set)
	case server != "":
		return target, fault.New(fault.Usage,
			"--server picks an entry of a JSON config, and --mcp names none\nGive --mcp FILE.json, or leave out --server.")
	case strings.Contains(first, "://"):
		target.Unused = slices.Sorted(maps.Keys(set))
		err := target.setURL(strings.TrimSpace(reference))
		return target, err
	}
	words, err := shellquote.Split(reference)
	for len(words) > 0 && isAssignment(words[0]) {
		name, value, _ := strings.Cut(words[0], "=")
		target.Env[name], words = value, words[1:]
	}
	target.Command = words
	maps.Copy(target.Env, set)
	if err != nil || len(words) == 0 {
		return target, fault.New(fault.Usage,
			"--mcp takes a command line with its quotes closed, a URL or FILE.json, as in --mcp \"python server.py\"")
	}
	return target, nil
}

func isAssignment(word string) bool {
	name, _, found := strings.Cut(word, "=")
	return found && name != "" && !strings.ContainsAny(name, `/\.-`)
}

func (t *Target) setURL(address string) error {
	parsed, err := url.Parse(address)
	if err != nil || parsed.Host == "" || parsed.Scheme != "http" && parsed.Scheme != "https" {
		return fault.New(fault.Usage, "%s is not an http or https URL\nWrite it as in http://localhost:8000/mcp.",
			secrets.InURLs(address))
	}
	t.URL, t.SSE = address, t.SSE || strings.HasSuffix(strings.TrimSuffix(parsed.Path, "/"), "/sse")
	return nil
}

// AddHeader takes "Name: value".
func (t *Target) AddHeader(header string) error {
	name, value, found := strings.Cut(header, ":")
	if t.URL == "" {
		return fault.New(fault.Usage, "--header is for a server at a URL; give a command its variables with --set KEY=VALUE")
	}
	name = strings.TrimSpace(name)
	if !found || name == "" || strings.Contains(name, " ") {
		// What was typed may be the secret itself, so it is not repeated.
		return fault.New(fault.Usage, `--header takes "Name: value", as in --header "Authorization: Bearer $TOKEN"`)
	}
	t.Headers.Set(name, strings.TrimSpace(value))
	return nil
}

// mask hides the secrets that the server is given.
func (t Target) mask() secrets.Swaps {
	values := slices.Clone(t.hidden)
	variables := map[string]string{}
	for _, entry := range os.Environ() {
		name, value, _ := strings.Cut(entry, "=")
		variables[name] = value
	}
	maps.Copy(variables, t.Env)
	for i, word := range t.Command {
		if flag, value, inline := strings.Cut(word, "="); inline {
			variables[flag] = value
		} else if strings.HasPrefix(word, "--") && i+1 < len(t.Command) {
			variables[word] = t.Command[i+1]
		}
	}
	if parsed, err := url.Parse(t.URL); err == nil {
		variables["password"], _ = parsed.User.Password()
		for name, given := range parsed.Query() {
			variables[name] = given[0]
		}
	}
	for name, value := range variables {
		if spec.SecretName(strings.ToUpper(name)) {
			values = append(values, value)
		}
	}
	for name, given := range t.Headers {
		if secrets.IsCredential(name) || name == "Authorization" {
			values = append(values, given[0][strings.LastIndexByte(given[0], ' ')+1:])
		}
	}
	return secrets.NewMask(slices.DeleteFunc(values, func(value string) bool { return value == "" })...)
}

// Hide masks those secrets in a text.
func (t Target) Hide(text string) string { return secrets.PasswordsInURLs(t.mask().Text(text)) }

// String names it in messages.
func (t Target) String() string {
	if t.name == "" && t.URL != "" {
		return "at " + t.Hide(t.URL)
	}
	return `"` + cmp.Or(t.name, t.Hide(shellquote.Join(t.Command...))) + `"`
}
