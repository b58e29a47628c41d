package worker

import (
	"bufio"
	"bytes"
	"errors"
	"fmt"
	"io"
	"strings"
	"sync"
	"time"

	"toolkit/internal/data/secrets"
)

const (
	maxLogs = 1 << 20
	// drainLimit is for output that is already in the pipe.
	drainLimit = time.Second
)

// Logs passes on what a worker prints, a masked line at a time, and keeps a copy.
type Logs struct {
	// marker ends the output of one request.
	marker string
	marked chan struct{}
	ended  chan struct{}

	mutex   sync.Mutex
	out     io.Writer
	mask    secrets.Swaps
	kept    strings.Builder
	dropped bool
	// inherited is what a fork's server printed, which comes first.
	inherited string
}

func newLogs(marker string) *Logs {
	return &Logs{marker: marker, out: io.Discard, marked: make(chan struct{}, 1), ended: make(chan struct{})}
}

// SendTo says where the lines go from now on, and what is hidden in them.
func (l *Logs) SendTo(out io.Writer, mask secrets.Swaps) {
	l.mutex.Lock()
	inherited := l.inherited
	l.out, l.mask, l.inherited = out, mask, ""
	l.mutex.Unlock()
	l.add([]byte(inherited))
}

func (l *Logs) read(pipe io.Reader) {
	defer close(l.ended)
	reader := bufio.NewReader(pipe)
	var line []byte
	for {
		piece, err := reader.ReadSlice('\n')
		if len(line) > 2*maxLogs {
			// Of an endless line only the start, which may be kept, and the end, which may be the marker, matter.
			line = append(line[:2*maxLogs-len(l.marker)], line[len(line)-len(l.marker):]...)
		}
		line = append(line, piece...)
		if errors.Is(err, bufio.ErrBufferFull) {
			continue
		}
		text, marked := bytes.CutSuffix(line, []byte(l.marker))
		l.add(text)
		if marked {
			select {
			case l.marked <- struct{}{}:
			default:
			}
		}
		line = line[:0]
		if err != nil {
			return
		}
	}
}

func (l *Logs) add(line []byte) {
	l.mutex.Lock()
	defer l.mutex.Unlock()
	if len(line) == 0 || l.dropped {
		return
	}
	text := l.mask.Text(string(line))
	if room := maxLogs - l.kept.Len(); len(text) > room {
		text = strings.ToValidUTF8(text[:room], "") +
			fmt.Sprintf("\n[the tool printed more than %d MB; the rest is left out]\n", maxLogs>>20)
		l.dropped = true
	}
	l.kept.WriteString(text)
	fmt.Fprintln(l.out, strings.TrimSuffix(text, "\n"))
}

// WaitForMarker waits for all that was printed before a response, which came by another pipe.
func (l *Logs) WaitForMarker() {
	select {
	case <-l.marked:
	case <-l.ended:
	case <-time.After(drainLimit):
	}
}

// Take returns what was printed since it was last called.
func (l *Logs) Take() string {
	l.mutex.Lock()
	defer l.mutex.Unlock()
	text := l.kept.String()
	l.kept.Reset()
	l.dropped = false
	return text
}

func (l *Logs) waitForEnd() {
	select {
	case <-l.ended:
	case <-time.After(drainLimit):
	}
}
