package openapi

import (
	"fmt"
	"slices"

	"github.com/pb33f/go-yaml"
)

// refKey replaces the key of each reference, so that the library does not try to follow it. No file can have this key.
const refKey = "$ref\xff"

// extent is the size of a node with its aliases expanded.
type extent struct{ values, bytes, depth int }

// preparer makes one pass over a file, after which it has no aliases, merge keys or repeated keys.
type preparer struct {
	*reader
	file *file
	// anchors has nil for a node that the pass is still in.
	anchors map[*yaml.Node]*extent
}

func (r *reader) prepare(f *file) error {
	p := preparer{r, f, map[*yaml.Node]*extent{}}
	_, err := p.visit(f.root, place{file: f}, 1, false)
	return err
}

func (p preparer) visit(node *yaml.Node, at place, depth int, isPaths bool) (extent, error) {
	size, seen := p.anchors[node]
	switch {
	case seen && size == nil:
		return extent{}, fmt.Errorf("the anchor on line %d contains itself", node.Line)
	case depth > maxDepth || seen && depth+size.depth > maxDepth:
		return extent{}, fmt.Errorf("line %d is nested deeper than the limit of %d levels", node.Line, maxDepth)
	case seen:
		return *size, nil
	case node.Anchor == "":
		return p.visitNew(node, at, depth, isPaths)
	}
	p.anchors[node] = nil
	found, err := p.visitNew(node, at, depth, isPaths)
	p.anchors[node] = &found
	return found, err
}

func (p preparer) visitNew(node *yaml.Node, at place, depth int, isPaths bool) (extent, error) {
	p.values++
	for i, child := range node.Content {
		if child.Kind == yaml.AliasNode {
			node.Content[i] = child.Alias
		}
	}
	if isMapping(node) {
		at = p.noteScope(node, at)
	}
	size := extent{values: 1, bytes: len(node.Value)}
	for i, child := range node.Content {
		inner, err := p.visit(child, at, depth+1, depth == 1 && i%2 == 1 && node.Content[i-1].Value == "paths")
		if err != nil {
			return size, err
		}
		size = extent{size.values + inner.values, size.bytes + inner.bytes, max(size.depth, inner.depth+1)}
		if size.values > maxExpandedValues || size.bytes > maxExpandedBytes {
			return size, fmt.Errorf("its aliases expand to more than the limit of %d values or %d MB",
				maxExpandedValues, maxExpandedBytes>>20)
		}
	}
	if !isMapping(node) {
		return size, nil
	}
	// A path that is written twice often has other methods the second time.
	if !isPaths {
		dropRepeats(node)
	}
	merge(node)
	p.noteReferences(node, at)
	return size, nil
}

// noteScope records a schema that references can name, or that may be what "#" means within it.
func (p preparer) noteScope(node *yaml.Node, at place) place {
	for key, value := range members(node) {
		switch {
		case key == "$id" && textOf(value) != "":
			p.file.ids[value.Value] = node
			at.resource = node
		case (key == "$anchor" || key == "$dynamicAnchor") && textOf(value) != "":
			p.file.ids["#"+value.Value] = node
		case (key == "$defs" || key == "definitions") && isMapping(value):
			at.definer = node
		}
	}
	return at
}

func (p preparer) noteReferences(node *yaml.Node, at place) {
	for i := 0; i < len(node.Content); i += 2 {
		key, value := node.Content[i].Value, node.Content[i+1]
		// A property may be named "$ref" too, and some programs write null for each key that they do not use.
		if key == "$ref" && value.Kind == yaml.ScalarNode && value.Value != "null" {
			key = refKey
			node.Content[i] = scalar("!!str", refKey)
		}
		if key == refKey || key == "$dynamicRef" || key == "propertyName" {
			p.places[node] = at
		}
	}
}

// dropRepeats keeps the last value of each key, in the place of the first, as JSON parsers do.
func dropRepeats(node *yaml.Node) {
	if len(node.Content) <= 2 {
		return
	}
	positions := map[string]int{}
	kept := node.Content[:0]
	for pair := range slices.Chunk(node.Content, 2) {
		if at, repeated := positions[pair[0].Value]; repeated && pair[0].Tag != "!!merge" {
			kept[at+1] = pair[1]
			continue
		}
		positions[pair[0].Value] = len(kept)
		kept = append(kept, pair...)
	}
	node.Content = kept
}

// merge replaces each "<<" with those of its members that the mapping lacks.
func merge(node *yaml.Node) {
	if !slices.ContainsFunc(node.Content, func(child *yaml.Node) bool { return child.Tag == "!!merge" }) {
		return
	}
	has := map[string]bool{}
	for key := range members(node) {
		has[key] = true
	}
	has[refKey] = has["$ref"]
	var merged []*yaml.Node
	for pair := range slices.Chunk(node.Content, 2) {
		if pair[0].Tag != "!!merge" {
			merged = append(merged, pair...)
			continue
		}
		for _, other := range items(pair[1]) {
			for key, value := range members(other) {
				if !has[key] {
					merged = append(merged, scalar("!!str", key), value)
				}
				has[key] = true
			}
		}
	}
	node.Content = merged
}
