package runner

import (
	"bufio"
	"bytes"
	"crypto/rand"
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

// logReader passes on what a worker prints, a masked line at a time, and keeps a copy.
type logReader struct {
	// marker ends the output of one call.
	marker string
	marked chan struct{}
	ended  chan struct{}

	mutex   sync.Mutex
	out     io.Writer
	mask    secrets.Swaps
	kept    strings.Builder
	dropped bool
}

func newLogReader(out io.Writer, mask secrets.Swaps) *logReader {
	return &logReader{
		marker: rand.Text() + "\n", out: out, mask: mask, marked: make(chan struct{}, 1), ended: make(chan struct{}),
	}
}

// direct is for the next call on a warm worker.
func (l *logReader) direct(out io.Writer, mask secrets.Swaps) {
	l.mutex.Lock()
	defer l.mutex.Unlock()
	l.out, l.mask = out, mask
}

func (l *logReader) read(pipe io.Reader) {
	defer close(l.ended)
	reader := bufio.NewReaderSize(pipe, 64<<10)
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

func (l *logReader) add(line []byte) {
	l.mutex.Lock()
	defer l.mutex.Unlock()
	if len(line) == 0 || l.dropped {
		return
	}
	text := l.mask.Text(string(line))
	if room := maxLogs - l.kept.Len(); len(text) > room {
		text = strings.ToValidUTF8(text[:room],
			"") + fmt.Sprintf("\n[the tool printed more than %d MB; the rest is left out]\n", maxLogs>>20)
		l.dropped = true
	}
	l.kept.WriteString(text)
	fmt.Fprintln(l.out, strings.TrimSuffix(text, "\n"))
}

// take returns what was printed during the call that has just ended.
func (l *logReader) take() string {
	select {
	case <-l.marked:
	case <-l.ended:
	case <-time.After(drainLimit):
	}
	l.mutex.Lock()
	defer l.mutex.Unlock()
	text := l.kept.String()
	l.kept.Reset()
	l.dropped = false
	return text
}

func (l *logReader) waitForEnd() {
	select {
	case <-l.ended:
	case <-time.After(drainLimit):
	}
}
