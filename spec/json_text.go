package spec

import (
	"bytes"
	"encoding/json"
	"fmt"
	"slices"
	"strconv"
	"strings"
	"unicode/utf16"
	"unicode/utf8"

	"gopkg.in/yaml.v3"
)

// jsonStyles are the ways in which servers' JSON differs from the compact form. A tool may pass the text on as it came.
var jsonStyles = []string{"spaced", "indent-2", "indent-4", "ascii", "escape-html", "escape-slash", "newline"}

// jsonText writes a node as compact JSON.
func (f *yamlFile) jsonText(node *yaml.Node) []byte {
	if node == nil {
		return nil
	}
	kept := f.kept
	f.levels = 0
	value := f.data(node, 0)
	if f.err != nil {
		return nil
	}
	var text bytes.Buffer
	encoder := json.NewEncoder(&text)
	encoder.SetEscapeHTML(false)
	if err := encoder.Encode(value); err != nil {
		f.failAt(node.Line, "this cannot be written as JSON: %v", err)
	}
	f.kept = kept // Only the text stays.
	f.keep(text.Len())
	return bytes.TrimSpace(text.Bytes())
}

// escapesIn gives the bytes that a text grows by when JSON writes its control characters as \u00XX.
func escapesIn(text string) (size int) {
	for i := range len(text) {
		if text[i] < ' ' && text[i] != '\n' && text[i] != '\r' && text[i] != '\t' {
			size += len("u00XX")
		}
	}
	return size
}

// styledJSON rewrites what jsonText has just made, in the styles that a json_style node lists.
func (f *yamlFile) styledJSON(compact []byte, node *yaml.Node) []byte {
	styles := f.texts(node, "json_style")
	for _, style := range styles {
		if !slices.Contains(jsonStyles, style) {
			f.failAt(node.Line, "json_style takes any of %s, not %q", strings.Join(jsonStyles, ", "), style)
		}
	}
	if len(styles) == 0 || f.err != nil {
		return compact
	}
	has := func(style string) bool { return slices.Contains(styles, style) }
	text := respell(compact, has("spaced"), func(r rune) bool {
		return r >= utf8.RuneSelf && has("ascii") || strings.ContainsRune("<>&", r) && has("escape-html")
	})
	if has("escape-slash") {
		text = bytes.ReplaceAll(text, []byte("/"), []byte(`\/`))
	}
	f.expand(node, len(text)-len(compact))
	for _, width := range []int{2, 4} {
		var indented bytes.Buffer
		if has("indent-"+strconv.Itoa(width)) && f.expand(node, width*f.levels) &&
			json.Indent(&indented, text, "", strings.Repeat(" ", width)) == nil {
			text = indented.Bytes()
		}
	}
	if has("newline") {
		text = append(text, '\n')
	}
	return text
}

// respell writes the characters that escapes picks as \uXXXX and, if spaced, puts a space after each separator.
func respell(compact []byte, spaced bool, escapes func(rune) bool) (text []byte) {
	inString, escaped := false, false
	for _, r := range string(compact) {
		if len(text)-len(compact) > maxYAMLExpanded {
			break // The caller refuses it.
		}
		if escapes(r) {
			for _, unit := range utf16.AppendRune(nil, r) {
				text = fmt.Appendf(text, `\u%04x`, unit)
			}
			continue
		}
		text = utf8.AppendRune(text, r)
		if spaced && !inString && (r == ',' || r == ':') {
			text = append(text, ' ')
		}
		if r == '"' && !escaped {
			inString = !inString
		}
		escaped = r == '\\' && !escaped
	}
	return text
}
