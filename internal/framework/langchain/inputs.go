package langchain

import (
	"cmp"
	"slices"
	"strings"

	"toolkit/internal/framework"
	"toolkit/internal/python"
	"toolkit/internal/python/hints"
	"toolkit/internal/python/syntax"
	"toolkit/spec"
)

const describeField = `give %s a Field(description="...") in the args_schema`

func isInjected(scope *python.Scope, param *syntax.Param) bool {
	return param.Name == "run_manager" || param.Name == "callbacks" ||
		hints.Refers(scope, param.Annotation, marksInjection) && !IsOptionalConfig(scope, param)
}

// IsOptionalConfig recognises a RunnableConfig in a union, which LangChain neither fills in nor hides.
func IsOptionalConfig(scope *python.Scope, param *syntax.Param) bool {
	isConfig := func(value python.Value) bool {
		dotted, _ := value.(python.External)
		return marksInjection(value) && strings.HasSuffix(string(dotted), ".RunnableConfig")
	}
	return hints.Refers(scope, param.Annotation, isConfig) && new(hints.Reader).Type(scope,
		scope.Eval(param.Annotation)).Kind == hints.Union
}

func marksInjection(value python.Value) bool {
	dotted, _ := value.(python.External)
	last := dotted[strings.LastIndexByte(string(dotted), '.')+1:]
	return strings.HasPrefix(string(dotted),
		"lang") && (last == "RunnableConfig" || last == "ToolRuntime" || strings.HasPrefix(string(last), "Injected"))
}

func noteInjected(tool *framework.Tool) {
	for i := 0; tool.Entry != nil && i < len(tool.Entry.Def.Params); i++ {
		if param := tool.Entry.Def.Params[i]; isInjected(tool.Entry.Scope, param) {
			tool.Injected = append(tool.Injected, param.Name)
		}
	}
}

// setSignature takes the schema from the entry point. The docs are what LangChain takes from its docstring.
func setSignature(tool *framework.Tool, bound bool, docs map[string]string) {
	noteInjected(tool)
	doc, _ := tool.Entry.Doc()
	if tool.Object != nil {
		doc = ""
	}
	bound = bound || tool.Entry.Class() != nil && len(tool.Entry.Def.Params) > 0 && tool.Entry.Def.Params[0].Name == "self"
	record := framework.Signature(&hints.Reader{Injected: isInjected}, tool.Entry, bound, doc)
	record.Open = false
	setInput(tool, record, docs)
}

// setSchema takes an args_schema, which is a model or a dict.
func setSchema(tool *framework.Tool, scope *python.Scope, schema python.Value, at syntax.Span) {
	noteInjected(tool)
	tool.DescribeParam = describeField
	if _, written := schema.(*python.Dict); written {
		tool.SetWrittenSchema(schema, framework.Locate(scope.Module, at))
		tool.SetWritten(framework.Display(scope, at))
		tool.DescribeParam = `give %s a "description" in the args_schema`
		own := tool.Tool
		tool.Send = func() framework.Sent {
			return framework.Sent{
				Name: own.ModelName, Description: own.Description, Schema: untitled(own.InputSchema).Without("description"),
			}
		}
		return
	}
	record := *cmp.Or(new(hints.Reader).Model(scope, schema), &hints.Record{Incomplete: true})
	record.Fields = slices.DeleteFunc(slices.Clone(record.Fields), func(field hints.Field) bool {
		return slices.Contains(tool.Injected, field.Name) || record.Class != nil && isInjectedField(record.Class, field.Name)
	})
	for i, field := range record.Fields {
		record.Fields[i].Name, record.Fields[i].Aliased = cmp.Or(field.Aliased, field.Name), ""
	}
	setInput(tool, &record, nil)
}

func isInjectedField(class *python.Class, name string) bool {
	return slices.ContainsFunc(class.Def.Body, func(statement syntax.Stmt) bool {
		field, ok := statement.(*syntax.AnnAssign)
		return ok && syntax.LastName(field.Target) == name && hints.Refers(class.Body(), field.Annotation, marksInjection)
	})
}

func setInput(tool *framework.Tool, record *hints.Record, docs map[string]string) {
	tool.SetInput(record, record.OfFunction)
	own, entry := tool.Tool, tool.Entry
	tool.Send = func() framework.Sent {
		writer := new(hints.Pydantic)
		schema := untitled(writer.Root(offered(record, entry, docs)))
		return framework.Sent{
			Name: own.ModelName, Description: own.Description, Schema: schema, Unresolved: writer.Unresolved,
		}
	}
}

// offered is the model that LangChain builds for a model to fill in. Its fields keep only their types, limits, defaults
// and descriptions.
func offered(record *hints.Record, entry *python.Function, docs map[string]string) *hints.Record {
	copied := &hints.Record{Fields: slices.Clone(record.Fields), Incomplete: record.Incomplete}
	copied.Fields = slices.DeleteFunc(copied.Fields,
		func(field hints.Field) bool { return strings.HasPrefix(field.Name, "_") })
	for i := range copied.Fields {
		field := &copied.Fields[i]
		// Pydantic has parameters of its own by these names.
		copied.Incomplete = copied.Incomplete || record.OfFunction && (field.Name == "args" || field.Name == "kwargs")
		field.Type = new(*field.Type)
		for _, details := range []*hints.Details{&field.Details, &field.Type.Details} {
			details.Title, details.Extra, details.Limits = "", nil, details.Limits.Without("examples")
		}
		if record.OfFunction {
			field.Description = cmp.Or(field.Type.Prose, docs[field.Name], field.Description)
		}
	}
	for i := 0; record.OfFunction && i < len(entry.Def.Params); i++ {
		param := entry.Def.Params[i]
		kind, starred := map[syntax.ParamKind]hints.Kind{
			syntax.VarPositional: hints.Array, syntax.VarKeyword: hints.Mapping,
		}[param.Kind]
		if starred {
			copied.Fields = append(copied.Fields, hints.Field{Name: param.Name, Type: &hints.Type{Kind: kind}, HasDefault: true})
			copied.Incomplete = copied.Incomplete || param.Annotation != nil
		}
	}
	return copied
}

// untitled removes titles as LangChain does, which does not look into lists.
func untitled(schema spec.Object) spec.Object {
	return hints.Rewrite(schema, func(key string, schema spec.Object) (spec.Object, bool) {
		if slices.Contains([]string{"anyOf", "oneOf", "allOf", "prefixItems"}, key) {
			return schema, false
		}
		return schema.Without("title"), true
	})
}
