package export

import (
	"os"
	"path/filepath"
	"slices"
	"strings"
	"testing"

	"toolkit/internal/data/jsondata"
	"toolkit/spec"
)

const shout = `
def shout(text: str) -> str:
    """Say it loudly."""
    return text.upper()
`

// toolkitWith writes pairs of a path and a text, with a manifest that lists every Python file unless it is one of them.
func toolkitWith(t *testing.T, pairs ...string) (root string) {
	t.Helper()
	root, manifest := t.TempDir(), "format: 1\nname: kit\nversion: 0.1.0\ntools:\n"
	for pair := range slices.Chunk(pairs, 2) {
		if strings.HasSuffix(pair[0], ".py") && !strings.HasSuffix(pair[0], "__init__.py") {
			manifest += "  - " + pair[0] + "\n"
		}
	}
	for pair := range slices.Chunk(append([]string{"toolkit.yaml", manifest}, pairs...), 2) {
		write(t, filepath.Join(root, pair[0]), pair[1])
	}
	return root
}

func TestWriteGivesItsFilesAndNotes(t *testing.T) {
	root := toolkitWith(t, "loud.py", shout+"\ndef wait(self: int) -> int:\n    return self\n")
	files, notes, err := Write(root, "crewai")
	check(t, err)
	want := []string{"kit_crewai/__init__.py", "kit_crewai/_bridge.py", "kit_crewai/tools.py"}
	if !slices.Equal(files, want) {
		t.Errorf("wrote %v", files)
	}
	if len(notes) != 1 || !strings.Contains(notes[0], "wait (loud.py:6) is left out: CrewAI cannot pass a parameter") {
		t.Errorf("the notes are %q", notes)
	}
}

func TestAFileIsReplacedOnlyIfAnExportWroteAllOfIt(t *testing.T) {
	for name, c := range map[string]struct {
		change func(text string) string
		want   State
	}{
		"CRLF":           {func(text string) string { return strings.ReplaceAll(text, "\n", "\r\n") }, Stale},
		"spaces":         {func(text string) string { return strings.ReplaceAll(text, "\n", " \n\n") }, Stale},
		"BOM":            {func(text string) string { return "\uFEFF" + text }, Stale},
		"edited":         {func(text string) string { return text + "# mine\n" }, Edited},
		"adopted":        {unstamped, Foreign},
		"empty":          {func(string) string { return "" }, Foreign},
		"another export": {func(string) string { return stamp("crewai", "") }, Foreign},
	} {
		t.Run(name, func(t *testing.T) {
			root := toolkitWith(t, "loud.py", shout)
			check(t, prepare(t, root, "langchain").Write())
			path := filepath.Join(root, "kit_langchain", "tools.py")
			changed := c.change(read(t, path))
			write(t, path, changed)
			if outdated := prepare(t, root, "langchain").Outdated(); (outdated == nil) != (c.want == Stale) {
				t.Errorf("with no change to the toolkit, outdated is %q", outdated)
			}
			write(t, filepath.Join(root, "loud.py"), strings.ReplaceAll(shout, "shout", "yell"))
			e := prepare(t, root, "langchain")
			err, after := e.Write(), read(t, path)
			isRenewed := err == nil && strings.Contains(after, "_loud.yell") && !strings.Contains(after, "_loud.shout")
			isKept := err != nil && after == changed
			if state := e.Files[2].State; state != c.want || c.want == Stale && !isRenewed || c.want != Stale && !isKept {
				t.Errorf("the file is %s, and writing gives %v", state, err)
			}
		})
	}
}

