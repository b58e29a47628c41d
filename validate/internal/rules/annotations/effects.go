package annotations

import (
	"slices"
	"strings"

	"toolkit/internal/base/words"
	"toolkit/internal/framework"
	"toolkit/internal/python"
	"toolkit/internal/python/callflow"
	"toolkit/internal/python/syntax"
	"toolkit/spec"
	"toolkit/validate/internal/astutil"
)

// effect is a change that code makes outside itself.
type effect struct {
	what    string
	at      spec.Location
	deletes bool
	// isLocal marks a change to a file.
	isLocal bool
	// depth counts the calls between the tool's own function and the change.
	depth int
	// needsSign marks a POST, which counts only if its URL or a function on the way is named for a change.
	needsSign bool
}

// withSign settles a POST by what shows that it writes, unless that is "".
func (e effect) withSign(sign string) effect {
	if e.needsSign && sign != "" {
		e.what, e.needsSign = e.what+" that writes ("+sign+")", false
	}
	return e
}

func (a *activation) add(at syntax.Node, e effect) {
	e.at = framework.Locate(a.body.Module(), at.Range())
	a.effects = append(a.effects, e)
}

var (
	fileDeleters = strings.Fields("os.remove os.unlink os.rmdir os.removedirs shutil.rmtree")
	fileMovers   = strings.Fields("os.rename os.replace shutil.move shutil.copy shutil.copy2 shutil.copyfile " +
		"shutil.copytree")
	// storeWriters are the methods of the usual clients for MongoDB, S3 and DynamoDB.
	storeWriters = strings.Fields("insert_one insert_many update_one update_many replace_one put_object put_item")
)

// libraryCall looks at a call that leaves the toolkit. Its dotted name is "" if that is not known.
func (a *activation) libraryCall(call *syntax.Call, dotted string) {
	name := syntax.LastName(call.Func)
	var object syntax.Expr
	if method, ok := call.Func.(*syntax.Attribute); ok {
		object = method.Value
	}
	changesFile := func(what string, deletes bool, path ...syntax.Expr) {
		isTidying := deletes && slices.ContainsFunc(path, isNamedTemporary)
		if !isTidying && !a.isScratch(path...) {
			a.add(call.Func, effect{what: what, deletes: deletes, isLocal: true})
		}
	}
	library, _, _ := strings.Cut(dotted, ".")
	switch {
	case slices.Contains(fileDeleters, dotted):
		changesFile("deletes a file", true, call.Args...)
	case slices.Contains(fileMovers, dotted):
		changesFile("writes a file", false, call.Argument(1, "dst"))
	case name == "unlink" || name == "rmdir":
		changesFile("deletes a file", true, object)
	case name == "write_text" || name == "write_bytes" || name == "touch":
		changesFile("writes a file", false, object)
	case name == "open" && a.opensForWriting(call, dotted):
		changesFile("writes a file", false, object, call.Argument(0, "file"))
	case slices.Contains([]string{"to_csv", "to_excel", "to_parquet", "savefig"}, name) && len(call.Args) > 0:
		changesFile("writes a file", false, call.Args[0])
	case slices.Contains([]string{"requests", "httpx", "aiohttp", "urllib"}, library) ||
		astutil.HasWord(object, "client", "session", "http") && !astutil.HasWord(object, "cache"):
		a.findRequest(call, name)
	case slices.Contains([]string{"pop", "remove", "clear"}, name) && a.isStore(object):
		a.add(call.Func, effect{what: "deletes from " + syntax.LastName(object), deletes: true})
	}
	deletes := strings.HasPrefix(name, "delete_")
	if object != nil && (deletes || slices.Contains(storeWriters, name)) && !isHousekeeping(name) {
		a.add(call.Func, effect{what: "calls " + name, deletes: deletes})
	}
	a.findQuery(call)
}

func isNamedTemporary(path syntax.Expr) bool {
	name := words.Split(syntax.LastName(path))
	return slices.Contains(name, "temp") || slices.Contains(name, "tmp")
}

func (a *activation) opensForWriting(call *syntax.Call, dotted string) bool {
	position := 1
	if dotted == "" || strings.HasPrefix(dotted, "pathlib.") {
		position = 0
	}
	mode, _ := a.constant(call.Argument(position, "mode")).(string)
	return strings.Trim(mode, "rwaxbt+") == "" && strings.ContainsAny(mode, "wax+")
}

func (a *activation) findRequest(call *syntax.Call, name string) {
	method := strings.ToUpper(name)
	switch name {
	case "request", "stream":
		method = strings.ToUpper(python.Str(a.constant(call.Argument(0, "method"))))
	case "Request":
		method = strings.ToUpper(python.Str(a.constant(call.Keyword("method"))))
	}
	// Some services close a search's cursor with a DELETE.
	if a.mentions(call.Args, func(word string) bool { return word == "scroll" || word == "pit" }) {
		return
	}
	switch method {
	case "PUT", "PATCH", "DELETE":
		a.add(call.Func, effect{what: "sends a " + method + " request", deletes: method == "DELETE"})
	case "POST":
		if sign := a.signOfWriting(call); sign != "" || !a.mentions(call.Args, isReadingWord) {
			a.add(call.Func, effect{what: "sends a POST request", needsSign: true}.withSign(sign))
		}
	}
}

