package cmd

import (
	"context"
	"errors"
	"fmt"

	"toolkit/internal/console"
	"toolkit/internal/fault"
	"toolkit/spec"
)

var exitCodes = map[fault.Kind]int{
	fault.ToolError: 1, fault.Exception: 1, fault.Refused: 1,
	fault.Usage: 2, fault.Config: 2, fault.Manifest: 2,
	fault.MockMiss: 3, fault.Blocked: 3, fault.Timeout: 3, fault.Crash: 3, fault.Environment: 3, fault.Git: 3,
	fault.Interrupted: 130,
}

// reported ends a command that has already printed why it failed.
type reported struct{ code int }

func (r reported) Error() string { return fmt.Sprint("exit code ", r.code) }

// exitCode prints a command's error and turns it into the program's exit code.
func (a *app) exitCode(err error) int {
	if err == nil {
		return 0
	}
	if done, ok := errors.AsType[reported](err); ok {
		return done.code
	}
	failure := classify(err)
	if a.wantsJSON() {
		_ = a.out.JSON(map[string]any{"error": failure})
	}
	a.printError(failure.Message)
	return exitCodes[failure.Kind]
}

func classify(err error) *fault.Error {
	if failure, ok := errors.AsType[*fault.Error](err); ok {
		return failure
	}
	if _, ok := errors.AsType[*spec.FileError](err); ok {
		return fault.New(fault.Manifest, "%v", err)
	}
	if errors.Is(err, context.Canceled) {
		return fault.New(fault.Interrupted, "interrupted")
	}
	return fault.New(fault.Environment, "%v", err)
}

func (a *app) printError(message string) {
	a.err.Styled(console.Red, "error: ")
	a.err.Printf("%s\n", message)
}
