package form

import (
	"slices"
	"strings"

	tea "github.com/charmbracelet/bubbletea"

	"toolkit/internal/data/jsondata"
	"toolkit/internal/data/schematext"
	"toolkit/internal/data/secrets"
	"toolkit/internal/tool/toolargs"
	"toolkit/internal/ui/tui/editor"
	"toolkit/spec"
)

// kind is how a field takes its value.
type kind int

const (
	textField kind = iota
	numberField
	listField
	jsonField
	toggleField
	choiceField
)

// field is the input for one parameter. A toggle or a choice has options, and the others have an editor.
type field struct {
	spec.Param
	kind    kind
	editor  editor.Editor
	options []any
	// search is what has been typed so far to pick an option.
	search string
	// exact, if set, is the value, whatever the editor has: a picked option, or what text cannot express, such as null.
	exact *any

	// validate sets these.
	value   any
	given   bool
	problem string
}

func newField(param spec.Param) *field {
	f := &field{Param: param}
	alternatives := schematext.Alternatives(param.Schema)
	types := map[string]bool{}
	allAreEnums := true
	for _, alternative := range alternatives {
		if only, isConst := alternative.Lookup("const"); isConst {
			alternative = alternative.With("enum", []any{only})
		}
		f.options = append(f.options, schematext.Enum(alternative)...)
		values, _ := alternative.Get("enum").([]any)
		allAreEnums = allAreEnums && len(values) > 0
		types[strings.Replace(toolargs.TypeOf(alternative), "integer", "number", 1)] = true
	}
	switch {
	case allAreEnums && len(f.options) > 0:
		f.kind = choiceField
	case len(types) != 1:
	case types["boolean"]:
		f.kind = toggleField
		f.options = []any{false, true}
	case types["number"]:
		f.kind = numberField
	case types["array"] && len(alternatives) == 1 && hasScalarItems(alternatives[0]):
		f.kind = listField
	case types["array"], types["object"]:
		f.kind = jsonField
	}
	f.editor.Hidden = secrets.IsSecretParam(param)
	if f.hasOptions() && f.Required {
		f.exact = &f.options[0]
	}
	return f
}

func hasScalarItems(array spec.Object) bool {
	items, _ := array.Get("items").(spec.Object)
	return array.Get("prefixItems") == nil && !toolargs.HasType(items, "object") && !toolargs.HasType(items, "array")
}

func (f *field) hasOptions() bool { return f.kind == toggleField || f.kind == choiceField }

// format writes a value as it would be typed.
func (f *field) format(value any) string {
	switch v := value.(type) {
	case nil:
		return ""
	case string:
		return v
	case []any:
		var items []string
		for _, item := range v {
			items = append(items, f.format(item))
		}
		withCommas := strings.Join(items, ", ")
		if read, problem := f.parse(withCommas); f.kind == listField && problem == "" && same(read, value) {
			return withCommas
		}
	}
	return string(jsondata.Encode(value))
}

func same(a, b any) bool { return string(jsondata.Encode(a)) == string(jsondata.Encode(b)) }

// fill sets the field to exactly this value. If the schema refuses it, the field keeps only its text, to be parsed
// anew.
func (f *field) fill(tool *spec.Tool, value any) {
	f.editor.SetText(f.format(value))
	f.exact = &value
	if !f.hasOptions() && f.editor.Text() != "" && toolargs.Problem(tool, f.Param, value) != "" {
		f.exact = nil
	}
}

func (f *field) handleKey(key tea.KeyMsg) bool {
	switch {
	case key.Type == tea.KeyCtrlX:
		f.nextBlank()
		return true
	case f.hasOptions():
		return f.pick(key)
	}
	before := f.editor.Text()
	isUsed := f.editor.HandleKey(key)
	if f.editor.Text() != before || before == "" && (key.Type == tea.KeyBackspace || key.Type == tea.KeyCtrlU) {
		f.exact = nil
	}
	return isUsed
}

// blanks lists the empty values that the parameter takes. They need a key of their own, as an empty field is left out.
func (f *field) blanks() (values []any) {
	switch f.kind {
	case textField:
		values = append(values, "")
	case listField:
		values = append(values, []any{})
	}
	if schematext.Nullable(f.Schema) || schematext.DefaultsToNull(f.Schema) {
		values = append(values, nil)
	}
	return values
}

// nextBlank cycles through the blanks, and then back to no value.
func (f *field) nextBlank() {
	blanks := f.blanks()
	if len(blanks) == 0 {
		return
	}
	next := slices.IndexFunc(blanks, func(blank any) bool { return f.exact != nil && same(blank, *f.exact) }) + 1
	f.editor.SetText("")
	f.exact = nil
	if next < len(blanks) {
		f.exact = &blanks[next]
	}
}
