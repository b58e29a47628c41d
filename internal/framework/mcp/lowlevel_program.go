package mcp

import (
	"slices"
	"strings"

	"toolkit/internal/framework"
	"toolkit/internal/python"
	"toolkit/internal/python/interp"
	"toolkit/internal/python/syntax"
)

// program is the SDK's part in a program that is being followed. It is the machine's Library.
type program struct {
	*interp.Machine
	// target is the place that it is followed for. The conditions on the way there are taken to hold.
	target syntax.Node
	// way is a call that the target must be reached through, or nil.
	way syntax.Node
	// start is the function that it was followed from, or nil. If that is a method, the real instance mayBeSubclass.
	start         *python.Function
	mayBeSubclass bool
	// library has the versions that its project pins.
	library *Library
	servers []*lowLevelServer
	// lifespans follow what servers run as they start.
	lifespans []func()
	// reached gives the server that each call made, or gave a handler that lists tools.
	reached map[syntax.Node]*interp.Object
	// schemas holds the dicts that pydantic models gave.
	schemas map[*interp.Collection]modelSchema
}

// lowLevelServer has the handlers that a server may be left with. There are several only if a test chooses one.
type lowLevelServer struct {
	*interp.Object
	lists, calls []*handler
}

// handler is a function that is registered for a request.
type handler struct {
	function interp.Value
	at       interp.Place
	when     interp.When
	form     handlerForm
	// result is what a handler for tools/list returns.
	result interp.Value
}

// handlerForm says what a handler is given.
type handlerForm int

const (
	// byDecorator is given a name and arguments, byRequest the whole request, and byContext a context and the params.
	byDecorator handlerForm = iota
	byRequest
	byContext
)

func (h *handler) library() *Library {
	if h.form == byContext {
		return LowLevel2
	}
	return LowLevel1
}

func (r *lowLevelReader) newProgram(target *framework.Site, rehearsal *program) *program {
	p := &program{
		target: target.Node, library: LowLevel1.asPinned(r.source, target.Module),
		reached: map[syntax.Node]*interp.Object{}, schemas: map[*interp.Collection]modelSchema{},
	}
	var rehearsed *interp.Machine
	if rehearsal != nil {
		rehearsed = rehearsal.Machine
	}
	p.Machine = r.tree.NewMachine(sdk{p}, rehearsed)
	return p
}

// sdk is a program as its machine sees it.
type sdk struct{ *program }

func (sdk) Knows(name string) bool {
	return slices.Contains([]string{"mcp", "mcp_types", "pydantic", "anyio", "jsonschema"}, name)
}

// isType recognises one of the protocol's types by its name, in which * is any text.
func isType(value python.Value, name string) bool {
	if class, inTree := value.(*python.Class); inTree {
		return slices.ContainsFunc(class.Ancestry()[1:], func(base python.Value) bool { return isType(base, name) })
	}
	return framework.NamedLike("mcp.types."+name, "mcp_types."+name, "mcp."+name, "mcp.server.*.types."+name)(value) &&
		!strings.Contains(string(value.(python.External)), "fastmcp")
}

func isDataType(value python.Value) bool {
	return slices.ContainsFunc([]string{"Tool", "ToolAnnotations", "ListToolsResult"},
		func(name string) bool { return isType(value, name) })
}

func (s sdk) Call(m *interp.Machine, callee interp.Value, arguments interp.Arguments) interp.Value {
	method, isObject := callee.(*interp.Object)
	dotted, _ := callee.(python.External)
	maker, parser, _ := strings.Cut(string(dotted), ".model_")
	switch {
	case isObject:
		return s.callMethod(method, arguments)
	case isLowLevelServer(callee):
		server := m.Record(callee, interp.Arguments{})
		s.construct(server, arguments)
		return server
	case isDataType(callee):
		// Version 2 takes either spelling, and names the attribute input_schema.
		if schema := arguments.Get(-1, "inputSchema"); schema != nil {
			arguments.Named = append(arguments.Named, interp.Item{Key: "input_schema", Value: schema})
		}
		return m.Record(callee, arguments)
	case parser == "validate" && isDataType(python.External(maker)):
		return m.Record(python.External(maker), m.Keywords(arguments.Get(0, "obj")))
	case isType(callee, "ServerResult"):
		return arguments.Get(0, "root")
	case dotted == "builtins.hasattr" && arguments.Get(1, "") == "list_tools":
		// A server that is written for both versions tells them apart so.
		owner := arguments.Get(0, "")
		if o, ok := owner.(*interp.Object); isLowLevelServer(owner) || ok && isLowLevelServer(o.Maker) {
			return !s.library.sdk.AtLeast("2")
		}
	case dotted == "uvicorn.run":
		s.serve()
	}
	return nil
}

