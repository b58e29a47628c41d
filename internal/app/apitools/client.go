package apitools

import (
	"bytes"
	"cmp"
	"fmt"
	"net/url"
	"slices"
	"strings"
	"text/template"

	"toolkit/internal/data/openapi"
	"toolkit/internal/python"
	"toolkit/spec"
	"toolkit/templates"
)

// client is the module through which the tools reach the API, and the config that it reads.
type client struct {
	prefix, title string
	// base is the document's server. It has no host if that is relative or missing.
	base *url.URL
	// servers are the other hosts that credentials go to.
	servers []otherServer
	schemes []*clientScheme
	// usualAuth is what most operations need.
	usualAuth []authChoice
	// statesAuth is set if any operation says what it needs.
	statesAuth bool
	keys       []spec.ConfigKey
	// taken holds the names of keys and schemes.
	taken map[string]bool
}

// otherServer is an address outside the base URL's origin, with the key that replaces it.
type otherServer struct{ url, key, mock string }

// newClient plans for all of a document's operations, since client.py is not written again when tools are added.
func newClient(prefix, title string, doc *openapi.Document) *client {
	c := &client{prefix: prefix, title: title, base: &url.URL{}, taken: map[string]bool{}}
	if base, ok := parseServer(doc.Server); ok {
		c.base = base
	}
	key := spec.ConfigKey{Description: "The API's base URL.", Mock: new(c.mockURL())}
	switch {
	case c.base.Host != "":
		key.Default = new(c.defaultURL())
	case strings.HasPrefix(c.base.Path, "/") && c.base.Path != "/":
		key.Description = "The API's base URL, which ends in " + c.base.EscapedPath()
	}
	key.Required = key.Default == nil
	c.addKey("API_URL", key)
	c.addSchemes(doc)
	for _, op := range doc.Operations {
		if address, ok := parseServer(op.Server); ok && op.Server != "" {
			label, _, _ := strings.Cut(address.Hostname(), ".")
			c.addServer(address, cmp.Or(keyWords(label), "OTHER")+"_URL")
		}
	}
	return c
}

// parseServer reads an HTTP address, which may be relative.
func parseServer(text string) (*url.URL, bool) {
	address, err := url.Parse(strings.TrimSpace(text))
	if err != nil || strings.ContainsAny(text, "{}") {
		return nil, false
	}
	if address.Host != "" {
		address.Scheme = cmp.Or(address.Scheme, "https")
	}
	address.User, address.Fragment, address.Host = nil, "", strings.ToLower(address.Host)
	isHTTP := (address.Scheme == "http" || address.Scheme == "https") && address.Host != ""
	return address, isHTTP || address.Scheme == ""
}

func (c *client) defaultURL() string {
	if c.base.Host == "" {
		return ""
	}
	return c.base.Scheme + "://" + c.base.Host + strings.TrimRight(c.base.EscapedPath(), "/")
}

// mockURL is the base URL in mock mode.
func (c *client) mockURL() string { return c.mockAddress("", c.base) }

// mockAddress moves an address to a .test host. A "*" would be a wildcard in a mock.
func (c *client) mockAddress(subdomain string, address *url.URL) string {
	host := strings.ToLower(strings.ReplaceAll(subdomain+cmp.Or(keyWords(c.prefix), "api"), "_", "-"))
	mock := "https://" + host + ".test"
	if !strings.HasPrefix(address.Path, "/") || strings.Contains(address.Path, "*") {
		return mock
	}
	return mock + strings.TrimRight(address.JoinPath().EscapedPath(), "/")
}

func (c *client) isElsewhere(address *url.URL) bool {
	return address.Host != "" && (address.Host != c.base.Host || address.Scheme != c.base.Scheme)
}

// addServer gives an address a key, unless it has one or moves with the base URL.
func (c *client) addServer(address *url.URL, suffix string) {
	isKnown := slices.ContainsFunc(c.servers, func(s otherServer) bool { return s.url == address.String() })
	if isKnown || !c.isElsewhere(address) {
		return
	}
	mock := c.mockAddress(fmt.Sprintf("server%d.", len(c.servers)+2), address)
	description := fmt.Sprintf("What to use in place of %s. Needed if you set %s.", address, c.keys[0].Name)
	key := c.addKey(suffix, spec.ConfigKey{Description: description, Mock: &mock})
	c.servers = append(c.servers, otherServer{address.String(), key, mock})
}

