package apitools

import (
	"cmp"
	"regexp"
	"slices"
	"strconv"
	"strings"
	"sync"
	"unicode"

	"toolkit/internal/base/words"
	"toolkit/internal/data/openapi"
	"toolkit/internal/data/provider"
	"toolkit/internal/framework/catalog"
	"toolkit/internal/python/syntax"
	"toolkit/internal/tool/present"
)

// usedNames are those that a module of tools needs for itself, and those that linters or an export would refuse.
var usedNames = strings.Fields("request str int float bool list dict l self cls func")

// snakeCase keeps the ASCII words of a text. Accents are dropped.
func snakeCase(text string) string {
	var kept []string
	text = wordAfterDigit().ReplaceAllString(strings.ReplaceAll(text, "OAuth", "Oauth"), "${1}_$2")
	for _, word := range words.Split(text) {
		if word = strings.Trim(present.LegalName(word), "_"); word != "" {
			kept = append(kept, word)
		}
	}
	return strings.Join(kept, "_")
}

var wordAfterDigit = sync.OnceValue(func() *regexp.Regexp { return regexp.MustCompile(`(\d)([A-Z][a-z])`) })

// namer hands out names that differ from each other.
type namer map[string]bool

func newNamer(taken ...string) namer {
	n := namer{}
	for _, name := range taken {
		n[name] = true
	}
	return n
}

func (n namer) isFree(name string) bool {
	return !n[name] && len(name) <= provider.MaxName && syntax.IsIdentifier(name) && !syntax.IsKeyword(name)
}

// take gives the first candidate that is free, or else the last with a number.
func (n namer) take(candidates ...string) string {
	last := candidates[len(candidates)-1]
	if !syntax.IsIdentifier(last) || last[0] == '_' {
		last = "my_" + snakeCase(last)
	}
	last = strings.TrimRight(last[:min(len(last), provider.MaxName-8)], "_")
	separator := "_"
	if unicode.IsUpper(rune(last[0])) {
		separator = ""
	}
	name := last
	if i := slices.IndexFunc(candidates, n.isFree); i >= 0 {
		name = candidates[i]
	}
	for number := 2; !n.isFree(name); number++ {
		// Counting up from 2 each time would be slow among thousands of one name.
		const mostTried = 100
		name = last + separator + strconv.Itoa(pick(number > mostTried, number+len(n), number))
	}
	n[name] = true
	return name
}

// toolNames names all of a document's operations, so that a name does not depend on which are chosen.
func toolNames(operations []*openapi.Operation) map[*openapi.Operation]string {
	n := newNamer(usedNames...)
	for _, f := range catalog.All {
		for _, name := range f.ReservedTools {
			n[name] = true
		}
	}
	names := map[*openapi.Operation]string{}
	for _, op := range operations {
		if id := nameFromID(op); n.isFree(id) {
			names[op] = n.take(id)
		}
	}
	for _, op := range operations {
		if names[op] == "" {
			names[op] = n.take(otherNames(op)...)
		}
	}
	return names
}

// nameFromID is "" if the id has a word in a script that a name cannot hold.
func nameFromID(op *openapi.Operation) string {
	name := snakeCase(op.ID)
	isLost := func(word string) bool { return snakeCase(word) == "" }
	return pick(slices.ContainsFunc(words.Split(op.ID), isLost), "", name)
}

// otherNames are for an operation whose id is missing, taken, reserved or too long.
func otherNames(op *openapi.Operation) (names []string) {
	nouns := resources(op.Path)
	id := nameFromID(op)
	id = id[:min(len(id), 1000)]
	if id != "" && len(nouns) > 0 && !strings.Contains(id, snakeCase(nouns[len(nouns)-1])) {
		names = append(names, id+"_"+snakeCase(nouns[len(nouns)-1]))
	}
	// An id that is too long keeps its first word, which is often the verb, and its last.
	if parts := strings.Split(id, "_"); len(id) > provider.MaxName {
		for len(parts) > 2 && len(strings.Join(parts, "_")) > provider.MaxName-8 {
			parts = slices.Delete(parts, 1, 2)
		}
		names = append(names, strings.Join(parts, "_"))
	}
	method, by := strings.ToLower(op.Method), ""
	if placeholders := placeholdersIn(op.Path); len(placeholders) > 0 && strings.HasSuffix(op.Path, "}") {
		by = "by " + placeholders[len(placeholders)-1]
	}
	// A long path says most at its end.
	for len(nouns) > 1 && len(strings.Join(nouns, "_")+by) > 44 {
		nouns = nouns[1:]
	}
	subject := cmp.Or(snakeCase(strings.Join(nouns, " ")), "root")
	return append(names, snakeCase(method+" "+subject+" "+by))
}

var (
	placeholder = sync.OnceValue(func() *regexp.Regexp { return regexp.MustCompile(`\{([^{}]+)\}`) })
	pathPrefix  = sync.OnceValue(func() *regexp.Regexp { return regexp.MustCompile(`(?i)^(api|rest|v?\d[\w.-]*)$`) })
)

func placeholdersIn(path string) (names []string) {
	for _, match := range placeholder().FindAllStringSubmatch(path, -1) {
		names = appendNew(names, match[1])
	}
	return names
}

// resources lists the fixed steps of a path, less versions and the like.
func resources(path string) (found []string) {
	for step := range strings.SplitSeq(placeholder().ReplaceAllString(path, ""), "/") {
		step = strings.TrimSuffix(step, ".json")
		if snakeCase(step) != "" && !pathPrefix().MatchString(step) {
			found = append(found, step)
		}
	}
	return found
}

// signs are the symbols that tell parameters apart, as in "created<" and "created>".
var signs = sync.OnceValue(func() *strings.Replacer {
	return strings.NewReplacer("<=", " lte ", ">=", " gte ", "<", " lt ", ">", " gt ", "!", " not ", "+", " plus ")
})

// parameterNames lists the names for a parameter, the best first.
func parameterNames(p *parameter) []string {
	name := snakeCase(signs().Replace(cmp.Or(p.key, p.label)))
	if p.place == "header" {
		name = strings.TrimPrefix(name, "x_")
	}
	if syntax.IsKeyword(name) {
		name += "_"
	}
	return []string{name, p.place + "_" + cmp.Or(name, "value")}
}

// className is "" if the text has no ASCII letter to start with.
func className(text string) (name string) {
	const longest = 36
	parts := strings.Split(strings.TrimLeft(snakeCase(text), "0123456789_"), "_")
	for i := len(parts) - 1; i >= 0 && parts[i] != "" && len(name)+len(parts[i]) <= longest; i-- {
		name = strings.ToUpper(parts[i][:1]) + parts[i][1:] + name
	}
	return strings.TrimLeft(name, "0123456789")
}
