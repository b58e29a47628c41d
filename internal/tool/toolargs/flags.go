package toolargs

import (
	"fmt"
	"slices"
	"strings"

	"github.com/spf13/pflag"

	"toolkit/internal/base/words"
	"toolkit/internal/data/schematext"
	"toolkit/spec"
)

// Parsed is the part of a command line that follows a tool's name.
type Parsed struct {
	// Arguments are those of the flags alone. A call needs Over, which also finds the flags that contradict each other.
	Arguments map[string]any
	// Ours are the words that belong to toolkit's own flags.
	Ours []string
	// Notes tell of flags that were read in a way the user might not expect.
	Notes []string

	tool        *spec.Tool
	assignments []assignment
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

// Parse splits a command line into the tool's arguments and toolkit's own flags. It returns the first mistake but
// reads to the end, so that flags such as --format and --help apply to the error.
func Parse(tool *spec.Tool, ours *pflag.FlagSet, line []string) (Parsed, error) {
	p := &parser{ours: ours, rest: line, Parsed: Parsed{tool: tool}}
	var first error
	for len(p.rest) > 0 {
		if err := p.readFlag(p.next()); first == nil && err != nil {
			first = usageError(tool, err.Error())
		}
	}
	p.Arguments, _ = p.Over(nil)
	return p.Parsed, first
}

type parser struct {
	Parsed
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

func (p *parser) readFlag(word string) error {
	if word == "--" && !p.onlyTool {
		p.onlyTool = true
		return nil
	}
	flag, text, hasValue := strings.Cut(word, "=")
	name, isLong := strings.CutPrefix(flag, "--")
	own, takesNext := FindOwnFlag(p.ours, word)
	isOurs := own != nil && !p.onlyTool
	field, err := FindField(p.tool, name)
	switch {
	case isLong && err != nil:
		return err
	case isLong && field != nil:
		if isOurs {
			p.note("%s went to the tool; put toolkit's own %[1]s before the tool's name", flag)
		}
	case isOurs && p.yields(own, name, hasValue):
		p.note("%s went to the tool; put toolkit's own %[1]s before the tool's name", flag)
		field, _ = p.guessField(name)
	case isOurs:
		p.Ours = append(p.Ours, word)
		if takesNext && len(p.rest) > 0 {
			p.Ours = append(p.Ours, p.next())
		}
		return nil
	case !isLong:
		return fmt.Errorf("%q is not a flag; %s", word, p.flagList())
	default:
		if field, err = p.guessField(name); err != nil {
			return err
		}
	}
	if !hasValue {
		text, hasValue = p.readValue(&field.Param)
	}
	if !hasValue {
		return fmt.Errorf("%s needs a value: %s", flag, schematext.Flag(field.Param))
	}
	return p.set(*field, text)
}

// Yields annotates a flag of ours that gives way to any reading as the tool's, such as --sandbox for sandbox_id.
// Scripts that are older than the flag depend on that.
const Yields = "yields"

func (p *parser) yields(own *pflag.Flag, name string, hasValue bool) bool {
	if _, mayYield := own.Annotations[Yields]; !mayYield {
		return false
	}
	trial := parser{Parsed: Parsed{tool: p.tool}, ours: p.ours, rest: p.rest}
	field, err := trial.guessField(name)
	if err == nil && !hasValue {
		_, hasValue = trial.readValue(&field.Param)
	}
	return err == nil && hasValue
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
	field, err := FindField(p.tool, name)
	if isLong && (field != nil || err != nil || p.ours.Lookup(name) != nil) {
		return "", false
	}
	return p.next(), true
}

// guessField handles a flag that names no parameter in full. It accepts the first words of exactly one.
func (p *parser) guessField(name string) (*Field, error) {
	var all []string
	for _, param := range p.tool.Params {
		all = append(all, schematext.FlagName(param))
	}
	short, parts := name, ""
	takesAny := p.tool.InputSchema.Get("additionalProperties") == true
	if dot := strings.IndexByte(name, '.'); dot > 0 && !takesAny {
		short, parts = name[:dot], name[dot:]
	}
	var fitting []string
	for i, param := range p.tool.Params {
		if strings.HasPrefix(strings.Join(words.Split(param.Name), "-")+"-", withDashes(short)+"-") &&
			(parts == "" || !strings.Contains(param.Name, ".")) {
			fitting = append(fitting, all[i])
		}
	}
	switch {
	case len(fitting) == 1:
		p.note("--%s was taken as %s", name, fitting[0]+parts)
		return FindField(p.tool, p.tool.Params[slices.Index(all, fitting[0])].Name+parts)
	case len(fitting) > 1:
		return nil, fmt.Errorf("--%s could be %s", short, strings.Join(fitting, " or "))
	case takesAny:
		p.note("--%s is not a named parameter, so it goes to **kwargs as text", name)
		return new(fieldOf(p.tool, spec.Param{Name: strings.ReplaceAll(name, "-", "_")})), nil
	}
	negated, _ := FindField(p.tool, strings.TrimPrefix(name, "no-"))
	if negated != nil && isBoolean(negated.Schema) {
		return nil, fmt.Errorf("unknown flag --%s; write %s=false", name, schematext.FlagName(negated.Param))
	}
	for _, param := range p.tool.Params {
		for _, field := range Fields(p.tool, param)[1:] {
			if field.key() == strings.ReplaceAll(name, "-", "_") {
				return nil, fmt.Errorf("unknown flag --%s; did you mean %s?", name, schematext.FlagName(field.Param))
			}
		}
	}
	if !p.onlyTool {
		p.ours.VisitAll(func(flag *pflag.Flag) { all = append(all, "--"+flag.Name) })
	}
	if nearest := words.Nearest("--"+name, all); nearest != "" {
		return nil, fmt.Errorf("unknown flag --%s; did you mean %s?", name, nearest)
	}
	if nearest := words.Nearest("--"+short, all[:len(p.tool.Params)]); nearest != "" {
		return nil, fmt.Errorf("unknown flag --%s; did you mean %s?", name, nearest+parts)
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

func (p *parser) set(field Field, text string) error {
	flag := schematext.FlagName(field.Param)
	if field.lookalike != "" {
		p.note("%s is not in the schema, which takes other keys too; did you mean %s?", flag, field.lookalike)
	}
	value, ok := ParseValue(field.Schema, text)
	if !ok {
		return fmt.Errorf("%s must be %s, not %q", flag, schematext.Expected(field.Schema), text)
	}
	i := slices.IndexFunc(p.assignments, func(a assignment) bool { return slices.Equal(a.path, field.path) })
	switch {
	case i < 0:
		p.assignments = append(p.assignments, assignment{field, value})
	case HasType(field.Schema, "array"):
		p.assignments[i].value = append(asList(p.assignments[i].value), asList(value)...)
	default:
		return fmt.Errorf("%s is given twice, and takes one value", flag)
	}
	return nil
}

func asList(value any) []any {
	if list, ok := value.([]any); ok {
		return list
	}
	return []any{value}
}
