package framework

import (
	"slices"
	"strings"

	"toolkit/internal/python"
	"toolkit/internal/python/syntax"
	"toolkit/spec"
)

// Contract is what a framework demands of a tool that is a class.
type Contract struct {
	// Entry names the method that a call runs, and Caller the base class's method that calls it.
	Entry, Caller string
	// Fields are those of the base class, each with an annotation that suits it, or "".
	Fields map[string]string
	// Pydantic is the major version that the class is built with, or 0 for an ordinary class.
	Pydantic int
	// Async says whether the entry point must be async, or must not.
	Async python.Certainty
	// FillsDefaults is set if the entry point gets the schema's default for what the model leaves out.
	FillsDefaults bool
	// ChecksEntry is set if the framework itself compares the entry point with the schema, and has a rule for that.
	ChecksEntry bool
}

// ReadClass reads all but the input of a tool that is a class. It returns false for a class that is only a base.
func (s *Source) ReadClass(framework string, lineage *Lineage, contract *Contract, from Construction) (Tool, bool) {
	object := lineage.Construct(from.Arguments)
	entry := lineage.Method(contract.Entry)
	if object.IsBase(entry) {
		return Tool{}, false
	}
	tool := object.Tool(framework, entry)
	tool.Contract = contract
	from.Apply(&tool)
	// A name or description that the class lacks is not known if the code that constructs it gives one.
	for _, field := range []string{"name", "description"} {
		givesField := func(site *Site) bool { return site.Node.(*syntax.Call).Keyword(field) != nil }
		if object.Attribute(field).Missing &&
			(object.Attribute("name").Missing || slices.ContainsFunc(s.Instantiations(object.Class), givesField)) {
			tool.MarkUnresolved(field)
		}
	}
	tool.OfferIf(SiteOf(lineage.Class).Guards())
	return tool, true
}

// Object is an instance of a class whose fields describe a tool, once its constructor has run.
type Object struct {
	*Lineage
	changes map[string]*Attribute
}

// Construct follows the constructor and, after the base class's, pydantic's hooks.
func (l *Lineage) Construct(arguments python.Arguments) *Object {
	o := &Object{Lineage: l, changes: map[string]*Attribute{}}
	instance := &python.Instance{
		Classes: l.Classes[:l.visible], Attributes: map[string]python.Value{},
		Default: func(name string) python.Value { return l.Declarations(name)[0].Value },
	}
	last := python.Step{Scope: l.Body(), Statement: l.Def}
	instance.Visit = func(step python.Step) {
		last = step
		if name, value, ok := instance.Assignment(step); ok {
			o.change(name, value, step)
		}
	}
	instance.InitBase = func(given python.Arguments) {
		if l.ignoresArguments {
			return
		}
		last.Runs = python.Always
		for i, key := range given.Named.Keys {
			instance.Attributes[python.Str(key)] = given.Named.Values[i]
			o.change(python.Str(key), given.Named.Values[i], last)
		}
		if given.Open {
			o.markQuotedFields(last)
		}
		o.markValidatedFields(last)
		for _, hook := range l.postInitHooks() {
			instance.Follow(hook)
		}
	}
	instance.Construct(arguments)
	return o
}

func (o *Object) change(name string, value python.Value, step python.Step) {
	attribute := o.Attribute(name)
	switch step.Runs {
	case python.Always:
		attribute = Attribute{Value: value, Hint: attribute.Hint, Scope: step.Scope, At: step.Statement.Range()}
	case python.Maybe:
		attribute.Uncertain = true
	case python.Never:
		attribute.Overridable = true
	}
	o.changes[name] = &attribute
}

// markQuotedFields marks as uncertain each field that the constructor may put in a dict that it passes up, as in
// kwargs["name"] = ....
func (o *Object) markQuotedFields(step python.Step) {
	init := o.Method("__init__")
	if init == nil {
		return
	}
	step.Runs = python.Maybe
	syntax.WalkAll(init.Def.Body, func(node syntax.Node) bool {
		switch n := node.(type) {
		case *syntax.Str:
			o.change(n.Value, nil, step)
		case *syntax.Call:
			if name := syntax.LastName(n.Func); name == "update" || python.Is(init.Body().Eval(n.Func), "builtins.dict") {
				for _, keyword := range n.Keywords {
					o.change(keyword.Name, nil, step)
				}
			}
		}
		return true
	})
}

