package spec

import (
	"bytes"
	"errors"
	"fmt"
	"io"
	"regexp"
	"sort"
	"strconv"
	"strings"

	"gopkg.in/yaml.v3"
)

// decodeAll returns the root of each document that is not empty.
func decodeAll(data []byte) (roots []*yaml.Node, err error) {
	decoder := yaml.NewDecoder(bytes.NewReader(data))
	for {
		var document yaml.Node
		err := decoder.Decode(&document)
		if errors.Is(err, io.EOF) {
			return roots, nil
		}
		if err != nil {
			return nil, err
		}
		if root := document.Content[0]; !isNull(root) {
			roots = append(roots, root)
		}
	}
}

// explainSyntax gives the line of a syntax error, and a message with advice. yaml.v3 gives only the error's text.
func explainSyntax(err error, data []byte) (line int, message string) {
	cause := strings.TrimPrefix(err.Error(), "yaml: ")
	if place, rest, ok := strings.Cut(cause, ": "); ok && strings.HasPrefix(place, "line ") {
		line, _ = strconv.Atoi(place[len("line "):])
		cause = rest
	}
	// That line is often where the enclosing block starts, so find the fewest lines that give the same error.
	lines := 1 + bytes.Count(data, []byte("\n"))
	line = min(max(line, 1), lines)
	line += sort.Search(lines-line, func(more int) bool {
		_, again := decodeAll(firstLines(data, line+more))
		return again != nil && again.Error() == err.Error()
	})

	advice := "Check the indentation and brackets, and put quotes around text that has any of : # ? * > [ ] { }."
	lookalike := regexp.MustCompile(`(?m)^[\w -]*(:?\x{a0}|：)`).FindIndex(data)
	switch {
	case lookalike != nil:
		line = 1 + bytes.Count(data[:lookalike[0]], []byte("\n"))
		advice = "This line has a no-break space or a full-width colon; retype it as a plain one."
	case strings.Contains(cause, "UTF-") || strings.Contains(cause, "control characters") ||
		strings.Contains(cause, "Unicode"):
		advice = "Save the file as UTF-8."
	case strings.Contains(cause, "tab char") || strings.Contains(cause, "cannot start any token"):
		advice = "Indent with spaces, not tabs, and put quotes around text that starts with @, % or `."
	case strings.Contains(cause, "max depth"):
		cause = fmt.Sprintf("values are nested deeper than the limit of %d", maxYAMLNesting)
		advice = "Flatten them."
	}
	return line, fmt.Sprintf("invalid YAML: %s\n%s", cause, advice)
}

// firstLines takes a count that is less than the number of lines.
func firstLines(data []byte, count int) []byte {
	end := 0
	for range count {
		end += bytes.IndexByte(data[end:], '\n') + 1
	}
	return data[:end]
}
