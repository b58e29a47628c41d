package scaffold

import (
	"cmp"
	"math"
	"slices"
	"strconv"
	"strings"

	"toolkit/internal/base/fault"
	"toolkit/internal/framework"
	"toolkit/internal/python/syntax"
)

// param is a parameter as Python source.
type param struct{ Name, Type, Default string }

// Schema is the parameter's type in JSON Schema, as the items of a Python dict.
func (p param) Schema() string {
	outer, inner, isList := strings.Cut(strings.TrimSuffix(strings.TrimSuffix(p.Type, " | None"), "]"), "[")
	if isList {
		return `"type": "array", "items": {` + param{Type: inner}.Schema() + "}"
	}
	return `"type": "` + map[string]string{
		"str": "string", "int": "integer", "float": "number", "bool": "boolean", "dict": "object",
	}[outer] + `"`
}

var typeNames = map[string]string{
	"str": "str", "string": "str", "int": "int", "integer": "int", "float": "float", "number": "float",
	"bool": "bool", "boolean": "bool", "list": "list[str]", "array": "list[str]", "dict": "dict", "object": "dict",
}

var defaultForms = map[string]string{"int": "a whole number", "float": "a number", "bool": "true or false"}

// parseParams reads each name:type[=default], and puts those with a default last, as Python demands.
func parseParams(texts []string, f *framework.Framework) ([]param, error) {
	var required, optional []param
	seen := map[string]bool{}
	for _, text := range texts {
		declaration, value, hasDefault := strings.Cut(text, "=")
		value = strings.TrimPrefix(value, " ")
		if len(value) >= 2 && strings.Contains(`"'`, value[:1]) && value[0] == value[len(value)-1] {
			value = value[1 : len(value)-1]
		}
		name, typeName, _ := strings.Cut(declaration, ":")
		p := param{Name: strings.ReplaceAll(strings.TrimSpace(name), "-", "_"), Type: pythonType(typeName)}
		problem := ""
		switch {
		case syntax.IsKeyword(p.Name):
			problem = p.Name + " is a Python keyword; add a word to it"
		case !syntax.IsIdentifier(p.Name):
			problem = "the name must be letters, digits and _, starting with a letter"
		case slices.Contains(f.ReservedParams, p.Name), f.ReservedParams != nil && p.Name[0] == '_':
			problem = f.Title + " cannot take a parameter called " + p.Name + "; start it with another word"
		case seen[p.Name]:
			problem = p.Name + " is given twice"
		case p.Type == "":
			problem = "the type must be str, int, float, bool, dict, list, or a list of one of those such as list[int]"
		case !hasDefault:
			required = append(required, p)
		case value == "None" || value == "null":
			optional = append(optional, param{p.Name, p.Type + " | None", "None"})
		default:
			p.Default = literal(p.Type, value)
			if p.Default == "" {
				problem = "the default must be " + cmp.Or(defaultForms[p.Type], "None for a list or dict")
			}
			optional = append(optional, p)
		}
		if problem != "" {
			return nil, fault.New(fault.Usage,
				"--param %s: %s\nWrite name:type or name:type=default, as in --param limit:int=10.", text, problem)
		}
		seen[p.Name] = true
	}
	return slices.Concat(required, optional), nil
}

func pythonType(name string) string {
	name = cmp.Or(strings.ToLower(strings.TrimSpace(name)), "str")
	if inner, isList := strings.CutPrefix(name, "list["); isList && strings.HasSuffix(inner, "]") {
		if item := typeNames[strings.TrimSuffix(inner, "]")]; item != "" {
			return "list[" + item + "]"
		}
	}
	return typeNames[name]
}

// literal writes a default as Python, or returns "" if it does not fit the type.
func literal(typeName, value string) string {
	switch typeName {
	case "str":
		return strconv.Quote(value) // Go's escapes are all Python's too.
	case "int":
		if number, err := strconv.ParseInt(value, 10, 64); err == nil {
			return strconv.FormatInt(number, 10)
		}
	case "float":
		if number, err := strconv.ParseFloat(value, 64); err == nil && !math.IsInf(number, 0) && !math.IsNaN(number) {
			text := strconv.FormatFloat(number, 'g', -1, 64)
			if !strings.ContainsAny(text, ".e") {
				text += ".0"
			}
			return text
		}
	case "bool":
		return map[string]string{"true": "True", "false": "False"}[strings.ToLower(value)]
	}
	return ""
}
