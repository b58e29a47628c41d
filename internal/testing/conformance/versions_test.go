package conformance

import (
	"encoding/json"
	"os"
	"path/filepath"
	"reflect"
	"strings"
	"testing"
	"testing/fstest"

	"toolkit/discover"
)

// mcpVersion is an environment. Its first package is the one that the server is written with.
type mcpVersion struct {
	packages string
	// isEdge marks the oldest or newest of a major version. The others are those that began to send something new.
	isEdge bool
}

var mcpVersions = []mcpVersion{
	{"fastmcp==2.3.0 mcp==1.8.0 pydantic==2.11.4", true},
	{"fastmcp==2.3.4 mcp==1.8.1 pydantic==2.11.4", false},
	{"fastmcp==2.9.0 mcp==1.9.4 pydantic==2.11.7", false},
	{"fastmcp==2.11.0 mcp==1.12.3 pydantic==2.11.7", false},
	{"fastmcp==2.12.4 mcp==1.15.0 pydantic==2.11.7", false},
	{"fastmcp==2.14.7 mcp==1.30.0 pydantic==2.14.4", true},
	{"fastmcp==3.0.0 mcp==1.26.0 pydantic==2.12.5", true},
	{"fastmcp==3.4.17 mcp==1.30.0 pydantic==2.14.4", true},
	{"fastmcp==4.0.0 mcp==2.0.0 pydantic==2.13.5", true},
	{"fastmcp==4.1.0 mcp==2.3.0 pydantic==2.14.4", false},
	{"fastmcp==4.1.7 mcp==2.3.0 pydantic==2.14.4", false},
	{"fastmcp==4.2.11 mcp==2.4.1 pydantic==2.14.4", true},
	{"mcp==1.2.0 pydantic==2.10.4", true},
	{"mcp==1.30.0 fastmcp==3.4.17 pydantic==2.14.4", true},
	{"mcp==2.0.0 fastmcp==4.0.0 pydantic==2.13.5", true},
	{"mcp==2.4.1 fastmcp==4.2.11 pydantic==2.14.4", true},
}

// name is as in "mcp-1.2.0".
func (v mcpVersion) name() string {
	return strings.Replace(strings.Fields(v.packages)[0], "==", "-", 1)
}

func (v mcpVersion) answersFile() string {
	return filepath.Join("testdata", "mcp_versions", "answers", v.name()+".json")
}

// module is the one that has the server's class.
func (v mcpVersion) module() (name, class string) {
	switch {
	case strings.HasPrefix(v.packages, "mcp==1."):
		return "mcp.server.fastmcp", "FastMCP"
	case strings.HasPrefix(v.packages, "mcp=="):
		return "mcp.server.mcpserver", "MCPServer"
	}
	return "fastmcp", "FastMCP"
}

// toolkit is the sample server, written for this version and pinned to it.
func (v mcpVersion) toolkit(t *testing.T) fstest.MapFS {
	t.Helper()
	server, err := os.ReadFile(filepath.Join("testdata", "mcp_versions", "server.py"))
	if err != nil {
		t.Fatal(err)
	}
	module, class := v.module()
	text := strings.NewReplacer("from fastmcp", "from "+module, "FastMCP", class).Replace(string(server))
	return fstest.MapFS{
		"server.py":        {Data: []byte(text)},
		"requirements.txt": {Data: []byte(strings.ReplaceAll(v.packages, " ", "\n"))},
	}
}

func TestReadingMatchesWhatEachVersionAnswered(t *testing.T) {
	for _, version := range mcpVersions {
		tree, err := discover.Load(version.toolkit(t))
		if err != nil {
			t.Fatal(err)
		}
		answers := readJSON[[]any](t, version.answersFile())
		if len(answers) != len(tree.Code.Tools) {
			t.Fatalf("%s has %d tools, and %d are listed", version.name(), len(answers), len(tree.Code.Tools))
		}
		for i, tool := range tree.Code.Tools {
			sent := tool.Send()
			text, _ := json.Marshal(map[string]any{
				"name": sent.Name, "description": sent.Description, "parameters": sent.Schema,
			})
			var got any
			if err := json.Unmarshal(text, &got); err != nil || !reflect.DeepEqual(got, answers[i]) {
				t.Errorf("%s:\n got %v\nwant %v", version.name(), got, answers[i])
			}
		}
	}
}
