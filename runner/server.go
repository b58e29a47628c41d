package runner

import (
	"bytes"
	"cmp"
	"context"
	"encoding/json"
	"errors"
	"fmt"
	"io"
	"maps"
	"regexp"
	"slices"
	"sync"
	"sync/atomic"
	"time"

	"github.com/modelcontextprotocol/go-sdk/jsonrpc"

	"toolkit/internal/base/fault"
	"toolkit/internal/exec"
	"toolkit/internal/tool/toolargs"
	"toolkit/runner/internal/worker"
	"toolkit/spec"
)

const (
	// closeLimit is how long a server's lifespan may take to end.
	closeLimit = 10 * time.Second
	// busyCloseLimit is for a server in which a call may be stuck.
	busyCloseLimit = 2 * time.Second
)

// StartServer runs the MCP server that the tools are on, up to where it would serve. It calls loaded, unless that is
// nil, before the server's lifespan begins. It is for this module's commands, and may change.
func StartServer(
	ctx context.Context, toolkit *spec.Toolkit, options Options, tools []*spec.Tool, loaded func(),
) (exec.Server, error) {
	c, err := newServerCall(toolkit, options, tools)
	if err != nil {
		return nil, err
	}
	w, err := worker.Start(ctx, c.launch(), worker.Mode{Folder: c.options.Root, Persistent: true, TracksOwners: true})
	if err != nil {
		return nil, err
	}
	c.attach(w)
	failure := c.prepare(ctx)
	if failure == nil {
		failure = c.ask(ctx, worker.Load, max(c.options.Timeout, defaultTimeout))
	}
	if failure == nil && loaded != nil {
		loaded()
	}
	if failure == nil {
		failure = c.ask(ctx, worker.Open, max(c.options.Timeout, defaultTimeout))
	}
	if failure != nil {
		w.Close()
		return nil, cmp.Or(ctx.Err(), exec.ErrorOf(c.masked(c.explain(failure), c.config.mask), nil))
	}
	s := &server{worker: w, background: newBackground(c), calls: map[int]*serverCall{}, ended: make(chan struct{})}
	s.tools, s.logs = c.result.Evidence.Listed, c.options.Logs
	if c.interference != nil {
		c.finishStartUp()
	}
	_ = c.explain(nil) // That makes a note of a miss that the start-up went on after.
	s.background.call.result.Notes = c.result.Notes
	s.background.warn()
	w.Busy = true
	w.Request(worker.Serve, c.order(c.options.Timeout))
	return s, nil
}

// newServerCall makes the call that starts a server, with the config that any of its tools needs.
func newServerCall(toolkit *spec.Toolkit, options Options, tools []*spec.Tool) (*call, error) {
	c := newCall(toolkit, options, exec.Request{Tool: tools[0]})
	c.serverTools = tools
	if err := c.configure(toolkit); err != nil {
		return nil, err
	}
	if err := c.readMocks(&mockCache{}, toolkit); err != nil {
		return nil, err
	}
	c.fitConfigToRecordings(c.recordings.all())
	return c, nil
}

type server struct {
	worker *worker.Worker
	// background's call has the mask. Only the goroutine of Listen uses it.
	background *background
	ended      chan struct{}
	tools      []exec.Definition
	logs       io.Writer
	// isPassingOn is set while Listen waits for its caller to take a message.
	isPassingOn atomic.Bool

	mutex sync.Mutex
	// calls are the requests that are under way, by number.
	calls map[int]*serverCall
	// hasAbandoned is set once a call's answer was not waited for. It may still be running.
	hasAbandoned bool
}

// serverCall has no call until the request needs a mock, or meets the guard.
type serverCall struct {
	tool      *spec.Tool
	arguments json.RawMessage
	call      *call
}

func (c *serverCall) isTool() bool { return c != nil && c.arguments != nil }

func (s *server) Tools() []exec.Definition { return s.tools }

