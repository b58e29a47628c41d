package parameters

import (
	"toolkit/internal/data/schematext"
	"toolkit/spec"
	"toolkit/validate/internal/rules/schemas"
)

// isFreeText reports whether a parameter is a string that the schema does not narrow.
func isFreeText(schema spec.Object) bool {
	isNarrowed := func(schema spec.Object) bool { return schemas.FirstKeyword(schema, "enum", "const", "pattern") != "" }
	alternatives := schematext.Alternatives(schema)
	return len(alternatives) == 1 && alternatives[0].Text("type") == "string" && !isNarrowed(alternatives[0]) &&
		!isNarrowed(schema)
}
