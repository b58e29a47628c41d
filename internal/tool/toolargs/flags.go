package toolargs

import (
	"fmt"
	"slices"
	"strings"

	"github.com/spf13/pflag"

	"toolkit/internal/base/words"
	"toolkit/internal/data/schematext"
	"toolkit/internal/python/syntax"
	"toolkit/spec"
)

// Parsed is the part of a command line that follows a tool's name.
type Parsed struct {
	Arguments map[string]any
	// Ours are the words that belong to toolkit's own flags.
	Ours []string
	// Notes tell of flags that were read in a way the user might not expect.
	Notes []string
}

// FindOwnFlag returns the flag of toolkit's own that a word names, or nil, and whether the next word is its value.
func FindOwnFlag(ours *pflag.FlagSet, word string) (flag *pflag.Flag, takesNext bool) {
	name, _, inline := strings.Cut(word, "=")
	if long, ok := strings.CutPrefix(name, "--"); ok {
		flag = ours.Lookup(withDashes(long))
	} else if len(name) >= 2 && name[0] == '-' {
		flag, inline = ours.ShorthandLookup(name[1:2]), len(word) > 2
	}
	return flag, flag != nil && flag.NoOptDefVal == "" && !inline
}

func withDashes(name string) string { return strings.ReplaceAll(name, "_", "-") }

// FindParam returns the parameter that a flag names in full, or nil. --from names from_, since from is a Python
// keyword.
func FindParam(tool *spec.Tool, name string) *spec.Param {
	for i, param := range tool.Params {
		if withDashes(param.Name) == withDashes(name) {
			return &tool.Params[i]
		}
	}
	if !strings.HasSuffix(name, "_") && syntax.IsKeyword(name) {
		return FindParam(tool, name+"_")
	}
	return nil
}

// Parse splits a command line into the tool's arguments and toolkit's own flags. It returns the first mistake but
// reads to the end, so that flags such as --format and --help apply to the error.
func Parse(tool *spec.Tool, ours *pflag.FlagSet, line []string) (Parsed, error) {
	p := &parser{tool: tool, ours: ours, rest: line, Parsed: Parsed{Arguments: map[string]any{}}}
	var first error
	for len(p.rest) > 0 {
		if err := p.readFlag(p.next()); first == nil && err != nil {
			first = usageError(tool, err.Error())
		}
	}
	return p.Parsed, first
}

type parser struct {
	Parsed
	tool *spec.Tool
	ours *pflag.FlagSet
	rest []string
	// onlyTool is set after "--".
	onlyTool bool
}

func (p *parser) next() string {
	word := p.rest[0]
	p.rest = p.rest[1:]
	return word
}

func (p *parser) readFlag(word string) (err error) {
	if word == "--" && !p.onlyTool {
		p.onlyTool = true
		return nil
	}
	flag, text, hasValue := strings.Cut(word, "=")
	name, isLong := strings.CutPrefix(flag, "--")
	own, takesNext := FindOwnFlag(p.ours, word)
	isOurs := own != nil && !p.onlyTool
	param := FindParam(p.tool, name)
	switch {
	case isLong && param != nil:
		if isOurs {
			p.note("%s went to the tool; put toolkit's own %[1]s before the tool's name", flag)
		}
	case isOurs:
		p.Ours = append(p.Ours, word)
		if takesNext && len(p.rest) > 0 {
			p.Ours = append(p.Ours, p.next())
		}
		return nil
	case !isLong:
		return fmt.Errorf("%q is not a flag; %s", word, p.flagList())
	default:
		if param, err = p.guessParam(name); err != nil {
			return err
		}
	}
	if !hasValue {
		text, hasValue = p.readValue(param)
	}
	if !hasValue {
		return fmt.Errorf("%s needs a value: %s", flag, schematext.Flag(*param))
	}
	return p.set(param, text)
}

func (p *parser) note(format string, args ...any) {
	p.Notes = append(p.Notes, fmt.Sprintf(format, args...))
}

// readValue takes the word after a flag. A boolean needs none.
func (p *parser) readValue(param *spec.Param) (string, bool) {
	if len(p.rest) == 0 {
		return "true", isBoolean(param.Schema)
	}
	word := p.rest[0]
	if isBoolean(param.Schema) && !strings.EqualFold(word, "true") && !strings.EqualFold(word, "false") {
		return "true", true
	}
	// A flag in the value's place means that the value was forgotten.
	name, isLong := strings.CutPrefix(strings.Split(word, "=")[0], "--")
	if isLong && (FindParam(p.tool, name) != nil || p.ours.Lookup(name) != nil) {
		return "", false
	}
	return p.next(), true
}

// guessParam handles a flag that names no parameter in full. It accepts the first words of exactly one.
func (p *parser) guessParam(name string) (*spec.Param, error) {
	var fitting, all []string
	for _, param := range p.tool.Params {
		all = append(all, schematext.FlagName(param))
		if strings.HasPrefix(strings.Join(words.Split(param.Name), "-")+"-", withDashes(name)+"-") {
			fitting = append(fitting, schematext.FlagName(param))
		}
	}
	switch {
	case len(fitting) == 1:
		p.note("--%s was taken as %s", name, fitting[0])
		return &p.tool.Params[slices.Index(all, fitting[0])], nil
	case len(fitting) > 1:
		return nil, fmt.Errorf("--%s could be %s", name, strings.Join(fitting, " or "))
	case p.tool.InputSchema.Get("additionalProperties") == true:
		p.note("--%s is not a named parameter, so it goes to **kwargs as text", name)
		return &spec.Param{Name: strings.ReplaceAll(name, "-", "_")}, nil
	}
	if negated := FindParam(p.tool, strings.TrimPrefix(name, "no-")); negated != nil && isBoolean(negated.Schema) {
		return nil, fmt.Errorf("unknown flag --%s; write %s=false", name, schematext.FlagName(*negated))
	}
	if !p.onlyTool {
		p.ours.VisitAll(func(flag *pflag.Flag) { all = append(all, "--"+flag.Name) })
	}
	if nearest := words.Nearest("--"+name, all); nearest != "" {
		return nil, fmt.Errorf("unknown flag --%s; did you mean %s?", name, nearest)
	}
	return nil, fmt.Errorf("unknown flag --%s; %s", name, p.flagList())
}

func (p *parser) flagList() string {
	var flags []string
	for _, param := range p.tool.Params {
		flags = append(flags, schematext.Flag(param))
	}
	if len(flags) == 0 {
		return p.tool.Name + " takes no arguments"
	}
	return p.tool.Name + " takes " + strings.Join(flags, ", ")
}

func (p *parser) set(param *spec.Param, text string) error {
	value, ok := ParseValue(param.Schema, text)
	if !ok {
		return fmt.Errorf("%s must be %s, not %q", schematext.FlagName(*param), schematext.Expected(param.Schema), text)
	}
	if earlier, repeated := p.Arguments[param.Name]; repeated {
		if !HasType(param.Schema, "array") {
			return fmt.Errorf("%s is given twice, and takes one value", schematext.FlagName(*param))
		}
		value = append(asList(earlier), asList(value)...)
	}
	p.Arguments[param.Name] = value
	return nil
}

func asList(value any) []any {
	if list, ok := value.([]any); ok {
		return list
	}
	return []any{value}
}
