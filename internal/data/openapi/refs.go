package openapi

import (
	"cmp"
	"errors"
	"fmt"
	"net/url"
	"path"
	"strconv"
	"strings"

	"github.com/pb33f/go-yaml"
)

// place is where a reference is written.
type place struct {
	file *file
	// resource is the nearest schema around it that has an $id, and definer the nearest that has definitions.
	resource, definer *yaml.Node
}

// target is what a reference leads to.
type target struct {
	node *yaml.Node
	// name is the reference's last step.
	name string
	err  error
}

// follow goes along references to a node that is not one.
func (r *reader) follow(node *yaml.Node) (*yaml.Node, error) {
	first := r.member(node, refKey)
	for range maxHops + 1 {
		if r.member(node, refKey) == nil {
			return node, nil
		}
		next := r.step(node)
		if next.err != nil {
			return nil, next.err
		}
		node = next.node
	}
	return nil, fmt.Errorf("$ref %.200q leads in a circle, or through more than the limit of %d references",
		first.Value, maxHops)
}

// checkObject refuses a node that is not a mapping, or whose "$ref" is no reference.
func (r *reader) checkObject(node *yaml.Node, what string) error {
	if !isMapping(node) {
		return malformed(what, node, "an object")
	}
	if ref := r.member(node, "$ref"); !isNull(ref) {
		return malformed("a $ref", ref, "a text")
	}
	return nil
}

// step follows one reference.
func (r *reader) step(node *yaml.Node) target {
	found, known := r.targets[node]
	if !known {
		found = r.resolve(r.places[node], r.member(node, refKey).Value)
		r.targets[node] = found
	}
	return found
}

// child gives the value of a key with references followed, or nil. Documents that are split into files have
// references in many more places than the specification allows.
func (r *reader) child(node *yaml.Node, key string) (*yaml.Node, error) {
	value, err := r.follow(r.member(node, key))
	if isNull(value) {
		return nil, err
	}
	return value, nil
}

// childMapping is child for a value that must be a mapping. An empty list will do, as PHP writes one for it.
func (r *reader) childMapping(node *yaml.Node, key string) (*yaml.Node, error) {
	value, err := r.child(node, key)
	if value == nil || isSequence(value) && len(value.Content) == 0 {
		return nil, err
	}
	if !isMapping(value) {
		return nil, malformed(strconv.Quote(key), value, "an object")
	}
	return value, nil
}

func (r *reader) resolve(at place, ref string) target {
	if ref == "" {
		return target{err: errors.New(`a $ref is empty; in YAML, one that starts with "#" needs quotes`)}
	}
	location, fragment, _ := strings.Cut(strings.TrimSpace(ref), "#")
	// The specification allows only the first of these that there is. Authors also mean the others.
	scopes := []*yaml.Node{at.resource, at.file.root, at.definer, r.main.root}
	in := at.file
	if named := cmp.Or(at.file.ids[location], r.main.ids[location]); named != nil {
		scopes = []*yaml.Node{named}
	} else if location != "" {
		address, err := r.source.locate(at.file.address, parseReference(location))
		if err != nil {
			return target{err: fmt.Errorf("$ref %.200q is refused: %w", ref, err)}
		}
		in = r.open(address)
		if in.err != nil {
			// The next step is for the main document.
			cause, _, _ := strings.Cut(in.err.Error(), "\n")
			return target{err: fmt.Errorf("$ref %.200q cannot be followed: %s", ref, cause)}
		}
		scopes = []*yaml.Node{in.root}
	}
	if node := in.ids["#"+fragment]; node != nil && fragment != "" {
		return target{node: node, name: fragment}
	}
	unescaped, _ := url.PathUnescape(fragment)
	for _, scope := range scopes {
		// Many documents do not escape a "%" in a name.
		for _, pointer := range []string{cmp.Or(unescaped, fragment), fragment} {
			found := r.descend(scope, pointer)
			if found.err != nil || !isNull(found.node) {
				found.name = cmp.Or(found.name, strings.TrimSuffix(path.Base(location), path.Ext(location)))
				return found
			}
		}
	}
	return target{err: fmt.Errorf("$ref %.200q leads to nothing", ref)}
}

func parseReference(location string) *url.URL {
	address, err := url.Parse(location)
	if err != nil {
		return &url.URL{Path: location}
	}
	return address
}

// descend follows a JSON pointer, and the references that lie on its way.
func (r *reader) descend(node *yaml.Node, pointer string) target {
	if pointer == "" || pointer == "/" {
		return target{node: node}
	}
	if r.descents == maxHops {
		return target{err: errors.New("a $ref leads in a circle")}
	}
	r.descents++
	defer func() { r.descents-- }()
	var name string
	for step := range strings.SplitSeq(strings.TrimPrefix(pointer, "/"), "/") {
		name = strings.ReplaceAll(strings.ReplaceAll(step, "~1", "/"), "~0", "~")
		if r.member(node, name) == nil {
			found, err := r.follow(node)
			if err != nil {
				return target{err: err}
			}
			node = found
		}
		if index, err := strconv.Atoi(name); err == nil && isSequence(node) && index >= 0 && index < len(node.Content) {
			node = node.Content[index]
		} else {
			node = r.member(node, name)
		}
	}
	return target{node: node, name: name}
}

// open reads a file once.
func (r *reader) open(address *url.URL) *file {
	key := address.String()
	if known := r.files[key]; known != nil {
		return known
	}
	if len(r.files) >= maxFiles {
		return &file{err: fmt.Errorf("the document has more than the limit of %d files", maxFiles)}
	}
	data, final, err := r.source.read(r.ctx, address)
	r.files[key] = &file{err: err}
	if err == nil {
		r.files[key] = r.parse(final, path.Base(address.Path), data)
	}
	return r.files[key]
}
