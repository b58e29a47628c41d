package mcpclient

import (
	"bufio"
	"bytes"
	"encoding/json"
	"errors"
	"io"

	"toolkit/internal/base/bounded"
	"toolkit/internal/exec/mcpwire"
)

// checkedBody passes on a response a whole message at a time, and fails before the SDK has one that is past a limit.
type checkedBody struct {
	io.Closer
	in *bufio.Reader
	// isStream is set for SSE, where an empty line ends a message. Any other body is one message.
	isStream bool
	link     *httpLink

	unread []byte
	err    error
}

func (b *checkedBody) Read(into []byte) (int, error) {
	if len(b.unread) == 0 && b.err == nil {
		b.unread, b.err = b.next()
	}
	if len(b.unread) == 0 {
		b.unread = nil
		return 0, b.err
	}
	size := copy(into, b.unread)
	b.unread = b.unread[size:]
	return size, nil
}

func (b *checkedBody) next() ([]byte, error) {
	text, err := b.readMessage()
	if errors.Is(err, mcpwire.ErrTooLong) {
		b.link.noteTooLong(err)
		return nil, err
	}
	if !b.isStream {
		b.link.received.add(text)
		return text, err
	}
	data, retry := fieldsOf(text)
	// An event that the stream's end has cut short will be sent again. Some servers only leave out its empty line.
	if err != nil && (!errors.Is(err, io.EOF) || !json.Valid(data)) {
		return nil, err
	}
	b.link.noteRetry(retry)
	b.link.received.add(data)
	b.link.log.addEvent(data)
	return text, err
}

func (b *checkedBody) readMessage() (text []byte, err error) {
	for values, isWhole := 0, false; !isWhole && err == nil; {
		start := len(text)
		for more := true; more && len(text) <= maxMessage; more = errors.Is(err, bufio.ErrBufferFull) {
			var piece []byte
			piece, err = b.in.ReadSlice('\n')
			text = append(text, piece...)
		}
		values += bounded.CountJSON(text[start:]) // No string spans lines.
		if refusal := mcpwire.CheckSize(len(text), maxMessage, values, bounded.MaxValues); refusal != nil {
			return nil, refusal
		}
		isWhole = b.isStream && len(bytes.TrimRight(text[start:], "\r\n")) == 0
	}
	return text, err
}

// fieldsOf gives an event's data, and how many milliseconds it says to wait after a break.
func fieldsOf(event []byte) (data []byte, retry string) {
	for line := range bytes.Lines(event) {
		switch name, value, _ := bytes.Cut(line, []byte(":")); string(name) {
		case "data":
			data = append(data, value...)
		case "retry":
			retry = string(bytes.TrimSpace(value))
		}
	}
	return data, retry
}
