package mcpproxy

import (
	"context"
	"errors"
	"fmt"
	"net/http"
	"sync"
	"time"

	"github.com/modelcontextprotocol/go-sdk/jsonrpc"
)

const (
	// keptSent is how many of a stream's events are kept after they were sent, for a client that did not get them.
	keptSent = 100
	// maxUnsent is how many wait for a client that is not reading. The oldest then make room.
	maxUnsent = 100_000
	// keepAlive keeps a proxy in front from taking a long call for a dead one.
	keepAlive = 15 * time.Second
)

// stream is a sink for a client over HTTP. It holds messages until they are read, and for a while after.
type stream struct {
	// name begins the id of each event. It is "" if the stream cannot be resumed.
	name string
	// isGeneral marks one that no answer ends.
	isGeneral bool
	// canPause marks one whose client was given an id to resume it by.
	canPause bool

	mutex sync.Mutex
	// Events are numbered from 1. events holds those after the first so many, which were dropped.
	events        [][]byte
	dropped, sent int
	// status is that of the answer, once the stream has ended.
	status int
	// reader counts those that have followed the stream, since only the latest may go on.
	reader  int
	changed chan struct{}
}

func (s *stream) deliver(message jsonrpc.Message, status int) {
	answer, isAnswer := message.(*jsonrpc.Response)
	data, err := jsonrpc.EncodeMessage(message)
	s.change(func() {
		if err == nil && (!isAnswer || !errors.Is(answer.Error, context.Canceled)) {
			s.events = append(s.events, data)
		}
		if isAnswer && !s.isGeneral {
			s.status = max(status, http.StatusOK)
		}
		for s.sent-s.dropped > keptSent || len(s.events) > maxUnsent {
			s.events[0], s.events, s.dropped = nil, s.events[1:], s.dropped+1
		}
	})
}

func (s *stream) pause() {
	if s.canPause {
		s.change(func() { s.reader++ })
	}
}

// end is for a general stream whose session has ended.
func (s *stream) end() { s.change(func() { s.status = http.StatusOK }) }

func (s *stream) change(change func()) {
	s.mutex.Lock()
	defer s.mutex.Unlock()
	change()
	if s.changed != nil {
		close(s.changed)
		s.changed = nil
	}
}

// view is a stream at one moment, from some event on.
type view struct {
	events [][]byte
	// last is the number of the last of those.
	last           int
	status, reader int
	changed        <-chan struct{}
}

func (s *stream) after(number int) view {
	s.mutex.Lock()
	defer s.mutex.Unlock()
	if s.changed == nil {
		s.changed = make(chan struct{})
	}
	start := min(max(number-s.dropped, 0), len(s.events))
	return view{append([][]byte{}, s.events[start:]...), s.dropped + len(s.events), s.status, s.reader, s.changed}
}

// takeOver ends any other reader. It returns the new reader's number, and that of the last event that was sent.
func (s *stream) takeOver() (reader, sent int) {
	s.change(func() {
		s.reader++
		reader, sent = s.reader, s.sent
	})
	return reader, sent
}

// follow sends the events after a number, and first the opening. It reports whether it got to the stream's end.
func (s *stream) follow(w http.ResponseWriter, r *http.Request, reader, number int, opening string) bool {
	w.Header().Set("Content-Type", "text/event-stream")
	w.Header().Set("Cache-Control", "no-cache, no-transform")
	w.Header().Set("X-Accel-Buffering", "no")
	_, _ = fmt.Fprint(w, opening)
	idle := time.NewTicker(keepAlive)
	defer idle.Stop()
	for {
		now := s.after(number)
		if now.reader != reader {
			return false
		}
		for i, data := range now.events {
			if s.name != "" {
				_, _ = fmt.Fprintf(w, "id: %s-%d\n", s.name, now.last-len(now.events)+i+1)
			}
			_, _ = fmt.Fprintf(w, "event: message\ndata: %s\n\n", data)
		}
		if http.NewResponseController(w).Flush() != nil {
			return false
		}
		if now.status != 0 {
			return true
		}
		number = now.last
		s.mutex.Lock()
		s.sent = max(s.sent, number)
		s.mutex.Unlock()
		select {
		case <-now.changed:
		case <-idle.C:
			_, _ = fmt.Fprint(w, ": keep-alive\n\n")
		case <-r.Context().Done():
			return false
		}
	}
}

// answer sends plain JSON, unless the server has more to send than the answer and the client takes events.
func (s *stream) answer(w http.ResponseWriter, r *http.Request) {
	var patience <-chan time.Time
	if takesEvents(r) {
		patience = time.After(keepAlive)
	}
	for {
		now := s.after(0)
		switch {
		case patience != nil && len(now.events) > min(now.status, 1):
			s.follow(w, r, now.reader, 0, "")
			return
		case now.status != 0 && len(now.events) == 0: // It was cancelled.
			w.WriteHeader(http.StatusAccepted)
			return
		case now.status != 0:
			writeJSON(w, now.status, now.events[len(now.events)-1])
			return
		}
		select {
		case <-now.changed:
		case <-patience:
			s.follow(w, r, now.reader, 0, "")
			return
		case <-r.Context().Done():
			return
		}
	}
}
