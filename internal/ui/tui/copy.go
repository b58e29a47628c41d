package tui

import (
	"io"
	"strings"

	"github.com/atotto/clipboard"
	tea "github.com/charmbracelet/bubbletea"
	"github.com/charmbracelet/x/ansi"

	"toolkit/internal/ui/tui/paint"
)

// maxCommand is below the 128 KB that Linux allows one argument.
const maxCommand = 100 << 10

// copyCommand tries the system's clipboard and the terminal's, which also works over SSH.
func (m *model) copyCommand() tea.Cmd {
	arguments, isValid := m.formArguments()
	if !isValid {
		m.tell(paint.Plain, "The command is made from the form, so fill that in first.")
		return nil
	}
	command, variables := m.Tester.Command(m.setup(m.tool()), arguments, m.config.Settings)
	if len(command) > maxCommand {
		m.tell(paint.Plain, "The arguments are too long for a shell, at over %d KB. Save the call as a case instead.",
			maxCommand>>10)
		return nil
	}
	terminal := m.Terminal
	return func() tea.Msg {
		_, _ = io.WriteString(terminal, ansi.SetSystemClipboard(command))
		return copied{command, variables, clipboard.WriteAll(command) == nil}
	}
}

type copied struct {
	command   string
	variables []string
	isSure    bool
}

func (c copied) apply(m *model) {
	lead := "Copied"
	m.uncopied = ""
	if !c.isSure {
		lead, m.uncopied = "Copied, if the terminal allows it", c.command
	}
	if len(c.variables) > 0 {
		lead += ". It holds no secret, so set " + strings.Join(c.variables, ", ") + " first"
	}
	m.notice = paint.Join(paint.Green.Of(lead+": "), paint.Plain.Sprintf("%.2000s", c.command))
}
