package runner_test

import (
	"os"
	"path/filepath"
	"strings"
	"testing"

	"github.com/rogpeppe/go-internal/txtar"

	"toolkit/discover"
	"toolkit/internal/exec"
	"toolkit/internal/testing/testenv"
	"toolkit/internal/tool/toolname"
	"toolkit/runner"
)

// kit is a toolkit on disk, whose tools are in tools.py. What is in ../site-packages counts as installed.
type kit struct {
	*testing.T
	*discover.Tree
	options runner.Options
}

func newKit(t *testing.T, files string) *kit {
	t.Helper()
	folder := t.TempDir()
	t.Setenv("TOOLKIT_HOME", testenv.Home(t))
	t.Setenv("PYTHONPATH", filepath.Join(folder, "site-packages"))
	k := &kit{T: t, options: runner.Options{Root: filepath.Join(folder, "kit"), Python: testenv.Python(t)}}
	for _, file := range txtar.Parse([]byte(files)).Files {
		k.write(file.Name, string(file.Data))
	}
	k.reload()
	return k
}

func (k *kit) check(err error) {
	k.Helper()
	if err != nil {
		k.Fatal(err)
	}
}

func (k *kit) write(name, text string) {
	path := filepath.Join(k.options.Root, name)
	k.check(os.MkdirAll(filepath.Dir(path), 0o700))
	k.check(os.WriteFile(path, []byte(text), 0o600))
}

func (k *kit) reload() {
	files, err := filepath.Glob(filepath.Join(k.options.Root, "tools*.py"))
	k.check(err)
	for i := range files {
		files[i] = filepath.Base(files[i])
	}
	k.Tree, err = discover.Load(os.DirFS(k.options.Root), files...)
	k.check(err)
}

func (k *kit) session() *runner.Session {
	var session runner.Session
	session.Use(k.Toolkit, k.options)
	session.UseForks()
	k.Cleanup(session.Close)
	return &session
}

// request reads "TOOL KEY=VALUE...", where a key in capitals is config and any other an argument.
func (k *kit) request(line string) exec.Request {
	k.Helper()
	words := strings.Fields(line)
	tool, err := toolname.Find(k.Tools, words[0])
	k.check(err)
	request := exec.Request{Tool: tool, Arguments: map[string]any{}, Config: map[string]*string{}, Test: true}
	for _, word := range words[1:] {
		if key, value, _ := strings.Cut(word, "="); key == strings.ToUpper(key) {
			request.Config[key] = &value
		} else {
			request.Arguments[key] = value
		}
	}
	return request
}

// call gives the result's text, or the kind and message of its failure.
func (k *kit) call(executor exec.Executor, line string) string {
	k.Helper()
	result, err := executor.Call(k.Context(), k.request(line))
	k.check(err)
	if !result.OK {
		return result.Error.Kind + ": " + result.Error.Message
	}
	return result.Text + result.Logs
}
