package yamledit

import (
	"cmp"
	"errors"
	"io"
	"reflect"
	"slices"
	"strings"
	"unicode/utf8"

	"gopkg.in/yaml.v3"

	"toolkit/spec"
)

// ErrShared means that a value is not written where it is used.
var ErrShared = errors.New("the value is shared through a YAML anchor")

// List gathers edits to a file whose documents are lists. Items are counted through the file as it was opened.
type List struct {
	source
	mark, newline string
	items         []listItem
	// last is the file's last list, or nil.
	last    *yaml.Node
	aliased map[*yaml.Node]bool
	edits   []edit
	// appended is what the added items should read as.
	appended []any
}

type listItem struct {
	node, list *yaml.Node
	// value is what the item should read as after the edits, and before is the same for those inserted ahead of it.
	value  any
	before []any
}

type edit struct {
	from, to int
	text     string
}

// OpenList takes a file's bytes, which may be none. A file that is edited gets a final line break.
func OpenList(file []byte) (*List, error) {
	l, err := openList(file)
	if err != nil || l.text == "" || strings.HasSuffix(l.text, "\n") || strings.HasSuffix(l.text, "\r") {
		return l, err
	}
	// That break would become part of a block of text that ends the file, unless the block is told to drop it.
	text, last := l.text, l.last
	for last != nil && len(last.Content) > 0 {
		last = last.Content[len(last.Content)-1]
	}
	if last != nil && last.Style&(yaml.LiteralStyle|yaml.FoldedStyle) != 0 && !strings.HasSuffix(last.Value, "\n") {
		header := l.content(last) + 1
		text = text[:header] + "-" + strings.TrimLeft(text[header:], "+-")
	}
	ended, err := openList([]byte(l.mark + text + l.newline))
	if err != nil ||
		!slices.EqualFunc(l.items, ended.items, func(a, b listItem) bool { return reflect.DeepEqual(a.value, b.value) }) {
		return nil, ErrLayout
	}
	return ended, nil
}

