package validate

import (
	"cmp"
	"path"
	"slices"
	"strings"
	"unicode"

	"toolkit/internal/base/words"
	"toolkit/internal/framework"
	"toolkit/internal/python"
	"toolkit/internal/python/hints"
	"toolkit/internal/python/syntax"
	"toolkit/spec"
)

var nameMissing = &rule{
	name: "name-missing", severity: Error, onLists: true,
	finds: "A tool class with no `name` field",
	cost:  "The tool cannot be constructed. On SuperAGI it can, and then breaks every tool call of its agent.",
	fix:   `add name: str = "..."`,
	check: func(p *pass) {
		for _, t := range p.tools {
			if t.of == listed && t.ModelName == "" {
				p.found(t.Location, t, "this tool has no name").costs("Every provider refuses it.").advise(`add "name": "..."`)
			} else if t.Object != nil && p.lacksName(t) {
				p.found(t.Location, t, "%s has no name field", t.Symbol)
			}
		}
	},
}

func (c *context) lacksName(t *tool) bool {
	name := t.Object.Attribute("name")
	if t.Contract != nil && t.Contract.Pydantic == 1 {
		_, isProperty := name.Value.(*python.Function)
		wrapper, _ := hints.Generic(name.Scope, name.Hint)
		return !name.Uncertain && (name.Missing || name.Value == python.None{} || isProperty || wrapper == "ClassVar")
	}
	return name.Missing && !name.Uncertain && t.Object.Method("__init__") == nil && !c.isGiven(t, "name")
}

// isGiven reports whether a field that the class leaves empty may be filled by a caller, a factory or a method.
func (c *context) isGiven(t *tool, field string) bool {
	return t.Object != nil && (slices.ContainsFunc(t.Object.Classes, func(class *python.Class) bool {
		text := textOf(class.Scope.Module, class.Def)
		return strings.Contains(text, "cls(") || strings.Contains(text, "self."+field+" = ")
	}) ||
		slices.ContainsFunc(c.code.Instantiations(t.Owner), func(site *framework.Site) bool {
			call := site.Node.(*syntax.Call)
			return call.Keyword(field) != nil || call.Keyword("") != nil
		}))
}

// nameLimits are each provider's punctuation and length, the strictest first.
var nameLimits = []struct {
	provider, punctuation string
	length                int
}{{
	"OpenAI", "_-", 64,
}, {"Azure", "_-", 64}, {"Bedrock", "_-", 64}, {"Anthropic", "_-", 128}, {"Gemini", "_-.:", 128}, {"MCP", "_-.", 128}}

func isPlain(text, punctuation string) bool {
	return !strings.ContainsFunc(text, func(r rune) bool {
		return r > unicode.MaxASCII || !unicode.IsLetter(r) && !unicode.IsDigit(r) && !strings.ContainsRune(punctuation, r)
	})
}

var nameInvalid = &rule{
	name: "name-invalid", severity: Error, onLists: true,
	finds: "A name that a provider refuses, once its framework has cleaned it; not for SuperAGI",
	cost:  "The provider refuses the whole request when one name breaks its rule.",
	fix:   "start with a letter, and use at most 64 ASCII letters, digits and underscores",
	check: func(p *pass) {
		for _, t := range p.tools {
			if t.of.Prompted || !t.knows("name") || t.of == listed && t.ModelName == "" ||
				t.Object != nil && t.Object.Attribute("name").Missing {
				continue
			}
			if t.ModelName == "" {
				p.found(t.nameAt(), t, "%s leaves nothing of the name %q", t.of.Title, t.Name)
			} else {
				checkName(p, t)
			}
		}
	},
}

func checkName(p *pass, t *tool) {
	name := t.ModelName
	for _, limit := range nameLimits {
		switch {
		case p.refusing(limit.provider) == "":
			continue
		case !isPlain(name, limit.punctuation):
			p.found(t.nameAt(), t, "the name %q has characters that %s does not accept", name, limit.provider).lower(Warning,
				limit.provider == "MCP")
		case len(name) > limit.length:
			p.found(t.nameAt(), t, "the name is %d characters long, and the limit of %s is %d", len(name), limit.provider,
				limit.length).lower(Warning, limit.provider == "MCP")
		case limit.provider == "Gemini" && name[0] != '_' && !unicode.IsLetter(rune(name[0])):
			p.found(t.nameAt(), t, "the name %q does not start with a letter, which Gemini demands", name)
		default:
			continue
		}
		return
	}
}

// nameAt is where the name is given.
func (t *tool) nameAt() spec.Location {
	if t.Object != nil {
		if name := t.Object.Attribute("name"); name.Scope.Owner() == t.Owner {
			return framework.Locate(name.Scope.Module, name.At)
		}
	}
	return cmp.Or(t.NameAt, t.Location)
}

var nameDuplicate = &rule{
	name: "name-duplicate", severity: Error, onLists: true,
	finds: "Two tools of one name that are offered together; a warning if they only share a folder",
	cost:  "A model that is given both can call only one of them by that name.",
	fix:   "rename one of them",
	check: func(p *pass) {
		reported := map[*tool]bool{}
		for _, g := range p.groups() {
			first := map[string]*tool{}
			for _, t := range g.tools {
				key := t.ModelName
				if t.of.MatchName != nil {
					key = t.of.MatchName(key)
				}
				switch other := first[key]; {
				case key == "" || !t.knows("name") || t.Object != nil && t.Object.Attribute("name").Missing:
				case other == nil:
					first[key] = t
				case !reported[t] && (g.stated || !refines(t, other)):
					reported[t] = true
					p.found(t.nameAt(), t, "%s is also the name of %s in %s", t.ModelName, cmp.Or(other.Symbol, "a tool"),
						other.File).lower(Warning, g.guessed)
				}
			}
		}
	},
}

var emptyNames = strings.Fields("a baz bar call do execute f fn foo func function handle handler helper it main my " +
	"new process run stuff test thing tool")

var nameVague = &rule{
	name: "name-vague", severity: Warning, onLists: true,
	finds: "A name such as `run` or `do_stuff`",
	cost:  "The name is the first thing a model chooses by.",
	fix:   "name it for what it does, as in get_forecast; if it is a helper, start its name with _",
	check: func(p *pass) {
		informative := func(word string) bool {
			word = strings.TrimRight(word, "0123456789")
			return word != "" && !slices.Contains(emptyNames, word)
		}
		for _, t := range p.tools {
			if !slices.ContainsFunc(words.Split(t.Name), informative) && t.knows("name") && t.Name != "" {
				p.found(t.nameAt(), t, "the name %s does not say what the tool does", t.Name)
			}
		}
	},
}

var nameShadowsModule = &rule{
	name: "name-shadows-module", severity: Warning,
	finds: "A top-level tool file named like a standard module, such as `email.py`",
	cost:  "An import of that name gets the wrong one of the two, which breaks the tool or Python's own library.",
	fix:   "rename the file",
	check: func(p *pass) {
		reported := map[string]bool{}
		for _, t := range p.tools {
			stem := strings.TrimSuffix(path.Base(t.File), ".py")
			if path.Dir(t.File) == "." && python.IsStandardModule(stem) && !reported[stem] {
				reported[stem] = true
				p.found(t.Location, t, "%s has the name of Python's %s module", t.File, stem).advise(
					"rename the file to %s_tool.py", stem)
			}
		}
	},
}
