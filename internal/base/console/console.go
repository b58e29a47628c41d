// Package console writes to standard output or error, with colour and escaping only on a terminal.
package console

import (
	"bufio"
	"encoding/json"
	"fmt"
	"io"
	"os"
	"strings"
	"sync/atomic"
	"unicode"

	"github.com/charmbracelet/x/ansi"
	"golang.org/x/term"
)

// Stream is an output stream. What is written to a terminal cannot control it.
type Stream struct {
	out              io.Writer
	terminal, colour bool
	// showsStatus is set while the last line is one that the next write replaces.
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

// New makes a Stream of a file.
func New(file *os.File) *Stream {
	terminal := term.IsTerminal(int(file.Fd()))
	return &Stream{
		file, terminal, terminal && os.Getenv("NO_COLOR") == "" && os.Getenv("TERM") != "dumb", new(atomic.Bool),
	}
}

// IsTerminal reports whether a person is reading.
func (s *Stream) IsTerminal() bool { return s.terminal }

// HasColour reports whether that person wants colour.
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

// Status shows what is under way, on a terminal, until the next write. An empty text only clears it.
func (s *Stream) Status(text string) {
	if s.colour && (s.showsStatus.Swap(text != "") || text != "") {
		text = ansi.Truncate(strings.Join(strings.Fields(Escape(text)), " "), max(s.Width()-1, 0), "…")
		fmt.Fprintf(s.out, "\r\x1b[K\x1b[%sm%s\x1b[0m", Dim, text)
	}
}

// JSON writes one document.
func (s *Stream) JSON(document any) error {
	encoder := json.NewEncoder(s)
	encoder.SetEscapeHTML(false)
	encoder.SetIndent("", "  ")
	return encoder.Encode(document)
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

// Batch gathers what write prints, and sends it at once.
func (s *Stream) Batch(write func(*Stream)) {
	buffer := bufio.NewWriterSize(s.out, 64<<10)
	write(&Stream{buffer, s.terminal, s.colour, s.showsStatus})
	_ = buffer.Flush()
}
