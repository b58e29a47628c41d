package schemas

import (
	"cmp"
	"slices"
	"strings"

	"toolkit/internal/python"
	"toolkit/internal/python/callflow"
	"toolkit/internal/python/hints"
	"toolkit/internal/python/syntax"
	"toolkit/spec"
	"toolkit/validate/internal/astutil"
	"toolkit/validate/internal/lint"
)

// argumentPath names a part of a call's arguments, as in "$.parcels[].size". It is "" for any other value.
type argumentPath string

const allArguments argumentPath = "$"

func (a argumentPath) key(name string) argumentPath { return a.extend("." + name) }
func (a argumentPath) item() argumentPath           { return a.extend("[]") }

func (a argumentPath) extend(step string) argumentPath {
	if a == "" {
		return ""
	}
	return a + argumentPath(step)
}

// fixedKeys lists the keys that a tool's code reads from the object at a path of its schema. It is empty for an object
// that may have any keys: one that the code does not look into, or passes on whole after looking for optional keys.
func fixedKeys(p *lint.Pass, t *lint.Tool, at schemaPath) []string {
	if len(at) < 2 {
		return nil
	}
	reader := &keyReader{
		flow: p.Flow, target: allArguments, optional: map[string]bool{}, followed: map[followedCall]bool{},
	}
	for i := 0; i < len(at); i++ {
		switch at[i] {
		case "properties":
			i++
			reader.target = reader.target.key(at[i])
		case "items", "prefixItems", "additionalProperties":
			reader.target = reader.target.item()
		case "$defs", "definitions", "patternProperties", "dependentSchemas", "dependencies":
			return nil
		}
	}
	variables := map[string]argumentPath{}
	for _, param := range astutil.OwnParams(t.Entry) {
		variables[param.Name] = allArguments.key(param.Name)
		// A dispatcher, or a tool with one model for its input, gets all the arguments as one value.
		isParam := slices.ContainsFunc(t.Params, func(own spec.Param) bool { return own.Name == param.Name })
		if !isParam || param.Kind == syntax.VarKeyword {
			variables[param.Name] = allArguments
		}
	}
	if field := t.Field(at[1]); field != nil && field.Aliased != "" {
		variables[field.Aliased] = allArguments.key(field.Name)
	}
	reader.read(t.Entry, variables, 0)
	if reader.passedOn && !slices.ContainsFunc(reader.keys, func(key string) bool { return !reader.optional[key] }) {
		return nil
	}
	return reader.keys
}

// keyReader follows one part of the arguments through assignments, loops and the toolkit's own functions.
type keyReader struct {
	flow   *callflow.Graph
	target argumentPath
	keys   []string
	// optional marks the keys that the code can do without.
	optional map[string]bool
	// passedOn is set if the code also uses the object as a whole.
	passedOn bool
	followed map[followedCall]bool
}

type followedCall struct {
	function *python.Function
	param    string
	value    argumentPath
}

const maxCallDepth = 4

// frame is one function that a keyReader is in.
type frame struct {
	*keyReader
	body      *callflow.Body
	variables map[string]argumentPath
	// loops has what each loop variable goes over.
	loops map[string]syntax.Expr
	depth int
}

func (r *keyReader) read(function *python.Function, variables map[string]argumentPath, depth int) {
	f := &frame{r, r.flow.Body(function), variables, map[string]syntax.Expr{}, depth}
	syntax.WalkAll(function.Def.Body, f.visit)
}

func (f *frame) visit(node syntax.Node) bool {
	switch n := node.(type) {
	case *syntax.Assign:
		f.assign(n.Value, n.Targets...)
		return false
	case *syntax.AnnAssign:
		f.assign(n.Value, n.Target)
		return false
	case *syntax.NamedExpr:
		f.assign(n.Value, n.Target)
		return false
	case *syntax.For:
		f.loop(n.Target, n.Iter)
	case *syntax.Comprehension:
		for _, clause := range n.Clauses {
			f.loop(clause.Target, clause.Iter)
		}
	case *syntax.Subscript:
		f.noteKey(n.Value, n.Index, false)
	case *syntax.Compare:
		if len(n.Ops) == 1 && (n.Ops[0] == "in" || n.Ops[0] == "not in") {
			f.noteKey(n.Operands[1], n.Operands[0], true)
		}
	case *syntax.Dict:
		f.noteWholeUse(n.Values...)
	case *syntax.Call:
		f.call(n)
	}
	return true
}

