package validate

import (
	"fmt"
	"path"
	"slices"
	"strings"
	"unicode"

	"toolkit/internal/framework/catalog"
	"toolkit/internal/python"
	"toolkit/internal/words"
	"toolkit/spec"
)

const maxNameLength = 64

var nameInvalid = &rule{
	name: "name-invalid", severity: Error,
	cost: "OpenAI and others refuse the whole request when one name breaks their rule.",
	fix:  "use at most 64 ASCII letters, digits and underscores",
	check: func(p *pass) {
		illegal := func(r rune) bool {
			return r > unicode.MaxASCII || !unicode.IsLetter(r) && !unicode.IsDigit(r) && r != '_' && r != '-'
		}
		for _, tool := range p.Tools {
			if f := catalog.Find(tool.Framework); f.Prompted || slices.Contains(tool.Unresolved, "name") {
				continue
			} else if tool.ModelName == "" {
				p.found(tool.Location, tool, "%s leaves nothing of the name %q", f.Title, tool.Name)
			} else if strings.ContainsFunc(tool.ModelName, illegal) {
				p.found(tool.Location, tool, "the name %q has characters that model providers do not accept", tool.ModelName)
			} else if len(tool.ModelName) > maxNameLength {
				p.found(tool.Location, tool, "the name is %d characters long, and the limit is %d", len(tool.ModelName), maxNameLength)
			}
		}
	},
}

var nameDuplicate = &rule{
	name: "name-duplicate", severity: Error,
	cost: "An agent that is given both can call only one of them.",
	fix:  "rename one of them",
	check: func(p *pass) {
		first := map[string]*spec.Tool{}
		for _, tool := range p.Tools {
			if tool.ModelName == "" || slices.Contains(tool.Unresolved, "name") {
				continue
			}
			// With no manifest, a repository's files may be separate programs.
			key := tool.ModelName
			if p.Manifest == nil {
				key += " " + tool.File
			}
			if other := first[key]; other != nil {
				p.found(tool.Location, tool, "%s is also the name of the tool at %s:%d", tool.ModelName, other.File, other.Line)
			} else {
				first[key] = tool
			}
		}
	},
}

var emptyNames = strings.Fields("a baz bar call do execute f fn foo func function handle handler helper it main my new process run stuff test thing tool")

var nameVague = &rule{
	name: "name-vague", severity: Warning,
	cost: "The name is the first thing a model chooses by.",
	fix:  "name it for what it does, as in get_forecast; if it is a helper, start its name with _",
	check: func(p *pass) {
		for _, tool := range p.Tools {
			informative := func(word string) bool {
				word = strings.TrimRight(word, "0123456789")
				return word != "" && !slices.Contains(emptyNames, word)
			}
			if !slices.ContainsFunc(words.Split(tool.Name), informative) && !slices.Contains(tool.Unresolved, "name") {
				p.found(tool.Location, tool, "the name %s does not say what the tool does", tool.Name)
			}
		}
	},
}

var nameShadowsModule = &rule{
	name: "name-shadows-module", severity: Warning,
	cost: "An import of that name gets the wrong one of the two, which breaks the tool or Python's own library.",
	check: func(p *pass) {
		reported := map[string]bool{}
		for _, tool := range p.Tools {
			stem := strings.TrimSuffix(path.Base(tool.File), ".py")
			if path.Dir(tool.File) == "." && python.IsStandardModule(stem) && !reported[stem] {
				reported[stem] = true
				p.found(tool.Location, tool, "%s has the name of Python's %s module", tool.File, stem).
					Fix = fmt.Sprintf("rename the file to %s_tool.py", stem)
			}
		}
	},
}
