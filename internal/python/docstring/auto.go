package docstring

import (
	"regexp"
	"slices"
	"strings"
	"sync"

	"toolkit/internal/python"
)

// Auto reads the parameters as the docstring_parser library does when it is not told the style. It tries Sphinx's,
// Google's, NumPy's and Epydoc's, and takes the first of those that find the most entries. One entry that a style
// cannot read makes it find none. The description is the whole docstring.
func Auto(written string) Doc {
	// The library cleans a docstring that its caller has cleaned already, which may take away more indentation.
	text := python.GetDoc(python.GetDoc(written))
	var best reading
	for _, read := range []reading{readFields(text, ":"), readGoogle(text), readNumPy(text), readFields(text, "@")} {
		if read.entries > best.entries {
			best = read
		}
	}
	best.Description = python.GetDoc(written)
	return best.Doc
}

// reading is what one style finds. Its entries include those on results, errors and examples.
type reading struct {
	Doc
	entries int
}

var (
	googleTitle = lazyRegexp(`(?m)^(Arguments|Args|Parameters|Params|Attributes|Raises|Exceptions|Except|` +
		`Examples?|Returns|Yields):[ \t\r\f\v]*$`)
	googleTypedName = lazyRegexp(`^\s*(.+?)\s*\(\s*.*\S\s*\)`)
	numPyTitle      = lazyRegexp(`(?m)^((?:Other )?(?:Parameters|Params|Arguments|Args)|Receives?|Attributes?|Raises?|` +
		`Warns?|Returns?|Yields?|Examples?|Warnings?|See Also|Related|Notes?|References?)\s*?\n(-+)[ \t]*$`)
	unindentedLine = lazyRegexp(`\n\S`)
)

func lazyRegexp(pattern string) func() *regexp.Regexp {
	return sync.OnceValue(func() *regexp.Regexp { return regexp.MustCompile(pattern) })
}

// readFields reads lines such as ":param town: text", which open with a mark.
func readFields(text, mark string) (read reading) {
	for _, field := range strings.Split("\n"+text, "\n"+mark)[1:] {
		heading, body, hasColon := strings.Cut(field, ":")
		words := strings.Fields(heading)
		if !hasColon || len(words) == 0 {
			return reading{}
		}
		switch words[0] {
		case "type":
			continue
		case "param", "parameter", "arg", "argument", "attribute", "key", "keyword":
			if len(words) < 2 || len(words) > 3 {
				return reading{}
			}
			read.setParam(words[len(words)-1], cleanAfterFirstLine(strings.TrimSpace(body)))
		case "return", "returns", "yield", "yields", "raise", "raises", "except", "exception":
			if len(words) > 2 {
				return reading{}
			}
		}
		read.entries++
	}
	return read
}

func readGoogle(text string) (read reading) {
	var titles []string
	// A title that is repeated keeps only its last section.
	bodies := map[string]string{}
	for _, section := range splitSections(text, googleTitle().FindAllStringSubmatchIndex(text, -1)) {
		if end := unindentedLine().FindStringIndex(section.body); end != nil {
			section.body = section.body[:end[0]]
		}
		if _, isRepeated := bodies[section.title]; !isRepeated {
			titles = append(titles, section.title)
		}
		bodies[section.title] = strings.Trim(section.body, "\n")
	}
	for _, title := range titles {
		if slices.Contains([]string{"Example", "Examples", "Returns", "Yields"}, title) {
			read.entries++
			continue
		}
		entries := splitAtIndent(bodies[title], indent(bodies[title]))
		lacksColon := func(entry string) bool { return !strings.Contains(entry, ":") }
		if len(entries) == 0 || slices.ContainsFunc(entries, lacksColon) {
			return reading{}
		}
		read.entries += len(entries)
		if slices.Contains([]string{"Raises", "Exceptions", "Except"}, title) {
			continue
		}
		for _, entry := range entries {
			name, body, _ := strings.Cut(entry, ":")
			if typed := googleTypedName().FindStringSubmatch(name); typed != nil {
				name = typed[1]
			}
			read.setParam(name, strings.Trim(cleanAfterFirstLine(strings.TrimPrefix(body, " ")), "\n"))
		}
	}
	return read
}

func readNumPy(text string) (read reading) {
	titles := slices.DeleteFunc(numPyTitle().FindAllStringSubmatchIndex(text, -1), func(at []int) bool {
		return at[3]-at[2] != at[5]-at[4] // The dashes must be as long as the title.
	})
	for _, section := range splitSections(text, titles) {
		entries := splitAtIndent(section.body, 0)
		switch strings.TrimSuffix(strings.TrimPrefix(section.title, "Other "), "s") {
		case "Parameter", "Param", "Argument", "Arg", "Receive", "Attribute":
			for _, entry := range entries {
				heading, body, _ := strings.Cut(entry, "\n")
				name, _, _ := strings.Cut(heading, ":")
				read.setParam(strings.TrimSpace(name), strings.TrimSpace(python.GetDoc("\n"+body)))
			}
			read.entries += len(entries)
		case "Raise", "Warn", "Return", "Yield":
			read.entries += len(entries)
		default:
			read.entries++
		}
	}
	return read
}

type titledSection struct{ title, body string }

// splitSections cuts a text at the matches of a pattern whose first group is a title.
func splitSections(text string, matches [][]int) (sections []titledSection) {
	for i, at := range matches {
		end := len(text)
		if i+1 < len(matches) {
			end = matches[i+1][0]
		}
		sections = append(sections, titledSection{text[at[2]:at[3]], text[at[1]:end]})
	}
	return sections
}

// splitAtIndent starts an entry at each line that has exactly an indentation.
func splitAtIndent(text string, level int) (entries []string) {
	for line := range strings.SplitSeq(text, "\n") {
		if !isBlank(line) && indent(line) == level {
			entries = append(entries, line[level:])
		} else if len(entries) > 0 {
			entries[len(entries)-1] += "\n" + line
		}
	}
	return entries
}

func cleanAfterFirstLine(text string) string {
	if first, rest, found := strings.Cut(strings.TrimRight(text, "\n"), "\n"); found {
		return first + "\n" + python.GetDoc(rest)
	}
	return text
}
