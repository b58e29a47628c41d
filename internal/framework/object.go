package framework

import (
	"slices"
	"strings"

	"toolkit/internal/python"
	"toolkit/internal/python/syntax"
	"toolkit/spec"
)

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
		last.Runs = python.Always
		for i, key := range given.Named.Keys {
			instance.Attributes[python.Str(key)] = given.Named.Values[i]
			o.change(python.Str(key), given.Named.Values[i], last)
		}
		if given.Open {
			o.doubtQuotedFields(last)
		}
		o.doubtValidatedFields(last)
		for _, hook := range l.hooks() {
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

// doubtQuotedFields covers a constructor that fills a dict, as in kwargs["name"] = ..., and passes it up.
func (o *Object) doubtQuotedFields(step python.Step) {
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
			if name := lastName(n.Func); name == "update" || name == "dict" {
				for _, keyword := range n.Keywords {
					o.change(keyword.Name, nil, step)
				}
			}
		}
		return true
	})
}

// doubtValidatedFields covers the validators that can replace a field's value, which name it in quotes.
func (o *Object) doubtValidatedFields(step python.Step) {
	step.Runs = python.Maybe
	doubt := func(node syntax.Node) bool {
		if name, ok := node.(*syntax.Str); ok {
			o.change(name.Value, nil, step)
		}
		return true
	}
	for _, class := range o.Classes {
		for _, statement := range class.Def.Body {
			if def, ok := statement.(*syntax.FunctionDef); ok && len(def.Params) > 0 && def.Params[0].Name != "self" {
				switch method := class.Body().Definition(def).(*python.Function); {
				case method.Decorated("pydantic.validator"), method.Decorated("pydantic.field_validator"):
					syntax.WalkAll(def.Decorators, doubt)
				case method.Decorated("pydantic.root_validator"), method.Decorated("pydantic.model_validator"):
					syntax.WalkAll(def.Body, doubt)
				}
			}
		}
	}
}

func (l *Lineage) hooks() []string {
	hooks := []string{"model_post_init"}
	for _, class := range slices.Backward(l.Classes) {
		for _, name := range class.Body().Names() {
			if method := class.Body().OwnFunction(name); method != nil && method.Decorated("pydantic.model_validator") &&
				len(method.Def.Params) > 0 && method.Def.Params[0].Name == "self" && !slices.Contains(hooks, name) {
				hooks = append(hooks, name)
			}
		}
	}
	return hooks
}

// Attribute returns a field of the instance.
func (o *Object) Attribute(name string) Attribute {
	if changed := o.changes[name]; changed != nil {
		return *changed
	}
	return o.Declarations(name)[0]
}

// IsBase reports whether the class exists only for others to derive from.
func (o *Object) IsBase(entry *python.Function) bool {
	unnamed := o.Attribute("name").Missing || o.Attribute("name").Value == python.None{}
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

// LeaveToCaller marks a name or description that the class lacks and whoever constructs it gives.
func (o *Object) LeaveToCaller(source *Source, tool *Tool) {
	for _, field := range []string{"name", "description"} {
		if o.Attribute(field).Missing &&
			(o.Attribute("name").Missing || slices.ContainsFunc(source.Instantiations(o.Class), func(site *Site) bool {
				return site.Node.(*syntax.Call).Keyword(field) != nil
			})) {
			tool.MarkUnresolved(field)
		}
	}
}

// Text gives an attribute that should be a string, and marks the field if it is not known or not settled.
func (t *Tool) Text(field string, attribute Attribute) string {
	text, known := attribute.Value.(string)
	t.Settle(field, attribute, known || attribute.Missing || attribute.Value == python.None{})
	return text
}

// Settle marks a field as unresolved or overridable, as the attribute behind it demands.
func (t *Tool) Settle(field string, attribute Attribute, known bool) {
	if !known || attribute.Uncertain {
		t.MarkUnresolved(field)
	} else if attribute.Overridable {
		t.Overridable = append(t.Overridable, field)
	}
}

// Symbol is the name of a definition, after those of the classes and functions that it is in.
func Symbol(scope *python.Scope, name string) string {
	switch owner := scope.Owner().(type) {
	case *python.Class:
		return Symbol(owner.Scope, owner.Def.Name.ID) + "." + name
	case *python.Function:
		return Symbol(owner.Scope, owner.Def.Name.ID) + "." + name
	}
	return name
}
