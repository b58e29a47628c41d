// Package toolargs turns text into a tool's arguments, and checks arguments against the tool's JSON Schema.
package toolargs

import (
	"cmp"
	"encoding/json"
	"fmt"
	"maps"
	"regexp"
	"slices"
	"strconv"
	"strings"
	"sync"
	"unicode/utf8"

	"github.com/google/jsonschema-go/jsonschema"

	"toolkit/internal/base/fault"
	"toolkit/internal/base/shell"
	"toolkit/internal/base/words"
	"toolkit/internal/data/schematext"
	"toolkit/internal/python/hints"
	"toolkit/spec"
)

// CheckFlags checks arguments that were given on a command line.
func CheckFlags(tool *spec.Tool, arguments map[string]any) error {
	return check(tool, arguments, func(missing spec.Param) string { return "pass " + schematext.Flag(missing) })
}

// CheckCase checks the arguments of a test case.
func CheckCase(tool *spec.Tool, arguments map[string]any) error {
	return check(tool, arguments, func(spec.Param) string { return "add it to args" })
}

func check(tool *spec.Tool, arguments map[string]any, advice func(missing spec.Param) string) error {
	problems := NewChecker(tool).Problems(arguments, advice)
	if len(problems) == 0 {
		return nil
	}
	return usageError(tool, fmt.Sprintf("invalid arguments for %s:\n  %s", tool.Name, strings.Join(problems, "\n  ")))
}

func usageError(tool *spec.Tool, message string) error {
	return fault.New(fault.Usage, "%s\nSee: toolkit run %s --help", message, shell.Quote(tool.Name))
}

// Checker checks many calls of one tool, and compiles each schema once. It is safe for concurrent use.
type Checker struct {
	tool       *spec.Tool
	validators []func() *jsonschema.Resolved
}

// NewChecker makes a Checker, which compiles each parameter's schema when it is first needed.
func NewChecker(tool *spec.Tool) Checker {
	c := Checker{tool: tool}
	for _, param := range tool.Params {
		c.validators = append(c.validators, sync.OnceValue(func() *jsonschema.Resolved { return compile(tool, param) }))
	}
	return c
}

// Problems names every argument that does not fit. The advice says how to give one that is missing.
func (c Checker) Problems(arguments map[string]any, advice func(missing spec.Param) string) (problems []string) {
	var names []string
	for i, param := range c.tool.Params {
		names = append(names, param.Name)
		if value, given := arguments[param.Name]; given {
			if problem := problemOf(c.validators[i](), c.tool, param, value); problem != "" {
				problems = append(problems, problem)
			}
		} else if param.Required {
			problems = append(problems, param.Name+" is required: "+advice(param))
		}
	}
	others := c.tool.InputSchema.Get("additionalProperties")
	for _, name := range slices.Sorted(maps.Keys(arguments)) {
		if !slices.Contains(names, name) && (others == nil || others == false) {
			problems = append(problems, fmt.Sprintf("there is no parameter %.100q; the parameters are: %s", name,
				cmp.Or(strings.Join(names, ", "), "none")))
		}
	}
	return problems
}

// Problem says how a value fails its parameter's schema, or is "".
func Problem(tool *spec.Tool, param spec.Param, value any) string {
	return problemOf(compile(tool, param), tool, param, value)
}

// compile returns nil for a schema that the validator cannot take, such as one with a pattern in Python's own syntax.
// The tool is left to enforce such a schema.
func compile(tool *spec.Tool, param spec.Param) *jsonschema.Resolved {
	declared := param.Schema
	for _, key := range []string{"$defs", "definitions"} {
		if definitions := tool.InputSchema.Get(key); definitions != nil {
			declared = declared.With(key, definitions)
		}
	}
	// The validator divides exactly, and so finds 0.3 no multiple of 0.1.
	declared = hints.Rewrite(declared, func(_ string, part spec.Object) (spec.Object, bool) {
		if strings.ContainsAny(fmt.Sprint(part.Get("multipleOf")), ".e") {
			return part.Without("multipleOf"), true
		}
		return part, true
	})
	var schema jsonschema.Schema
	if recode(declared, &schema) != nil {
		return nil
	}
	resolved, _ := schema.Resolve(nil)
	return resolved
}

func problemOf(validator *jsonschema.Resolved, tool *spec.Tool, param spec.Param, value any) string {
	if value == nil && schematext.DefaultsToNull(param.Schema) {
		return ""
	}
	var instance any
	if err := recode(value, &instance); err != nil {
		return fmt.Sprintf("%s is not a JSON value: %v", param.Name, err)
	}
	if validator == nil {
		return ""
	}
	err := validator.Validate(instance)
	if err == nil {
		return ""
	}
	given, _ := json.Marshal(value)
	// These character classes cover all of Unicode in Python, but only ASCII in Go.
	failsOnClass := strings.Contains(err.Error(), "pattern: ") && words.ContainsAny(err.Error(), `\w`, `\d`, `\s`, `\b`)
	if failsOnClass && utf8.RuneCount(given) < len(given) {
		return ""
	}
	expected := schematext.Expected(schematext.Resolve(tool.InputSchema, param.Schema))
	problem := fmt.Sprintf("%s must be %s, not %.200s", param.Name, expected, given)
	switch value.(type) {
	case map[string]any, spec.Object, []any:
		problem += ": " + nestedCause(err)
	}
	return problem
}

// nestedCause rewords the last part of a validator's error, which is a chain of "validating PATH: " that ends in
// "KEYWORD: REASON". For a union it takes the error of the first alternative.
func nestedCause(err error) string {
	lines := strings.Split(strings.TrimSpace(err.Error()), "\n")
	cause := lines[min(1, len(lines)-1)]
	parts := regexp.MustCompile(`^.*validating (\S+): (.*)$`).FindStringSubmatch(cause)
	if parts == nil {
		return cause
	}
	keyword, reason, _ := strings.Cut(parts[2], ": ")
	types := regexp.MustCompile(`has type "(\w+)", want (?:one of )?"([\w, ]+)"$`).FindStringSubmatch(reason)
	switch {
	case words.ContainsAny(strings.ToLower(keyword), "minimum", "maximum"):
		// The validator prints the value as a fraction.
		bound, _ := strconv.ParseFloat(reason[strings.LastIndex(reason, " ")+1:], 64)
		reason = fmt.Sprintf("the value is beyond its %s, %v", keyword, bound)
	case types != nil:
		reason = fmt.Sprintf("found %s in place of %s", types[1], types[2])
	}
	if path := strings.Split(parts[1], "/properties/"); len(path) > 1 {
		return "in " + path[len(path)-1] + ", " + cmp.Or(reason, keyword)
	}
	return cmp.Or(reason, keyword)
}

// recode converts a value to another Go type by way of JSON.
func recode(from, to any) error {
	text, err := json.Marshal(from)
	if err != nil {
		return err
	}
	return json.Unmarshal(text, to)
}