func openList(file []byte) (*List, error) {
	text, marked := strings.CutPrefix(string(file), "\uFEFF")
	if !utf8.ValidString(text) {
		return nil, errors.New("only UTF-8 files are edited; save it as UTF-8")
	}
	l := &List{source: newSource(text), newline: "\n", aliased: map[*yaml.Node]bool{}}
	if marked {
		l.mark = "\uFEFF"
	}
	if ending := l.text[l.lineEnd(0):l.lineStart(2)]; ending == "\r\n" || ending == "\r" {
		l.newline = ending
	}
	for decoder := yaml.NewDecoder(strings.NewReader(text)); ; {
		var document yaml.Node
		if err := decoder.Decode(&document); errors.Is(err, io.EOF) {
			return l, nil
		} else if err != nil {
			return nil, ErrLayout
		}
		var values []any
		if root := document.Content[0]; root.Decode(&values) != nil || len(values) != len(root.Content) {
			return nil, ErrLayout
		} else if root.Kind == yaml.SequenceNode {
			l.last = root
			l.findAliases(root)
		}
		for i, value := range values {
			l.items = append(l.items, listItem{node: l.last.Content[i], list: l.last, value: value})
		}
	}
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

func isFlow(node *yaml.Node) bool { return node.Style&yaml.FlowStyle != 0 }

// reading is what YAML makes of a value that we write.
func reading(value any) any {
	var items []any
	if yaml.Unmarshal([]byte(strings.Join(Item(value), "\n")+"\n"), &items) != nil || len(items) != 1 {
		return ErrLayout // Nothing reads as this, so the edit is refused.
	}
	return items[0]
}

// joined puts a line break and a margin between lines.
func (l *List) joined(lines []string, margin int) string {
	var text strings.Builder
	for i, line := range lines {
		if i > 0 {
			text.WriteString(l.newline + strings.Repeat(" ", margin*min(len(line), 1)))
		}
		text.WriteString(line)
	}
	return text.String()
}

func (l *List) blockItem(value any, margin int) string {
	return strings.Repeat(" ", margin) + l.joined(Item(value), margin) + l.newline
}

// Append adds an item at the end.
func (l *List) Append(value any) {
	end, margin, gap := l.contentEnd(), 0, l.newline
	switch isFirst := len(l.appended) == 0; {
	case l.last != nil && isFlow(l.last) && len(l.last.Content) > 0:
		end = l.end(l.last.Content[len(l.last.Content)-1])
		l.edits, l.appended = append(l.edits, edit{end, end, ", " + flow(value)}), append(l.appended, reading(value))
		return
	case l.last != nil && isFlow(l.last) && isFirst:
		l.edits = append(l.edits, edit{l.start(l.last), l.end(l.last), ""})
	case isFirst && (l.text == "" || strings.HasSuffix(l.text, l.newline+l.newline)):
		gap = ""
	}
	if l.last != nil && !isFlow(l.last) {
		margin = l.last.Column - 1
	}
	l.edits = append(l.edits, edit{end, end, gap + l.blockItem(value, margin)})
	l.appended = append(l.appended, reading(value))
}

// contentEnd is before any "..." that closes the last document.
func (l *List) contentEnd() int {
	for line := len(l.lineStarts); l.last != nil && line > l.last.Line; line-- {
		if strings.HasPrefix(l.line(line), "...") {
			return l.lineStart(line)
		}
	}
	return len(l.text)
}

// Insert adds an item before another, and before the comments that lead up to that one. If that is gone, it appends.
func (l *List) Insert(index int, value any) {
	if index >= len(l.items) {
		l.Append(value)
		return
	}
	item := &l.items[index]
	item.before = append(item.before, reading(value))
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
	l.edits = append(l.edits, edit{l.lineStart(top), l.lineStart(top), l.blockItem(value, len(margin)) + l.newline})
}

// Set replaces the value at a path of keys within an item, and gives the last key a new name. Comments within it move
// above it.
func (l *List) Set(index int, path []string, name string, value any) error {
	if index >= len(l.items) {
		return ErrLayout
	}
	var mapping, key *yaml.Node
	node, inFlow := l.items[index].node, isFlow(l.items[index].list)
	data, owner := l.items[index].value, map[string]any(nil)
	for _, step := range path {
		mapping, key, inFlow = node, nil, inFlow || isFlow(node)
		for pair := range slices.Chunk(mapping.Content, 2) {
			if mapping.Kind == yaml.MappingNode && pair[0].Value == step {
				key, node = pair[0], pair[1]
			}
		}
		owner, _ = data.(map[string]any)
		if key == nil || owner == nil || l.aliased[mapping] {
			return ErrShared
		}
		data = owner[step]
	}
	if l.isShared(node) {
		return ErrShared
	}
	delete(owner, key.Value)
	owner[name] = reading(value)
	from, to := l.start(key), l.valueEnd(key, node)
	// A comment that is indented further would become part of a block of text.
	next := strings.TrimLeft(l.text[l.lineEnd(to):], "\r\n")
	isSwallowed := len(next)-len(strings.TrimLeft(next, " ")) >= key.Column
	if inFlow || isSwallowed && endsInText(value) {
		l.edits = append(l.edits, edit{from, to, name + ": " + flow(value)})
		return nil
	}
	lines := entry(name+":", value, key.Column-1)
	comments := slices.Concat(l.comments(key, from, to), l.comments(node, from, to))
	// What follows on the line would become part of a block of text.
	rest := l.text[to:l.lineEnd(to)]
	if len(lines) > 1 {
		lines[0], to = lines[0]+strings.TrimRight(rest, " \t"), l.lineEnd(to)
	}
	l.edits = append(l.edits, edit{from, to, l.joined(append(comments, lines...), key.Column-1)})
	return nil
}

func endsInText(value any) bool {
	switch v := value.(type) {
	case Expanded:
		return endsInText(spec.Object(v))
	case spec.Object:
		return len(v) > 0 && endsInText(v[len(v)-1].Value)
	case []any:
		return len(v) > 0 && endsInText(v[len(v)-1])
	case string:
		return fitsLiteral(v)
	}
	_, isBinary := value.([]byte)
	return isBinary
}

// Bytes applies the edits, and accepts the outcome only if it reads back as was meant.
func (l *List) Bytes() ([]byte, error) {
	slices.SortStableFunc(l.edits, func(a, b edit) int { return cmp.Compare(a.from, b.from) })
	edited, copied := []byte(l.mark), 0
	for _, e := range l.edits {
		if e.from < copied {
			return nil, ErrLayout
		}
		edited, copied = append(append(edited, l.text[copied:e.from]...), e.text...), e.to
	}
	edited = append(edited, l.text[copied:]...)
	var want []any
	for _, item := range l.items {
		want = append(append(want, item.before...), item.value)
	}
	again, err := openList(edited)
	if err != nil || !slices.EqualFunc(again.items, append(want, l.appended...), func(got listItem, want any) bool {
		return reflect.DeepEqual(got.value, want)
	}) {
		return nil, ErrLayout
	}
	return edited, nil
}
