package functiontools

import (
	"cmp"
	"slices"

	"toolkit/internal/framework"
	"toolkit/internal/python"
	"toolkit/internal/python/docstring"
	"toolkit/internal/python/hints"
	"toolkit/internal/python/syntax"
	"toolkit/spec"
)

// Reading is a tool while it is read. A descriptor's functions are given one.
type Reading struct {
	framework.Tool
	Use    Use
	Source *framework.Source
	// Docstring is the function's, as written, and Parsed is what the framework makes of it.
	Docstring string
	Parsed    docstring.Doc
	// Dumped is the schema that the author had a model write, with model_json_schema(), or nil.
	Dumped spec.Object

	spec *Spec
}

// ReadAll reads the classes, each use of each form, and then the undecorated functions in lists of tools.
func (s *Spec) ReadAll(source *framework.Source) []framework.Tool {
	s.remarkOnAgentTools(source)
	tools := append(s.readClasses(source), s.ReadForms(source)...)
	return append(tools, s.readUndecorated(source, tools)...)
}

// ReadForms reads each use of each form.
func (s *Spec) ReadForms(source *framework.Source) (tools []framework.Tool) {
	definitions := framework.Definitions{}
	for _, form := range s.Forms {
		for _, use := range form.FindAll(source) {
			tools = append(tools, s.readOrReport(source, use, definitions)...)
		}
	}
	if s.MergesRepeats {
		return withoutRepeats(tools)
	}
	return tools
}

// withoutRepeats keeps the first of the tools that have the same function, name and description.
func withoutRepeats(tools []framework.Tool) []framework.Tool {
	type identity struct {
		entry             *python.Function
		owner             *python.Class
		name, description string
	}
	seen := map[identity]bool{}
	return slices.DeleteFunc(tools, func(tool framework.Tool) bool {
		key := identity{tool.Entry, tool.Owner, tool.ModelName, tool.Description}
		isRepeat := seen[key]
		seen[key] = tool.Entry != nil && len(tool.Unresolved) == 0
		return isRepeat
	})
}

// readOrReport reads a use, or records a gap if it makes tools that the source does not show.
func (s *Spec) readOrReport(source *framework.Source, use Use, definitions framework.Definitions) []framework.Tool {
	gap := func(reason string) {
		if !source.IsHost(use.Site.Module) {
			source.AddGap(s.Framework.Name, use.Site, reason, nil)
		}
	}
	if !use.Form.accepts(use) {
		if use.Decorator == nil || use.Class != nil {
			gap("what " + use.Form.Name + "() makes a tool of is chosen as the code runs")
		}
		return nil
	}
	r := s.Read(source, use)
	many := r.MakesMany(nil)
	if many != python.Never {
		gap(framework.ComputedName)
	}
	if many == python.Always {
		return nil
	}
	// Objects that are kept in variables of the same name are told apart by their own names.
	if definitions.IsSecondName(r.Tool) && use.makesObject() && r.ModelName != "" {
		r.Symbol = r.Name
		r.Recipe = r.Recipe.With("variable", "")
	}
	if definitions.IsSecondName(r.Tool) {
		gap(framework.SecondName)
	}
	return []framework.Tool{r.Tool}
}

// MakesMany says whether the use stands for tools whose names are computed, as one in a loop or a factory does.
// Once is as in Source.Repeats.
func (r *Reading) MakesMany(once *python.Function) python.Certainty {
	if !slices.Contains(r.Unresolved, "name") {
		return python.Never
	}
	name := r.givenName()
	switch {
	case name == nil && r.Entry != nil && r.Entry.Decorated("functools.wraps") && r.Use.Site.Function() != nil:
		return python.Always // It is the wrapper in a decorator, and has the name of each function under that.
	case name != nil && framework.Varies(name):
		return r.Source.Repeats(r.Use.Site, once)
	case name == nil && r.Use.Open && r.Source.Repeats(r.Use.Site, once) == python.Always:
		return python.Maybe
	}
	return python.Never
}

