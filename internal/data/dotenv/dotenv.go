// Package dotenv reads .env files.
package dotenv

import (
	"errors"
	"io"
	"io/fs"
	"os"
	"regexp"
	"strings"
	"sync"

	compose "github.com/compose-spec/compose-go/v2/dotenv"
	"github.com/sirupsen/logrus"

	"toolkit/internal/base/fault"
	"toolkit/internal/base/textfile"
)

const (
	// maxSize limits the file, and also the text that its ${NAME} references expand to.
	maxSize       = 1 << 20
	maxEntryLines = 1000
)

// IsAbsent reports whether there is no file at the path. A folder is none: some virtual environments are called .env.
func IsAbsent(path string) bool {
	info, err := os.Stat(path)
	return errors.Is(err, fs.ErrNotExist) || err == nil && info.IsDir()
}

// Read returns a file's variables. Its errors use the name, and never quote the file's content.
func Read(path, name string) (map[string]string, error) {
	text, err := textfile.ReadPath(path, name)
	if err != nil {
		return nil, fault.New(fault.Config, "cannot read the config file: %v", err)
	}
	// The library logs each ${NAME} that is unset.
	logrus.SetOutput(io.Discard)
	r := reader{values: map[string]string{}}
	lines := textfile.Lines(text)
	for at := 0; at < len(lines); {
		taken := r.entry(lines[at:])
		if max(len(text), r.expanded) > maxSize {
			return nil, fault.New(fault.Config,
				"%s is larger than the limit of 1 MB, as it is or expanded\nKeep a long value in a file of its own.", name)
		}
		if taken == 0 {
			return nil, fault.New(fault.Config, "%s:%d: expected KEY=value, with any quote or ${ closed", name, at+1)
		}
		at += taken
	}
	return r.values, nil
}

// ReadValid returns the variables of a file that is meant for another parser, and passes over what it cannot read.
func ReadValid(path string) map[string]string {
	text, _ := textfile.ReadPath(path, path)
	logrus.SetOutput(io.Discard)
	r := reader{values: map[string]string{}}
	lines := textfile.Lines(text[:min(len(text), maxSize)])
	for at := 0; at < len(lines); {
		at += max(r.entry(lines[at:]), 1)
	}
	return r.values
}

// reader gives the library one entry at a time, since its own messages quote the file, secrets and all.
type reader struct {
	values   map[string]string
	expanded int // The bytes that references have expanded to so far.
}

// entry parses the first entry, which spans lines if its value is quoted. It returns how many, or 0 for a mistake.
func (r *reader) entry(lines []string) int {
	for i, line := range lines[:min(len(lines), maxEntryLines)] {
		if (i == 0 || strings.ContainsAny(line, `"'`)) && r.parse(strings.Join(lines[:i+1], "\n")) {
			return i + 1
		}
	}
	return 0
}

func (r *reader) lookUp(name string) (string, bool) {
	value, isSet := os.LookupEnv(name)
	if !isSet {
		value, isSet = r.values[name]
	}
	r.expanded += len(value)
	if r.expanded > maxSize {
		return "", isSet
	}
	return value, isSet
}

// commentAfterBareValue finds a comment that the library would take for part of the value: one that follows an empty
// value or a tab.
var commentAfterBareValue = sync.OnceValue(func() *regexp.Regexp {
	return regexp.MustCompile(`^([ \t]*(?:export[ \t]+)?[\w.-]+[ \t]*=(?:[ \t]*[^\s"'#].*?)??)[ \t]+#.*$`)
})

// parse expands only ${NAME}, as python-dotenv does, so that a $ in a password survives.
func (r *reader) parse(entry string) bool {
	const dollar = "\x00"
	entry = strings.ReplaceAll(strings.ReplaceAll(entry, "$", dollar), dollar+"{", "${")
	values, err := compose.UnmarshalWithLookup(commentAfterBareValue().ReplaceAllString(entry, "$1")+"\n", r.lookUp)
	if _, nameless := values[""]; err != nil || nameless {
		return false
	}
	for name, value := range values {
		r.values[name] = strings.ReplaceAll(value, dollar, "$")
	}
	return true
}
