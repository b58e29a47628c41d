// Package scripts runs txtar scripts, and adds commands to those of github.com/rogpeppe/go-internal/testscript.
package scripts

import (
	"bytes"
	"encoding/json"
	"os"
	"os/exec"
	"path/filepath"
	"slices"
	"strconv"
	"strings"
	"testing"

	"github.com/rogpeppe/go-internal/testscript"

	"toolkit/internal/testing/testenv"
)

// Run runs the scripts in a folder against the real binary, with further variables as NAME=VALUE.
func Run(t *testing.T, folder string, variables ...string) {
	testscript.Run(t, Params(folder, testenv.Binary(t), variables...))
}

// Params returns the settings that Run uses, for a test that changes them.
func Params(folder, binary string, variables ...string) testscript.Params {
	return testscript.Params{
		Dir: folder,
		Setup: func(env *testscript.Env) error {
			t := env.T().(testing.TB)
			env.Values["test"] = t
			clean := testenv.CleanEnvironment(t, binary, filepath.Join(env.WorkDir, ".home"))
			env.Vars = slices.Concat(env.Vars, clean, variables)
			return nil
		},
		Cmds: map[string]func(*testscript.TestScript, bool, []string){
			"needs": needs, "slow": slow, "only": onlyPrograms, "json": jsonField, "put": put, "swap": swap,
			"exits": exits, "await": awaitFile, "gone": gone, "listening": listening,
			"serve": weatherServer, "service": recordingServer, "gitserver": gitServer, "model": modelServer,
			"sshd": sshServer,
		},
	}
}

// needs NAME... skips the script unless Python has each module. A name such as "exec:uv" is a program.
func needs(ts *testscript.TestScript, _ bool, names []string) {
	t := ts.Value("test").(testing.TB)
	for _, name := range names {
		program, isProgram := strings.CutPrefix(name, "exec:")
		if !isProgram {
			testenv.NeedModules(t, name)
		} else if _, err := exec.LookPath(program); err != nil {
			testenv.Skip(t, "this needs the program "+program)
		}
	}
}

// slow skips the script unless TOOLKIT_TEST_ALL is set.
func slow(ts *testscript.TestScript, _ bool, _ []string) { testenv.Slow(ts.Value("test").(testing.TB)) }

// only PROGRAM... leaves nothing on PATH but toolkit and those programs.
func onlyPrograms(ts *testscript.TestScript, _ bool, names []string) {
	folder, err := os.MkdirTemp(ts.Getenv("HOME"), "bin")
	ts.Check(err)
	for _, name := range names {
		target := ts.Getenv("PYTHON")
		if name != "python3" {
			target, err = exec.LookPath(name)
			ts.Check(err)
		}
		ts.Check(os.Symlink(target, filepath.Join(folder, name)))
	}
	ts.Setenv("PATH", filepath.SplitList(ts.Getenv("PATH"))[0]+string(os.PathListSeparator)+folder)
}

// json PATH WANT compares a field of standard output, which must be one JSON document. A list also has a "length".
func jsonField(ts *testscript.TestScript, _ bool, args []string) {
	decode := func(text string) (value any) {
		decoder := json.NewDecoder(strings.NewReader(text))
		decoder.UseNumber()
		ts.Check(decoder.Decode(&value))
		if decoder.More() {
			ts.Fatalf("more than one JSON document")
		}
		return value
	}
	value := decode(ts.ReadFile("stdout"))
	for step := range strings.SplitSeq(args[0], ".") {
		list, _ := value.([]any)
		object, _ := value.(map[string]any)
		index, err := strconv.Atoi(step)
		switch field, present := object[step]; {
		case present:
			value = field
		case list != nil && step == "length":
			value = len(list)
		case err == nil && index < len(list):
			value = list[index]
		default:
			ts.Fatalf("there is no %s in %s", step, args[0])
		}
	}
	got, _ := json.Marshal(value)
	if want, _ := json.Marshal(decode(args[1])); !bytes.Equal(got, want) {
		ts.Fatalf("%s is %s, want %s", args[0], got, want)
	}
}

// put FILE WORD... writes one line.
func put(ts *testscript.TestScript, _ bool, args []string) {
	ts.Check(os.WriteFile(ts.MkAbs(args[0]), []byte(strings.Join(args[1:], " ")+"\n"), 0o600))
}

// swap FILE OLD NEW edits a file, which must hold the old text.
func swap(ts *testscript.TestScript, _ bool, args []string) {
	text := ts.ReadFile(args[0])
	if !strings.Contains(text, args[1]) {
		ts.Fatalf("%s lacks %q", args[0], args[1])
	}
	ts.Check(os.WriteFile(ts.MkAbs(args[0]), []byte(strings.ReplaceAll(text, args[1], args[2])), 0o600))
}
