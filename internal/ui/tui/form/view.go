package form

import (
	"cmp"
	"fmt"
	"strings"
	"unicode/utf8"

	"toolkit/internal/base/words"
	"toolkit/internal/data/jsondata"
	"toolkit/internal/data/schematext"
	"toolkit/internal/ui/tui/paint"
)

const (
	maxEditorRows      = 8
	maxDescriptionRows = 3
)

// Height is what the form would take with every description shown.
func (f *Form) Height(width int, focused bool) int {
	rows, _, _ := f.layOut(width, maxEditorRows, focused, true)
	return len(rows)
}

// Rows shows the focused field whole. Where room is short, the others lose their descriptions, and then scroll.
func (f *Form) Rows(width, height int, focused bool) (rows []paint.Line, isCut bool) {
	editorRows := min(maxEditorRows, max(height-2, 1))
	rows, first, last := f.layOut(width, editorRows, focused, true)
	if len(rows) > height {
		rows, first, last = f.layOut(width, editorRows, focused, false)
	}
	f.top = paint.ScrollTop(f.top, first, last, len(rows), height)
	return rows[f.top:min(f.top+max(height, 0), len(rows))], len(rows) > height
}

// layOut also gives the first and last rows of the focused field.
func (f *Form) layOut(width, editorRows int, focused, describesAll bool) (rows []paint.Line, first, last int) {
	if len(f.fields) == 0 {
		return []paint.Line{paint.Dim.Of("It takes no arguments.")}, 0, 0
	}
	labelWidth := 0
	for _, each := range f.fields {
		labelWidth = max(labelWidth, min(each.label(false).Width()+1, width*2/5))
	}
	room := max(width-labelWidth, 4)
	for i, each := range f.fields {
		hasFocus := focused && i == f.focus
		fieldRows := each.valueRows(room, editorRows, hasFocus)
		if message := each.errorText(f.marksMissing); message != "" {
			fieldRows = append(fieldRows, paint.Red.Of("✗ "+message).Clip(room, maxDescriptionRows)...)
		} else if each.kind == listField && hasFocus && each.editor.Text() != "" && !each.editor.Hidden {
			fieldRows = append(fieldRows, paint.Dim.Sprintf("= %.500s", jsondata.Encode(each.value)).Truncate(room))
		}
		if about := each.about(); about != "" && (hasFocus || describesAll) {
			fieldRows = append(fieldRows, paint.Dim.Of(about).Clip(room, maxDescriptionRows)...)
		}
		if i == f.focus {
			first, last = len(rows), len(rows)+len(fieldRows)-1
		}
		label := each.label(hasFocus).Truncate(labelWidth - 1)
		for _, row := range fieldRows {
			rows = append(rows, paint.Join(label.Fit(labelWidth), row))
			label = nil
		}
	}
	return rows, first, last
}

func (f *field) label(hasFocus bool) paint.Line {
	label, mark := paint.Plain.Of("  "+f.Name), paint.Spaces(1)
	if hasFocus {
		label = (paint.Cyan | paint.Bold).Of("› " + f.Name)
	}
	if f.Required {
		mark = paint.Red.Of("*")
	}
	return paint.Join(label, mark, paint.Spaces(1))
}

func (f *field) about() string {
	about := words.OneLine(f.Schema.Text("description"))
	facts := schematext.Limits(f.Schema)
	if choices := schematext.Choices(f.Schema); !f.hasOptions() && len(choices) > 0 {
		facts = append(facts, "of "+strings.Join(choices, ", "))
	}
	if shape := schematext.Shape(f.Schema); shape != "" && strings.HasSuffix(schematext.Type(f.Schema), "...") {
		facts = append(facts, "["+shape+", …]")
	} else if shape != "" {
		facts = append(facts, shape)
	}
	if len(facts) > 0 {
		about += " (" + strings.Join(facts, ", ") + ")"
	}
	return strings.TrimSpace(about)
}

func (f *field) valueRows(width, height int, hasFocus bool) []paint.Line {
	if f.hasOptions() {
		return []paint.Line{f.optionRow(width, hasFocus).Truncate(width)}
	}
	if f.editor.Text() != "" {
		return f.editor.Rows(width, height, hasFocus)
	}
	text, style := f.placeholder()
	_, size := utf8.DecodeRuneInString(text)
	first := style.Of(text[:size])
	if hasFocus {
		first = paint.Cursor.Of(text[:size])
	}
	return []paint.Line{paint.Join(first, style.Of(text[size:])).Truncate(width)}
}

// placeholder says what an empty field stands for.
func (f *field) placeholder() (string, paint.Style) {
	if f.exact != nil {
		return string(jsondata.Encode(*f.exact)), paint.Magenta
	}
	kind := schematext.Type(f.Schema)
	if f.kind == listField {
		kind = "a, b, c"
	} else if f.kind == jsonField && strings.HasSuffix(kind, "...") {
		kind = "JSON list"
	}
	if fallback := f.Schema.Get("default"); fallback != nil && !f.editor.Hidden {
		return fmt.Sprintf("%.200s (default)", jsondata.Encode(fallback)), paint.Dim
	}
	if !f.Required {
		kind += ", optional"
	}
	return "‹" + kind + "›", paint.Dim
}

func (f *field) optionRow(width int, hasFocus bool) paint.Line {
	style := paint.Bold
	if hasFocus {
		style |= paint.Cyan
	}
	at := f.currentOption()
	var state paint.Line
	switch {
	case f.exact == nil && at >= 0:
		state = paint.Dim.Of("  (default)")
	case f.exact == nil:
		state = paint.Dim.Of("  (not set)")
	case at < 0:
		state = paint.Magenta.Sprintf("  %.200s", jsondata.Encode(*f.exact))
	}
	if f.kind == toggleField {
		return paint.Join(style.Of([]string{"[-]", "[ ] false", "[x] true"}[at+1]), state)
	}
	var row paint.Line
	for i := 0; i < len(f.options) && row.Width() <= width; i++ {
		option := paint.Plain.Of("○ " + f.optionName(i))
		if i == at {
			option = style.Of("● " + f.optionName(i))
		}
		row = paint.Join(row, paint.Spaces(min(i, 1)*2), option)
	}
	if row.Width()+state.Width() <= width {
		return paint.Join(row, state)
	}
	if at < 0 {
		return paint.Join(style.Sprintf("‹ %d choices ›", len(f.options)), state)
	}
	return paint.Join(style.Of("‹ "+f.optionName(at)+" ›"), paint.Dim.Sprintf("  %d of %d", at+1, len(f.options)), state)
}

func (f *field) optionName(i int) string { return cmp.Or(f.format(f.options[i]), `""`) }

// Hint names the keys that are particular to the focused field.
func (f *Form) Hint() string {
	if len(f.fields) == 0 {
		return ""
	}
	focused := f.fields[f.focus]
	hints := map[kind][]string{
		toggleField: {"space toggles"}, choiceField: {"←→ choose"}, listField: {"commas or JSON"},
		jsonField: {"ctrl+n new line"},
	}[focused.kind]
	var blanks []string
	for _, blank := range focused.blanks() {
		blanks = append(blanks, string(jsondata.Encode(blank)))
	}
	if len(blanks) > 0 && focused.editor.Text() == "" && (!focused.Required || len(blanks) > 1) {
		hints = append(hints, "ctrl+x sends "+strings.Join(blanks, " or "))
	}
	return strings.Join(hints, " · ")
}
