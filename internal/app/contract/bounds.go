package contract

import (
	"cmp"
	"math/big"
	"slices"
	"strings"

	"toolkit/internal/data/jsondata"
	"toolkit/spec"
)

// limit is a minimum or maximum, and the keywords that set it. Its sign is 1 if a larger value is stricter, else -1.
type limit struct {
	name, inclusive, exclusive string
	sign                       int
	types                      string
}

var limits = []limit{
	{"minimum", "minimum", "exclusiveMinimum", 1, "integer number"},
	{"maximum", "maximum", "exclusiveMaximum", -1, "integer number"},
	{"minimum length", "minLength", "", 1, "string"}, {"maximum length", "maxLength", "", -1, "string"},
	{"minimum number of items", "minItems", "", 1, "array"}, {"maximum number of items", "maxItems", "", -1, "array"},
	{"minimum number of keys", "minProperties", "", 1, "object"},
	{"maximum number of keys", "maxProperties", "", -1, "object"},
}

// bound is a limit's value in one schema. The value is nil if the schema sets none.
type bound struct {
	value       *big.Rat
	isExclusive bool
	text        string
}

func numberAt(schema spec.Object, keyword string) *big.Rat {
	number, _ := new(big.Rat).SetString(string(jsondata.Encode(schema.Get(keyword))))
	return number
}

func (l limit) of(schema spec.Object) bound {
	b := bound{numberAt(schema, l.inclusive), false, formatValues(schema.Get(l.inclusive))}
	if l.exclusive == "" && l.sign == 1 && b.value != nil && b.value.Sign() == 0 {
		b.value = nil // No count is below 0 anyway.
	}
	exclusive := bound{numberAt(schema, l.exclusive), true, formatValues(schema.Get(l.exclusive)) + " (exclusive)"}
	if l.compare(exclusive, b) > 0 {
		b = exclusive
	}
	if b.value == nil {
		b.text = "none"
	} else if b.isExclusive && b.value.IsInt() && schema.Text("type") == "integer" {
		b.value, b.isExclusive = new(big.Rat).Add(b.value, big.NewRat(int64(l.sign), 1)), false
	}
	return b
}

// compare is positive if a is stricter than b.
func (l limit) compare(a, b bound) int {
	rank := func(holds bool) int {
		if holds {
			return 1
		}
		return 0
	}
	if a.value == nil || b.value == nil {
		return rank(a.value != nil) - rank(b.value != nil)
	}
	if order := a.value.Cmp(b.value); order != 0 {
		return order * l.sign
	}
	return rank(a.isExclusive) - rank(b.isExclusive)
}

// Adding one of the conditions narrows a schema. A change to an unjudged keyword could narrow or widen it.
var (
	conditions = []string{"pattern", "format", "multipleOf", "uniqueItems"}
	unjudged   = []string{"$dynamicRef", "allOf", "anyOf", "oneOf", "not", "if", "then", "else", "contains",
		"patternProperties", "propertyNames", "dependentRequired", "dependentSchemas", "dependencies",
		"unevaluatedProperties", "unevaluatedItems"}
)

func (s *schemaDiff) compareBounds(path string, old, now spec.Object) (found findings) {
	narrower, wider := Major, Minor
	if s.isResult {
		narrower, wider = Minor, Major
	}
	for _, l := range limits {
		before, after := l.of(old), l.of(now)
		if !strings.Contains(l.types, old.Text("type")) || s.isUnknown(before.value != nil, after.value != nil) {
			continue
		}
		if order := l.compare(after, before); order > 0 {
			found.add(narrower, "the %s of %s narrowed from %s to %s", l.name, path, before.text, after.text)
		} else if order < 0 {
			found.add(wider, "the %s of %s widened from %s to %s", l.name, path, before.text, after.text)
		}
	}
	for _, keyword := range slices.Concat(conditions, unjudged) {
		before, after := old.Get(keyword), now.Get(keyword)
		had, has := before != nil && before != false, after != nil && after != false
		switch {
		case !had && !has || s.isUnknown(had, has):
		case !had && s.old.isTerse || !has && s.now.isTerse:
		case equalJSON(s.old.withTargets(before), s.now.withTargets(after)):
		case slices.Contains(unjudged, keyword):
			found.add(None, "the keyword %q of %s changed, which may or may not narrow it", keyword, cmp.Or(path, "its schema"))
		case !has:
			found.add(wider, "%s no longer has the %s %s", path, keyword, formatValues(before))
		case !had:
			found.add(narrower, "%s now has the %s %s", path, keyword, formatValues(after))
		case keyword == "multipleOf" && divides(numberAt(now, keyword), numberAt(old, keyword)):
			found.add(wider, "the %s of %s widened from %s to %s", keyword, path, formatValues(before), formatValues(after))
		default:
			found.add(Major, "the %s of %s changed from %s to %s", keyword, path, formatValues(before), formatValues(after))
		}
	}
	return found
}

func divides(part, whole *big.Rat) bool {
	return part != nil && whole != nil && part.Sign() != 0 && new(big.Rat).Quo(whole, part).IsInt()
}