// Read reads one use: the tool's name, description and input.
func (s *Spec) Read(source *framework.Source, use Use) *Reading {
	form := use.Form
	var tool framework.Tool
	switch {
	case use.Class != nil:
		tool = ofClass(s.Framework.Name, use)
	case use.makesObject():
		tool = framework.OfCall(s.Framework.Name, use.Site, use.Function)
		if use.InLoop {
			tool.Symbol = tool.Name
		}
	default:
		tool = framework.OfFunction(s.Framework.Name, use.Function, use.Owner)
	}
	tool.Dispatched = form.IsHandler
	r := s.Start(source, tool, use)
	if form.TakesMethods && r.Owner != nil {
		source.Construction(r.Owner, true).Apply(&r.Tool)
	}
	if s.Framework.Hosted && !form.IsHandler {
		r.MarkWrapped()
		r.markAltered()
	}
	if s.Framework.Hosted && !form.IsHandler && r.Entry != nil {
		source.RemarkOnLibraryDecorators(&r.Tool)
	}
	if use.Site != nil {
		r.OfferIf(use.Site.Guards())
	}
	r.readName()
	r.readDocstring()
	if s.ParamsInDescription {
		r.readDescription()
	}
	if form.ReadInput != nil {
		form.ReadInput(r)
	} else {
		r.ReadInput()
	}
	if !s.ParamsInDescription {
		r.readDescription()
	}
	if s.Framework.Hosted && !s.Framework.ListsTools {
		r.addMaker()
	}
	if form.Finish != nil {
		form.Finish(r)
	}
	return r
}

// NameSymbol makes a tool's own name its symbol, if it is an object that no variable holds.
func (r *Reading) NameSymbol() {
	if r.Use.Site.Variable == "" && r.Use.Decorator == nil && r.ModelName != "" {
		r.Symbol = r.Name
	}
}

// ofClass starts a tool that a decorator makes of a class.
func ofClass(name string, use Use) framework.Tool {
	class := use.Class
	at := framework.Locate(class.Scope.Module, class.Def.Name.Span)
	tool := framework.Tool{Tool: &spec.Tool{Framework: name, Location: at}}
	if use.makesObject() {
		tool = framework.OfCall(name, use.Site, nil)
	}
	tool.Name, tool.ModelName, tool.DescriptionAt = class.Def.Name.ID, class.Def.Name.ID, at
	tool.Symbol = cmp.Or(use.Site.Variable, framework.Symbol(class.Scope, tool.Name))
	return tool
}

// Start begins to read a tool. It is for one that no form describes, such as a class; the caller reads the input.
func (s *Spec) Start(source *framework.Source, tool framework.Tool, use Use) *Reading {
	r := &Reading{Tool: tool, Use: use, Source: source, spec: s}
	r.Decorator = use.Decorator
	r.Options = use.Arguments
	r.Send = framework.AsDeclared(r.Tool.Tool)
	if s.Send != nil {
		r.Send = func() framework.Sent { return s.Send(r) }
	}
	if use.Wrapped {
		r.ReadResult = func() framework.Result { return framework.UnreadResult("its function is wrapped") }
	} else if s.Result != nil {
		r.ReadResult = func() framework.Result { return s.Result(r) }
	}
	if r.Entry != nil {
		r.SetEntry(r.Entry)
	}
	return r
}

// SetEntry says which function a call runs, and finds its wrappers and the parameters that the framework fills in.
func (r *Reading) SetEntry(entry *python.Function) {
	r.Entry, r.Injected = entry, nil
	r.Wrappers = framework.FindWrappers(entry, r.Use.Decorator)
	for _, param := range entry.Def.Params {
		if r.isInjected(param) {
			r.Injected = append(r.Injected, param.Name)
		}
	}
}

