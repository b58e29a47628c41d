// Package eval offers a toolkit's tools to a model, and sees what it does with them.
package eval

import (
	"context"
	"fmt"
	"slices"

	"toolkit/discover"
	"toolkit/internal/app/llm"
	"toolkit/internal/base/fault"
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
	// System is the agent's own instructions, or "".
	System string
	Note   func(string)
}

// Agent must be closed.
type Agent struct {
	Options
	session runner.Session
	offers  []offer
	// prompted is set if the tools are listed in a prompt, and not sent as functions.
	prompted bool
}

// offer is a tool as the model knows it.
type offer struct {
	tool *spec.Tool
	// read is the tool before its framework was asked about it.
	read *spec.Tool
	sent framework.Sent
}

// NewAgent runs the author's code only for tools that cannot be described without it.
func NewAgent(ctx context.Context, options Options) (*Agent, error) {
	a := &Agent{Options: options}
	// The model's arguments go to a framework as they came.
	a.Unchecked = true
	a.session.Use(a.Tree.Toolkit, a.Options.Options)
	tools := slices.DeleteFunc(slices.Clone(a.Tree.Code.Tools), func(tool framework.Tool) bool { return tool.Unoffered })
	if len(tools) == 0 {
		tools = a.Tree.Code.Tools
		a.Note("nothing registers these tools, so their framework would not offer them; see: toolkit lint")
	} else if len(tools) < len(a.Tree.Tools) {
		a.Note("tools that nothing registers are left out, as their framework would leave them; see: toolkit lint")
	}
	a.prompted = !slices.ContainsFunc(tools,
		func(tool framework.Tool) bool { return !catalog.Find(tool.Framework).Prompted })
	for _, tool := range tools {
		o, err := a.offerOf(ctx, tool)
		if err != nil {
			a.Close()
			return nil, err
		}
		a.add(o)
	}
	return a, nil
}

func (a *Agent) offerOf(ctx context.Context, tool framework.Tool) (offer, error) {
	o := offer{tool.Tool, tool.Tool, tool.Send()}
	if catalog.NeedsDescribing(tool) {
		result, err := a.session.Call(ctx, a.plan(exec.Request{Tool: tool.Tool, Step: exec.Describe}))
		if err != nil {
			return o, err
		} else if !result.OK {
			return o, fault.New(fault.Kind(result.Error.Kind),
				"%s must be loaded before a model can be told of it, and that failed:\n%s", tool.Name, result.Error.Message)
		}
		o.tool = result.Evidence.Described
		o.sent.Name, o.sent.Description = o.tool.ModelName, o.tool.Description
		if catalog.OnlyFrameworkKnows(tool) {
			o.sent.Schema, o.sent.Strict = o.tool.InputSchema, false
		}
		if o.sent.Prompt != "" {
			o.sent.Prompt = catalog.Find(tool.Framework).PromptLine(o.sent)
		}
	}
	if !a.prompted {
		o.sent = present.Callable(o.tool, o.sent)
	}
	if o.sent.Name == "" {
		return o, fault.New(fault.Exception, "%s has no name that a model could call it by\nSee: toolkit lint", tool.Name)
	}
	return o, nil
}

// add keeps apart tools of one name, so that the report can say which was chosen.
func (a *Agent) add(o offer) {
	own := o.sent.Name
	for n := 2; !a.prompted && a.find(o.sent.Name) != nil; n++ {
		o.sent.Name = fmt.Sprint(own, "_", n)
	}
	if o.sent.Name != own {
		a.Note(fmt.Sprintf("two tools are called %s, so the one in %s is offered as %s", own, o.tool.File, o.sent.Name))
	}
	a.offers = append(a.offers, o)
}

// find matches a name as the tool's framework would, where the last of two wins. It returns nil for one that the model
// made up.
func (a *Agent) find(name string) *offer {
	for i, o := range slices.Backward(a.offers) {
		match := catalog.Find(o.tool.Framework).MatchName
		if o.sent.Name == name || a.prompted && match != nil && match(o.sent.Name) == match(name) {
			return &a.offers[i]
		}
	}
	return nil
}

func (a *Agent) plan(plan exec.Request) exec.Request {
	plan.Lasting, plan.Hidden, plan.Model = true, []string{a.Model.Secret()}, a.Model.ForTools()
	return plan
}

// Close ends the workers.
func (a *Agent) Close() { a.session.Close() }
