package pydeps

import (
	"slices"
	"strings"

	"toolkit/internal/base/textfile"
)

// ScriptBlock returns the TOML of a Python file's inline metadata (PEP 723), and whether it has any. The TOML is "" if
// the block is never closed.
func ScriptBlock(source string) (block string, found bool) {
	if !strings.Contains(source, "# /// script") {
		return "", false
	}
	lines := textfile.Lines(source)
	for i, line := range lines {
		lines[i] = strings.TrimRight(line, " \t")
	}
	start := slices.Index(lines, "# /// script")
	if start < 0 {
		return "", false
	}
	// Blank lines in front keep the line numbers of errors.
	content := strings.Repeat("\n", start+1)
	for _, line := range lines[start+1:] {
		if !strings.HasPrefix(line, "#") {
			break
		}
		if line == "# ///" {
			block = content
		}
		content += line[1:] + "\n"
	}
	return block, true
}