// assign does not visit the targets, since storing a key is not reading it.
func (f *frame) assign(value syntax.Expr, targets ...syntax.Expr) {
	if value == nil {
		return
	}
	syntax.Walk(value, f.visit)
	for _, target := range targets {
		name, isName := target.(*syntax.Name)
		if !isName {
			f.noteWholeUse(value)
		} else if path := f.pathOf(value); path != "" || !isEmptyDisplay(value) { // "x = {}" only gives a default.
			f.variables[name.ID] = path
		}
	}
}

func isEmptyDisplay(value syntax.Expr) bool {
	dict, isDict := value.(*syntax.Dict)
	list, isList := value.(*syntax.List)
	return isDict && len(dict.Keys) == 0 || isList && len(list.Items) == 0
}

func (f *frame) loop(target, over syntax.Expr) {
	if call, isCall := over.(*syntax.Call); isCall {
		pair, isPair := target.(*syntax.Tuple)
		isPair = isPair && len(pair.Items) == 2
		switch method, _ := call.Func.(*syntax.Attribute); {
		case isPair && astutil.IsName(call.Func, "enumerate") && len(call.Args) > 0:
			target, over = pair.Items[1], call.Args[0]
		case isPair && astutil.CallsMethod(call, "items"):
			target, over = pair.Items[1], method.Value
		case astutil.CallsMethod(call, "values"):
			over = method.Value
		}
	}
	f.noteWholeUse(over)
	if name, isName := target.(*syntax.Name); isName {
		f.variables[name.ID], f.loops[name.ID] = f.pathOf(over).item(), over
	}
}

// pathOf gives the part of the arguments that an expression stands for.
func (f *frame) pathOf(expr syntax.Expr) argumentPath {
	switch e := expr.(type) {
	case *syntax.Name:
		return f.variables[e.ID]
	case *syntax.Attribute:
		return f.pathOf(e.Value).key(e.Attr)
	case *syntax.Subscript:
		return f.partOf(f.pathOf(e.Value), e.Index)
	case *syntax.BoolOp:
		return f.pathOf(e.Values[0])
	case *syntax.IfExp:
		return cmp.Or(f.pathOf(e.Body), f.pathOf(e.Else))
	case *syntax.Call:
		method, isMethod := e.Func.(*syntax.Attribute)
		switch {
		case len(e.Args) > 0 && slices.Contains(copiers, syntax.LastName(e.Func)):
			return f.pathOf(e.Args[0])
		case isMethod && method.Attr == "copy":
			return f.pathOf(method.Value)
		case isMethod && len(e.Args) > 0 && slices.Contains(getters, method.Attr):
			return f.partOf(f.pathOf(method.Value), e.Args[0])
		}
	}
	return ""
}

var (
	copiers = []string{"dict", "list", "tuple", "sorted", "reversed", "copy", "deepcopy"}
	getters = []string{"get", "pop"}
	// inspectors look at a value without depending on all of its keys.
	inspectors = []string{
		"isinstance", "enumerate", "len", "bool", "type", "print", "debug", "info", "warning", "error", "exception",
	}
)

func (f *frame) partOf(whole argumentPath, index syntax.Expr) argumentPath {
	if _, isSlice := index.(*syntax.Slice); isSlice || whole == "" {
		return whole
	}
	if key := python.Str(f.body.Scope.Eval(index)); key != "" {
		return whole.key(key)
	}
	return whole.item()
}

func (f *frame) noteKey(object, key syntax.Expr, optional bool) {
	if f.pathOf(object) != f.target {
		return
	}
	values := []python.Value{f.body.Scope.Eval(key)}
	if name, isName := key.(*syntax.Name); isName && f.loops[name.ID] != nil {
		if list, isList := f.body.Scope.Eval(f.loops[name.ID]).(*python.List); isList {
			values = list.Items
		}
	}
	for _, value := range values {
		f.addKey(python.Str(value), optional)
	}
}

