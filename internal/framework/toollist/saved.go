package toollist

import (
	"cmp"
	"fmt"
	"slices"
	"strings"
	"testing/fstest"

	"toolkit/internal/base/fault"
	"toolkit/internal/data/jsondata"
	"toolkit/internal/framework"
	"toolkit/internal/framework/source"
	"toolkit/spec"
)

// ParseSaved reads a list that is to be compared with another. It notes or refuses whatever is missing, since that
// would look like a change, or hide one.
func ParseSaved(name, text string) (*spec.Toolkit, *source.Code, error) {
	list, err := parseList(fstest.MapFS{}, name, name, text)
	if err != nil {
		return nil, nil, err
	}
	saved := &source.Saved{Name: name}
	page, err := lastPage(name, list)
	if err != nil {
		return nil, nil, err
	}
	switch cursor := cmp.Or(page.child("nextCursor"), page.child("next_cursor")); {
	case cursor == nil || cursor.value == nil:
	case cursor.value == "": // Some servers write that on their last page.
		saved.Gaps = append(saved.Gaps, "it has an empty nextCursor")
	default:
		saved.Gaps, saved.IsPage = append(saved.Gaps, "it ends with a nextCursor"), true
	}
	saved.HasNoSchemas = len(list.definitions) > 0 && !slices.ContainsFunc(list.definitions, hasSchema)
	for i, definition := range list.definitions {
		tool := &list.code.Tools[i]
		if tool.ModelName == "" {
			return nil, nil, fault.New(fault.Usage, "%s:%d: this tool has no name\nMend the file, or export the list again.",
				name, tool.Line)
		}
		for _, key := range slices.Concat(schemaKeys, []string{"outputSchema", "output_schema"}) {
			if given := definition.child(key); given != nil && given.value != nil && !isObject(given) {
				return nil, nil, fault.New(fault.Usage, "%s:%d: the %s of %s is not a JSON object\n"+
					"Mend the file, or export the list again.", name, tool.Line, key, tool.Name)
			}
		}
		tool.File, tool.Symbol = "", tool.Name
		if definition.child("model_name") != nil && definition.child("unresolved") != nil {
			readOurs(tool, definition, saved)
		}
	}
	dropRepeats(list)
	readOurToolkit(list.toolkit, page, saved)
	list.code.Saved = saved
	return list.toolkit, list.code, nil
}

func isObject(n *node) bool {
	_, is := n.value.(spec.Object)
	return is
}

// dropRepeats keeps one of the definitions that are the same, as in the log of a client that asked twice.
func dropRepeats(list *parsed) {
	seen, tools := map[string]bool{}, list.code.Tools
	list.code.Tools, list.toolkit.Tools = nil, nil
	for i, tool := range tools {
		if text := string(jsondata.Encode(list.definitions[i].value)); !seen[text] {
			seen[text] = true
			list.code.Tools, list.toolkit.Tools = append(list.code.Tools, tool), append(list.toolkit.Tools, tool.Tool)
		}
	}
}

// lastPage gives the last value of the file that holds tools, or an empty list of them.
func lastPage(name string, list *parsed) (page *node, err error) {
	for _, root := range list.roots {
		for _, message := range append(root.items(), root) {
			if failure := message.child("error"); failure != nil && failure.value != nil {
				return nil, fault.New(fault.Usage, "%s holds an error, and not a list of tools: %.200s\nSave the list again.",
					name, cmp.Or(failure.text("message"), fmt.Sprint(failure.value)))
			}
		}
		// A list's own last item counts, for pages that were gathered into one.
		items := root.items()
		for _, candidate := range append([]*node{root}, items[max(0, len(items)-1):]...) {
			candidate = cmp.Or(candidate.child("result"), candidate)
			all, isList := cmp.Or(candidate.child("tools"), candidate).value.([]any)
			if isList && len(all) == 0 || len(definitions(candidate, false)) > 0 {
				page = candidate
			}
		}
	}
	if page == nil {
		return nil, fault.New(fault.Usage, "%s holds no list of tools\n"+
			"Save a server's with: toolkit list --mcp SERVER --format json", name)
	}
	return page, nil
}

// readOurs reads what "toolkit list --format json" says of a tool beyond its definition.
func readOurs(tool *framework.Tool, definition *node, saved *source.Saved) {
	tool.ModelName = definition.text("model_name")
	tool.Effect = definition.text("effect")
	tool.Unresolved, tool.Config = definition.child("unresolved").texts(), definition.child("config").texts()
	tool.EffectUnread = definition.child("effect_unresolved") != nil
	saved.HasOnlyInputs = saved.HasOnlyInputs || definition.child("output_schema") == nil
	// A server's tools are listed with no symbol.
	if symbol := definition.text("symbol"); symbol != "" {
		tool.File, tool.Symbol, tool.Framework = definition.text("file"), symbol, definition.text("framework")
		saved.IsDeclared = true
		hinted := framework.Result{Schema: tool.Result().Schema}
		tool.ReadResult = func() framework.Result { return hinted }
	}
}

// readOurToolkit reads what it says of the whole toolkit.
func readOurToolkit(toolkit *spec.Toolkit, page *node, saved *source.Saved) {
	for _, gap := range slices.Concat(page.child("gaps").items(), page.child("unreadable").items()) {
		if line := gap.child("line"); line != nil {
			saved.Gaps = append(saved.Gaps, fmt.Sprintf("%s:%v: %s", gap.text("file"), line.value, gap.text("reason")))
		}
	}
	saved.HasConfig = saved.IsDeclared && page.child("config") != nil
	for _, key := range page.child("config").items() {
		required := key.child("required")
		toolkit.Config = append(toolkit.Config,
			spec.ConfigKey{Name: key.text("name"), Required: required != nil && required.value == true})
	}
}

// eventData blanks all but the data of an event stream, which is what curl saves from a server over HTTP. It gives any
// other text as it is.
func eventData(text string) string {
	opening := strings.TrimSpace(text)
	if !slices.ContainsFunc([]string{"event:", "data:", "id:", "retry:", ":"},
		func(field string) bool { return strings.HasPrefix(opening, field) }) {
		return text
	}
	var data strings.Builder
	for line := range strings.Lines(text) {
		if rest, isData := strings.CutPrefix(line, "data:"); isData {
			data.WriteString("     " + rest)
		} else {
			data.WriteString("\n")
		}
	}
	return data.String()
}
