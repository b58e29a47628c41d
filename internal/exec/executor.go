// Package exec says how commands run tools, wherever those run.
package exec

import (
	"context"
	"errors"

	"toolkit/internal/base/fault"
	"toolkit/internal/framework"
	"toolkit/internal/framework/catalog"
	"toolkit/spec"
)

// Executor runs tools. There are three kinds:
//   - runner.Session is isolated: each call has a process to itself.
//   - runner.NewPool is persistent: the toolkit stays loaded, and keeps its state as it does in a server.
//   - mcpclient.Client is remote: the tools are those of an MCP server.
//
// A tool that fails is a Result. An error means that it could not be tried, or that ctx ended it.
type Executor interface {
	// Warm gets ready for calls of the tool, and runs none of the toolkit's code.
	Warm(ctx context.Context, request Request) (*Result, error)
	// Describe builds the tool, and sets Evidence.Described.
	Describe(ctx context.Context, request Request) (*Result, error)
	Call(ctx context.Context, request Request) (*Result, error)
	// Close ends the processes. Later requests start new ones.
	Close()
}

// Registrar is an Executor that can scan the folder of a tool's file as its host would, and sets Evidence.Findings.
type Registrar interface {
	Register(ctx context.Context, request Request) (*Result, error)
}

// ErrNeedsTurn means that a ReadOnly call has had no effect, and must be made again without that, on its own.
var ErrNeedsTurn = errors.New("the call cannot overlap others")

// NoSandbox is the error for --sandbox on a system that cannot hold one.
func NoSandbox(cause error) error {
	return fault.New(fault.Environment, "--sandbox cannot be held here: %v\n"+
		"Run the tool in a container or virtual machine, or leave the flag out if you trust it.", cause)
}

// Resolve builds a tool, and gives it with what its source left open filled in. The tool is nil if that failed.
func Resolve(
	ctx context.Context, executor Executor, tool framework.Tool, request Request,
) (*spec.Tool, *Result, error) {
	request.Tool = tool.Tool
	result, err := executor.Describe(ctx, request)
	if err != nil || !result.OK {
		return nil, result, err
	}
	resolved := *result.Evidence.Described
	if !catalog.NeedsRuntimeSchema(tool) {
		resolved.InputSchema, resolved.Params, resolved.Unresolved = tool.InputSchema, tool.Params, tool.Unresolved
	}
	return &resolved, result, nil
}