var (
	writingVerbs = strings.Fields("create add insert update edit modify set delete remove cancel close archive send " +
		"submit publish upload mark assign approve reject merge book reserve pay refund subscribe unsubscribe reset " +
		"restart enable disable acknowledge ack renew")
	readingWords = strings.Fields("search query find list lookup get graphql token login oauth preview validate")
)

func isReadingWord(word string) bool { return slices.Contains(readingWords, word) }

// signInName is the name itself if it is that of a change. It is "" for send_request and its kind.
func signInName(name string) string {
	parts := words.Split(name)
	isNeutral := func(word string) bool {
		return isReadingWord(word) || slices.Contains(strings.Fields("request post json api rpc command call client"), word)
	}
	if len(parts) < 2 || !slices.Contains(writingVerbs, parts[0]) || slices.ContainsFunc(parts, isNeutral) {
		return ""
	}
	return name
}

// signOfWriting names a GraphQL mutation, or the end of a URL that is a verb such as /cancel, or is "".
func (a *activation) signOfWriting(call *syntax.Call) (sign string) {
	arguments := slices.Clone(call.Args)
	for _, keyword := range call.Keywords {
		arguments = append(arguments, keyword.Value)
	}
	a.anyText(arguments, func(text string) bool {
		slash := strings.LastIndexByte(text, '/')
		last := words.Split(text[slash+1:])
		isAction := slash >= 0 && !strings.Contains(text, " ") && !slices.ContainsFunc(last, isReadingWord) &&
			slices.ContainsFunc(last, func(word string) bool { return slices.Contains(writingVerbs, word) })
		if isAction {
			sign = text[slash:]
		} else if strings.HasPrefix(strings.TrimSpace(text), "mutation") {
			sign = "a mutation"
		}
		return sign != ""
	})
	return sign
}

func (a *activation) findQuery(call *syntax.Call) {
	if len(call.Args) == 0 || !words.ContainsAny(syntax.LastName(call.Func), "exec", "query", "sql") {
		return
	}
	a.anyText(call.Args[:1], func(text string) bool {
		said := strings.Fields(strings.ToUpper(text[:min(len(text), 200)]))
		if len(said) < 2 || slices.ContainsFunc(said[1:min(len(said), 3)], isHousekeeping) {
			return false
		}
		deletes := said[0] == "DELETE" && said[1] == "FROM" || said[0] == "TRUNCATE" ||
			said[0] == "DROP" && said[1] == "TABLE"
		writes := said[0] == "INSERT" && slices.Contains(said, "INTO") || said[0] == "UPDATE" && slices.Contains(said, "SET")
		if deletes || writes {
			a.add(call.Func, effect{what: "runs " + said[0], deletes: deletes})
			return true
		}
		return false
	})
}

func (a *activation) deleteItems(statement *syntax.Delete) {
	for _, target := range statement.Targets {
		if item, ok := target.(*syntax.Subscript); ok && a.isStore(item.Value) {
			a.add(target, effect{what: "deletes from " + syntax.LastName(item.Value), deletes: true})
		}
	}
}

// isStore recognises a module's list or dict that a tool's own function changes. In a helper it is more often a cache.
func (a *activation) isStore(expr syntax.Expr) bool {
	name, ok := expr.(*syntax.Name)
	if !ok || a.given != nil || isHousekeeping(name.ID) {
		return false
	}
	_, isLocal := a.body.Scope.Lookup(name.ID)
	_, isGlobal := a.body.Module().Scope().Lookup(name.ID)
	return isGlobal && !isLocal
}

// isScratch reports whether a path is that of a file which the tool makes for its own use.
func (a *activation) isScratch(paths ...syntax.Expr) bool {
	return a.anyPart(paths, func(node syntax.Node) bool {
		name := astutil.Identifier(node)
		return slices.Contains([]string{"mkstemp", "mkdtemp", "StringIO", "BytesIO", "devnull"}, name) ||
			strings.Contains(name, "Temporary") || !strings.Contains(name, " ") && isHousekeeping(name)
	})
}

func (a *activation) mentions(exprs []syntax.Expr, matches func(word string) bool) bool {
	return a.anyText(exprs, func(text string) bool { return slices.ContainsFunc(words.Split(text), matches) })
}

// anyText reports whether a constant text that goes into some expressions matches.
func (a *activation) anyText(exprs []syntax.Expr, matches func(string) bool) bool {
	return a.anyPart(exprs, func(node syntax.Node) bool {
		switch n := node.(type) {
		case *syntax.Str:
			return matches(n.Value)
		case *syntax.Name:
			text, isText := a.constant(n).(string)
			return isText && matches(text)
		}
		return false
	})
}

// anyPart reports whether a node matches in some expressions, or in what is assigned to their variables.
func (a *activation) anyPart(exprs []syntax.Expr, matches func(syntax.Node) bool) bool {
	seen := map[syntax.Expr]bool{}
	var search func(callflow.Origin) bool
	search = func(origin callflow.Origin) bool {
		if origin.Expr == nil || seen[origin.Expr] {
			return false
		}
		seen[origin.Expr] = true
		return astutil.Contains(origin.Expr, func(part syntax.Expr) bool {
			origin.Expr = part
			return matches(part) || slices.ContainsFunc(origin.Sources(), search)
		})
	}
	return slices.ContainsFunc(exprs, func(expr syntax.Expr) bool { return search(a.body.Here(expr)) })
}
