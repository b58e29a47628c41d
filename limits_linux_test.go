package main

import (
	"fmt"
	"os"
	"os/exec"
	"strings"
	"testing"
	"testing/fstest"

	"toolkit/internal/testing/testenv"
)

const smallManifest = "format: 1\nname: a\ntools: [t.py]\n"

// chain writes a line for each step, in which %[1]d is the step and %[2]d the one before.
func chain(line string, steps int) string {
	var text strings.Builder
	for step := 1; step <= steps; step++ {
		fmt.Fprintf(&text, line, step, step-1)
	}
	return text.String()
}

func TestEachLimitHoldsUnderAMemoryCap(t *testing.T) {
	t.Parallel()
	const megabyte = 1 << 20
	repeat := strings.Repeat
	returning := func(value string) string { return "def f():\n    'Doc.'\n    return " + value + "\n" }
	mock := func(value string) string {
		return "- request: {url: 'https://a.test'}\n  response: {json: " + value + "}\n"
	}
	doublingHints := chain("T%[1]d = tuple[T%[2]d, T%[2]d]\n", 60)
	aliases := "{a0: &a0 x, " + chain("a%[1]d: &a%[1]d [*a%[2]d, *a%[2]d], ", 60) + "}"
	deepAndWide := repeat("[", 190) + repeat("1,", 200_000) + repeat("]", 190)
	manyAnswers := "- &m {request: {}, responses: [" + repeat("~,", 1000) + "]}\n"
	matching := func(patterns string) string { return "- {tool: f, expect: {matches: " + patterns + "}}\n" }
	quick := []limitCase{
		{"t.py", repeat("#", 4*megabyte+1), "lint", "limit of 4 MB"},
		{"t.py", toolWith(repeat("(", 100_000)), "lint", "limit of 200"},
		{"t.py", toolWith(repeat("-", 100_000) + "1"), "lint", "limit of 200"},
		{"t.py", toolWith("a" + repeat(".b", 100_000)), "lint", "limit of 10000 links"},
		{"t.py", "if a: pass\n" + repeat("elif a: pass\n", 100_000), "lint", "limit of 10000 links"},
		{"t.py", "a0 = 'a'\n" + chain("a%[1]d = a%[2]d + a%[2]d\n", 60) + toolWith("a60"), "lint", "limit of 1 MB"},
		{"t.py", "T0 = int\n" + doublingHints + "def f(q: T60): 'Doc.'\n", "list", "unresolved"},
		{"t.py", "from agentica import Tool\nclass A(Tool):\n def __init__(self):\n  self.register(self.m60)\n  self.m0()\n" +
			chain(" def m%[2]d(self):\n  self.m%[1]d()\n  self.m%[1]d()\n", 60) + " def m60(self): 'Doc.'\n", "list", "m60"},
		{"toolkit.yaml", smallManifest + repeat("#", 16*megabyte), "lint", "at most 16 MB"},
		{"mocks/a.yaml", mock(repeat("[", 100_000)), "run f", "limit of 200"},
		{"tests/a.cases.yaml", matching(repeat("(a)", megabyte)), "test", "limit of 16 KB"},
		{"a.json", `{"q": [` + repeat(`{"":1},`, 2*megabyte) + "1]}", "run f --args @a.json", "limit of 2000000 values"},
		{"a.json", "[" + repeat("{},", 4*megabyte) + "1]", "lint a.json", "limit of 1000000 values"},
		{"pyproject.toml", repeat("a.", 4*megabyte) + "a=1", "lint", "limit of 1000000 values"},
		{"toolkit-baseline.json", `{"findings": [` + repeat("{},", 4*megabyte) + "{}]}", "lint", "limit of 2000000 values"},
		{"requirements.txt", repeat("a\n", 4*megabyte), "lint", "limit of 100000 lines"},
		{"pyproject.toml", repeat("#", 16*megabyte+1), "lint", "limit of 16 MB"},
		{"toolkit-baseline.json", repeat(" ", 16*megabyte+1), "lint", "limit of 16 MB"},
		{"a.json", repeat("[", 100_000), "lint a.json", "limit of 200"},
		{"a.json", repeat(" ", 16*megabyte+1), "lint a.json", "limit of 16 MB"},
		{"a.json", repeat(" ", 16*megabyte+1), "list --mcp a.json", "limit of 16 MB"},
		{".env", "A='" + repeat("\"\n", 100_000) + "'", "run --live f", ".env:1: expected KEY=value"},
		{".env", repeat("A=1\n", megabyte), "run --live f", "limit of 1 MB"},
		{".env", "A0=a\n" + chain("A%[1]d=${A%[2]d}${A%[2]d}\n", 60), "run --live f", "limit of 1 MB"},
		{"t.py", toolWith("''"), "run --args @/dev/zero f", "limit of 16 MB"},
		{"a.json", `{"mcpServers": [` + repeat("1,", megabyte) + "1]}", "list --mcp a.json", "limit of 1000000 values"},
		{"in", callSession(repeat("{},", 4*megabyte)), "serve <in", `"id":2,"error":{"code":-32600`},
	}
	slow := []limitCase{
		{
			"t.py", "a = 'a' * 1000000\n" + chain("def f%[1]d(q: str = a + '%[2]d'): 'Doc.'\n", 2000), "lint", "limit of 256 MB",
		},
		{"t.py", "def f():\n    return 'a' * 40_000_000\n", "run f", "limit is 32 MB"},
		{"mocks/a.yaml", mock(aliases), "run f", "limit of 64 MB"},
		{"tests/a.cases.yaml", "- {name: a, tool: f, args: " + aliases + "}\n", "test", "limit of 64 MB"},
		{"mocks/a.yaml", mock("[" + repeat("1,", 8_000_000) + "]"), "run f", "limit of 2000000 values"},
		{"mocks/a.yaml", mock("[" + repeat("1,", 1_990_000) + "]"), "run f", "mocked: nothing"},
		{"mocks/a.yaml", mock("'" + repeat("1,", 8_000_000) + "'"), "run f", "mocked: nothing"},
		{"mocks/a.yaml", mock(deepAndWide + ", json_style: indent-4"), "run f", "limit of 64 MB"},
		{"mocks/a.yaml", manyAnswers + repeat("- *m\n", 3000), "run f", "limit of 256 MB"},
		{"tests/a.cases.yaml", matching("[" + repeat("'a{1000}',", 100_000) + "]"), "test", "limit of 256 MB"},
		{"tests/f.cases.yaml", "- {tool: f, x-a: [" + repeat("1,", megabyte) + "]}", "run f --save a", "limit of 1000000"},
		{"t.py", chain("def f%[1]d(a%[2]d): 0\n", 100_000), "lint", "limit of 4500000 tokens"},
		{"a.json", "[" + repeat(`{"name":"a"},`, 300_000) + "1]", "lint a.json", "limit of 50000 tools"},
		{"t.py", returning("[1] * 10_000_000"), "run f --format json | tail", `"duration_ms"`},
		{"t.py", returning("eval('[' * 150 + '1,' * 9 + ']' * 150) * 5000"), "run f --format json | tail", `"duration_ms"`},
		{"t.py", returning("[1] * 10_000_000"), "serve <in | tail -c 20", `1, 1]"}]}}`},
		{"t.py", returning("'<' * 33_000_000"), "serve <in", "limit of 80 MB"},
		{"t.py", returning("chr(1) * 33_000_000"), "run f", "limit is 160 MB"},
		{"in", callSession(repeat(`{"":{"":1}},`, 199_000)), "serve <in", `"id":2,"result"`},
	}
	t.Run("quick", func(t *testing.T) { runUnderCap(t, quick) })
	t.Run("slow", func(t *testing.T) {
		testenv.Slow(t)
		runUnderCap(t, slow)
	})
}