func (s *server) Send(sent exec.ToServer) {
	s.mutex.Lock()
	if sent.Kind == exec.Forget {
		s.hasAbandoned = s.hasAbandoned || s.calls[sent.Number].isTool()
		delete(s.calls, sent.Number)
	} else if sent.Number != 0 && sent.Kind != exec.Probe {
		s.calls[sent.Number] = &serverCall{tool: sent.Tool, arguments: sent.Arguments}
	}
	s.mutex.Unlock()
	if sent.Kind != exec.Forget {
		s.worker.Relay(sent)
	}
}

func (s *server) Close() {
	limit := closeLimit
	if s.mayBeBusy() {
		limit = busyCloseLimit
	}
	s.worker.Relay(exec.ToServer{Kind: "stop"})
	for waited := time.Duration(0); !s.endsWithin(busyCloseLimit); {
		waited += busyCloseLimit
		if s.isPassingOn.Load() { // Its client has stopped reading.
			s.worker.Discard()
			return
		}
		if waited >= limit {
			s.worker.Kill()
			fmt.Fprintf(s.logs, "warning: the server had not ended after %s, so it was killed\n", limit)
		}
	}
}

func (s *server) mayBeBusy() bool {
	s.mutex.Lock()
	defer s.mutex.Unlock()
	return s.hasAbandoned || slices.ContainsFunc(slices.Collect(maps.Values(s.calls)), (*serverCall).isTool)
}

func (s *server) endsWithin(limit time.Duration) bool {
	select {
	case <-s.ended:
		return true
	case <-time.After(limit):
		return false
	}
}

func (s *server) Listen(hear func(exec.FromServer)) {
	go func() {
		failure := s.listen(hear)
		s.worker.Close()
		close(s.ended)
		c := s.background.call
		hear(exec.FromServer{Kind: exec.ServerEnded, Failure: c.masked(failure, c.config.mask)})
	}()
}

// listen returns why the server has ended.
func (s *server) listen(hear func(exec.FromServer)) *fault.Error {
	w := s.worker
	poll := time.NewTicker(guardPoll)
	defer poll.Stop()
	exited := w.Exited
	var gone <-chan time.Time
	for {
		select {
		case message, ok := <-w.Messages:
			switch {
			case !ok:
				return s.background.call.crashed()
			case message.Error != nil:
				return fault.New(fault.Crash, "%v", message.Error)
			case message.Method == worker.Relayed:
				event := s.relayed(message.Params)
				s.isPassingOn.Store(true)
				hear(event)
				s.isPassingOn.Store(false)
			case message.Method != "":
				s.serve(message)
			default:
				w.Busy = false
				ending := cmp.Or(s.background.call.conclude(message.Result), fault.New(fault.Crash, "it was asked to"))
				return fault.New(fault.Crash, "the server has ended: %s", ending.Message)
			}
		case <-poll.C:
			s.hearGuard(true)
			w.Logs.Take() // They have been shown, and the limit on them is for a moment, not for a server's life.
		case <-exited:
			exited, gone = nil, time.After(exitLimit)
		case <-gone:
			return s.background.call.crashed()
		}
	}
}

func (s *server) serve(message worker.Message) {
	e := message.Params
	c := s.callOf(e.Owner)
	if c == nil || message.Method == "dotenv" || e.Type == "dotenv" || e.Type == "spawned" || e.Type == "note" {
		s.background.serve(message)
		return
	}
	c.serve(context.Background(), message, time.Time{})
}

// callOf is nil if no such request is under way.
func (s *server) callOf(number int) *call {
	s.mutex.Lock()
	defer s.mutex.Unlock()
	request := s.calls[number]
	if request == nil {
		return nil
	}
	if request.call == nil {
		request.call = s.background.call.sibling()
		// Recordings of other tools' cases come last, as they do for a tool that has no case.
		request.call.tool = cmp.Or(request.tool, &spec.Tool{})
		arguments, _ := toolargs.DecodeJSON(string(request.arguments))
		request.call.request.Arguments, _ = arguments.(map[string]any)
	}
	request.call.config = s.background.call.config
	return request.call
}

