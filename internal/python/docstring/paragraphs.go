package docstring

import (
	"cmp"
	"strings"

	"toolkit/internal/python"
)

// Paragraphs reads Google's style as LangChain's parse_docstring=True does. Only a line with nothing on it, not even
// spaces, ends a paragraph, and the parameters are the one paragraph that starts with Args:.
func Paragraphs(written string) Doc {
	var doc Doc
	var prose []string
	pastDescription := false
	for i, paragraph := range strings.Split(python.GetDoc(written), "\n\n") {
		if strings.HasPrefix(paragraph, "Args:") {
			doc.HasArgs = i > 0
			doc.readGoogleEntries("", strings.Split(paragraph, "\n")[1:], false, cutAtColon)
			break
		}
		if strings.HasPrefix(paragraph, "Returns:") || strings.HasPrefix(paragraph, "Example:") {
			pastDescription = true
		}
		if !pastDescription {
			prose = append(prose, paragraph)
		}
	}
	doc.Description = cmp.Or(strings.TrimSpace(strings.Join(prose, " ")), written)
	return doc
}

// cutAtColon takes any line with a colon for an entry. The name is all that comes before, less a type in brackets.
func cutAtColon(line string) (name, text string, ok bool) {
	name, text, ok = strings.Cut(line, ":")
	name = strings.TrimSpace(name)
	if bare, hint, _ := strings.Cut(name, " "); strings.HasPrefix(hint, "(") && strings.HasSuffix(hint, ")") {
		name = bare
	}
	return name, strings.TrimSpace(text), ok
}
