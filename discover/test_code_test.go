package discover

import (
	"testing"
	"testing/fstest"
)

func TestFixturesAreNoTools(t *testing.T) {
	const server = "from fastmcp import FastMCP\nmcp = FastMCP()\n@mcp.tool\ndef parrot(): ...\n"
	const test = "def test_it(): assert True\n"
	for _, c := range []struct {
		files  map[string]string
		listed bool
	}{
		{map[string]string{"tests_integ/fake.py": server}, false},
		{map[string]string{"pkg/integration-tests/servers/fake.py": server}, false},
		{map[string]string{"e2e/fake.py": server}, false},
		{map[string]string{"conftest.py": server}, false},
		{map[string]string{"test_client.py": server + test}, false},
		{map[string]string{"api_tests/fake.py": server, "api_tests/test_api.py": test}, false},
		{map[string]string{"lab_tests/server.py": server}, true},
		{map[string]string{"testing/server.py": server}, true},
		{map[string]string{"test_server.py": server}, true},
		{map[string]string{"test_runner.py": server + "import pytest\ndef test_file(path) -> str: ...\n"}, true},
		{map[string]string{"test_data/server.py": server, "main.py": "import test_data.server"}, true},
		{map[string]string{"e2e/fake.py": server, "toolkit.yaml": "format: 1\nname: a\ntools: [e2e/fake.py]"}, true},
	} {
		files := fstest.MapFS{}
		for name, text := range c.files {
			files[name] = &fstest.MapFile{Data: []byte(text)}
		}
		tree, err := Load(files)
		if err != nil {
			t.Fatal(err)
		}
		if listed := len(tree.Tools) > 0; listed != c.listed {
			t.Errorf("%v: listed is %v", c.files, listed)
		}
	}
}
