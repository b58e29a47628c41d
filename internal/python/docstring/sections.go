package docstring

import (
	"regexp"
	"slices"
	"strings"
	"sync"

	"toolkit/internal/python"
)

// Section is a part of a docstring as the griffe library reads it, for a framework that picks among those parts.
type Section struct {
	Kind SectionKind
	// Heading is the line above a Note, as in "Note:" or "Example: a title".
	Heading string
	// Type is what a Returns section gives as the result's type, or "".
	Type string
	// Text is the content. That of a Returns section in Google's style still opens with its Type.
	Text string
}

// SectionKind says what a Section holds.
type SectionKind uint8

// The kinds of section. A Note is one under a heading that means nothing to griffe, or under Warnings.
const (
	Prose SectionKind = iota
	Note
	Returns
)

// Sectioned is a docstring in parts. It lacks the sections on errors, examples, attributes and the like.
type Sectioned struct {
	// Doc has the parameters, and no Description.
	Doc
	Sections []Section
}

// Styles has griffe's parsers by name. Each takes a docstring as it stands in the source.
var Styles = map[string]func(written string) Sectioned{
	"google": googleSections, "numpy": numPySections, "sphinx": sphinxSections,
}

var (
	omittedByGoogle = []string{
		"type args", "type arguments", "type params", "type parameters", "raises", "exceptions", "yields", "receives",
		"examples", "attributes", "functions", "methods", "classes", "type aliases", "modules", "warns",
	}
	omittedByNumPy = []string{
		"deprecated", "type parameters", "yields", "receives", "raises", "warns", "examples", "attributes", "functions",
		"methods", "classes", "type aliases", "modules",
	}
	omittedBySphinx = []string{":type", ":var", ":ivar", ":cvar", ":raise", ":except"}

	numPyNames = sync.OnceValue(func() *regexp.Regexp {
		return regexp.MustCompile(`^\*{0,2}[_a-zA-Z]\w*(?:,\s\*{0,2}[_a-zA-Z]\w*)*`)
	})
	// What stands before the type of a result: a colon, and perhaps a name.
	numPyResultName = sync.OnceValue(func() *regexp.Regexp {
		return regexp.MustCompile(`^(?:\*{0,2}[_a-zA-Z]\w*)?\s*:\s*`)
	})
)

func griffeLines(written string) []string {
	return strings.Split(python.GetDoc(strings.TrimRight(written, " \t\r\n")), "\n")
}

func isFence(line string) bool { return strings.HasPrefix(strings.TrimLeft(line, " "), "```") }

func joinLines(lines []string) string { return strings.TrimRight(strings.Join(lines, "\n"), "\n") }

// addText adds a Note, or else any prose that the lines hold.
func (s *Sectioned) addText(heading string, lines []string) {
	if text := joinLines(lines); heading != "" {
		s.Sections = append(s.Sections, Section{Kind: Note, Heading: heading, Text: text})
	} else if text != "" {
		s.Sections = append(s.Sections, Section{Kind: Prose, Text: text})
	}
}

// addParam keeps the first text that a parameter is given.
func (s *Sectioned) addParam(name, text string) {
	name = strings.TrimLeft(name, "*")
	if _, repeated := s.Params[name]; !repeated {
		s.setParam(name, text)
	}
}

// outdent takes up to width spaces off each line.
func outdent(lines []string, width int) (moved []string) {
	for _, line := range lines {
		moved = append(moved, line[min(width, indent(line)):])
	}
	return moved
}

// entries groups lines under each that is not indented, and takes up to width spaces off the others.
func entries(lines []string, width int) (groups [][]string) {
	for _, line := range lines {
		last := len(groups) - 1
		switch {
		case isBlank(line) && last < 0:
		case isBlank(line):
			groups[last] = append(groups[last], "")
		case indent(line) == 0 || last < 0:
			groups = append(groups, []string{line})
		default:
			groups[last] = append(groups[last], line[min(width, indent(line)):])
		}
	}
	return groups
}

