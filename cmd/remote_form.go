package cmd

import (
	"cmp"
	"context"
	"encoding/json"
	"errors"
	"strings"

	"github.com/charmbracelet/huh"

	"toolkit/internal/base/console"
	"toolkit/internal/data/jsondata"
	"toolkit/internal/data/secrets"
	"toolkit/internal/exec/mcpclient"
)

// askInForm shows a server's question on the terminal, filled in with the texts.
func (a *app) askInForm(ctx context.Context, question mcpclient.Question, texts map[string]string) mcpclient.Answer {
	a.err.Styled(console.Bold, "The server %s asks:\n", a.remote.client.Target)
	a.err.Printf("%s\n", question.Message)
	var controls []huh.Field
	readers := map[string]func() string{}
	for _, field := range question.Fields {
		control, read := controlOf(field, texts[field.Name])
		controls, readers[field.Name] = append(controls, control), read
	}
	isAccepted := false
	controls = append(controls, huh.NewConfirm().Affirmative("Accept").Negative("Decline").Value(&isAccepted))
	if err := a.askUntil(ctx, controls...); err != nil {
		return mcpclient.Answer{Action: mcpclient.Cancel}
	} else if !isAccepted {
		return mcpclient.Answer{Action: mcpclient.Decline}
	}
	typed := map[string]string{}
	for name, read := range readers {
		if text := read(); text != "" {
			typed[name] = text
		}
	}
	values, _ := valuesOf(question, typed) // Each control has checked its own.
	return mcpclient.Answer{Action: mcpclient.Accept, Values: values}
}

// controlOf also gives a function that reads the control as a flag's text, where "" leaves the field out.
func controlOf(field mcpclient.Field, text string) (control huh.Field, read func() string) {
	title := console.Escape(cmp.Or(field.Schema.Text("title"), field.Name))
	description := console.Escape(field.Schema.Text("description"))
	check := func(text string) (err error) {
		if text != "" {
			_, err = field.Parse(text)
		} else if field.Required {
			err = errors.New("this is required; Esc cancels the question")
		}
		return err
	}
	var options []huh.Option[string]
	for _, choice := range field.Choices {
		options = append(options, huh.NewOption(console.Escape(cmp.Or(field.Titles[choice], choice)), choice))
	}
	kind := field.Schema.Text("type")
	if kind == "boolean" {
		options = []huh.Option[string]{huh.NewOption("No", "false"), huh.NewOption("Yes", "true")}
	}
	switch {
	case kind == "array" && len(options) > 0:
		var chosen []string
		if json.Unmarshal([]byte(text), &chosen) != nil {
			chosen = strings.Fields(text)
		}
		asText := func(chosen []string) string {
			if len(chosen) == 0 && !field.Required && text == "" {
				return ""
			}
			return string(jsondata.Encode(append([]string{}, chosen...)))
		}
		return huh.NewMultiSelect[string]().Title(title).Description(description).Value(&chosen).Options(options...).
			Validate(func(chosen []string) error { return check(asText(chosen)) }), func() string { return asText(chosen) }
	case len(options) > 0:
		if !field.Required && text == "" {
			options = append([]huh.Option[string]{huh.NewOption("(no answer)", "")}, options...)
		}
		control = huh.NewSelect[string]().Title(title).Description(description).Value(&text).Options(options...)
	case secrets.IsSecretKey(field.Name):
		control = huh.NewInput().Title(title).Description(description).Value(&text).Validate(check).
			EchoMode(huh.EchoModePassword)
	default:
		control = huh.NewInput().Title(title).Description(description).Value(&text).Validate(check)
	}
	return control, func() string { return text }
}
