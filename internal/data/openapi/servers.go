package openapi

import (
	"cmp"
	"fmt"
	"net/url"
	"slices"
	"strings"
	"unicode"

	"github.com/pb33f/go-yaml"
	v3 "github.com/pb33f/libopenapi/datamodel/low/v3"
)

var errLongServer = fmt.Errorf("its server's URL is longer than the limit of %d KB", maxServerLength>>10)

func (r *reader) documentServer() (string, error) {
	server, err := r.firstServer(r.main.root)
	if server != "" || err != nil {
		return server, err
	}
	return r.swaggerServer(texts(r.swagger.Schemes)), nil
}

// operationServer gives "" for an operation that uses the document's server.
func (r *reader) operationServer(item, operation *yaml.Node, schemes []string) (string, error) {
	server, err := r.firstServer(operation)
	if server == "" && err == nil {
		server, err = r.firstServer(item)
	}
	if server == "" && len(schemes) > 0 && r.swagger.Host.Value != "" {
		server = r.swaggerServer(schemes)
	}
	if server == "" || server == r.document.Server {
		return "", cmp.Or(err, r.serverErr)
	}
	return server, err
}

func (r *reader) firstServer(owner *yaml.Node) (string, error) {
	servers, err := r.child(owner, "servers")
	for _, node := range items(servers) {
		address := textOf(node)
		if address == "" {
			address, err = r.serverURL(node)
		}
		if address != "" || err != nil {
			return r.absolute(address), err
		}
	}
	return "", err
}

func (r *reader) serverURL(node *yaml.Node) (string, error) {
	server, node, err := object[v3.Server](r, node, "its server")
	if err != nil {
		return "", err
	}
	variables, err := r.childMapping(node, "variables")
	if err != nil {
		return "", err
	}
	if len(server.URL.Value) > maxServerLength {
		return "", errLongServer
	}
	// Splitting at "{" fills each variable once, whatever its value holds.
	parts := strings.Split(server.URL.Value, "{")
	length := len(parts[0])
	for i, part := range parts[1:] {
		name, rest, _ := strings.Cut(part, "}")
		variable, _ := r.child(variables, name)
		choices := items(r.member(variable, "default"))
		if len(choices) == 0 {
			choices = items(r.member(variable, "enum"))
		}
		parts[i+1] = "{" + part
		if len(choices) > 0 {
			parts[i+1] = textOf(choices[0]) + rest
		}
		length += len(parts[i+1])
		if length > maxServerLength {
			return "", errLongServer
		}
	}
	return strings.Join(parts, ""), nil
}

func (r *reader) swaggerServer(schemes []string) string {
	has := func(scheme string) bool {
		return slices.ContainsFunc(schemes, func(listed string) bool { return strings.EqualFold(listed, scheme) })
	}
	host, basePath := strings.TrimSpace(r.swagger.Host.Value), strings.TrimSpace(r.swagger.BasePath.Value)
	if strings.Contains(basePath, "://") {
		return basePath
	}
	if basePath = strings.Trim(basePath, "/"); basePath != "" {
		basePath = "/" + basePath
	}
	host = strings.TrimSuffix(host, "/")
	switch {
	case host == "" && r.source.isRemote() && has("https") && !has("http"):
		return "https://" + r.source.address.Host + basePath
	case host == "" && r.source.isRemote():
		return r.source.address.Scheme + "://" + r.source.address.Host + basePath
	case host == "" || strings.Contains(host, "://"):
		return host + basePath
	case has("http") && !has("https"):
		return "http://" + host + basePath
	case has("https"):
		return "https://" + host + basePath
	}
	return r.absolute("//" + host + basePath)
}

// absolute resolves an address against the document's URL, if it has one.
func (r *reader) absolute(address string) string {
	address = strings.TrimSpace(address)
	switch {
	case address == "" || strings.Contains(address, "://"):
		return address
	case strings.HasPrefix(address, "//"):
		return cmp.Or(r.source.address.Scheme, "https") + ":" + address
	case startsWithHost(address):
		return "https://" + address
	}
	relative, err := url.Parse(address)
	if err != nil || !r.source.isRemote() || strings.Contains(address, "{") {
		return address
	}
	return r.source.address.ResolveReference(relative).String()
}

// startsWithHost tells "api.shop.test/v1", which only lacks its scheme, from a relative path such as "v1.2".
func startsWithHost(address string) bool {
	host, _, _ := strings.Cut(address, "/")
	host, _, _ = strings.Cut(host, ":")
	dot := strings.LastIndex(host, ".")
	isNotLetter := func(c rune) bool { return !unicode.IsLetter(c) }
	return dot > 0 && len(host)-dot > 2 && !strings.ContainsFunc(host[dot+1:], isNotLetter)
}
