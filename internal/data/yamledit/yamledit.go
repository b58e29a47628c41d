// Package yamledit changes one value in a user's YAML file and leaves every other byte alone.
package yamledit

import (
	"bytes"
	"errors"
	"reflect"
	"slices"
	"strconv"
	"strings"
	"unicode/utf8"

	"gopkg.in/yaml.v3"
)

// ErrLayout means that the file is written in a way that cannot be edited safely.
var ErrLayout = errors.New("its layout or encoding cannot be edited safely")

// Scalar writes text so that YAML reads it back as that text, in any context.
func Scalar(text string) string {
	var read map[string]any
	err := yaml.Unmarshal([]byte("block: "+text+"\nflow: ["+text+"]"), &read)
	if err == nil && reflect.DeepEqual(read, map[string]any{"block": text, "flow": []any{text}}) {
		return text
	}
	return strconv.Quote(text) // Go's escapes are all YAML's too.
}

// document is a file as lines that keep their endings, with the top-level mapping's nodes.
type document struct {
	mark, newline string
	lines         []string
	root          *yaml.Node
	data          map[string]any
}

func parse(source []byte) (*document, error) {
	text, marked := bytes.CutPrefix(source, []byte("\uFEFF"))
	d := &document{newline: "\n", lines: slices.Collect(strings.Lines(string(text)))}
	if marked {
		d.mark = "\uFEFF"
	}
	if bytes.Contains(text, []byte("\r\n")) {
		d.newline = "\r\n"
	}
	var file yaml.Node
	if !utf8.Valid(text) || yaml.Unmarshal(text, &file) != nil || file.Decode(&d.data) != nil || d.data == nil {
		return nil, ErrLayout
	}
	d.root = file.Content[0]
	return d, nil
}

func (d *document) find(key string) (name, value *yaml.Node) {
	for pair := range slices.Chunk(d.root.Content, 2) {
		if pair[0].Value == key {
			return pair[0], pair[1]
		}
	}
	return nil, nil
}

// split cuts a node's line where the node starts.
func (d *document) split(node *yaml.Node) (before, after string) {
	line := []rune(d.lines[min(node.Line, len(d.lines))-1])
	at := min(node.Column-1, len(line))
	return string(line[:at]), string(line[at:])
}

func (d *document) insertAfter(line int, lines ...string) {
	line = min(line, len(d.lines))
	if !strings.HasSuffix(d.lines[line-1], "\n") {
		d.lines[line-1] += d.newline
	}
	d.lines = slices.Insert(d.lines, line, strings.Join(lines, d.newline)+d.newline)
}

// finish reads the edited text back, and accepts it only if key is all that changed.
func (d *document) finish(key string, want any) ([]byte, error) {
	edited := []byte(d.mark + strings.Join(d.lines, ""))
	var got map[string]any
	d.data[key] = want
	if yaml.Unmarshal(edited, &got) != nil || !reflect.DeepEqual(got, d.data) {
		return nil, ErrLayout
	}
	return edited, nil
}

// Replace changes the single-line scalar under a top-level key, in the quotes that it had.
func Replace(source []byte, key, text string) ([]byte, error) {
	d, err := parse(source)
	if err != nil {
		return nil, err
	}
	_, value := d.find(key)
	if value == nil || value.Line > len(d.lines) {
		return nil, ErrLayout
	}
	before, after := d.split(value)
	d.lines[value.Line-1] = before + strings.Replace(after, value.Value, text, 1)
	// As the text was written before: 1.0 without quotes is a number.
	var want any = text
	if value.Style == 0 && yaml.Unmarshal([]byte(text), &want) != nil {
		return nil, ErrLayout
	}
	return d.finish(key, want)
}

// Put is Replace for a key that may be missing or empty. A new one goes after another, whose value is on one line.
func Put(source []byte, key, text, after string) ([]byte, error) {
	d, err := parse(source)
	if err != nil {
		return nil, err
	}
	name, value := d.find(key)
	if value != nil && value.Value != "" && value.Tag != "!!null" {
		return Replace(source, key, text)
	}
	line := strings.Repeat(" ", d.root.Column-1) + key + ": " + Scalar(text)
	_, neighbour := d.find(after)
	if name != nil {
		old := d.lines[name.Line-1]
		comment := strings.TrimRight(old, "\r\n")[strings.Index(strings.TrimRight(old, "\r\n")+" #", " #"):]
		d.lines[name.Line-1] = line + comment + old[len(strings.TrimRight(old, "\r\n")):]
	} else if neighbour != nil {
		d.insertAfter(neighbour.Line, line)
	}
	return d.finish(key, text)
}

// Append adds text to the list under a top-level key, which it makes if need be.
func Append(source []byte, key, text string) ([]byte, error) {
	d, err := parse(source)
	if err != nil {
		return nil, err
	}
	item, margin := Scalar(text), strings.Repeat(" ", d.root.Column-1)
	switch name, list := d.find(key); {
	case name == nil:
		d.insertAfter(len(d.lines), margin+key+":", margin+"  - "+item)
	case list.Kind != yaml.SequenceNode || len(list.Content) == 0:
		d.dropEmptyValue(name, list)
		d.insertAfter(name.Line, margin+"  - "+item)
	case list.Style&yaml.FlowStyle != 0:
		d.appendInFlow(list, item)
	default:
		before, _ := d.split(list.Content[0])
		d.insertAfter(lastLine(list), before[:strings.LastIndexByte(before, '-')+1]+" "+item)
	}
	items, _ := d.data[key].([]any)
	return d.finish(key, append(items, text))
}

func (d *document) dropEmptyValue(name, value *yaml.Node) {
	before, after := d.split(value)
	if value.Line == name.Line {
		d.lines[value.Line-1] = strings.TrimRight(before, " ") + strings.TrimPrefix(after, value.Value+emptyFlow(value))
	}
}

func emptyFlow(node *yaml.Node) string {
	if node.Kind == yaml.SequenceNode {
		return "[]"
	}
	return ""
}

func (d *document) appendInFlow(list *yaml.Node, item string) {
	for i := lastLine(list) - 1; i < len(d.lines); i++ {
		code, _, _ := strings.Cut(d.lines[i], " #")
		if closer := strings.LastIndexByte(code, ']'); closer >= 0 {
			written := strings.TrimSpace(strings.Join(d.lines[:i], "") + code[:closer])
			if !strings.HasSuffix(written, ",") {
				item = ", " + item
			}
			d.lines[i] = code[:closer] + item + d.lines[i][closer:]
			return
		}
	}
}

func lastLine(node *yaml.Node) int {
	if len(node.Content) == 0 {
		return node.Line
	}
	return lastLine(node.Content[len(node.Content)-1])
}
