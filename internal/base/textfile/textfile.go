// Package textfile reads and writes the small text files that users also edit.
package textfile

import (
	"bytes"
	"errors"
	"fmt"
	"io"
	"io/fs"
	"os"
	"strings"

	"golang.org/x/text/encoding"
	"golang.org/x/text/encoding/unicode"
	"golang.org/x/text/transform"
)

const maxSize = 16 << 20

// Exists reports whether an optional file is there. A dangling link counts as absent. A link that cannot be followed
// for another reason counts as present, so that reading it reports the cause.
func Exists(files fs.FS, name string) bool {
	_, err := fs.Stat(files, name)
	if err != nil && !errors.Is(err, fs.ErrNotExist) {
		_, err = fs.Lstat(files, name)
	}
	return err == nil
}

// Read returns a file's text, decoded by Decode. It refuses a file of more than 16 MB.
func Read(files fs.FS, name string) (string, error) {
	// The size is checked first, because opening a file in a Git tree unpacks all of it.
	if info, err := fs.Stat(files, name); err == nil && info.Size() > maxSize {
		return "", tooLarge(name)
	}
	file, err := files.Open(name)
	if err != nil {
		return "", err
	}
	defer file.Close()
	return ReadFrom(file, name)
}

// ReadPath is Read for a path that the user gave, which may be a pipe. Errors about the content use the name.
func ReadPath(path, name string) (string, error) {
	file, err := os.Open(path)
	if err != nil {
		return "", err
	}
	defer func() { _ = file.Close() }()
	return ReadFrom(file, name)
}

// ReadFrom is Read for a stream.
func ReadFrom(reader io.Reader, name string) (string, error) {
	data, err := io.ReadAll(io.LimitReader(reader, maxSize+1))
	if err != nil {
		return "", err
	}
	if len(data) > maxSize {
		return "", tooLarge(name)
	}
	return Decode(name, data)
}

func tooLarge(name string) error {
	return fmt.Errorf("%s is larger than the limit of %d MB", name, maxSize>>20)
}

// Decode reads UTF-8, or UTF-16 with a byte-order mark. It refuses binary data.
func Decode(name string, data []byte) (string, error) {
	text, _, err := transform.Bytes(unicode.BOMOverride(encoding.UTF8Validator), data)
	if err != nil || bytes.IndexByte(text, 0) >= 0 {
		return "", fmt.Errorf("%s is not UTF-8 text; save it as UTF-8", name)
	}
	return string(text), nil
}

// Lines splits a text at LF, CRLF and CR.
func Lines(text string) []string {
	return strings.Split(strings.ReplaceAll(strings.ReplaceAll(text, "\r\n", "\n"), "\r", "\n"), "\n")
}
