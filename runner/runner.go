// Package runner calls a tool in a Python process, with mocked config and HTTP unless asked otherwise.
package runner

import (
	"context"
	"io"
	"time"

	"toolkit/internal/exec"
	"toolkit/spec"
)

// Options say where and how a tool runs. With only Root set, it runs mocked.
type Options struct {
	// Root is the toolkit's folder.
	Root string
	// Live gives the tool the real environment, .env and network.
	Live bool
	// Record is Live, and saves the HTTP exchanges to the mocks folder. The call is then replayed offline, in a scratch
	// copy, to find what varies in its requests.
	Record bool
	// Set overrides config keys.
	Set map[string]string
	// EnvFile replaces the toolkit's .env in live mode.
	EnvFile string
	// Python names the interpreter; by default one is chosen.
	Python string
	// AllowHosts lists the HOST:PORT that mock mode lets through.
	AllowHosts []string
	// Sandbox has the kernel limit the tool's writes and, in mock mode, keep it from this machine's services and
	// credentials. Where that cannot be done, no call is made.
	Sandbox bool
	// AllowWrite lists further files and folders that a sandboxed call or a drill may change.
	AllowWrite []string
	// Timeout bounds the call, with the import of the tool but not of its framework. The default is 30 seconds.
	Timeout time.Duration
	// Unchecked hands the arguments to the tool's framework as a model's would be, for it to validate.
	Unchecked bool
	// Arguments, if set, replaces those given to Run. It gets the tool with the schema that its framework reports.
	Arguments func(*spec.Tool) (map[string]any, error)
	// Logs gets what the tool prints, as it happens, and the progress of an install.
	Logs io.Writer
}

type (
	// Result is what came of a call: OK, Output, ModelSees and Text, or else an Error; and its Logs, HTTP, Notes, Files
	// and DurationMS. Secret values in it are masked.
	Result = exec.Result
	// Failure says why a call failed, with a Kind and a Message.
	Failure = exec.Failure
	// Exchange is one HTTP request: its Method, URL, Body and Status, and whether it was Mocked. Status 0 is a missed
	// mock.
	Exchange = exec.Exchange
	// File is one that a tool left in the scratch folder that its host gave it, with its Name, Path and Size.
	File = exec.File
)

const defaultTimeout = 30 * time.Second

// Run calls one of the toolkit's tools. A call that fails is a Result; an error means that
// no call could be made, or that ctx ended it. Either way no process is left behind.
func Run(
	ctx context.Context, toolkit *spec.Toolkit, tool *spec.Tool, arguments map[string]any, options Options,
) (*Result, error) {
	var session Session
	session.Use(toolkit, options)
	return session.Call(ctx, exec.Request{Tool: tool, Arguments: arguments})
}
