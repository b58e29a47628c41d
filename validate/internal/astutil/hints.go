package astutil

import (
	"slices"
	"strings"

	"toolkit/internal/python"
	"toolkit/internal/python/hints"
	"toolkit/internal/python/syntax"
)

// HintHolds reports whether a type is of a kind, or is a list or union of one.
func HintHolds(t *hints.Type, kind hints.Kind) bool { return FindInHint(t, kind) != nil }

// FindInHint returns the first part of a type that is of one of the kinds, or nil.
func FindInHint(t *hints.Type, kinds ...hints.Kind) *hints.Type {
	if slices.Contains(kinds, t.Kind) {
		return t
	}
	for _, inner := range t.Args {
		if found := FindInHint(inner, kinds...); found != nil {
			return found
		}
	}
	return nil
}

// libraryClasses are those that people try as parameters, and that pydantic knows nothing of.
var libraryClasses = strings.Fields("pandas.DataFrame pandas.Series numpy.ndarray PIL.Image.Image torch.Tensor " +
	"requests.Session httpx.Client io.BytesIO " +
	"httpx.AsyncClient aiohttp.ClientSession sqlite3.Connection sqlite3.Cursor sqlalchemy.orm.Session logging.Logger " +
	"io.StringIO TextIO BinaryIO")

// NonJSONClass names a class in a type that JSON has nothing for, or returns "".
func NonJSONClass(t *hints.Type) string {
	if t.Kind == hints.Opaque || slices.Contains(libraryClasses, t.Name) {
		return t.Name
	}
	for _, inner := range t.Args {
		if name := NonJSONClass(inner); name != "" {
			return name
		}
	}
	return ""
}

// HintNames reports whether a hint, which may be quoted or nil, has a part with one of these defined names.
func HintNames(scope *python.Scope, hint syntax.Expr, names ...string) bool {
	return Contains(hint, func(part syntax.Expr) bool {
		if quoted, ok := part.(*syntax.Str); ok {
			return HintNames(scope, syntax.ParseExpr(quoted.Value), names...)
		}
		return slices.Contains(names, DefinedName(scope, part)) || IsNone(part) && slices.Contains(names, "None")
	})
}

// WithoutAnnotated gives T for Annotated[T, ...], and any other hint as it is.
func WithoutAnnotated(scope *python.Scope, hint syntax.Expr) syntax.Expr {
	if generic, ok := hint.(*syntax.Subscript); ok && DefinedName(scope, generic.Value) == "Annotated" {
		if parts, ok := generic.Index.(*syntax.Tuple); ok && len(parts.Items) > 0 {
			return parts.Items[0]
		}
	}
	return hint
}
