package spec

import (
	"encoding/json"
	"fmt"
	"io/fs"
	"path"
	"regexp"
	"regexp/syntax"
	"slices"
	"strings"

	"gopkg.in/yaml.v3"
)

// Case is one entry of tests/*.cases.yaml.
type Case struct {
	File string
	// Index is its position in its file, from 0.
	Line, Index int
	Name, Tool  string
	Args        Object
	// Config overrides keys. A nil value unsets one.
	Config map[string]*string
	// Mocks are tried before the toolkit's.
	Mocks  []Mock
	Expect Expectation
	// Steps stand in place of Tool, Args and Expect, which are then those of the first. It is nil for a single call.
	Steps []Step
	// Recording is the file that holds the case's own exchanges, from the toolkit's root, or "".
	Recording string
	// Files, if not nil, has the case run in a scratch copy. It maps a path there to the fixture that is put in it.
	Files map[string]string
	// Inject is merged into the manifest's.
	Inject Object
}

// Step is one call of a case.
type Step struct {
	Line   int
	Tool   string
	Args   Object
	Expect Expectation
}

// Expectation is what a case checks of its call. A nil field is not checked.
type Expectation struct {
	OK *bool
	// Equals is the result as JSON, and EqualsText the same as it was typed, if it is a single value.
	Equals     json.RawMessage
	EqualsText *string
	// InBlock marks an EqualsText whose last line break comes only from YAML's | or >.
	InBlock               bool
	Contains, NotContains []string
	Matches               []*regexp.Regexp
	// JSON is a subset of the result.
	JSON json.RawMessage
	// Requests are all that the call may send, in order. It is empty, and not nil, if it may send none.
	Requests []MockRequest
}

// ReadCases reads the case files in the tests folder at the root of files, in order of name.
// Errors are of type *FileError.
func ReadCases(files fs.FS) (cases []Case, err error) {
	return readFolder(files, "tests", ".cases", "a cases file", (*yamlFile).testCase)
}

func (f *yamlFile) testCase(node *yaml.Node, index int) Case {
	fields := f.fields(node, "a case",
		"name", "tool", "args", "config", "mocks", "expect", "steps", "recording", "files", "inject")
	c := Case{
		File: f.name, Line: node.Line, Index: index,
		Name: f.text(fields["name"], "name"), Steps: f.steps(fields), Files: f.fixtures(fields["files"]),
		Inject: f.object(fields["inject"], "inject"),
	}
	for i, item := range f.list(fields["mocks"], "mocks") {
		if f.keep(entryWeight) {
			c.Mocks = append(c.Mocks, f.mock(item, i))
		}
	}
	var first Step
	if c.Steps != nil {
		first = c.Steps[0]
	} else {
		first = f.step(node, "a case", fields)
	}
	c.Tool, c.Args, c.Expect = first.Tool, first.Args, first.Expect
	if !isNull(fields["recording"]) {
		c.Recording = f.pathFromHere(fields["recording"], "recording")
		f.checkRecordingName(fields["recording"].Line, c.Recording)
	}
	if c.Name == "" {
		c.Name = fmt.Sprintf("case %d", index+1)
	}
	for _, pair := range f.pairs(fields["config"], "config") {
		value := f.optionalText(pair.value, pair.key)
		f.checkVariable(pair)
		if value != nil && strings.ContainsRune(*value, 0) {
			f.failAt(pair.line, "the value of %s cannot hold a NUL character", pair.key)
		}
		if c.Config == nil {
			c.Config = map[string]*string{}
		}
		c.Config[pair.key] = value
	}
	return c
}

func (f *yamlFile) step(node *yaml.Node, what string, fields map[string]*yaml.Node) Step {
	step := Step{
		node.Line, f.text(fields["tool"], "tool"), f.object(fields["args"], "args"), f.expectation(fields["expect"]),
	}
	if step.Tool == "" {
		f.failAt(node.Line, "%s needs a tool; add a line such as \"tool: weather\"", what)
	}
	return step
}

func (f *yamlFile) steps(fields map[string]*yaml.Node) (steps []Step) {
	node := fields["steps"]
	if node == nil {
		return nil
	}
	for _, key := range []string{"tool", "args", "expect"} {
		if fields[key] != nil {
			f.failAt(fields[key].Line, "a case with steps has no %s of its own; move it into a step", key)
		}
	}
	items := f.list(node, "steps")
	if len(items) == 0 || len(items) > maxSteps {
		f.failAt(node.Line, "steps takes from 1 to %d calls, each with a tool, and its args and expect", maxSteps)
	}
	for _, item := range items {
		if f.keep(entryWeight) {
			steps = append(steps, f.step(item, "a step", f.fields(item, "a step", "tool", "args", "expect")))
		}
	}
	return steps
}

