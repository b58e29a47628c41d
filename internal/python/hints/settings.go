package hints

import (
	"cmp"
	"slices"
	"strings"

	"toolkit/internal/python"
	"toolkit/internal/python/syntax"
)

// Setting is an environment variable from which a pydantic settings class fills a field.
type Setting struct {
	// Field has the field's own name. In a nested model it is the inner field.
	Field
	// Argument is the constructor's keyword that takes the variable's place.
	Argument string
	// Variables are the names that are tried, in order. There are none if they are computed.
	Variables []string
	AnyCase   bool
	// Owner is the class that declares the field.
	Owner *python.Class
}

var (
	settingsBases1 = []python.External{
		"pydantic.BaseSettings", "pydantic.env_settings.BaseSettings", "pydantic.v1.BaseSettings",
		"pydantic.v1.env_settings.BaseSettings",
	}
	settingsBases2 = []python.External{"pydantic_settings.BaseSettings", "pydantic_settings.main.BaseSettings"}
)

// maxSettings bounds the work on nested models, whose variables can be exponentially many.
const maxSettings = 2000

// IsSettings reports whether a class fills its fields from the environment.
func IsSettings(class *python.Class) bool {
	return class.Inherits(settingsBases2...) || class.Inherits(settingsBases1...)
}

// settingsReader reads one construction of a settings class.
type settingsReader struct {
	Reader
	options python.Arguments
	found   []Setting
	// enclosing are the models whose fields are being read.
	enclosing []*python.Class
}

// Settings lists the variables that a settings class reads when it is constructed with the arguments.
// It also reports whether something other than the environment and .env may fill the fields.
func Settings(class *python.Class, arguments python.Arguments) (settings []Setting, hasOtherSources bool) {
	r := settingsReader{Reader: Reader{Pydantic1: class.Inherits(settingsBases1...)}, options: settingsOptions(class)}
	for i, key := range arguments.Named.Keys {
		if option, isOption := strings.CutPrefix(python.Str(key), "_"); isOption {
			r.options.Set(option, arguments.Named.Values[i])
		}
	}
	for _, field := range r.fields(class) {
		field.Variables = r.variables(field)
		if r.choosesSources(class) { // Any field may come from a file or a vault.
			field.Required, field.HasDefault, field.Default = false, false, nil
		}
		if _, isPassed := arguments.Get(-1, field.Argument); !isPassed {
			r.add(field.Setting)
		}
	}
	return r.found, arguments.Open || r.hasOtherSources(class)
}

// settingsOptions merges class keywords, model_config and Config classes, from the furthest ancestor down.
func settingsOptions(class *python.Class) (options python.Arguments) {
	for _, ancestor := range slices.Backward(class.Ancestry()) {
		owner, inTree := ancestor.(*python.Class)
		if !inTree {
			continue
		}
		older, _ := owner.Body().Lookup("Config")
		if inner, ok := older.(*python.Class); ok {
			setAttributes(&options, inner)
		} else {
			config := modelConfig(owner)
			for i, key := range config.Keys {
				options.Set(python.Str(key), config.Values[i])
			}
		}
		for _, keyword := range owner.Def.Keywords {
			options.Set(keyword.Name, owner.Scope.Eval(keyword.Value))
		}
	}
	return options
}

func setAttributes(options *python.Arguments, class *python.Class) {
	for _, ancestor := range slices.Backward(class.Ancestry()) {
		if owner, inTree := ancestor.(*python.Class); inTree {
			for _, name := range owner.Body().Names() {
				value, _ := owner.Body().Lookup(name)
				options.Set(name, value)
			}
		}
	}
}

// option is nil for one that is not given, None or False. One that cannot be worked out is Opaque.
func (r *settingsReader) option(name string) python.Value {
	value, given := r.options.Get(-1, name)
	switch {
	case !given || value == python.None{} || value == false:
		return nil
	case value == nil:
		return python.Opaque{}
	}
	return value
}

func (r *settingsReader) choosesSources(class *python.Class) bool {
	_, hasHook := class.Lookup("settings_customise_sources")
	return hasHook || r.option("customise_sources") != nil
}

func (r *settingsReader) hasOtherSources(class *python.Class) bool {
	if file := r.option("env_file"); file != nil && file != ".env" {
		return true
	}
	if r.option("secrets_dir") != nil || r.option("cli_parse_args") != nil {
		return true
	}
	return slices.ContainsFunc(class.Ancestry(), func(ancestor python.Value) bool {
		owner, inTree := ancestor.(*python.Class)
		return inTree && slices.ContainsFunc(owner.Def.Body, mayFillFields)
	})
}

// mayFillFields recognises a constructor, and a validator that sees the model's raw input.
func mayFillFields(statement syntax.Stmt) bool {
	method, ok := statement.(*syntax.FunctionDef)
	if !ok {
		return false
	}
	return method.Name.ID == "__init__" ||
		slices.ContainsFunc(method.Decorators, func(decorator syntax.Expr) bool {
			call, isCall := decorator.(*syntax.Call)
			if !isCall || !slices.Contains([]string{"model_validator", "root_validator"}, syntax.LastName(call.Func)) {
				return false
			}
			mode, _ := call.Keyword("mode").(*syntax.Str)
			return call.Keyword("pre") != nil || mode != nil && mode.Value != "after"
		})
}

// settingsField is a Setting before its variables are known.
type settingsField struct {
	Setting
	// aliases are the names that the field gives for its variable. An item is "" if it is computed.
	aliases []string
}

