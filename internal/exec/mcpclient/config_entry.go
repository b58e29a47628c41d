package mcpclient

import (
	"cmp"
	"encoding/json"
	"errors"
	"fmt"
	"maps"
	"net/http"
	"os"
	"slices"
	"strings"

	"toolkit/internal/data/dotenv"
)

// entry is a server as clients' configs write it.
type entry struct {
	Command, Cwd, EnvFile, URL, ServerURL, Type, Transport string
	Args                                                   []scalar
	// A null takes a variable away, and sends no header.
	Env, Headers map[string]*scalar
}

const entryShape = `An entry has a "command", with a list of "args" and an object "env", ` +
	`or a "url", with an object "headers".`

// scalar is text that may be written as a number or a boolean, as a port often is.
type scalar string

func (s *scalar) UnmarshalJSON(data []byte) error {
	if data[0] == '"' || data[0] == '{' || data[0] == '[' {
		return json.Unmarshal(data, (*string)(s))
	}
	*s = scalar(data)
	return nil
}

func (c *config) target(name string, set map[string]string) (Target, error) {
	var e entry
	err := json.Unmarshal(c.servers[name], &e)
	if wrong, ok := errors.AsType[*json.UnmarshalTypeError](err); ok {
		return Target{},
			fmt.Errorf("%s cannot be a JSON %s\n%s", cmp.Or(strings.ToLower(wrong.Field), "it"), wrong.Value, entryShape)
	}
	t := Target{name: name, Env: map[string]string{}, Headers: http.Header{}}
	v := &variables{config: c, set: set, used: map[string]bool{}}
	switch {
	case e.URL != "" || e.ServerURL != "":
		err = e.fillURL(&t, v)
	case e.Command != "":
		err = e.fillCommand(&t, v)
	default:
		err = fmt.Errorf("there is neither a command nor a url\n%s", entryShape)
	}
	t.hidden, t.Notes = v.hidden, v.notes
	return t, cmp.Or(v.err, err)
}

func (e entry) fillURL(t *Target, v *variables) error {
	t.SSE = strings.EqualFold(cmp.Or(e.Type, e.Transport), "sse")
	for _, name := range slices.Sorted(maps.Keys(e.Headers)) {
		if value := e.Headers[name]; value != nil {
			t.Headers.Set(name, v.expand(string(*value)))
		}
	}
	err := t.setURL(v.expand(cmp.Or(e.URL, e.ServerURL)))
	for name := range v.set {
		if !v.used[name] {
			t.Unused = append(t.Unused, name)
		}
	}
	slices.Sort(t.Unused)
	return err
}

func (e entry) fillCommand(t *Target, v *variables) error {
	t.Command = []string{v.expandPath(e.Command)}
	for _, word := range e.Args {
		t.Command = append(t.Command, v.expandPath(string(word)))
	}
	t.Folder = v.defaultCwd
	if e.Cwd != "" {
		t.Folder = within(v.base, v.expandPath(e.Cwd))
	}
	if e.EnvFile != "" {
		file := within(v.project, v.expandPath(e.EnvFile))
		variables, err := dotenv.Read(file, file)
		if err != nil {
			return err
		}
		maps.Copy(t.Env, variables)
	}
	maps.Copy(t.Env, v.set)
	for _, name := range slices.Sorted(maps.Keys(e.Env)) {
		value := e.Env[name]
		// --set replaces the entry's value, unless that is built on it, as "Bearer ${TOKEN}" is on TOKEN.
		if _, isSet := v.set[name]; isSet && (value == nil || !refersTo(string(*value), name)) {
			continue
		}
		switch {
		case value == nil:
			delete(t.Env, name)
			t.Unset = append(t.Unset, name)
		case v.isVSCode && strings.EqualFold(name, "PATH"):
			// VS Code adds it to the end of the PATH that it has.
			separator := string(os.PathListSeparator)
			t.Env[name] = strings.TrimPrefix(cmp.Or(t.Env[name], os.Getenv("PATH"))+separator, separator) +
				v.expand(string(*value))
		default:
			t.Env[name] = v.expand(string(*value))
		}
	}
	return nil
}