// hearGuard blames a thread that works for any request, as the event loop's does, only when there is no doubt.
func (s *server) hearGuard(isUnderWay bool) {
	for _, e := range s.worker.GuardEvents(isUnderWay) {
		owner := s.background.ownerOf(e)
		if owner == 0 {
			owner = s.onlyCall()
		}
		if c := s.callOf(owner); c != nil {
			c.hear(e)
		} else {
			s.background.hear(e)
		}
	}
}

// onlyCall gives the number of the call of a tool that is under way, or 0 if there are none or several.
func (s *server) onlyCall() (only int) {
	s.mutex.Lock()
	defer s.mutex.Unlock()
	for number, request := range s.calls {
		if request.isTool() && only != 0 {
			return 0
		} else if request.isTool() {
			only = number
		}
	}
	return only
}

func (s *server) relayed(e *worker.Event) exec.FromServer {
	event := exec.FromServer{Kind: e.Type, Session: e.Session, Number: e.Owner, Status: e.Status}
	var failure *fault.Error
	switch e.Type {
	case "oversize":
		failure = fault.New(fault.ToolError, "the server sent a message of %d MB, and the limit is %d MB. Ask it for less.",
			e.Size>>20, worker.MaxResponse>>20)
	case exec.Message:
		if err := s.decode(e.Message, &event); err != nil {
			failure = fault.New(fault.Crash, "the server sent something that is not JSON-RPC: %v", err)
		} else if _, isAnswer := event.Message.(*jsonrpc.Response); !isAnswer {
			return event
		}
	default:
		return event
	}
	s.hearGuard(false)
	s.mutex.Lock()
	c := cmp.Or(s.calls[e.Owner], &serverCall{}).call
	delete(s.calls, e.Owner)
	s.mutex.Unlock()
	if c != nil {
		s.background.call.result.Notes = c.result.Notes
		s.background.warn()
		failure = cmp.Or(c.interference, failure)
	}
	if failure != nil {
		c = cmp.Or(c, s.background.call.sibling())
		c.config = s.background.call.config
		event.Kind, event.Message, event.Failure = exec.Failed, nil, c.masked(failure, c.config.mask)
	}
	return event
}

// maskedBinary matches base64 that has been masked, which clients would refuse. "Kioq" is the mask in base64.
var maskedBinary = sync.OnceValue(func() *regexp.Regexp {
	const masked = `"[\w+/=]*\*\*\*[\w+/=*]*"`
	return regexp.MustCompile(`("blob": ?)` + masked + `|("data": ?)` + masked + `(, ?"mimeType")`)
})

// decode masks all of a message but its id and its method, which the client could no longer match.
func (s *server) decode(line json.RawMessage, event *exec.FromServer) error {
	var wire struct {
		ID             any
		Method         string
		Params, Result json.RawMessage
		Error          json.RawMessage
	}
	if err := json.Unmarshal(line, &wire); err != nil {
		return err
	}
	mask := func(part json.RawMessage) json.RawMessage {
		masked := s.background.call.config.mask.JSON(part)
		if bytes.Equal(masked, part) {
			return part
		}
		event.IsMasked = true
		return maskedBinary().ReplaceAll(masked, []byte(`$1$2"Kioq"$3`))
	}
	id, err := jsonrpc.MakeID(wire.ID)
	switch {
	case wire.Method != "":
		event.Message = &jsonrpc.Request{ID: id, Method: wire.Method, Params: mask(wire.Params)}
	case wire.Error != nil:
		refusal := &jsonrpc.Error{}
		event.Message = &jsonrpc.Response{ID: id, Error: refusal}
		err = errors.Join(err, json.Unmarshal(mask(wire.Error), refusal))
	case wire.Result != nil:
		event.Message = &jsonrpc.Response{ID: id, Result: mask(wire.Result)}
	default:
		return errors.New("it has no method, result or error")
	}
	return err
}
