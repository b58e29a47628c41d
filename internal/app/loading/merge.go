package loading

import (
	"cmp"
	"slices"
	"strings"

	"toolkit/internal/exec"
	"toolkit/internal/framework"
	"toolkit/internal/framework/catalog"
	"toolkit/internal/framework/source"
	"toolkit/internal/python"
	"toolkit/internal/python/hints"
	"toolkit/spec"
)

// toolKey finds a tool again in another reading of the same source.
type toolKey struct{ file, symbol string }

func keyOf(tool *spec.Tool) toolKey { return toolKey{tool.File, tool.Symbol} }

// defines reports whether a framework's definition is of a tool that was read, or of one of several that it stands for.
func defines(d exec.Definition, tool framework.Tool) bool {
	if !slices.Contains(tool.Unresolved, "name") {
		return modelName(d, tool) == tool.ModelName
	}
	if tool.Entry != nil && d.File == tool.Entry.Scope.Module.Path && lastName(d.Symbol) == tool.Entry.Def.Name.ID {
		// Every tool class has a method of that name, so its class must match too.
		method := framework.Symbol(tool.Entry.Scope, tool.Entry.Def.Name.ID)
		return tool.Object == nil || strings.ReplaceAll(d.Symbol, "<locals>.", "") == method
	}
	return d.File == tool.File && d.Symbol == tool.Symbol
}

// modelName gives the name that a model is sent for a definition from a tool's framework.
func modelName(d exec.Definition, of framework.Tool) string {
	if clean := catalog.Of(of.Tool).CleanName; clean != nil {
		return clean(d.Name)
	}
	return d.Name
}

func lastName(symbol string) string { return symbol[strings.LastIndexByte(symbol, '.')+1:] }

// merge puts the frameworks' answers among the tools that were read. A checked tool that has none is turned off.
func merge(code *source.Code, answers []answer, checked map[toolKey]bool) {
	read, isAnswered := code.Tools, map[*spec.Tool]bool{}
	var added []framework.Tool
	// A server is listed once for each way to it.
	type identity struct{ framework, name, file, symbol string }
	seen := map[identity]bool{}
	for _, a := range answers {
		for _, d := range a.definitions {
			id := identity{a.about.Framework, d.Name, d.File, d.Symbol}
			if seen[id] {
				continue
			}
			seen[id] = true
			tool := bestMatch(read, a.about.Framework, d, isAnswered)
			if tool != nil {
				isAnswered[tool.Tool] = true
			}
			wasAskedAbout := tool != nil && keyOf(tool.Tool) == keyOf(a.about.Tool) && !catalog.Of(tool.Tool).ListsTools
			if tool != nil && (wasAskedAbout || !slices.Contains(tool.Unresolved, "name")) {
				settle(tool, d)
			} else {
				added = append(added, newTool(code, a.about, d))
			}
		}
	}
	code.Tools = nil
	for _, tool := range read {
		switch {
		case isAnswered[tool.Tool] && slices.Contains(tool.Unresolved, "name"): // Those that it stood for were added.
		case !isAnswered[tool.Tool] && checked[keyOf(tool.Tool)]:
			tool.Off = "its server does not offer it with this config"
			code.Off = append(code.Off, tool)
		default:
			code.Tools = append(code.Tools, tool)
		}
	}
	code.Tools = append(code.Tools, added...)
	giveOwnSymbols(code.Tools, added)
	code.Adopted = slices.DeleteFunc(code.Adopted, func(adopted *spec.Tool) bool {
		return !slices.ContainsFunc(code.Tools, func(tool framework.Tool) bool { return tool.Tool == adopted })
	})
}

// bestMatch chooses among tools of one name by their file, then takes one that has no answer yet. It may return nil.
func bestMatch(read []framework.Tool, of string, d exec.Definition, isAnswered map[*spec.Tool]bool) *framework.Tool {
	var best *framework.Tool
	most := 0
	for i, tool := range read {
		hasName := !slices.Contains(tool.Unresolved, "name")
		if tool.Framework != of || !defines(d, tool) || hasName && isAnswered[tool.Tool] {
			continue
		}
		points := 1
		if hasName {
			points += 2
		}
		if tool.File == d.File {
			points++
		}
		if points > most {
			best, most = &read[i], points
		}
	}
	return best
}

