package openapi

import (
	"cmp"
	"fmt"
	"slices"
	"strings"

	"github.com/pb33f/go-yaml"
	v2 "github.com/pb33f/libopenapi/datamodel/low/v2"
	v3 "github.com/pb33f/libopenapi/datamodel/low/v3"
)

// knownScheme is a scheme, or the reason why it cannot be used.
type knownScheme struct {
	*Scheme
	err error
}

func (r *reader) readSchemes() {
	components, componentsErr := r.child(r.main.root, "components")
	current, currentErr := r.childMapping(components, "securitySchemes")
	older, olderErr := r.childMapping(r.main.root, "securityDefinitions")
	r.schemesErr = cmp.Or(componentsErr, currentErr, olderErr)
	for name, node := range members(cmp.Or(current, older)) {
		scheme, err := r.scheme(name, node)
		if err != nil {
			r.schemes[name] = knownScheme{err: fmt.Errorf("security scheme %.200q: %w", name, err)}
			continue
		}
		r.addScheme(scheme)
	}
}

func (r *reader) addScheme(scheme *Scheme) {
	r.schemes[scheme.Name] = knownScheme{Scheme: scheme}
	r.document.Schemes = append(r.document.Schemes, scheme)
}

func (r *reader) scheme(name string, node *yaml.Node) (*Scheme, error) {
	fields, found, err := object[v3.SecurityScheme](r, node, "it")
	if err != nil {
		return nil, err
	}
	kind := cmp.Or(fields.Type.Value, "undefined")
	isHTTP := strings.EqualFold(kind, "http")
	if isHTTP {
		kind = cmp.Or(fields.Scheme.Value, kind)
	}
	kind, _ = spelling(kind, "apiKey", "basic", "bearer", "digest", "oauth2", "openIdConnect")
	scheme := &Scheme{Name: name, Description: fields.Description.Value, Kind: kind}
	// An API's own HTTP scheme, such as "Token", is a value of this header.
	if isHTTP && !slices.Contains([]string{"basic", "bearer", "digest", "oauth2"}, kind) {
		scheme.Kind, scheme.In, scheme.Key = "apiKey", "header", "Authorization"
		scheme.Description = cmp.Or(scheme.Description, fmt.Sprintf("Its scheme is %.40q.", kind))
		return scheme, nil
	}
	switch kind {
	case "apiKey":
		in, known := spelling(fields.In.Value, "header", "query", "cookie")
		if !known || fields.Name.Value == "" {
			return nil, malformed("it", found, "a key with a name and a place")
		}
		scheme.In, scheme.Key = in, fields.Name.Value
	case "oauth2":
		scheme.TokenURL, err = r.tokenURL(found)
	}
	return scheme, err
}

func (r *reader) tokenURL(scheme *yaml.Node) (string, error) {
	older, _, err := object[v2.SecurityScheme](r, scheme, "it")
	if err != nil {
		return "", err
	}
	if _, ok := spelling(older.Flow.Value, "application", "clientCredentials"); ok {
		return r.absolute(older.TokenUrl.Value), nil
	}
	flows, err := r.childMapping(scheme, "flows")
	if err != nil {
		return "", err
	}
	flow, _, err := object[v3.OAuthFlow](r, r.member(flows, "clientCredentials"), "its flow")
	if err != nil {
		return "", err
	}
	return r.absolute(flow.TokenUrl.Value), nil
}

// security leaves out an alternative that cannot be read, and fails only if no other way to authenticate is left.
func (r *reader) security(operation *yaml.Node) (alternatives [][]Requirement, err error) {
	owner := operation
	if isNull(r.member(operation, "security")) {
		owner = r.main.root
	}
	list, err := r.child(owner, "security")
	if err := r.spend(len(items(list))); err != nil {
		return nil, err
	}
	usable := false
	for _, node := range items(list) {
		if isNull(node) {
			continue
		}
		alternative, failure := r.requirements(node)
		err = cmp.Or(err, failure)
		if failure == nil {
			alternatives = append(alternatives, alternative)
			usable = usable || len(alternative) > 0
		}
	}
	if usable {
		return alternatives, nil
	}
	return alternatives, err
}

func (r *reader) requirements(node *yaml.Node) (all []Requirement, err error) {
	node, err = r.follow(node)
	if err != nil {
		return nil, err
	}
	if textOf(node) != "" {
		node = mapping(node, sequence(nil))
	}
	if !isMapping(node) && len(node.Content) > 0 {
		return nil, malformed("a security requirement", node, "an object")
	}
	for name, scopes := range members(node) {
		if _, defined := r.schemes[name]; !defined && r.schemesErr == nil {
			r.addScheme(&Scheme{Name: name, Kind: "undefined"})
		}
		known := r.schemes[name]
		if known.Scheme == nil {
			return nil, cmp.Or(known.err, r.schemesErr)
		}
		if err := cmp.Or(r.spend(1), r.spendOn(scopes)); err != nil {
			return nil, err
		}
		requirement := Requirement{Scheme: known.Scheme}
		for _, scope := range items(scopes) {
			if textOf(scope) != "" {
				requirement.Scopes = append(requirement.Scopes, scope.Value)
			}
		}
		all = append(all, requirement)
	}
	return all, nil
}

// spelling gives the one of some words that a text is, in whatever case, or else the text.
func spelling(text string, words ...string) (word string, known bool) {
	for _, word := range words {
		if strings.EqualFold(strings.TrimSpace(text), word) {
			return word, true
		}
	}
	return text, false
}
