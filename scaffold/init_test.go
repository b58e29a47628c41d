package scaffold

import (
	"testing"
	"testing/fstest"

	"toolkit/discover"
)

func TestWithNoToolsTheImportsGiveTheFramework(t *testing.T) {
	for source, want := range map[string]string{
		"import os, crewai":                     "crewai",
		"from  crewai_tools  import X":          "crewai",
		"def f():\n    import langchain_core.x": "langchain",
		"from fastmcp import Client":            "mcp",
		"from superagi.tools import x\ndef (":   "superagi",
		"# import crewai":                       "python",
		"text = 'from crewai import Agent'":     "python",
		"import mcpherson":                      "python",
		"from .crewai import x":                 "python",
		"from app.models import User":           "python",
	} {
		tree, err := discover.Load(fstest.MapFS{"code.py": {Data: []byte(source + "\n")}})
		if err != nil {
			t.Fatal(err)
		}
		if got := frameworkOf(tree).Name; got != want {
			t.Errorf("%q: got %s, want %s", source, got, want)
		}
	}
}
