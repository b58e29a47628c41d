package openaiagents

import (
	"regexp"
	"slices"
	"strings"
	"sync"

	"toolkit/internal/framework"
	"toolkit/internal/framework/functiontools"
	"toolkit/internal/python"
	"toolkit/internal/python/docstring"
)

// styleMarks are what the SDK counts to tell a docstring's style. Of styles with as many, the first wins.
var styleMarks = sync.OnceValue(func() []styleMark {
	return []styleMark{
		{"sphinx", regexp.MustCompile(`(?m)^:(?:(param|type)\s|(return|rtype):)`)},
		{"numpy", regexp.MustCompile(`(?m)^(Parameters|Returns|Yields)\s*\n\s*---`)},
		{"google", regexp.MustCompile(`(?m)^(?:(Arg)(?:ument)?s|(Returns|Raises)):`)},
	}
})

type styleMark struct {
	style   string
	pattern *regexp.Regexp
}

func detectStyle(text string) string {
	style, most := "google", 0
	for _, mark := range styleMarks() {
		kinds := map[string]bool{}
		for _, match := range mark.pattern.FindAllStringSubmatch(text, -1) {
			kinds[strings.Join(match[1:], "")] = true
		}
		if len(kinds) > most {
			style, most = mark.style, len(kinds)
		}
	}
	return style
}

var (
	// crampedArgs matches Args: directly below other text, where griffe would not take it for a title.
	crampedArgs = sync.OnceValue(func() *regexp.Regexp {
		return regexp.MustCompile(`(?i)(\S *\n)((?:args|arguments|params|parameters): *\n )`)
	})
	// otherArgs matches the titles of parameters that the SDK passes over.
	otherArgs = sync.OnceValue(func() *regexp.Regexp {
		return regexp.MustCompile(`(?im)^(?:keyword|other) (?:args|arguments|params|parameters)\b`)
	})
)

var withoutDocstring = functiontools.DocstringOption{
	Keyword: "use_docstring_info", Value: false, Dialect: func(string) docstring.Doc { return docstring.Doc{} },
}

func dialect(r *functiontools.Reading) docstring.Dialect {
	given := r.Use.Option("docstring_style")
	style, isKnown := given.(string)
	if given != nil && !isKnown {
		r.MarkUnresolved("description")
	}
	return func(written string) docstring.Doc { return Sections(r.Source, r.Entry, written, style).Doc }
}

// Sections reads a function's docstring as the SDK has griffe read it. The style may be "".
func Sections(source *framework.Source, function *python.Function, written, style string) docstring.Sectioned {
	text := python.GetDoc(written)
	if docstring.Styles[style] == nil {
		style = detectStyle(text)
	}
	if style == "google" && source.Pin(Package, function.Scope.Module).AtLeast("0.18.3") {
		text = crampedArgs().ReplaceAllString(text, "$1\n$2")
	}
	parsed := docstring.Styles[style]("\n" + text)
	if otherArgs().MatchString(text) {
		parsed.Doc = docstring.Styles[style]("\n" + otherArgs().ReplaceAllString(text, "Note")).Doc
	}
	// The description is the first stretch of prose, and so ends at any title.
	first := slices.IndexFunc(parsed.Sections, func(s docstring.Section) bool { return s.Kind == docstring.Prose })
	if first >= 0 {
		parsed.Description = parsed.Sections[first].Text
	}
	return parsed
}
