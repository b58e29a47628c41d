package apitools

import (
	"fmt"
	"math"
	"slices"
	"strconv"
	"strings"
)

// bound is a limit on a value, as annotated-types and as JSON Schema name it.
type bound struct {
	marker, keyword string
	limit           float64
}

func (b bound) isUpper() bool { return strings.Contains(strings.ToLower(b.keyword), "max") }

const maxBound = math.MaxInt32

// boundsOf lists the bounds that a model could run into. Those of a machine word, or of a long text, are left out.
func boundsOf(each *shape) (bounds []bound) {
	const longText = 200
	least, most, unit := each.MinItems, each.MaxItems, "Items"
	switch typeOf(each) {
	case "integer", "number":
		bounds = numberBounds(each)
	case "string":
		least, most, unit = each.MinLength, each.MaxLength, "Length"
		fallthrough
	case "array":
		if least > 1 {
			bounds = append(bounds, bound{"MinLen", "min" + unit, float64(least)})
		}
		if most != nil && *most < longText {
			bounds = append(bounds, bound{"MaxLen", "max" + unit, float64(*most)})
		}
	}
	return slices.DeleteFunc(bounds, func(b bound) bool { return !(math.Abs(b.limit) < maxBound) })
}

func numberBounds(each *shape) (bounds []bound) {
	if low := each.Minimum; low != nil && each.ExclusiveMinimum {
		bounds = append(bounds, bound{"Gt", "exclusiveMinimum", *low})
	} else if low != nil {
		bounds = append(bounds, bound{"Ge", "minimum", *low})
	}
	if high := each.Maximum; high != nil && each.ExclusiveMaximum {
		bounds = append(bounds, bound{"Lt", "exclusiveMaximum", *high})
	} else if high != nil {
		bounds = append(bounds, bound{"Le", "maximum", *high})
	}
	return bounds
}

func (h *hinter) bounded(hint string, each *shape, at position) string {
	items := []group{atom(hint)}
	for _, b := range boundsOf(each) {
		items = append(items, atom(h.use(b.marker)+"("+strconv.FormatFloat(b.limit, 'f', -1, 64)+")"))
	}
	if len(items) == 1 {
		return hint
	}
	return h.shortGroup(group{h.use("Annotated") + "[", items, "]"}, at.name, at)
}

func formatNote(each *shape) string {
	const longestPattern = 60
	formats := map[string]string{
		"date": "YYYY-MM-DD.", "date-time": "ISO 8601 date and time.", "time": "ISO 8601 time.",
		"duration": "ISO 8601 duration.", "byte": "Base64.", "uuid": "UUID.",
	}
	switch {
	case typeOf(each) != "string" && each.MultipleOf != nil && *each.MultipleOf != 1:
		return fmt.Sprintf("A multiple of %v.", *each.MultipleOf)
	case typeOf(each) != "string":
		return ""
	case formats[each.Format] == "" && each.Pattern != "" && len(each.Pattern) <= longestPattern:
		return "Pattern: " + strings.Join(strings.Fields(visible(each.Pattern)), " ")
	}
	return formats[each.Format]
}

// withNote leaves out a note on a format that the description has already.
func withNote(description, note string) string {
	format, _, _ := strings.Cut(strings.TrimSuffix(note, "."), " date")
	if strings.Contains(strings.ToLower(description), strings.ToLower(format)) {
		return description
	}
	return joinSentences(description, note)
}
