package mcpclient

import (
	"maps"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"testing"
)

func TestAConfigNamesATarget(t *testing.T) {
	t.Setenv("PORT_OF_TEST", "81")
	file := filepath.Join(t.TempDir(), "mcp.json")
	for _, test := range []struct{ servers, name, want string }{
		{`"a": {"command": "run", "args": ["-p", 80], "env": {"K": true}}`, "", "run -p 80 K=true"},
		{`"a": {"url": "http://h.test:${PORT_OF_TEST}/${UNSET_IN_TEST:-mcp}"}`, "", "http://h.test:81/mcp"},
		{`"a": {"command": "a", "disabled": true}, "b": {"command": "b"}`, "", "b"},
		{`"a": {"command": "a"}, "b": {"command": "b"}`, "b", "b"},
		{`"a": {"command": "a"}, "b": {"command": "b"}`, "", "has several servers: a, b"},
		{`"a": {"command": "a"}`, "c", `has no server "c"`},
		{`"a": {"command": "${UNSET_IN_TEST}"}`, "", "${UNSET_IN_TEST} has no value"},
		{`"a": {"command": "a", "args": "b"}`, "", "args cannot be a JSON string"},
		{`"a": {}`, "", "neither a command nor a url"},
	} {
		if err := os.WriteFile(file, []byte(`{"mcpServers": {`+test.servers+`}}`), 0o600); err != nil {
			t.Fatal(err)
		}
		target, err := Parse(file, test.name, nil)
		got := target.URL + strings.Join(target.Command, " ")
		for name, value := range target.Env {
			got += " " + name + "=" + value
		}
		if err == nil && got != test.want || err != nil && !strings.Contains(err.Error(), test.want) {
			t.Errorf("%s: %q, %v", test.servers, got, err)
		}
	}
}

// describe reads a config that is saved at a place under a folder, which it calls TOP and makes the home folder.
func describe(t *testing.T, place, text string, set map[string]string) string {
	top := t.TempDir()
	t.Setenv("HOME", top)
	t.Setenv("USERPROFILE", top)
	t.Chdir(top)
	if err := os.MkdirAll(filepath.Dir(place), 0o700); err != nil {
		t.Fatal(err)
	}
	if err := os.WriteFile(place, []byte(text), 0o600); err != nil {
		t.Fatal(err)
	}
	target, err := Parse(place, "", set)
	if err != nil {
		return err.Error()
	}
	parts := slices.Concat(target.Command, target.Headers["Authorization"], []string{target.URL})
	if target.Folder != "" {
		parts = append(parts, "in", target.Folder)
	}
	for _, name := range slices.Sorted(maps.Keys(target.Env)) {
		parts = append(parts, name+"="+target.Env[name])
	}
	for _, name := range target.Unset {
		parts = append(parts, "-"+name)
	}
	for _, name := range target.Unused {
		parts = append(parts, "unused:"+name)
	}
	described := target.Hide(strings.Join(strings.Fields(strings.Join(append(parts, target.Notes...), " ")), " "))
	return filepath.ToSlash(strings.ReplaceAll(described, top, "TOP"))
}

func TestAServerStartsWhereItsClientWouldStartIt(t *testing.T) {
	const plain, relative = `{"a": {"command": "${workspaceFolder}"}}`, `{"a": {"command": "x", "cwd": "sub"}}`
	for _, test := range []struct{ place, text, want string }{
		{"p/.vscode/mcp.json", `{"servers": ` + plain + `}`, "TOP/p in TOP/p"},
		{"p/.vscode/mcp.json", `{"servers": ` + relative + `}`, "x in TOP/p/sub"},
		{"p/.vscode/mcp.json", `{"servers": {"a": {"command": "~/x", "args": ["~", "~a"], "cwd": "~/b"}}}`,
			"TOP/x TOP ~a in TOP/b"},
		{"p/.vscode/settings.json", `{"settings": 1, "mcp": {"servers": ` + relative + `}}`, "x in TOP/p/sub"},
		{"p/.devcontainer/py/devcontainer.json", `{"customizations": {"vscode": {"mcp": {"servers": ` + plain + `}}}}`,
			"TOP/p in TOP/p"},
		{"p/all.code-workspace", `{"folders": [{"path": "one"}, {"path": "../two", "name": "api"}], "settings": {"mcp":
			{"servers": {"a": {"command": "${workspaceFolder:api}", "args": ["${workspaceFolder:one}"]}}}}}`,
			"TOP/two TOP/p/one in TOP/p/one"},
		{"Code/User/mcp.json", `{"servers": ` + relative + `}`, "x in TOP/sub"},
		{"Code/User/profiles/1a/mcp.json", `{"servers": ` + plain + `}`, "TOP in TOP"},
		{".p/.mcp.json", `{"mcpServers": {"a": {"command": "${CLAUDE_PROJECT_DIR:-.}"}}}`, "TOP/.p in TOP/.p"},
		{"p/.cursor/mcp.json", `{"mcpServers": ` + plain + `}`, "TOP/p"},
		{"p/servers.json", `{"mcpServers": ` + relative + `}`, "x in TOP/p/sub"},
	} {
		if got := describe(t, test.place, test.text, nil); got != test.want {
			t.Errorf("%s: got %q, want %q", test.place, got, test.want)
		}
	}
}

