package apitools

import (
	"encoding/json"
	"strings"

	"toolkit/internal/python"
	"toolkit/spec"
)

// pyValue writes a JSON value as Python.
func pyValue(value any) string {
	var items []string
	switch v := value.(type) {
	case string:
		return python.Quote(v)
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
			items = append(items, python.Quote(member.Key)+": "+pyValue(member.Value))
		}
		return "{" + strings.Join(items, ", ") + "}"
	}
	return "None"
}
