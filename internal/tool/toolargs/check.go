// Package toolargs reads a tool's arguments from flags, and checks them against its schema.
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

// AsFlags checks arguments that were given on a command line.
func AsFlags(tool *spec.Tool, arguments map[string]any) error {
	return refusal(tool,
		For(tool).Problems(arguments, func(missing spec.Param) string { return "pass " + schematext.Flag(missing) }))
}

// InCase checks those of a test case.
func InCase(tool *spec.Tool, arguments map[string]any) error {
	return refusal(tool, For(tool).Problems(arguments, func(spec.Param) string { return "add it to args" }))
}

func refusal(tool *spec.Tool, problems []string) error {
	if len(problems) == 0 {
		return nil
	}
	return fault.New(fault.Usage, "invalid arguments for %s:\n  %s\nSee: toolkit run %s --help",
		tool.Name, strings.Join(problems, "\n  "), shell.Quote(tool.Name))
}

// Checker holds many calls to one tool's schema. Any goroutine may use it.
type Checker struct {
	tool       *spec.Tool
	validators []func() *jsonschema.Resolved
}

// For compiles each parameter's schema when it is first needed.
func For(tool *spec.Tool) Checker {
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
			if problem := problemOf(c.validators[i](), param, value); problem != "" {
				problems = append(problems, problem)
			}
		} else if param.Required {
			problems = append(problems, param.Name+" is required: "+advice(param))
		}
	}
	for _, name := range slices.Sorted(maps.Keys(arguments)) {
		if !slices.Contains(names, name) && !takesOtherKeys(c.tool.InputSchema) {
			problems = append(problems, fmt.Sprintf("there is no parameter %.100q; the parameters are: %s", name,
				cmp.Or(strings.Join(names, ", "), "none")))
		}
	}
	return problems
}

func takesOtherKeys(schema spec.Object) bool {
	others := schema.Get("additionalProperties")
	return others != nil && others != false
}

// Problem says how a value fails its parameter's schema, or is "".
func Problem(tool *spec.Tool, param spec.Param, value any) string {
	return problemOf(compile(tool, param), param, value)
}

// compile gives nil for a schema that the validator cannot take, such as a pattern in Python's own syntax. That is the
// tool's to enforce.
func compile(tool *spec.Tool, param spec.Param) *jsonschema.Resolved {
	declared := param.Schema
	if definitions := tool.InputSchema.Get("$defs"); definitions != nil {
		declared = declared.With("$defs", definitions)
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

func problemOf(validator *jsonschema.Resolved, param spec.Param, value any) string {
	if fallback, has := param.Schema.Lookup("default"); has && fallback == nil && value == nil {
		return ""
	}
	var instance any
	if err := recode(value, &instance); err != nil {
		return fmt.Sprintf("%s is not a JSON value: %v", param.Name, err)
	} else if validator == nil {
		return ""
	}
	err := validator.Validate(instance)
	if err == nil {
		return ""
	}
	given, _ := json.Marshal(value)
	// In Python these classes take in all of Unicode, and here only ASCII.
	if strings.Contains(err.Error(), "pattern: ") && words.AnyIn(err.Error(), `\w`, `\d`, `\s`, `\b`) &&
		utf8.RuneCount(given) < len(given) {
		return ""
	}
	problem := fmt.Sprintf("%s must be %s, not %.200s", param.Name, schematext.Expected(param.Schema), given)
	switch value.(type) {
	case map[string]any, spec.Object, []any:
		problem += ": " + nestedCause(err)
	}
	return problem
}

// nestedCause shortens the validator's chain of "validating /path:" to its last link.
func nestedCause(err error) string {
	links := regexp.MustCompile(`validating (\S+): `)
	cause := strings.TrimSpace(err.Error())
	if _, firstChoice, isUnion := strings.Cut(cause, "\n"); isUnion {
		cause, _, _ = strings.Cut(firstChoice, "\n")
	}
	found := links.FindAllStringSubmatchIndex(cause, -1)
	if len(found) == 0 {
		return cause
	}
	last := found[len(found)-1]
	path, reason := cause[last[2]:last[3]], cause[last[1]:]
	// It prints a broken bound as a fraction.
	keyword, rest, _ := strings.Cut(reason, ": ")
	reason = rest
	if strings.Contains(strings.ToLower(keyword), "imum") {
		bound, _ := strconv.ParseFloat(rest[strings.LastIndex(rest, " ")+1:], 64)
		reason = fmt.Sprintf("the value is beyond its %s, %v", keyword, bound)
	} else if kinds := regexp.MustCompile(`has type "(\w+)", want (?:one of )?"([\w, ]+)"$`).FindStringSubmatch(
		rest); kinds != nil {
		reason = fmt.Sprintf("found %s in place of %s", kinds[1], kinds[2])
	}
	if i := strings.LastIndex(path, "/properties/"); i >= 0 {
		return "in " + path[i+len("/properties/"):] + ", " + cmp.Or(reason, keyword)
	}
	return cmp.Or(reason, keyword)
}

func recode(from, to any) error {
	text, err := json.Marshal(from)
	if err != nil {
		return err
	}
	return json.Unmarshal(text, to)
}
