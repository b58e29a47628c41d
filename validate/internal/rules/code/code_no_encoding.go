package code

import (
	"slices"
	"strings"
	"unicode"

	"toolkit/internal/python"
	"toolkit/internal/python/callflow"
	"toolkit/internal/python/syntax"
	"toolkit/validate/internal/astutil"
	"toolkit/validate/internal/lint"
)

var NoEncoding = &lint.Rule{
	Name: "code-no-encoding", Severity: lint.Warning,
	Finds: "A text file that is opened with no encoding, unless only ASCII is written to it; advice for a file of " +
		"credentials, or if `errors=` is given",
	Cost: "Python then uses the machine's own, which on Windows is seldom UTF-8: other than ASCII is garbled, or raises.",
	Fix:  `pass encoding="utf-8"`,
	Example: lint.Example{Sample: "python", File: "tides.py", Diff: `
 def list_ports() -> str:
     """List the ports that have tide tables. Use it when the user asks which places are covered."""
-    with open("ports.txt") as file:
+    with open("ports.txt", encoding="utf-8") as file:
         return file.read()`},
	Check: lint.EachCall(func(p *lint.Pass, visit callflow.Visit, call *callflow.Call) {
		if how, opens := openerOf(p, call); opens && lacksEncoding(call, how) && !isOnlyASCII(call) {
			reportCall(p, visit, call, "opens text with no encoding").
				DowngradeIf(holdsCredentials(call) || call.Keyword("errors") != nil, lint.Info)
		}
	}),
}

// holdsCredentials guesses from its name that a file has tokens or keys, which are ASCII.
func holdsCredentials(call *callflow.Call) bool {
	return astutil.HasWord(call.Call, "token_", "token.", "creds", "credential", "key_file", "key_path")
}

// opener gives the positions of a function's mode and encoding.
type opener struct {
	mode, encoding int
	// defaultMode is used if none is given. If needsT is set, a mode is binary unless it has a "t".
	defaultMode string
	needsT      bool
}

// notTaken is the position of an argument that a function does not have.
const notTaken = 99

var openers = map[string]opener{
	"builtins.open": {1, 3, "r", false}, "io.open": {1, 3, "r", false}, "os.fdopen": {1, 3, "r", false},
	"aiofiles.open": {1, 3, "r", false}, "anyio.open_file": {1, 3, "r", false}, "codecs.open": {1, 2, "r", false},
	"gzip.open": {1, 3, "rb", true}, "bz2.open": {1, 3, "rb", true}, "lzma.open": {1, notTaken, "rb", true},
	"tempfile.NamedTemporaryFile": {0, 2, "w+b", false}, "tempfile.TemporaryFile": {0, 2, "w+b", false},
	"tempfile.SpooledTemporaryFile": {1, 3, "w+b", false}, "io.TextIOWrapper": {notTaken, 1, "r", false},
}

func openerOf(p *lint.Pass, call *callflow.Call) (how opener, opens bool) {
	if known, found := openers[call.Name()]; found {
		return known, true
	}
	method, isMethod := call.Func.(*syntax.Attribute)
	if !isMethod || call.Target() != nil {
		return how, false
	}
	switch method.Attr {
	case "open":
		how = opener{0, 2, "r", false}
	case "read_text":
		how = opener{notTaken, 0, "r", false}
	case "write_text":
		how = opener{notTaken, 1, "w", false}
	default:
		return how, false
	}
	made := astutil.MakerOf(p.Flow, call.In.Here(method.Value))
	if made.IsPath() || strings.HasPrefix(made.Name, "anyio.Path") {
		return how, true
	}
	// Of an object that cannot be traced, only a call that hardly anything but a path takes is judged.
	mode, _ := call.In.Scope.Eval(call.Argument(0, "mode")).(string)
	isLikePath := method.Attr != "open" && len(call.Args) == how.encoding && len(call.Keywords) == 0 ||
		method.Attr == "open" && slices.Contains([]string{"r", "w", "a", "x", "rt", "wt", "r+", "w+", "a+"}, mode)
	_, isLibrary := call.In.Scope.EvalDotted(method.Value).(python.External)
	return how, isLikePath && !isLibrary && (made.Name == "" || strings.HasPrefix(made.Name, "importlib.resources.")) &&
		(method.Attr == "open" || !lint.Cached(p, ownTextMethods)[method.Attr])
}

type textMethods map[string]bool

