package tui

import (
	"cmp"
	"slices"
	"strings"

	"toolkit/internal/base/words"
	"toolkit/internal/data/jsondata"
	"toolkit/internal/framework"
	"toolkit/internal/tool/present"
	"toolkit/internal/ui/tui/pager"
	"toolkit/internal/ui/tui/paint"
	"toolkit/spec"
)

// modelDocument is what a model is sent: the result as the framework words it, and the tool's definition.
func (m *model) modelDocument(p *page) pager.Document {
	if p.definitionOf != m.review && m.review != nil {
		p.definitionOf = m.review
		p.definition = pager.Document{}
		if sent, isKnown := m.review.Sent[p.tool.ID()]; isKnown {
			p.definition = definitionDocument(p.tool.Tool, sent)
		}
	}
	if p.result == nil {
		return p.definition
	}
	tokens, text := cmp.Or(p.result.tokens, "counting tokens…"), p.result.model
	if p.result.ModelSees == "" {
		tokens, text = "0 tokens", hint("A model would get no text from this call.")
	}
	return pager.Join(heading("The result", tokens), text, blankLine, p.definition)
}

func definitionDocument(tool *spec.Tool, sent framework.Sent) pager.Document {
	size := "sent with every request"
	if tokens, err := present.Tokens(sent); err == nil {
		size = words.Count(tokens, "token") + " with every request"
	}
	parts := []pager.Document{heading("The definition", size), pager.Text(sent.Prompt, paint.Plain)}
	if sent.Prompt == "" {
		parts = append(parts, pager.Text(sent.Name+": "+strings.TrimSpace(sent.Description), paint.Plain))
	}
	if sent.Prompt == "" && sent.Schema != nil {
		parts = append(parts, pager.Formatted(string(jsondata.Encode(sent.Schema))))
	}
	for _, dropped := range present.Dropped(tool, sent) {
		parts = append(parts, pager.Text("dropped: "+dropped, paint.Cyan))
	}
	if sent.Unresolved || slices.ContainsFunc(tool.Unresolved, func(field string) bool { return field != "config" }) {
		parts = append(parts, pager.Text("Only running the code would settle it; what is not known is left out.", paint.Cyan))
	}
	return pager.Join(parts...)
}