func (r *keyReader) addKey(key string, optional bool) {
	if key != "" && !slices.Contains(r.keys, key) {
		r.keys = append(r.keys, key)
	}
	r.optional[key] = r.optional[key] || optional
}

func (f *frame) noteWholeUse(values ...syntax.Expr) {
	isTarget := func(value syntax.Expr) bool { return f.pathOf(value) == f.target }
	f.passedOn = f.passedOn || slices.ContainsFunc(values, isTarget)
}

func (f *frame) call(call *syntax.Call) {
	name := syntax.LastName(call.Func)
	if method, isMethod := call.Func.(*syntax.Attribute); isMethod && f.pathOf(method.Value) == f.target {
		if slices.Contains(getters, name) && len(call.Args) > 0 {
			f.noteKey(method.Value, call.Args[0], name == "get" || len(call.Args) > 1)
		}
		f.passedOn = f.passedOn || name == "items" || name == "keys" || name == "values"
		return
	}
	arguments := slices.Clone(call.Args)
	for _, keyword := range call.Keywords {
		arguments = append(arguments, keyword.Value)
	}
	holdsTarget := slices.ContainsFunc(arguments, f.leadsToTarget)
	if !holdsTarget || slices.Contains(inspectors, name) || slices.Contains(copiers, name) {
		return
	}
	i := slices.IndexFunc(f.body.Calls, func(known *callflow.Call) bool { return known.Call == call })
	if i >= 0 && f.body.Calls[i].Target() != nil && f.depth < maxCallDepth {
		f.follow(call, f.body.Calls[i].Target())
	} else if !f.readsFields(call) {
		// A list that is passed on takes its items with it. All the arguments together say nothing of this one.
		f.passedOn = f.passedOn || slices.ContainsFunc(arguments, func(argument syntax.Expr) bool {
			return f.leadsToTarget(argument) && f.pathOf(argument) != allArguments
		})
	}
}

// leadsToTarget reports whether an expression is the target, or holds it.
func (f *frame) leadsToTarget(expr syntax.Expr) bool {
	path := f.pathOf(expr)
	rest, found := strings.CutPrefix(string(f.target), string(path))
	return path != "" && found && (rest == "" || rest[0] == '.' || rest[0] == '[')
}

// follow reads a function of the toolkit that is given the target, or something that holds it.
func (f *frame) follow(call *syntax.Call, function *python.Function) {
	var spread argumentPath
	if mapping := call.Keyword(""); mapping != nil {
		spread = f.pathOf(mapping)
	}
	for i, param := range astutil.OwnParams(function) {
		path := spread.key(param.Name)
		switch argument := call.Argument(i, param.Name); {
		case astutil.IsStarred(param):
			path = spread
			f.passedOn = f.passedOn || spread != allArguments
		case argument != nil:
			path = f.pathOf(argument)
		case spread == f.target:
			f.addKey(param.Name, param.Default != nil)
		}
		next := followedCall{function, param.Name, path}
		if path != "" && strings.HasPrefix(string(f.target), string(path)) && !f.followed[next] {
			f.followed[next] = true
			f.read(function, map[string]argumentPath{param.Name: path}, f.depth+1)
		}
	}
}

// readsFields recognises Model(**target) and Model.model_validate(target), and notes the fields as keys.
func (f *frame) readsFields(call *syntax.Call) bool {
	class, given := call.Func, call.Keyword("")
	if astutil.CallsMethod(call, "model_validate") || astutil.CallsMethod(call, "parse_obj") {
		class, given = call.Func.(*syntax.Attribute).Value, call.Argument(0, "obj")
	}
	model, isOwn := f.body.Scope.Eval(class).(*python.Class)
	if !isOwn || f.pathOf(given) != f.target {
		return false
	}
	record := new(hints.Reader).Type(model.Scope, model).Record
	if record == nil || record.Open {
		return false
	}
	for _, field := range record.Fields {
		f.addKey(field.Name, !field.Required)
	}
	return true
}
