package cmd

import (
	"os"
	"testing"

	"toolkit/internal/app/workspace"
)

func TestTheFileThatStartsAServerStandsForItsToolsAlone(t *testing.T) {
	t.Chdir(t.TempDir())
	for name, source := range map[string]string{
		"app.py":  "from fastmcp import FastMCP\nserver = FastMCP()\n@server.tool\ndef add(first: int): ...\n",
		"main.py": "from app import server\ndef main():\n    server.run()\nif __name__ == '__main__':\n    main()\n",
	} {
		if err := os.WriteFile(name, []byte(source), 0o600); err != nil {
			t.Fatal(err)
		}
	}
	w, err := workspace.OpenNamed("main.py")
	if err != nil {
		t.Fatal(err)
	}
	if tools := servedTools(w); len(tools) != 1 || tools[0].Name != "add" {
		t.Errorf("%d tools are served: %v", len(tools), tools)
	}
}

func TestAServerWithNoToolsIsStartedByItsEntryPoint(t *testing.T) {
	t.Chdir(t.TempDir())
	source := "from fastmcp import FastMCP\nserver = FastMCP()\n@server.prompt\ndef greet(): ...\n" +
		"if __name__ == '__main__':\n    server.run()\n"
	if err := os.WriteFile("server.py", []byte(source), 0o600); err != nil {
		t.Fatal(err)
	}
	for _, name := range []string{"", "server.py"} {
		w, err := workspace.OpenNamed(name)
		if err != nil {
			t.Fatal(err)
		}
		if standIn, err := serverWithNoTools(w); err != nil || standIn == nil || standIn.Recipe.Get("entry") == nil {
			t.Errorf("%q gives %v, %v", name, standIn, err)
		}
	}
}
