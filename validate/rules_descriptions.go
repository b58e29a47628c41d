package validate

import (
	"slices"
	"strings"
	"unicode/utf8"

	"toolkit/internal/base/words"
	"toolkit/internal/python"
	"toolkit/internal/python/syntax"
	"toolkit/validate/internal/prose"
)

var descriptionMissing = &rule{
	name: "description-missing", severity: Error, onLists: true,
	finds: "No description",
	cost:  "A model has only the name to choose by.",
	fix:   "say what the tool does, when to use it and what it returns",
	check: func(p *pass) {
		for _, t := range p.tools {
			if strings.TrimSpace(t.Description) != "" || !t.knows("description") ||
				t.Contract != nil && t.Contract.Pydantic == 2 && p.isGiven(t, "description") {
				continue
			}
			finding := p.found(t.Location, t, "%s has no description", t.Name)
			if t.Object != nil {
				finding.advise(
					`add description: str = "...", with what the tool does, when to use it and what it returns; a docstring does not count`)
			} else if t.Entry != nil && unseenDocstring(t.Entry) != "" {
				finding.advise("%s", unseenDocstring(t.Entry))
			} else if t.Entry != nil {
				finding.advise("start a docstring with what the tool does, when to use it and what it returns")
			}
		}
	},
}

// unseenDocstring says what to do about a text that was meant as a docstring and is none, or returns "".
func unseenDocstring(function *python.Function) string {
	for i, statement := range function.Def.Body {
		alone, ok := statement.(*syntax.ExprStmt)
		if !ok {
			continue
		}
		text := strings.TrimLeft(textOf(function.Scope.Module, alone), "fFrRuU")
		if _, plain := alone.Value.(*syntax.Str); plain && i > 0 {
			return "move the text to the top of the function; after another statement it is no docstring"
		} else if !plain && strings.IndexAny(text, `"'`) == 0 {
			return "write the docstring as a plain string; an f-string or any other expression is none"
		}
	}
	return ""
}

var descriptionVague = &rule{
	name: "description-vague", severity: Error, onLists: true,
	finds: "A placeholder, or a description that is too short, says nothing or only repeats the name",
	cost:  "A model cannot tell from this when to call the tool.",
	fix:   "say what the tool does, when to use it and what it returns",
	check: func(p *pass) {
		for _, t := range p.tools {
			if reason := t.reading().Vague; reason != "" && t.knows("description") {
				opening, _, _ := strings.Cut(strings.TrimSpace(t.Description), "\n")
				p.found(t.DescriptionAt, t, "the description of %s %s: %.80q", t.Name, reason, strings.TrimSpace(opening))
			}
		}
	},
}

// isDescribed is false for a description that is reported as missing or vague, or is not known.
func (t *tool) isDescribed() bool {
	return t.knows("description") && t.reading().Vague == "" && strings.TrimSpace(t.Description) != ""
}

// lacksCue makes the check for a cue that descriptions in English and Chinese should have.
func lacksCue(what string, has func(prose.Reading) bool) func(*pass) {
	return func(p *pass) {
		for _, t := range p.tools {
			if t.isDescribed() && t.reading().Judged && !has(t.reading()) {
				p.found(t.DescriptionAt, t, "the description of %s does not say %s", t.Name, what)
			}
		}
	}
}

var descriptionWhen = &rule{
	name: "description-when", severity: Warning, onLists: true,
	finds: "No cue for when to use the tool",
	cost:  "A model has to guess which requests the tool is for.",
	fix:   `add a sentence such as "Use this when the user asks ..."`,
	check: lacksCue("when to use it", func(r prose.Reading) bool { return r.Likely.When }),
}

var descriptionBoundary = &rule{
	name: "description-boundary", severity: Info, onLists: true,
	finds: "No word of what the tool is not for",
	cost:  "A model may call it for requests that only look alike.",
	fix:   `add a sentence such as "Do not use it for ..."`,
	check: lacksCue("when not to use it", func(r prose.Reading) bool { return r.Likely.Boundary }),
}

