package mcp

import (
	"cmp"
	"fmt"
	"reflect"
	"slices"

	"toolkit/internal/framework"
	"toolkit/internal/python"
	"toolkit/internal/python/interp"
	"toolkit/internal/python/syntax"
	"toolkit/spec"
)

const chosenLater = "the tools that the server lists are chosen as the code runs"

// listed is one tool in a handler's answer.
type listed struct {
	*interp.Object
	name string
	when interp.When
	// others are the definitions that it has under other conditions.
	others []*interp.Object
}

// readServer adds the tools that a server lists, and a gap for any that it may list besides.
func (r *lowLevelReader) readServer(p *program, server *lowLevelServer) {
	if len(server.lists) == 0 {
		return
	}
	to := route{library: server.lists[0].library()}
	for _, h := range slices.Concat(server.lists, server.calls) {
		to.steps = append(to.steps, siteAt(h.at))
	}
	var made spec.Location
	if _, isCall := server.At.Node.(*syntax.Call); isCall && isLowLevelServer(server.Maker) {
		to.steps = append(to.steps, siteAt(server.At))
		made = siteAt(server.At).Location()
	}
	var found []*listed
	gaps := len(r.source.Gaps)
	for _, h := range server.lists {
		found = p.readList(h, found, func(at interp.Place, reason string) {
			r.source.AddGap("mcp", siteAt(at), reason, to.recipe(r.source))
		})
	}
	// A server that takes calls has tools, so they must come from code that was not followed.
	if len(found) == 0 && len(server.calls) > 0 && len(r.source.Gaps) == gaps {
		r.source.AddGap("mcp", to.steps[0], chosenLater, to.recipe(r.source))
	}
	entries := p.branches(server, found)
	uses := map[syntax.Node]int{}
	for _, l := range found {
		uses[l.At.Node]++
	}
	for i, l := range found {
		tool := p.readTool(l, to.library, uses[l.At.Node] > 1)
		tool.Entry, tool.Dispatched, tool.Server = entries[i], true, cmp.Or(made, to.steps[0].Location())
		tool.Uses = server.startUp(to.steps, entries[i])
		to.conditional = tool.Conditional
		to.attach(r.source, &tool)
		r.add(tool, l.At.Node)
	}
}

// add keeps a tool, unless another server lists the same one. Its symbol is its name, with a number if that is taken.
func (r *lowLevelReader) add(tool framework.Tool, origin syntax.Node) {
	key := [2]string{tool.File, tool.Name}
	if slices.Contains(r.origins[key], origin) {
		return
	}
	r.origins[key] = append(r.origins[key], origin)
	if count := len(r.origins[key]); count > 1 {
		tool.Symbol = fmt.Sprintf("%s~%d", tool.Name, count)
	}
	r.tools = append(r.tools, tool)
}

// isExact reports whether the program's servers have tools, and no gap.
func (p *program) isExact() bool {
	exact := len(p.servers) > 0
	for _, server := range p.servers {
		for _, h := range server.lists {
			found := p.readList(h, nil, func(interp.Place, string) { exact = false })
			exact = exact && len(found) > 0
		}
	}
	return exact
}

// readList adds the tools in a handler's answer to those found.
func (p *program) readList(h *handler, found []*listed, gap func(at interp.Place, reason string)) []*listed {
	result := interp.Plain(h.result)
	if o, ok := result.(*interp.Object); ok && isType(o.Maker, "ListToolsResult") {
		result = interp.Plain(p.Field(o, "tools"))
		if cursor := cmp.Or(p.Field(o, "nextCursor"), p.Field(o, "next_cursor")); isGiven(cursor) {
			gap(o.At, "the server lists its tools a page at a time")
		}
	}
	list, isList := result.(*interp.Collection)
	when, possible := h.when.Given(nil)
	switch {
	case !possible:
		return found
	case !isList || list.IsDict():
		gap(h.at, chosenLater)
		return found
	case p.Exhausted:
		gap(h.at, "the code that starts the server is too long to follow")
	case p.mayBeSubclass:
		gap(h.at, "a subclass may change the tools that the server lists")
	case list.Open != nil:
		gap(*list.Open, "this may give the server tools that are chosen as the code runs")
	}
	for _, item := range p.Items(list) {
		o, _ := interp.Plain(item.Value).(*interp.Object)
		if dict, ok := item.Value.(*interp.Collection); ok {
			p.At = dict.Written
			o = p.Record(python.External("mcp.types.Tool"), p.Keywords(dict))
		}
		if o == nil || !isType(o.Maker, "Tool") {
			gap(h.at, chosenLater)
			continue
		}
		name, isNamed := interp.Plain(p.Field(o, "name")).(string)
		if !isNamed {
			gap(o.At, "the name of this tool is computed as the code runs")
			continue
		}
		found = merge(found, &listed{Object: o, name: name, when: slices.Concat(when, item.When)})
	}
	return found
}

// merge adds a tool. One that the list has in several forms, of which a test picks one, is still one tool.
func merge(found []*listed, next *listed) []*listed {
	for _, old := range found {
		if old.name == next.name && (old.Object == next.Object || len(old.when) > 0 && len(next.when) > 0) {
			old.when, old.others = old.when.Or(next.when), append(old.others, next.Object)
			return found
		}
	}
	return append(found, next)
}

func isGiven(value interp.Value) bool { return value != nil && value != python.None{} }

