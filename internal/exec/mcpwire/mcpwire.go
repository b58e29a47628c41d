// Package mcpwire is MCP's stdio transport: one JSON-RPC message on each line. Unlike the SDK's transport, it
// survives a line that is not a message, such as a stray print.
package mcpwire

import (
	"bufio"
	"bytes"
	"cmp"
	"context"
	"encoding/json"
	"errors"
	"fmt"
	"io"
	"sync"

	"github.com/modelcontextprotocol/go-sdk/jsonrpc"
	"github.com/modelcontextprotocol/go-sdk/mcp"

	"toolkit/internal/base/bounded"
)

// Lines is both an mcp.Transport and its only mcp.Connection.
type Lines struct {
	In  io.Reader
	Out io.WriteCloser
	// Limit is the most bytes that a line may have.
	Limit int
	// MaxValues is the most values that it may have, or 0 for bounded.MaxValues.
	MaxValues int
	// OnInvalidLine is called with each line that is not a message. If it returns an error, the connection ends.
	OnInvalidLine func(line []byte, why error) error

	messages  chan jsonrpc.Message
	readErr   error
	closed    chan struct{}
	closeOnce sync.Once
	writing   sync.Mutex
}

// ErrTooLong is the reason that OnInvalidLine is given for a line with too many bytes or values.
var ErrTooLong = errors.New("the message is too long")

// CheckSize refuses a message past either limit. The SDK takes hundreds of bytes for a value that is written in three.
func CheckSize(size, maxSize, values, maxValues int) error {
	if size > maxSize {
		return fmt.Errorf("%w; the limit is %d MB", ErrTooLong, maxSize>>20)
	}
	if values > maxValues {
		return fmt.Errorf("%w; the limit is %d values", ErrTooLong, maxValues)
	}
	return nil
}

func (l *Lines) checkSize(line []byte) error {
	return CheckSize(len(line), l.Limit, bounded.CountJSON(line), cmp.Or(l.MaxValues, bounded.MaxValues))
}

// Connect starts reading.
func (l *Lines) Connect(context.Context) (mcp.Connection, error) {
	l.messages = make(chan jsonrpc.Message)
	l.closed = make(chan struct{})
	go func() {
		defer close(l.messages)
		l.readErr = l.readAll(bufio.NewReaderSize(l.In, 64<<10))
	}()
	return l, nil
}

// readAll passes messages on to Read until there is an error.
func (l *Lines) readAll(reader *bufio.Reader) error {
	var line []byte
	for {
		piece, continues, err := reader.ReadLine()
		if err != nil {
			return err
		}
		if len(line) <= l.Limit {
			line = append(line, piece...)
		}
		if continues {
			continue
		}
		message, err := l.decode(line)
		if err != nil {
			return err
		}
		line = nil
		if message != nil {
			select {
			case l.messages <- message:
			case <-l.closed:
				return io.EOF
			}
		}
	}
}

// decode returns the message on a line, or nil. It gives anything else on the line to OnInvalidLine.
func (l *Lines) decode(line []byte) (jsonrpc.Message, error) {
	if why := l.checkSize(line); why != nil {
		return nil, l.OnInvalidLine(line, why)
	}
	message, why := jsonrpc.DecodeMessage(line)
	if why == nil || len(bytes.TrimSpace(line)) == 0 {
		return message, nil
	}
	// Text that is printed with no line ending runs into the next message.
	if start := bytes.Index(line, []byte(`{"jsonrpc"`)); start > 0 && json.Valid(line[start:]) {
		// A quote in that text would have hidden the message's values from the first count.
		if why := l.checkSize(line[start:]); why != nil {
			return nil, l.OnInvalidLine(line, why)
		}
		if message, err := jsonrpc.DecodeMessage(line[start:]); err == nil {
			return message, l.OnInvalidLine(line[:start], why)
		}
	}
	return nil, l.OnInvalidLine(line, why)
}

// Read gives the next message.
func (l *Lines) Read(ctx context.Context) (jsonrpc.Message, error) {
	select {
	case message, ok := <-l.messages:
		if !ok {
			return nil, l.readErr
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

// Closed returns a channel that Close closes.
func (l *Lines) Closed() <-chan struct{} { return l.closed }
