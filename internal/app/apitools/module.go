package apitools

import (
	"maps"
	"slices"
	"strings"

	"toolkit/internal/python"
)

// undescribed stands where the document says nothing. Lint reports the missing description.
const undescribed = "# TODO: the document does not describe this. Say in a docstring what it does and when to use it."

// moduleSource writes a Python file of tools.
func (api *API) moduleSource(about string, tools []*tool) []byte {
	h := api.newHinter()
	var blocks []string
	for _, t := range tools {
		h.work = 0
		function := h.function(t)
		blocks = append(append(blocks, h.pending...), function)
		h.pending = nil
	}
	isDefinition := strings.HasPrefix(blocks[0], "def ") || strings.HasPrefix(blocks[0], "class ")
	head := docstringOf("", about) + "\n" + h.imports() + pick(isDefinition, "\n\n", "\n")
	return []byte(head + strings.Join(blocks, "\n\n"))
}

func (h *hinter) imports() string {
	line := func(module string, candidates ...string) string {
		names := slices.DeleteFunc(candidates, func(name string) bool { return !h.used[name] })
		if len(names) == 0 {
			return ""
		}
		// Linters that assume Python 3.11 would move Required to typing, where 3.10 lacks it.
		comment := pick(slices.Contains(names, "Required"), "  # noqa: UP035, RUF100", "")
		return "from " + module + " import " + strings.Join(names, ", ") + comment + "\n"
	}
	sections := []string{
		line("typing", "Annotated", "Any", "Literal"),
		line("annotated_types", "Ge", "Gt", "Le", "Lt", "MaxLen", "MinLen") +
			// pydantic takes no TypedDict from typing before Python 3.12.
			line("typing_extensions", "Required", "TypedDict"),
		line(".client", "OMIT", "File", "Styled", "request"),
	}
	return strings.Join(slices.DeleteFunc(sections, func(section string) bool { return section == "" }), "\n")
}

func (h *hinter) function(t *tool) string {
	nested := 0
	for _, p := range t.parameters {
		if h.countFields(p.schema, 1, nil, 0) > 0 {
			nested++
		}
	}
	allowed := max(maxNestedFields/max(nested, 1), minNestedFields)
	signature := group{open: "def " + t.name + "(", close: ") -> Any:"}
	var arguments []argument
	for _, p := range t.inSignatureOrder() {
		hint, note := h.hint(p.schema, position{
			name: p.name, owner: t.name, depth: h.depthFor(p.schema, pick(p.required, maxNestedFields, allowed)),
			choices:    pick(p.required, maxNeededChoices, maxChoices),
			takesFiles: p.place == "body" && t.body.takesFiles(),
		})
		isWhole := p.place == "body" && p.key == ""
		if hint != "Any" && (h.sendsNull(t, p) || isWhole && !p.required) {
			hint += " | None"
		}
		switch {
		case p.fallback != nil || isWhole && !p.required:
			hint += " = " + pyValue(p.fallback)
		case !p.required:
			hint += " = " + h.use("OMIT")
		}
		signature.items = append(signature.items, atom(p.name+": "+hint))
		if text := h.parameterText(p, note); text != "" {
			arguments = append(arguments, argument{p.name, text})
		}
	}
	mark := pick(t.description == "", oneIndent+undescribed+"\n", "")
	if t.description == "" && t.op.Deprecated {
		mark += oneIndent + "# The operation is deprecated.\n"
	}
	return signature.lines("", "") + mark + docstringOf(oneIndent, t.description, arguments...) +
		h.call(t).lines(oneIndent, "")
}

func (b *body) takesFiles() bool { return b.kind == "multipart" || b.kind == "content" }

// isNeeded reports whether a model must give the parameter.
func (p *parameter) isNeeded() bool { return p.required && p.fallback == nil }

func (t *tool) inSignatureOrder() []*parameter {
	return slices.SortedStableFunc(slices.Values(t.parameters), func(a, b *parameter) int {
		return pick(a.isNeeded(), 0, 1) - pick(b.isNeeded(), 0, 1)
	})
}

