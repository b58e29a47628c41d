package mcpserve

import (
	"context"
	"errors"
	"fmt"
	"io"
	"sync"
	"time"

	"github.com/modelcontextprotocol/go-sdk/jsonrpc"
	"github.com/modelcontextprotocol/go-sdk/mcp"

	"toolkit/internal/data/jsondata"
	"toolkit/internal/exec/mcpwire"
)

// ServeStdio returns when the input has ended and its requests are answered, or when ctx ends.
func (s *Server) ServeStdio(ctx context.Context, in io.Reader, out io.WriteCloser) error {
	in, restore := polled(in)
	defer restore()
	lines := &mcpwire.Lines{In: in, Out: out, Limit: MaxRequest, MaxValues: maxValues}
	lines.OnInvalidLine = func(line []byte, why error) error {
		if errors.Is(why, mcpwire.ErrTooLong) {
			// With its id, the client can fail the call and need not wait. DecodeMessage leaves the params as text.
			message, _ := jsonrpc.DecodeMessage(line)
			if request, ok := message.(*jsonrpc.Request); ok && request.IsCall() {
				refusal := &jsonrpc.Error{Code: jsonrpc.CodeInvalidRequest, Message: fmt.Sprintf("%v. %s", why, sendLess)}
				return lines.Write(ctx, &jsonrpc.Response{ID: request.ID, Error: refusal})
			}
		}
		message := jsondata.Encode(fmt.Sprintf("not a JSON-RPC message on one line: %.200v", why))
		return lines.WriteLine(fmt.Appendf(nil, `{"jsonrpc":"2.0","id":null,"error":{"code":%d,"message":%s}}`,
			jsonrpc.CodeParseError, message))
	}
	draining := &drainingLines{Lines: lines, unanswered: map[jsonrpc.ID]bool{}, answered: make(chan struct{}, 1)}
	run := s.mcp.Run
	if s.proxy != nil {
		run, draining.patience = s.proxy.Run, s.options.Timeout+time.Second
	}
	ended := make(chan error, 1)
	go func() { ended <- run(ctx, draining) }()
	var err error
	select {
	case err = <-ended:
		if s.proxy != nil && ctx.Err() == nil && draining.isWaiting() {
			s.options.Warn("the client has gone, so the requests under way get no answer")
		}
	case <-ctx.Done(): // Nothing interrupts a write to a client that does not read.
	}
	if errors.Is(err, io.EOF) || errors.Is(err, context.Canceled) {
		return nil
	}
	return err
}

// drainingLines holds back the end of the input until each request has its answer, so that requests can be piped in.
type drainingLines struct {
	*mcpwire.Lines
	// patience, unless it is 0, is how long the end waits for the next answer. It is for calls that have no timeout.
	patience   time.Duration
	mutex      sync.Mutex
	unanswered map[jsonrpc.ID]bool
	answered   chan struct{}
}

func (d *drainingLines) Connect(ctx context.Context) (mcp.Connection, error) {
	_, err := d.Lines.Connect(ctx)
	return d, err
}

func (d *drainingLines) Read(ctx context.Context) (jsonrpc.Message, error) {
	message, err := d.Lines.Read(ctx)
	if request, ok := message.(*jsonrpc.Request); ok && request.IsCall() && request.Method != "subscriptions/listen" {
		d.mutex.Lock()
		d.unanswered[request.ID] = true
		d.mutex.Unlock()
	}
	for errors.Is(err, io.EOF) && d.isWaiting() {
		var givenUp <-chan time.Time
		if d.patience > 0 {
			givenUp = time.After(d.patience)
		}
		select {
		case <-d.answered:
		case <-givenUp:
			return nil, err
		case <-ctx.Done():
			return nil, err
		case <-d.Closed():
			return nil, err
		}
	}
	return message, err
}

func (d *drainingLines) isWaiting() bool {
	d.mutex.Lock()
	defer d.mutex.Unlock()
	return len(d.unanswered) > 0
}

func (d *drainingLines) Write(ctx context.Context, message jsonrpc.Message) error {
	response, isResponse := message.(*jsonrpc.Response)
	var err error
	// A request that the client has cancelled gets no answer.
	if !isResponse || !errors.Is(response.Error, context.Canceled) {
		err = d.Lines.Write(ctx, message)
	}
	if isResponse {
		d.mutex.Lock()
		delete(d.unanswered, response.ID)
		d.mutex.Unlock()
		select {
		case d.answered <- struct{}{}:
		default:
		}
	}
	return err
}
