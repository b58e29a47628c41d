package yamledit

import (
	"errors"
	"fmt"
	"io"
	"reflect"
	"slices"
	"strings"
	"unicode/utf8"

	"gopkg.in/yaml.v3"

	"toolkit/internal/base/bounded"
	"toolkit/spec"
)

// ErrShared means that a value is not written where it is used.
var ErrShared = errors.New("the value is shared through a YAML anchor")

// List collects edits to a file whose documents are lists. An index counts the items of all documents, as they were
// when the file was opened.
type List struct {
	source
	items []listItem
	// last is the file's last list, or nil.
	last *yaml.Node
	// aliased has the nodes that an alias refers to.
	aliased map[*yaml.Node]bool
	edits   []edit
	// appended is what the appended items should read back as.
	appended []any
}

type listItem struct {
	node, list *yaml.Node
	// value is what the item should read back as, and before is the same for the items inserted ahead of it.
	value  any
	before []any
}

// OpenList parses a file, which may be empty. If its last line has no line break, the edited file gets one.
func OpenList(file []byte) (*List, error) {
	l, err := parseList(file)
	if err != nil || l.text == "" || endsLine(l.text) {
		return l, err
	}
	// The line break would become part of a block scalar that ends the file, unless its header has a "-".
	text, last := l.text, l.last
	for last != nil && len(last.Content) > 0 {
		last = last.Content[len(last.Content)-1]
	}
	if last != nil && isBlockScalar(last) && !strings.HasSuffix(last.Value, "\n") {
		header := l.contentStart(last) + 1
		text = text[:header] + "-" + strings.TrimLeft(text[header:], "+-")
	}
	return l.verify([]byte(l.bom + text + l.newline))
}

func parseList(file []byte) (*List, error) {
	if !utf8.Valid(file) {
		return nil, errors.New("only UTF-8 files are edited; save it as UTF-8")
	}
	if err := checkSize(file); err != nil {
		return nil, err
	}
	l := &List{source: newSource(file), aliased: map[*yaml.Node]bool{}}
	decoder := yaml.NewDecoder(strings.NewReader(l.text))
	for {
		var document yaml.Node
		err := decoder.Decode(&document)
		if errors.Is(err, io.EOF) {
			return l, nil
		}
		var values []any
		if err != nil || bounded.DecodeYAML(&document, &values) != nil || len(values) != len(document.Content[0].Content) {
			return nil, ErrLayout
		}
		if root := document.Content[0]; root.Kind == yaml.SequenceNode {
			l.last = root
			l.findAliases(root)
		}
		for i, value := range values {
			l.items = append(l.items, listItem{node: l.last.Content[i], list: l.last, value: value})
		}
	}
}

// MaxFile is the size of the largest file that can be read back.
const MaxFile = 16 << 20

func checkSize(file []byte) error {
	err := bounded.CheckYAML(file, bounded.MaxHeavyValues)
	if len(file) > MaxFile {
		err = fmt.Errorf("it is larger than the limit of %d MB", MaxFile>>20)
	}
	if err != nil {
		return fmt.Errorf("with the edit %w; move some of its entries to another file", err)
	}
	return nil
}

func (l *List) findAliases(node *yaml.Node) {
	l.aliased[node.Alias] = true
	for _, child := range node.Content {
		l.findAliases(child)
	}
}

func (l *List) isShared(node *yaml.Node) bool {
	return l.aliased[node] || slices.ContainsFunc(node.Content, l.isShared)
}

// readBack is what YAML reads from a value as we write it.
func readBack(value any) any {
	var items []any
	if bounded.UnmarshalYAML([]byte(strings.Join(Item(value), "\n")+"\n"), &items) != nil || len(items) != 1 {
		return ErrLayout // Nothing reads back as this, so the edit is refused.
	}
	return items[0]
}

// Append adds an item at the end, after a blank line.
func (l *List) Append(value any) {
	isFirst := len(l.appended) == 0
	l.appended = append(l.appended, readBack(value))
	margin := 0
	switch {
	case l.last == nil:
	case !isFlow(l.last):
		margin = l.last.Column - 1
	case len(l.last.Content) > 0:
		end := l.end(l.last.Content[len(l.last.Content)-1])
		l.edits = append(l.edits, edit{end, end, ", " + flow(value)})
		return
	case isFirst:
		l.edits = append(l.edits, edit{l.start(l.last), l.end(l.last), ""}) // The [] makes way for a block list.
	}
	text := l.block(Item(value), margin)
	if !isFirst || l.text != "" && !strings.HasSuffix(l.text, l.newline+l.newline) {
		text = l.newline + text
	}
	l.edits = append(l.edits, edit{l.contentEnd(), l.contentEnd(), text})
}

// contentEnd is the end of the text, or the start of a "..." line that closes the last document.
func (l *List) contentEnd() int {
	for line := len(l.lineStarts); l.last != nil && line > l.last.Line; line-- {
		if strings.HasPrefix(l.line(line), "...") {
			return l.lineStart(line)
		}
	}
	return len(l.text)
}

