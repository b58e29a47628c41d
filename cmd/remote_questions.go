package cmd

import (
	"cmp"
	"context"
	"fmt"
	"maps"
	"slices"
	"strings"

	"github.com/spf13/pflag"

	"toolkit/internal/base/fault"
	"toolkit/internal/base/shell"
	"toolkit/internal/base/words"
	"toolkit/internal/data/schematext"
	"toolkit/internal/exec/mcpclient"
	"toolkit/internal/tool/toolargs"
)

// answerOptions say how to answer what a server asks during a call.
type answerOptions struct {
	assignments []string
	accept      bool
	// given is what the assignments hold, and used has the fields of it that were asked for.
	given map[string]string
	used  map[string]bool
	// notes tell of each answer that the user did not give in a form.
	notes []string
}

// answerFlags mean nothing without --mcp. Unlike remoteFlags, they may follow a tool's name.
var answerFlags = []string{"answer", "accept"}

func (o *answerOptions) addFlags(flags *pflag.FlagSet) {
	flags.StringArrayVar(&o.assignments, "answer", nil,
		"with --mcp, accept the server's question that has this field, as `FIELD=VALUE`")
	flags.BoolVar(&o.accept, "accept", false, "with --mcp, accept each of the server's questions, with its defaults")
	for _, name := range answerFlags {
		_ = flags.SetAnnotation(name, toolargs.Yields, nil)
	}
}

func (o *answerOptions) prepare() (err error) {
	o.used = map[string]bool{}
	if o.given, err = parseAssignments(o.assignments); err != nil {
		return fault.New(fault.Usage, "--answer takes FIELD=VALUE, as in --answer confirm=true")
	}
	return nil
}

// allNotes adds the answers for which there was no question.
func (o *answerOptions) allNotes() []string {
	notes := o.notes
	for _, name := range slices.Sorted(maps.Keys(o.given)) {
		if !o.used[name] {
			notes = append(notes, fmt.Sprintf("--answer %s was not used, since the server did not ask for it", name))
		}
	}
	return notes
}

// answerQuestion accepts only what the user has accepted, with a flag or in a form.
func (a *app) answerQuestion(ctx context.Context, question mcpclient.Question) mcpclient.Answer {
	o := &a.remote.answers
	isAccepted := o.accept
	texts := map[string]string{}
	for _, field := range question.Fields {
		if text, isGiven := o.given[field.Name]; isGiven {
			texts[field.Name], o.used[field.Name], isAccepted = text, true, true
		} else if text, hasDefault := field.Default(); hasDefault {
			texts[field.Name] = text
		}
	}
	values, problems := valuesOf(question, texts)
	asked := fmt.Sprintf("the server asked %.500q", words.OneLine(question.Message))
	switch {
	case isAccepted && len(problems) == 0:
		o.notes = append(o.notes, asked+", which was accepted"+a.showAnswers(question, texts))
		return mcpclient.Answer{Action: mcpclient.Accept, Values: values}
	case a.canAsk():
		return a.askInForm(ctx, question, texts)
	case isAccepted:
		asked += ", which was cancelled: " + a.remote.client.Target.Hide(strings.Join(problems, "; "))
	default:
		asked += ", which was cancelled, since there is no terminal to ask on"
	}
	o.notes = append(o.notes, asked+"\nTo accept it, add: "+flagsToAccept(question))
	return mcpclient.Answer{Action: mcpclient.Cancel}
}

func valuesOf(question mcpclient.Question, texts map[string]string) (values map[string]any, problems []string) {
	values = map[string]any{}
	for _, field := range question.Fields {
		text, isGiven := texts[field.Name]
		value, err := field.Parse(text)
		switch {
		case !isGiven && field.Required:
			problems = append(problems, field.Name+" is required")
		case isGiven && err != nil && isSecretSetting(field.Name, text):
			problems = append(problems, field.Name+" must be "+schematext.Expected(field.Schema))
		case isGiven && err != nil:
			problems = append(problems, err.Error())
		case isGiven:
			values[field.Name] = value
		}
	}
	return values, problems
}

func (a *app) showAnswers(question mcpclient.Question, texts map[string]string) string {
	var shown []string
	for _, field := range question.Fields {
		if text, isGiven := texts[field.Name]; isGiven {
			shown = append(shown, a.remote.showAssignment(field.Name, text))
		}
	}
	if len(shown) == 0 {
		return ""
	}
	return " with " + strings.Join(shown, ", ")
}

func flagsToAccept(question mcpclient.Question) string {
	var required, optional []string
	for _, field := range question.Fields {
		kind := strings.ToUpper(schematext.Type(field.Schema))
		assignment := field.Name + "=" + cmp.Or(strings.Join(field.Choices, "|"), kind)
		if _, hasDefault := field.Default(); field.Required && !hasDefault {
			required = append(required, "--answer "+shell.Quote(assignment))
		} else {
			optional = append(optional, " [--answer "+shell.Quote(assignment)+"]")
		}
	}
	return cmp.Or(strings.Join(required, " "), "--accept") + strings.Join(optional, "")
}
