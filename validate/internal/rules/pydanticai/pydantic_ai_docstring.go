package pydanticai

import (
	"slices"

	"toolkit/internal/framework/pydanticai"
	"toolkit/internal/python"
	"toolkit/internal/python/docstring"
	"toolkit/spec"
	"toolkit/validate/internal/astutil"
	"toolkit/validate/internal/lint"
)

// Docstring is for https://github.com/pydantic/pydantic-ai/issues/59.
var Docstring = &lint.Rule{
	Name: "pydantic-ai-docstring", Severity: lint.Error,
	Finds: "A docstring that `require_parameter_descriptions=True` refuses, or a `docstring_format` that does not " +
		"exist; a warning for a parameter that is described where Pydantic AI does not look",
	Cost: "Importing the file fails.",
	Fix:  "after the description, leave an empty line and write Args:, with an indented line for each parameter",
	Example: example(`
-@agent.tool(retries=2, docstring_format="rst")
+@agent.tool(retries=2)`),
	Check: eachFunction(checkDocstring),
}

func checkDocstring(p *lint.Pass, t *lint.Tool) {
	doc, isKnown := t.Entry.Doc()
	if !isKnown || t.Input == nil || !t.Input.OfFunction || t.Wrappers.Replaced {
		return
	}
	given, _ := t.Options.Get(-1, "docstring_format")
	style, isText := given.(string)
	if isText && style != "auto" && docstring.Styles[style] == nil && doc != "" {
		p.Report(t.Location, t, "%q is not a docstring_format", style).WithAdvice("write google, numpy, sphinx or auto")
		return
	}
	if isRequired, _ := t.Options.Get(-1, "require_parameter_descriptions"); isRequired == true {
		parsed := pydanticai.Dialect(style, false)(doc)
		var missing []string
		for _, param := range astutil.OwnParams(t.Entry) {
			if !slices.Contains(t.Injected, param.Name) && !slices.Contains(parsed.Names, param.Name) {
				missing = append(missing, param.Name)
			}
		}
		if len(missing) > 0 {
			p.Report(t.DescriptionAt, t, "the docstring of %s must describe %s", t.Name, lint.FirstFew(missing))
			return
		}
	}
	checkLost(p, t, style)
}

// checkLost finds the parameters that the author has described, and the schema does not.
func checkLost(p *lint.Pass, t *lint.Tool, style string) {
	properties, _ := t.Sent().Schema.Get("properties").(spec.Object)
	// A class's docstring is sent whole, with what it says of its fields.
	var inClassDocstring []string
	if class := t.Input.Class; class != nil && python.Docstring(class.Def.Body) != nil {
		inClassDocstring = docstring.Parse(python.Docstring(class.Def.Body).Value).Names
	}
	var lost []spec.Param
	var names []string
	for _, param := range t.Params {
		sent, isSent := properties.Get(param.Name).(spec.Object)
		if isSent && param.Schema.Text("description") != "" && sent.Text("description") == "" &&
			!param.DescriptionUnknown && !slices.Contains(inClassDocstring, param.Name) {
			lost = append(lost, param)
			names = append(names, param.Name)
		}
	}
	if len(lost) == 0 {
		return
	}
	finding := p.Report(lost[0].Location, t, "the schema of %s lacks what you wrote of %s", t.Name, lint.FirstFew(names)).
		Downgrade(lint.Warning).WithCost("A model looks there for a parameter's meaning and format.")
	switch {
	case t.Input.Class != nil || t.Field(names[0]).Type.Prose != "":
		finding.WithAdvice(`describe it with Field(description="...")`)
	case style != "" && style != "auto":
		finding.WithAdvice("lay the docstring out in the %s style, or remove docstring_format", style)
	}
}
