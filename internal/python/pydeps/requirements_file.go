package pydeps

import (
	"fmt"
	"path"
	"path/filepath"
	"slices"
	"strings"

	"toolkit/internal/base/textfile"
)

// The files that hold a dependency list.
const (
	RequirementsFile = "requirements.txt"
	ProjectFile      = "pyproject.toml"
)

// List is a dependency list.
type List struct {
	File string
	// Files are requirements.txt and those that it includes.
	Files    []string
	Packages []Requirement
	// Optional are those of pyproject.toml's extras and groups.
	Optional []Requirement
	// Settings are pip's options, and Constraints the lines of the files given with -c.
	Settings    []Requirement
	Constraints []Requirement
	// Python is the requires-python of pyproject.toml, or "".
	Python string
	// Computed marks a pyproject.toml that leaves the list to its build tool.
	Computed bool
	// BadLine is where a pyproject.toml could not be decoded, or 0.
	BadLine int
}

// ReadRequirements follows -r and -c. Read gives the text of a file whose name has forward slashes.
func ReadRequirements(file string, read func(name string) (string, error)) (*List, error) {
	list := &List{File: file}
	return list, list.include(file, read, &list.Packages, &progress{seen: map[string]bool{}})
}

const maxLines = 100_000

// progress is what has been read of a list and the files that it includes.
type progress struct {
	seen  map[string]bool
	lines int
}

func (l *List) include(
	file string, read func(string) (string, error), into *[]Requirement, done *progress,
) error {
	if done.seen[file] {
		return nil
	}
	done.seen[file] = true
	l.Files = append(l.Files, file)
	text, err := read(file)
	if err != nil {
		return fmt.Errorf("cannot read the dependency list: %w", err)
	}
	done.lines += max(strings.Count(text, "\n"), strings.Count(text, "\r"))
	if done.lines > maxLines {
		return fmt.Errorf("%s has more than the limit of %d lines, with the files that it includes", l.File, maxLines)
	}
	for _, entry := range Entries(file, text) {
		included, isConstraint := includedFile(entry.Text)
		isEditable := strings.HasPrefix(entry.Text, "-e") || strings.HasPrefix(entry.Text, "--editable")
		switch {
		case included != "" && !strings.Contains(included, "://"):
			target := into
			if isConstraint {
				target = &l.Constraints
			}
			if !filepath.IsAbs(included) {
				included = path.Join(path.Dir(file), filepath.ToSlash(included))
			}
			if err := l.include(included, read, target, done); err != nil {
				return err
			}
		case entry.Text[0] == '-' && included == "" && !isEditable:
			l.Settings = append(l.Settings, entry)
		default:
			*into = append(*into, entry)
		}
	}
	return nil
}

// Entries joins continued lines, and drops comments and blank lines.
func Entries(file, text string) (found []Requirement) {
	var words []string
	start := 0
	for i, line := range textfile.Lines(text + "\n") {
		if len(words) == 0 {
			start = i + 1
		}
		line, continues := strings.CutSuffix(line, `\`)
		words = append(words, strings.Fields(line)...)
		if continues {
			continue
		}
		if comment := slices.IndexFunc(words, func(word string) bool { return word[0] == '#' }); comment >= 0 {
			words = words[:comment]
		}
		if len(words) > 0 {
			found = append(found, Requirement{strings.Join(words, " "), file, start})
		}
		words = nil
	}
	return found
}

// includedFile gives the file that a -r or -c line names, or "".
func includedFile(line string) (path string, isConstraint bool) {
	for _, option := range []string{"--requirement", "--constraint", "-r", "-c"} {
		if rest, ok := strings.CutPrefix(line, option); ok {
			return strings.Trim(rest, `= "'`), strings.TrimLeft(option, "-")[0] == 'c'
		}
	}
	return "", false
}
