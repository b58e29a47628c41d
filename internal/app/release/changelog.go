package release

import (
	"bytes"
	"cmp"
	"errors"
	"fmt"
	"regexp"
	"slices"
	"strings"
	"time"
	"unicode/utf8"

	"toolkit/internal/app/contract"
	"toolkit/internal/base/markdown"
)

// changeList words the release's changes as Markdown.
func (p *Plan) changeList() string {
	var text strings.Builder
	section := func(heading string, items []string) {
		if len(items) > 0 {
			fmt.Fprintf(&text, "### %s\n\n", heading)
			for _, item := range items {
				fmt.Fprintf(&text, "- %s\n", markdown.Text(item))
			}
			text.WriteString("\n")
		}
	}
	var items []string
	switch {
	case p.last == nil:
		for _, tool := range p.tree.Tools {
			items = append(items, tool.Name)
		}
		text.WriteString("First release.\n\n")
		section("Tools", items)
	case p.Changes == nil:
		fmt.Fprintf(&text, "The changes since %s were not compared.", markdown.Text(p.Since))
	default:
		for _, level := range []contract.Level{contract.Major, contract.Minor, contract.Patch} {
			items = nil
			for _, change := range p.Changes.Changes {
				if change.Level == level {
					items = append(items, change.Headline())
				}
			}
			section(map[contract.Level]string{
				contract.Major: "Breaking changes", contract.Minor: "Compatible changes", contract.Patch: "Wording and code",
			}[level], items)
		}
		items = nil
		for _, doubt := range p.Changes.Unresolved {
			if doubt.MayHide {
				items = append(items, doubt.Headline())
			}
		}
		section("Unresolved", items)
		if text.Len() == 0 {
			text.WriteString("No change to the tools.")
		}
	}
	return strings.TrimSpace(text.String())
}

// withSection adds a version's section above the others, and gives its text. What the author has
// written for it already, under its number or under "Unreleased", comes first.
func withSection(
	file []byte, version string, date time.Time, changes string,
) (edited []byte, section string, err error) {
	text, isMarked := strings.CutPrefix(string(file), "\uFEFF")
	if !utf8.ValidString(text) || strings.Contains(text, "\x00") {
		return nil, "", errors.New("it is not UTF-8 text; save it as UTF-8, and commit it")
	}
	newline := "\n"
	if strings.Contains(text, "\r\n") {
		newline = "\r\n"
	} else if strings.Contains(text, "\r") && !strings.Contains(text, "\n") {
		edited, section, err = withSection(bytes.ReplaceAll(file, []byte("\r"), []byte("\n")), version, date, changes)
		return bytes.ReplaceAll(edited, []byte("\n"), []byte("\r")), section, err
	}
	if strings.TrimSpace(text) == "" {
		text = "# Changelog" + newline
	}
	lines := slices.Collect(strings.Lines(text))
	headings, hashes := releaseHeadings(lines)
	title := fmt.Sprintf("%s %s - %s\n\n", hashes, version, date.Format(time.DateOnly))
	start := append(headings, len(lines))[0]
	end := start
	own := slices.IndexFunc(headings, func(i int) bool {
		return regexp.MustCompile(`(^|[^\w.]|\bv)` + regexp.QuoteMeta(version) + `($|[^\w.+-])`).MatchString(
			strings.TrimSpace(lines[i]))
	})
	if own >= 0 {
		title = ""
	} else if len(headings) > 0 && strings.Contains(strings.ToLower(lines[start]), "unreleased") &&
		!strings.Contains(lines[start], ".") {
		own = 0
	}
	if own >= 0 {
		start, end = headings[own]+1, append(headings, len(lines))[own+1]
		if isUnderlined(lines, start-1) {
			start++
		}
		// Definitions of links stay at the end of the file.
		for end > start && own+1 == len(headings) && regexp.MustCompile(`^(\[[^\]]+\]:|\s*$)`).MatchString(lines[end-1]) {
			end--
		}
	}
	section = strings.Trim(strings.ReplaceAll(strings.Join(lines[start:end], ""), "\r\n", "\n"), "\n")
	if !strings.Contains(section, changes) {
		section = strings.TrimLeft(section+"\n\n"+changes, "\n")
	}
	above := strings.TrimRight(strings.Join(lines[:start], ""), "\r\n")
	below := strings.TrimLeft(strings.Join(lines[end:], ""), "\r\n")
	middle := strings.Repeat("\n", 2*min(len(above), 1)) + title + section + strings.Repeat("\n", 1+min(len(below), 1))
	if isMarked {
		above = "\uFEFF" + above
	}
	return []byte(above + strings.ReplaceAll(middle, "\n", newline) + below), section, nil
}

// releaseHeadings finds the lines that open a version's section, and the marks that they have. An underlined one counts
// as ##.
func releaseHeadings(lines []string) (found []int, hashes string) {
	pattern, closer := regexp.MustCompile(`(?i)^(#{1,3}) .*(\d+\.\d+|unreleased)`), ""
	for i, line := range lines {
		trimmed := strings.TrimSpace(line)
		if isUnderlined(lines, i) {
			line = "## " + line
		}
		switch match := pattern.FindStringSubmatch(line); {
		case closer != "":
			if strings.Contains(line, closer) {
				closer = ""
			}
		case strings.HasPrefix(trimmed, "```") || strings.HasPrefix(trimmed, "~~~"):
			closer = trimmed[:3]
		case strings.HasPrefix(trimmed, "<!--") && !strings.Contains(line, "-->"):
			closer = "-->"
		case match != nil && (hashes == "" || hashes == match[1]):
			found, hashes = append(found, i), match[1]
		}
	}
	return found, cmp.Or(hashes, "##")
}

func isUnderlined(lines []string, i int) bool {
	if i+1 >= len(lines) || strings.HasPrefix(lines[i], "#") || strings.HasPrefix(lines[i], "- ") {
		return false
	}
	below := strings.TrimSpace(lines[i+1])
	return len(below) >= 3 && strings.Trim(below, "-=") == ""
}
