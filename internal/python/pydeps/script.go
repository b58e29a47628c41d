package pydeps

import (
	"slices"
	"strings"

	"toolkit/internal/base/textfile"
)

// ScriptBlock returns the TOML of a Python file's inline metadata (PEP 723), and whether it has any.
func ScriptBlock(source string) (block string, found bool) {
	if !strings.Contains(source, "# /// script") {
		return "", false
	}
	lines := textfile.Lines(source)
	start := slices.Index(lines, "# /// script")
	if start < 0 {
		return "", false
	}
	// Blank lines in front keep the line numbers of errors.
	content := strings.Repeat("\n", start+1)
	for _, line := range lines[start+1:] {
		if line != "#" && !strings.HasPrefix(line, "# ") {
			break
		}
		if line == "# ///" {
			block, found = content, true
		}
		content += line[1:] + "\n"
	}
	return block, found
}
