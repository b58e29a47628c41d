package tui

import (
	"slices"

	tea "github.com/charmbracelet/bubbletea"

	"toolkit/internal/app/tuibackend"
	"toolkit/internal/python"
	"toolkit/internal/ui/tui/form"
	"toolkit/internal/ui/tui/pager"
	"toolkit/internal/ui/tui/paint"
	"toolkit/spec"
)

// page is what the screen holds for one tool.
type page struct {
	tool *tuibackend.Tool
	// built is the tool with the schema that its framework gave, or nil.
	built *spec.Tool
	// hasFailed is set if it could not be built.
	hasFailed  bool
	isBuilding bool
	// isGone is set while the tool is not in the toolkit.
	isGone bool
	// called holds the last call's arguments, so that they follow the schema as the form's do.
	form, called *form.Form
	// result and drills are nil until there are any.
	result    *result
	drills    *drills
	positions [tabCount]pager.Position
	// definition is what the Model tab shows of the tool itself, as of a review.
	definition pager.Document
	definedBy  *tuibackend.Review
}

// pages are ordered by their last call, since only the latest keep their results.
type pages []*page

const keptResults = 10

// page gives the chosen tool's, which must exist.
func (m *model) page() *page { return m.pageOf(m.tool()) }

func (m *model) pageOf(tool *tuibackend.Tool) *page {
	if i := slices.IndexFunc(m.pages, func(p *page) bool { return p.tool == tool }); i >= 0 {
		return m.pages[i]
	}
	p := &page{tool: tool, form: form.New(tool.Tool, m.lastArguments(tool))}
	m.pages = append(m.pages, p)
	return p
}

func (all *pages) promote(p *page) {
	*all = slices.Insert(slices.DeleteFunc(*all, func(other *page) bool { return other == p }), 0, p)
	for _, old := range (*all)[min(keptResults, len(*all)):] {
		old.result = nil
	}
}

// schema is the tool that the form is made from.
func (p *page) schema() *spec.Tool {
	if p.built != nil {
		return p.built
	}
	return p.tool.Tool
}

func (m *model) openForm() tea.Cmd {
	if m.tool() == nil {
		return nil
	}
	m.focus, m.list.isFiltering = formPane, false
	p := m.page()
	p.form.Enter(true)
	if p.built != nil {
		return m.warm()
	}
	return tea.Batch(m.warm(), m.build(p))
}

type built struct {
	page *page
	from *tuibackend.Tool
	tool *spec.Tool
	err  error
}

// build asks the framework for a schema that the source does not settle.
func (m *model) build(p *page) tea.Cmd {
	if !p.tool.NeedsBuilding || p.tool.Stale {
		return nil
	}
	p.isBuilding = true
	ctx, work, setup := m.ctx, m.Tester, m.setup(p.tool)
	return func() tea.Msg {
		tool, err := work.Describe(ctx, setup)
		return built{p, setup.Tool, tool, err}
	}
}

func (b built) apply(m *model) {
	p := b.page
	if p.tool != b.from {
		return
	}
	p.isBuilding, p.hasFailed = false, b.err != nil
	if p.hasFailed {
		return
	}
	if typed, _ := p.form.Arguments(); p.built == nil && len(typed) == 0 {
		p.built, p.form = b.tool, form.New(b.tool, m.lastArguments(p.tool))
	} else {
		p.built, p.form = b.tool, p.form.For(b.tool)
	}
}

// formHead is what stands above the fields, in no more rows than the limit allows for the description.
func (p *page) formHead(width, descriptionRows int) (rows []paint.Line) {
	if descriptionRows > 0 && p.tool.Description != "" {
		whole := pager.View{Document: pager.Text(python.CleanDoc(p.tool.Description),
			paint.Plain), Width: width, Height: max(descriptionRows-1, 1)}
		var reach string
		if rows, reach = whole.Show(pager.Position{}); reach != "" {
			rows = paint.Plain.Of(summary(p.tool)).Clip(width, whole.Height)
		}
		if descriptionRows > 1 {
			rows = append(rows, nil)
		}
	}
	switch {
	case p.isBuilding && p.built == nil:
		rows = append(rows, paint.Cyan.Of("Building the tool, to learn its parameters…"))
	case p.hasFailed:
		rows = append(rows, paint.Red.Of("It could not be built, so fields may be missing. Enter shows why.").Wrap(width)...)
	case p.tool.NeedsBuilding && p.built == nil:
		rows = append(rows, paint.Dim.Of("Its parameters are settled when it is opened.").Wrap(width)...)
	}
	return rows
}

func (m *model) formView(size size) []paint.Line {
	frame := m.frame(formPane, "Arguments")
	if m.tool() == nil {
		return frame.Around(nil, size.width, size.height)
	}
	p, width, height, hasFocus := m.page(), size.width-paint.Inset, size.height-2, m.focus == formPane && m.dialog == nil
	frame = m.frame(formPane, p.tool.Name)
	frame.Corner = paint.Dim.Sprintf("%s:%d", m.Tester.Show(p.tool.File), p.tool.Line)
	rows := p.formHead(width, height-p.form.Height(width, hasFocus)-len(p.formHead(width, 0)))
	fields, isCut := p.form.Rows(width, height-len(rows), hasFocus)
	if hasFocus {
		frame.Footer = p.form.Hint()
	}
	if isCut {
		frame.Footer = paint.Join(frame.Footer, paint.Dim.Of(" ↕ more"))
	}
	return frame.Around(append(rows, fields...), size.width, size.height)
}
