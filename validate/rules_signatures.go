package validate

import (
	"cmp"
	"encoding/json"
	"slices"
	"strings"

	"toolkit/internal/base/words"
	"toolkit/internal/framework"
	"toolkit/internal/python"
	"toolkit/internal/python/hints"
	"toolkit/internal/python/syntax"
	"toolkit/spec"
)

// hasSeparateSchema reports whether the schema is written apart from a function that gets the arguments as they are.
func (t *tool) hasSeparateSchema() bool {
	if t.Entry == nil || lacksSelf(t.Entry) || t.WrittenAt == nil && (t.Input == nil || t.Input.OfFunction) ||
		t.Contract != nil && t.Object.Method(t.Contract.Caller) != nil {
		return false
	}
	return !slices.ContainsFunc(t.Entry.Def.Decorators, func(decorator syntax.Expr) bool {
		return !slices.Contains([]string{"staticmethod", "classmethod", "override", "tool"},
			syntax.LastName(framework.Uncalled(decorator)))
	})
}

// argumentName is the keyword under which a parameter reaches the function.
func (t *tool) argumentName(param spec.Param) string {
	if field := t.field(param.Name); field != nil {
		return cmp.Or(field.Aliased, param.Name)
	}
	return param.Name
}

// fillsDefaults reports whether the function gets the schema's default for what a model leaves out.
func (t *tool) fillsDefaults() bool {
	return t.WrittenAt == nil && (t.Contract == nil || t.Contract.FillsDefaults)
}

var parameterMismatch = &rule{
	name: "parameter-mismatch", severity: Error,
	finds: "A schema and a function that disagree on the parameters; a warning if only calls that omit " +
		"an optional one fail",
	cost: "The call fails with a TypeError.",
	fix:  "give the schema and the function the same parameters",
	check: func(p *pass) {
		for _, t := range p.tools {
			if t.hasSeparateSchema() && (t.WrittenAt == nil || t.InputSchema.Get("properties") != nil) {
				compareWithSignature(p, t)
			}
		}
	},
}

func compareWithSignature(p *pass, t *tool) {
	function, module, params := t.Entry.Def.Name.ID, t.Entry.Scope.Module, ownParams(t.Entry)
	takesAny := slices.ContainsFunc(params, func(param *syntax.Param) bool { return param.Kind == syntax.VarKeyword })
	var unfilled []string
	for _, own := range params {
		i := slices.IndexFunc(t.Params, func(param spec.Param) bool { return t.argumentName(param) == own.Name })
		switch {
		case isStarred(own):
		case i < 0:
			unfilled = append(unfilled, own.Name)
		case !t.Params[i].Required && own.Default == nil && !t.fillsDefaults() &&
			(t.WrittenAt == nil || t.knows("input_schema")):
			finding := p.foundIn(module, own, t, "%s is optional in the schema of %s, but has no default in %s", own.Name,
				t.Name, function).
				lower(Warning, true).costs("A call that leaves it out fails, since the schema's default is not passed.")
			finding.advise("give %s its default in %s too, or make it required", own.Name, function)
		}
	}
	for _, param := range t.Params {
		if name := t.argumentName(param); paramOf(t.Entry, name) == nil && !takesAny {
			finding := p.found(param.Location, t, "the schema of %s has %s, which %s does not take", t.Name, name, function)
			if meant := words.Nearest(name, unfilled); meant != "" {
				finding.advise("%s takes %s; use one name in both", function, meant)
				unfilled = slices.DeleteFunc(unfilled, func(other string) bool { return other == meant })
			}
		}
	}
	if takesAny && t.knows("input_schema") && !slices.Contains(t.Overridable, "input_schema") {
		checkKeywordReads(p, t, params[len(params)-1].Name)
	}
	for _, name := range unfilled {
		whole := t.knows("input_schema") || t.Input != nil && !t.Input.Incomplete && !slices.Contains(t.Overridable,
			"input_schema") &&
			t.Object != nil && !t.Object.Attribute("args_schema").Uncertain
		if own := paramOf(t.Entry, name); own.Default == nil && whole && !slices.Contains(t.of.ReservedParams, name) &&
			!slices.Contains(t.Injected, name) {
			p.foundIn(module, own, t, "%s needs %s, which is not in the schema of %s", function, name, t.Name)
		}
	}
}

// checkKeywordReads finds kwargs["name"] for a name that no model is told of.
func checkKeywordReads(p *pass, t *tool, keywords string) {
	module := t.Entry.Scope.Module
	text := textOf(module, t.Entry.Def)
	syntax.WalkAll(t.Entry.Def.Body, func(node syntax.Node) bool {
		if item, ok := node.(*syntax.Subscript); ok && textOf(module, item.Value) == keywords {
			// A key that is written twice is probably tested or set first.
			if key, ok := item.Index.(*syntax.Str); ok && strings.Count(text, textOf(module, key)) == 1 &&
				!strings.Contains(text[:item.Start-t.Entry.Def.Start], keywords+".update") &&
				!strings.HasPrefix(module.File.Text[item.End:], " = ") && !slices.ContainsFunc(t.Params,
				func(param spec.Param) bool { return t.argumentName(param) == key.Value }) {
				p.foundIn(module, item, t, "%s is not in the schema of %s", key.Value, t.Name).costs(
					"The call fails with a KeyError.")
			}
		}
		return true
	})
}

var parameterDefault = &rule{
	name: "parameter-default", severity: Warning,
	finds: "A default in the schema that differs from the function's",
	cost:  "The model is told of one value, and the tool uses the other.",
	fix:   "use one value in both",
	check: eachParam(func(p *pass, t *tool, param spec.Param) {
		stated, hasDefault := param.Schema.Lookup("default")
		if !hasDefault || !t.hasSeparateSchema() || param.Required {
			return
		}
		own := paramOf(t.Entry, t.argumentName(param))
		if own == nil || own.Default == nil {
			return
		}
		value := t.Entry.Scope.Eval(own.Default)
		data, known := new(hints.Reader).Data(value)
		inSchema, _ := json.Marshal(stated)
		inFunction, _ := json.Marshal(data)
		if known && (value != python.None{} || !t.fillsDefaults() && !fillsIn(t.Entry, own)) &&
			string(inSchema) != string(inFunction) && (stated != nil || t.fillsDefaults()) {
			finding := p.foundIn(t.Entry.Scope.Module, own.Default, t,
				"%s defaults to %.40s here, and to %.40s in the schema of %s", own.Name, inFunction, inSchema, t.Name)
			if t.fillsDefaults() {
				finding.costs("The schema's default is always passed, so this one is never used.")
			}
		}
	}),
}

// fillsIn reports whether a function tests a parameter, as it must if None stands for a default of its own.
func fillsIn(function *python.Function, param *syntax.Param) (tests bool) {
	syntax.WalkAll(function.Def.Body, func(node syntax.Node) bool {
		var condition syntax.Expr
		switch n := node.(type) {
		case *syntax.If:
			condition = n.Test
		case *syntax.IfExp:
			condition = n.Test
		case *syntax.BoolOp:
			condition = n
		case *syntax.Call:
			// Or it hands the value to a method of its own, which may.
			if method, ok := n.Func.(*syntax.Attribute); ok && syntax.LastName(method.Value) == "self" {
				condition = n
			}
		}
		tests = tests || condition != nil && strings.Contains(textOf(function.Scope.Module, condition), param.Name)
		return !tests
	})
	return tests
}