func TestAnEntryIsReadAsVSCodeReadsIt(t *testing.T) {
	t.Setenv("PATH", "ours")
	t.Setenv("REGION", "eu")
	const inputs = `"inputs": [{"id": "db-login", "description": "Your login", "password": true},
		{"id": "port", "type": "pickString", "default": "81"}]`
	for _, test := range []struct{ entry, set, want string }{
		{`"args": ["http://a.test/*b*/", /* "c", */ "d\\",], // "args": []` + "\n", "", `http://a.test/*b*/ d\ in TOP/p`},
		{`"args": ["a${/}b${pathSeparator}${workspaceFolderBasename}", "${userHome}"]`, "", "a/b/p TOP in TOP/p"},
		{`"env": {"A": null, "B": 80, "PATH": "more"}`, "",
			"in TOP/p B=80 PATH=ours" + string(os.PathListSeparator) + "more -A"},
		{`"args": ["<${env:REGION}${env:ABSENT}>"]`, "",
			"<eu> in TOP/p ${env:ABSENT} is not set, and so is empty, as in VS Code; give it with --set ABSENT=VALUE"},
		{`"args": ["${ABSENT}", "${a%b}"]`, "",
			"${ABSENT} ${a%b} in TOP/p ${ABSENT} has no value, and so is left as it is; give it with --set ABSENT=VALUE"},
		{`"args": ["${input:port}", "${input:REGION}"]`, "", "81 eu in TOP/p"},
		{`"args": ["${input:port}", "${env:REGION}"]`, "REGION=${/}", "81 ${/} in TOP/p REGION=${/}"},
		{`"args": ["${input:db-login}"]`, "db-login=what-was-typed", "*** in TOP/p db-login=***"},
		{`"args": ["${input:db-login}"]`, "", `p/.vscode/mcp.json: in the server "a", ` +
			"${input:db-login} (Your login) has no value\nGive it with --set db-login=VALUE."},
		{`"args": ["${config:python.path}"]`, "", `p/.vscode/mcp.json: in the server "a", ` +
			"${config:python.path} has no value\nGive it with --set python.path=VALUE."},
		{`"env": {"LOGIN": "${input:db-login}"}`, "LOGIN=me", "in TOP/p LOGIN=me"},
		{`"env": {"A": null}`, "A=1", "in TOP/p A=1"},
		{`"env": {"A": "<${env:A}>"}`, "A=1", "in TOP/p A=<1>"},
		{`"url": "http://h.test/${input:port}", "headers": {"Authorization": null}`, "port=82", "http://h.test/82"},
		{`"url": "http://h.test/"`, "port=82", "http://h.test/ unused:port"},
	} {
		set := map[string]string{}
		if key, value, isGiven := strings.Cut(test.set, "="); isGiven {
			set[key] = value
		}
		text := `// It's "ours.` + "\n{" + inputs + `, "servers": {"a": {"command": "x", ` + test.entry + `},},} // end`
		got := strings.TrimPrefix(describe(t, "p/.vscode/mcp.json", text, set), "x ")
		if got != filepath.ToSlash(test.want) {
			t.Errorf("%s: got %q, want %q", test.entry, got, test.want)
		}
	}
}