// ownTextMethods says which of a path's methods the toolkit also defines.
func ownTextMethods(p *lint.Pass) textMethods {
	defined := textMethods{}
	for _, name := range []string{"read_text", "write_text"} {
		defined[name] = slices.ContainsFunc(p.LoadedModules(), func(module *python.Module) bool {
			return strings.Contains(module.File.Text, "def "+name) && astutil.ModuleContains(module,
				func(def *syntax.FunctionDef) bool {
					return def.Name.ID == name && len(def.Params) > 0 && def.Params[0].Name == "self"
				})
		})
	}
	return defined
}

func lacksEncoding(call *callflow.Call, how opener) bool {
	isStarred := func(argument syntax.Expr) bool {
		_, ok := argument.(*syntax.Starred)
		return ok
	}
	encoding := call.Argument(how.encoding, "encoding")
	if encoding != nil && !astutil.IsNone(encoding) || call.Keyword("") != nil ||
		slices.ContainsFunc(call.Args, isStarred) {
		return false
	}
	modes := []syntax.Expr{call.Argument(how.mode, "mode")}
	if sources := call.In.Here(modes[0]).Sources(); len(sources) == 1 && sources[0].Body == call.In {
		modes[0] = sources[0].Expr
	}
	if choice, ok := modes[0].(*syntax.IfExp); ok {
		modes = []syntax.Expr{choice.Body, choice.Else}
	}
	return !slices.ContainsFunc(modes, func(written syntax.Expr) bool {
		mode, known := call.In.Scope.Eval(written).(string)
		if written == nil {
			mode, known = how.defaultMode, true
		}
		return !known || strings.Contains(mode, "b") || how.needsT && !strings.Contains(mode, "t")
	})
}

// isOnlyASCII reports whether the encoding cannot matter: the file is the system's, nothing is read from it or written
// to it, or what is written is ASCII.
func isOnlyASCII(call *callflow.Call) bool {
	scope, def := call.In.Scope, call.In.Function.Def
	if astutil.CallsMethod(call.Call, "write_text") {
		return isASCII(scope, call.Argument(0, "data"))
	}
	file := scope.Eval(call.Argument(0, "file"))
	path, _ := file.(string)
	if file == python.External("os.devnull") || slices.ContainsFunc([]string{"/dev/", "/proc/", "/sys/"},
		func(folder string) bool { return strings.HasPrefix(path, folder) }) {
		return true
	}
	return astutil.Contains(def, func(node syntax.Node) bool {
		switch n := node.(type) {
		case *syntax.Attribute:
			return n.Value == call.Call && n.Attr == "close"
		case *syntax.With:
			return slices.ContainsFunc(n.Items, func(item syntax.WithItem) bool {
				return item.Context == call.Call && takesOnlyASCII(scope, n.Body, syntax.LastName(item.Target))
			})
		}
		return false
	})
}

// takesOnlyASCII reports whether each use of an open file in a block is one that no encoding changes.
func takesOnlyASCII(scope *python.Scope, block []syntax.Stmt, file string) bool {
	uses := 0
	syntax.WalkAll(block, func(node syntax.Node) bool {
		switch n := node.(type) {
		case *syntax.Name:
			if n.ID == file {
				uses++
			}
		case *syntax.Keyword:
			return n.Name != "stdout" && n.Name != "stderr" // A child writes bytes.
		case *syntax.Attribute:
			return !slices.Contains([]string{"name", "flush", "fileno", "close"}, n.Attr)
		case *syntax.Call:
			if astutil.CallsMethod(n, "write") && isASCII(scope, n.Argument(0, "text")) ||
				scope.Eval(n.Func) == python.External("json.dump") && escapesJSON(scope, n) {
				return false
			}
		}
		return true
	})
	return uses == 0
}

func isASCII(scope *python.Scope, text syntax.Expr) bool {
	if sum, ok := text.(*syntax.BinOp); ok && sum.Op == "+" {
		return isASCII(scope, sum.Left) && isASCII(scope, sum.Right)
	}
	value := scope.Eval(text)
	if known, ok := value.(string); ok {
		return !strings.ContainsFunc(known, func(r rune) bool { return r > unicode.MaxASCII })
	}
	callee, call, at := python.CallOf(value)
	return callee == python.External("json.dumps") && escapesJSON(at, call) ||
		callee == python.External("builtins.str") && astutil.Calls(at, call, "os.getpid", "time.time")
}

func escapesJSON(scope *python.Scope, call *syntax.Call) bool {
	return call.Keyword("ensure_ascii") == nil || scope.Eval(call.Keyword("ensure_ascii")) == true
}
