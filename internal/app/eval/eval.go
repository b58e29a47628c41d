// Package eval offers a toolkit's tools to a model, and sees what it does with them.
package eval

import (
	"cmp"
	"context"
	"fmt"
	"slices"

	"toolkit/discover"
	"toolkit/internal/app/llm"
	"toolkit/internal/app/offer"
	"toolkit/internal/base/fault"
	"toolkit/internal/data/provider"
	"toolkit/internal/exec"
	"toolkit/internal/framework"
	"toolkit/internal/framework/catalog"
	"toolkit/internal/tool/present"
	"toolkit/runner"
	"toolkit/spec"
)

// Options say what is offered to which model, and how a tool runs.
type Options struct {
	runner.Options
	Tree  *discover.Tree
	Model *llm.Client
	// Server, if set, is the MCP server whose tools the Tree has.
	Server exec.Executor
	// System is the agent's own instructions, or "".
	System string
	Note   func(string)
}

// Agent must be closed.
type Agent struct {
	Options
	executor exec.Executor
	offers   []*offer.Offer
	// prompted is set if the tools are listed in a prompt, and not sent as functions.
	prompted bool
}

// NewAgent runs the author's code only for tools that cannot be described without it.
func NewAgent(ctx context.Context, options Options) (*Agent, error) {
	options.Unchecked = true // The model's arguments go to a framework as they came.
	a := &Agent{Options: options, executor: options.Server}
	if a.executor == nil {
		a.executor = runner.NewPool(options.Tree.Toolkit, options.Options, 1)
	}
	tools := slices.DeleteFunc(slices.Clone(a.Tree.Code.Tools), func(tool framework.Tool) bool { return tool.Unoffered })
	if len(tools) == 0 {
		tools = a.Tree.Code.Tools
		a.Note("nothing registers these tools, so their framework would not offer them; see: toolkit lint")
	} else if len(tools) < len(a.Tree.Tools) {
		a.Note("tools that nothing registers are left out, as their framework would leave them; see: toolkit lint")
	}
	a.prompted = !slices.ContainsFunc(tools, func(tool framework.Tool) bool { return !catalog.Of(tool.Tool).Prompted })
	for _, tool := range tools {
		if err := a.add(ctx, offer.New(tool)); err != nil {
			a.Close()
			return nil, err
		}
	}
	// Functions of one name are kept apart, so that the report can say which was chosen.
	offer.GiveNames(a.offers, func(o *offer.Offer) string { return o.Sent.Name })
	for _, o := range a.offers {
		if a.Server != nil && o.Name != o.Tool.Name {
			a.Note(fmt.Sprintf("a model cannot call %q by that name, so it is offered as %s", o.Tool.Name, o.Name))
		} else if o.Name != o.Sent.Name {
			a.Note(fmt.Sprintf("two tools are called %s, so the one in %s is offered as %s", o.Sent.Name, o.Tool.File, o.Name))
		}
	}
	return a, nil
}

func (a *Agent) add(ctx context.Context, o *offer.Offer) error {
	if catalog.NeedsDescribing(o.Source) {
		if err := o.Resolve(ctx, a.executor, a.toolRequest(o.Tool, nil)); err != nil {
			return fault.New(fault.Of(err).Kind,
				"%s must be loaded before a model can be told of it, and that failed:\n%v", o.Tool.Name, err)
		}
	}
	if a.prompted {
		o.Name = o.Sent.Name
	} else {
		o.Sent = present.Callable(o.Tool, o.Sent)
	}
	if a.Server != nil {
		// MCP allows names, such as files.read, that function calling does not.
		o.Sent.Name = cmp.Or(present.LegalName(o.Sent.Name), "tool")
		if provider.OpenAI.ToolName.Allows(o.Tool.Name) {
			o.Sent.Name = o.Tool.Name
		}
	}
	if o.Sent.Name == "" {
		return fault.New(fault.Exception, "%s has no name that a model could call it by\nSee: toolkit lint", o.Tool.Name)
	}
	a.offers = append(a.offers, o)
	return nil
}

// find matches a name as the tool's framework would, where the last of two wins. It returns nil for one that the model
// made up.
func (a *Agent) find(name string) *offer.Offer {
	for _, o := range slices.Backward(a.offers) {
		match := catalog.Of(o.Tool).MatchName
		if o.Name == name || a.prompted && match != nil && match(o.Name) == match(name) {
			return o
		}
	}
	return nil
}

func (a *Agent) toolRequest(tool *spec.Tool, arguments map[string]any) exec.Request {
	return exec.Request{Tool: tool, Arguments: arguments, Hidden: []string{a.Model.Secret()}, Model: a.Model.ForTools()}
}

// Close ends the workers.
func (a *Agent) Close() { a.executor.Close() }
