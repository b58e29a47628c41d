package discover

import (
	"fmt"
	"slices"
	"strings"

	"toolkit/internal/framework"
	"toolkit/internal/framework/catalog"
	"toolkit/internal/python"
	"toolkit/spec"
)

// adopt adds the tools that the author named in the manifest or on the command line.
// A whole file gives its marked tools and, if it has none or withFunctions is set, its public functions.
func (l *loader) adopt(entry spec.ToolEntry, withFunctions bool) ([]*spec.Tool, error) {
	module := l.code.Project.Module(entry.File)
	if module == nil {
		return nil, fmt.Errorf("there is no file %s; check the path, which starts at the toolkit's folder", entry.File)
	}
	l.named = append(l.named, module)
	tools := slices.Clip(l.marked[module.Path])
	var err error
	if entry.Symbol != "" {
		tools, err = l.findSymbol(module, entry.Symbol)
	} else if withFunctions || len(tools) == 0 {
		var functions []*python.Function
		functions, err = publicFunctions(module)
		for _, function := range functions {
			tools = append(tools, l.readFunction(function, nil))
		}
	}
	if err != nil && slices.ContainsFunc(python.LoadedBy(module), func(m *python.Module) bool { return m.Err != nil }) {
		return nil, nil // The symbol may be in the file that does not parse, which is the thing to report.
	}
	kept := l.add(tools, entry.Init)
	for _, tool := range kept {
		if entry.Inject != nil {
			tool.Inject = entry.Inject
		}
	}
	return kept, err
}

// readFunction reads a function or method as a tool of the framework that its class or its hints belong to, or
// else of the manifest's. If an object such as FunctionTool(function) offers it under its own name, it is that tool.
func (l *loader) readFunction(function *python.Function, owner *python.Class) framework.Tool {
	if object, isWrapped := l.objects[function]; isWrapped && object.Owner == owner {
		return object
	}
	for _, f := range catalog.All {
		if owner != nil && f.Owns != nil && f.Owns(owner) || f.Needs != nil && f.Needs(function) {
			return f.Function(l.code.Source, function, owner)
		}
	}
	if l.preferred.Function != nil {
		return l.preferred.Function(l.code.Source, function, owner)
	}
	return catalog.Default.Function(l.code.Source, function, owner)
}

// markedAs lists the marked tools that a symbol is or contains.
func (l *loader) markedAs(file, symbol string) []framework.Tool {
	return slices.DeleteFunc(slices.Clone(l.marked[file]), func(tool framework.Tool) bool {
		return tool.Symbol != symbol && !strings.HasPrefix(tool.Symbol, symbol+".")
	})
}

// findSymbol reads the tools behind "function", "Class" or "Class.method".
func (l *loader) findSymbol(module *python.Module, symbol string) ([]framework.Tool, error) {
	if tools := l.markedAs(module.Path, symbol); len(tools) > 0 {
		return tools, nil
	}
	outer, method, isMethod := strings.Cut(symbol, ".")
	value, bound := module.Scope().Lookup(outer)
	if own := module.Scope().OwnFunction(outer); own != nil {
		value = own
	}
	class, isClass := value.(*python.Class)
	if isClass {
		if tools := l.markedAs(class.Scope.Module.Path, class.Def.Name.ID+symbol[len(outer):]); len(tools) > 0 {
			return tools, nil
		}
	}
	if isClass && isMethod {
		value, bound = class.Lookup(method)
	}
	function, isFunction := value.(*python.Function)
	switch {
	case isFunction && isMethod && isClass, isFunction && !isMethod && function.TopLevel():
		return []framework.Tool{l.readFunction(function, class)}, nil
	case !bound:
		return nil, fmt.Errorf("%s defines no %s%s", module.Path, symbol, l.choicesIn(module))
	case isClass && !isMethod:
		return nil, fmt.Errorf("%s is a class; name one of its methods, as in %s:%s.METHOD", symbol, module.Path, symbol)
	}
	return nil, fmt.Errorf("%s in %s is not a function that can be read from the source; define it once, with def",
		symbol, module.Path)
}

// choicesIn ends an error message with what the author could have named.
func (l *loader) choicesIn(module *python.Module) string {
	var names []string
	for _, tool := range l.marked[module.Path] {
		names = append(names, tool.Symbol)
	}
	if len(names) > 0 {
		return "; its tools are " + strings.Join(names, ", ")
	}
	functions, _ := publicFunctions(module)
	for _, function := range functions {
		names = append(names, function.Def.Name.ID)
	}
	if len(names) > 0 {
		return "; its functions are " + strings.Join(names, ", ")
	}
	return ""
}

// publicFunctions lists the functions in __all__, else the public ones that the module defines.
func publicFunctions(module *python.Module) (functions []*python.Function, err error) {
	names, declared, known := module.All()
	if declared && !known {
		return nil, fmt.Errorf("__all__ in %s is computed; write it as a list of names, or name each tool as %s:NAME",
			module.Path, module.Path)
	}
	if !declared {
		names = module.Scope().Names()
	}
	for _, name := range names {
		function := module.Scope().OwnFunction(name)
		if declared && function == nil {
			imported, _ := module.Scope().Lookup(name)
			function, _ = imported.(*python.Function)
		}
		if function != nil && function.TopLevel() && (declared || name[0] != '_') {
			functions = append(functions, function)
		}
	}
	return functions, nil
}