// Insert adds an item before the one at an index, and before that one's comments. Past the end, it appends.
func (l *List) Insert(index int, value any) {
	if index >= len(l.items) {
		l.Append(value)
		return
	}
	item := &l.items[index]
	item.before = append(item.before, readBack(value))
	if isFlow(item.list) {
		l.edits = append(l.edits, edit{l.start(item.node), l.start(item.node), flow(value) + ", "})
		return
	}
	margin := strings.Repeat(" ", item.list.Column-1)
	dash := item.node.Line
	for dash > 1 && !strings.HasPrefix(l.line(dash), margin+"-") {
		dash--
	}
	top := dash
	for top > 1 && strings.HasPrefix(l.line(top-1), margin+"#") {
		top--
	}
	if top == 1 {
		top = dash // Comments that open the file are about all of it.
	}
	l.edits = append(l.edits, edit{l.lineStart(top), l.lineStart(top), l.block(Item(value), len(margin)) + l.newline})
}

// Set replaces the value at a path of keys and positions within an item, and renames the last key. Comments within
// the old value move above the key.
func (l *List) Set(index int, path []any, name string, value any) error {
	if index >= len(l.items) {
		return ErrLayout
	}
	// The path is followed in the nodes and in the data at once.
	node, data := l.items[index].node, l.items[index].value
	inFlow := isFlow(l.items[index].list)
	var key *yaml.Node
	var parentData map[string]any
	for _, step := range path {
		parent := node
		if position, isPosition := step.(int); isPosition {
			items, _ := data.([]any)
			if parent.Kind != yaml.SequenceNode || position >= len(items) || l.aliased[parent] {
				return ErrShared
			}
			node, data, inFlow = parent.Content[position], items[position], inFlow || isFlow(parent)
			continue
		}
		parentData, _ = data.(map[string]any)
		key, node = lookUp(parent, step.(string))
		if key == nil || parentData == nil || l.aliased[parent] {
			return ErrShared
		}
		data = parentData[key.Value]
		inFlow = inFlow || isFlow(parent)
	}
	if l.isShared(node) {
		return ErrShared
	}
	delete(parentData, key.Value)
	parentData[name] = readBack(value)
	l.edits = append(l.edits, l.replacement(key, node, name, value, inFlow))
	return nil
}

// Add gives an item a new key, ahead of its last one.
func (l *List) Add(index int, name, value string) error {
	if index >= len(l.items) {
		return ErrLayout
	}
	item := l.items[index]
	data, _ := item.value.(map[string]any)
	if item.node.Kind != yaml.MappingNode || len(data) == 0 || l.aliased[item.node] {
		return ErrShared
	}
	data[name] = value
	last, separator := item.node.Content[len(item.node.Content)-2], ", "
	if !isFlow(item.node) {
		separator = l.newline + strings.Repeat(" ", last.Column-1)
	}
	// It goes first among the edits, since one that replaces the last key starts at the same place.
	l.edits = slices.Insert(l.edits, 0, edit{l.start(last), l.start(last), name + ": " + flow(value) + separator})
	return nil
}

// replacement makes the edit that puts "name: value" in the place of a key and its old value.
func (l *List) replacement(key, old *yaml.Node, name string, value any, inFlow bool) edit {
	from, to := l.start(key), l.valueEnd(key, old)
	margin := key.Column - 1
	// A block scalar would swallow a comment below it that is indented further than the key.
	below := strings.TrimLeft(l.text[l.lineEnd(to):], "\r\n")
	if inFlow || indentation(below) > margin && endsInBlockScalar(value) {
		return edit{from, to, name + ": " + flow(value)}
	}
	comments := slices.Concat(l.comments(key, from, to), l.comments(old, from, to))
	lines := entry(name+":", value, margin)
	if len(lines) > 1 {
		// It would swallow a comment after the old value too, so that moves to the first line.
		lines[0] += strings.TrimRight(l.text[to:l.lineEnd(to)], " \t")
		to = l.lineEnd(to)
	}
	text := l.block(append(comments, lines...), margin)
	return edit{from, to, strings.TrimSuffix(text[margin:], l.newline)}
}

func endsInBlockScalar(value any) bool {
	switch v := value.(type) {
	case Expanded:
		return endsInBlockScalar(spec.Object(v))
	case spec.Object:
		return len(v) > 0 && endsInBlockScalar(v[len(v)-1].Value)
	case []any:
		return len(v) > 0 && endsInBlockScalar(v[len(v)-1])
	case string:
		return fitsLiteral(v)
	}
	_, isBinary := value.([]byte)
	return isBinary
}

// Bytes returns the edited file, and ends the use of the list.
func (l *List) Bytes() ([]byte, error) {
	edited, err := l.apply(l.edits)
	if err == nil {
		err = checkSize(edited)
	}
	if err == nil {
		_, err = l.verify(edited)
	}
	if err != nil {
		return nil, err
	}
	return edited, nil
}

// verify parses an edited file, and refuses it unless its items are the intended ones. It empties the list.
func (l *List) verify(edited []byte) (*List, error) {
	var want []any
	for _, item := range l.items {
		want = append(append(want, item.before...), item.value)
	}
	want = append(want, l.appended...)
	*l = List{} // Its nodes make room for those of the edited file.
	isWanted := func(got listItem, want any) bool { return reflect.DeepEqual(got.value, want) }
	parsed, err := parseList(edited)
	if err != nil || !slices.EqualFunc(parsed.items, want, isWanted) {
		return nil, ErrLayout
	}
	return parsed, nil
}
