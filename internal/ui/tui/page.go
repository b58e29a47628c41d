package tui

import (
	"cmp"
	"slices"

	"github.com/charmbracelet/bubbles/key"
	tea "github.com/charmbracelet/bubbletea"

	"toolkit/internal/app/tuibackend"
	"toolkit/internal/python"
	"toolkit/internal/ui/tui/form"
	"toolkit/internal/ui/tui/pager"
	"toolkit/internal/ui/tui/paint"
	"toolkit/spec"
)

// page is the state of the screen for one tool: its form, its last result, and how far each tab is scrolled.
type page struct {
	tool *tuibackend.Tool
	// built is the tool with the schema that its framework gave at run time, or nil.
	built                   *spec.Tool
	isBuilding, buildFailed bool
	// isGone is set while the tool is not in the toolkit.
	isGone bool
	// submitted is the form as it was at the last call. It follows a changed schema, so that the call can be repeated.
	form, submitted *form.Form
	// result and drills are nil until there are any.
	result    *result
	drills    *drills
	positions [tabCount]pager.Position
	// definition caches the Model tab's view of the tool, which was made from the review definitionOf.
	definition   pager.Document
	definitionOf *tuibackend.Review
}

// page returns the chosen tool's page, and makes it on first use. A tool must be chosen.
func (m *model) page() *page {
	tool := m.tool()
	if i := slices.IndexFunc(m.pages, func(p *page) bool { return p.tool == tool }); i >= 0 {
		return m.pages[i]
	}
	p := &page{tool: tool, form: form.New(tool.Tool, m.lastArguments(tool))}
	m.pages = append(m.pages, p)
	return p
}

// schema is the tool that the form is made from.
func (p *page) schema() *spec.Tool { return cmp.Or(p.built, p.tool.Tool) }

func (m *model) openForm() {
	if m.tool() == nil {
		return
	}
	m.focusOn(formPane)
	m.page().form.FocusFirst()
	m.warm()
	if m.page().built == nil {
		m.build(m.page())
	}
}

// build asks the framework for a schema that the source does not settle.
func (m *model) build(p *page) {
	if !p.tool.NeedsBuilding || p.tool.Stale {
		return
	}
	p.isBuilding = true
	ctx, tester, setup := m.ctx, m.Tester, m.setup(p.tool)
	m.background(func() callback {
		built, err := tester.Describe(ctx, setup)
		return func() {
			if p.tool != setup.Tool {
				return // The toolkit was reloaded meanwhile.
			}
			p.isBuilding = false
			p.buildFailed = err != nil
			if p.buildFailed {
				return
			}
			if typed, _ := p.form.Arguments(); p.built == nil && len(typed) == 0 {
				p.form = form.New(built, m.lastArguments(p.tool))
			} else {
				p.form = p.form.WithTool(built)
			}
			p.built = built
		}
	})
}

func (m *model) handleFormKey(pressed tea.KeyMsg) {
	form := m.page().form
	switch {
	case key.Matches(pressed, keyEnter):
		m.submitForm()
	case key.Matches(pressed, keyBack):
		m.focus = listPane
	case key.Matches(pressed, keyNext):
		if !form.Move(1) {
			m.focus = resultPane
		}
	case key.Matches(pressed, keyPrevious):
		if !form.Move(-1) {
			m.focus = listPane
		}
	case pressed.Type == tea.KeyPgUp, pressed.Type == tea.KeyPgDown:
		m.scrollResult(pressed)
	default:
		form.HandleKey(pressed)
	}
}

// formHeader is what stands above the fields: the description, shortened to fit its rows, the tool's effect and the
// state of the build.
func (p *page) formHeader(width, descriptionRows int) (rows []paint.Line) {
	if descriptionRows > 0 && p.tool.Description != "" {
		height := max(descriptionRows-1, 1)
		description := pager.Text(python.CleanDoc(p.tool.Description), paint.Plain)
		var more string
		rows, more = pager.View{Document: description, Width: width, Height: height}.Show(pager.Position{})
		if more != "" {
			rows = paint.Plain.Of(summary(p.tool)).Clip(width, height)
		}
		if descriptionRows > 1 {
			rows = append(rows, nil)
		}
	}
	if p.tool.Effect != "" {
		rows = append(rows, effectStyle(p.tool.Effect).Of("Effect: "+p.tool.Effect))
	}
	switch {
	case p.isBuilding && p.built == nil:
		rows = append(rows, paint.Cyan.Of("Building the tool, to learn its parameters…"))
	case p.buildFailed:
		rows = append(rows, paint.Red.Of("It could not be built, so fields may be missing. Enter shows why.").Wrap(width)...)
	case p.tool.NeedsBuilding && p.built == nil:
		rows = append(rows, paint.Dim.Of("Its parameters are settled when it is opened.").Wrap(width)...)
	}
	return rows
}

func (m *model) formView(size size) []paint.Line {
	if m.tool() == nil {
		return m.frame(formPane, "Arguments").Draw(nil, size.width, size.height)
	}
	p, inner := m.page(), size.inner()
	hasFocus := m.focus == formPane && m.dialog == nil
	spareRows := inner.height - p.form.Height(inner.width, hasFocus) - len(p.formHeader(inner.width, 0))
	header := p.formHeader(inner.width, spareRows)
	fields, isCut := p.form.Rows(inner.width, inner.height-len(header), hasFocus)
	frame := m.frame(formPane, p.tool.Name)
	frame.Corner = paint.Dim.Sprintf("%s:%d", m.Tester.Show(p.tool.File), p.tool.Line)
	if hasFocus {
		frame.Footer = paint.Dim.Of(p.form.Hint())
	}
	if isCut {
		frame.Footer = paint.Join(frame.Footer, paint.Dim.Of(" ↕ more"))
	}
	return frame.Draw(append(header, fields...), size.width, size.height)
}
