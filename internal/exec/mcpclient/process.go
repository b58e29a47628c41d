package mcpclient

import (
	"bufio"
	"cmp"
	"errors"
	"fmt"
	"io"
	"os"
	"os/exec"
	"path/filepath"
	"slices"
	"strings"
	"sync"
	"time"

	"toolkit/internal/base/fault"
	"toolkit/internal/base/proctree"
	"toolkit/internal/exec/mcpwire"
)

const (
	maxMessage = 64 << 20
	// maxJunk is the number of lines after which a program is taken for no server at all.
	maxJunk = 1000
	// keptLines of its standard error explain a death.
	keptLines = 15
	// exitLimit lets a server finish once its input is closed.
	exitLimit = time.Second
)

// process is a server that we have started.
type process struct {
	*mcpwire.Lines
	command *exec.Cmd
	tree    *proctree.Tree
	pipes   []*os.File
	// drained is closed at the end of its standard error.
	drained chan struct{}

	mutex     sync.Mutex
	lastLines []string
	junk      string
	junkLines int
}

func commandOf(target Target) *exec.Cmd {
	command := exec.Command(findProgram(target), target.Command[1:]...)
	command.Dir = target.Folder
	command.Env = slices.DeleteFunc(command.Environ(), func(variable string) bool {
		name, _, _ := strings.Cut(variable, "=")
		return slices.Contains(target.Unset, name)
	})
	for name, value := range target.Env {
		command.Env = append(command.Env, name+"="+value)
	}
	return command
}

// findProgram looks on the PATH that the server is given, as clients do. What is not there is left to our own.
func findProgram(target Target) string {
	name := target.Command[0]
	if filepath.Base(name) != name {
		return name
	}
	start, _ := filepath.Abs(target.Folder)
	for _, folder := range filepath.SplitList(target.Env["PATH"]) {
		if found, err := exec.LookPath(filepath.Join(within(start, folder), name)); folder != "" && err == nil {
			return found
		}
	}
	return name
}

func startProcess(target Target, received *transcript, log *callLog) (*process, error) {
	p := &process{command: commandOf(target), drained: make(chan struct{})}
	theirs, ours, err := proctree.Pipes(p.command)
	p.pipes = ours
	if err == nil {
		p.tree, err = proctree.Start(p.command)
	}
	proctree.CloseAll(theirs)
	if err != nil {
		proctree.CloseAll(ours)
		advice := "Check the command; it is run with no shell."
		_, folderErr := os.Stat(cmp.Or(target.Folder, "."))
		host, _, _ := strings.Cut(target.Command[0], "/")
		switch {
		case folderErr != nil:
			err, advice = folderErr, "Correct its cwd."
		case len(target.Command) == 1 && strings.Contains(strings.TrimSuffix(host, ":"), ":"):
			advice = "If that is a URL, put http:// before it."
		case strings.HasSuffix(target.Command[0], ".py"):
			advice = fmt.Sprintf("Name the Python too, as in --mcp \"python %s\".", target.Command[0])
		}
		return nil, fault.New(fault.Environment, "cannot start the server %s: %v\n%s", target, err, advice)
	}
	p.Lines = &mcpwire.Lines{
		In: io.TeeReader(ours[1], received), Out: ours[0], Limit: maxMessage, OnInvalidLine: p.noteJunk,
	}
	go p.readErrors(ours[2], log)
	go func() {
		// A child of the server may hold its output open after it has died.
		<-p.tree.Exited
		time.AfterFunc(exitLimit, func() { proctree.CloseAll(ours) })
	}()
	return p, nil
}

func (p *process) readErrors(pipe io.Reader, log *callLog) {
	defer close(p.drained)
	for reader := bufio.NewReaderSize(pipe, 64<<10); ; {
		line, _, err := reader.ReadLine()
		if err != nil {
			return
		}
		p.mutex.Lock()
		p.lastLines = append(p.lastLines[max(len(p.lastLines)-keptLines+1, 0):], string(line))
		p.mutex.Unlock()
		log.addLine(string(line))
	}
}

func (p *process) noteJunk(line []byte, why error) error {
	p.mutex.Lock()
	defer p.mutex.Unlock()
	if errors.Is(why, mcpwire.ErrTooLong) {
		return why
	}
	p.junkLines++
	if p.junk == "" {
		p.junk = string(line[:min(len(line), 4096)])
	}
	if p.junkLines > maxJunk {
		return fmt.Errorf("it wrote more than %d lines that are not MCP", maxJunk)
	}
	return nil
}

// firstJunk gives the first line since takeJunk that was no message, or "".
func (p *process) firstJunk() string {
	p.mutex.Lock()
	defer p.mutex.Unlock()
	return p.junk
}

func (p *process) takeJunk() string {
	p.mutex.Lock()
	defer p.mutex.Unlock()
	junk := p.junk
	p.junk, p.junkLines = "", 0
	return junk
}

// ending waits a while for the process to end, and gives its exit status, or "" if it is still running.
func (p *process) ending(wait time.Duration) string {
	select {
	case <-p.tree.Exited:
	default:
		select {
		case <-p.tree.Exited:
		case <-time.After(wait):
			return ""
		}
	}
	select {
	case <-p.drained:
	case <-time.After(wait):
	}
	return p.command.ProcessState.String()
}

func (p *process) lastErrorLines() string {
	p.mutex.Lock()
	defer p.mutex.Unlock()
	return strings.TrimSpace(strings.Join(p.lastLines, "\n"))
}

// stop closes its input, waits a while, and then ends it with all that it started.
func (p *process) stop(wait time.Duration) {
	_ = p.pipes[0].Close()
	select {
	case <-p.tree.Exited:
	case <-time.After(wait):
	}
	p.tree.Kill()
	proctree.CloseAll(p.pipes)
}
