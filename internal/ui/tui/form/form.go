// Package form asks for a tool's arguments, with one field for each parameter of its schema.
package form

import (
	"fmt"
	"slices"

	tea "github.com/charmbracelet/bubbletea"

	"toolkit/internal/ui/tui/paint"
	"toolkit/spec"
)

// Form leaves an empty field out of the call, so the tool's own default applies.
type Form struct {
	tool   *spec.Tool
	fields []*field
	// rest is the last field of a tool that takes arguments beyond its parameters, or nil.
	rest       *field
	focus, top int
	// dropped holds the fields of earlier schemas, in case their parameters return.
	dropped []*field
	// tried is set once a call was refused, after which missing values are marked.
	tried bool
}

// New makes a form that holds the arguments. Those that the tool does not take are dropped.
func New(tool *spec.Tool, arguments spec.Object) *Form {
	f := &Form{tool: tool}
	others := slices.Clone(arguments)
	for _, param := range tool.Params {
		next := newField(param)
		if value, given := arguments.Lookup(param.Name); given {
			next.fill(tool, value)
		}
		f.fields = append(f.fields, next)
		others = slices.DeleteFunc(others, func(m spec.Member) bool { return m.Key == param.Name })
	}
	if tool.InputSchema.Get("additionalProperties") == true {
		f.rest = newField(spec.Param{Name: "others", Schema: spec.Object{
			{Key: "type", Value: "object"}, {Key: "description", Value: "Any further arguments, by name."},
		}})
		f.fields = append(f.fields, f.rest)
		if len(others) > 0 {
			f.rest.fill(tool, others)
		}
	}
	for _, each := range f.fields {
		each.check(tool)
	}
	return f
}

// For gives the form of a tool that has changed. It keeps what was typed, and the focus.
func (f *Form) For(tool *spec.Tool) *Form {
	next := New(tool, nil)
	next.tried, next.top = f.tried, f.top
	known := slices.Concat(f.fields, f.dropped)
	next.dropped = slices.DeleteFunc(slices.Clone(known),
		func(old *field) bool { return indexOf(next.fields, old.Name) >= 0 })
	for i, own := range next.fields {
		j := indexOf(known, own.Name)
		isRenamed := len(f.fields) == len(next.fields) && indexOf(next.fields, f.fields[i].Name) < 0 &&
			f.fields[i].kind == own.kind
		if isRenamed && indexOf(f.fields, own.Name) < 0 {
			j = i
		} else if j < 0 {
			continue
		}
		if old := known[j]; old.kind == own.kind && (old.given || !own.isPicked()) {
			old.editor.Hidden = own.editor.Hidden || old.editor.Hidden
			own.editor, own.held = old.editor, old.held
		} else if old.given && old.problem == "" {
			own.fill(tool, old.value)
		} else {
			own.editor.Offer(old.editor.Text())
		}
		own.check(tool)
		if j == f.focus {
			next.focus = i
		}
	}
	return next
}

func indexOf(fields []*field, name string) int {
	return slices.IndexFunc(fields, func(each *field) bool { return each.Name == name })
}

// Arguments gives the values in the schema's order, and the first thing that keeps them from being a call.
func (f *Form) Arguments() (arguments spec.Object, problem string) {
	arguments = spec.Object{}
	for _, each := range f.fields {
		if trouble := each.trouble(true); trouble != "" && problem == "" {
			problem = fmt.Sprintf("%s %s", each.Name, trouble)
		}
		others, _ := each.value.(spec.Object)
		if each == f.rest {
			for _, other := range others {
				arguments = arguments.With(other.Key, other.Value)
			}
		} else if each.given {
			arguments = append(arguments, spec.Member{Key: each.Name, Value: each.value})
		}
	}
	return arguments, problem
}

func (f *field) trouble(tried bool) string {
	if tried && f.Required && !f.given {
		return "is required"
	}
	return f.problem
}

// Refuse marks what is missing, and moves to the first field that is wrong.
func (f *Form) Refuse() {
	f.tried, f.focus = true, max(slices.IndexFunc(f.fields, func(each *field) bool { return each.trouble(true) != "" }), 0)
}

// Move shifts the focus by fields, and reports whether there was one to move to.
func (f *Form) Move(by int) bool {
	if f.focus+by < 0 || f.focus+by >= len(f.fields) {
		return false
	}
	f.fields[f.focus].spelled = ""
	f.focus += by
	return true
}

// Enter puts the focus on the first field, or else the last.
func (f *Form) Enter(atFirst bool) {
	f.focus = 0
	if !atFirst {
		f.focus = max(len(f.fields)-1, 0)
	}
}

// Press gives a key to the focused field, and reports whether it meant anything there.
func (f *Form) Press(key tea.KeyMsg) bool {
	if len(f.fields) == 0 || !f.fields[f.focus].press(key) {
		return false
	}
	f.fields[f.focus].check(f.tool)
	return true
}

// IsTyping reports whether the focused field takes text.
func (f *Form) IsTyping() bool { return len(f.fields) > 0 && !f.fields[f.focus].isPicked() }

// Hint names the keys that are particular to the focused field.
func (f *Form) Hint() paint.Line {
	if len(f.fields) == 0 {
		return nil
	}
	return paint.Dim.Of(f.fields[f.focus].hint())
}