// locate gives an address as client.py takes it, and where that leads in mock mode. One on the base URL's origin
// becomes relative, so that it follows the user's base URL. The base URL itself is "".
func (c *client) locate(address *url.URL) (server, mock string) {
	for _, other := range c.servers {
		if other.url == address.String() {
			return other.url, other.mock
		}
	}
	path, basePath := address.EscapedPath(), strings.TrimRight(c.base.EscapedPath(), "/")
	if address.Host != "" {
		path = cmp.Or(path, "/")
	}
	rest, isBelow := strings.CutPrefix(path, basePath+"/")
	switch {
	case path == basePath || isBelow && rest == "":
		return "", c.mockURL()
	case isBelow:
		server = "./" + rest
	case strings.HasPrefix(path, "/"):
		server = "/" + strings.TrimLeft(path, "/")
	default:
		server = "./" + path
	}
	base, _ := url.Parse(c.mockURL() + "/")
	moved, _ := base.Parse(server)
	if address.RawQuery != "" {
		server += "?" + address.RawQuery
	}
	return server, moved.String()
}

// addKey declares a config key under a name that is free, and returns that.
func (c *client) addKey(suffix string, key spec.ConfigKey) string {
	// The number goes in front, since the end of a name tells what kind of value it has.
	key.Name = c.prefix + "_" + suffix
	for n := 2; c.taken[key.Name]; n++ {
		key.Name = fmt.Sprintf("%s_%d_%s", c.prefix, n, suffix)
	}
	c.taken[key.Name] = true
	key.Declared = true
	c.keys = append(c.keys, key)
	return key.Name
}

// keyWords makes a short part of a key's name from any text. It may be "".
func keyWords(text string) string {
	var out []byte
	for i := range len(text) {
		b := text[i]
		isUpper, isLower := 'A' <= b && b <= 'Z', 'a' <= b && b <= 'z'
		if isUpper && i > 0 && 'a' <= text[i-1] && text[i-1] <= 'z' {
			out = append(out, ' ')
		}
		if !isUpper && !isLower && (b < '0' || b > '9') {
			b = ' '
		}
		out = append(out, b)
	}
	name := strings.ToUpper(strings.Join(strings.Fields(string(out)), "_"))
	return strings.TrimRight(name[:min(len(name), 30)], "_")
}

// config lists the keys that client.py reads, starting with the base URL.
func (c *client) config() []spec.ConfigKey { return c.keys }

// call gives the keyword arguments of request() that say where an operation goes and how it authenticates, and its
// base URL in mock mode. An argument that is too long for a line has several, indented for a function's body.
func (c *client) call(op *openapi.Operation) (arguments []string, mockBase string, err error) {
	auth, err := c.authOf(op)
	if err != nil {
		return nil, "", err
	}
	if authSource(auth, 0, 0) != authSource(c.usualAuth, 0, 0) {
		arguments = append(arguments, "auth="+authSource(auth, 8, len("auth=,")))
	}
	if op.Server == "" {
		return arguments, c.mockURL(), nil
	}
	address, ok := parseServer(op.Server)
	if !ok || address.RawQuery != "" {
		return nil, "", fmt.Errorf("its server %q is not an HTTP base URL", op.Server)
	}
	server, mockBase := c.locate(address)
	if server != "" {
		arguments = append(arguments, "server="+python.Quote(server))
	}
	return arguments, strings.TrimRight(mockBase, "/"), nil
}

// source writes client.py.
func (c *client) source() ([]byte, error) {
	type server struct{ URL, Key string }
	var servers []server
	for _, other := range c.servers {
		servers = append(servers, server{python.Quote(other.url), other.key})
	}
	has, urlSecrets := map[string]bool{}, []string{}
	for _, scheme := range c.schemes {
		has[scheme.kind] = true
		if scheme.declared.In == "query" || scheme.declared.In == "path" {
			urlSecrets = appendNew(urlSecrets, scheme.neededKey)
		}
	}
	data := map[string]any{
		"Title": python.Quote(fmt.Sprintf("%.60s", cmp.Or(c.title, "The API"))), "URLKey": c.keys[0].Name,
		"DefaultURL": python.Quote(c.defaultURL()), "DefaultAuth": authSource(c.usualAuth, 0, len("DEFAULT_AUTH: Auth = ")),
		"Servers": servers, "Schemes": c.schemes, "Has": has, "URLSecrets": urlSecrets,
	}
	parsed, err := template.New("client.py.tmpl").Delims("[[", "]]").ParseFS(templates.Files, "openapi/client.py.tmpl")
	if err != nil {
		return nil, err
	}
	var out bytes.Buffer
	if err := parsed.Execute(&out, data); err != nil {
		return nil, err
	}
	// A long name or URL can make any line too long.
	lines := strings.Split(out.String(), "\n")
	for i, line := range lines {
		if columnsOf(line) > lineWidth {
			lines[i] += "  # fmt: skip  # noqa: E501, RUF100"
		}
	}
	return []byte(strings.Join(lines, "\n")), nil
}
