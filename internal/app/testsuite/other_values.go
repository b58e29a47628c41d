package testsuite

import (
	"cmp"
	"regexp"
	"slices"
	"strings"
	"sync"

	"toolkit/internal/data/jsondata"
	"toolkit/internal/data/schematext"
	"toolkit/spec"
)

// otherArguments lists what to try when madeUpArguments fail: the descriptions' examples, then the last of each set of
// choices, then the optional parameters too.
func otherArguments(params []spec.Param, description string) []spec.Object {
	var examples, lastChoices, optional spec.Object
	for _, param := range params {
		value := exampleOf(param, description)
		if value == nil {
			value = madeUp(param.Name, param.Schema, 0)
		}
		member := spec.Member{Key: param.Name, Value: value}
		if param.Required {
			examples = append(examples, member)
		}
		if choices := schematext.Enum(param.Schema); len(choices) > 0 {
			member.Value = choices[len(choices)-1]
		} else if value == false {
			member.Value = true
		}
		if param.Required {
			lastChoices = append(lastChoices, member)
		} else if fallback := param.Schema.Get("default"); fallback == nil || fallback == "" || fallback == false {
			if member.Value == "" {
				member.Value = schematext.MadeUpText(param.Name, param.Schema)
			}
			optional = append(optional, member)
		}
	}
	all := []spec.Object{madeUpArguments(params), examples, lastChoices, slices.Concat(examples, optional)}
	var distinct []spec.Object
	for _, arguments := range all {
		isSame := func(other spec.Object) bool {
			return jsonText(jsondata.Map(other)) == jsonText(jsondata.Map(arguments))
		}
		if !slices.ContainsFunc(distinct, isSame) {
			distinct = append(distinct, arguments)
		}
	}
	return distinct[1:]
}

// exampleText captures what follows "for example": a quotation, or a word and any capitalised ones after it.
var exampleText = sync.OnceValue(func() *regexp.Regexp {
	return regexp.MustCompile(`\b(?i:for example|for instance|such as|as in|like|e\.g\.?|examples?:)[,:]?\s+` +
		"(?:\"([^\"\n]+)\"|'([^'\n]+)'|`([^`\n]+)`|" + `([^\s,;()]+(?: [A-Z][^\s,;()]*)*))`)
})

// exampleOf returns the example in a parameter's description, or in its line of the tool's, or nil.
func exampleOf(param spec.Param, description string) any {
	texts := []string{param.Schema.Text("description")}
	for line := range strings.Lines(description) {
		label, _, _ := strings.Cut(strings.TrimPrefix(strings.TrimSpace(line), ":param "), ":")
		if name, _, _ := strings.Cut(label, " ("); name == param.Name {
			texts = append(texts, line)
		}
	}
	found := exampleText().FindStringSubmatch(strings.Join(texts, "\n"))
	alternatives := schematext.Alternatives(param.Schema)
	if found == nil || len(alternatives) == 0 || len(schematext.Enum(alternatives[0])) > 0 {
		return nil
	}
	word, _, _ := strings.Cut(found[4], ". ")
	example := cmp.Or(found[1], found[2], found[3], strings.TrimRight(word, "."))
	// Made-up paths stay in the scratch copy.
	if example == "" || strings.ContainsAny(example[:1], "/~") || strings.ContainsAny(example, `\$`) ||
		strings.Contains(example, "..") {
		return nil
	}
	switch alternatives[0].Text("type") {
	case "string":
		return example
	case "integer", "number":
		number, _, _ := strings.Cut(example, " ")
		if value, isJSON := jsondata.Decode([]byte(number)); isJSON {
			return value
		}
	}
	return nil
}
