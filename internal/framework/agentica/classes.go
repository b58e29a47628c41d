package agentica

import (
	"cmp"
	"fmt"
	"slices"
	"strings"

	"toolkit/internal/framework"
	"toolkit/internal/python"
	"toolkit/internal/python/syntax"
	"toolkit/spec"
)

// Family is the subclasses of Tool. Toolkit is that class's old name, which no longer imports.
var Family = framework.Family{
	Bases: slices.Concat(Exported("base", "Tool"), Exported("base", "Toolkit"), Exported("toolkit", "Toolkit")),
	Builtin: func(class python.External) bool {
		return strings.HasPrefix(string(class), "agentica.") && strings.HasSuffix(string(class), "Tool")
	},
}

// classReader follows one constructor and keeps what it registers.
type classReader struct {
	*framework.Lineage
	source       *framework.Source
	construction framework.Construction
	instance     *python.Instance
	tools        []framework.Tool
	// positions indexes tools by symbol.
	positions map[string]int
}

func readClass(source *framework.Source, lineage *framework.Lineage) []framework.Tool {
	r := &classReader{
		Lineage: lineage, source: source, construction: source.Construction(lineage.Class, true), positions: map[string]int{},
	}
	r.instance = &python.Instance{
		Classes: lineage.Classes, Attributes: map[string]python.Value{}, Visit: r.visit,
		Default: func(attribute string) python.Value {
			value, _ := lineage.Lookup(attribute)
			return value
		},
		InitBase: func(arguments python.Arguments) {
			description, given := arguments.Get(1, "description")
			if !given && !arguments.Open && !lineage.Foreign() {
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
		if call, ok := statement.Value.(*syntax.Call); ok {
			if method, ok := call.Func.(*syntax.Attribute); ok && method.Attr == "register" &&
				step.Scope.Eval(method.Value) == r.instance {
				r.register(step, step.Scope.Arguments(call))
				return
			}
		}
	}
	if step.Runs != python.Never {
		r.noteEdits(step)
	}
}

func (r *classReader) register(step python.Step, arguments python.Arguments) {
	given, _ := arguments.Get(0, "function")
	function, ok := given.(*python.Function)
	if !ok && step.Runs != python.Never {
		r.source.Remarks = append(r.source.Remarks, framework.Remark{
			Location: framework.Locate(step.Scope.Module, step.Statement.Range()),
			Message: fmt.Sprintf("what is registered here is only known at run time; name each such tool as %s:%s.METHOD",
				r.Scope.Module.Path, r.Def.Name.ID),
		})
	}
	// With no constructor argument to change, what is off stays off.
	if !ok || step.Runs == python.Never && r.takesNoArguments() {
		return
	}
	tool := readFunction(function, r.Class, function.Class() != nil)
	earlier, again := r.positions[tool.Symbol]
	if again && step.Runs == python.Never {
		return
	}
	if tool.Description == "" {
		tool.Description = tool.Text("description", framework.Attribute{Value: r.instance.Attributes["description"]})
		setSignature(&tool, function, function.Class() != nil)
	}
	if schema, stated := arguments.Get(5, "parameters_override"); stated && schema != (python.None{}) {
		setWritten(&tool, schema)
	}
	r.construction.Apply(&tool)
	if switches := r.switches(step.Guards, true); step.Runs == python.Never && len(switches) > 0 {
		tool.Recipe = tool.Recipe.With("switches", switches)
	}
	if again {
		r.tools[earlier] = tool
	} else {
		r.positions[tool.Symbol], r.tools = len(r.tools), append(r.tools, tool)
	}
}

func (r *classReader) takesNoArguments() bool {
	init := r.Method("__init__")
	return init != nil && len(init.Def.Params) == 1
}

// switches gives the constructor's flags whose defaults keep conditions from being as wanted, each with its other
// value.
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
		owner, _ := step.Scope.Eval(attribute.Value).(python.Opaque)
		if item, ok := owner.Expr.(*syntax.Subscript); ok {
			for i := range r.tools {
				if key := owner.Scope.Eval(item.Index); key == r.tools[i].ModelName {
					r.tools[i].MarkUnresolved(cmp.Or(map[string]string{"description": "description"}[attribute.Attr], "input_schema"))
				}
			}
		}
		return false
	})
}

// readRegisteredOutside reads "kit = Tool(...)" followed by "kit.register(function)".
func readRegisteredOutside(source *framework.Source) (tools []framework.Tool) {
	for _, site := range source.Calls("register", func(callee python.Value) bool {
		opaque, _ := callee.(python.Opaque)
		method, ok := opaque.Expr.(*syntax.Attribute)
		if ok {
			callee, _, _ = python.CallOf(opaque.Scope.Eval(method.Value))
		}
		return ok && python.Is(callee, Family.Bases...)
	}) {
		call := site.Node.(*syntax.Call)
		arguments := site.Scope().Arguments(call)
		given, _ := arguments.Get(0, "function")
		function, ok := given.(*python.Function)
		if !ok || !function.TopLevel() {
			continue
		}
		tool := readFunction(function, nil, false)
		if schema, stated := arguments.Get(5, "parameters_override"); stated && schema != (python.None{}) {
			setWritten(&tool, schema)
		}
		_, made, scope := python.CallOf(site.Scope().Eval(call.Func.(*syntax.Attribute).Value))
		if tool.Description == "" {
			description, stated := scope.Arguments(made).Get(1, "description")
			tool.Description = tool.Text("description", framework.Attribute{Value: description, Missing: !stated})
		}
		tools = append(tools, tool)
	}
	return tools
}
