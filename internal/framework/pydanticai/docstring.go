package pydanticai

import (
	"regexp"
	"slices"
	"strings"
	"sync"

	"toolkit/internal/python"
	"toolkit/internal/python/docstring"
)

const sphinxField = `:(param|parameter|arg|argument|key|keyword|type|[ic]?var|vartype|returns?|rtype|raises?|except|` +
	`exception)([ \t]+\w+)*:([ \t]+.+)?`

const sharedTitles = `parameters|other parameters|returns|yields|receives|raises|warns|attributes|functions|methods|` +
	`classes|modules`

type stylePattern struct {
	style   string
	pattern *regexp.Regexp
}

// stylePatterns are tried in order.
var stylePatterns = sync.OnceValue(func() []stylePattern {
	const googleTitles = `(other |keyword )?(args|arguments)|(other )?params|exceptions|examples|warnings|` + sharedTitles
	return []stylePattern{
		{"sphinx", regexp.MustCompile(`(?i)\n(\w[\w ]*:[ \t]*\n[ \t]*)?` + sphinxField + `\n`)},
		{"google", regexp.MustCompile(`(?i)\n[ \t]*(` + googleTitles + `):([ \t]+.+)?\n[ \t]+.+`)},
		{"numpy", regexp.MustCompile(`(?i)\n[ \t]*(deprecated|` + sharedTitles + `)\n[ \t]*---+\n`)},
		{"sphinx", regexp.MustCompile(`(?i)\n` + sphinxField + `$`)},
	}
})

// inferStyle is docstring_format="auto".
func inferStyle(written string) string {
	first, rest, _ := strings.Cut(written, "\n")
	dedented := first + "\n" + python.Dedent(rest)
	for _, candidate := range stylePatterns() {
		text := written
		if candidate.style == "sphinx" {
			text = dedented
		}
		if candidate.pattern.MatchString(text) {
			return candidate.style
		}
	}
	return "google"
}

// Dialect keeps a docstring's prose and notes. If the docstring tells of the result too, the description is XML.
func Dialect(style string, hasReturnHint bool) docstring.Dialect {
	return func(written string) docstring.Doc {
		if docstring.Styles[style] == nil {
			style = inferStyle(written)
		}
		parsed := docstring.Styles[style](written)
		var texts []string
		for _, section := range parsed.Sections {
			switch section.Kind {
			case docstring.Prose:
				texts = append(texts, section.Text)
			case docstring.Note:
				texts = append(texts, section.Heading+"\n"+section.Text)
			}
		}
		parsed.Description = strings.Join(texts, "\n\n")
		i := slices.IndexFunc(parsed.Sections, func(s docstring.Section) bool { return s.Kind == docstring.Returns })
		if i < 0 {
			return parsed.Doc
		}
		if parsed.Description != "" {
			parsed.Description = "<summary>" + parsed.Description + "</summary>\n"
		}
		parsed.Description += describeResult(parsed.Sections[i], style, hasReturnHint)
		return parsed.Doc
	}
}

func describeResult(result docstring.Section, style string, hasReturnHint bool) string {
	hint, text := result.Type, result.Text
	if style == "google" && hasReturnHint {
		hint = ""
	} else if style == "google" && hint != "" {
		text = strings.TrimLeft(strings.TrimPrefix(text, hint+":"), " ")
		hint = strings.TrimRight(strings.TrimLeft(hint, "("), ")")
	}
	if hint != "" {
		hint = "<type>" + hint + "</type>\n"
	}
	return "<returns>\n" + hint + "<description>" + text + "</description>\n</returns>"
}

// withoutTags words such a description as its author did, for lists and for the rules on prose.
func withoutTags(description string) string {
	if !strings.HasSuffix(description, "</returns>") {
		return description
	}
	return strings.NewReplacer("<summary>", "", "</summary>", "\n", "<returns>\n", "Returns: ", "<type>", "",
		"</type>\n", ": ", "<description>", "", "</description>\n</returns>", "").Replace(description)
}
