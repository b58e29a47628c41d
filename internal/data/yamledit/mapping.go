package yamledit

import (
	"reflect"
	"slices"
	"strings"
	"unicode/utf8"

	"gopkg.in/yaml.v3"

	"toolkit/internal/base/bounded"
)

// mapping is a file whose top level is a mapping, such as a manifest.
type mapping struct {
	source
	root *yaml.Node
	data map[string]any
}

func parseMapping(file []byte) (*mapping, error) {
	m := &mapping{source: newSource(file)}
	var document yaml.Node
	if err := bounded.CheckYAML(file, bounded.MaxHeavyValues); err != nil {
		return nil, err
	}
	if !utf8.Valid(file) || yaml.Unmarshal(file, &document) != nil || bounded.DecodeYAML(&document, &m.data) != nil ||
		m.data == nil {
		return nil, ErrLayout
	}
	m.root = document.Content[0]
	return m, nil
}

// save applies the edits, and accepts the result only if the key reads back as wanted and nothing else has changed.
func (m *mapping) save(key string, want any, edits ...edit) ([]byte, error) {
	m.data[key] = want
	return m.checked(edits)
}

// checked makes the edits, and fails unless the result reads back as the mapping's data.
func (m *mapping) checked(edits []edit) ([]byte, error) {
	edited, err := m.apply(edits)
	var got map[string]any
	if err != nil || yaml.Unmarshal(edited, &got) != nil || !reflect.DeepEqual(got, m.data) {
		return nil, ErrLayout
	}
	return edited, nil
}

// Put sets a top-level key to a one-line text, in the quotes that the old value had. A missing key is added below the
// key named by after, whose value must be on one line.
func Put(file []byte, key, text, after string) ([]byte, error) {
	m, err := parseMapping(file)
	if err != nil {
		return nil, err
	}
	name, value := lookUp(m.root, key)
	if name == nil {
		_, above := lookUp(m.root, after)
		if above == nil {
			return nil, ErrLayout
		}
		return m.save(key, text, m.insertBelow(above.Line, m.root.Column-1, key+": "+Scalar(text)))
	}
	if value.Value == "" || value.Tag == "!!null" {
		from := m.start(name)
		beforeComment, _, _ := strings.Cut(m.text[from:m.lineEnd(from)], " #")
		return m.save(key, text, edit{from, from + len(beforeComment), key + ": " + Scalar(text)})
	}
	// Without quotes the text may read as another type: 1.0 is a number.
	var want any = text
	if value.Style == 0 && yaml.Unmarshal([]byte(text), &want) != nil {
		return nil, ErrLayout
	}
	from, to := m.start(value), m.lineEnd(m.start(value))
	return m.save(key, want, edit{from, to, strings.Replace(m.text[from:to], value.Value, text, 1)})
}

// PutMapping sets a top-level key to a mapping. A missing key is added at the end.
func PutMapping(file []byte, key string, value Expanded) ([]byte, error) {
	m, err := parseMapping(file)
	if err != nil {
		return nil, err
	}
	lines, margin := entry(key+":", value, 0), m.root.Column-1
	name, old := lookUp(m.root, key)
	if name == nil {
		return m.save(key, readBack(value), m.insertBelow(len(m.lineStarts), margin, lines...))
	}
	text := strings.TrimRight(m.block(lines, margin), "\r\n")
	return m.save(key, readBack(value), edit{m.lineStart(name.Line), m.valueEnd(name, old), text})
}

// Append adds a text to the list under a top-level key. It adds the key if that is missing.
func Append(file []byte, key, text string) ([]byte, error) {
	return appendItem(file, key, text, Scalar(text), []string{"- " + Scalar(text)})
}

// AddEntry is Append for an item that is a mapping.
func AddEntry(file []byte, key string, entry Expanded) ([]byte, error) {
	return appendItem(file, key, readBack(entry), flow(entry), Item(entry))
}

// appendItem takes the item as it should read back, and as it is written in a flow list and in a block list.
func appendItem(file []byte, key string, item any, inFlow string, inBlock []string) ([]byte, error) {
	m, err := parseMapping(file)
	if err != nil {
		return nil, err
	}
	items, _ := m.data[key].([]any)
	want := append(items, item)
	margin := m.root.Column - 1
	name, list := lookUp(m.root, key)
	switch {
	case name == nil:
		lines := append([]string{key + ":"}, indented(inBlock)...)
		return m.save(key, want, m.insertBelow(len(m.lineStarts), margin, lines...))
	case list.Kind != yaml.SequenceNode && m.data[key] != nil:
		return nil, ErrLayout
	case len(items) == 0:
		// A null or [] on the key's line makes way for the item.
		removal := edit{m.afterColon(name), min(m.valueEnd(name, list), m.lineEnd(m.start(name))), ""}
		return m.save(key, want, removal, m.insertBelow(name.Line, margin+2, inBlock...))
	case isFlow(list):
		if afterLast := m.skipBlank(m.end(list.Content[len(items)-1])); !strings.HasPrefix(m.text[afterLast:], ",") {
			inFlow = ", " + inFlow
		}
		bracket := m.end(list) - 1
		return m.save(key, want, edit{bracket, bracket, inFlow})
	}
	return m.save(key, want, m.insertBelow(m.lastLineOfItem(list, len(items)-1), m.dashMargin(list), inBlock...))
}

// RemoveEntry takes an item out of the block list under a top-level key. Removing the last leaves the key empty.
func RemoveEntry(file []byte, key string, index int) ([]byte, error) {
	m, err := parseMapping(file)
	if err != nil {
		return nil, err
	}
	items, _ := m.data[key].([]any)
	_, list := lookUp(m.root, key)
	if list == nil || index >= len(items) || list.Kind != yaml.SequenceNode || isFlow(list) {
		return nil, ErrLayout
	}
	removal := edit{m.lineStart(list.Content[index].Line), m.lineStart(m.lastLineOfItem(list, index) + 1), ""}
	if len(items) == 1 {
		return m.save(key, nil, removal)
	}
	return m.save(key, slices.Delete(items, index, index+1), removal)
}

// insertBelow makes the edit that adds lines below the one with a number.
func (m *mapping) insertBelow(number, margin int, lines ...string) edit {
	at := m.lineStart(number + 1)
	text := m.block(lines, margin)
	if !endsLine(m.text[:at]) {
		text = m.newline + text
	}
	return edit{at, at, text}
}

// dashMargin is the indentation of a block list's dashes.
func (m *mapping) dashMargin(list *yaml.Node) int {
	dash := m.contentStart(list)
	return dash - len(strings.TrimRight(m.text[:dash], " "))
}

// lastLineOfItem is the number of the last line that is indented under an item's dash.
func (m *mapping) lastLineOfItem(list *yaml.Node, index int) int {
	last := list.Content[index].Line
	for number := last + 1; number <= len(m.lineStarts); number++ {
		text := strings.TrimSpace(m.line(number))
		switch {
		case text == "":
		case indentation(m.line(number)) > m.dashMargin(list):
			last = number
		case text[0] != '#':
			return last
		}
	}
	return last
}
