package smolagents

import (
	"cmp"
	"encoding/json"
	"regexp"
	"strings"

	"toolkit/internal/framework/functiontools"
	"toolkit/internal/python"
	"toolkit/internal/python/docstring"
)

var (
	firstHeading = regexp.MustCompile(`\n\s*(Args|Returns|Raises):`)
	argsSection  = regexp.MustCompile(`(?s)\n\s*Args:\n(.*?)(Returns:|Raises:|$)`)
	// Any line that opens with a word and a colon starts an entry, however far it is indented.
	entryStart = regexp.MustCompile(`(?:^|\n)\s*([\pL\pN_]+)\s*(?:\([^)]*\))?:\s*`)
	lineBreak  = regexp.MustCompile(`\s*\n\s*`)
	choiceList = regexp.MustCompile(`(?i)\(choices:\s*(.*?)\)\s*$`)
)

// ParseDocstring is smolagents' dialect: the text before the first of three headings, and the entries under Args:.
func ParseDocstring(written string) docstring.Doc {
	text := strings.TrimSpace(python.GetDoc(written))
	doc := docstring.Doc{Description: strings.TrimSpace(firstHeading.Split(text, 2)[0]), Params: map[string]string{}}
	section := argsSection.FindStringSubmatch(text)
	if section == nil {
		return doc
	}
	doc.HasArgs = true
	entries := strings.TrimSpace(section[1])
	texts := entryStart.Split(entries, -1)
	for i, start := range entryStart.FindAllStringSubmatch(entries, -1) {
		doc.Names = append(doc.Names, start[1])
		doc.Params[start[1]] = lineBreak.ReplaceAllString(strings.TrimSpace(texts[i+1]), " ")
	}
	return doc
}

// CutChoices takes (choices: ["a", "b"]) from the end of a parameter's description. It fails unless the list is of
// strings, in JSON.
func CutChoices(description string) (rest string, choices []any, err error) {
	at := choiceList.FindStringSubmatchIndex(description)
	if at == nil {
		return description, nil, nil
	}
	var texts []string
	if err := json.Unmarshal([]byte(description[at[2]:at[3]]), &texts); err != nil {
		return description, nil, err
	}
	for _, text := range texts {
		choices = append(choices, strings.TrimSpace(text))
	}
	return strings.TrimSpace(description[:at[0]]), choices, nil
}

// addChoices gives the parameters the choices that their descriptions list, and any description that only smolagents'
// dialect finds.
func addChoices(r *functiontools.Reading) {
	for i := range r.Input.Fields {
		field := &r.Input.Fields[i]
		description, choices, _ := CutChoices(r.Parsed.Params[field.Name])
		if choices != nil {
			field.Prose = description
			field.Extra = field.Extra.With("enum", choices)
		}
		field.Prose = cmp.Or(field.Prose, description)
	}
	r.SetInput(r.Input, true)
}
