package export

import (
	"cmp"
	"fmt"
	"io/fs"
	"slices"
	"strings"
	"unicode"

	"toolkit/discover"
	"toolkit/internal/base/textfile"
	"toolkit/internal/base/words"
	"toolkit/internal/python/pydeps"
	"toolkit/internal/python/syntax"
)

// ownNames are those that the templates and their hints use, which no wrapper may hide.
const ownNames = `
Annotated Any AnyValue Arguments BaseModel BaseTool BaseToolkit EXPECTED_ERRORS Exception FOLDERS FastMCP Field
Function FunctionTool JsonText Literal MODULES Mapping Path PythonAgentTool RunContextWrapper SERVER TOOLS Tool
ToolAnnotations ToolConfigKeyType ToolConfiguration ToolContext ToolError ToolException ToolFailed ToolFailure
ToolResult ToolUse TypeAdapter ValueError WrapValidator _JSON _acall _bridge _call _configured _left_out _settings
_unchecked annotations bool classmethod create_sdk_mcp_server datetime dict float int isinstance json l len list mcp
model_validator os str super sys tool tuple type types uuid zip`

// namespace hands out the names of one Python scope.
type namespace map[string]bool

func namespaceOf(taken string) namespace {
	n := namespace{}
	for name := range strings.FieldsSeq(taken) {
		n[name] = true
	}
	return n
}

// claim returns the name, with a number if it is taken.
func (n namespace) claim(name string) string {
	free := name
	for i := 2; n[free] || syntax.IsKeyword(free); i++ {
		free = fmt.Sprint(name, i)
	}
	n[free] = true
	return free
}

// asciiWords starts with a letter, so that it can be joined into an identifier.
func asciiWords(text, fallback string) []string {
	parts := words.Split(strings.Map(func(r rune) rune {
		if r > unicode.MaxASCII {
			return ' '
		}
		return r
	}, text))
	if len(parts) == 0 || parts[0][0] <= '9' {
		return append([]string{fallback}, parts...)
	}
	return parts
}

func snakeCase(text, fallback string) string { return strings.Join(asciiWords(text, fallback), "_") }

func camelCase(text, fallback string) (name string) {
	for _, word := range asciiWords(text, fallback) {
		name += strings.ToUpper(word[:1]) + word[1:]
	}
	return name
}

// packageOf is a toolkit's name as an identifier. With no manifest it has none, and its folder's name would
// differ from one clone to the next.
func packageOf(toolkit string) string { return snakeCase(cmp.Or(toolkit, "exported"), "exported") }

// stemOf starts the names of a toolkit's exports. setuptools, where it is left to find a project's one package,
// refuses to build beside another unless that starts with an underscore.
func stemOf(tree *discover.Tree) string {
	project, _ := textfile.Read(tree.Code.Files, pydeps.ProjectFile)
	hasLayout := words.ContainsAny(project, "packages", "py-modules") || slices.ContainsFunc(
		[]string{"src", "setup.py", "setup.cfg"}, func(name string) bool {
			_, err := fs.Stat(tree.Code.Files, name)
			return err == nil
		})
	if strings.Contains(project, "setuptools") && !hasLayout {
		return "_" + packageOf(tree.Name)
	}
	return packageOf(tree.Name)
}

// isModuleName reports whether an import statement can spell a dotted name.
func isModuleName(dotted string) bool {
	return !slices.ContainsFunc(strings.Split(dotted, "."),
		func(part string) bool { return !syntax.IsIdentifier(part) || syntax.IsKeyword(part) })
}
