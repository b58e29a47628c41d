package cmd

import (
	"errors"
	"fmt"

	"github.com/spf13/cobra"

	"toolkit/internal/base/console"
	"toolkit/internal/base/fault"
	"toolkit/internal/ui/testreport"
)

var exitCodes = map[fault.Kind]int{
	fault.ToolError: 1, fault.Exception: 1, fault.Refused: 1,
	fault.Usage: 2, fault.Config: 2, fault.Manifest: 2,
	fault.MockMiss: 3, fault.Blocked: 3, fault.Timeout: 3, fault.Crash: 3, fault.Environment: 3, fault.Git: 3,
	fault.Interrupted: 130,
}

// brokenPipe is the code that a shell gives for a program that SIGPIPE has ended.
const brokenPipe = 141

// reported ends a command that has already printed why it failed.
type reported struct{ code int }

func (r reported) Error() string { return fmt.Sprint("exit code ", r.code) }

// exitCode prints a command's error and turns it into the program's exit code.
func (a *app) exitCode(err error) int {
	if console.Closed.Err() != nil {
		return brokenPipe
	}
	if err == nil {
		return 0
	}
	if done, ok := errors.AsType[reported](err); ok {
		return done.code
	}
	failure := fault.Of(err)
	if a.wantsJSON() {
		_ = a.out.JSON(map[string]any{"error": failure})
	}
	a.printError(failure.Message)
	return exitCodes[failure.Kind]
}

func (a *app) printError(message string) {
	a.err.Styled(console.Red, "error: ")
	a.err.Printf("%s\n", a.pasteable(message))
}

// alsoAsJUnit returns err. With --format junit it also prints it as a report, so that a CI page shows the failure.
func (a *app) alsoAsJUnit(command *cobra.Command, err error) error {
	if _, isReported := errors.AsType[reported](err); a.format == "junit" && err != nil && !isReported {
		_ = testreport.JUnitError(a.out, command.CommandPath(), fault.Of(err).Message)
	}
	return err
}
