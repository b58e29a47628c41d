package mcp

import (
	"fmt"
	"maps"
	"strings"
	"testing"

	"toolkit/internal/testing/readertest"
	"toolkit/spec"
)

type files = map[string]string

const tidesServer = `
from fastmcp import FastMCP
mcp = FastMCP("tides")
@mcp.tool
def next_tide(): "Give the next tide."
`

// entryOf summarises the entry point of the first tool in a tree with src/tides/server.py.
func entryOf(t *testing.T, others files, settings spec.ServerSettings) string {
	t.Helper()
	tree := files{"src/tides/__init__.py": "", "src/tides/server.py": tidesServer}
	maps.Copy(tree, others)
	source := readertest.Source(t, tree)
	source.Server = settings
	entry, _ := Framework.Discover(source)[0].Recipe.Get("entry").(spec.Object)
	if entry == nil || entry.Text("problem") != "" {
		return entry.Text("problem")
	}
	summary := fmt.Sprintf("%s %s:%s %v",
		entry.Text("title"), entry.Text("file"), entry.Text("function"), entry.Get("args"))
	if entry.Get("needed") == true {
		summary += " needed"
	}
	return summary
}

func TestEntryPointsAreFoundWhereProjectsDeclareThem(t *testing.T) {
	const cli = "from .server import mcp\ndef start():\n    mcp.run()\n"
	const want = "tides src/tides/cli.py:start []"
	for name, text := range (files{
		"pyproject.toml":     "\ufeff[project.scripts]\r\ntides = 'tides.cli:start'\r\n",
		"src/pyproject.toml": "[tool.poetry.scripts]\ntides = {reference = 'tides.cli:start', type = 'console'}",
		"setup.cfg":          "[options.entry_points]\nconsole_scripts =\n    tides = tides.cli:start [extra]",
		"setup.py":           "setup(entry_points={'console_scripts': ['tides=tides.cli:start']})",
	}) {
		if got := entryOf(t, files{name: text, "src/tides/cli.py": cli}, spec.ServerSettings{}); got != want {
			t.Errorf("%s: got %q", name, got)
		}
	}
}

