package mcpclient

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"strings"
	"sync"
	"time"

	"github.com/modelcontextprotocol/go-sdk/jsonrpc"
	"github.com/modelcontextprotocol/go-sdk/mcp"

	"toolkit/internal/base/parallel"
	"toolkit/internal/data/secrets"
	"toolkit/internal/exec"
)

// Client is the remote executor. It connects when it is first used, and again after the server has failed. It must be
// closed.
type Client struct {
	Target Target
	// Timeout is for connecting, and for each request.
	Timeout time.Duration
	// Ask takes the questions of a server. If it is nil, the server is told that it cannot ask any.
	Ask Asker

	mutex      sync.Mutex
	connection *connection
	// skipsLogLevel is set once asking for logs has broken a connection.
	skipsLogLevel bool
}

// Close ends the server, if we started it. The Client can still be used, and then connects again.
func (c *Client) Close() {
	c.mutex.Lock()
	defer c.mutex.Unlock()
	if c.connection != nil {
		c.connection.close(exitLimit)
		c.connection = nil
	}
}

func (c *Client) open(ctx context.Context) error {
	if known := c.connection; known != nil && known.process != nil && known.process.ending(0) != "" {
		known.close(0)
		c.connection = nil
	}
	if c.connection == nil {
		connected, err := c.connect(ctx)
		if err != nil {
			return err
		}
		c.connection = connected
	}
	return nil
}

// openForCalls also asks for what a server sends beside its answers, which a list can do without.
func (c *Client) openForCalls(ctx context.Context) error {
	if err := c.open(ctx); err != nil || c.connection.takesCalls {
		return err
	}
	server := c.connection
	if !c.skipsLogLevel && server.askForLogs(ctx) != nil {
		server.close(0)
		c.connection = nil
		if ctx.Err() != nil {
			return ctx.Err()
		}
		c.skipsLogLevel = true
		return c.openForCalls(ctx)
	}
	if server.link != nil && (c.Ask != nil || server.declaresLogs()) {
		server.link.startListening()
	}
	server.takesCalls = true
	return nil
}

// dropConnection gives up the connection after a request has failed.
func (c *Client) dropConnection(ctx context.Context, err error, when string) error {
	lost := c.connection
	c.connection = nil
	if ctx.Err() != nil {
		lost.close(100 * time.Millisecond) // for the cancellation to go out
		return ctx.Err()
	}
	return lost.fail(err, c.Timeout, when)
}

// Warm does nothing, since the server was started to list its tools.
func (*Client) Warm(context.Context, exec.Request) (*exec.Result, error) {
	return &exec.Result{OK: true}, nil
}

// Describe gives the tool as the server listed it.
func (*Client) Describe(_ context.Context, request exec.Request) (*exec.Result, error) {
	return &exec.Result{OK: true, Evidence: exec.Evidence{Built: true, Described: request.Tool}}, nil
}

// Call gives a failure of the call or of the server as a result. Request.Logs gets what the server logs meanwhile.
func (c *Client) Call(ctx context.Context, request exec.Request) (*exec.Result, error) {
	if request.ReadOnly {
		return nil, exec.ErrNeedsTurn // Nothing can keep a server from changing things.
	}
	name := request.Tool.ModelName
	c.mutex.Lock()
	defer c.mutex.Unlock()
	if err := c.openForCalls(ctx); err != nil {
		return nil, err
	}
	server := c.connection
	server.mask = server.mask.With(secrets.NewMask(request.Hidden...)...)
	server.log.start(request.Logs, server.mask)
	limited, end := server.interview.begin(ctx, c.Timeout, c.Ask, server.mask)
	started := time.Now()
	server.received.start()
	params := &mcp.CallToolParams{Meta: server.callMeta(), Name: name, Arguments: request.Arguments}
	decoded, err := server.session.CallTool(limited, params)
	timedOut := context.Cause(limited)
	end()
	answer, err := server.received.result("content", decoded, err)
	elapsed, printed := time.Since(started), server.stopLog()
	var result *exec.Result
	refusal := serverError(err)
	if err == nil {
		mask := server.mask
		if result, err = parallel.UnlessCancelled(ctx, func() *exec.Result { return resultOf(answer, mask) }); err != nil {
			return nil, err
		}
	} else if refusal != nil {
		result = server.resultOfRefusal(refusal)
	} else {
		result = exec.ResultOf(c.dropConnection(ctx, cmp.Or(timedOut, err), "in the call of "+name))
		if ctx.Err() != nil {
			return nil, ctx.Err()
		}
	}
	if junk := server.junkNote(); junk != "" {
		result.Notes = append(result.Notes, junk)
	}
	result.Logs, result.DurationMS = printed, elapsed.Milliseconds()
	evidence := &result.Evidence
	evidence.Built, evidence.Text, evidence.Output = err == nil || refusal != nil, result.Text, result.Output
	evidence.Arguments = server.maskedArguments(request.Arguments)
	return result, nil
}

// serverError picks out an error that the server sent. The SDK gives some of its own the same type.
func serverError(err error) *jsonrpc.Error {
	refusal, _ := errors.AsType[*jsonrpc.Error](err)
	if refusal == nil || errors.Is(err, mcp.ErrConnectionClosed) || refusal.Message == "rejected by transport" {
		return nil
	}
	return refusal
}

func reasonOf(refusal *jsonrpc.Error) string {
	return strings.TrimSpace(fmt.Sprintf("%s %.2000s", refusal.Message, strings.TrimPrefix(string(refusal.Data), "null")))
}
