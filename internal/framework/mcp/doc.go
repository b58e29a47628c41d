package mcp

import (
	"regexp"
	"slices"
	"strings"
	"sync"

	"toolkit/internal/python"
	"toolkit/internal/python/docstring"
)

// parsedDoc is a docstring as FastMCP reads it, which is stricter about layout than people are.
type parsedDoc struct {
	description string
	params      map[string]string
}

var (
	parameterTitles = strings.Split("args,arguments,params,parameters,keyword args,keyword arguments,other args,other "+
		"arguments,other params,other parameters", ",")
	// The description ends at the first of these, or of those on parameters.
	otherTitles = strings.Split("type args,type arguments,type params,type "+
		"parameters,raises,exceptions,returns,yields,receives,examples,attributes,"+
		"functions,methods,classes,type "+
		"aliases,modules,warns,warnings,attention,caution,danger,error,example,hint,important,note,notes,"+
		"raise,references,return,see also,see-also,tip,todo,warning,yield", ",")
	googleTitle = sync.OnceValue(func() *regexp.Regexp {
		return regexp.MustCompile(`^([\pL\pN_][\s\pL\pN_-]*):(?:\s+(\S.*))?\s*$`)
	})
)

func isSection(title string) bool {
	return slices.Contains(parameterTitles, strings.ToLower(title)) || slices.Contains(otherTitles, strings.ToLower(title))
}

// parseDoc takes the first of the three styles that finds any section. With none, the whole text is the description.
func parseDoc(written string) parsedDoc {
	text := python.GetDoc(written)
	for _, parse := range []func([]string) (parsedDoc, bool){parseGoogle, parseNumPy, parseSphinx} {
		if doc, found := parse(strings.Split(strings.TrimRight(text, " \n"), "\n")); found {
			doc.description = strings.TrimSpace(doc.description)
			return doc
		}
	}
	return parsedDoc{description: text}
}

func isBlank(line string) bool { return strings.TrimSpace(line) == "" }

// indented gives the lines at the start that are blank or indented, less those that are blank at their end.
func indented(lines []string) []string {
	n := 0
	for i := 0; i < len(lines) && (isBlank(lines[i]) || lines[i][0] == ' '); i++ {
		if !isBlank(lines[i]) {
			n = i + 1
		}
	}
	return lines[:n]
}

func dedented(lines []string) []string {
	return strings.Split(python.Dedent(strings.Join(lines, "\n")), "\n")
}

// entries calls add for each line that is not indented, with the text that hangs from it.
func entries(lines []string, add func(first, rest string)) {
	for i := 0; i < len(lines); i++ {
		rest := indented(lines[i+1:])
		if !isBlank(lines[i]) {
			add(lines[i], strings.Join(dedented(rest), "\n"))
		}
		i += len(rest)
	}
}

func parseGoogle(lines []string) (doc parsedDoc, found bool) {
	doc.params = map[string]string{}
	var prose []string
	inCode := false
	for i := 0; i < len(lines); i++ {
		inCode = inCode != strings.HasPrefix(strings.TrimSpace(lines[i]), "```")
		title, body := googleTitle().FindStringSubmatch(lines[i]), indented(lines[i+1:])
		// A title needs a blank line above it, and none below.
		if inCode || title == nil || len(body) == 0 || isBlank(body[0]) || i > 0 && !isBlank(lines[i-1]) {
			if !found {
				prose = append(prose, lines[i])
			}
			continue
		}
		i, found = i+len(body), found || isSection(title[1])
		if !found {
			heading := title[1]
			if title[2] != "" {
				heading = title[2]
			}
			prose = append(prose, heading+":")
			for _, line := range dedented(body) {
				prose = append(prose, strings.TrimRight("    "+line, " "))
			}
			if i+1 < len(lines) && !isBlank(lines[i+1]) {
				prose = append(prose, "")
			}
		}
		if slices.Contains(parameterTitles, strings.ToLower(title[1])) {
			entries(dedented(body), func(first, rest string) {
				if head, text, isEntry := strings.Cut(first, ":"); isEntry {
					name, _, _ := strings.Cut(head, " ")
					doc.params[name] = strings.TrimRight(strings.TrimLeft(text, " ")+"\n"+rest, "\n")
				}
			})
		}
	}
	doc.description = strings.Join(prose, "\n")
	return doc, found
}

func parseNumPy(lines []string) (doc parsedDoc, found bool) {
	doc.params = map[string]string{}
	isTitle := func(i int) bool {
		return i+1 < len(lines) && !isBlank(lines[i]) && !isBlank(lines[i+1]) &&
			isBlank(strings.ReplaceAll(lines[i+1], "-", ""))
	}
	for i := range lines {
		if !isTitle(i) || !isSection(lines[i]) {
			continue
		}
		if !found {
			doc.description, found = strings.Join(lines[:i], "\n"), true
		}
		end := i + 2
		for end < len(lines) && !isTitle(end) {
			end++
		}
		if slices.Contains(parameterTitles, strings.ToLower(lines[i])) {
			entries(lines[i+2:end], func(first, rest string) {
				names, _, _ := strings.Cut(first, ":")
				for name := range strings.SplitSeq(names, ",") {
					doc.params[strings.TrimSpace(name)] = rest
				}
			})
		}
	}
	return doc, found
}

func parseSphinx(lines []string) (parsedDoc, bool) {
	first := slices.IndexFunc(lines, func(line string) bool {
		return slices.ContainsFunc([]string{":param", ":arg", ":key", ":return", ":raise", ":except"},
			func(field string) bool {
				return strings.HasPrefix(line, field)
			})
	})
	if first < 0 {
		return parsedDoc{}, false
	}
	return parsedDoc{strings.Join(lines[:first], "\n"), docstring.Parse("\n" + strings.Join(lines[first:], "\n")).Params},
		true
}
