package taint

import (
	"strings"

	"toolkit/internal/python/syntax"
)

// libraryCall gives the result of a function or method from outside the toolkit. Its dotted name may be "".
func (f *frame) libraryCall(given arguments, dotted, name string, object value) value {
	at, first := f.place(given.Call), given.get(0, "")
	if kinds := testedBy(name); kinds != 0 {
		f.check(either(object, given.all()), kinds)
	}
	switch dotted {
	case "os.path.join", "posixpath.join", "pathlib.Path", "pathlib.PurePath", "anyio.Path":
		return joinPath(at, given.positional...)
	case "urllib.parse.urljoin":
		if base := given.get(0, "base"); len(base.flows) > 0 {
			return joinPath(at, base, given.get(1, "url"))
		}
		// What starts the second part can replace the host, whatever the first is.
		return concat(at, value{text: "https://host"}, given.get(1, "url"))
	case "os.path.realpath", "os.path.abspath", "os.path.normpath":
		return resolved(first)
	case "builtins.str", "os.fspath", "os.path.expanduser", "os.path.expandvars", "os.path.dirname", "textwrap.dedent",
		"urllib.parse.unquote", "urllib.parse.urlparse", "urllib.parse.urlsplit", "builtins.compile", "builtins.list",
		"builtins.tuple", "builtins.set", "builtins.sorted", "builtins.reversed", "copy.copy", "copy.deepcopy":
		return first
	case "builtins.repr", "json.dumps":
		return concat(at, unknown, first, unknown).safeFor(Eval)
	case "builtins.dict":
		return either(first, given.asObject())
	case "builtins.enumerate":
		return first.item(AnyKey).heldUnder("1").heldUnder(AnyKey)
	case "typing.cast":
		return given.get(1, "val")
	case "shlex.join":
		return unknown
	case "ast.parse":
		f.check(first, Eval)
	case "re.search", "re.findall":
		f.check(given.get(1, "string"), everyKind)
	}
	if method, ok := given.Func.(*syntax.Attribute); ok {
		return f.methodCall(given, method, object)
	}
	return unknown
}

func resolved(path value) value {
	return path.changed(func(part *flow) bool {
		part.resolved = true
		return true
	})
}

// methodCall knows the methods of text, paths, containers and models by their names.
func (f *frame) methodCall(given arguments, method *syntax.Attribute, object value) value {
	at, first := f.place(given.Call), given.get(0, "")
	switch method.Attr {
	case "strip", "lstrip", "rstrip", "lower", "upper", "title", "capitalize", "casefold", "removeprefix", "removesuffix",
		"encode", "decode", "expanduser", "absolute", "with_suffix", "as_posix", "copy", "model_dump", "dict":
		return object
	case "split", "rsplit", "splitlines", "partition", "rpartition":
		return value{Unknown, object.safeFor(threatenedBy(first.text)).flows}
	case "resolve":
		return resolved(object)
	case "replace":
		if len(first.flows) == 0 && first.text == Unknown {
			return unknown // What it takes out is not known.
		}
		if before, after, found := strings.Cut(f.evalText(method.Value).text, first.text); found {
			if inserted := given.get(1, "new"); len(inserted.flows) > 0 {
				return either(concat(at, value{text: before}, inserted, value{text: after}), object)
			}
		}
		return object.safeFor(threatenedBy(first.text))
	case "format":
		return braceFormat(at, f.evalText(method.Value), given)
	case "substitute", "safe_substitute":
		return braceFormat(at, f.templateOf(method.Value), given)
	case "join":
		return concat(at, unknown, object, first.item(AnyKey), object, unknown)
	case "joinpath":
		return joinPath(at, append([]value{object}, given.positional...)...)
	case "get", "pop":
		if len(given.Args) > 0 && !isClient(method.Value) && len(given.get(1, "default").flows) == 0 {
			f.lookUp(method.Value, first.changed(func(part *flow) bool { return part.before+part.after == "" }))
		}
		return either(object.item(keyOf(given.Argument(0, "key"))), given.get(1, "default"))
	case "keys":
		return object.item(ownKey).heldUnder(AnyKey)
	case "values":
		return object.item(AnyKey).heldUnder(AnyKey)
	case "items":
		return either(object.item(ownKey).heldUnder("0"), object.item(AnyKey).heldUnder("1")).heldUnder(AnyKey)
	case "append", "add":
		f.store(method.Value, AnyKey, first)
	case "extend":
		f.store(method.Value, AnyKey, first.item(AnyKey))
	case "search":
		if strings.ToUpper(syntax.LastName(method.Value)) == syntax.LastName(method.Value) {
			f.check(first, everyKind) // A constant with this method is a compiled pattern.
		}
	}
	return unknown
}
