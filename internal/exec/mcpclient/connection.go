package mcpclient

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"net/http"
	"strings"
	"time"

	"github.com/modelcontextprotocol/go-sdk/jsonrpc"
	"github.com/modelcontextprotocol/go-sdk/mcp"

	"toolkit/internal/base/buildinfo"
	"toolkit/internal/base/fault"
	"toolkit/internal/data/secrets"
	"toolkit/internal/exec/mcpwire"
)

// lastWithHandshake is the last revision that begins with "initialize".
const lastWithHandshake = "2025-11-25"

// connection is one attempt to reach a server. It has a process or a link, and a session once that has worked.
type connection struct {
	target    Target
	mask      secrets.Swaps
	received  transcript
	log       callLog
	interview interview
	process   *process
	link      *httpLink
	session   *mcp.ClientSession
	// takesCalls is set once it has been prepared for the first.
	takesCalls bool
}

// connect tries the newer revision, which the SDK gives up for the handshake when a server refuses it.
// Some servers ignore it or die of it instead, so they get a second attempt that starts with the handshake.
func (c *Client) connect(ctx context.Context) (*connection, error) {
	target, timeout := c.Target, c.Timeout
	first, err := attempt(ctx, c, target.SSE, "", timeout/3)
	if err == nil || ctx.Err() != nil || first == nil {
		return first, cmp.Or(ctx.Err(), err)
	}
	if !first.mayAcceptHandshake(err) {
		return nil, first.fail(err, timeout/3, "when asked to connect")
	}
	first.close(0)
	second, err := attempt(ctx, c, target.SSE, lastWithHandshake, timeout)
	if err == nil || ctx.Err() != nil || second == nil {
		return second, cmp.Or(ctx.Err(), err)
	}
	tryOther := second.link != nil && !errors.Is(err, context.DeadlineExceeded)
	err = second.fail(err, timeout, "when asked to connect")
	if tryOther {
		other, otherErr := attempt(ctx, c, !target.SSE, lastWithHandshake, timeout/3)
		if otherErr == nil {
			return other, nil
		}
		other.close(0)
	}
	return nil, cmp.Or(ctx.Err(), err)
}

// attempt returns a connection that must be closed, unless the process could not be started or ctx has ended.
func attempt(
	ctx context.Context, owner *Client, sse bool, revision string, limit time.Duration,
) (c *connection, err error) {
	target := owner.Target
	c = &connection{target: target, mask: target.mask()}
	var transport mcp.Transport
	if target.URL != "" {
		c.link = newHTTPLink(target, &c.received, &c.log)
		transport = c.link.transport(sse)
	} else if c.process, err = startProcess(target, &c.received, &c.log); err != nil {
		return nil, err
	} else {
		transport = loggedLines{c.process.Lines, &c.log}
	}
	limited, cancel := context.WithTimeout(ctx, limit)
	defer cancel()
	options := &mcp.ClientOptions{Capabilities: &mcp.ClientCapabilities{}}
	if owner.Ask != nil {
		options.ElicitationHandler = c.interview.handle
	}
	client := mcp.NewClient(&mcp.Implementation{Name: "toolkit", Version: buildinfo.Version}, options)
	client.AddSendingMiddleware(keepEmptyCursors)
	c.session, err = client.Connect(limited, transport, &mcp.ClientSessionOptions{ProtocolVersion: revision})
	if err != nil {
		err = cmp.Or(limited.Err(), err)
	}
	if ctx.Err() != nil {
		c.close(0)
	}
	return c, err
}

func (c *connection) hasHandshake() bool {
	return c.session.InitializeResult().ProtocolVersion <= lastWithHandshake
}

func (c *connection) mayAcceptHandshake(err error) bool {
	if c.process != nil {
		return c.process.firstJunk() == "" || errors.Is(err, context.DeadlineExceeded)
	}
	code, _, _, failure := c.link.last()
	return errors.Is(err, context.DeadlineExceeded) ||
		failure == nil && code != http.StatusUnauthorized && code != http.StatusForbidden
}

// close may be called more than once.
func (c *connection) close(wait time.Duration) {
	if c.process != nil {
		c.process.stop(wait)
	}
	if c.session != nil {
		closed := make(chan struct{})
		go func() {
			_ = c.session.Close()
			close(closed)
		}()
		select {
		case <-closed:
		case <-time.After(wait): // The server does not answer a goodbye.
		}
	}
	if c.link != nil {
		c.link.stop()
	}
}

