package tui

import (
	"io"
	"strings"

	"github.com/atotto/clipboard"
	"github.com/charmbracelet/x/ansi"

	"toolkit/internal/ui/tui/paint"
)

// maxCommand is below the 128 KB that Linux allows one argument.
const maxCommand = 100 << 10

// copyCommand copies the form as a "toolkit run" command, both to the system's clipboard and to the terminal's, which
// also works over SSH.
func (m *model) copyCommand() {
	arguments, isValid := m.formArguments()
	if !isValid {
		m.notify("The command is made from the form, so fill that in first.")
		return
	}
	command, variables := m.Tester.Command(m.setup(m.tool()), arguments, m.config.Settings)
	if len(command) > maxCommand {
		m.notify("The arguments are too long for a shell, at over %d KB. Save the call as a case instead.", maxCommand>>10)
		return
	}
	terminal := m.Terminal
	m.background(func() callback {
		_, _ = io.WriteString(terminal, ansi.SetSystemClipboard(command))
		var uncopied string
		message := "Copied"
		if clipboard.WriteAll(command) != nil {
			uncopied = command
			message += ", if the terminal allows it"
		}
		if len(variables) > 0 {
			message += ". It holds no secret, so set " + strings.Join(variables, ", ") + " first"
		}
		return func() {
			m.uncopied = uncopied
			m.notice = paint.Join(paint.Green.Of(message+": "), paint.Plain.Sprintf("%.2000s", command))
		}
	})
}
