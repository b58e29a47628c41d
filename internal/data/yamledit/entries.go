package yamledit

import (
	"slices"
	"strings"

	"gopkg.in/yaml.v3"

	"toolkit/spec"
)

// AddEntry adds a mapping to the list under a top-level key, which it makes if need be.
func AddEntry(source []byte, key string, entry Expanded) ([]byte, error) {
	d, err := parse(source)
	if err != nil {
		return nil, err
	}
	items, _ := d.data[key].([]any)
	name, list := d.find(key)
	margin, after := strings.Repeat(" ", d.root.Column+1), len(d.lines)
	switch {
	case name == nil:
		d.insertAfter(after, margin[2:]+key+":")
		after++
	case len(items) == 0:
		d.dropEmptyValue(name, list)
		after = name.Line
	case isFlow(list):
		d.appendInFlow(list, flow(spec.Object(entry)))
		return d.finish(key, append(items, reading(entry)))
	default:
		margin, after = strings.Repeat(" ", list.Column-1), d.itemEnd(list, len(items)-1)
	}
	lines := Item(entry)
	for i := range lines {
		lines[i] = margin + lines[i]
	}
	d.insertAfter(after, lines...)
	return d.finish(key, append(items, reading(entry)))
}

// RemoveEntry takes an item out of the list under a top-level key. The last one leaves the key without a value.
func RemoveEntry(source []byte, key string, index int) ([]byte, error) {
	d, err := parse(source)
	if err != nil {
		return nil, err
	}
	items, _ := d.data[key].([]any)
	_, list := d.find(key)
	if index >= len(items) || list.Kind != yaml.SequenceNode || isFlow(list) {
		return nil, ErrLayout
	}
	d.lines = slices.Delete(d.lines, list.Content[index].Line-1, d.itemEnd(list, index))
	if len(items) == 1 {
		return d.finish(key, nil)
	}
	return d.finish(key, slices.Delete(items, index, index+1))
}

// itemEnd is the last line that is indented under an item's dash.
func (d *document) itemEnd(list *yaml.Node, index int) int {
	end := list.Content[index].Line
	for i := end; i < len(d.lines); i++ {
		text := strings.TrimLeft(d.lines[i], " ")
		if strings.TrimSpace(text) == "" || text[0] == '#' && len(d.lines[i])-len(text) < list.Column {
			continue
		} else if len(d.lines[i])-len(text) < list.Column {
			break
		}
		end = i + 1
	}
	return end
}
