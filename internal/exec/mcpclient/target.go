// Package mcpclient lists and calls the tools of an MCP server that someone else has written.
package mcpclient

import (
	"cmp"
	"maps"
	"net/http"
	"net/url"
	"os"
	"slices"
	"strings"

	"github.com/kballard/go-shellquote"

	"toolkit/internal/base/fault"
	"toolkit/internal/data/secrets"
	"toolkit/spec"
)

// Target is a server to start, or one to contact.
type Target struct {
	// Command is empty for a URL. It runs in Folder, with Env added to our own environment.
	Command []string
	Folder  string
	Env     map[string]string
	URL     string
	Headers http.Header
	// SSE has the older transport tried first.
	SSE bool
	// name is the server's in a config, or "".
	name string
}

// IsConfig reports whether what --mcp was given names a JSON file.
func IsConfig(reference string) bool {
	_, err := os.Stat(reference)
	return strings.HasSuffix(strings.ToLower(reference), ".json") && !strings.Contains(reference, "://") &&
		(err == nil || !strings.Contains(reference, " "))
}

// Parse reads a command line, a URL, or the name of a JSON config in which server picks an entry.
func Parse(reference, server string) (Target, error) {
	target := Target{Env: map[string]string{}, Headers: http.Header{}}
	switch first, _, _ := strings.Cut(strings.TrimSpace(reference), " "); {
	case IsConfig(reference):
		return readConfig(reference, server)
	case server != "":
		return target, fault.New(fault.Usage,
			"--server picks an entry of a JSON config, and --mcp names none\nGive --mcp FILE.json, or leave out --server.")
	case strings.Contains(first, "://"):
		return target, target.setURL(strings.TrimSpace(reference))
	}
	words, err := shellquote.Split(reference)
	for len(words) > 0 && isAssignment(words[0]) {
		name, value, _ := strings.Cut(words[0], "=")
		target.Env[name], words = value, words[1:]
	}
	target.Command = words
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
	var values []string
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
