// Package mcpwire carries MCP as one message a line. Unlike the SDK's transport, it outlives a line that is no message.
package mcpwire

import (
	"bufio"
	"bytes"
	"context"
	"encoding/json"
	"errors"
	"fmt"
	"io"
	"sync"

	"github.com/modelcontextprotocol/go-sdk/jsonrpc"
	"github.com/modelcontextprotocol/go-sdk/mcp"
)

// Lines is a transport, and its one connection.
type Lines struct {
	In  io.Reader
	Out io.WriteCloser
	// Limit is the length of the longest line.
	Limit int
	// Junk is given each line that is no message, and ends the connection by returning an error.
	Junk func(line []byte, why error) error

	messages  chan jsonrpc.Message
	ending    error
	closed    chan struct{}
	closeOnce sync.Once
	writing   sync.Mutex
}

// ErrTooLong is why a line over the limit is junk.
var ErrTooLong = errors.New("the message is too long")

// Connect starts reading.
func (l *Lines) Connect(context.Context) (mcp.Connection, error) {
	l.messages, l.closed = make(chan jsonrpc.Message), make(chan struct{})
	go func() {
		defer close(l.messages)
		for reader := bufio.NewReaderSize(l.In, 64<<10); l.ending == nil; {
			l.ending = l.readLine(reader)
		}
	}()
	return l, nil
}

func (l *Lines) readLine(reader *bufio.Reader) error {
	var line []byte
	for more := true; more; {
		piece, continues, err := reader.ReadLine()
		if err != nil {
			return err
		}
		more = continues
		if len(line) <= l.Limit {
			line = append(line, piece...)
		}
	}
	if len(line) > l.Limit {
		return l.Junk(line, fmt.Errorf("%w; the limit is %d MB", ErrTooLong, l.Limit>>20))
	} else if len(bytes.TrimSpace(line)) == 0 {
		return nil
	}
	message, why := jsonrpc.DecodeMessage(line)
	if why != nil {
		// Text that is printed with no line ending runs into the next message.
		start := max(bytes.Index(line, []byte(`{"jsonrpc"`)), 0)
		message = nil
		if json.Valid(line[start:]) {
			message, _ = jsonrpc.DecodeMessage(line[start:])
		}
		if message != nil {
			line = line[:start]
		}
		if err := l.Junk(line, why); err != nil || message == nil {
			return err
		}
	}
	select {
	case l.messages <- message:
		return nil
	case <-l.closed:
		return io.EOF
	}
}

// Read gives the next message.
func (l *Lines) Read(ctx context.Context) (jsonrpc.Message, error) {
	select {
	case message, ok := <-l.messages:
		if !ok {
			return nil, l.ending
		}
		return message, nil
	case <-l.closed:
		return nil, io.EOF
	case <-ctx.Done():
		return nil, ctx.Err()
	}
}

// Write sends a message.
func (l *Lines) Write(_ context.Context, message jsonrpc.Message) error {
	line, err := jsonrpc.EncodeMessage(message)
	if err != nil {
		return err
	}
	return l.WriteLine(line)
}

// WriteLine sends what is already JSON.
func (l *Lines) WriteLine(line []byte) error {
	l.writing.Lock()
	defer l.writing.Unlock()
	_, err := l.Out.Write(append(line, '\n'))
	return err
}

// Close may be called more than once.
func (l *Lines) Close() (err error) {
	l.closeOnce.Do(func() {
		close(l.closed)
		err = l.Out.Close()
	})
	return err
}

// SessionID is empty, as only HTTP has sessions.
func (*Lines) SessionID() string { return "" }

// Closed is closed when the connection is.
func (l *Lines) Closed() <-chan struct{} { return l.closed }
