package console

import (
	"encoding/json"
	"strings"
	"sync/atomic"
	"testing"

	"github.com/charmbracelet/x/ansi"
	"pgregory.net/rapid"

	"toolkit/internal/testing/testenv/property"
)

func TestNoTextControlsATerminal(t *testing.T) {
	property.Check(t, func(t *rapid.T) {
		text := property.Text().Draw(t, "text")
		var screen strings.Builder
		terminal := &Stream{out: &screen, terminal: true, showsStatus: new(atomic.Bool)}
		var read string
		if err := terminal.JSON(text); err != nil || json.Unmarshal([]byte(screen.String()), &read) != nil || read != text {
			t.Errorf("the JSON is %q", screen.String())
		}
		terminal.Printf("%s", text)
		terminal.Styled(Red, "%s", text)
		if shown := screen.String(); ansi.Strip(shown) != shown || strings.ContainsAny(shown, "\x00\a\b\r\u009b\u202e") {
			t.Errorf("the terminal got %q", shown)
		}
	})
}