// override returns the argument that replaces a field, or nil. The field is as named in JSON output.
func (r *Reading) override(keyword, field string) python.Value {
	given := r.Use.Option(keyword)
	if given != nil {
		// What was unknown of the function no longer matters.
		r.MarkResolved(field)
	} else if keyword != "" && r.Use.Open {
		r.MarkUnresolved(field)
	}
	return given
}

// markAltered marks what may have been changed between the def and its use.
func (r *Reading) markAltered() {
	if r.Use.Renamed {
		r.MarkUnresolved("name")
		r.MarkUnresolved("description")
	}
	if r.Use.Wrapped || r.reassigned("__signature__") != nil || r.reassigned("__annotations__") != nil {
		r.MarkUnresolved("input_schema")
	}
}

// reassigned gives what is assigned to an attribute of the function before its use, or nil.
func (r *Reading) reassigned(attribute string) python.Value {
	if r.Entry == nil || r.Use.Site == nil || r.Use.Decorator != nil {
		return nil
	}
	return r.Source.Reassigned(r.Entry.Scope, r.Entry, attribute)
}

// givenName is the name that replaces the def's, or nil.
func (r *Reading) givenName() python.Value {
	return cmp.Or(r.renamedInFactory(), r.Use.Option(r.Use.Form.Options.Name), r.reassigned("__name__"))
}

// renamedInFactory gives what the function that makes a tool object then assigns to its name, or nil.
func (r *Reading) renamedInFactory() python.Value {
	site := r.Use.Site
	if site == nil || site.Function() == nil || r.Use.Form.Kind == Registration {
		return nil
	}
	var object python.Value = python.Opaque{Scope: site.Scope(), Expr: site.Node.(syntax.Expr)}
	if r.Use.Decorator != nil {
		object = r.Entry
	}
	return r.Source.Reassigned(site.Scope(), object, "name")
}

func (r *Reading) readName() {
	r.override(r.Use.Form.Options.Name, "name")
	if given := r.givenName(); given != nil {
		r.Rename(given)
		r.NameAt = r.Use.Site.Location()
	}
}

func (r *Reading) readDocstring() {
	if r.Use.Class != nil {
		if literal := python.Docstring(r.Use.Class.Def.Body); literal != nil {
			r.Docstring, r.Description = literal.Value, literal.Value
		}
	}
	if r.Entry == nil || r.Dispatched {
		return
	}
	dialect := r.Use.Form.Docstring
	if r.Use.Form.Dialect != nil {
		dialect = r.Use.Form.Dialect(r)
	}
	option := r.Use.Form.DocstringOption
	switch given := r.Use.Option(option.Keyword).(type) {
	case nil:
	case bool, string:
		if given == option.Value {
			dialect = option.Dialect
		}
	default:
		r.MarkUnresolved("description")
	}
	r.Docstring = r.Doc(r.Entry)
	r.Parsed = dialect(r.Docstring)
	r.Description = r.Parsed.Description
}

func (r *Reading) readDescription() {
	keyword := r.Use.Form.Options.Description
	if r.Use.Option(keyword) == "" && !r.spec.KeepsEmptyDescription {
		return
	}
	if given := r.override(keyword, "description"); given != nil {
		r.Description = r.Text("description", framework.Attribute{Value: given})
	} else if r.Entry == nil && r.Use.Class == nil {
		r.MarkUnresolved("description")
	}
}

// ReadInput reads the schema that an argument gives, or else the function's signature.
func (r *Reading) ReadInput() {
	if schema := r.override(r.Use.Form.Options.Schema, "input_schema"); schema != nil {
		r.ReadSchema(r.Use.Site.Scope(), schema, r.Use.Site.Node.Range())
	} else if r.Use.Class != nil {
		r.ReadSchema(r.Use.Class.Scope, r.Use.Class, r.Use.Class.Def.Name.Span)
		r.DescribeParam = `hint %s as Annotated[HINT, Field(description="...")]; a Field that is assigned is dropped`
	} else if r.Entry != nil && !r.Dispatched {
		r.ReadSignature(r.Docstring)
	} else {
		r.SetInput(&hints.Record{Incomplete: true}, false)
	}
}

