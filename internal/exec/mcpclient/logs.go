package mcpclient

import (
	"cmp"
	"context"
	"encoding/json"
	"errors"
	"fmt"
	"io"
	"strings"
	"sync"
	"time"

	"github.com/modelcontextprotocol/go-sdk/jsonrpc"
	"github.com/modelcontextprotocol/go-sdk/mcp"

	"toolkit/internal/data/jsondata"
	"toolkit/internal/data/secrets"
	"toolkit/internal/exec/mcpwire"
)

const (
	maxLogs = 1 << 20
	// logsGrace is for what a server logged just before it answered, where that comes by another pipe or stream.
	logsGrace = 10 * time.Millisecond
	// logLevel is the lowest, since a local run shows every level too.
	logLevel = "debug"
	// levelLimit is how long a server may take to accept that level.
	levelLimit = 2 * time.Second
)

// callLog collects a server's standard error and its log notifications, during a call.
type callLog struct {
	mutex sync.Mutex
	// out is nil between calls.
	out  io.Writer
	mask secrets.Swaps
	kept strings.Builder
}

func (l *callLog) start(out io.Writer, mask secrets.Swaps) {
	l.mutex.Lock()
	defer l.mutex.Unlock()
	l.kept.Reset()
	l.out, l.mask = io.MultiWriter(&l.kept, cmp.Or(out, io.Discard)), mask
}

func (l *callLog) stop() string {
	l.mutex.Lock()
	defer l.mutex.Unlock()
	l.out = nil
	return l.kept.String()
}

func (l *callLog) addLine(line string) {
	l.mutex.Lock()
	defer l.mutex.Unlock()
	if l.out == nil || l.kept.Len() > maxLogs {
		return
	}
	line = l.mask.Text(line)
	if room := maxLogs - l.kept.Len(); len(line) >= room {
		line = strings.ToValidUTF8(line[:room], "") + fmt.Sprintf("\n[the log is cut at %d MB]", maxLogs>>20)
	}
	fmt.Fprintln(l.out, line)
}

// addMessage takes each message as it is read. The SDK's own handler may run after the call has returned.
func (l *callLog) addMessage(message jsonrpc.Message) {
	notification, isRequest := message.(*jsonrpc.Request)
	if !isRequest || notification.Method != "notifications/message" {
		return
	}
	params, _ := jsondata.Decode(notification.Params)
	level := cmp.Or(objectOf(params).Text("level"), "info")
	l.addLine(strings.ToUpper(level) + ": " + logText(objectOf(params).Get("data")))
}

// addEvent is addMessage for the data of an event.
func (l *callLog) addEvent(data []byte) {
	var notification struct {
		Method string
		Params json.RawMessage
	}
	if json.Unmarshal(data, &notification) == nil {
		l.addMessage(&jsonrpc.Request{Method: notification.Method, Params: notification.Params})
	}
}

// logText unwraps the "msg" of FastMCP and of Go's servers, and keeps any fields beside it.
func logText(data any) string {
	if text, isText := data.(string); isText {
		return strings.TrimSuffix(text, "\n")
	}
	fields := objectOf(data)
	text, hasText := fields.Get("msg").(string)
	if !hasText {
		return string(jsondata.Encode(data))
	}
	fields = fields.Without("msg")
	if fields.Get("extra") == nil {
		fields = fields.Without("extra")
	}
	if len(fields) > 0 {
		text += " " + string(jsondata.Encode(fields))
	}
	return text
}

// loggedLines shows a log each message that comes over stdio.
type loggedLines struct {
	*mcpwire.Lines
	log *callLog
}

func (l loggedLines) Connect(ctx context.Context) (mcp.Connection, error) {
	_, err := l.Lines.Connect(ctx)
	return l, err
}

func (l loggedLines) Read(ctx context.Context) (jsonrpc.Message, error) {
	message, err := l.Lines.Read(ctx)
	l.log.addMessage(message)
	return message, err
}

// askForLogs comes before the first call, since some servers send none unasked. It fails only if the connection has.
//
//nolint:staticcheck // The newer revision deprecates logging, which servers still use.
func (c *connection) askForLogs(ctx context.Context) error {
	if !c.hasHandshake() || !c.declaresLogs() {
		return nil
	}
	ctx, cancel := context.WithTimeout(ctx, levelLimit)
	defer cancel()
	err := c.session.SetLoggingLevel(ctx, &mcp.SetLoggingLevelParams{Level: logLevel})
	if serverError(err) != nil || errors.Is(ctx.Err(), context.DeadlineExceeded) {
		return nil
	}
	return err
}

// callMeta asks for logs in the newer revision, where each request does so for itself.
func (c *connection) callMeta() mcp.Meta {
	if c.hasHandshake() {
		return nil
	}
	return mcp.Meta{mcp.MetaKeyLogLevel: logLevel} //nolint:staticcheck // as above
}

func (c *connection) declaresLogs() bool {
	capabilities := c.session.InitializeResult().Capabilities
	return capabilities != nil && capabilities.Logging != nil //nolint:staticcheck // as above
}

// stopLog gives what was logged since the log was started.
func (c *connection) stopLog() string {
	if c.process != nil || c.link.isListening() {
		time.Sleep(logsGrace)
	}
	return c.log.stop()
}
