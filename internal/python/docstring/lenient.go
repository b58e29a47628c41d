package docstring

import (
	"regexp"
	"slices"
	"strings"
	"sync"

	"toolkit/internal/python"
)

var (
	parameterHeadings = []string{
		"args", "arguments", "parameters", "params", "keyword args", "keyword arguments",
		"other parameters", "attributes", "参数", "参数说明", "入参",
	}
	omittedHeadings = []string{
		"returns", "return", "yields", "yield", "raises", "example", "examples",
		"返回", "返回值", "异常", "示例",
	}
	// name, optional (type), colon
	googleEntry = sync.OnceValue(func() *regexp.Regexp {
		return regexp.MustCompile("^(?:[-*] +)?[*`]*([\\pL_][\\pL\\pN_]*)[*`]*\\s*(?:[(（].*?[)）])?\\s*(?:[:：]|--? )\\s*")
	})
	// :field words: text, or Epydoc's @field words: text
	sphinxField = sync.OnceValue(func() *regexp.Regexp {
		return regexp.MustCompile(`^[:@](\w+)(?:\s+([^:]*?))?\s*[:：]`)
	})
)

// Parse is the lenient dialect. It reads the Google, NumPy and Sphinx styles as their authors meant them, even when
// mixed or badly laid out. The description is all the prose, less the sections on parameters, results, errors and
// examples.
func Parse(text string) Doc {
	var doc Doc
	lines := strings.Split(python.CleanDoc(text), "\n")
	var prose []string
	for len(lines) > 0 {
		used := doc.numpySection(lines)
		if used == 0 {
			used = doc.googleSection(lines)
		}
		if used == 0 {
			used = doc.sphinxField(lines)
		}
		if used == 0 {
			// Of several blank lines, one is kept.
			if line := strings.TrimRight(lines[0], " "); line != "" || len(prose) > 0 && prose[len(prose)-1] != "" {
				prose = append(prose, line)
			}
			used = 1
		}
		lines = lines[used:]
	}
	for name, text := range doc.Params {
		doc.Params[name] = oneLine([]string{text})
	}
	doc.Description = strings.TrimSpace(strings.Join(prose, "\n"))
	return doc
}

// entryLength counts the first line and the indented lines that continue it.
func entryLength(lines []string) int { return 1 + len(indentedBlock(lines[1:], indent(lines[0]))) }

// oneLine joins lines, with one space between words.
func oneLine(lines []string) string {
	return strings.Join(strings.Fields(strings.Join(lines, " ")), " ")
}

func isUnderlined(lines []string) bool {
	if len(lines) < 2 || lines[0] == "" {
		return false
	}
	rule := strings.TrimSpace(lines[1])
	return len(rule) >= 3 && strings.Trim(rule, "-=") == ""
}

func classify(heading string) (parameters, known bool) {
	heading = strings.ToLower(strings.Trim(heading, " *"))
	parameters = slices.Contains(parameterHeadings, heading)
	return parameters, parameters || slices.Contains(omittedHeadings, heading)
}

// numpySection, googleSection and sphinxField return how many lines they read, or 0 if the lines start otherwise.
func (d *Doc) numpySection(lines []string) int {
	if !isUnderlined(lines) {
		return 0
	}
	parameters, known := classify(strings.TrimSuffix(lines[0], ":"))
	if !known {
		return 0
	}
	end := 2
	for end < len(lines) && !isUnderlined(lines[end:]) {
		end++
	}
	if parameters {
		d.readNumPyEntries(lines[2:end], oneLine)
	}
	return end
}

func cutHeading(line string) (heading, rest string, found bool) {
	heading, rest, found = strings.Cut(strings.Replace(line, "：", ":", 1), ":")
	return heading, strings.Trim(rest, " *"), found
}

func (d *Doc) googleSection(lines []string) int {
	heading, inline, found := cutHeading(lines[0])
	parameters, known := classify(heading)
	// "Returns: the forecast" on one line reads as prose, and tells a model something.
	if !found || !known || inline != "" && !parameters {
		return 0
	}
	end := entryLength(lines)
	if end == 1 && inline == "" {
		// Entries level with their heading run to the next blank line or heading.
		for end < len(lines) && lines[end] != "" && !isHeading(lines[end]) {
			end++
		}
	}
	if parameters {
		d.readGoogleEntries(inline, lines[1:end], true, cutGoogleEntry)
	}
	return end
}

func isHeading(line string) bool {
	heading, _, found := cutHeading(line)
	_, known := classify(heading)
	return found && known && indent(line) == 0 && heading != strings.ToLower(heading)
}

func cutGoogleEntry(line string) (name, text string, ok bool) {
	match := googleEntry().FindStringSubmatch(line)
	if match == nil {
		return "", "", false
	}
	return match[1], line[len(match[0]):], true
}

func (d *Doc) sphinxField(lines []string) int {
	line := strings.TrimSpace(lines[0])
	if line == "" || line[0] != ':' && line[0] != '@' {
		return 0
	}
	match := sphinxField().FindStringSubmatch(line)
	if match == nil {
		return 0
	}
	n := entryLength(lines)
	words := strings.Fields(match[2])
	switch match[1] {
	case "param", "parameter", "arg", "argument", "key", "keyword", "ivar", "var":
		_, text, _ := strings.Cut(strings.Replace(line[1:], "：", ":", 1), ":")
		if len(words) > 0 {
			d.setParam(strings.Trim(words[len(words)-1], `\*`), text+" "+oneLine(lines[1:n]))
		}
	case "type", "vartype", "return", "returns", "rtype", "raise", "raises", "except", "exception", "yield", "yields":
	default:
		return 0
	}
	return n
}