func TestWhatCannotBeWrappedIsLeftOutWithItsReason(t *testing.T) {
	other := strings.ReplaceAll(shout, "shout", "other")
	for want, files := range map[string][]string{
		"a.py:2 has a tool of the same name":        {"b.py", shout},
		"would hide the library calendar":           {"calendar.py", other},
		"would hide the library agents":             {"agents.py", other},
		"an import statement cannot name my-tool":   {"my-tool.py", other},
		"b.py has a relative import":                {"b.py", "from .a import shout as _shout\n" + other},
		"more/a.py and a.py are both imported as a": {"more/a.py", other},
		"LangChain fills in its run_manager": {
			"b.py", "from langchain_core.tools import tool\n@tool\ndef other(run_manager):\n    'Do it.'\n",
		},
		"written for CrewAI in a form that has no plain function": {
			"b.py", "from crewai.tools import BaseTool\nclass Other(BaseTool):\n    name: str = 'other'\n" +
				"    def _run(self): pass\n",
		},
		"defined inside a function": {
			"b.py", "from strands import tool\ndef _make():\n    @tool\n    def other():\n        'Do it.'\n    return other\n",
		},
		"more than plain values under init": {
			"b.py", "class Other:\n    def __init__(self, client): pass\n    def run(self): pass\n",
			"toolkit.yaml", "format: 1\nname: kit\nversion: 0.1.0\n" +
				"tools: [a.py, {use: 'b.py:Other.run', init: {client: {use: 'a.py:shout'}}}]\n",
		},
	} {
		e := prepare(t, toolkitWith(t, append([]string{"a.py", shout}, files...)...), "openai-agents")
		if len(e.Skipped) != 1 || !strings.Contains(e.Skipped[0].Reason, want) || !slices.Equal(e.Tools, []string{"shout"}) {
			t.Errorf("want %q, and got %v with %q", want, e.Tools, e.skipNotes())
		}
	}
}

func TestLossesAreToldByName(t *testing.T) {
	root := toolkitWith(t, "a.py", `
from typing import Annotated
from pydantic import Field
def getMix(pair: tuple[int, str], tags: set[str], rate: Annotated[float, Field(gt=0)], anything, **more) -> str: ...
`)
	for name, wanted := range map[string][]string{
		"crewai":     {"changes a name before it sends it: getMix as get_mix", "**kwargs: getMix", "repeats: getMix.tags"},
		"langchain":  {"no type for each place: getMix.pair", "as minimum and maximum: getMix.rate"},
		"smolagents": {"any type as a string: getMix.anything"},
		"google-adk": nil,
	} {
		notes := strings.Join(prepare(t, root, name).Notes, "\n")
		isMissing := func(note string) bool { return !strings.Contains(notes, note) }
		if slices.ContainsFunc(wanted, isMissing) || wanted == nil && notes != "" {
			t.Errorf("the notes for %s are:\n%s", name, notes)
		}
	}
}

func TestANullThatCannotBeSentIsToldOf(t *testing.T) {
	root := toolkitWith(t, "a.py", `
from typing import NotRequired, TypedDict
OMIT = object()
class Line(TypedDict):
    note: NotRequired[str | None]
def edit(key: int | None, lines: list[Line], size: int = OMIT, same: int | None = None, most: int | None = 5): ...
`)
	tree := load(t, root)
	for _, c := range []struct{ framework, noted, arguments, want string }{
		{"crewai", "edit.lines, edit.most", `{"key": null, "size": null, "same": null, "lines": [{}]}`, ""},
		{"crewai", "edit.lines, edit.most", `{"lines": [{}, {"note": null}]}`, "the null of lines[].note from"},
		{"smolagents", "edit.most", `{"lines": [{"note": null}]}`, ""},
		{"smolagents", "edit.most", `{"most": null}`, "the null of most from"},
		{"mcp", "", `{"most": null}`, ""},
	} {
		_, noted, _ := strings.Cut(strings.Join(prepare(t, root, c.framework).Notes, "\n"), "never arrives as None: ")
		noted, _, _ = strings.Cut(noted, "\n")
		trial, err := NewTrial(tree, root, c.framework)
		check(t, err)
		arguments, _ := jsondata.Decode([]byte(c.arguments))
		got := trial.CannotSend(tree.Tools[0], arguments.(spec.Object))
		if noted != c.noted || (got == "") != (c.want == "") || !strings.Contains(got, c.want) {
			t.Errorf("%+v: the note names %q, and the reason is %q", c, noted, got)
		}
	}
}

func TestATrialHasAnEditedExportAsItIs(t *testing.T) {
	root := toolkitWith(t, "loud.py", shout)
	check(t, prepare(t, root, "langchain").Write())
	path := filepath.Join(root, "kit_langchain", "tools.py")
	edited := strings.ReplaceAll(read(t, path), "_loud.shout", "_loud.whisper")
	write(t, path, edited)
	trial, err := NewTrial(load(t, root), root, "langchain")
	check(t, err)
	if trial.Files["kit_langchain/tools.py"] != edited || !strings.Contains(strings.Join(trial.Notes, ""), "as it is") {
		t.Errorf("the edit is not tested: %q", trial.Notes)
	}
}

