package superagi

import (
	"slices"
	"testing"

	"toolkit/internal/testing/readertest"
)

const classes = `
from typing import Type
from pydantic import BaseModel, Field
from superagi.tools.base_tool import BaseTool, BaseToolkit, ToolConfiguration
class Input(BaseModel):
    port: str = Field(..., description="A port.")
class Tide(BaseTool):
    name = "Tide"
    description = "The next tide."
    args_schema: Type[Input] = Input
    def _execute(self, port): pass
class Moon(BaseTool):
    name = "Moon"
    description = "The moon."
    def _execute(self): pass
class Kit(BaseToolkit):
    def get_env_keys(self):
        return [ToolConfiguration(key="KEY", is_required=True)]
    def get_tools(self):
`

func TestToolsAndTheirToolkit(t *testing.T) {
	tools := readertest.Read(t, &Framework, classes+"        return [Tide()]")
	readertest.Check(t, tools, `Tide(port) "The next tide."`, `Moon() "The moon."`)
	const want = `1. "Tide": The next tide., args json schema: ` +
		`{"port": {"title": "Port", "description": "A port.", "type": "string"}}`
	if got := tools[0].Send().Prompt; got != want {
		t.Errorf("the prompt has %s", got)
	}
	if keys := tools[0].Declares; len(keys) != 1 || keys[0].Name != "KEY" || !keys[0].Required {
		t.Errorf("the toolkit declares %+v", keys)
	}
}

func TestToolIsUnofferedOnlyIfTheListIsWhole(t *testing.T) {
	for body, want := range map[string]bool{
		"return [Tide()]  # yield no more": true, "yield(Tide())": false, "return find_tools()": false,
	} {
		if got := readertest.Read(t, &Framework, classes+"        "+body)[1].Unoffered; got != want {
			t.Errorf("%s: got %v", body, got)
		}
	}
}

func TestScanStartsWhereTheToolkitIsImported(t *testing.T) {
	for root, want := range map[string]string{"from sea.kit import Kit as Tides": ".", "class Kit: pass": "sea"} {
		source := readertest.Source(t, map[string]string{"main.py": root, "sea/kit.py": classes + "        return []"})
		if got := Framework.Scanned(source, Framework.Discover(source)[0].Tool); !slices.Equal(got, []string{want}) {
			t.Errorf("%s: got %v", root, got)
		}
	}
}

func TestAToolIsConditionalIfItsToolkitSaysSo(t *testing.T) {
	readertest.CheckMarked(t, &Framework, `
import os
from superagi.tools.base_tool import BaseTool, BaseToolkit
class Send(BaseTool):
    name: str = "send"
    def _execute(self): ...
class Kit(BaseToolkit):
    def get_tools(self):
        return [Send()] if os.getenv("WRITES") else []
`, "send if WRITES is set")
}
