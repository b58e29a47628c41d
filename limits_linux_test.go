package main

import (
	"fmt"
	"os"
	"os/exec"
	"strings"
	"testing"
	"testing/fstest"
)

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
	const megabyte, manifest = 1 << 20, "format: 1\nname: a\ntools: [t.py]\n"
	repeat := strings.Repeat
	tool := func(value string) string { return "def f(q: str = " + value + "):\n    'Doc.'\n" }
	mock := func(value string) string {
		return "- request: {url: 'https://a.test'}\n  response: {json: " + value + "}\n"
	}
	doublingHints := chain("T%[1]d = tuple[T%[2]d, T%[2]d]\n", 60)
	aliases := "{a0: &a0 x, " + chain("a%[1]d: &a%[1]d [*a%[2]d, *a%[2]d], ", 60) + "}"
	deepAndWide := repeat("[", 190) + repeat("1,", 200_000) + repeat("]", 190)
	manyAnswers := "- &m {request: {}, responses: [" + repeat("~,", 1000) + "]}\n"
	matching := func(patterns string) string { return "- {tool: f, expect: {matches: " + patterns + "}}\n" }
	for _, c := range []struct{ file, text, command, want string }{
		{"t.py", repeat("#", 4*megabyte+1), "lint", "limit of 4 MB"},
		{"t.py", tool(repeat("(", 100_000)), "lint", "limit of 200"},
		{"t.py", tool(repeat("-", 100_000) + "1"), "lint", "limit of 200"},
		{"t.py", tool("a" + repeat(".b", 100_000)), "lint", "limit of 10000 links"},
		{"t.py", "if a: pass\n" + repeat("elif a: pass\n", 100_000), "lint", "limit of 10000 links"},
		{"t.py", "a0 = 'a'\n" + chain("a%[1]d = a%[2]d + a%[2]d\n", 60) + tool("a60"), "lint", "limit of 1 MB"},
		{
			"t.py", "a = 'a' * 1000000\n" + chain("def f%[1]d(q: str = a + '%[2]d'): 'Doc.'\n", 2000), "lint", "limit of 256 MB",
		},
		{"t.py", "T0 = int\n" + doublingHints + "def f(q: T60): 'Doc.'\n", "list", "unresolved"},
		{"t.py", "from agentica import Tool\nclass A(Tool):\n def __init__(self):\n  self.register(self.m60)\n  self.m0()\n" +
			chain(" def m%[2]d(self):\n  self.m%[1]d()\n  self.m%[1]d()\n", 60) + " def m60(self): 'Doc.'\n", "list", "m60"},
		{"t.py", "def f():\n    return 'a' * 40_000_000\n", "run f", "limit is 32 MB"},
		{"toolkit.yaml", manifest + repeat("#", 16*megabyte), "lint", "at most 16 MB"},
		{"mocks/a.yaml", mock(repeat("[", 100_000)), "run f", "limit of 200"},
		{"mocks/a.yaml", mock(aliases), "run f", "limit of 64 MB"},
		{"tests/a.cases.yaml", "- {name: a, tool: f, args: " + aliases + "}\n", "test", "limit of 64 MB"},
		{"mocks/a.yaml", mock("[" + repeat("1,", 8_000_000) + "]"), "run f", "limit of 2000000 values"},
		{"mocks/a.yaml", mock("[" + repeat("1,", 1_990_000) + "]"), "run f", "mocked: nothing"},
		{"mocks/a.yaml", mock("'" + repeat("1,", 8_000_000) + "'"), "run f", "mocked: nothing"},
		{"mocks/a.yaml", mock(deepAndWide + ", json_style: indent-4"), "run f", "limit of 64 MB"},
		{"mocks/a.yaml", manyAnswers + repeat("- *m\n", 3000), "run f", "limit of 256 MB"},
		{"tests/a.cases.yaml", matching("[" + repeat("'a{1000}',", 100_000) + "]"), "test", "limit of 256 MB"},
		{"tests/a.cases.yaml", matching(repeat("(a)", megabyte)), "test", "limit of 16 KB"},
		{"tests/f.cases.yaml", "- {tool: f, x-a: [" + repeat("1,", megabyte) + "]}", "run f --save a", "limit of 1000000"},
		{"t.py", chain("def f%[1]d(a%[2]d): 0\n", 100_000), "lint", "limit of 4500000 tokens"},
		{"a.json", `{"q": [` + repeat(`{"":1},`, 2*megabyte) + "1]}", "run f --args @a.json", "limit of 2000000 values"},
		{"a.json", "[" + repeat("{},", 4*megabyte) + "1]", "lint a.json", "limit of 1000000 values"},
		{"a.json", "[" + repeat(`{"name":"a"},`, 300_000) + "1]", "lint a.json", "limit of 50000 tools"},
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
		{"t.py", tool("''"), "run --args @/dev/zero f", "limit of 16 MB"},
	} {
		files := fstest.MapFS{"toolkit.yaml": {Data: []byte(manifest)}, "t.py": {Data: []byte(tool("''"))}}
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