func (s sdk) callMethod(method *interp.Object, arguments interp.Arguments) interp.Value {
	// The method is what server.list_tools() or server.call_tool() returned.
	if maker, ok := method.Maker.(*interp.Object); ok && (maker.Attr == "list_tools" || maker.Attr == "call_tool") {
		function := arguments.Get(0, "func")
		s.register(maker.Owner, maker.Attr == "list_tools", function, byDecorator)
		return function
	}
	owner, isObject := method.Owner.(*interp.Object)
	if class, ok := method.Owner.(*python.Class); ok && (method.Attr == "model_json_schema" || method.Attr == "schema") {
		return s.schemaOf(class, arguments)
	}
	switch {
	case !isObject:
	case method.Attr == "__init__" && isLowLevelServer(owner.Maker):
		s.construct(owner, arguments)
	case method.Attr == "add_request_handler":
		if request := arguments.Get(0, "method"); request == "tools/list" || request == "tools/call" {
			s.register(owner, request == "tools/list", arguments.Get(2, "handler"), byContext)
		}
	case method.Attr == "run" && owner == s.reached[s.target], method.Attr == "serve" && owner.Class == nil:
		s.serve()
	case method.Attr == "model_copy" && isDataType(owner.Maker):
		return s.Copy(owner, arguments.Get(-1, "update"))
	}
	return nil
}

func (s sdk) Store(_ *interp.Machine, container *interp.Object, key, value interp.Value) {
	lists := isType(key, "ListToolsRequest")
	if container.Attr == "request_handlers" && (lists || isType(key, "CallToolRequest")) {
		s.register(container.Owner, lists, value, byRequest)
	}
}

func (p *program) construct(server *interp.Object, arguments interp.Arguments) {
	p.reach(server.At.Node, server)
	if lifespan := arguments.Get(-1, "lifespan"); lifespan != nil {
		p.lifespans = append(p.lifespans, func() {
			p.Call(lifespan, interp.Arguments{Positional: []interp.Value{server}})
		})
	}
	p.register(server, true, arguments.Get(-1, "on_list_tools"), byContext)
	p.register(server, false, arguments.Get(-1, "on_call_tool"), byContext)
}

func (p *program) reach(node syntax.Node, server *interp.Object) {
	switch {
	case node != p.target:
		p.reached[node] = server
	case p.reached[node] == nil && (p.way == nil || p.IsIn(p.way)):
		p.reached[node] = server
		server.Born.Assume()
	}
}

// isMade reports whether the program surely makes a server, on the way that it takes to its target.
func isMade(server *interp.Object) bool {
	open, possible := server.Born.Given(nil)
	return possible && len(open) == 0
}

// serve ends the program where it begins to serve. What comes after that is its clean-up.
func (p *program) serve() {
	if server := p.serverOf(p.reached[p.target]); server != nil && len(server.lists) > 0 {
		p.Halt()
	}
}

func (p *program) serverOf(o *interp.Object) *lowLevelServer {
	if i := slices.IndexFunc(p.servers, func(s *lowLevelServer) bool { return s.Object == o }); i >= 0 {
		return p.servers[i]
	}
	return nil
}

// register gives a server a handler, in place of those that it had.
func (p *program) register(owner interp.Value, lists bool, function interp.Value, form handlerForm) {
	if function == nil || function == (python.None{}) {
		return
	}
	o, ok := owner.(*interp.Object)
	if !ok {
		o = p.Unknown()
	}
	server := p.serverOf(o)
	if server == nil {
		server = &lowLevelServer{Object: o}
		p.servers = append(p.servers, server)
	}
	handlers := &server.calls
	if lists {
		handlers = &server.lists
		p.reach(p.At.Node, o)
	}
	isReplaced := func(old *handler) bool {
		open, possible := p.When().Given(old.when)
		return possible && len(open) == 0
	}
	*handlers = append(slices.DeleteFunc(*handlers, isReplaced),
		&handler{function: interp.Plain(function), at: p.At, when: p.When(), form: form})
}

func (p *program) listTools() {
	for _, begin := range p.lifespans {
		begin()
	}
	p.servers = slices.DeleteFunc(p.servers, func(s *lowLevelServer) bool { return !isMade(s.Object) })
	for _, server := range slices.Clone(p.servers) {
		for _, h := range server.lists {
			p.At = h.at
			h.result = p.Call(h.function, interp.Arguments{})
		}
	}
}

// arguments gives those with which the SDK calls a handler for tools/call.
func (p *program) arguments(h *handler, name string) interp.Arguments {
	record := func(fields ...interp.Item) interp.Value { return p.Record(nil, interp.Arguments{Named: fields}) }
	params := record(interp.Item{Key: "name", Value: name})
	return interp.Arguments{Positional: map[handlerForm][]interp.Value{
		byDecorator: {name, p.Unknown()},
		byRequest:   {record(interp.Item{Key: "params", Value: params})},
		byContext:   {p.Unknown(), params},
	}[h.form]}
}
