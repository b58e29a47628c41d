package worker

import (
	"errors"
	"os"
	"os/exec"
)

// Only fork servers need these, and Windows has no fork.

func socketAndPipes(*exec.Cmd) (theirs, ours []*os.File, err error) {
	return nil, nil, errors.ErrUnsupported
}

func (*connection) sendWithFiles(rpcMessage, ...*os.File) error { return errors.ErrUnsupported }
