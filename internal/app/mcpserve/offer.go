package mcpserve

import (
	"cmp"
	"encoding/json"
	"fmt"
	"slices"
	"strings"

	"github.com/modelcontextprotocol/go-sdk/mcp"

	"toolkit/internal/data/jsondata"
	"toolkit/internal/framework"
	"toolkit/internal/python"
	"toolkit/internal/python/hints"
	"toolkit/internal/tool/present"
	"toolkit/internal/tool/toolargs"
	"toolkit/spec"
)

// offer is a tool under the name that clients know it by.
type offer struct {
	name        string
	tool        *spec.Tool
	annotations spec.Object
	checker     toolargs.Checker
}

// choose names all the tools before it filters, so that a filter never changes a name.
func choose(options Options) ([]*offer, error) {
	var offers []*offer
	for _, tool := range options.Tools {
		offers = append(offers, &offer{tool: tool})
	}
	giveNames(offers)
	asOffered := make([]*spec.Tool, len(offers))
	for i, o := range offers {
		asOffered[i] = new(*o.tool)
		asOffered[i].ModelName = o.name
	}
	kept, err := options.Filter.Apply(asOffered)
	var chosen []*offer
	for i, o := range offers {
		if len(kept) > 0 && kept[0] == asOffered[i] {
			o.annotations = options.Tree.Code.Behind(o.tool).Send().Annotations
			chosen, kept = append(chosen, o), kept[1:]
		}
	}
	return chosen, err
}

// giveNames fills in those that are missing. A tool whose own name is legal has the first claim to it.
func giveNames(offers []*offer) {
	taken := map[string]bool{}
	for _, o := range offers {
		taken[o.name] = true
	}
	for _, o := range offers {
		if name := legalName(o.tool); o.name == "" && name == o.tool.Name && !taken[name] {
			o.name, taken[name] = name, true
		}
	}
	for _, o := range offers {
		base := legalName(o.tool)
		for n, name := 2, base; o.name == ""; n++ {
			if !taken[name] {
				o.name, taken[name] = name, true
			}
			suffix := fmt.Sprint("_", n)
			name = base[:min(len(base), present.MaxName-len(suffix))] + suffix
		}
	}
}

func legalName(tool *spec.Tool) string {
	name := cmp.Or(present.LegalName(tool.ModelName), present.LegalName(tool.Name), present.LegalName(tool.Symbol), "tool")
	if name[0] <= '9' {
		name = present.LegalName("tool_" + name)
	}
	return name
}

// definition has the schema as the author declared it, and not as the tool's framework would mangle it.
func (o *offer) definition() *mcp.Tool {
	schema := o.tool.InputSchema
	if schema.Get("properties") == nil {
		schema = schema.With("properties", framework.NoParameters().Get("properties"))
	}
	// The SDK refuses a schema that is no object's, or that asks for headers in a way that it does not like.
	schema = hints.Rewrite(schema.With("type", "object"),
		func(_ string, part spec.Object) (spec.Object, bool) { return part.Without("x-mcp-header"), true })
	definition := &mcp.Tool{Name: o.name, Description: strings.TrimSpace(
		python.CleanDoc(o.tool.Description)), InputSchema: json.RawMessage(jsondata.Encode(schema))}
	if o.name != o.tool.Name && !slices.Contains(o.tool.Unresolved, "name") {
		definition.Title = o.tool.Name
	}
	if len(o.annotations) > 0 {
		// The reader keeps only those of the right type.
		_ = json.Unmarshal(jsondata.Encode(o.annotations), &definition.Annotations)
	}
	return definition
}
