package proctree

import (
	"errors"
	"os"
	"os/exec"
)

// Pipes gives a command its input, output and errors, and returns both ends of each in that order.
// Those that exec makes would have it wait for any grandchild that holds them.
func Pipes(command *exec.Cmd) (theirs, ours []*os.File, err error) {
	theirInput, input, inputErr := os.Pipe()
	output, theirOutput, outputErr := os.Pipe()
	logs, theirLogs, logsErr := os.Pipe()
	command.Stdin, command.Stdout, command.Stderr = theirInput, theirOutput, theirLogs
	return []*os.File{theirInput, theirOutput, theirLogs}, []*os.File{input, output, logs},
		errors.Join(inputErr, outputErr, logsErr)
}

// CloseAll also takes files that are closed already, or nil.
func CloseAll(files []*os.File) {
	for _, file := range files {
		_ = file.Close()
	}
}