// branches gives, for each tool, the server's handler for calls with only that tool's code. Each is nil if the handler
// is not known.
func (p *program) branches(server *lowLevelServer, found []*listed) []*python.Function {
	var names []string
	for _, l := range found {
		names = append(names, l.name)
	}
	if len(server.calls) > 0 {
		h := server.calls[len(server.calls)-1]
		if function, ok := h.function.(*interp.Function); ok {
			p.At = h.at
			return p.Narrow(function, names, func(name string) interp.Arguments { return p.arguments(h, name) })
		}
	}
	return make([]*python.Function, len(found))
}

// startUp lists the code that runs before any call: the functions that set the server up, and its list of tools.
func (s *lowLevelServer) startUp(steps []*framework.Site, entry *python.Function) (code []python.Value) {
	for _, h := range s.lists {
		if function, ok := h.function.(*interp.Function); ok {
			code = append(code, function.Function)
		}
	}
	for _, step := range steps {
		if function := outermostFunction(step); function != nil && entry != nil {
			code = append(code, function)
		}
	}
	return code
}

// readTool reads what a Tool(...) says. If that call is shared with other tools, the tool is placed where its name is.
func (p *program) readTool(l *listed, library *Library, isShared bool) framework.Tool {
	tool := framework.Tool{Tool: &spec.Tool{
		Name: l.name, ModelName: l.name, Symbol: l.name, Framework: "mcp", Location: locate(l.At),
	}}
	description := interp.Plain(p.Field(l.Object, "description"))
	tool.Description, _ = description.(string)
	if _, isText := description.(string); !isText && (isGiven(description) || description == nil && l.Open) {
		tool.MarkUnresolved("description")
	}
	p.place(&tool, l, isShared)
	schema := p.readSchema(&tool, l.Object, library)
	for _, other := range l.others {
		if interp.Plain(p.Field(other, "description")) != description {
			tool.MarkUnresolved("description")
		}
		if !reflect.DeepEqual(p.readSchema(&framework.Tool{Tool: &spec.Tool{}}, other, library), schema) {
			tool.MarkUnresolved("input_schema")
		}
	}
	for _, condition := range l.when {
		tool.OfferIf([]framework.Guard{{Node: condition.Node, Text: phrase(condition)}})
	}
	// A part of the conditions would read as all of them.
	if slices.ContainsFunc(l.when, func(c *interp.Condition) bool { return phrase(c) == "" }) {
		tool.Condition = ""
	}
	annotations, areComputed := p.readAnnotations(l.Object)
	tool.Effect, tool.EffectUnread = framework.EffectOf(annotations), areComputed
	result := p.readResult(l)
	tool.ReadResult = func() framework.Result { return result }
	tool.Send = func() framework.Sent {
		return framework.Sent{
			Name: tool.ModelName, Description: tool.Description, Schema: schema, Annotations: annotations,
			Unresolved: slices.Contains(tool.Unresolved, "input_schema"),
		}
	}
	return tool
}

func locate(place interp.Place) spec.Location {
	return framework.Locate(place.Scope.Module, place.Node.Range())
}

// place says where a tool's name and description are written.
func (p *program) place(tool *framework.Tool, l *listed, isShared bool) {
	nearest := func(text string, to spec.Location) spec.Location {
		var places []spec.Location
		for _, place := range p.Literals(text) {
			places = append(places, locate(place))
		}
		if text == "" || len(places) == 0 {
			return to
		}
		distance := func(at spec.Location) int {
			if at.File != to.File {
				return 1 << 30
			}
			return max(at.Line-to.Line, to.Line-at.Line)
		}
		return slices.MinFunc(places, func(a, b spec.Location) int { return distance(a) - distance(b) })
	}
	tool.DescriptionAt = nearest(tool.Description, tool.Location)
	if isShared {
		tool.Location = nearest(l.name, tool.DescriptionAt)
		tool.DescriptionAt = nearest(tool.Description, tool.Location)
	} else if call, ok := l.At.Node.(*syntax.Call); ok && call.Keyword("name") != nil {
		tool.NameAt = framework.Locate(l.At.Scope.Module, call.Keyword("name").Range())
	}
}

// phrase puts a condition in words, or gives "".
func phrase(condition *interp.Condition) string {
	if test, ok := condition.Node.(syntax.Expr); ok {
		return siteAt(condition.Place).Phrase(test, condition.Holds)
	}
	if step, ok := condition.Node.(*syntax.Assign); ok {
		return siteAt(condition.Place).Succeeds(step)
	}
	if module := interp.Imported(condition.Node); module != "" {
		return module + " can be imported"
	}
	return ""
}

func (p *program) readAnnotations(tool *interp.Object) (annotations spec.Object, areComputed bool) {
	given := &python.Dict{}
	add := func(key string, value interp.Value) {
		given.Keys, given.Values = append(given.Keys, key), append(given.Values, value)
	}
	switch written := interp.Plain(p.Field(tool, "annotations")).(type) {
	case *interp.Collection:
		for _, item := range p.Keywords(written).Named {
			add(python.Str(item.Key), item.Value)
		}
	case *interp.Object:
		for _, name := range written.Names() {
			add(name, p.Field(written, name))
		}
		areComputed = written.Open
	default:
		areComputed = isGiven(written)
	}
	return framework.AnnotationsIn(given, p.Field(tool, "title")), areComputed || framework.AreComputed(given)
}
