package testsuite

import (
	"context"
	"fmt"
	"maps"
	"slices"
	"strings"
	"unicode/utf8"

	"toolkit/internal/base/words"
	"toolkit/internal/data/schematext"
	"toolkit/internal/exec"
	"toolkit/internal/framework/catalog"
	"toolkit/spec"
)

const (
	// defaultBudget is about 5,000 tokens of English.
	defaultBudget = 20_000
	// maxBroadQueries keeps a tool with many parameters to a few drills' worth of time.
	maxBroadQueries = 20
	outputSize      = "output-size"

	queryWords = "q query search find lookup grep term terms keyword keywords filter pattern regex glob phrase " +
		"substring prefix contains containing match matches matching needle list whose"
)

// warnOfSize takes a situation that completes "when ...", or "".
func (r *run) warnOfSize(s *testedTool, result *exec.Result, situation string) {
	limit, cost := defaultBudget, "That crowds out the rest of a model's context."
	if r.tree.Manifest != nil && r.tree.Manifest.OutputBudget > 0 {
		limit = r.tree.Manifest.OutputBudget
	} else if f := catalog.Of(s.Tool); f.Output.Limit > 0 {
		limit, cost = f.Output.Limit, f.Output.Cost
	}
	length := utf8.RuneCountInString(result.Evidence.Text)
	if length <= limit || !result.Evidence.Built || situation != "" && r.exempts(s.Tool, broadQuery, "") {
		return
	}
	opening, advice := r.at(s.Location), "Return less"
	if situation != "" {
		opening, advice = opening+"when "+situation+", ", "Cap the results and say that there are more"
	}
	r.warn(s.Name, outputSize, "%sits output is too large: %d characters, and the limit is %d\n"+
		"%s %s, or set test.output_budget in toolkit.yaml.", opening, length, limit, cost, advice)
}

// tryBroadQueries asks for as much as a model might. Only the size of each result is judged.
func (r *run) tryBroadQueries(ctx context.Context, s *testedTool) error {
	for _, a := range r.broadQueries(s) {
		if r.warned[Remark{Tool: s.Name, Name: outputSize}] || r.exempts(s.Tool, broadQuery, "") {
			break
		}
		r.begin(s.Name + ": " + broadQuery)
		result, err := r.callHarmlessly(ctx, s, a.request)
		if err != nil {
			return err
		}
		if result != nil && exec.WasAnswered(result) {
			r.warnOfSize(s, result, a.situation)
		}
	}
	return nil
}

// broadQueries leaves out the calls that a case or another drill makes.
func (r *run) broadQueries(s *testedTool) (attempts []attempt) {
	seen := map[string]bool{}
	for _, b := range s.baseCalls {
		seen[jsonText(b.request.Arguments)] = true
	}
	for _, d := range s.plannedDrills() {
		for _, a := range d.attempts {
			seen[jsonText(a.request.Arguments)] = true
		}
	}
	for i := range s.baseCalls {
		b := &s.baseCalls[i]
		add := func(arguments map[string]any) {
			text := jsonText(arguments)
			if !seen[text] && len(attempts) < maxBroadQueries {
				seen[text] = true
				a := b.attempt("the model sends " + clip(text, 0))
				a.request.Arguments = arguments
				attempts = append(attempts, a)
			}
		}
		required := map[string]any{}
		for _, param := range s.params {
			if value, isGiven := b.request.Arguments[param.Name]; isGiven && param.Required {
				required[param.Name] = value
			}
		}
		add(required)
		// Filters narrow each other, so they are opened together, and then one at a time.
		widest := maps.Clone(required)
		var singly []map[string]any
		for _, param := range s.params {
			for position, value := range r.broadValues(s, param) {
				if position == 0 {
					widest[param.Name] = value
				}
				singly = append(singly, withEntry(required, param.Name, value))
			}
		}
		add(widest)
		for _, arguments := range singly {
			add(arguments)
		}
	}
	return attempts
}

// broadValues lists the values of a parameter that may select everything, the likeliest first.
func (r *run) broadValues(s *testedTool, param spec.Param) (values []any) {
	summary, _, _ := strings.Cut(s.Description, ".")
	purpose := words.Split(s.Name + " " + summary + " " + param.Schema.Text("description"))
	isQuery := hasWord(words.Split(param.Name), queryWords) ||
		param.Required && (r.DrillAll || hasWord(purpose, queryWords))
	fallback := param.Schema.Get("default")
	isOpenByDefault := !param.Required && (fallback == nil || fallback == "")
	for _, schema := range schematext.Alternatives(param.Schema) {
		choices := schematext.Enum(schema)
		switch {
		case len(choices) > 0:
			values = append(values, slices.DeleteFunc(slices.Clone(choices), func(choice any) bool {
				return !slices.Contains([]string{"all", "any", "*", ""}, strings.ToLower(fmt.Sprint(choice)))
			})...)
		case schema.Text("type") == "string" && isQuery:
			// The wildcards of globs, SQL and regular expressions, and the commonest letters that it allows.
			letters := []string{"e", "er", "the"}[int(min(max(schematext.Bound(schema, "minLength", 1), 1), 3))-1]
			values = append(values, "", "*", "%", ".*", letters)
		case isOpenByDefault:
		case schema.Text("type") == "string":
			values = append(values, "")
		case schema.Text("type") == "array":
			values = append(values, []any{})
		}
	}
	return values
}
