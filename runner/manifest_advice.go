package runner

import (
	"cmp"
	"fmt"
	"os"
	"path/filepath"
	"slices"
	"strings"

	"toolkit/internal/data/yamledit"
	"toolkit/spec"
)

// initAdvice gives the edit of the manifest that passes further arguments to the tool's constructor.
func (c *call) initAdvice(names []string) string {
	arguments := slices.Clone(c.tool.Init)
	for _, name := range names {
		arguments = arguments.With(name, "VALUE")
	}
	entry := yamledit.Expanded{{Key: "use", Value: c.tool.File + ":" + c.tool.Symbol}, {Key: "init", Value: arguments}}
	file := filepath.Join(c.options.Root, cmp.Or(c.manifest.File, "toolkit.yaml"))
	if c.manifest.File == "" {
		header := []string{"format: 1", "name: " + yamledit.Scalar(filepath.Base(c.options.Root)), "tools:"}
		return fmt.Sprintf("Give its arguments by creating %s with:\n  %s\n    %s", pathToEdit(file),
			strings.Join(header, "\n  "), strings.Join(yamledit.Item(entry), "\n    "))
	}
	before, _ := os.ReadFile(file) // If it cannot be read, it cannot be edited either.
	after, err := yamledit.AddEntry(c.withoutOwnEntry(before), "tools", entry)
	if err != nil {
		return fmt.Sprintf("Give its arguments in %s, as the last item under tools:\n%s", pathToEdit(file),
			strings.Join(yamledit.Item(entry), "\n"))
	}
	return fmt.Sprintf("Give its arguments in %s. %s", pathToEdit(file), describeEdit(before, after))
}

// withoutOwnEntry takes the tool's entry out if it is the last, so that the new one takes its place. Any other can
// stay, since the last entry for a tool gives its arguments.
func (c *call) withoutOwnEntry(manifest []byte) []byte {
	last := len(c.manifest.Tools) - 1
	isOwn := func(entry spec.ToolEntry) bool { return entry.File == c.tool.File && entry.Symbol == c.tool.Symbol }
	if last >= 0 && isOwn(c.manifest.Tools[last]) {
		if without, err := yamledit.RemoveEntry(manifest, "tools", last); err == nil {
			return without
		}
	}
	return manifest
}

// describeEdit ends with the new lines as they are to stand in the file, so that they can be pasted.
func describeEdit(before, after []byte) string {
	linesOf := func(file []byte) []string {
		text := strings.ReplaceAll(strings.TrimPrefix(string(file), "\uFEFF"), "\r\n", "\n")
		return strings.Split(strings.TrimSuffix(text, "\n"), "\n")
	}
	old, now := linesOf(before), linesOf(after)
	same := 0
	for same < min(len(old), len(now)) && old[same] == now[same] {
		same++
	}
	old, now = old[same:], now[same:]
	for len(old) > 0 && len(now) > 0 && old[len(old)-1] == now[len(now)-1] {
		old, now = old[:len(old)-1], now[:len(now)-1]
	}
	step := fmt.Sprintf("Replace lines %d to %d with", same+1, same+len(old))
	switch len(old) {
	case 0:
		step = fmt.Sprintf("After line %d, add", same)
	case 1:
		step = fmt.Sprintf("Replace line %d with", same+1)
	}
	return step + ":\n" + strings.Join(now, "\n")
}

// pathToEdit is showPath, unless -C has led away from the folder that the user's shell is in.
func pathToEdit(file string) string {
	shell, shellErr := os.Stat(os.Getenv("PWD"))
	here, hereErr := os.Stat(".")
	if shellErr == nil && hereErr == nil && os.SameFile(shell, here) {
		return showPath(file)
	}
	return filepath.ToSlash(file)
}
