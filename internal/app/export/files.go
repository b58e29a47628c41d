package export

import (
	"crypto/sha256"
	"errors"
	"fmt"
	"io/fs"
	"os"
	"strings"

	"toolkit/internal/base/textfile"
	"toolkit/internal/framework/source"
)

// State says how a file on disk compares with the one that an export would write.
type State string

// The states of a file.
const (
	Current State = "current"
	Missing State = "missing"
	Stale   State = "stale"
	// Edited is a file that an export wrote, and someone has changed since.
	Edited State = "edited"
	// Foreign is a file that no export for this framework wrote.
	Foreign State = "foreign"
)

// File is one of an export's.
type File struct {
	// Path is absolute.
	Path  string
	State State
	// text is what it should hold, and onDisk what it does.
	text   string
	onDisk []byte
}

func markOf(frameworkName string) string { return source.ExportMark + frameworkName + `"` }

// stamp puts a first line on a file, by which discovery passes over it and a later export tells it from an edited one.
// The second keeps a formatter with other settings from making such an edit.
func stamp(frameworkName, body string) string {
	body = "# fmt: off\n" + body
	return firstLine(frameworkName, body) + "\n" + body
}

func firstLine(frameworkName, body string) string {
	return fmt.Sprintf("%s. Do not edit: change the toolkit, and export again. Checksum %.6x", markOf(frameworkName),
		sha256.Sum256([]byte(essence(body))))
}

// essence leaves out what Git and editors change unasked: line endings, blank lines and spaces at the end of a line.
func essence(text string) string {
	var kept strings.Builder
	for line := range strings.FieldsFuncSeq(text, func(r rune) bool { return r == '\n' || r == '\r' }) {
		if line = strings.TrimRight(line, " \t"); line != "" {
			kept.WriteString(line + "\n")
		}
	}
	return kept.String()
}

func compare(path, frameworkName, body string) (File, error) {
	file := File{Path: path, State: Foreign, text: stamp(frameworkName, body)}
	info, err := os.Stat(path)
	if _, linkErr := os.Lstat(path); errors.Is(linkErr, fs.ErrNotExist) {
		file.State = Missing
		return file, nil
	}
	if errors.Is(err, fs.ErrNotExist) || err == nil && !info.Mode().IsRegular() {
		return file, nil
	}
	if file.onDisk, err = os.ReadFile(path); err != nil {
		return file, err
	}
	text, _ := textfile.Decode(path, file.onDisk) // What is not text is not ours.
	text = essence(text)
	first, rest, _ := strings.Cut(text, "\n")
	switch {
	case text == essence(file.text):
		file.State = Current
	case first == firstLine(frameworkName, rest):
		file.State = Stale
	case strings.HasPrefix(first, markOf(frameworkName)):
		file.State = Edited
	}
	return file, nil
}

// unstamped gives a file as discovery would take it for the author's.
func unstamped(text string) string { return strings.Replace(text, source.ExportMark, "# ", 1) }
