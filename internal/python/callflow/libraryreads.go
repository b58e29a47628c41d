package callflow

import (
	"cmp"
	"slices"
	"strings"

	"toolkit/internal/python"
	"toolkit/internal/python/hints"
	"toolkit/internal/python/syntax"
)

// Variable is what a library is told of a variable, beyond its name.
type Variable struct {
	// Aliases are the other names that the library takes in its place.
	Aliases []string
	AnyCase bool
	Secret  bool
	// Argument names the constructor argument that can be passed in its place, or is "".
	Argument    string
	Description string
}

// langChainHelper gives the name of one of LangChain's functions in langchain_core.utils, or "".
func langChainHelper(callee python.Value) string {
	dotted, _ := callee.(python.External)
	if !strings.HasPrefix(string(dotted), "langchain") || !strings.Contains(string(dotted), ".utils.") {
		return ""
	}
	return string(dotted[strings.LastIndexByte(string(dotted), '.')+1:])
}

// langChainCall records a call of a helper. Each raises for an unset variable unless it has a default.
func (r *envReader) langChainCall(call *syntax.Call, helper string) {
	variable := &Variable{Secret: helper == "secret_from_env"}
	var key, fallback syntax.Expr
	switch helper {
	case "get_from_dict_or_env":
		key, fallback = call.Argument(2, "env_key"), call.Argument(3, "default")
		variable.Argument = python.Str(first(r.Scope.Eval(call.Argument(1, "key"))))
	case "get_from_env":
		key, fallback = call.Argument(1, "env_key"), call.Argument(2, "default")
	case "from_env", "secret_from_env":
		key, fallback = call.Argument(0, "key"), call.Keyword("default")
		variable.Argument = r.fieldAround(call)
		// These give a function, which a field calls only when its class is constructed.
		if r.isImport && variable.Argument != "" {
			return
		}
	default:
		return
	}
	if names, ok := r.Scope.Eval(key).(*python.List); ok && len(names.Items) > 0 {
		for _, name := range names.Items[1:] {
			variable.Aliases = append(variable.Aliases, python.Str(name))
		}
	}
	takesNone := strings.HasSuffix(helper, "from_env") && helper != "get_from_env"
	required := fallback == nil || !takesNone && r.Scope.Eval(fallback) == python.None{}
	r.record(Read{Required: required, Indirect: true, Variable: variable}, call, key, fallback)
}

// first is a list's first item, and any other value itself.
func first(value python.Value) python.Value {
	if list, ok := value.(*python.List); ok && len(list.Items) > 0 {
		return list.Items[0]
	}
	return value
}

// fieldAround names the field of a class whose declaration holds a call, by its alias if it has one, or is "".
func (r *envReader) fieldAround(call *syntax.Call) string {
	if _, inClass := r.Scope.Owner().(*python.Class); !inClass {
		return ""
	}
	for _, a := range r.assignments {
		if field, ok := a.value.(*syntax.Call); ok && field.Contains(call.Span) {
			alias, _ := r.Scope.Eval(field.Keyword("alias")).(string)
			return cmp.Or(alias, syntax.LastName(a.target))
		}
	}
	return ""
}

// settingsReads gives the reads of a pydantic settings class that is constructed with the arguments.
func (f *Finder) settingsReads(class *python.Class, arguments python.Arguments) (reads []Read) {
	isPlain := len(arguments.Named.Keys) == 0 && !arguments.Open
	if known, isKnown := f.settings[class]; isKnown && isPlain {
		return known
	}
	settings, hasOtherSources := hints.Settings(class, arguments)
	for _, setting := range settings {
		read := f.settingRead(setting)
		read.Required = read.Required && !hasOtherSources
		reads = append(reads, read)
	}
	if isPlain {
		f.settings[class] = reads
	}
	return reads
}

func (f *Finder) settingRead(setting hints.Setting) Read {
	read := Read{Required: setting.Required, Indirect: true, Module: setting.Module, At: setting.At}
	if len(setting.Variables) == 0 {
		return read
	}
	members, _ := setting.Type.Members()
	isSecret := func(t *hints.Type) bool {
		return strings.HasPrefix(t.Name, "pydantic.") && strings.Contains(t.Name, ".Secret")
	}
	read.Key = setting.Variables[0]
	if setting.AnyCase {
		read.Key = strings.ToUpper(read.Key)
	}
	read.Variable = &Variable{
		Aliases: setting.Variables[1:], AnyCase: setting.AnyCase, Secret: slices.ContainsFunc(members, isSecret),
		Description: cmp.Or(setting.Description, setting.Type.Description),
	}
	isBlank := setting.HasDefault && (setting.Default == nil || setting.Default == "")
	switch {
	case setting.Required:
		read.Use = Demanded
	case !isBlank:
		read.Fallback, read.Use = true, Replaced
		read.FallbackText = python.Str(setting.Default)
	case read.mayGetPlaceholder() || slices.ContainsFunc(members, isURLType):
		// A field that is declared optional needs a value only if the code says so.
		read.Use = f.newUsage().ofField(setting.Owner, setting.Name)
		if read.Use == Passed {
			read.Use = Optional
		}
	}
	read.Placeholder = typedPlaceholder(read.Key, setting.Field)
	return read
}
