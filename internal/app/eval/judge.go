package eval

import (
	"cmp"
	"fmt"
	"maps"
	"slices"
	"strings"

	"toolkit/internal/app/offer"
	"toolkit/internal/base/fault"
	"toolkit/internal/data/jsondata"
	"toolkit/internal/tool/toolargs"
	"toolkit/internal/tool/toolname"
	"toolkit/spec"
)

// expectation is an eval with its tool, which is nil for none.
type expectation struct {
	spec.Eval
	offer *offer.Offer
}

// expectationOf refuses an eval that no model could pass.
func (a *Agent) expectationOf(e spec.Eval) (expectation, error) {
	expected := expectation{Eval: e}
	if e.Tool == "" {
		return expected, nil
	}
	tool, err := toolname.FindReference(a.Tree.Tools, e.Tool)
	if err != nil && strings.EqualFold(e.Tool, "none") {
		return expected, fmt.Errorf("there is no tool %q; to expect none, write tool: null", e.Tool)
	} else if err != nil {
		return expected, err
	}
	i := slices.IndexFunc(a.offers, func(o *offer.Offer) bool { return o.Source.Tool == tool })
	if i < 0 {
		return expected, fmt.Errorf("nothing registers %s, so no model is offered it\nSee: toolkit lint", tool.Name)
	}
	expected.offer = a.offers[i]
	var names []string
	for _, param := range expected.offer.Tool.Params {
		names = append(names, param.Name)
	}
	for _, argument := range e.Args {
		if !slices.Contains(names, argument.Key) && expected.offer.Tool.InputSchema.Get("additionalProperties") != true {
			return expected,
				fmt.Errorf("%s has no parameter %q\nIts parameters are: %s", tool.Name, argument.Key, strings.Join(names, ", "))
		} else if problem := scalarProblem(expected.offer.Tool, argument); problem != "" {
			return expected, fault.New(fault.Manifest,
				"in args, %s\nPut quotes around text that looks like a number, and write true or false for a switch.", problem)
		}
	}
	return expected, nil
}

// scalarProblem passes over objects and lists, which may be only a part of a valid one.
func scalarProblem(tool *spec.Tool, argument spec.Member) string {
	i := slices.IndexFunc(tool.Params, func(param spec.Param) bool { return param.Name == argument.Key })
	switch argument.Value.(type) {
	case spec.Object, []any:
		return ""
	}
	if i < 0 {
		return ""
	}
	return toolargs.Problem(tool, tool.Params[i], argument.Value)
}

// warning says how a call that passes breaks the tool's schema, or is "". Its framework may yet accept that.
func (e expectation) warning(t turn) string {
	for _, r := range t.requests {
		if r.offer != nil && r.offer == e.offer && e.compare(r) == "" {
			return schemaProblem(r)
		}
	}
	return ""
}

func nameOf(o *offer.Offer) *string {
	if o == nil {
		return nil
	}
	return &o.Tool.Name
}

// judge gives "" for a pass. Among parallel calls, one right one is enough. It also names what was chosen instead,
// where nil is no tool.
func (e expectation) judge(t turn) (problem string, instead []*string) {
	if t.problem != "" {
		return t.problem, nil
	}
	var chosen []string
	for _, r := range t.requests {
		if r.offer != nil && r.offer == e.offer {
			wrong := e.compare(r)
			if wrong == "" {
				return "", nil
			}
			problem = cmp.Or(problem, wrong)
		}
		name, shown := r.name, fmt.Sprintf("%.100q, which does not exist", r.name)
		if r.offer != nil {
			name, shown = r.offer.Tool.Name, r.offer.Tool.Name
		}
		if !slices.Contains(chosen, shown) {
			chosen, instead = append(chosen, shown), append(instead, &name)
		}
	}
	switch {
	case problem != "":
		return problem, nil
	case len(chosen) > 0:
		return "chose " + strings.Join(chosen, " and "), instead
	case e.offer != nil:
		return "chose no tool", []*string{nil}
	}
	return "", nil
}

// compare counts a parameter that the model left out as having its default.
func (e expectation) compare(r request) string {
	if r.malformed != "" {
		return "its arguments " + r.malformed
	}
	arguments := maps.Clone(r.arguments)
	for _, param := range e.offer.Tool.Params {
		if _, given := arguments[param.Name]; !given {
			if value, has := param.Schema.Lookup("default"); has {
				arguments[param.Name] = value
			}
		}
	}
	want, _ := jsondata.Decode(jsondata.Encode(e.Args))
	got, _ := jsondata.Decode(jsondata.Encode(arguments))
	switch difference := jsondata.Subset(want, got); {
	case difference == nil:
		return ""
	case difference.Missing:
		return fmt.Sprintf("%s was left out, and should be %.200s", strings.TrimPrefix(difference.Path, "."),
			jsondata.Encode(difference.Want))
	default:
		return fmt.Sprintf("%s was %.200s, not %.200s", strings.TrimPrefix(difference.Path, "."),
			jsondata.Encode(difference.Got), jsondata.Encode(difference.Want))
	}
}
