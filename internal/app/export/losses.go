package export

import (
	"fmt"
	"slices"
	"strings"

	"toolkit/internal/framework/catalog"
	"toolkit/internal/python/hints"
	"toolkit/spec"
)

// losses are the things that a framework cannot express, in the order in which they were met.
type losses []loss

// loss is a sentence, and the tools or parameters that it is true of.
type loss struct {
	sentence string
	places   []string
}

func (p *plan) lose(place, format string, args ...any) {
	sentence := fmt.Sprintf(format, args...)
	i := slices.IndexFunc(p.losses, func(l loss) bool { return l.sentence == sentence })
	if i < 0 {
		p.losses = append(p.losses, loss{sentence, []string{place}})
	} else if !slices.Contains(p.losses[i].places, place) {
		p.losses[i].places = append(p.losses[i].places, place)
	}
}

func (all losses) notes() (notes []string) {
	const most = 12
	for _, l := range all {
		listed := strings.Join(l.places[:min(len(l.places), most)], ", ")
		if len(l.places) > most {
			listed += fmt.Sprintf(" and %d more", len(l.places)-most)
		}
		notes = append(notes, l.sentence+": "+listed)
	}
	return notes
}

func (p *plan) noteGeneralLosses(w *wrapper) {
	if w.Effect != "" && !p.hasEffects {
		p.lose(w.Name+" ("+w.Effect+")", "%s has no way to mark an effect", p.Title)
	}
	if own := catalog.Of(w.source.Tool); own.Hosted {
		p.lose(w.Name, "the wrapper calls only the function, so no hook, middleware or approval of %s applies", own.Title)
	}
	if slices.Contains(w.source.Unresolved, "input_schema") {
		p.lose(w.Name, "a part of the schema is computed or comes from a package, so the model is not told of that part")
	}
	if slices.Contains(w.source.Unresolved, "description") {
		p.lose(w.Name, "the description is computed, so the wrapper does not have it")
	}
	for _, place := range p.lostNulls(w.Schema) {
		p.lose(w.Name+"."+place[0], "%s cannot tell null from a value that is left out, so null leaves the default and "+
			"never arrives as None", p.Title)
	}
	if p.CleanName != nil && p.CleanName(w.Name) != w.Name {
		p.lose(w.Name+" as "+p.CleanName(w.Name), "%s changes a name before it sends it", p.Title)
	}
}

func (p *plan) loseKwargs(w *wrapper) {
	if allowsMore(w.Schema) {
		p.lose(w.Name, "%s has no way to offer the further arguments of **kwargs", p.Title)
	}
}

func propertiesOf(schema spec.Object) spec.Object {
	properties, _ := schema.Get("properties").(spec.Object)
	return properties
}

// loseWhere notes a loss for each parameter that has such a schema anywhere in it.
func (p *plan) loseWhere(w *wrapper, isLost func(spec.Object) bool, format string) {
	for _, param := range w.source.Params {
		hints.Rewrite(param.Schema, func(_ string, schema spec.Object) (spec.Object, bool) {
			if isLost(schema) {
				p.lose(w.Name+"."+param.Name, format, p.Title)
			}
			if schema.Get("prefixItems") != nil {
				schema = schema.Without("items") // A tuple's is empty, and says nothing.
			}
			return schema, true
		})
	}
}

func hasKeyword(keyword string) func(spec.Object) bool {
	return func(schema spec.Object) bool { return schema.Get(keyword) != nil }
}

func isUntyped(schema spec.Object) bool {
	return !slices.ContainsFunc([]string{"type", "anyOf", "enum", "$ref"},
		func(keyword string) bool { return schema.Get(keyword) != nil })
}

func isOpenObject(schema spec.Object) bool {
	return schema.Text("type") == "object" && schema.Get("properties") == nil
}
