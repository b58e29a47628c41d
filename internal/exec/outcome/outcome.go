// Package outcome makes the runner's results for calls that did not go through it.
package outcome

import (
	"toolkit/internal/base/fault"
	"toolkit/runner"
)

// Failure makes a result of an error that kept a call from being made, or from being answered.
func Failure(err error) *runner.Result {
	failure := fault.Of(err)
	return &runner.Result{
		Error: &runner.Failure{Kind: string(failure.Kind), Message: failure.Message}, HTTP: []runner.Exchange{},
	}
}
