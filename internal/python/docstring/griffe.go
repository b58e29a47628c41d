package docstring

import (
	"cmp"
	"regexp"
	"slices"
	"strings"
	"sync"

	"toolkit/internal/python"
	"toolkit/internal/python/syntax"
)

var (
	griffeParameterTitles = []string{
		"args", "arguments", "params", "parameters", "keyword args", "keyword arguments", "other args",
		"other arguments", "other params", "other parameters",
	}
	griffeOtherTitles = []string{
		"type args", "type arguments", "type params", "type parameters", "raises", "exceptions", "returns", "yields",
		"receives", "examples", "attributes", "functions", "methods", "classes", "type aliases", "modules", "warns",
		"warnings", "attention", "caution", "danger", "error", "example", "hint", "important", "note", "notes", "raise",
		"references", "return", "see also", "see-also", "tip", "todo", "warning", "yield",
	}
	griffeSphinxFields = []string{":param", ":arg", ":key", ":return", ":raise", ":except"}
	// A title and its colon, then any other text on the line.
	griffeTitle = sync.OnceValue(func() *regexp.Regexp {
		return regexp.MustCompile(`^([\pL\pN_][\s\pL\pN_-]*):(?:\s+(\S.*))?\s*$`)
	})
)

// Griffe reads a docstring as FastMCP does with the griffe library, which is strict about layout. It takes the first
// of the Google, NumPy and Sphinx styles that finds a section. The description is what comes before that section.
func Griffe(written string) Doc { return GriffeRules{}.Read(written) }

// GriffeRules are the ways in which earlier releases of FastMCP differ from Griffe.
type GriffeRules struct {
	// StopsAtAnyTitle ends the description at a title such as "Rules:" too, if the docstring has a section.
	StopsAtAnyTitle bool
	// AnyTitleIsSection is set if such a title is enough for that.
	AnyTitleIsSection bool
	// NeedsParameters keeps the whole docstring unless it describes a parameter.
	NeedsParameters bool
}

// Read is a Dialect.
func (g GriffeRules) Read(written string) Doc {
	text := python.GetDoc(written)
	lines := strings.Split(strings.TrimRight(text, " \n"), "\n")
	for _, parse := range []func([]string) (Doc, bool){g.google, g.numPy, griffeSphinx} {
		if doc, found := parse(lines); found && (len(doc.Params) > 0 || !g.NeedsParameters) {
			doc.Description = strings.TrimSpace(doc.Description)
			return doc
		}
	}
	return Doc{Description: text}
}

func isParameterTitle(title string) bool {
	return slices.Contains(griffeParameterTitles, strings.ToLower(title))
}

// describesParameters is false for "Keyword Args" and the like in the releases that passed over those.
func (g GriffeRules) describesParameters(title string) bool {
	return isParameterTitle(title) && (!g.StopsAtAnyTitle || !strings.Contains(title, " "))
}

func (g GriffeRules) isSectionTitle(title string) bool {
	return g.AnyTitleIsSection || isParameterTitle(title) || slices.Contains(griffeOtherTitles, strings.ToLower(title))
}

func dedent(lines []string) string { return python.Dedent(strings.Join(lines, "\n")) }

func (g GriffeRules) google(lines []string) (doc Doc, found bool) {
	var prose []string
	inCode, ended := false, false
	for i := 0; i < len(lines); i++ {
		if strings.HasPrefix(strings.TrimSpace(lines[i]), "```") {
			inCode = !inCode
		}
		title := griffeTitle().FindStringSubmatch(lines[i])
		block := indentedBlock(lines[i+1:], 0)
		// A title needs a blank line above it, and none below.
		if inCode || title == nil || len(block) == 0 || isBlank(block[0]) || i > 0 && !isBlank(lines[i-1]) {
			if !ended {
				prose = append(prose, lines[i])
			}
			continue
		}
		i += len(block)
		body := strings.Split(dedent(block), "\n")
		found = found || g.isSectionTitle(title[1])
		ended = found || g.StopsAtAnyTitle
		if !ended {
			// An unknown section stays in the description, indented anew.
			prose = append(prose, cmp.Or(title[2], title[1])+":")
			for _, line := range body {
				prose = append(prose, strings.TrimRight("    "+line, " "))
			}
			if i+1 < len(lines) && !isBlank(lines[i+1]) {
				prose = append(prose, "")
			}
		}
		if g.describesParameters(title[1]) {
			eachEntry(body, func(first string, rest []string) {
				if head, text, isEntry := strings.Cut(first, ":"); isEntry {
					name, _, _ := strings.Cut(head, " ")
					doc.setParam(name, strings.TrimRight(strings.TrimLeft(text, " ")+"\n"+dedent(rest), "\n"))
				}
			})
		}
	}
	doc.Description = strings.Join(prose, "\n")
	return doc, found
}

func (g GriffeRules) numPy(lines []string) (doc Doc, found bool) {
	isTitle := func(i int) bool {
		return i+1 < len(lines) && !isBlank(lines[i]) && !isBlank(lines[i+1]) &&
			isBlank(strings.ReplaceAll(lines[i+1], "-", ""))
	}
	first := len(lines)
	for i := range lines {
		if isTitle(i) && g.StopsAtAnyTitle {
			first = min(first, i)
		}
		if !isTitle(i) || !g.isSectionTitle(lines[i]) {
			continue
		}
		first = min(first, i)
		end := i + 2
		for end < len(lines) && !isTitle(end) {
			end++
		}
		if !g.describesParameters(lines[i]) {
			found = true
			continue
		}
		eachEntry(lines[i+2:end], func(head string, rest []string) {
			// An entry starts with a name, and is not indented. A section without one does not count.
			if head[0] == '*' || syntax.IsIdentifier(head[:1]) {
				doc.readNumPyEntries(append([]string{head}, rest...), dedent)
				found = true
			}
		})
	}
	doc.Description = strings.Join(lines[:first], "\n")
	return doc, found
}

func griffeSphinx(lines []string) (Doc, bool) {
	first := slices.IndexFunc(lines, func(line string) bool {
		return slices.ContainsFunc(griffeSphinxFields, func(field string) bool { return strings.HasPrefix(line, field) })
	})
	if first < 0 {
		return Doc{}, false
	}
	doc := Parse("\n" + strings.Join(lines[first:], "\n"))
	doc.Description = strings.Join(lines[:first], "\n")
	return doc, true
}
