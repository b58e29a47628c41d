package mcpserve

import (
	"cmp"
	"encoding/json"
	"slices"
	"strings"

	"github.com/modelcontextprotocol/go-sdk/mcp"

	"toolkit/internal/app/offer"
	"toolkit/internal/data/jsondata"
	"toolkit/internal/framework"
	"toolkit/internal/python"
	"toolkit/internal/python/hints"
	"toolkit/internal/tool/present"
	"toolkit/spec"
)

// choose names all the tools before it filters, so that a filter never changes a name.
func choose(options Options) ([]*offer.Offer, error) {
	var offers []*offer.Offer
	for _, tool := range options.Tools {
		offers = append(offers, offer.New(options.Tree.Code.SourceOf(tool)))
	}
	offer.GiveNames(offers, legalName)
	// A filter may name a tool as clients know it.
	var asOffered []*spec.Tool
	offerOf := map[*spec.Tool]*offer.Offer{}
	for _, o := range offers {
		tool := *o.Tool
		tool.ModelName = o.Name
		asOffered, offerOf[&tool] = append(asOffered, &tool), o
	}
	kept, err := options.Filter.Apply(asOffered)
	offers = nil
	for _, tool := range kept {
		offers = append(offers, offerOf[tool])
	}
	return offers, err
}

func legalName(o *offer.Offer) string {
	tool := o.Tool
	name := cmp.Or(present.LegalName(tool.ModelName), present.LegalName(tool.Name), present.LegalName(tool.Symbol), "tool")
	if name[0] <= '9' {
		name = present.LegalName("tool_" + name)
	}
	return name
}

// definition has the schema as the author declared it, and not as the tool's framework would mangle it.
func definition(o *offer.Offer, result *resultType) *mcp.Tool {
	schema := o.Tool.InputSchema
	if schema.Get("properties") == nil {
		schema = schema.With("properties", framework.NoParameters().Get("properties"))
	}
	// The SDK refuses a schema that is no object's, or that asks for headers in a way that it does not like.
	schema = hints.Rewrite(schema.With("type", "object"),
		func(_ string, part spec.Object) (spec.Object, bool) { return part.Without("x-mcp-header"), true })
	definition := &mcp.Tool{Name: o.Name, Description: strings.TrimSpace(
		python.CleanDoc(o.Tool.Description)), InputSchema: json.RawMessage(jsondata.Encode(schema))}
	if o.Name != o.Tool.Name && !slices.Contains(o.Tool.Unresolved, "name") {
		definition.Title = o.Tool.Name
	}
	if result != nil {
		definition.OutputSchema = result.schema
	}
	if annotations := o.Source.WithEffect(o.Sent.Annotations); len(annotations) > 0 {
		// The reader keeps only those of the right type.
		_ = json.Unmarshal(jsondata.Encode(annotations), &definition.Annotations)
	}
	return definition
}
