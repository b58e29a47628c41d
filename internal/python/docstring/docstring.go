// Package docstring separates a Google, NumPy or Sphinx docstring into prose and parameters.
package docstring

import (
	"regexp"
	"slices"
	"strings"
	"sync"

	"toolkit/internal/python"
)

// Doc is a parsed docstring.
type Doc struct {
	// Description is the prose, less the sections on parameters, results, errors and examples.
	Description string
	Params      map[string]string
}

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

// Parse reads a docstring as it stands in the source.
func Parse(text string) Doc {
	doc := Doc{Params: map[string]string{}}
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
			if line := strings.TrimRight(lines[0], " "); line != "" || len(prose) > 0 && prose[len(prose)-1] != "" {
				prose = append(prose, line)
			}
			used = 1
		}
		lines = lines[used:]
	}
	doc.Description = strings.TrimSpace(strings.Join(prose, "\n"))
	return doc
}

func indent(line string) int { return len(line) - len(strings.TrimLeft(line, " ")) }

// hanging counts the first line and those after it that are blank or indented further.
func hanging(lines []string) int {
	n := 1
	for n < len(lines) && (lines[n] == "" || indent(lines[n]) > indent(lines[0])) {
		n++
	}
	for n > 1 && lines[n-1] == "" {
		n--
	}
	return n
}

func sentence(first string, rest []string) string {
	return strings.Join(strings.Fields(first+" "+strings.Join(rest, " ")), " ")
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

func (d Doc) numpySection(lines []string) int {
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
	for entries := lines[2:end]; parameters && len(entries) > 0; {
		n := 1
		if entries[0] != "" {
			n = hanging(entries)
			names, _, _ := strings.Cut(entries[0], ":")
			for name := range strings.SplitSeq(names, ",") {
				d.Params[strings.Trim(name, " *")] = sentence("", entries[1:n])
			}
		}
		entries = entries[n:]
	}
	return end
}

func cutHeading(line string) (heading, rest string, found bool) {
	heading, rest, found = strings.Cut(strings.Replace(line, "：", ":", 1), ":")
	return heading, strings.Trim(rest, " *"), found
}

func (d Doc) googleSection(lines []string) int {
	heading, inline, found := cutHeading(lines[0])
	parameters, known := classify(heading)
	// "Returns: the forecast" on one line reads as prose, and tells a model something.
	if !found || !known || inline != "" && !parameters {
		return 0
	}
	end := hanging(lines)
	if end == 1 && inline == "" {
		// Entries level with their heading run to the next blank line or heading.
		for end < len(lines) && lines[end] != "" && !isHeading(lines[end]) {
			end++
		}
	}
	if parameters {
		d.googleEntries(append([]string{inline}, lines[1:end]...))
	}
	return end
}

func isHeading(line string) bool {
	heading, _, found := cutHeading(line)
	_, known := classify(heading)
	return found && known && indent(line) == 0 && heading != strings.ToLower(heading)
}

func (d Doc) googleEntries(lines []string) {
	texts := map[string][]string{}
	name, level := "", -1
	for i, line := range lines {
		if level < 0 || indent(line) <= level {
			if entry, text, ok := cutGoogleEntry(strings.TrimSpace(line)); ok {
				name, line = entry, text
				if i > 0 {
					level = indent(lines[i])
				}
			}
		}
		if name != "" {
			texts[name] = append(texts[name], line)
		}
	}
	for name, text := range texts {
		d.Params[name] = sentence("", text)
	}
}

func cutGoogleEntry(line string) (name, text string, ok bool) {
	match := googleEntry().FindStringSubmatch(line)
	if match == nil {
		return "", "", false
	}
	return match[1], line[len(match[0]):], true
}

func (d Doc) sphinxField(lines []string) int {
	line := strings.TrimSpace(lines[0])
	if line == "" || line[0] != ':' && line[0] != '@' {
		return 0
	}
	match := sphinxField().FindStringSubmatch(line)
	if match == nil {
		return 0
	}
	n := hanging(lines)
	switch words := strings.Fields(match[2]); match[1] {
	case "param", "parameter", "arg", "argument", "key", "keyword", "ivar", "var":
		_, text, _ := strings.Cut(strings.Replace(line[1:], "：", ":", 1), ":")
		if len(words) > 0 {
			d.Params[strings.Trim(words[len(words)-1], `\*`)] = sentence(text, lines[1:n])
		}
	case "type", "vartype", "return", "returns", "rtype", "raise", "raises", "except", "exception", "yield", "yields":
	default:
		return 0
	}
	return n
}
