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

	"github.com/Masterminds/semver/v3"

	"toolkit/internal/app/contract"
	"toolkit/internal/base/markdown"
	"toolkit/internal/base/textfile"
)

// changeList writes the release's changes as Markdown.
func (p *Plan) changeList() string {
	if p.last == nil {
		var names []string
		for _, tool := range p.tree.Tools {
			names = append(names, tool.Name)
		}
		return strings.TrimSpace("First release.\n\n" + bulletList("Tools", names))
	}
	if p.Changes == nil {
		return fmt.Sprintf("The changes since %s were not compared.", markdown.Text(p.Since))
	}
	text := bulletList("Breaking changes", p.Changes.Headlines(contract.Major)) +
		bulletList("Compatible changes", p.Changes.Headlines(contract.Minor)) +
		bulletList("Wording and code", p.Changes.Headlines(contract.Patch)) +
		bulletList("Unresolved", p.Changes.PossibleBreaks())
	return cmp.Or(strings.TrimSpace(text), "No change to the tools.")
}

func bulletList(heading string, items []string) string {
	if len(items) == 0 {
		return ""
	}
	var list strings.Builder
	for _, item := range items {
		list.WriteString("- " + markdown.Text(item) + "\n")
	}
	return "### " + heading + "\n\n" + list.String() + "\n"
}

// addChangelogSection adds a version's section above the others, and also returns the section's text. What the author
// has already written for it, under its number or under "Unreleased", comes first. Line endings and a BOM are kept.
func addChangelogSection(
	file []byte, version string, date time.Time, changes string,
) (edited []byte, section string, err error) {
	text, hasBOM := strings.CutPrefix(string(file), "\uFEFF")
	if !utf8.ValidString(text) || strings.Contains(text, "\x00") {
		return nil, "", errors.New("it is not UTF-8 text; save it as UTF-8, and commit it")
	}
	if strings.Contains(text, "\r") && !strings.Contains(text, "\n") {
		edited, section, err = addChangelogSection(bytes.ReplaceAll(file, []byte("\r"), []byte("\n")), version, date, changes)
		return bytes.ReplaceAll(edited, []byte("\n"), []byte("\r")), section, err
	}
	newline := "\n"
	if strings.Contains(text, "\r\n") {
		newline = "\r\n"
	}
	if strings.TrimSpace(text) == "" {
		text = "# Changelog" + newline
	}
	lines := slices.Collect(strings.Lines(text))
	start, end, title := findSection(lines, version, date)
	section = strings.Trim(strings.ReplaceAll(strings.Join(lines[start:end], ""), "\r\n", "\n"), "\n")
	if !strings.Contains(section, changes) {
		section = strings.TrimLeft(section+"\n\n"+changes, "\n")
	}
	above := strings.TrimRight(strings.Join(lines[:start], ""), "\r\n")
	below := strings.TrimLeft(strings.Join(lines[end:], ""), "\r\n")
	middle := title + section + "\n"
	if above != "" {
		middle = "\n\n" + middle
	}
	if below != "" {
		middle += "\n"
	}
	if hasBOM {
		above = "\uFEFF" + above
	}
	return []byte(above + strings.ReplaceAll(middle, "\n", newline) + below), section, nil
}

// hasSection reports whether a changelog has a heading for the version.
func hasSection(changelog, version string) bool {
	_, _, title := findSection(textfile.Lines(changelog), version, time.Time{})
	return title == ""
}

// newestSection gives the version in a changelog's first heading that has one, or nil.
func newestSection(changelog string) *semver.Version {
	lines := textfile.Lines(changelog)
	headings, _ := releaseHeadings(lines)
	pattern := regexp.MustCompile(`\d+\.\d+\.\d+[\w.+-]*`)
	for _, i := range headings {
		if version, err := semver.StrictNewVersion(pattern.FindString(lines[i])); err == nil {
			return version
		}
	}
	return nil
}

// findSection gives the lines that the author has written for a version, or an empty range where its section belongs.
// The title is "" if the version has a heading already.
func findSection(lines []string, version string, date time.Time) (start, end int, title string) {
	headings, hashes := releaseHeadings(lines)
	starts := append(headings, len(lines))
	namesVersion := regexp.MustCompile(`(^|[^\w.]|\bv)` + regexp.QuoteMeta(version) + `($|[^\w.+-])`)
	own := slices.IndexFunc(headings, func(i int) bool { return namesVersion.MatchString(strings.TrimSpace(lines[i])) })
	if own < 0 {
		title = fmt.Sprintf("%s %s - %s\n\n", hashes, version, date.Format(time.DateOnly))
		if len(headings) == 0 || !isUnreleased(lines[headings[0]]) {
			return starts[0], starts[0], title
		}
		own = 0
	}
	start, end = starts[own]+1, starts[own+1]
	if isUnderlined(lines, starts[own]) {
		start++
	}
	// Definitions of links stay at the end of the file.
	linkOrBlank := regexp.MustCompile(`^(\[[^\]]+\]:|\s*$)`)
	for end > start && own == len(headings)-1 && linkOrBlank.MatchString(lines[end-1]) {
		end--
	}
	return start, end, title
}

func isUnreleased(heading string) bool {
	return strings.Contains(strings.ToLower(heading), "unreleased") && !strings.Contains(heading, ".")
}

// releaseHeadings finds the lines that open a version's section, and their # marks. An underlined one counts as ##.
func releaseHeadings(lines []string) (found []int, hashes string) {
	pattern := regexp.MustCompile(`(?i)^(#{1,3}) .*(\d+\.\d+|unreleased)`)
	closer := "" // what ends the code block or comment that the line is in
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
