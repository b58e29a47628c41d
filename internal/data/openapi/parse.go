package openapi

import (
	"bytes"
	"encoding/json"
	"errors"
	"fmt"
	"net/url"
	"strings"

	"github.com/pb33f/go-yaml"
	"github.com/pb33f/libopenapi/datamodel"
	"github.com/tidwall/jsonc"

	"toolkit/internal/base/bounded"
	"toolkit/internal/base/fault"
	"toolkit/internal/base/textfile"
	"toolkit/internal/data/jsondata"
)

// file is the main document or one that it refers to.
type file struct {
	address *url.URL
	root    *yaml.Node
	// ids has the schemas that name themselves, by their $id or by "#" and their $anchor.
	ids map[string]*yaml.Node
	// err says why there is no root.
	err error
}

func (r *reader) parse(address *url.URL, name string, data []byte) *file {
	f := &file{address: address, ids: map[string]*yaml.Node{}}
	text, err := textfile.Decode(name, data)
	if err != nil {
		return &file{err: err}
	}
	switch start := strings.TrimSpace(text); {
	case start == "":
		err = errors.New("it is empty")
	case start[0] == '<' && !strings.HasPrefix(start, "<<"):
		err = fault.New(fault.Usage, "it is HTML or XML, not JSON or YAML\n"+
			"For a page such as Swagger UI, give the document that it loads, often /openapi.json or /v3/api-docs.")
	default:
		f.root, err = r.parseText(text)
	}
	if err == nil {
		err = r.prepare(f)
	}
	if err != nil {
		return &file{err: fmt.Errorf("cannot read %s: %w", name, err)}
	}
	return f
}

func (r *reader) parseText(text string) (*yaml.Node, error) {
	data := []byte(text)
	isJSON := json.Valid(data)
	// YAML would take some mistakes in JSON for text.
	if !isJSON && startsAsJSON(text) {
		data, isJSON = escapeTabs(jsonc.ToJSON(data)), true
		if mistake, ok := errors.AsType[*json.SyntaxError](json.Unmarshal(data, &struct{}{})); ok {
			line := len(textfile.Lines(string(data[:max(mistake.Offset-1, 0)])))
			return nil, syntaxError("JSON", fmt.Errorf("line %d: %w", line, mistake))
		}
	}
	if exceedsValues(data, isJSON, maxValues-r.values) {
		return nil, fmt.Errorf("the document has more than the limit of %d values", maxValues)
	}
	data = escapeControls(data, isJSON)
	if len(data) > maxBytes {
		return nil, errTooLarge
	}
	root := parseTree(data)
	if root == nil && isJSON {
		// The library reads some JSON as YAML, which refuses half of a surrogate pair or a line break before a colon.
		value, _ := jsondata.Decode(data)
		root = parseTree(escapeControls(jsondata.Encode(value), true))
	}
	if root == nil {
		return nil, syntaxError("YAML", yaml.Unmarshal(data, new(yaml.Node)))
	}
	return root, nil
}

func syntaxError(format string, err error) error {
	cause := strings.TrimPrefix(fmt.Sprint(err), "yaml: ")
	// The parsers stop at a depth of their own, far beyond maxDepth.
	if strings.Contains(cause, "exceeded max depth") {
		return fmt.Errorf("it is nested deeper than the limit of %d levels", maxDepth)
	}
	if strings.HasSuffix(cause, "cannot start any token") {
		cause += ", such as a tab, @ or `"
	}
	return fmt.Errorf("it is not valid %s: %s", format, cause)
}

// startsAsJSON tells whether a text is meant as JSON, perhaps with comments.
func startsAsJSON(text string) bool {
	rest, isObject := strings.CutPrefix(strings.TrimSpace(text), "{")
	rest = strings.TrimSpace(rest)
	return strings.HasPrefix(rest, "//") || strings.HasPrefix(rest, "/*") || isObject && (rest == "" || rest[0] == '"')
}

// escapeTabs escapes the tabs within JSON's strings.
func escapeTabs(data []byte) []byte {
	escaped := make([]byte, 0, len(data))
	inString, afterBackslash := false, false
	for _, c := range data {
		if c == '\t' && inString {
			escaped, c = append(escaped, '\\'), 't'
		}
		inString = inString != (c == '"' && !afterBackslash)
		afterBackslash = c == '\\' && !afterBackslash
		escaped = append(escaped, c)
	}
	return escaped
}

func exceedsValues(data []byte, isJSON bool, limit int) bool {
	if isJSON {
		return bounded.CheckJSON(data, limit) != nil
	}
	// The parser holds an entry between brackets three times over.
	return bounded.CheckYAML(data, limit-2*bytes.Count(data, []byte(","))) != nil
}

// parseTree gives nil for a text that does not parse.
func parseTree(data []byte) *yaml.Node {
	// A file that is referred to has no version, so the library's check for one is turned off. It then answers a
	// syntax error with a node that is on no line.
	info, err := datamodel.ExtractSpecInfoWithConfig(data,
		&datamodel.DocumentConfiguration{BypassDocumentCheck: true, SkipJSONConversion: true})
	switch {
	case err != nil:
		return nil
	case len(info.RootNode.Content) == 0:
		return scalar("!!null", "")
	case info.RootNode.Content[0].Line == 0:
		return nil
	}
	return info.RootNode.Content[0]
}

// escapeControls removes the characters that a YAML parser refuses or takes for a line break. Real descriptions have
// them, from text that was once decoded wrongly. JSON keeps them as escapes, and YAML gets U+FFFD or a space.
func escapeControls(data []byte, isJSON bool) []byte {
	isOdd := func(c rune) bool {
		return c < ' ' && c != '\t' && c != '\n' && c != '\r' || c >= 0x7f && c <= 0x9f ||
			c == 0x2028 || c == 0x2029 || c == 0xfffe || c == 0xffff || isJSON && c == 0xfeff
	}
	if !bytes.ContainsFunc(data, isOdd) {
		return data
	}
	escaped := make([]byte, 0, len(data))
	for _, c := range string(data) {
		switch {
		case len(escaped) > maxBytes:
			return escaped
		case !isOdd(c):
			escaped = append(escaped, string(c)...)
		case isJSON:
			escaped = fmt.Appendf(escaped, `\u%04x`, c)
		case c == 0x2028 || c == 0x2029:
			escaped = append(escaped, ' ')
		default:
			escaped = append(escaped, "\ufffd"...)
		}
	}
	return escaped
}
