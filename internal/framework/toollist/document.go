package toollist

import (
	"encoding/json"
	"errors"
	"fmt"
	"io"
	"strconv"
	"strings"

	"toolkit/internal/python/syntax"
	"toolkit/spec"
)

// node is a JSON value and where it is written. For a member of an object, that is its key.
type node struct {
	value    any
	at       syntax.Span
	children map[string]*node
}

func (n *node) child(key string) *node {
	if n == nil {
		return nil
	}
	return n.children[key]
}

func (n *node) text(key string) string {
	object, _ := n.value.(spec.Object)
	return object.Text(key)
}

// items is nil unless the node is an array.
func (n *node) items() (items []*node) {
	if n == nil {
		return nil
	}
	list, _ := n.value.([]any)
	for i := range list {
		items = append(items, n.children[strconv.Itoa(i)])
	}
	return items
}

// texts lists the strings of an array.
func (n *node) texts() (texts []string) {
	for _, item := range n.items() {
		if text, isText := item.value.(string); isText {
			texts = append(texts, text)
		}
	}
	return texts
}

// countProperties counts the properties of the schemas at any depth.
func (n *node) countProperties() (count int) {
	for key, child := range n.children {
		count += child.countProperties()
		if key == "properties" {
			count += len(child.children)
		}
	}
	return count
}

type reader struct {
	*json.Decoder
	text string
}

// parse reads one JSON value, or several in a row. With an error it gives the offset.
func parse(text string) (roots []*node, offset int, err error) {
	r := reader{json.NewDecoder(strings.NewReader(text)), text}
	r.UseNumber()
	for strings.TrimSpace(text[r.InputOffset():]) != "" {
		root, err := r.value(0)
		if errors.Is(err, io.EOF) || errors.Is(err, io.ErrUnexpectedEOF) {
			return nil, len(strings.TrimSpace(text)), errors.New("the file ends in the middle of a value")
		}
		if err != nil {
			return nil, r.start(), err
		}
		roots = append(roots, root)
	}
	return roots, 0, nil
}

// start is the offset of the next token.
func (r reader) start() int {
	return len(r.text) - len(strings.TrimLeft(r.text[r.InputOffset():], " \t\r\n,:"))
}

func (r reader) token() (*node, error) {
	start := r.start()
	token, err := r.Token()
	return &node{value: token, at: syntax.Span{Start: start, End: int(r.InputOffset())}}, err
}

func (r reader) value(depth int) (*node, error) {
	n, err := r.token()
	bracket, opens := n.value.(json.Delim)
	if err != nil || !opens {
		return n, err
	}
	if depth >= syntax.MaxNesting {
		return nil, fmt.Errorf("it is nested deeper than the limit of %d", syntax.MaxNesting)
	}
	object, list := spec.Object{}, []any{}
	n.children = map[string]*node{}
	for r.More() {
		key := &node{value: strconv.Itoa(len(list))}
		if bracket == '{' {
			if key, err = r.token(); err != nil {
				return nil, err
			}
		}
		child, err := r.value(depth + 1)
		if err != nil {
			return nil, err
		}
		name, _ := key.value.(string)
		if bracket == '[' {
			list = append(list, child.value)
		} else if n.children[name] == nil {
			object = append(object, spec.Member{Key: name, Value: child.value})
		} else {
			object = object.With(name, child.value)
		}
		if bracket == '{' {
			child.at = key.at
		}
		n.children[name] = child
	}
	n.value = object
	if bracket == '[' {
		n.value = list
	}
	_, err = r.Token()
	return n, err
}
