package parameters

import (
	"slices"

	"toolkit/internal/data/schematext"
	"toolkit/spec"
)

// isFreeText reports whether a parameter is a string that the schema does not narrow.
func isFreeText(schema spec.Object) bool {
	alternatives := schematext.Alternatives(schema)
	return len(alternatives) == 1 && alternatives[0].Text("type") == "string" &&
		!slices.ContainsFunc([]string{"enum", "const", "pattern"}, func(keyword string) bool {
			return alternatives[0].Get(keyword) != nil || schema.Get(keyword) != nil
		})
}