var descriptionReturns = &rule{
	name: "description-returns", severity: Info, onLists: true,
	finds: "No word of what comes back",
	cost:  "A model cannot plan the step after the call.",
	fix:   `add a sentence such as "Returns ..." to the description itself`,
	check: lacksCue("what comes back", func(r prose.Reading) bool { return r.Likely.Returns }),
}

var descriptionImplementation = &rule{
	name: "description-implementation", severity: Info, onLists: true,
	finds: "A sentence on how the tool is built",
	cost:  "It takes tokens in every request and does not help a model choose.",
	fix:   "move it to a comment",
	check: func(p *pass) {
		for _, t := range p.tools {
			if sentence := t.reading().Implementation; sentence != "" && t.isDescribed() {
				p.found(t.DescriptionAt, t, "the description of %s tells how it is built: %.80q", t.Name, sentence)
			}
		}
	},
}

const (
	azureDescriptionLimit = 1024
	usefulDescription     = 4000
)

var descriptionTooLong = &rule{
	name: "description-too-long", severity: Warning, onLists: true,
	finds: "More than 1,024 characters for OpenAI or Azure, or more than 4,000 for any other",
	cost:  "Azure refuses the request, as OpenAI has been seen to.",
	fix:   "keep what a model needs to choose the tool, and move the rest to the parameters or the result",
	check: func(p *pass) {
		for _, t := range p.tools {
			switch length := utf8.RuneCountInString(t.Description); {
			case !t.knows("description"):
			case length > azureDescriptionLimit && !t.of.Prompted && p.refusing("OpenAI", "Azure") != "":
				p.found(t.DescriptionAt, t, "the description of %s has %d characters, and Azure's limit is %d", t.Name, length,
					azureDescriptionLimit)
			case length > usefulDescription:
				p.found(t.DescriptionAt, t, "the description of %s has %d characters", t.Name, length).
					costs("It is sent with every request, and buries what a model chooses by.")
			}
		}
	},
}

// In a group that is larger than this, a tool is compared only with its neighbours and with those of the same terms.
const maxCompared = 50

var descriptionSimilar = &rule{
	name: "description-similar", severity: Warning, onLists: true,
	finds: "Two tools, offered together, whose descriptions say the same",
	cost:  "A model will choose between them by chance.",
	fix:   "say in each what sets it apart, and when to use the other",
	check: func(p *pass) {
		reported := map[*tool]bool{}
		for _, g := range p.groups() {
			tools := slices.DeleteFunc(slices.Clone(g.tools),
				func(t *tool) bool { return !t.isDescribed() || len(t.reading().Terms) == 0 })
			first := map[string]*tool{}
			for i, t := range tools {
				terms, rivals := strings.Join(t.reading().Terms, " "), tools[max(i-maxCompared, 0):i]
				if first[terms] == nil {
					first[terms] = t
				} else {
					rivals = append([]*tool{first[terms]}, rivals...)
				}
				j := slices.IndexFunc(rivals, func(other *tool) bool { return alike(t, other) && (g.stated || !refines(t, other)) })
				if j >= 0 && !reported[t] {
					reported[t] = true
					p.found(t.DescriptionAt, t, "the description of %s says the same as that of %s", t.Name, rivals[j].Name)
				}
			}
		}
	},
}

func alike(a, b *tool) bool {
	if a.ModelName == b.ModelName || !prose.Alike(a.reading(), b.reading()) {
		return false
	}
	// One word is enough to tell them apart if a name bears it out.
	return !slices.ContainsFunc(slices.Concat(words.Split(a.Name), words.Split(b.Name)), func(word string) bool {
		return !prose.IsSynonym(word) && strings.Contains(strings.ToLower(a.Description),
			word) != strings.Contains(strings.ToLower(b.Description), word)
	})
}
