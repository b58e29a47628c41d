package openapi

import (
	"encoding/json"
	"fmt"
	"iter"
	"maps"
	"math"
	"slices"
	"strconv"
	"strings"

	"github.com/pb33f/go-yaml"

	"toolkit/spec"
)

// indexedLength is the length of a mapping's content from which looking up a key is worth an index.
const indexedLength = 64

func scalar(tag, value string) *yaml.Node {
	return &yaml.Node{Kind: yaml.ScalarNode, Tag: tag, Value: value}
}

func mapping(content ...*yaml.Node) *yaml.Node {
	return &yaml.Node{Kind: yaml.MappingNode, Tag: "!!map", Content: content}
}

func sequence(content []*yaml.Node) *yaml.Node {
	return &yaml.Node{Kind: yaml.SequenceNode, Tag: "!!seq", Content: content}
}

func isMapping(node *yaml.Node) bool  { return node != nil && node.Kind == yaml.MappingNode }
func isSequence(node *yaml.Node) bool { return node != nil && node.Kind == yaml.SequenceNode }
func isNull(node *yaml.Node) bool     { return node == nil || node.Tag == "!!null" }
func isExtension(key string) bool     { return strings.HasPrefix(key, "x-") }

// textOf gives a scalar as it is written, and "" for anything else.
func textOf(node *yaml.Node) string {
	if isNull(node) {
		return ""
	}
	return node.Value
}

// flagOf reads a boolean, also one that is quoted or in YAML 1.1's words.
func flagOf(node *yaml.Node) (value, ok bool) {
	switch strings.ToLower(textOf(node)) {
	case "true", "yes", "on":
		return true, true
	case "false", "no", "off":
		return false, true
	}
	return false, false
}

// numberOf reads a number, also one that is quoted.
func numberOf(node *yaml.Node) (float64, bool) {
	text := strings.TrimSpace(textOf(node))
	if number, err := strconv.ParseFloat(text, 64); err == nil {
		return number, !math.IsInf(number, 0) && !math.IsNaN(number)
	}
	whole, err := strconv.ParseInt(text, 0, 64)
	return float64(whole), err == nil
}

// members gives the keys and values of a mapping, and nothing for any other node.
func members(node *yaml.Node) iter.Seq2[string, *yaml.Node] {
	return func(yield func(string, *yaml.Node) bool) {
		for i := 0; isMapping(node) && i < len(node.Content); i += 2 {
			if !yield(node.Content[i].Value, node.Content[i+1]) {
				return
			}
		}
	}
}

// items gives the items of a list. A value that stands in place of a list is its only item.
func items(node *yaml.Node) []*yaml.Node {
	switch {
	case isNull(node):
		return nil
	case isSequence(node):
		return node.Content
	}
	return []*yaml.Node{node}
}

// member gives the value of a key, or nil.
func (r *reader) member(node *yaml.Node, key string) *yaml.Node {
	if !isMapping(node) || len(node.Content) < indexedLength {
		for name, value := range members(node) {
			if name == key {
				return value
			}
		}
		return nil
	}
	if r.indexes[node] == nil {
		r.indexes[node] = maps.Collect(members(node))
	}
	return r.indexes[node][key]
}

// value gives what JSON would have in a node's place.
func (r *reader) value(node *yaml.Node) any {
	if node == nil || node.Kind == yaml.ScalarNode {
		return scalarValue(node)
	}
	if r.decoded[node] == nil {
		r.decoded[node] = r.collection(node)
	}
	return r.decoded[node]
}

func (r *reader) collection(node *yaml.Node) any {
	if isSequence(node) {
		list := make([]any, len(node.Content))
		for i, item := range node.Content {
			list[i] = r.value(item)
		}
		return list
	}
	object := make(spec.Object, 0, len(node.Content)/2)
	for key, value := range members(node) {
		if key == refKey {
			key = "$ref"
		}
		object = append(object, spec.Member{Key: key, Value: r.value(value)})
	}
	return object
}

// scalarValue leaves as text what only YAML takes for something else, such as a date, 01234 or 1_000.
func scalarValue(node *yaml.Node) any {
	if isNull(node) {
		return nil
	}
	text := node.Value
	if flag, ok := flagOf(node); ok && node.Tag == "!!bool" {
		return flag
	}
	if node.Tag != "!!int" && node.Tag != "!!float" {
		return text
	}
	number, ok := numberOf(node)
	digits := strings.TrimLeft(text, "+-")
	isPadded := len(digits) > 1 && digits[0] == '0' && digits[1] >= '0' && digits[1] <= '9'
	switch {
	case !ok || isPadded || strings.Contains(text, "_"):
		return text
	case json.Valid([]byte(text)):
		return json.Number(text)
	}
	return json.Number(strconv.FormatFloat(number, 'f', -1, 64))
}

// malformed is the error for a value of the wrong kind.
func malformed(what string, node *yaml.Node, wanted string) error {
	if node.Line <= 1 {
		return fmt.Errorf("%s is not %s", what, wanted)
	}
	return fmt.Errorf("%s, on line %d, is not %s", what, node.Line, wanted)
}

// without copies a mapping, less some keys.
func without(node *yaml.Node, keys ...string) *yaml.Node {
	rest := mapping()
	for pair := range slices.Chunk(node.Content, 2) {
		if !slices.Contains(keys, pair[0].Value) {
			rest.Content = append(rest.Content, pair...)
		}
	}
	return rest
}
