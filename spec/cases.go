package spec

import (
	"encoding/json"
	"fmt"
	"io/fs"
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
}

// ReadCases reads the case files in the tests folder at the root of files, in order of name.
// Errors are of type *FileError.
func ReadCases(files fs.FS) (cases []Case, err error) {
	return readFolder(files, "tests", ".cases", "a cases file", (*yamlFile).testCase)
}

func (f *yamlFile) testCase(node *yaml.Node, index int) Case {
	fields := f.fields(node, "a case", "name", "tool", "args", "config", "mocks", "expect")
	c := Case{
		File: f.name, Line: node.Line, Index: index,
		Name: f.text(fields["name"], "name"), Tool: f.text(fields["tool"], "tool"),
	}
	for i, item := range f.list(fields["mocks"], "mocks") {
		if f.keep(entryWeight) {
			c.Mocks = append(c.Mocks, f.mock(item, i))
		}
	}
	c.Expect = f.expectation(fields["expect"])
	if c.Tool == "" {
		f.failAt(node.Line, "a case needs a tool; add a line such as \"tool: weather\"")
	}
	if c.Name == "" {
		c.Name = fmt.Sprintf("case %d", index+1)
	}
	c.Args = f.object(fields["args"], "args")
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

func (f *yamlFile) expectation(node *yaml.Node) Expectation {
	fields := f.fields(node, "expect", "ok", "equals", "contains", "not_contains", "matches", "json")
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
