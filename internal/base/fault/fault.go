// Package fault classifies errors, so that exit codes and JSON are decided in one place.
package fault

import (
	"context"
	"errors"
	"fmt"
)

// Kind is the "kind" of an error in JSON output.
type Kind string

// The kinds of error.
const (
	Usage       Kind = "usage"
	Config      Kind = "config"
	Manifest    Kind = "manifest"
	ToolError   Kind = "tool_error"
	Exception   Kind = "exception"
	Refused     Kind = "refused"
	MockMiss    Kind = "mock_miss"
	Blocked     Kind = "blocked"
	Timeout     Kind = "timeout"
	Crash       Kind = "crash"
	Environment Kind = "environment"
	Git         Kind = "git"
	Interrupted Kind = "interrupted"
)

// Error is a failure whose message names the cause and, on later lines, the next step.
type Error struct {
	Kind    Kind   `json:"kind"`
	Message string `json:"message"`
}

func (e *Error) Error() string { return e.Message }

// New makes an Error.
func New(kind Kind, format string, args ...any) *Error {
	return &Error{kind, fmt.Sprintf(format, args...)}
}

// FileError is a mistake in one of the toolkit's YAML files.
type FileError struct {
	File string
	// Line is 0 if the line is not known.
	Line    int
	Message string
}

func (e *FileError) Error() string {
	if e.Line == 0 {
		return fmt.Sprintf("%s: %s", e.File, e.Message)
	}
	return fmt.Sprintf("%s:%d: %s", e.File, e.Line, e.Message)
}

// Of classifies any error. One of no known kind is an Environment error.
func Of(err error) *Error {
	if failure, ok := errors.AsType[*Error](err); ok {
		return failure
	}
	if _, ok := errors.AsType[*FileError](err); ok {
		return New(Manifest, "%v", err)
	}
	if errors.Is(err, context.Canceled) {
		return New(Interrupted, "interrupted")
	}
	return New(Environment, "%v", err)
}
