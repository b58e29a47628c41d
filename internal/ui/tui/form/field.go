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

type kind int

const (
	text kind = iota
	number
	list
	structure
	toggle
	choice
)

// field is one parameter. A toggle or a choice has options; the others have an editor.
type field struct {
	spec.Param
	kind   kind
	editor editor.Editor
	// options holds the values to choose from, and spelled what has been typed of one.
	options []any
	spelled string
	// held, if set, is the value. It is a chosen option, or one that text cannot say exactly, such as null.
	held *any

	value   any
	given   bool
	problem string
}

func newField(param spec.Param) *field {
	f := &field{Param: param}
	alternatives := schematext.Alternatives(param.Schema)
	kinds := map[string]bool{}
	isClosed := len(alternatives) > 0
	for _, alternative := range alternatives {
		values, _ := alternative.Get("enum").([]any)
		if only, has := alternative.Lookup("const"); has {
			values = []any{only}
		}
		f.options = append(f.options,
			slices.DeleteFunc(slices.Clone(values), func(value any) bool { return value == nil })...)
		kinds[strings.Replace(toolargs.TypeOf(alternative), "integer", "number", 1)], isClosed = true,
			isClosed && len(values) > 0
	}
	switch {
	case isClosed && len(f.options) > 0:
		f.kind = choice
	case len(kinds) != 1:
	case kinds["boolean"]:
		f.kind, f.options = toggle, []any{false, true}
	case kinds["number"]:
		f.kind = number
	case kinds["array"] && len(alternatives) == 1 && hasSimpleItems(alternatives[0]):
		f.kind = list
	case kinds["array"], kinds["object"]:
		f.kind = structure
	}
	f.editor.Hidden = secrets.IsSecretParam(param)
	if f.isPicked() && f.Required {
		f.held = &f.options[0]
	}
	return f
}

func hasSimpleItems(array spec.Object) bool {
	items, _ := array.Get("items").(spec.Object)
	return array.Get("prefixItems") == nil && !slices.ContainsFunc(schematext.Alternatives(items),
		func(item spec.Object) bool {
			return toolargs.TypeOf(item) == "object" || toolargs.TypeOf(item) == "array"
		})
}

func (f *field) isPicked() bool { return f.kind == toggle || f.kind == choice }

// spell writes a value as it is typed.
func (f *field) spell(value any) string {
	switch v := value.(type) {
	case nil:
		return ""
	case string:
		return v
	case []any:
		var items []string
		for _, item := range v {
			items = append(items, f.spell(item))
		}
		if typed := strings.Join(items, ", "); f.kind == list && f.readsAs(typed, value) {
			return typed
		}
	}
	return string(jsondata.Encode(value))
}

func (f *field) readsAs(typed string, value any) bool {
	read, problem := f.parse(typed)
	return problem == "" && same(read, value)
}

func same(a, b any) bool { return string(jsondata.Encode(a)) == string(jsondata.Encode(b)) }

// fill gives the field a value exactly. One that the schema no longer takes is read again as text.
func (f *field) fill(tool *spec.Tool, value any) {
	f.editor.Offer(f.spell(value))
	f.held = &value
	if !f.isPicked() && f.editor.Text() != "" && toolargs.Problem(tool, f.Param, value) != "" {
		f.held = nil
	}
}

func (f *field) press(key tea.KeyMsg) bool {
	switch {
	case key.Type == tea.KeyCtrlX:
		f.nextBlank()
		return true
	case f.isPicked():
		return f.pick(key)
	}
	before := f.editor.Text()
	isTaken := f.editor.Press(key)
	if f.editor.Text() != before || before == "" && (key.Type == tea.KeyBackspace || key.Type == tea.KeyCtrlU) {
		f.held = nil
	}
	return isTaken
}

// blanks are the values that an empty field cannot tell from no value.
func (f *field) blanks() (values []any) {
	switch f.kind {
	case text:
		values = append(values, "")
	case list:
		values = append(values, []any{})
	}
	if fallback, has := f.Schema.Lookup("default"); schematext.Nullable(f.Schema) || has && fallback == nil {
		values = append(values, nil)
	}
	return values
}

func (f *field) nextBlank() {
	blanks := f.blanks()
	if len(blanks) == 0 {
		return
	}
	next := slices.IndexFunc(blanks, func(blank any) bool { return f.held != nil && same(blank, *f.held) }) + 1
	f.editor.Offer("")
	f.held = nil
	if next < len(blanks) {
		f.held = &blanks[next]
	}
}