// fail closes the connection, and explains why a request failed.
func (c *connection) fail(err error, limit time.Duration, when string) error {
	defer c.close(0)
	var kind fault.Kind
	var cause, advice string
	if c.link != nil {
		err = cmp.Or(c.link.refusal(), err) // The SDK reports only that the stream ended.
	}
	if errors.Is(err, mcpwire.ErrTooLong) {
		kind, cause = fault.Crash, fmt.Sprintf("sent too much %s: %v", when, err)
		advice = "Ask it for less, or have it send a summary or one page at a time."
	} else if errors.Is(err, context.DeadlineExceeded) {
		kind, cause = fault.Timeout, fmt.Sprintf("gave no answer within %s %s", limit, when)
		advice = fmt.Sprintf("Allow more time with --timeout, as in --timeout %s.",
			max(2*limit, time.Minute).Round(time.Second))
	} else if c.process != nil {
		kind, cause, advice = c.processFailure(err, when)
	} else {
		kind, cause, advice = c.httpFailure(err, when)
	}
	message := fmt.Sprintf("the server %s %s\n", c.target, cause)
	if c.process != nil {
		if junk := c.junkNote(); junk != "" {
			message += strings.ToUpper(junk[:1]) + junk[1:] + ".\n"
		}
		if said := c.process.lastErrorLines(); said != "" {
			message += "It last wrote to standard error:\n  " + strings.ReplaceAll(said, "\n", "\n  ") + "\n"
		}
	}
	return fault.New(kind, "%s", c.mask.Text(message+advice))
}

// junkNote reports, once, a line of the server's standard output that is not an MCP message.
func (c *connection) junkNote() string {
	if c.process == nil {
		return ""
	}
	if junk := c.process.takeJunk(); junk != "" {
		return fmt.Sprintf("the server wrote %.120q to standard output, which is only for MCP messages; it must "+
			"log to standard error", c.mask.Text(junk))
	}
	return ""
}

func (c *connection) processFailure(err error, when string) (kind fault.Kind, cause, advice string) {
	refusal, ok := errors.AsType[*jsonrpc.Error](err)
	if ok && !errors.Is(err, mcp.ErrConnectionClosed) && c.process.ending(0) == "" {
		return fault.Environment, fmt.Sprintf("answered with an error %s: %.300s", when, refusal.Message),
			"Check that the command starts an MCP server that has tools."
	}
	if ending := c.process.ending(exitLimit); ending != "" {
		return fault.Crash, fmt.Sprintf("ended (%s) %s", ending, when),
			"Run its command by itself to see why. It must serve MCP over stdio."
	}
	return fault.Crash, fmt.Sprintf("broke off %s: %.300v", when, err),
		"Check that the command starts an MCP server over stdio."
}

func (c *connection) httpFailure(err error, when string) (kind fault.Kind, cause, advice string) {
	const checkPath = "Check the URL; its path usually ends in /mcp, or in /sse."
	code, status, contentType, failure := c.link.last()
	switch {
	case failure != nil && c.session != nil:
		return fault.Crash, fmt.Sprintf("broke off %s: %v", when, failure), "Check that it is still running, and see its log."
	case failure != nil:
		return fault.Environment, fmt.Sprintf("cannot be reached: %v", failure),
			"Check the URL, and that the server is running."
	case (code == http.StatusUnauthorized || code == http.StatusForbidden) && len(c.target.Headers) > 0:
		return fault.Config, "answered " + status, "It does not accept the headers that were sent; check the token."
	case code == http.StatusUnauthorized || code == http.StatusForbidden:
		return fault.Config, "answered " + status, `Give its token with --header "Authorization: Bearer $TOKEN".`
	case code >= http.StatusBadRequest:
		return fault.Environment, fmt.Sprintf("answered %s %s", status, when), checkPath
	case c.session == nil:
		return fault.Environment, fmt.Sprintf("answered with %s that is not MCP", cmp.Or(contentType, "something")), checkPath
	}
	return fault.Crash, fmt.Sprintf("broke off %s: %.300v", when, err), "Check that it is still running, and see its log."
}
