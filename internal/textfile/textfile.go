// Package textfile reads and writes the small text files that users also edit.
package textfile

import (
	"bytes"
	"fmt"
	"io/fs"
	"os"
	"path/filepath"
	"strings"

	"github.com/natefinch/atomic"
	"golang.org/x/text/encoding"
	"golang.org/x/text/encoding/unicode"
	"golang.org/x/text/transform"
)

const maxSize = 16 << 20

// Read returns a file's text, as Decode does.
func Read(files fs.FS, name string) (string, error) {
	if info, err := fs.Stat(files, name); err == nil && info.Size() > maxSize {
		return "", fmt.Errorf("%s is larger than the limit of %d MB", name, maxSize>>20)
	}
	data, err := fs.ReadFile(files, name)
	if err != nil {
		return "", err
	}
	return Decode(name, data)
}

// Decode takes UTF-8, or the UTF-16 that a byte-order mark announces.
func Decode(name string, data []byte) (string, error) {
	text, _, err := transform.Bytes(unicode.BOMOverride(encoding.UTF8Validator), data)
	if err != nil || bytes.IndexByte(text, 0) >= 0 {
		return "", fmt.Errorf("%s is not UTF-8 text; save it as UTF-8", name)
	}
	return string(text), nil
}

// Lines cuts a text at every kind of line ending.
func Lines(text string) []string {
	return strings.Split(strings.ReplaceAll(strings.ReplaceAll(text, "\r\n", "\n"), "\r", "\n"), "\n")
}

// Replace swaps an existing file's contents in one step, keeping its mode and any link to it.
func Replace(path string, data []byte) error {
	target, err := filepath.EvalSymlinks(path)
	if err != nil {
		return err
	}
	return atomic.WriteFile(target, bytes.NewReader(data))
}

// Write is Replace for a file that may not exist yet.
func Write(path string, data []byte) error {
	if _, err := os.Lstat(path); err == nil {
		return Replace(path, data)
	}
	if err := atomic.WriteFile(path, bytes.NewReader(data)); err != nil {
		return err
	}
	return os.Chmod(path, 0o644)
}