// settle corrects a tool that was read. What the source got right stays, since findings and fixes point into it.
func settle(tool *framework.Tool, d exec.Definition) {
	sent := tool.Send()
	isListed := catalog.Of(tool.Tool).ListsTools
	if slices.Contains(tool.Unresolved, "name") {
		sent.Name = modelName(d, *tool)
		tool.Name, tool.ModelName = d.Name, sent.Name
	}
	hasOtherWords := !slices.Equal(strings.Fields(sent.Description), strings.Fields(d.Description))
	if slices.Contains(tool.Unresolved, "description") || isListed && hasOtherWords {
		tool.Description, sent.Description = d.Description, d.Description
	}
	hasOtherParams := !slices.Equal(propertyNames(sent.Schema), propertyNames(d.Schema))
	isUnread := sent.Unresolved || catalog.NeedsRuntimeSchema(*tool)
	tool.Unresolved = slices.DeleteFunc(tool.Unresolved, func(field string) bool { return field != "config" })
	if isUnread || isListed && hasOtherParams {
		setSchema(tool, d.Schema)
		tool.Overridable = slices.DeleteFunc(tool.Overridable, func(field string) bool { return field == "input_schema" })
		sent.Schema, sent.Strict, sent.Unresolved = d.Schema, false, false
	}
	if isListed {
		sent.Description, sent.Schema, sent.Annotations = d.Description, d.Schema, d.Annotations
		tool.Effect, tool.EffectUnread = framework.EffectOf(d.Annotations), false
	}
	if d.Output != nil && isResultOpen(tool.Result().Schema, d.Output) {
		setResult(tool, d.Output)
	}
	if sent.Prompt != "" {
		sent.Prompt = catalog.Of(tool.Tool).PromptLine(sent)
	}
	tool.Send = func() framework.Sent { return sent }
}

// isResultOpen reports whether a server's output schema tells more than what was read from the source.
func isResultOpen(read, listed spec.Object) bool {
	if len(listed) == 0 {
		return hints.IsUnread(read)
	}
	return len(read) == 0 || hints.HasUnread(read)
}

func setResult(tool *framework.Tool, schema spec.Object) {
	// The schema is that of the structured content, which may be a wrapper around the function's value.
	tool.ReadResult = func() framework.Result { return framework.Result{Schema: schema, IsWritten: true, MayDiffer: true} }
}

func propertyNames(schema spec.Object) (names []string) {
	properties, _ := schema.Get("properties").(spec.Object)
	for _, property := range properties {
		names = append(names, property.Key)
	}
	slices.Sort(names)
	return names
}

// setSchema keeps the places of the parameters that the source shows.
func setSchema(tool *framework.Tool, schema spec.Object) {
	places := map[string]spec.Location{}
	for _, param := range tool.Params {
		places[param.Name] = param.Location
	}
	at := tool.Location
	tool.Input = nil
	tool.SetSchema(schema, at)
	tool.SetWritten(func(path ...string) spec.Location {
		if len(path) < 2 {
			return at
		}
		return cmp.Or(places[path[1]], at)
	})
}

// newTool is one that only its framework knows of. It is placed at its function if it has one, and else at the gap.
func newTool(code *source.Code, origin framework.Tool, d exec.Definition) framework.Tool {
	tool := framework.Tool{Tool: &spec.Tool{
		Symbol: d.Name, Framework: origin.Framework, Location: origin.Location, DescriptionAt: origin.Location,
	}}
	if module := code.Project.Module(d.File); d.File != "" && module != nil {
		if function := findFunction(module, strings.ReplaceAll(d.Symbol, "<locals>.", "")); function != nil {
			tool = framework.OfFunction(origin.Framework, function, nil)
		}
	}
	name := modelName(d, origin)
	tool.Name, tool.ModelName, tool.Description = d.Name, name, d.Description
	tool.Inject = origin.Inject
	tool.Init, tool.Imported, tool.Effect = origin.Init, true, framework.EffectOf(d.Annotations)
	tool.Recipe = origin.Recipe.With("by_name", true)
	if name != d.Name {
		tool.Recipe = tool.Recipe.With("own_name", d.Name)
	}
	// The origin is from another reading, so its files and functions are looked up again.
	tool.Loads = []*python.Module{code.Project.Module(origin.File)}
	for _, module := range origin.Loads {
		tool.Loads = append(tool.Loads, code.Project.Module(module.Path))
	}
	for _, used := range origin.Uses {
		if function, ok := used.(*python.Function); ok {
			symbol := framework.Symbol(function.Scope, function.Def.Name.ID)
			if again := findFunction(code.Project.Module(function.Scope.Module.Path), symbol); again != nil {
				tool.Uses = append(tool.Uses, again)
			}
		}
	}
	setSchema(&tool, d.Schema)
	if d.Output != nil {
		setResult(&tool, d.Output)
	}
	tool.DescribeParam = "describe %s in the code or data that the tool is made from"
	tool.Send = func() framework.Sent {
		return framework.Sent{Name: name, Description: d.Description, Schema: d.Schema, Annotations: d.Annotations}
	}
	return tool
}

// giveOwnSymbols tells apart the added tools that share a function, as those from a loop do, by their names.
func giveOwnSymbols(all, added []framework.Tool) {
	counts := map[toolKey]int{}
	for _, tool := range all {
		counts[keyOf(tool.Tool)]++
	}
	for _, tool := range added {
		if counts[keyOf(tool.Tool)] > 1 {
			tool.Symbol += "." + tool.Name
		}
	}
}
