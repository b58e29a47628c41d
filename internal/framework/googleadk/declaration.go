package googleadk

import (
	"regexp"
	"slices"
	"strings"

	"toolkit/internal/framework"
	"toolkit/internal/framework/functiontools"
	"toolkit/internal/python"
	"toolkit/internal/python/hints"
	"toolkit/internal/python/syntax"
)

// readDeclaration reads the FunctionDeclaration that a class returns. The model is sent that, and not the attributes.
func readDeclaration(r *functiontools.Reading) {
	r.Dispatched = true
	if name := keywordBehind(r.Object.Attribute("name").Value); name != nil {
		r.MarkResolved("name")
		r.Rename(name)
	}
	r.SetInput(&hints.Record{}, false)
	method := r.Object.Method(Declaration)
	if method == nil && !r.Object.HasUnknownAncestor() && r.Object.Method("process_llm_request") == nil {
		r.Unoffered = true
		return
	}
	call, scope, isPlain := returnedDeclaration(r.Object, method)
	if call == nil {
		r.MarkUnresolved("input_schema")
		return
	}
	given := scope.Arguments(call)
	r.Options = given
	if name := given.Named.Get("name"); name != r.Object.Attribute("name").Value {
		r.ModelName = r.Text("name", framework.Attribute{Value: name})
	}
	description, isGiven := given.Get(-1, "description")
	r.Description = r.Text("description", framework.Attribute{Value: description, Missing: !isGiven})
	if written := call.Keyword("parameters"); written != nil {
		r.ReadSchema(scope, fromGemini(scope.Eval(written), 0), written.Range())
	} else if written := call.Keyword("parameters_json_schema"); written != nil {
		r.ReadSchema(scope, scope.Eval(written), written.Range())
	}
	if !isPlain || given.Open {
		r.MarkUnresolved("input_schema")
	}
}

// keywordBehind reads meta.name, where meta is Meta(name=...) and that class has no constructor of its own. It gives
// nil for any other value.
func keywordBehind(value python.Value) python.Value {
	opaque, _ := value.(python.Opaque)
	attribute, ok := opaque.Expr.(*syntax.Attribute)
	if !ok {
		return nil
	}
	callee, call, scope := python.CallOf(opaque.Scope.Eval(attribute.Value))
	class, ok := callee.(*python.Class)
	if !ok || class.Body().OwnFunction("__init__") != nil {
		return nil
	}
	return scope.Eval(call.Keyword(attribute.Attr))
}

// returnedDeclaration finds the FunctionDeclaration(...) that a method ends with, or gives a nil call. The method is
// plain if no statement before that could change a schema.
func returnedDeclaration(
	object *framework.Object, method *python.Function,
) (call *syntax.Call, scope *python.Scope, isPlain bool) {
	if method == nil {
		return nil, nil, false
	}
	body := method.Def.Body
	last, ok := body[len(body)-1].(*syntax.Return)
	if !ok {
		return nil, nil, false
	}
	callee, call, scope := python.CallOf(object.Inside(method).Eval(last.Value))
	if !python.Is(callee, "google.genai.types.FunctionDeclaration") {
		return nil, nil, false
	}
	return call, scope, !slices.ContainsFunc(body[:len(body)-1], func(statement syntax.Stmt) bool {
		variable, _ := framework.Assignment(statement)
		_, isImport := statement.(*syntax.ImportFrom)
		return variable == nil && !isImport && python.Docstring([]syntax.Stmt{statement}) == nil
	})
}

var snakeCase = regexp.MustCompile(`_[a-z]`)

// fromGemini rewrites a types.Schema(...), or a dict in its dialect, as a dict of JSON Schema. What is computed
// stays so.
func fromGemini(value python.Value, depth int) python.Value {
	written, _ := value.(*python.Dict)
	if callee, call, scope := python.CallOf(value); python.Is(callee, "google.genai.types.Schema") {
		if arguments := scope.Arguments(call); !arguments.Open {
			written = &arguments.Named
		}
	}
	if written == nil || depth > maxDepth {
		return nil
	}
	each := func(items []python.Value) (schemas []python.Value) {
		for _, item := range items {
			schemas = append(schemas, fromGemini(item, depth+1))
		}
		return schemas
	}
	schema := &python.Dict{}
	for i, member := range written.Values {
		key := snakeCase.ReplaceAllStringFunc(python.Str(written.Keys[i]),
			func(match string) string { return strings.ToUpper(match[1:]) })
		properties, isDict := member.(*python.Dict)
		alternatives, isList := member.(*python.List)
		switch {
		case member == python.None{}:
			continue
		case key == "type":
			member = typeName(member)
		case key == "items":
			member = fromGemini(member, depth+1)
		case key == "properties" && isDict:
			member = &python.Dict{Keys: properties.Keys, Values: each(properties.Values)}
		case key == "anyOf" && isList:
			member = &python.List{Items: each(alternatives.Items)}
		}
		schema.Keys, schema.Values = append(schema.Keys, key), append(schema.Values, member)
	}
	return schema
}

// maxDepth bounds schemas that share their parts, whose size can double at each level.
const maxDepth = 8

// typeName reads "STRING" and types.Type.STRING.
func typeName(value python.Value) python.Value {
	switch name := value.(type) {
	case string:
		return strings.ToLower(name)
	case python.External:
		if member, ok := strings.CutPrefix(string(name), "google.genai.types.Type."); ok {
			return strings.ToLower(member)
		}
	}
	return nil
}
