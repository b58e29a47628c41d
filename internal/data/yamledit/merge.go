package yamledit

import (
	"reflect"
	"slices"
	"strings"

	"gopkg.in/yaml.v3"

	"toolkit/spec"
)

// Merge adds what a file lacks of a mapping: keys at any depth, and the items of lists. It changes no value that is
// there, but fills in an empty one.
func Merge(file []byte, additions Expanded) ([]byte, error) {
	for {
		m, err := parseMapping(file)
		if err != nil {
			return nil, err
		}
		// Edits are made one at a time, since two may belong at the same place.
		edits := m.nextMerge(m.root, m.data, additions)
		if edits == nil {
			return file, nil
		}
		file, err = m.checked(edits)
		if err != nil {
			return nil, err
		}
	}
}

// nextMerge gives the edits for the first gap in a mapping, and makes the same change to its data.
func (m *mapping) nextMerge(node *yaml.Node, data map[string]any, additions Expanded) []edit {
	var missing spec.Object
	for _, member := range additions {
		name, value := lookUp(node, member.Key)
		old, isSet := data[member.Key]
		inner, isMapping := member.Value.(Expanded)
		items, isList := member.Value.([]any)
		oldMapping, wasMapping := old.(map[string]any)
		oldItems, wasList := old.([]any)
		switch {
		case !isSet:
			missing = append(missing, member)
		case name == nil || value.Kind == yaml.AliasNode:
			// The value is written elsewhere, so an edit here cannot read back as wanted.
			if isMapping || isList {
				return []edit{{0, len(m.text), ""}}
			}
		case old == nil && !isFlow(node):
			data[member.Key] = readBack(member.Value)
			removal := edit{m.afterColon(name), min(m.valueEnd(name, value), m.lineEnd(m.start(name))), ""}
			return []edit{removal, m.insertBelow(name.Line, node.Column+1, blockOf(member.Value)...)}
		case isMapping && wasMapping:
			if edits := m.nextMerge(value, oldMapping, inner); edits != nil {
				return edits
			}
		case isList && wasList:
			items = slices.DeleteFunc(slices.Clone(items), func(item any) bool {
				return slices.ContainsFunc(oldItems, func(old any) bool { return reflect.DeepEqual(old, item) })
			})
			if len(items) > 0 {
				data[member.Key] = slices.Concat(oldItems, items)
				return []edit{m.extend(value, items)}
			}
		}
	}
	if missing == nil {
		return nil
	}
	for _, member := range missing {
		data[member.Key] = readBack(member.Value)
	}
	return []edit{m.extend(node, Expanded(missing))}
}

// blockOf writes a mapping or a list with a line for each key or item.
func blockOf(value any) (lines []string) {
	if object, isMapping := value.(Expanded); isMapping {
		return members(spec.Object(object), 0)
	}
	items, _ := value.([]any)
	for _, item := range items {
		lines = append(lines, Item(item)...)
	}
	return lines
}

// extend adds keys to a mapping, or items to a list, after its last.
func (m *mapping) extend(node *yaml.Node, more any) edit {
	if isFlow(node) {
		text := flow(more)
		text = text[1 : len(text)-1]
		if len(node.Content) == 0 {
			return edit{m.end(node) - 1, m.end(node) - 1, text}
		}
		at := m.end(node.Content[len(node.Content)-1])
		return edit{at, at, ", " + text}
	}
	margin := node.Column - 1
	if node.Kind == yaml.SequenceNode {
		margin = m.dashMargin(node)
	}
	lastLine := 1 + strings.Count(strings.TrimRight(m.text[:m.end(node)], "\r\n"), m.newline)
	return m.insertBelow(lastLine, margin, blockOf(more)...)
}
