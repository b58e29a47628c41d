package toolargs

import (
	"fmt"
	"slices"
	"strings"

	"github.com/spf13/pflag"

	"toolkit/internal/base/fault"
	"toolkit/internal/base/shell"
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

// Own returns our flag that a word spells, or nil, and whether the next word is its value.
func Own(ours *pflag.FlagSet, word string) (flag *pflag.Flag, takesNext bool) {
	name, _, inline := strings.Cut(word, "=")
	if long, ok := strings.CutPrefix(name, "--"); ok {
		flag = ours.Lookup(sameDashes(long))
	} else if len(name) >= 2 && name[0] == '-' {
		flag, inline = ours.ShorthandLookup(name[1:2]), len(word) > 2
	}
	return flag, flag != nil && flag.NoOptDefVal == "" && !inline
}

func sameDashes(name string) string { return strings.ReplaceAll(name, "_", "-") }

// Exact returns the parameter that a flag's name spells in full, or nil.
func Exact(tool *spec.Tool, name string) *spec.Param {
	for i, param := range tool.Params {
		if sameDashes(param.Name) == sameDashes(name) {
			return &tool.Params[i]
		}
	}
	if !strings.HasSuffix(name, "_") && syntax.IsKeyword(name) {
		return Exact(tool, name+"_")
	}
	return nil
}

// Parse sorts the words into the tool's flags and ours. After a mistake it still reads on,
// so that our own flags, such as --format and --help, apply to the error.
func Parse(tool *spec.Tool, ours *pflag.FlagSet, line []string) (Parsed, error) {
	p := &parser{tool: tool, ours: ours, rest: line, Parsed: Parsed{Arguments: map[string]any{}}}
	var first error
	for len(p.rest) > 0 {
		if err := p.flag(p.next()); first == nil && err != nil {
			first = fault.New(fault.Usage, "%v\nSee: toolkit run %s --help", err, shell.Quote(tool.Name))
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

func (p *parser) flag(word string) error {
	if word == "--" && !p.onlyTool {
		p.onlyTool = true
		return nil
	}
	spelled, inline, hasInline := strings.Cut(word, "=")
	name, isLong := strings.CutPrefix(spelled, "--")
	own, takesNext := Own(p.ours, word)
	param := Exact(p.tool, name)
	switch {
	case isLong && param != nil:
		if own != nil && !p.onlyTool {
			p.Notes = append(p.Notes,
				fmt.Sprintf("%s went to the tool; put toolkit's own %[1]s before the tool's name", spelled))
		}
	case own != nil && !p.onlyTool:
		p.Ours = append(p.Ours, word)
		if takesNext && len(p.rest) > 0 {
			p.Ours = append(p.Ours, p.next())
		}
		return nil
	case !isLong:
		return fmt.Errorf("%q is not a flag; %s", word, p.flagList())
	default:
		var err error
		if param, err = p.inexact(name); err != nil {
			return err
		}
	}
	if !hasInline {
		if inline, hasInline = p.value(param); !hasInline {
			return fmt.Errorf("%s needs a value: %s", spelled, schematext.Flag(*param))
		}
	}
	return p.set(param, inline)
}

// value takes the word after a flag. A boolean needs none.
func (p *parser) value(param *spec.Param) (string, bool) {
	if isBoolean(param.Schema) && (len(p.rest) == 0 || !isBooleanWord(p.rest[0])) {
		return "true", true
	}
	if len(p.rest) == 0 {
		return "", false
	}
	// A flag in the value's place means that the value was forgotten.
	name, isLong := strings.CutPrefix(strings.Split(p.rest[0], "=")[0], "--")
	if isLong && (Exact(p.tool, name) != nil || p.ours.Lookup(name) != nil) {
		return "", false
	}
	return p.next(), true
}

// inexact accepts the leading word of exactly one parameter.
func (p *parser) inexact(name string) (*spec.Param, error) {
	var fitting, all []string
	for _, param := range p.tool.Params {
		all = append(all, schematext.FlagName(param))
		if strings.HasPrefix(strings.Join(words.Split(param.Name), "-")+"-", sameDashes(name)+"-") {
			fitting = append(fitting, schematext.FlagName(param))
		}
	}
	switch {
	case len(fitting) == 1:
		p.Notes = append(p.Notes, fmt.Sprintf("--%s was taken as %s", name, fitting[0]))
		return &p.tool.Params[slices.Index(all, fitting[0])], nil
	case len(fitting) > 1:
		return nil, fmt.Errorf("--%s could be %s", name, strings.Join(fitting, " or "))
	case p.tool.InputSchema.Get("additionalProperties") == true:
		p.Notes = append(p.Notes, fmt.Sprintf("--%s is not a named parameter, so it goes to **kwargs as text", name))
		return &spec.Param{Name: strings.ReplaceAll(name, "-", "_")}, nil
	}
	if negated := Exact(p.tool, strings.TrimPrefix(name, "no-")); negated != nil && isBoolean(negated.Schema) {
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
	value, ok := Typed(param.Schema, text)
	if !ok {
		return fmt.Errorf("%s must be %s, not %q", schematext.FlagName(*param), schematext.Expected(param.Schema), text)
	}
	if earlier, repeated := p.Arguments[param.Name]; repeated {
		if !takesList(param.Schema) {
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
