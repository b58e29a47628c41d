package runner

import (
	"context"
	"maps"
	"slices"

	"toolkit/internal/base/fault"
	"toolkit/internal/tool/toolargs"
	"toolkit/runner/internal/worker"
	"toolkit/spec"
)

// checkArguments holds them to the tool's schema, unless that is left to its framework.
func (c *call) checkArguments() error {
	if c.options.Unchecked {
		return nil
	}
	return c.misfit()
}

func (c *call) misfit() error {
	if c.request.Test {
		return toolargs.CheckCase(c.tool, c.request.Arguments)
	}
	return toolargs.CheckFlags(c.tool, c.request.Arguments)
}

// askForArguments gives Options.Arguments the tool as its framework describes it. The same worker then makes the call,
// so that the tool is constructed once.
func (c *call) askForArguments(ctx context.Context) (failure *fault.Error, err error) {
	if c.framework.Hosted {
		if failure := c.perform(ctx, worker.Describe); failure != nil {
			return failure, nil
		}
	}
	if c.request.Arguments, err = c.options.Arguments(c.tool); err != nil {
		return nil, err
	}
	return nil, c.checkArguments()
}

// blameArguments covers a framework that validates nothing, where arguments that do not fit end in a TypeError.
func (c *call) blameArguments(failure *fault.Error) *fault.Error {
	isSuspect := failure != nil && failure.Kind == fault.Exception && c.raisedOutsideTool
	if isSuspect && c.options.Unchecked && c.method == worker.Call {
		if err := c.misfit(); err != nil {
			return fault.New(fault.Usage, "%v\nThe call ended in %s", err, failure.Message)
		}
	}
	return failure
}

// inSchemaOrder puts the arguments as a model would write them. Some frameworks quote them back.
func inSchemaOrder(tool *spec.Tool, arguments map[string]any) (ordered spec.Object) {
	rest := maps.Clone(arguments)
	for _, param := range tool.Params {
		if value, given := rest[param.Name]; given {
			ordered = append(ordered, spec.Member{Key: param.Name, Value: value})
			delete(rest, param.Name)
		}
	}
	for _, name := range slices.Sorted(maps.Keys(rest)) {
		ordered = append(ordered, spec.Member{Key: name, Value: rest[name]})
	}
	return ordered
}