// limitCase is a command on a small toolkit with one file added or replaced, and a part of its output.
type limitCase struct{ file, text, command, want string }

func toolWith(value string) string { return "def f(q: str = " + value + "):\n    'Doc.'\n" }

// callSession is an MCP session that calls f, with some items of a list in its metadata.
func callSession(items string) string {
	return `{"jsonrpc":"2.0","id":1,"method":"initialize","params":{"protocolVersion":"2025-11-25"}}` + "\n" +
		`{"jsonrpc":"2.0","id":2,"method":"tools/call","params":{"name":"f","_meta":{"a":[` + items + "1]}}}\n"
}

func runUnderCap(t *testing.T, cases []limitCase) {
	for _, c := range cases {
		files := fstest.MapFS{
			"toolkit.yaml": {Data: []byte(smallManifest)}, "t.py": {Data: []byte(toolWith("''"))},
			"in": {Data: []byte(callSession(""))},
		}
		files[c.file] = &fstest.MapFile{Data: []byte(c.text)}
		folder := t.TempDir()
		if err := os.CopyFS(folder, files); err != nil {
			t.Fatal(err)
		}
		command := exec.Command("sh", "-c", "ulimit -d 1000000 && exec toolkit "+c.command)
		command.Dir, command.Env = folder, newUser(t)
		if output, _ := command.CombinedOutput(); !strings.Contains(string(output), c.want) {
			t.Errorf("%s, %.40q: want %q in:\n%.600s", c.file, c.text, c.want, output)
		}
	}
}