const maxSteps = 1000

// pathFromHere reads a path that starts from the file's own folder, and gives it from the toolkit's root.
func (f *yamlFile) pathFromHere(node *yaml.Node, what string) string {
	typed := strings.ReplaceAll(f.text(node, what), `\`, "/")
	whole := path.Join(path.Dir(f.name), typed)
	if typed == "" || path.IsAbs(typed) || !fs.ValidPath(whole) || whole == "." {
		f.failAt(node.Line, "%s takes a path from this file's folder to somewhere within the toolkit, not %q", what, typed)
	}
	return whole
}

// checkRecordingName keeps --record from writing over a file of another kind.
func (f *yamlFile) checkRecordingName(line int, file string) {
	stem, isYAML := strings.CutSuffix(strings.Replace(file, ".yml", ".yaml", 1), ".yaml")
	isTaken := stem == "toolkit" || path.Dir(file) == "mocks" ||
		slices.Contains([]string{".cases", ".evals"}, path.Ext(stem))
	if !isYAML || isTaken {
		f.failAt(line, "a recording needs a YAML file of its own, as in recordings/close.yaml, not %s", file)
	}
}

func (f *yamlFile) fixtures(node *yaml.Node) map[string]string {
	if isNull(node) {
		return nil
	}
	files := map[string]string{}
	for _, pair := range f.pairs(node, "files") {
		place := path.Clean(strings.ReplaceAll(pair.key, `\`, "/"))
		if !fs.ValidPath(place) || place == "." {
			f.failAt(pair.line, "a key of files is a path within the toolkit, as in data/notes.db, not %q", pair.key)
		}
		files[place] = f.pathFromHere(pair.value, "a value of files")
	}
	return files
}

func (f *yamlFile) expectedRequests(node *yaml.Node) []MockRequest {
	if node == nil {
		return nil
	}
	if isNull(node) {
		f.failAt(node.Line, "requests has no value, which checks nothing; for a call that sends none, write requests: []")
	}
	requests := []MockRequest{}
	for _, item := range f.list(node, "requests") {
		if f.keep(entryWeight) {
			requests = append(requests, f.mockRequest(item))
		}
	}
	return requests
}

func (f *yamlFile) expectation(node *yaml.Node) Expectation {
	fields := f.fields(node, "expect", "ok", "equals", "contains", "not_contains", "matches", "json", "requests")
	nonEmptyTexts := func(key string) []string {
		texts := f.texts(fields[key], key)
		if fields[key] != nil && isNull(fields[key]) || slices.Contains(texts, "") {
			f.failAt(fields[key].Line,
				"%s has an empty value, which checks nothing; put quotes around text that starts with #, or reads null", key)
		}
		return texts
	}
	expect := Expectation{
		OK: f.optionalBool(fields["ok"], "ok"), Equals: f.jsonText(fields["equals"]), JSON: f.jsonText(fields["json"]),
		Contains: nonEmptyTexts("contains"), NotContains: nonEmptyTexts("not_contains"),
		Requests: f.expectedRequests(fields["requests"]),
	}
	if equals := fields["equals"]; !isNull(equals) && dealias(equals).Kind == yaml.ScalarNode {
		expect.EqualsText = f.optionalText(equals, "equals")
		expect.InBlock = dealias(equals).Style&(yaml.LiteralStyle|yaml.FoldedStyle) != 0
	}
	for _, pattern := range nonEmptyTexts("matches") {
		if len(pattern) > maxPattern {
			f.failAt(fields["matches"].Line, "matches: a pattern is longer than the limit of %d KB\nUse equals or contains.",
				maxPattern>>10)
		}
		if f.err != nil || !f.keep(compiledSize(pattern)) {
			break
		}
		compiled, err := regexp.Compile(pattern)
		if err != nil {
			f.failAt(fields["matches"].Line,
				"matches: %v\nPatterns are in RE2's syntax, which has no look-around and no back-references.", err)
		}
		expect.Matches = append(expect.Matches, compiled)
	}
	return expect
}

const maxPattern = 16 << 10

// compiledSize estimates the bytes that a pattern takes. One as short as a{1000} has a thousand instructions.
func compiledSize(pattern string) int {
	parsed, err := syntax.Parse(pattern, syntax.Perl)
	if err != nil {
		return 0
	}
	var size func(*syntax.Regexp) int
	size = func(part *syntax.Regexp) int {
		total := 128 + 8*len(part.Rune)
		if part.Op == syntax.OpLiteral {
			total = 128 * len(part.Rune)
		}
		for _, inner := range part.Sub {
			total += size(inner) * max(part.Min, part.Max, 1)
		}
		return total
	}
	return entryWeight + size(parsed)
}
