package mcpserve

import (
	"context"
	"errors"
	"fmt"
	"io"
	"sync"

	"github.com/modelcontextprotocol/go-sdk/jsonrpc"
	"github.com/modelcontextprotocol/go-sdk/mcp"

	"toolkit/internal/data/jsondata"
	"toolkit/internal/exec/mcpwire"
)

// ServeStdio returns when the input has ended and its requests are answered, or when ctx ends.
func (s *Server) ServeStdio(ctx context.Context, in io.Reader, out io.WriteCloser) error {
	lines := &mcpwire.Lines{In: in, Out: out, Limit: MaxRequest}
	lines.Junk = func(_ []byte, why error) error {
		message := jsondata.Encode(fmt.Sprintf("not a JSON-RPC message on one line: %.200v", why))
		return lines.WriteLine(fmt.Appendf(nil, `{"jsonrpc":"2.0","id":null,"error":{"code":%d,"message":%s}}`,
			jsonrpc.CodeParseError, message))
	}
	err := s.mcp.Run(ctx, &patient{Lines: lines, unanswered: map[jsonrpc.ID]bool{}, answered: make(chan struct{}, 1)})
	if errors.Is(err, io.EOF) || errors.Is(err, context.Canceled) {
		return nil
	}
	return err
}

// patient holds back the end of the input until each request has its answer, so that requests can be piped in.
type patient struct {
	*mcpwire.Lines
	mutex      sync.Mutex
	unanswered map[jsonrpc.ID]bool
	answered   chan struct{}
}

func (p *patient) Connect(ctx context.Context) (mcp.Connection, error) {
	_, err := p.Lines.Connect(ctx)
	return p, err
}

func (p *patient) Read(ctx context.Context) (jsonrpc.Message, error) {
	message, err := p.Lines.Read(ctx)
	if request, ok := message.(*jsonrpc.Request); ok && request.IsCall() && request.Method != "subscriptions/listen" {
		p.mutex.Lock()
		p.unanswered[request.ID] = true
		p.mutex.Unlock()
	}
	for errors.Is(err, io.EOF) && p.isWaiting() {
		select {
		case <-p.answered:
		case <-p.Closed():
			return nil, err
		}
	}
	return message, err
}

func (p *patient) isWaiting() bool {
	p.mutex.Lock()
	defer p.mutex.Unlock()
	return len(p.unanswered) > 0
}

func (p *patient) Write(ctx context.Context, message jsonrpc.Message) error {
	response, isResponse := message.(*jsonrpc.Response)
	var err error
	// A request that the client has cancelled gets no answer.
	if !isResponse || !errors.Is(response.Error, context.Canceled) {
		err = p.Lines.Write(ctx, message)
	}
	if isResponse {
		p.mutex.Lock()
		delete(p.unanswered, response.ID)
		p.mutex.Unlock()
		select {
		case p.answered <- struct{}{}:
		default:
		}
	}
	return err
}