// markValidatedFields marks as uncertain each field that a validator names in quotes, since that can replace its value.
func (o *Object) markValidatedFields(step python.Step) {
	step.Runs = python.Maybe
	mark := func(node syntax.Node) bool {
		if name, ok := node.(*syntax.Str); ok {
			o.change(name.Value, nil, step)
		}
		return true
	}
	for _, method := range o.methods() {
		switch {
		case isInstanceValidator(method):
		case method.Decorated("pydantic.validator"), method.Decorated("pydantic.field_validator"):
			syntax.WalkAll(method.Def.Decorators, mark)
		case method.Decorated("pydantic.root_validator"), method.Decorated("pydantic.model_validator"):
			syntax.WalkAll(method.Def.Body, mark)
		}
	}
}

// postInitHooks names the methods that pydantic calls on a new instance, in order.
func (l *Lineage) postInitHooks() []string {
	hooks := []string{"model_post_init"}
	for _, method := range l.methods() {
		if name := method.Def.Name.ID; isInstanceValidator(method) && !slices.Contains(hooks, name) {
			hooks = append(hooks, name)
		}
	}
	return hooks
}

// methods lists those that the Classes define, the furthest ancestor's first.
func (l *Lineage) methods() (methods []*python.Function) {
	for _, class := range slices.Backward(l.Classes) {
		for _, name := range class.Body().Names() {
			if method := class.Body().OwnFunction(name); method != nil {
				methods = append(methods, method)
			}
		}
	}
	return methods
}

// isInstanceValidator recognises a model_validator that is given the instance. Pydantic itself takes a method whose
// first parameter is called cls for a class method.
func isInstanceValidator(method *python.Function) bool {
	params := method.Def.Params
	if len(params) == 0 || params[0].Name == "cls" || method.Decorated("builtins.classmethod") {
		return false
	}
	return slices.ContainsFunc(method.Def.Decorators, func(decorator syntax.Expr) bool {
		callee, call, scope := python.CallOf(method.Scope.Eval(decorator))
		return python.Is(callee, "pydantic.model_validator") && scope.Eval(call.Keyword("mode")) == "after"
	})
}

// Attribute returns a field of the instance.
func (o *Object) Attribute(name string) Attribute {
	if changed := o.changes[name]; changed != nil {
		return *changed
	}
	return o.Declarations(name)[0]
}

// Inside gives the scope of one of the object's methods, in which self has the object's attributes.
func (o *Object) Inside(method *python.Function) *python.Scope {
	instance := &python.Instance{Default: func(name string) python.Value {
		if attribute := o.Attribute(name); !attribute.Uncertain {
			return attribute.Value
		}
		return nil
	}}
	return instance.Inside(method)
}

// IsBase reports whether the class exists only for others to derive from.
func (o *Object) IsBase(entry *python.Function) bool {
	unnamed := !o.Attribute("name").IsSet()
	abstract := entry == nil && !o.foreign || entry != nil && entry.Decorated("abc.abstractmethod")
	return unnamed && (entry == nil || o.Extended) || abstract && o.Extended
}

// Tool reads the name and description of a tool that is the object.
func (o *Object) Tool(framework string, entry *python.Function) Tool {
	at := Locate(o.Scope.Module, o.Def.Name.Span)
	tool := Tool{
		Tool:  &spec.Tool{Framework: framework, Location: at, Symbol: Symbol(o.Scope, o.Def.Name.ID)},
		Entry: entry, Owner: o.Class, Object: o,
	}
	name, description := o.Attribute("name"), o.Attribute("description")
	tool.Name = tool.Text("name", name)
	if strings.TrimSpace(tool.Name) == "" {
		tool.Name = o.Def.Name.ID
	} else {
		tool.ModelName = tool.Name
	}
	tool.Description = tool.Text("description", description)
	tool.DescriptionAt = Locate(description.Scope.Module, description.At)
	return tool
}
