// Package dotenv reads a file of variables.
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
	// maxSize holds for the file, and again for what its ${NAME} bring in. No system passes on a much larger environment.
	maxSize       = 1 << 20
	maxEntryLines = 1000
)

// IsAbsent also holds for a folder, since some people call their virtual environment .env.
func IsAbsent(path string) bool {
	info, err := os.Stat(path)
	return errors.Is(err, fs.ErrNotExist) || err == nil && info.IsDir()
}

// Read calls the file by a name in its errors, which never quote it.
func Read(path, name string) (map[string]string, error) {
	text, err := textfile.ReadPath(path, name)
	if err != nil {
		return nil, fault.New(fault.Config, "cannot read the config file: %v", err)
	}
	// The library logs each ${NAME} that is unset.
	logrus.SetOutput(io.Discard)
	r, lines := reader{values: map[string]string{}}, textfile.Lines(text)
	for at := 0; at < len(lines); {
		taken := r.entry(lines[at:])
		if max(len(text), r.expanded) > maxSize {
			return nil, fault.New(fault.Config,
				"%s is larger than the limit of 1 MB, as it is or expanded\nKeep a long value in a file of its own.", name)
		} else if taken == 0 {
			return nil, fault.New(fault.Config, "%s:%d: expected KEY=value, with any quote or ${ closed", name, at+1)
		}
		at += taken
	}
	return r.values, nil
}

// reader gives the library one entry at a time, since its own messages quote the file, secrets and all.
type reader struct {
	values   map[string]string
	expanded int
}

// entry reads the first entry, and returns the number of its lines, or 0.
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

// The library takes a comment for the value if that is empty, or if a tab comes between them.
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
