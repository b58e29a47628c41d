//go:build unix

package main

import (
	"os/exec"
	"strings"
	"testing"

	"toolkit/internal/testing/testenv"
)

func TestAServersQuestionIsAskedInAForm(t *testing.T) {
	t.Parallel()
	for _, test := range []struct{ keys, want string }{
		{"2\r\r\rx\r\ry", `{"action": "accept", "content": {"count": 2, "size": "m", "toppings": ["ham"], "urgent": true}}`},
		{"2\r\r\r\r\r\r", `{"action": "decline"}`},
		{"\x03", `{"action": "cancel"}`},
	} {
		screen := onTerminal(t, "testdata", nil, "run", "--mcp", "python3 asking_server.py", "order").
			answer("How many", test.keys).ends(0)
		if !strings.Contains(screen, test.want) {
			t.Errorf("%q: got %q", test.keys, screen)
		}
	}
}

func TestAServersQuestionIsAcceptedOnlyByAFlagInAScript(t *testing.T) {
	t.Parallel()
	for _, test := range []struct{ flags, answer, note string }{
		{"", `"cancel"`, "no terminal to ask on\nTo accept it, add: --answer count=INTEGER [--answer password=STRING]"},
		{"--accept", `"cancel"`, "cancelled: count is required"},
		{"--answer count=0", `"cancel"`, "count must be an integer (at least 1), not 0"},
		{"--answer other=1", `"cancel"`, "--answer other was not used"},
		{"--answer count=2 --answer password=typed-here --answer toppings=egg",
			`{"count": 2, "password": "typed-here", "size": "m", "toppings": ["egg"], "urgent": true}`,
			`asked "Place the order?", which was accepted with count=2, password=***, size=m, toppings=egg, urgent=true`},
	} {
		var notes strings.Builder
		command := exec.Command(testenv.Binary(t),
			append([]string{"run", "--mcp", "python3 asking_server.py", "order"}, strings.Fields(test.flags)...)...)
		command.Dir, command.Env, command.Stderr = "testdata", newUser(t), &notes
		answer, err := command.Output()
		if err != nil || !strings.Contains(string(answer), test.answer) || !strings.Contains(notes.String(), test.note) {
			t.Errorf("%s: %v\n%s%s", test.flags, err, answer, &notes)
		}
	}
}
