// Package offer presents a toolkit's tools to a model, for serve and eval alike: each under a name of its own, with
// what its source left open filled in, and with the model's arguments checked.
package offer

import (
	"context"
	"fmt"
	"sync"

	"toolkit/internal/data/provider"
	"toolkit/internal/data/schematext"
	"toolkit/internal/exec"
	"toolkit/internal/framework"
	"toolkit/internal/framework/catalog"
	"toolkit/internal/tool/toolargs"
	"toolkit/spec"
)

// Offer is one tool.
type Offer struct {
	// Name is what the model calls it by. It is "" until GiveNames.
	Name string
	// Tool is Source.Tool until Resolve.
	Tool   *spec.Tool
	Source framework.Tool
	// Sent is what the tool's own framework would send.
	Sent    framework.Sent
	checker func() toolargs.Checker
}

// New runs none of the tool's code.
func New(source framework.Tool) *Offer {
	o := &Offer{Tool: source.Tool, Source: source, Sent: source.Send()}
	o.checker = sync.OnceValue(func() toolargs.Checker { return toolargs.NewChecker(o.Tool) })
	return o
}

// Resolve builds the tool, and takes from its framework what the source left open.
func (o *Offer) Resolve(ctx context.Context, executor exec.Executor, request exec.Request) error {
	tool, result, err := exec.Resolve(ctx, executor, o.Source, request)
	if tool == nil {
		return exec.ErrorOf(result, err)
	}
	o.Tool = tool
	o.Sent.Name, o.Sent.Description = tool.ModelName, tool.Description
	if catalog.NeedsRuntimeSchema(o.Source) {
		o.Sent.Schema, o.Sent.Strict = tool.InputSchema, false
	}
	if o.Sent.Prompt != "" {
		o.Sent.Prompt = catalog.Of(tool).PromptLine(o.Sent)
	}
	return nil
}

// Problems says how a model's arguments break the tool's schema. Any goroutine may call it.
func (o *Offer) Problems(arguments map[string]any) []string {
	return o.checker().Problems(arguments, func(missing spec.Param) string {
		return "give " + schematext.Expected(missing.Schema)
	})
}

// GiveNames names the offers that have no name yet. Of those that want the same one, a tool whose own name it is comes
// first, and the others get a number.
func GiveNames(offers []*Offer, wanted func(*Offer) string) {
	taken := map[string]bool{}
	for _, o := range offers {
		taken[o.Name] = true
	}
	for _, o := range offers {
		if name := wanted(o); o.Name == "" && name == o.Tool.Name && !taken[name] {
			o.Name, taken[name] = name, true
		}
	}
	for _, o := range offers {
		base := wanted(o)
		for n, name := 2, base; o.Name == ""; n++ {
			if !taken[name] {
				o.Name, taken[name] = name, true
			}
			suffix := fmt.Sprint("_", n)
			name = fmt.Sprintf("%.*s%s", provider.MaxName-len(suffix), base, suffix)
		}
	}
}
