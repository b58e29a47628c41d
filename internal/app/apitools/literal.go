package apitools

import (
	"encoding/json"
	"strconv"
	"strings"

	"toolkit/spec"
)

// pyString writes text as a Python string, with the quotes that ruff format would choose.
func pyString(text string) string {
	mark := '"'
	if strings.Count(text, `"`) > strings.Count(text, "'") {
		mark = '\''
	}
	var out strings.Builder
	out.WriteRune(mark)
	for _, r := range text {
		switch {
		case r == mark || r == '\\':
			out.WriteString(`\` + string(r))
		case strconv.IsPrint(r):
			out.WriteRune(r)
		default:
			out.WriteString(strings.Trim(strconv.QuoteRune(r), "'")) // Python has each of Go's escapes.
		}
	}
	out.WriteRune(mark)
	return out.String()
}

// pyValue writes a JSON value as Python.
func pyValue(value any) string {
	var items []string
	switch v := value.(type) {
	case string:
		return pyString(v)
	case bool:
		return pick(v, "True", "False")
	case json.Number:
		return strings.Replace(strings.ToLower(string(v)), "e+", "e", 1)
	case []any:
		for _, item := range v {
			items = append(items, pyValue(item))
		}
		return "[" + strings.Join(items, ", ") + "]"
	case spec.Object:
		for _, member := range v {
			items = append(items, pyString(member.Key)+": "+pyValue(member.Value))
		}
		return "{" + strings.Join(items, ", ") + "}"
	}
	return "None"
}
