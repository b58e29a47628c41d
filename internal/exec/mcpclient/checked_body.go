package mcpclient

import (
	"bufio"
	"bytes"
	"errors"

	"toolkit/internal/base/bounded"
	"toolkit/internal/exec/mcpwire"
)

// checkedBody passes on a response a line at a time, and fails before the SDK has a message that is past a limit.
type checkedBody struct {
	in *bufio.Reader
	// isStream is set for SSE, where an empty line ends a message. Any other body is one message.
	isStream bool
	// onRefusal is told why a message was refused.
	onRefusal func(error)

	// size and values are those of the message so far.
	size, values int
	unread       []byte
	err          error
}

func (b *checkedBody) Read(into []byte) (int, error) {
	if len(b.unread) == 0 && b.err == nil {
		b.unread, b.err = b.readLine()
	}
	if len(b.unread) == 0 {
		b.unread = nil
		return 0, b.err
	}
	size := copy(into, b.unread)
	b.unread = b.unread[size:]
	return size, nil
}

func (b *checkedBody) readLine() (line []byte, err error) {
	for more := true; more && b.size <= maxMessage; more = errors.Is(err, bufio.ErrBufferFull) {
		var piece []byte
		piece, err = b.in.ReadSlice('\n')
		line, b.size = append(line, piece...), b.size+len(piece)
	}
	b.values += bounded.CountJSON(line) // No string spans lines.
	if refusal := mcpwire.CheckSize(b.size, maxMessage, b.values, bounded.MaxValues); refusal != nil {
		b.onRefusal(refusal)
		return nil, refusal
	}
	if b.isStream && len(bytes.TrimRight(line, "\r\n")) == 0 {
		b.size, b.values = 0, 0
	}
	return line, err
}
