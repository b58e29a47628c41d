package agentica

import (
	"slices"
	"strings"

	"toolkit/internal/framework"
	"toolkit/internal/framework/functiontools"
	"toolkit/internal/python"
	"toolkit/internal/python/docstring"
	"toolkit/internal/python/syntax"
	"toolkit/spec"
)

// Family is the subclasses of Tool. Toolkit is that class's old name, which no longer imports.
var Family = framework.Family{
	Bases: slices.Concat(
		framework.Exports(Modules("base"), "Tool"), framework.Exports(Modules("base"), "Toolkit"),
		framework.Exports(Modules("toolkit"), "Toolkit"),
	),
	Builtin: framework.NamedLike("agentica.*Tool"),
}

// registered is how Tool.register reads a method.
var registered = &functiontools.Form{Docstring: docstring.Cleaned, ReadInput: readCallable}

// classReader follows one constructor and keeps what it registers.
type classReader struct {
	*framework.Lineage
	spec         *functiontools.Spec
	source       *framework.Source
	construction framework.Construction
	instance     *python.Instance
	tools        []framework.Tool
	// positions indexes tools by symbol.
	positions map[string]int
}

func readClass(s *functiontools.Spec, source *framework.Source, lineage *framework.Lineage) []framework.Tool {
	r := &classReader{
		Lineage: lineage, spec: s, source: source, construction: source.Construction(lineage.Class, true),
		positions: map[string]int{},
	}
	r.instance = &python.Instance{
		Classes: lineage.Classes, Attributes: map[string]python.Value{}, Visit: r.visit,
		Default: func(attribute string) python.Value {
			value, _ := lineage.Lookup(attribute)
			return value
		},
		InitBase: func(arguments python.Arguments) {
			description, given := arguments.Get(1, "description")
			if !given && !arguments.Open && !lineage.HasUnknownAncestor() {
				description = ""
			}
			r.instance.Attributes["description"] = description
		},
	}
	r.instance.Construct(r.construction.Arguments)
	// What a base class only declares is a tool of each class that fills it in.
	return slices.DeleteFunc(r.tools, func(tool framework.Tool) bool { return tool.Entry.Decorated("abc.abstractmethod") })
}

func (r *classReader) visit(step python.Step) {
	if statement, ok := step.Statement.(*syntax.ExprStmt); ok {
		call, isCall := statement.Value.(*syntax.Call)
		method, isMethod := framework.Uncalled(statement.Value).(*syntax.Attribute)
		if isCall && isMethod && method.Attr == "register" && step.Scope.Eval(method.Value) == r.instance {
			r.register(step, step.Scope.Arguments(call))
			return
		}
	}
	if step.Runs != python.Never {
		r.noteEdits(step)
	}
}

func (r *classReader) register(step python.Step, arguments python.Arguments) {
	given, _ := arguments.Get(0, "function")
	function, ok := given.(*python.Function)
	site := &framework.Site{Module: step.Scope.Module, Node: step.Statement, Within: framework.SiteOf(step.Method)}
	if !ok && step.Runs != python.Never {
		r.source.AddGap(name, site, "what is registered here is chosen as the code runs", nil)
	}
	// With no constructor argument to change, what is off stays off.
	if !ok || step.Runs == python.Never && r.takesNoArguments() {
		return
	}
	use := functiontools.Use{Form: registered, Function: function, Owner: r.Class, Bound: function.Class() != nil}
	tool := r.spec.Read(r.source, use)
	earlier, again := r.positions[tool.Symbol]
	if again && step.Runs == python.Never {
		return
	}
	if tool.Description == "" {
		tool.Description = tool.Text("description", framework.Attribute{Value: r.instance.Attributes["description"]})
		readSignature(tool)
	}
	applyOptions(tool, arguments)
	if step.Runs != python.Always {
		tool.OfferIf(site.Guards())
	}
	r.construction.Apply(&tool.Tool)
	if switches := r.switches(step.Guards, true); step.Runs == python.Never && len(switches) > 0 {
		tool.Recipe = tool.Recipe.With("switches", switches)
	}
	if again {
		r.tools[earlier] = tool.Tool
	} else {
		r.positions[tool.Symbol] = len(r.tools)
		r.tools = append(r.tools, tool.Tool)
	}
}