func TestOnlyAnEntryPointThatStartsTheServerIsChosen(t *testing.T) {
	const imports, guard = "from tides.server import mcp\n", "if __name__ == '__main__':\n    "
	const script = "[project.scripts]\ntides = 'tides.cli:app'\n"
	for want, trees := range map[string][]files{
		"": {
			{"migrate.py": imports + "import asyncio, subprocess\n" + guard + "asyncio.run(go()); subprocess.run(['x'])"},
			{"main.py": imports + "import flask\napp = flask.Flask('x')\n" + guard + "app.run()"},
			{"main.py": imports + "import uvicorn\n" + guard + "uvicorn.run(admin)"},
			{"main.py": imports + "import fastmcp\nother = fastmcp.FastMCP()\n" + guard + "other.run()"},
			{"test_server.py": imports + guard + "mcp.run()"},
			{"main.py": imports + "class Job:\n  def run(self): mcp.run()\n  def sync(self): pass\n" + guard + "Job().sync()"},
		},
		"tides src/tides/cli.py:serve []": {{
			"pyproject.toml":   "[project.scripts]\na-migrate = 'tides.cli:migrate'\ntides = 'tides.cli:serve'",
			"src/tides/cli.py": "def migrate(): pass\ndef serve():\n    from .server import mcp\n    mcp.run()",
		}},
		"tides src/tides/__init__.py:main []": {{
			"pyproject.toml":        "[project.scripts]\ntides = 'tides:main'",
			"src/tides/__init__.py": "from tides import server\ndef main(): server.start()",
			"src/tides/server.py":   tidesServer + "def start(): mcp.run()",
		}},
		"tides src/tides/server.py:mcp.run []": {{"pyproject.toml": "[project.scripts]\ntides = 'tides.server:mcp.run'"}},
		"fastmcp.json src/tides/server.py:mcp []": {
			{"fastmcp.json": `{"source": {"path": "src/tides/server.py"}}`, "main.py": imports + guard + "mcp.run()"},
		},
		"src/tides/__main__.py src/tides/__main__.py: []": {{"src/tides/__main__.py": imports + "mcp.run()"}},
		"main.py main.py: []": {
			{"main.py": imports + guard + "mcp.run()", "examples/a.py": imports + guard + "mcp.run()"},
			{"main.py": "import uvicorn\n" + guard + "uvicorn.run('web:app')", "web.py": imports + "app = mcp.http_app()"},
		},
		"main.py main.py: [] needed": {
			{"main.py": imports + guard + "mcp.add_middleware(x); mcp.run()"},
			{"main.py": imports + "import companylib\n" + guard + "companylib.harden(mcp); mcp.run()"},
			{"main.py": imports + "from tides import server\n" + guard + "server.client = connect(); mcp.run()"},
		},
		"tides src/tides/cli.py:app []": {{"pyproject.toml": script,
			"src/tides/cli.py": imports + "import typer\napp = typer.Typer()\n@app.command()\ndef up(): mcp.run()"}},
		"tides src/tides/cli.py:app [stdio]": {{"pyproject.toml": script, "src/tides/cli.py": imports +
			"import typer\napp = typer.Typer()\n@app.command()\ndef sse(): mcp.run('sse')\n" +
			"@app.command()\ndef stdio(): mcp.run()"}},
		"tides src/tides/cli.py:app [go-live]": {{"pyproject.toml": script, "src/tides/cli.py": imports +
			"import click\n@click.group()\ndef app(): pass\n@app.command()\ndef run(): pass\n" +
			"@app.command()\ndef go_live(): mcp.run()"}},
		"tides src/tides/cli.py:app [serve]": {{"pyproject.toml": script, "src/tides/cli.py": imports +
			"def app():\n    commands.add_parser('wipe'); commands.add_parser('serve'); mcp.run()"}},
	} {
		for _, tree := range trees {
			if got := entryOf(t, tree, spec.ServerSettings{}); got != want {
				t.Errorf("%v:\n got %q\nwant %q", tree, got, want)
			}
		}
	}
}

func TestAServerWithAGuardIsStartedByAScriptOnlyIfThatLoadsIt(t *testing.T) {
	const byScript, byGuard = "tides src/tides/cli.py:app []", "src/tides/server.py src/tides/server.py: []"
	for cli, want := range map[string]string{
		"def app():\n    from .server import mcp\n    mcp.run()":                                         byScript,
		"import importlib\ndef app():\n    mcp = importlib.import_module('tides.server').mcp; mcp.run()": byScript,
		"def app(): mcp.run('server.py')":                                                                byGuard,
	} {
		tree := files{
			"pyproject.toml": "[project.scripts]\ntides = 'tides.cli:app'", "src/tides/cli.py": cli,
			"src/tides/server.py": tidesServer + "if __name__ == '__main__':\n    mcp.run()",
		}
		if got := entryOf(t, tree, spec.ServerSettings{}); got != want {
			t.Errorf("%s:\n got %q\nwant %q", cli, got, want)
		}
	}
}

func TestTheManifestSettlesTheEntryPoint(t *testing.T) {
	tree := files{"boot.py": "def go(): start_by_magic()"}
	got := entryOf(t, tree, spec.ServerSettings{Entry: "boot.py:go", Args: []string{"--port", "1"}})
	if got != "boot.py:go boot.py:go [--port 1] needed" {
		t.Errorf("got %q", got)
	}
	for want, settings := range map[string]spec.ServerSettings{
		`server.entry in toolkit.yaml is "boot.py:gone"`: {Entry: "boot.py:gone"},
		"has server.args, but no entry point":            {Args: []string{"x"}},
	} {
		if got := entryOf(t, tree, settings); !strings.Contains(got, want) {
			t.Errorf("got %q, want %q", got, want)
		}
	}
}