func TestSuperAGIsScanOfTheAuthorsFilesIsWarnedOf(t *testing.T) {
	text := "import os\nKEY = os.environ['KIT_KEY']\n" + shout
	warnings, err := prepare(t, toolkitWith(t, "loud.py", text), "superagi").Warnings()
	if err != nil || len(warnings) != 1 || !strings.Contains(warnings[0], "loud.py:2: KIT_KEY is read") {
		t.Errorf("got %q, %v", warnings, err)
	}
	warnings, err = prepare(t, toolkitWith(t, "kit/__init__.py", "", "kit/loud.py", text), "superagi").Warnings()
	if err != nil || warnings != nil {
		t.Errorf("in a package, got %q, %v", warnings, err)
	}
}

func TestWhatACallWouldMeetInSuperAGIIsWarnedOf(t *testing.T) {
	root := toolkitWith(t, "src/kit/__init__.py", "", "src/kit/loud.py", "from pydantic import RootModel\n"+shout,
		"pyproject.toml", "[project]\nname = 'kit'\ndependencies = ['pydantic']\n")
	warnings, err := prepare(t, root, "superagi").Warnings()
	if err != nil || len(warnings) != 2 || !strings.Contains(warnings[0], "src/kit/loud.py:1: RootModel") ||
		!strings.Contains(warnings[1], "installs only requirements.txt") {
		t.Errorf("got %q, %v", warnings, err)
	}
}

func TestAFolderMayHideNothing(t *testing.T) {
	root := toolkitWith(t, "loud.py", shout)
	for _, folder := range []string{".", "crewai", "crewai_tools", "json", "loud", "loud.py"} {
		if _, err := Prepare(load(t, root), root, "crewai", filepath.Join(root, folder)); err == nil {
			t.Errorf("%s is taken", folder)
		}
	}
	_, err := Prepare(load(t, root), root, "crewai", filepath.Join(root, "exports", "crewai"))
	check(t, err)
}

func TestAnExportUnderAnEarlierNameIsToldOf(t *testing.T) {
	root := toolkitWith(t, "loud.py", shout)
	check(t, prepare(t, root, "superagi").Write())
	manifest := filepath.Join(root, "toolkit.yaml")
	write(t, manifest, strings.Replace(read(t, manifest), "kit", "renamed", 1))
	_, notes, err := Write(root, "superagi")
	if err != nil || len(notes) != 1 || !strings.Contains(notes[0], "kit_superagi_toolkit.py is another export") {
		t.Errorf("got %q, %v", notes, err)
	}
}

func TestSetuptoolsStillFindsOnePackage(t *testing.T) {
	root := toolkitWith(t, "kit/__init__.py", "", "kit/loud.py", shout,
		"pyproject.toml", "[build-system]\nrequires = ['setuptools']\n[project]\nname = 'kit'\n")
	if folder := filepath.Base(prepare(t, root, "mcp").Folder); folder != "_kit_mcp" {
		t.Errorf("the folder is %s", folder)
	}
}

func TestALargeTrialHasAFileForEachTool(t *testing.T) {
	var text strings.Builder
	for i := range mostInOneFile + 1 {
		text.WriteString(strings.ReplaceAll(shout, "shout", "shout"+strings.Repeat("s", i)))
	}
	root := toolkitWith(t, "loud.py", text.String())
	for _, name := range Frameworks() {
		trial, err := NewTrial(load(t, root), root, name)
		check(t, err)
		files := map[string]bool{}
		for tool, wrapper := range trial.Wrappers {
			files[wrapper.File] = true
			if wrapper.Name != tool.Name || !strings.Contains(trial.Files[wrapper.File], "_loud."+tool.Name+",") {
				t.Errorf("%s: %s is called through %s in %s", name, tool.Name, wrapper.Name, wrapper.File)
			}
		}
		if len(files) != mostInOneFile+1 {
			t.Errorf("%s has %d files", name, len(files))
		}
	}
	if entries, _ := os.ReadDir(root); len(entries) != 2 {
		t.Errorf("the toolkit now has %v", entries)
	}
}
