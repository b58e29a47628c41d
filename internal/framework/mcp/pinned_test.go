package mcp

import (
	"strings"
	"testing"

	"toolkit/internal/framework"
	"toolkit/internal/testing/readertest"
)

func readPinned(t *testing.T, requirements, text string) framework.Tool {
	t.Helper()
	return Framework.Discover(readertest.Source(t, map[string]string{"a.py": text, "requirements.txt": requirements}))[0]
}

func TestTheVersionThatIsAssumed(t *testing.T) {
	const fast, sdk = "fastmcp import FastMCP", "mcp.server.fastmcp import FastMCP"
	for _, c := range []struct{ imported, requirements, want, description string }{
		{fast, "fastmcp", "the newest fastmcp, since no version is pinned", "Tide."},
		{fast, "fastmcp>=2.13,<3", "the newest fastmcp>=2.13,<3, from requirements.txt", "Tide.\n\nReturns:\n    A time."},
		{fast, "fastmcp>=2\nmcp<2", "the newest fastmcp<4, as the version of mcp in requirements.txt demands",
			"Tide.\n\nReturns:\n    A time."},
		{sdk, "mcp>=1.2", "the newest mcp<2, which has mcp.server.fastmcp", "Tide.\n\n Returns:\n     A time."},
	} {
		sent := readPinned(t, c.requirements,
			"from "+c.imported+"\ns = FastMCP()\n@s.tool()\ndef tide():\n '''Tide.\n\n Returns:\n     A time.'''").Send()
		if sent.Version != c.want || sent.Description != c.description {
			t.Errorf("%q: got %s, %q", c.requirements, sent.Version, sent.Description)
		}
	}
}

func TestEachVersionNamesAMountedTool(t *testing.T) {
	for _, c := range []struct{ version, arguments, want string }{
		{"2.3.5", `"sea", s, tool_separator="."`, "sea.tide"},
		{"2.4.0", `"sea", s, tool_separator="."`, "sea_tide"},
		{"2.14.7", `s, "sea", tool_names={"tide": "flood"}`, "flood"},
		{"3.0.0", `s, "sea", tool_names={"tide": "flood"}`, "sea_flood"},
		{"3.0.0", `s, "sea", tool_names={"other": "flood"}`, "sea_tide"},
	} {
		tool := readPinned(t, "fastmcp=="+c.version, "from fastmcp import FastMCP\ns = FastMCP()\napp = FastMCP()\n"+
			"@s.tool()\ndef tide(): pass\napp.mount("+c.arguments+")")
		if tool.ModelName != c.want {
			t.Errorf("%s with %s: got %s", c.version, c.arguments, tool.ModelName)
		}
	}
}

func TestWhatAnOldVersionLeavesUnsureIsSaid(t *testing.T) {
	for _, c := range []struct{ module, requirements, want string }{
		{"fastmcp", "fastmcp==2.2.0", "the oldest that toolkit knows"},
		{"fastmcp", "-r missing.txt", "cannot be read"},
		{"mcp.server.fastmcp", "mcp==1.13.1", "write ctx: Context"},
	} {
		remarks := readPinned(t, c.requirements, "from "+c.module+" import Context, FastMCP\ns = FastMCP()\n"+
			"@s.tool()\ndef tide(ctx: Context | None = None): pass").Remarks
		if len(remarks) != 1 || !strings.Contains(remarks[0].Message, c.want) {
			t.Errorf("%s: got %v", c.requirements, remarks)
		}
	}
}
