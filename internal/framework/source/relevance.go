package source

import (
	"io"
	"path"
	"regexp"
	"slices"
	"strings"
	"sync"

	"toolkit/internal/base/words"
	"toolkit/internal/framework/catalog"
	"toolkit/internal/python"
	"toolkit/internal/python/syntax"
)

// relevance decides whether a file defines a tool, offers one, or is loaded by a file that does. It is asked about
// files that do not parse, so it goes by their text, and errs towards yes.
type relevance struct {
	code *Code
	// named holds the files that the manifest or a tool's host runs, besides those in Code.Loaded.
	named map[string]bool
	// These remember answers.
	importers  map[*python.Module][]*python.Module
	isMarked   map[*python.Module]bool
	givesTools map[string]bool
}

func newRelevance(code *Code) *relevance {
	entry, _, _ := strings.Cut(code.Server.Entry, ":")
	r := &relevance{
		code: code, named: map[string]bool{path.Clean(entry): true},
		importers: map[*python.Module][]*python.Module{}, isMarked: map[*python.Module]bool{}, givesTools: map[string]bool{},
	}
	var scanned []string
	asked := map[string]bool{}
	for _, tool := range code.Tools {
		if f := catalog.Of(tool.Tool); f.Scanned != nil && !asked[f.Name] {
			asked[f.Name] = true
			scanned = append(scanned, f.Scanned(code.Source, tool.Tool)...)
		}
	}
	for _, module := range code.Modules {
		if slices.Contains(scanned, path.Dir(module.Path)) {
			r.named[module.Path] = true
		}
		for _, imported := range slices.Concat(module.Imports(), module.LateImports()) {
			r.importers[imported] = append(r.importers[imported], module)
		}
	}
	return r
}

func (r *relevance) of(module *python.Module) bool {
	importersOf := func(imported *python.Module) []*python.Module { return r.importers[imported] }
	return slices.ContainsFunc(python.Closure([]*python.Module{module}, importersOf), func(m *python.Module) bool {
		return r.named[m.Path] || r.hasTools(m) || r.buildsOnTools(m)
	})
}

// toolCode matches a line that defines a tool, registers one, or hands some to an agent.
var toolCode = sync.OnceValue(func() *regexp.Regexp {
	return regexp.MustCompile(strings.Join([]string{
		`@[\w.]*(\b|_)tool`,
		`^\s*class\b.*\(.*Tool`,
		`\b(Base|Structured|Function)Tool`,
		`\b(tools|TOOLS|Tools)['"]?\s*(:[^=]*)?\+?=|['"]tools['"]\s*:|\btools\.(append|extend|insert)\b`,
		`\b(tool|Tool|ToolNode|(add|register|bind|as|get)_tools?|create_\w*agent|FastMCP|MCPServer)\s*[(.]`,
		`\b(tool|Tool|Toolkit) as\b|on_list_tools|ListToolsRequest`,
	}, "|"))
})

// hasTools reports whether a tool loads a module, or its text looks like a tool's.
func (r *relevance) hasTools(module *python.Module) bool {
	isMarked, known := r.isMarked[module]
	if !known {
		isMarked = r.code.Loaded[module.Path] || r.looksLikeTools(module)
		r.isMarked[module] = isMarked
	}
	return isMarked
}

func (r *relevance) looksLikeTools(module *python.Module) bool {
	text, err := r.textOf(module)
	if err != nil {
		return true // There is no telling.
	}
	for line := range strings.Lines(text) {
		line, _, _ = strings.Cut(line, "#")
		if words.ContainsAny(line, "ool", "OOL", "MCP", "agent") && toolCode().MatchString(line) {
			return true
		}
	}
	return false
}

// textOf also gives something for a file that is too large, or is in UTF-16, of which the parser keeps nothing.
func (r *relevance) textOf(module *python.Module) (string, error) {
	if module.Err == nil || module.File.Text != "" {
		return strings.ReplaceAll(module.File.Text, "\x00", ""), nil
	}
	file, err := r.code.Files.Open(module.Path)
	if err != nil {
		return "", err
	}
	defer file.Close()
	start, err := io.ReadAll(io.LimitReader(file, syntax.MaxFileSize))
	return strings.ReplaceAll(string(start), "\x00", ""), err
}

var (
	// foundations matches a decorator, a class's bases, and an object that is started or is given something to serve.
	foundations = sync.OnceValue(func() *regexp.Regexp {
		return regexp.MustCompile(`(?m)^\s*@([\w.]+)|^\s*class\s+\w+\s*\(([^):]*)|([\w.]+)\.(?:run|mount|register)\w*\(`)
	})
	importLines = sync.OnceValue(func() *regexp.Regexp {
		return regexp.MustCompile(`(?m)^\s*(?:from\s+\S+\s+)?import\b((?:\\\r?\n|[^\n(])*(?:\([^)]*)?)`)
	})
	dottedNames = sync.OnceValue(func() *regexp.Regexp { return regexp.MustCompile(`[\pL\pN_.]+|\*`) })
)

// buildsOnTools reports whether a module imports and uses a base class, a decorator or a server from a file with tools.
// Its own text then need not have the word "tool".
func (r *relevance) buildsOnTools(module *python.Module) bool {
	text, _ := r.textOf(module)
	if !strings.Contains(text, "import") {
		return false // This spares a large file of data the searches below.
	}
	imported := importedNames(text)
	for _, match := range foundations().FindAllStringSubmatch(text, -1) {
		for _, dotted := range dottedNames().FindAllString(strings.Join(match[1:], " "), -1) {
			parts := strings.Split(dotted, ".")
			if original := imported[parts[0]]; original != "" {
				parts[0] = original
			} else if imported["*"] == "" {
				continue
			}
			if slices.ContainsFunc(parts, r.isFromTools) {
				return true
			}
		}
	}
	return false
}

// importedNames gives, for each name that a text's imports bind, the name that it has where it comes from.
func importedNames(text string) map[string]string {
	originals := map[string]string{}
	for _, match := range importLines().FindAllStringSubmatch(text, -1) {
		names := dottedNames().FindAllString(match[1], -1)
		for i, name := range names {
			name, _, _ = strings.Cut(name, ".")
			originals[name] = name
			if i >= 2 && names[i-1] == "as" {
				originals[name] = names[i-2]
			}
		}
	}
	return originals
}

// isFromTools reports whether any file binds a name to something that is defined among tools, or derives from that.
func (r *relevance) isFromTools(name string) bool {
	found, known := r.givesTools[name]
	if !known {
		found = slices.ContainsFunc(r.code.Modules, func(module *python.Module) bool {
			value, _ := module.Scope().Lookup(name)
			return r.isDefinedAmongTools(value)
		})
		r.givesTools[name] = found
	}
	return found
}

func (r *relevance) isDefinedAmongTools(value python.Value) bool {
	switch v := value.(type) {
	case *python.Function:
		return r.hasTools(v.Scope.Module)
	case python.Opaque:
		return r.hasTools(v.Scope.Module)
	case *python.Class:
		return slices.ContainsFunc(v.Ancestry(), func(ancestor python.Value) bool {
			class, inTree := ancestor.(*python.Class)
			return inTree && r.hasTools(class.Scope.Module)
		})
	}
	return false
}
