// Package form asks for a tool's arguments, with one field for each parameter of its schema.
package form

import (
	"slices"

	tea "github.com/charmbracelet/bubbletea"

	"toolkit/spec"
)

// Form is the fields of one tool. An empty field is left out of the call, so that the tool's own default applies.
type Form struct {
	tool   *spec.Tool
	fields []*field
	// extra is the last field of a tool that takes arguments beyond its parameters, or nil.
	extra *field
	// focus is the index of the focused field, and top the first row in view.
	focus, top int
	// dropped has the fields of earlier schemas, in case their parameters return.
	dropped []*field
	// marksMissing is set once the user has tried a call with a problem.
	marksMissing bool
}

// New makes a form that holds the arguments. Those that the tool does not take are dropped.
func New(tool *spec.Tool, arguments spec.Object) *Form {
	f := &Form{tool: tool}
	others := arguments
	for _, param := range tool.Params {
		next := newField(param)
		if value, given := arguments.Lookup(param.Name); given {
			next.fill(tool, value)
		}
		f.fields = append(f.fields, next)
		others = others.Without(param.Name)
	}
	if tool.InputSchema.Get("additionalProperties") == true {
		f.extra = newField(spec.Param{Name: "others", Schema: spec.Object{
			{Key: "type", Value: "object"}, {Key: "description", Value: "Any further arguments, by name."},
		}})
		f.fields = append(f.fields, f.extra)
		if len(others) > 0 {
			f.extra.fill(tool, others)
		}
	}
	for _, each := range f.fields {
		each.validate(tool)
	}
	return f
}

// WithTool returns the form for a changed version of the tool. It keeps what was typed, and the focus.
func (f *Form) WithTool(tool *spec.Tool) *Form {
	next := New(tool, nil)
	next.marksMissing, next.top = f.marksMissing, f.top
	known := slices.Concat(f.fields, f.dropped)
	for i, current := range next.fields {
		source := indexOf(known, current.Name)
		isRenamed := len(f.fields) == len(next.fields) && f.fields[i].kind == current.kind &&
			indexOf(next.fields, f.fields[i].Name) < 0 && indexOf(f.fields, current.Name) < 0
		if isRenamed {
			source = i
		}
		if source >= 0 {
			current.takeInput(tool, known[source])
		}
		if source == f.focus {
			next.focus = i
		}
	}
	next.dropped = slices.DeleteFunc(known, func(old *field) bool { return indexOf(next.fields, old.Name) >= 0 })
	return next
}

// takeInput carries over what an earlier field held: as it is if the kinds agree, or else as a value or as text.
func (f *field) takeInput(tool *spec.Tool, old *field) {
	switch {
	case old.kind == f.kind && (old.given || !f.hasOptions()):
		old.editor.Hidden = old.editor.Hidden || f.editor.Hidden
		f.editor, f.exact = old.editor, old.exact
	case old.given && old.problem == "":
		f.fill(tool, old.value)
	default:
		f.editor.SetText(old.editor.Text())
	}
	f.validate(tool)
}

func indexOf(fields []*field, name string) int {
	return slices.IndexFunc(fields, func(each *field) bool { return each.Name == name })
}

// Arguments returns the values in the schema's order, and the first problem with them, or "".
func (f *Form) Arguments() (arguments spec.Object, problem string) {
	arguments = spec.Object{}
	for _, each := range f.fields {
		if message := each.errorText(true); message != "" && problem == "" {
			problem = each.Name + " " + message
		}
		others, _ := each.value.(spec.Object)
		if each == f.extra {
			for _, other := range others {
				arguments = arguments.With(other.Key, other.Value)
			}
		} else if each.given {
			arguments = append(arguments, spec.Member{Key: each.Name, Value: each.value})
		}
	}
	return arguments, problem
}

func (f *field) errorText(marksMissing bool) string {
	if marksMissing && f.Required && !f.given {
		return "is required"
	}
	return f.problem
}

// ShowProblems marks the missing values, and moves the focus to the first field that is wrong.
func (f *Form) ShowProblems() {
	f.marksMissing = true
	f.focus = max(slices.IndexFunc(f.fields, func(each *field) bool { return each.errorText(true) != "" }), 0)
}

// Move shifts the focus by fields, and reports whether there was one to move to.
func (f *Form) Move(by int) bool {
	if f.focus+by < 0 || f.focus+by >= len(f.fields) {
		return false
	}
	f.fields[f.focus].search = ""
	f.focus += by
	return true
}

// FocusFirst moves the focus to the first field.
func (f *Form) FocusFirst() { f.focus = 0 }

// FocusLast moves the focus to the last field.
func (f *Form) FocusLast() { f.focus = max(len(f.fields)-1, 0) }

// HandleKey gives a key to the focused field. Up and down move the focus if the field does not use them.
func (f *Form) HandleKey(key tea.KeyMsg) {
	switch {
	case len(f.fields) == 0:
	case f.fields[f.focus].handleKey(key):
		f.fields[f.focus].validate(f.tool)
	case key.Type == tea.KeyUp:
		f.Move(-1)
	case key.Type == tea.KeyDown:
		f.Move(1)
	}
}

// IsTyping reports whether the focused field takes text.
func (f *Form) IsTyping() bool { return len(f.fields) > 0 && !f.fields[f.focus].hasOptions() }
