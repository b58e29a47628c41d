package shell

import (
	"os/exec"
	"strings"
	"testing"

	"pgregory.net/rapid"

	"toolkit/internal/testing/testenv/property"
)

func TestAShellReadsAnyWordBack(t *testing.T) {
	folder := t.TempDir()
	property.Check(t, func(t *rapid.T) {
		word := strings.ReplaceAll(property.Text().Draw(t, "word"), "\x00", "")
		command := exec.Command("sh", "-c", "printf '(%s)' "+Quote(word))
		command.Dir = folder
		if out, err := command.CombinedOutput(); err != nil || string(out) != "("+word+")" {
			t.Errorf("%s gave %q, %v", Quote(word), out, err)
		}
	})
}