func (r *classReader) takesNoArguments() bool {
	init := r.Method("__init__")
	return init != nil && len(init.Def.Params) == 1
}

// switches lists the constructor's flags to flip, each with its new value, so that conditions become as wanted.
func (r *classReader) switches(conditions []syntax.Expr, wanted bool) (flags spec.Object) {
	init := r.Method("__init__")
	for _, condition := range conditions {
		switch n := condition.(type) {
		case *syntax.BoolOp:
			all := r.switches(n.Values, wanted)
			if (n.Op == "or") == wanted && len(all) > 0 {
				all = all[len(all)-1:]
			}
			flags = append(flags, all...)
		case *syntax.UnaryOp:
			flags = append(flags, r.switches([]syntax.Expr{n.Operand}, !wanted)...)
		case *syntax.Name:
			flags = append(flags, r.flag(init, n.ID, wanted)...)
		case *syntax.Attribute:
			flags = append(flags, r.flag(init, strings.TrimPrefix(n.Attr, "_"), wanted)...)
		}
	}
	return flags
}

// flag gives a parameter with the wanted value, if it defaults to the opposite and no argument sets it.
func (r *classReader) flag(init *python.Function, flag string, wanted bool) spec.Object {
	if init == nil {
		return nil
	}
	for i, param := range init.Def.Params {
		_, given := r.construction.Arguments.Get(i-1, flag)
		if param.Name == flag && !given && init.Scope.Eval(param.Default) == !wanted {
			return spec.Object{{Key: flag, Value: wanted}}
		}
	}
	return nil
}

// noteEdits finds a constructor that changes what it has registered, through self.functions["name"].
func (r *classReader) noteEdits(step python.Step) {
	var changed syntax.Expr
	switch n := step.Statement.(type) {
	case *syntax.Assign:
		changed = n.Targets[0]
	case *syntax.AugAssign:
		changed = n.Target
	case *syntax.ExprStmt:
		changed = n.Value
	}
	syntax.Walk(changed, func(node syntax.Node) bool {
		attribute, ok := node.(*syntax.Attribute)
		if !ok || attribute.Attr != "description" && !strings.HasPrefix(attribute.Attr, "parameters") {
			return true
		}
		field := "input_schema"
		if attribute.Attr == "description" {
			field = "description"
		}
		owner, _ := step.Scope.Eval(attribute.Value).(python.Opaque)
		item, isItem := owner.Expr.(*syntax.Subscript)
		for i := range r.tools {
			if isItem && owner.Scope.Eval(item.Index) == r.tools[i].ModelName {
				r.tools[i].MarkUnresolved(field)
			}
		}
		return false
	})
}

// applyOptions follows the effect and the parameters_override among the arguments of register.
func applyOptions(r *functiontools.Reading, arguments python.Arguments) {
	readEffect(r, arguments, 2, 3)
	if schema, given := arguments.Get(5, "parameters_override"); given && schema != (python.None{}) {
		setWrittenSchema(&r.Tool, schema)
	}
}

// finishRegisteredOutside is for "kit = Tool(...)" followed by "kit.register(function)". A function with no docstring
// gets the description of the kit.
func finishRegisteredOutside(r *functiontools.Reading) {
	applyOptions(r, r.Use.Arguments)
	if r.Description == "" {
		method := r.Use.Site.Node.(*syntax.Call).Func.(*syntax.Attribute)
		_, kit, scope := python.CallOf(r.Use.Site.Scope().Eval(method.Value))
		description, given := scope.Arguments(kit).Get(1, "description")
		r.Description = r.Text("description", framework.Attribute{Value: description, Missing: !given})
	}
}