// fields lists those of a class and its ancestors. A field that is declared again replaces the inherited one.
func (r *settingsReader) fields(class *python.Class) (fields []settingsField) {
	for _, ancestor := range slices.Backward(class.Ancestry()) {
		owner, inTree := ancestor.(*python.Class)
		if !inTree {
			continue
		}
		for _, statement := range owner.Def.Body {
			if field, ok := r.declaredField(owner, statement); ok {
				fields = slices.DeleteFunc(fields, func(f settingsField) bool { return f.Name == field.Name })
				fields = append(fields, field)
			}
		}
	}
	return fields
}

func (r *settingsReader) declaredField(owner *python.Class, statement syntax.Stmt) (settingsField, bool) {
	declaration, _ := statement.(*syntax.AnnAssign)
	if assignment, ok := statement.(*syntax.Assign); ok && r.Pydantic1 {
		declaration = &syntax.AnnAssign{Target: assignment.Targets[0], Value: assignment.Value}
	}
	if declaration == nil {
		return settingsField{}, false
	}
	name, ok := declaration.Target.(*syntax.Name)
	if !ok || !r.isInput(owner, name.ID, declaration) {
		return settingsField{}, false
	}
	scope := owner.Body()
	field := r.field(scope, name.ID, declaration.Annotation, declaration.Value)
	field.At = name.Span
	if _, nullable := field.Type.Members(); r.Pydantic1 && nullable && !field.ellipsis {
		field.Required, field.HasDefault = false, !field.DefaultUnknown
	}
	byAlias := field
	applyAlias(&byAlias, scope, declaration.Annotation, declaration.Value)
	setting := Setting{Field: field, Argument: byAlias.Name, AnyCase: r.option("case_sensitive") == nil, Owner: owner}
	return settingsField{setting, aliasNames(r.alias(scope, name.ID, declaration))}, true
}

// alias gives what names a field's variable, or None. That is env= in pydantic 1, which pydantic 2 ignores.
func (r *settingsReader) alias(scope *python.Scope, name string, declaration *syntax.AnnAssign) python.Value {
	_, extras := Generic(scope, scope.Eval(declaration.Annotation))
	for _, candidate := range append([]python.Value{scope.Eval(declaration.Value)}, extras...) {
		callee, call, callScope := python.CallOf(candidate)
		if !IsField(callee) {
			continue
		}
		written := cmp.Or(call.Keyword("validation_alias"), call.Keyword("alias"))
		if r.Pydantic1 {
			written = call.Keyword("env")
		}
		if written != nil {
			return callScope.Eval(written)
		}
	}
	if byField, ok := r.option("fields").(*python.Dict); ok && r.Pydantic1 {
		if own, ok := byField.Get(name).(*python.Dict); ok && own.Get("env") != nil {
			return own.Get("env")
		}
	}
	if r.option("alias_generator") != nil && !r.Pydantic1 {
		return nil
	}
	return python.None{}
}

func aliasNames(alias python.Value) (names []string) {
	var choices []python.Value
	callee, call, scope := python.CallOf(alias)
	list, isList := alias.(*python.List)
	switch {
	case alias == python.None{}:
	case isList:
		choices = list.Items
	case fromPydantic(callee, ".AliasChoices"):
		choices = scope.Arguments(call).Positional
	case fromPydantic(callee, ".AliasPath"):
		choices = []python.Value{scope.Eval(call.Argument(0, "first_arg"))}
	default:
		name, _ := alias.(string)
		return []string{name}
	}
	for _, choice := range choices {
		if _, nested := choice.(*python.List); !nested {
			names = append(names, aliasNames(choice)...)
		}
	}
	return names
}

// variables applies env_prefix, which by default an alias does not get.
func (r *settingsReader) variables(field settingsField) (names []string) {
	prefix, isKnown := cmp.Or(r.option("env_prefix"), "").(string)
	target := cmp.Or(r.option("env_prefix_target"), "variable")
	add := func(name string, isPrefixed bool) {
		switch {
		case name == "" || isPrefixed && !isKnown:
		case isPrefixed:
			names = append(names, prefix+name)
		default:
			names = append(names, name)
		}
	}
	for _, alias := range field.aliases {
		add(alias, target != "variable")
	}
	takesName := !r.Pydantic1 && (r.option("populate_by_name") != nil || r.option("validate_by_name") != nil)
	if len(field.aliases) == 0 || takesName {
		add(field.Name, target != "alias")
	}
	return names
}

// add adds a setting or, with env_nested_delimiter, one for each field of its model.
func (r *settingsReader) add(setting Setting) {
	if len(r.found) >= maxSettings {
		r.found[len(r.found)-1].Variables = nil
		return
	}
	delimiter, _ := r.option("env_nested_delimiter").(string)
	model := modelOf(setting)
	if delimiter == "" || model == nil || len(setting.Variables) == 0 || slices.Contains(r.enclosing, model) {
		r.found = append(r.found, setting)
		return
	}
	r.enclosing = append(r.enclosing, model)
	for _, inner := range r.fields(model) {
		if len(inner.aliases) == 0 {
			inner.aliases = []string{inner.Name}
		}
		for _, alias := range slices.DeleteFunc(inner.aliases, func(alias string) bool { return alias == "" }) {
			inner.Variables = append(inner.Variables, setting.Variables[0]+delimiter+alias)
		}
		if len(inner.Variables) > 0 {
			inner.Variables = append(inner.Variables, setting.Variables...) // The whole model may be given as JSON.
		}
		if !setting.Required {
			inner.Required, inner.HasDefault = false, false
		}
		inner.Argument = setting.Argument
		r.add(inner.Setting)
	}
	r.enclosing = r.enclosing[:len(r.enclosing)-1]
}

// modelOf gives the model that is a setting's type, with or without None.
func modelOf(setting Setting) *python.Class {
	members, _ := setting.Type.Members()
	if len(members) != 1 || members[0].Record == nil {
		return nil
	}
	return members[0].Record.Class
}