// sendsNull holds for a field that may be null, where that differs from leaving it out: it is required, or the request
// changes what exists. Many documents call every optional field nullable, which would only cost tokens.
func (s *shaper) sendsNull(t *tool, p *parameter) bool {
	matters := p.required || t.op.Method == "PATCH" || t.op.Method == "PUT"
	return matters && p.place == "body" && p.key != "" && t.body.kind == "json" && s.shapes(p.schema)[0].Nullable
}

func (h *hinter) parameterText(p *parameter, note string) string {
	text := withNote(opening(p.description, parameterTextLength), note)
	if p.key != "" && snakeCase(p.key) == "" {
		text = joinSentences(text, "The API calls it "+printable(p.key)+".")
	}
	// The API's default is only told, and not sent: in an update it would reset what was not meant to change.
	fallback := h.shapes(p.schema)[0].Default
	isWorthTelling := hasType(fallback, "string", "number", "boolean") && fallback != "" && fallback != false
	if shown := pyValue(fallback); !p.required && isWorthTelling && len(shown) < 40 &&
		!strings.Contains(strings.ToLower(text), "default") {
		text = joinSentences(text, "Default "+printable(shown)+".")
	}
	return text
}

// keywords are the client's, for each place of a parameter.
var keywords = [][2]string{{"path", "path"}, {"query", "query"}, {"header", "headers"}, {"cookie", "cookies"}}

func (h *hinter) call(t *tool) group {
	call := group{"return request(", []group{atom(python.Quote(t.op.Method)), atom(python.Quote(t.op.Path))}, ")"}
	add := func(keyword string, value group) { call.items = append(call.items, value.after(keyword+"=")) }
	for _, each := range keywords {
		if values := h.valuesIn(t, each[0]); len(values.items) > 0 {
			add(each[1], values)
		}
	}
	if b := t.body; b != nil {
		values := h.valuesIn(t, "body")
		if b.wrapper != "" {
			values = group{"{", []group{values.after(python.Quote(b.wrapper) + ": ")}, "}"}
		}
		add(b.kind, values)
		if b.contentType != "" {
			add("content_type", atom(python.Quote(b.contentType)))
		}
		if b.isOptional {
			add("body_optional", atom("True"))
		}
	}
	if t.accept != "" {
		add("accept", atom(python.Quote(t.accept)))
	}
	for _, argument := range t.clientArguments {
		call.items = append(call.items, atom(argument))
	}
	return call
}

// valuesIn gives the dict of the parameters in a place, or the one parameter that is the whole of it.
func (h *hinter) valuesIn(t *tool, place string) group {
	values := group{open: "{", close: "}"}
	for _, p := range t.parameters {
		switch {
		case p.place != place:
		case p.isRest:
			// Last, an unset field would hide the same key among the others. First, they could replace a checked one.
			values.items = slices.Insert(values.items, 0, atom("**("+p.name+" or {})"))
		case p.key == "" && place == "body" && t.body.objects == nil:
			return atom(p.name)
		default:
			values.items = append(values.items, h.value(p).after(python.Quote(p.key)+": "))
		}
	}
	return values
}

func (h *hinter) value(p *parameter) group {
	if p.encoding != nil {
		h.use("Styled")
	}
	return styled(p, p.name)
}

// styled writes a variable with a parameter's encoding.
func styled(p *parameter, variable string) group {
	if p.encoding == nil {
		return atom(variable)
	}
	styled := group{"Styled(", []group{atom(variable)}, ")"}
	options := styledOptions(p)
	if style, isStyled := options["style"]; isStyled {
		styled.items = append(styled.items, atom(style))
		delete(options, "style")
	}
	for _, name := range slices.Sorted(maps.Keys(options)) {
		styled.items = append(styled.items, atom(name+"="+options[name]))
	}
	return styled
}

// styledOptions gives the arguments of a parameter's Styled as Python, by name. Its defaults are left out.
func styledOptions(p *parameter) map[string]string {
	options := map[string]string{}
	e := p.encoding
	if e == nil {
		return options
	}
	if e.Style != "" {
		options["style"] = python.Quote(e.Style)
	}
	if !slices.Contains([]string{"", "json", "deepObject"}, e.Style) && e.Explode != (e.Style == "form") {
		options["explode"] = pyValue(e.Explode)
	}
	if e.AllowReserved {
		options["allow_reserved"] = "True"
	}
	if e.MediaType != "" {
		options["media_type"] = python.Quote(e.MediaType)
	}
	return options
}
