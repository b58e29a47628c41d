package llamaindex

import (
	"cmp"
	"regexp"
	"slices"
	"strings"

	"toolkit/internal/framework"
	"toolkit/internal/framework/functiontools"
	"toolkit/internal/python"
	"toolkit/internal/python/docstring"
	"toolkit/internal/python/hints"
)

var schemaWriter = functiontools.Pydantic{Fields: []functiontools.FieldEdit{rebuildFields}, References: true}

// send opens a description that comes from a docstring with the function's signature.
func send(r *functiontools.Reading) framework.Sent {
	sent := schemaWriter.Send(r)
	sent.Name = notInName.ReplaceAllString(sent.Name, "_")
	if r.Entry == nil || r.Use.Option("description") != nil || slices.Contains(r.Unresolved, "description") {
		return sent
	}
	printer := &printer{scope: r.Entry.Scope}
	sent.Description = strings.TrimSpace(r.ModelName + printer.signature(r) + "\n" + r.Docstring)
	if printer.inexact != nil {
		sent.Version = "LlamaIndex, except that the signature has Python's own spelling of " +
			strings.Join(printer.inexact, ", ")
	}
	return sent
}

// notInName finds what is replaced in the name that is sent. The agent still looks the tool up by its own name.
var notInName = regexp.MustCompile(`[^a-zA-Z0-9_-]`)

// paramPatterns find a parameter and its text in the Sphinx, Google and Javadoc styles. Google's needs the type.
var paramPatterns = []*regexp.Regexp{
	regexp.MustCompile(`:param (\w+): (.+)`),
	regexp.MustCompile(`(?m)^\s*(\w+)\s*\(.*?\):\s*(.+)$`),
	regexp.MustCompile(`@param (\w+)\s+(.+)`),
}

// readDocstring keeps the whole docstring as the description. A parameter gets the first line of its first entry.
func readDocstring(written string) docstring.Doc {
	doc := docstring.Cleaned(written)
	doc.Params = map[string]string{}
	for _, pattern := range paramPatterns {
		for _, match := range pattern.FindAllStringSubmatch(written, -1) {
			doc.Params[match[1]] = cmp.Or(doc.Params[match[1]], strings.TrimSpace(match[2]))
		}
	}
	return doc
}

// rebuildFields follows LlamaIndex as it makes a model of a signature. It takes Annotated off each hint, and keeps only
// the description and the extra keywords of the first item after the type.
func rebuildFields(r *functiontools.Reading, model *hints.Record) {
	model.Extra = ""
	if !model.OfFunction {
		return
	}
	scope := r.Entry.Scope
	for _, param := range r.Entry.Def.Params {
		i := slices.IndexFunc(model.Fields, func(field hints.Field) bool { return field.At == param.Span })
		if i < 0 {
			continue
		}
		field := &model.Fields[i]
		description := r.Parsed.Params[param.Name]
		if name, args := hints.Generic(scope, scope.Eval(param.Annotation)); name == "Annotated" && len(args) > 1 {
			annotated := field.Type.Details
			field.Type = new(hints.Reader).Type(scope, args[0])
			extra := args[1]
			if _, call, callScope := python.CallOf(extra); isField(extra) {
				extra = callScope.Eval(call.Keyword("description"))
				field.Type.Extra = annotated.Extra
			}
			if text, isText := extra.(string); isText {
				description = text
			}
			field.DescriptionUnknown = field.DescriptionUnknown || annotated.DescriptionUnknown
		}
		field.Description = cmp.Or(field.Description, description)
		if !isField(scope.Eval(param.Default)) {
			field.Name = param.Name
		}
		if param.Default == nil {
			field.Required, field.HasDefault = true, false
		}
	}
}

func isField(value python.Value) bool {
	callee, _, _ := python.CallOf(value)
	return hints.IsField(callee)
}
