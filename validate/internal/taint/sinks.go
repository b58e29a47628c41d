package taint

import (
	"path"
	"slices"
	"strings"

	"toolkit/internal/base/words"
	"toolkit/internal/python/syntax"
	"toolkit/validate/internal/astutil"
)

// reach records that a value is given to a dangerous call.
func (f *frame) reach(kind Kind, given arguments, v value) {
	if len(v.flows) == 0 {
		return
	}
	at := f.place(given.Func)
	name := syntax.LastName(given.Func)
	if method, ok := given.Func.(*syntax.Attribute); ok && syntax.LastName(method.Value) != "" {
		name = syntax.LastName(method.Value) + "." + name
	}
	sendsSecret := kind == URL &&
		(given.Keyword("auth") != nil || f.body.Here(given.Keyword("headers")).Secret() != "")
	for _, arriving := range f.asChecked(v).through(Step{name + "()", at}).flows {
		if arriving.under == "" {
			f.summary.add(sink{arriving, kind, at, sendsSecret})
		}
	}
}

// findSinks looks at a call that leaves the toolkit. Its dotted name is "" if that is not known.
func (f *frame) findSinks(given arguments, dotted, name string, object value) {
	library, _, _ := strings.Cut(dotted, ".")
	switch {
	case slices.Contains(shellCalls, dotted), name == "exec_command":
		f.reach(Shell, given, either(given.get(0, "cmd"), given.get(0, "command")))
	case library == "subprocess", name == "create_subprocess_exec":
		if f.body.Scope.Eval(given.Keyword("shell")) == true {
			f.reach(Shell, given, given.get(0, "args"))
		}
		f.findInterpreter(given)
	case dotted == "builtins.eval", dotted == "builtins.exec":
		f.reach(Eval, given, given.get(0, "source"))
	case slices.Contains(httpLibraries, library) || isClientMethod(given.Func):
		f.findRequest(given, name)
	case isFileCall(library, name):
		f.reach(Path, given, pathsOf(given, library, name, object))
	}
	f.findSQL(given, name)
}

var shellCalls = []string{
	"os.system", "os.popen", "subprocess.getoutput", "subprocess.getstatusoutput", "asyncio.create_subprocess_shell",
	"asyncio.subprocess.create_subprocess_shell",
}

// interpreters gives the kind of text that a program runs after its flag, as in sh -c TEXT.
var interpreters = map[[2]string]Kind{
	{"sh", "-c"}: Shell, {"bash", "-c"}: Shell, {"bash", "-lc"}: Shell, {"zsh", "-c"}: Shell, {"cmd", "/c"}: Shell,
	{"powershell", "-command"}: Shell, {"pwsh", "-command"}: Shell, {"osascript", "-e"}: Eval, {"node", "-e"}: Eval,
	{"python", "-c"}: Eval, {"python3", "-c"}: Eval,
}

func (f *frame) findInterpreter(given arguments) {
	items := given.Args
	command := given.Argument(0, "args")
	if sources := f.body.Here(command).Sources(); len(sources) == 1 && sources[0].Body == f.body {
		command = sources[0].Expr
	}
	if list, ok := command.(*syntax.List); ok {
		items = list.Items
	}
	program := ""
	for i := 0; i+1 < len(items); i++ {
		word := strings.ToLower(keyOf(items[i]))
		if syntax.LastName(items[i]) == "executable" {
			word = "python"
		}
		if kind := interpreters[[2]string{program, word}]; kind != 0 {
			f.reach(kind, given, f.eval(items[i+1]))
		} else if !strings.HasPrefix(word, "-") {
			program = strings.TrimSuffix(path.Base(word), ".exe")
		}
	}
}

var httpLibraries = []string{"requests", "httpx", "aiohttp", "urllib", "urllib3"}

func isClientMethod(callee syntax.Expr) bool {
	method, ok := callee.(*syntax.Attribute)
	return ok && urlPosition(method.Attr) >= 0 && isClient(method.Value)
}

// isClient goes by the name, since an HTTP client often comes from a place that cannot be followed.
func isClient(object syntax.Expr) bool {
	return astutil.HasWord(object, "client", "session", "http", "requests", "api")
}

// urlPosition is negative for a function that takes no URL.
func urlPosition(name string) int {
	switch name {
	case "get", "post", "put", "patch", "delete", "head", "urlopen", "Request":
		return 0
	case "request", "stream":
		return 1
	}
	return -1
}

func (f *frame) findRequest(given arguments, name string) {
	if position := urlPosition(name); position >= 0 {
		f.reach(URL, given, given.get(position, "url"))
	}
	f.reach(URL, given, given.get(-1, "base_url"))
}

var (
	fileVerbs = strings.Fields("open read load save remove unlink rmdir rmtree mkdir makedirs listdir scandir " +
		"iterdir walk glob rglob touch rename copy copy2 copyfile copytree move imread imwrite savefig")
	// filePrefixes start the names of methods such as read_text and to_csv.
	filePrefixes = []string{"read_", "write_", "load_", "save_", "to_"}
)

func isFileCall(library, name string) bool {
	return slices.Contains(fileVerbs, name) || library == "sqlite3" && name == "connect" ||
		slices.ContainsFunc(filePrefixes, func(prefix string) bool { return strings.HasPrefix(name, prefix) })
}

// pathsOf leaves out the arguments that are a file's contents.
func pathsOf(given arguments, library, name string, object value) value {
	paths := []value{object}
	if !strings.HasPrefix(name, "write_") {
		paths = append(paths, given.get(0, ""))
	}
	if library == "shutil" || library == "os" {
		paths = append(paths, given.get(1, "dst"))
	}
	for i, keyword := range given.Keywords {
		if words.ContainsAny(keyword.Name, "path", "file", "dir") {
			paths = append(paths, given.named[i])
		}
	}
	return either(paths...)
}

// findSQL goes by the name of the call, since there are many drivers. The text decides later whether it is SQL.
func (f *frame) findSQL(given arguments, name string) {
	if words.ContainsAny(name, "exec", "query", "sql") ||
		slices.Contains(strings.Fields("fetch fetchrow fetchval fetch_all fetch_one text raw run command"), name) {
		f.reach(SQL, given, either(given.get(0, "sql"), given.get(0, "query")))
	}
}
