// Package console writes to standard output or error, with colour and escaping only on a terminal.
package console

import (
	"bufio"
	"context"
	"encoding/json"
	"errors"
	"fmt"
	"io"
	"os"
	"strings"
	"sync/atomic"
	"syscall"
	"unicode"

	"github.com/charmbracelet/x/ansi"
	"golang.org/x/term"

	"toolkit/internal/base/bounded"
	"toolkit/internal/base/words"
)

// Stream is an output stream. On a terminal it escapes control characters, so no text can move the cursor.
type Stream struct {
	out              io.Writer
	terminal, colour bool
	// showsStatus is set while the last line is a status line, which the next write erases.
	showsStatus *atomic.Bool
}

// Style is an ANSI text style.
type Style string

// The styles use the terminal's own palette, so they suit light and dark alike.
const (
	Bold   Style = "1"
	Dim    Style = "2"
	Red    Style = "1;31"
	Green  Style = "32"
	Yellow Style = "1;33"
	Cyan   Style = "36"
)

// New wraps a writer. It uses colour if the writer is a terminal, unless NO_COLOR or TERM says otherwise.
func New(out io.Writer) *Stream {
	file, isFile := out.(*os.File)
	terminal := isFile && term.IsTerminal(int(file.Fd()))
	colour := terminal && os.Getenv("NO_COLOR") == "" && os.Getenv("TERM") != "dumb"
	if isFile && !terminal && (file == os.Stdout || file == os.Stderr) {
		out = watchedPipe{file}
	}
	return &Stream{out, terminal, colour, new(atomic.Bool)}
}

// Closed ends when a write to standard output or error finds that nothing reads it any more.
var Closed, noteClosed = context.WithCancel(context.Background())

type watchedPipe struct{ file *os.File }

func (p watchedPipe) Write(text []byte) (int, error) {
	count, err := p.file.Write(text)
	if errors.Is(err, syscall.EPIPE) {
		noteClosed()
	}
	return count, err
}

// IsTerminal reports whether the stream goes to a terminal.
func (s *Stream) IsTerminal() bool { return s.terminal }

// HasColour reports whether styles are shown.
func (s *Stream) HasColour() bool { return s.colour }

// Width is the terminal's width, or 0.
func (s *Stream) Width() int {
	if file, ok := s.out.(*os.File); ok && s.terminal {
		width, _, _ := term.GetSize(int(file.Fd()))
		return width
	}
	return 0
}

// Write escapes control characters on a terminal.
func (s *Stream) Write(text []byte) (int, error) {
	if !s.terminal {
		return s.out.Write(text)
	}
	s.Status("")
	_, err := io.WriteString(s.out, Escape(string(text)))
	return len(text), err
}

// Printf writes plain text.
func (s *Stream) Printf(format string, args ...any) { fmt.Fprintf(s, format, args...) }

// Styled writes text in a style.
func (s *Stream) Styled(style Style, format string, args ...any) {
	if !s.colour {
		s.Printf(format, args...)
		return
	}
	s.Status("")
	fmt.Fprintf(s.out, "\x1b[%sm%s\x1b[0m", style, Escape(fmt.Sprintf(format, args...)))
}

// Status shows a progress line until the next write, if the stream has colour. An empty text erases the line.
func (s *Stream) Status(text string) {
	if !s.colour {
		return
	}
	wasShown := s.showsStatus.Swap(text != "")
	if wasShown || text != "" {
		text = ansi.Truncate(words.OneLine(Escape(text)), max(s.Width()-1, 0), "…")
		fmt.Fprintf(s.out, "\r\x1b[K\x1b[%sm%s\x1b[0m", Dim, text)
	}
}

// JSON writes one document.
func (s *Stream) JSON(document any) error {
	encoder := json.NewEncoder(indenting{s})
	encoder.SetEscapeHTML(false)
	return encoder.Encode(document)
}

// indenting takes a whole document in each write, as json.Encoder gives it.
type indenting struct{ out io.Writer }

func (i indenting) Write(document []byte) (int, error) {
	return len(document), bounded.WriteIndented(i.out, document)
}

// Escape spells out the characters that would move the cursor or reorder text.
// The spelling is JSON's, so a JSON document stays valid.
func Escape(text string) string {
	var out strings.Builder
	for _, r := range strings.ReplaceAll(text, "\r\n", "\n") {
		if r != '\n' && r != '\t' && (unicode.IsControl(r) || unicode.Is(unicode.Bidi_Control, r)) {
			fmt.Fprintf(&out, `\u%04x`, r)
		} else {
			out.WriteRune(r)
		}
	}
	return out.String()
}

// Batch buffers what write prints, which saves a system call for each piece.
func (s *Stream) Batch(write func(*Stream)) {
	buffer := bufio.NewWriterSize(s.out, 64<<10)
	write(&Stream{buffer, s.terminal, s.colour, s.showsStatus})
	_ = buffer.Flush()
}
