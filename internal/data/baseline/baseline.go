// Package baseline records the findings that a repository had when it adopted the linter, so that only new ones count.
package baseline

import (
	"cmp"
	"crypto/sha256"
	"encoding/json"
	"errors"
	"fmt"
	"io/fs"
	"maps"
	"path"
	"slices"
	"strings"

	"toolkit/internal/base/bounded"
	"toolkit/internal/base/textfile"
	"toolkit/spec"
)

// File is the baseline's name, in the toolkit's root.
const File = "toolkit-baseline.json"

// Key identifies a finding by the text of its line, so it still matches when code moves or a message is reworded.
type Key struct {
	File string `json:"file"`
	Rule string `json:"rule"`
	Tool string `json:"tool,omitempty"`
	// Line is a digest, since the line may hold a secret.
	Line string `json:"line"`
}

// KeyOf makes a finding's key.
func KeyOf(file, rule string, tool *spec.Tool, line string) Key {
	// A JSON list is often one line, which any change to any tool would alter.
	if strings.HasPrefix(path.Ext(file), ".json") {
		line = ""
	}
	digest := sha256.Sum256([]byte(strings.Join(strings.Fields(line), " ")))
	key := Key{File: file, Rule: rule, Line: fmt.Sprintf("%.6x", digest)}
	// A fault in shared code is charged to whichever tool comes first, which may change.
	isAboutCode := strings.HasPrefix(rule, "code-") || strings.HasPrefix(rule, "injection-")
	if tool != nil && tool.File == file && !isAboutCode {
		key.Tool = tool.Name
	}
	return key
}

// Counts holds how many findings have each key.
type Counts map[Key]int

// Take uses up one finding with the key, if there is one left.
func (c Counts) Take(key Key) bool {
	c[key]--
	return c[key] >= 0
}

// Total counts the findings as lint shows them, with one for all of a tool's undescribed parameters.
func (c Counts) Total() (total int) {
	tools := map[[3]string]bool{}
	for key, count := range c {
		if key.Rule == "parameter-undescribed" || strings.HasSuffix(key.Rule, "-description-lost") {
			tools[[3]string{key.File, key.Rule, key.Tool}] = true
		} else {
			total += count
		}
	}
	return total + len(tools)
}

type entry struct {
	Key
	Count int `json:"count"`
}

// Read loads a toolkit's baseline. The counts are empty if it has none.
func Read(files fs.FS) (Counts, error) {
	counts := Counts{}
	text, err := textfile.Read(files, File)
	if errors.Is(err, fs.ErrNotExist) {
		return counts, nil
	}
	var document struct {
		Format   int
		Findings []entry
	}
	if err == nil {
		err = bounded.UnmarshalJSON(text, &document)
	}
	if err == nil && document.Format == 0 {
		err = errors.New("it has no format")
	}
	if err != nil {
		return counts, &spec.FileError{File: File, Message: fmt.Sprintf(
			"%v\nRestore it from Git, or delete it and run: toolkit lint --update-baseline", err)}
	}
	if document.Format != 1 {
		return counts, &spec.FileError{
			File: File, Message: fmt.Sprintf("this version reads format 1, not %d; upgrade toolkit", document.Format),
		}
	}
	for _, e := range document.Findings {
		counts[e.Key] += e.Count
	}
	return counts, nil
}

// Text writes one entry a line, in order, so that changes merge well.
func (c Counts) Text() []byte {
	var lines []string
	for _, key := range slices.SortedFunc(maps.Keys(c), func(a, b Key) int {
		return cmp.Or(strings.Compare(a.File, b.File), strings.Compare(a.Rule, b.Rule), strings.Compare(a.Tool, b.Tool),
			strings.Compare(a.Line, b.Line))
	}) {
		line, _ := json.Marshal(entry{key, c[key]})
		lines = append(lines, "\n    "+string(line))
	}
	return fmt.Appendf(nil, "{\n  \"format\": 1,\n  \"findings\": [%s\n  ]\n}\n", strings.Join(lines, ","))
}