func googleSections(written string) (s Sectioned) {
	lines := griffeLines(written)
	var prose []string
	inCode := false
	for i := 0; i < len(lines); i++ {
		inCode = inCode != isFence(lines[i])
		title := griffeTitle().FindStringSubmatch(lines[i])
		below := lines[i+1:]
		// A title needs a blank line above it, and an indented one below.
		isTitle := title != nil && (i == 0 || isBlank(lines[i-1])) &&
			len(below) > 0 && !isBlank(below[0]) && indent(below[0]) > 0
		if inCode || !isTitle {
			prose = append(prose, lines[i])
			continue
		}
		s.addText("", prose)
		prose = nil
		width := indent(below[0])
		block := indentedBlock(below, width-1)
		s.addGoogleSection(title[1], title[2], outdent(block, width), width)
		i += len(block)
		for i+1 < len(lines) && isBlank(lines[i+1]) {
			i++
		}
	}
	s.addText("", prose)
	return s
}

func (s *Sectioned) addGoogleSection(kind, title string, body []string, width int) {
	lower := strings.ToLower(kind)
	switch {
	case isParameterTitle(kind):
		for _, entry := range entries(body, width) {
			name, text, isEntry := strings.Cut(entry[0], ":")
			if name = strings.TrimSpace(name); strings.HasSuffix(name, ")") {
				name, _, _ = strings.Cut(name, "(")
			}
			entry[0] = strings.TrimLeft(text, " ")
			if isEntry {
				s.addParam(strings.TrimSpace(name), joinLines(entry))
			}
		}
	case lower == "returns":
		section := Section{Kind: Returns, Text: joinLines(body)}
		if hint, _, found := strings.Cut(body[0], ":"); found {
			section.Type = hint
		}
		s.Sections = append(s.Sections, section)
	case slices.Contains(omittedByGoogle, lower):
	case title == "":
		s.addText(kind+":", body)
	default:
		words := strings.ReplaceAll(lower, "-", " ")
		s.addText(strings.ToUpper(words[:1])+words[1:]+": "+title, body)
	}
}

func numPySections(written string) (s Sectioned) {
	lines := griffeLines(written)
	title, start := "", 0
	inCode := false
	for i, line := range lines {
		inCode = inCode != isFence(line)
		isUnderlined := i+1 < len(lines) && strings.Contains(lines[i+1], "-") && strings.Trim(lines[i+1], " -") == ""
		if !inCode && isUnderlined && !isBlank(line) && i >= start {
			s.addNumPySection(title, lines[start:i])
			title, start = line, i+2
		}
	}
	s.addNumPySection(title, lines[start:])
	return s
}

func (s *Sectioned) addNumPySection(title string, body []string) {
	items := entries(body, 4)
	switch lower := strings.ToLower(title); {
	case title == "":
		s.addText("", body)
	case lower == "parameters", lower == "other parameters":
		for _, entry := range items {
			for name := range strings.SplitSeq(numPyNames().FindString(entry[0]), ", ") {
				if name != "" {
					s.addParam(name, strings.TrimRight(joinLines(entry[1:]), " \n"))
				}
			}
		}
	case lower == "returns" && len(items) > 0:
		s.Sections = append(s.Sections, Section{
			Kind: Returns, Type: numPyResultName().ReplaceAllString(items[0][0], ""), Text: dedent(items[0][1:]),
		})
	case lower != "returns" && !slices.Contains(omittedByNumPy, lower):
		s.addText(title+":", body)
	}
}

func sphinxSections(written string) (s Sectioned) {
	lines := griffeLines(written)
	var prose []string
	var result Section
	for i := 0; i < len(lines); i++ {
		opens := func(prefix string) bool { return strings.HasPrefix(lines[i], prefix) }
		isParam := opens(":param") || opens(":arg") || opens(":key")
		if !isParam && !opens(":return") && !opens(":rtype") && !slices.ContainsFunc(omittedBySphinx, opens) {
			prose = append(prose, lines[i])
			continue
		}
		// A field runs to the next, and so takes any prose that follows it.
		end := i + 1
		for end < len(lines) && !strings.HasPrefix(lines[end], ":") {
			end++
		}
		field, text, isField := strings.Cut(python.GetDoc(strings.Join(lines[i:end], "\n"))[1:], ":")
		text = strings.TrimSpace(text)
		words := strings.Split(field, " ")
		switch {
		case !isField:
		case isParam && len(words) > 1:
			s.addParam(words[len(words)-1], text)
		case opens(":return"):
			result.Kind, result.Text = Returns, text
		case opens(":rtype"):
			result.Type = strings.ReplaceAll(text, " or ", " | ")
		}
		i = end - 1
	}
	s.addText("", indentedBlock(prose, -1))
	if result.Kind == Returns {
		s.Sections = append(s.Sections, result)
	}
	return s
}