// ReadSignature takes the input from the function's parameters, with what a docstring says of them.
func (r *Reading) ReadSignature(doc string) {
	reader := &hints.Reader{Aliases: r.spec.Aliases, Skipped: r.Injected, AsWritten: r.spec.AsWritten}
	record := framework.Signature(reader, r.Entry, r.Use.Bound, doc)
	record.Open = record.Open && r.spec.OpenKwargs
	r.SetInput(record, true)
}

// ReadSchema takes the input from a pydantic model or a dict of JSON Schema, which is given at a place.
func (r *Reading) ReadSchema(scope *python.Scope, schema python.Value, at syntax.Span) {
	keyword := r.Use.Form.Options.Schema
	if _, isDict := schema.(*python.Dict); isDict {
		r.SetWrittenSchema(schema, framework.Locate(scope.Module, at))
		r.SetWritten(framework.DictKeyLocator(scope, at))
		r.DescribeParam = `give %s a "description" in the ` + keyword
		return
	}
	if r.readModelSchema(schema) {
		return
	}
	model := *cmp.Or(new(hints.Reader).Model(scope, schema), &hints.Record{Incomplete: true})
	fields := model.Fields
	model.Fields = nil
	for _, field := range fields {
		if slices.Contains(r.Injected, field.Name) || r.isInjectedField(model.Class, field.Name) {
			continue
		}
		if !r.spec.Aliases {
			field.Name = cmp.Or(field.Aliased, field.Name)
			field.Aliased = ""
		}
		model.Fields = append(model.Fields, field)
	}
	r.SetInput(&model, false)
	r.DescribeParam = `give %s a Field(description="...") in the ` + keyword
}

// readModelSchema reads Model.model_json_schema(), and reports whether the value is that. What the call gives is in
// Reading.Dumped, and is what a Pydantic's Transforms are given.
func (r *Reading) readModelSchema(schema python.Value) bool {
	_, call, scope := python.CallOf(schema)
	if call == nil || len(call.Args)+len(call.Keywords) > 0 {
		return false
	}
	method, ok := call.Func.(*syntax.Attribute)
	if !ok || method.Attr != "model_json_schema" {
		return false
	}
	model := new(hints.Reader).Model(scope, scope.Eval(method.Value))
	if model == nil {
		return false
	}
	r.SetInput(model, false)
	r.DescribeParam = `give the field %s a Field(description="...")`
	writer := &hints.Pydantic{References: true}
	r.Dumped = hints.Described(writer.Root(model), model.Doc).With("title", model.Name)
	if writer.Unresolved {
		r.MarkUnresolved("input_schema")
	}
	return true
}

func (r *Reading) isInjected(param *syntax.Param) bool {
	injection := r.spec.Injected
	if injection.Override != nil {
		if answer := injection.Override(r, param); answer != python.Maybe {
			return answer == python.Always
		}
	}
	return slices.Contains(injection.Names, param.Name) || injection.IsHinted(r.Entry.Scope, param.Annotation)
}

func (r *Reading) isInjectedField(model *python.Class, name string) bool {
	return model != nil && slices.ContainsFunc(model.Def.Body, func(statement syntax.Stmt) bool {
		field, ok := statement.(*syntax.AnnAssign)
		return ok && syntax.LastName(field.Target) == name && r.spec.Injected.IsHinted(model.Body(), field.Annotation)
	})
}

// IsHinted reports whether a hint is one of the Hints.
func (i Injection) IsHinted(scope *python.Scope, hint syntax.Expr) bool {
	return len(i.Hints) > 0 && hints.Refers(scope, hint, framework.NamedLike(i.Hints...))
}
