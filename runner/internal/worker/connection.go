package worker

import (
	"bufio"
	"cmp"
	"encoding/json"
	"fmt"
	"io"
	"os"
	"sync"
	"sync/atomic"

	"toolkit/internal/base/proctree"
)

// MaxOutput is the size of the largest result that a tool may return.
const MaxOutput = 32 << 20

// MaxResponse is the limit on a response as JSON. A result comes in it as a value, as text and as the model sees it,
// and escapes lengthen each.
const MaxResponse = 5 * MaxOutput

// maxLine is for any message, such as a tool's HTTP request.
const maxLine = 19 * MaxOutput

// connection is JSON-RPC with one process, a message a line.
type connection struct {
	// Messages is closed when the worker can send no more.
	Messages chan Message
	Logs     *Logs

	// pipes are our ends of the worker's input, output and logs.
	pipes     []*os.File
	lastID    atomic.Int64
	intercept atomic.Pointer[func(message Message, answered int, isIdle bool) bool]
	closed    chan struct{}

	sending sync.Mutex
	unsent  []rpcMessage
	// hasUnsent wakes the writer.
	hasUnsent chan struct{}
}

type rpcMessage struct {
	Version string `json:"jsonrpc"`
	ID      int    `json:"id,omitempty"`
	Method  string `json:"method,omitempty"`
	Params  any    `json:"params,omitempty"`
	Result  any    `json:"result,omitempty"`
}

// connect takes over the pipes. What a launcher prints comes before a new process's greeting, and is skipped.
func connect(pipes []*os.File, logMarker string, greets bool) *connection {
	c := &connection{
		Messages: make(chan Message), Logs: newLogs(logMarker),
		pipes: pipes, hasUnsent: make(chan struct{}, 1), closed: make(chan struct{}),
	}
	go c.write(pipes[0])
	go c.read(pipes[1], greets)
	go c.Logs.read(pipes[2])
	return c
}

// Request returns the id that the response will have.
func (c *connection) Request(method string, params any) int {
	id := int(c.lastID.Add(1))
	c.send(rpcMessage{ID: id, Method: method, Params: params})
	return id
}

// Relay sends something to the MCP server that the worker runs.
func (c *connection) Relay(sent any) { c.notify(Relayed, sent) }

// Intercept shows each event and callback to take, as it arrives, and leaves those that it takes out of Messages.
// It is also told the last request that has been answered, and whether there is no later one.
func (c *connection) Intercept(take func(message Message, answered int, isIdle bool) bool) {
	c.intercept.Store(&take)
}

// Reply answers a callback.
func (c *connection) Reply(id int, result any) { c.send(rpcMessage{ID: id, Result: result}) }

func (c *connection) notify(method string, params any) {
	c.send(rpcMessage{Method: method, Params: params})
}

// send leaves the writing to a goroutine, so a worker that has stopped reading cannot stall a timeout.
func (c *connection) send(message rpcMessage) {
	message.Version = "2.0"
	c.sending.Lock()
	c.unsent = append(c.unsent, message)
	c.sending.Unlock()
	select {
	case c.hasUnsent <- struct{}{}:
	default:
	}
}

func (c *connection) write(pipe io.Writer) {
	encoder := json.NewEncoder(pipe)
	for {
		select {
		case <-c.hasUnsent:
			c.sending.Lock()
			messages := c.unsent
			c.unsent = nil
			c.sending.Unlock()
			for _, message := range messages {
				_ = encoder.Encode(message) // A worker that has gone shows as a crash.
			}
		case <-c.closed:
			return
		}
	}
}

func (c *connection) read(pipe io.Reader, awaitsGreeting bool) {
	defer close(c.Messages)
	// A Scanner would hold up to three times a long line as it grows, and keep its buffer afterwards.
	limited := &io.LimitedReader{R: pipe}
	lines := bufio.NewReaderSize(limited, 64<<10)
	for answered := 0; ; {
		limited.N = maxLine
		line, err := lines.ReadBytes('\n')
		if err != nil {
			return // A last line with no end is from a worker that was ended while it wrote.
		}
		message := decode(line)
		if awaitsGreeting && message.Method != "hello" {
			continue
		}
		awaitsGreeting = false
		if take := c.intercept.Load(); message.Method == "" {
			answered = max(answered, message.ID)
		} else if take != nil && (*take)(message, answered, answered == int(c.lastID.Load())) {
			continue
		}
		select {
		case c.Messages <- message:
		case <-c.closed:
			return
		}
	}
}

func decode(line []byte) (message Message) {
	// The line is not quoted, since it may hold part of a secret, which the mask would miss.
	if err := json.Unmarshal(line, &message); err != nil {
		return Message{Error: &ProtocolError{Message: fmt.Sprint(err)}}
	}
	isWhole := message.Method != "" && message.Params != nil || message.Method == "" && message.Result != nil
	if !isWhole && message.Error == nil {
		return Message{Error: &ProtocolError{Message: "it is neither a request nor a response"}}
	}
	if e := message.Params; e != nil {
		e.Owner = cmp.Or(e.Origin.Owner, e.Owner)
	}
	return message
}

func (c *connection) disconnect() {
	close(c.closed)
	proctree.CloseAll(c.pipes)
}
