package main

import (
	"compress/gzip"
	"fmt"
	"io"
	"math/rand/v2"
	"os"
	"os/exec"
	"path/filepath"
	"reflect"
	"slices"
	"strconv"
	"strings"
	"syscall"
	"testing"

	"toolkit/internal/exec/resident"
	"toolkit/internal/testing/testenv"
)

// The library notes the process that imports it, which tells a warm run from a cold one.
const (
	residentLibrary = `import os
LEVEL = os.environ.get("LEVEL")
DATA = open(os.path.join(os.path.dirname(__file__), "data.txt")).read()
HAS_FLAG = os.path.exists(os.path.join(os.path.dirname(__file__), "flag"))
try:
    from extra import EXTRA
except ImportError:
    EXTRA = None
IMPORTED_BY = os.getpid()
kept = []
`
	residentTool = `import helper
ready = helper.prepare()
import gzip, os, subprocess, library
from app.tool.base import BaseTool
class Probe(BaseTool):
    name: str = "probe"
    description: str = "Tell what it sees."
    parameters: dict = {"type": "object", "properties": {"code": {"type": "string"}}}
    async def execute(self, code: str = ""):
        library.kept.append(1)
        if code:
            return str(eval(code))
        print("printed")
        left = os.listdir(os.environ["HOME"])
        open(os.environ["HOME"] + "/left", "w").close()
        seen = library.VERSION, library.LEVEL, library.DATA, library.HAS_FLAG, library.EXTRA, library.kept
        return repr((seen, left, helper.VALUE, EDIT))
`
	residentHelper = "import os\ndef prepare():\n    %s\nVALUE = %d\n"
)

// newResidentProject has a tool of a framework, which imports a library from a folder of packages.
func newResidentProject(t *testing.T) *project {
	testenv.NeedModules(t, "pydantic")
	p := newProject(t, "", map[string]string{
		"tool.py": residentTool + "EDIT = 0\n", "helper.py": fmt.Sprintf(residentHelper, "pass", 0),
		"../site-packages/library/__init__.py": residentLibrary + "VERSION = 0\n", "../site-packages/library/data.txt": "",
	})
	p = p.with("TOOLKIT_RESIDENT=1", "PYTHONPATH="+filepath.Join(p.root, "../site-packages"), "TMPDIR="+t.TempDir())
	t.Cleanup(func() { p.output("workers", "stop") })
	return p
}

func (p *project) isWarm(flags ...string) bool {
	p.t.Helper()
	result := p.run(append(flags, "probe", "--code", "library.IMPORTED_BY != os.getpid()")...)
	wantOK(p.t, result)
	return strings.Contains(result.ModelSees, "True")
}

func (p *project) warmUp(flags ...string) {
	p.t.Helper()
	if p.isWarm(flags...); !p.isWarm(flags...) {
		p.t.Fatal("the second run is cold")
	}
}

func (p *project) workers() []resident.Worker {
	p.t.Helper()
	var listed struct{ Workers []resident.Worker }
	p.decode(&listed, "workers")
	return listed.Workers
}

func TestAWarmRunGivesWhatAColdOneDoesAfterAnyEdit(t *testing.T) {
	t.Parallel()
	p := newResidentProject(t)
	toggle := func(name, text string) {
		if os.Remove(filepath.Join(p.root, name)) != nil {
			p.write(name, text)
		}
	}
	edits := []func(n int){
		func(int) {},
		func(n int) { p.write("tool.py", fmt.Sprintf("%sEDIT = %d\n", residentTool, n)) },
		func(n int) { p.write("helper.py", fmt.Sprintf(residentHelper, "pass", n)) },
		func(n int) { // Only a function's body changes, but it runs before the library is imported.
			p.write("helper.py", fmt.Sprintf(residentHelper, fmt.Sprintf("os.environ['LEVEL'] = 'set%d'", n), 0))
		},
		func(n int) {
			// Python itself trusts bytecode whose source has the same size and second.
			version := fmt.Sprintf("VERSION = %d\n%s", n, strings.Repeat("#", n))
			p.write("../site-packages/library/__init__.py", residentLibrary+version)
		},
		func(n int) { p.write("../site-packages/library/data.txt", strconv.Itoa(n%10)) },
		func(int) { toggle("../site-packages/library/flag", "") },
		func(int) { toggle("../site-packages/extra.py", "EXTRA = 'installed'") },
		func(int) { toggle("extra.py", "EXTRA = 'own'") },
		func(int) { toggle("annotated_types.py", "raise RuntimeError('this hides a part of the framework')") },
		func(n int) {
			p.write("toolkit.yaml", fmt.Sprintf("format: 1\nname: kit\nconfig: {LEVEL: {mock: m%d}}\n", n))
		},
	}
	random, rounds := rand.New(rand.NewPCG(1, 2)), 1
	if testenv.All() {
		rounds = 4
	}
	for round := range rounds {
		for i, edit := range random.Perm(len(edits)) {
			p.run("probe") // The worker has then seen all that was there before the edit.
			edits[edit](1 + round*len(edits) + i)
			warm, cold := p.run("probe"), p.with("TOOLKIT_RESIDENT=0").run("probe")
			warm.DurationMS, cold.DurationMS = 0, 0
			if !reflect.DeepEqual(warm, cold) {
				t.Fatalf("after edit %d:\nwarm: %s %+v\ncold: %s %+v", edit, warm.ModelSees, warm.Error, cold.ModelSees, cold.Error)
			}
			_ = os.Remove(filepath.Join(p.root, "annotated_types.py"))
		}
	}
	p.write("helper.py", fmt.Sprintf(residentHelper, "pass", 0))
	_ = os.Remove(filepath.Join(p.root, "extra.py"))
	p.warmUp()
	p.write("tool.py", strings.Replace(readFile(t, filepath.Join(p.root, "tool.py")), "printed", "edited", 1))
	if !p.isWarm() {
		t.Error("an edit of the tool's function made the next run cold")
	}
}

func TestOnlyAModuleThatHidesALibraryKeepsRunsCold(t *testing.T) {
	t.Parallel()
	p := newResidentProject(t)
	p.write("package/__init__.py", "")
	p.write("package/string.py", "")
	for _, name := range []string{"tool.py", "helper.py"} {
		p.write("package/"+name, strings.Replace(readFile(t, filepath.Join(p.root, name)), "import helper",
			"from . import helper", 1))
		_ = os.Remove(filepath.Join(p.root, name))
	}
	p.warmUp()
	p.write("extra.py", "EXTRA = 'own'")
	wantOK(t, p.run("probe"), "'own'")
	wantParts(t, p.output("workers"), "start cold, since extra.py has the name of a module")
}

func TestAForkHasNothingOfAnEarlierServersLogging(t *testing.T) {
	t.Parallel()
	testenv.Slow(t)
	p := newResidentProject(t).with("TOOLKIT_PYTHON=" + testenv.PythonWith(t, "mcp<2"))
	p.write("tool.py", `import logging
from mcp.server.fastmcp import FastMCP
logging.basicConfig(filename="app.log")
server = FastMCP("a")
@server.tool()
def handlers() -> str:
    """Name the handlers."""
    return " ".join(type(handler).__name__ for handler in logging.root.handlers)
`)
	p.write("tests/a.cases.yaml", "[{name: a, tool: handlers, expect: {equals: FileHandler}}]")
	for range 2 {
		wantOK(t, p.run("handlers"), "FileHandler")
	}
	wantParts(t, p.output("test", "--no-faults"), "1 passed, 0 failed")
}

func TestAnotherProgramOrInterpreterGetsAnotherWorker(t *testing.T) {
	t.Parallel()
	p := newResidentProject(t)
	launcher := p.write("../python", "#!/bin/sh\nexec "+testenv.Python(t)+` "$@"`)
	if err := os.Chmod(launcher, 0o700); err != nil {
		t.Fatal(err)
	}
	p.warmUp("--python", launcher)
	p.write("../python", "#!/bin/sh\nexec "+testenv.Python(t)+` -O "$@"`)
	wantOK(t, p.run("--python", launcher, "probe", "--code", "__debug__"), "False")

	p.warmUp()
	// The clean-up must not copy the binary again, which fails while its worker runs.
	copied := p.with()
	copied.prefix = []string{"sh", "-c", `cp "$1" "$0" && shift && exec "$0" "$@"`, filepath.Join(p.home, "toolkit")}
	if copied.isWarm() {
		t.Error("a new binary used the old one's worker")
	}
}

func TestAForkIsConfinedAndEndsAsANewProcessDoes(t *testing.T) {
	t.Parallel()
	p := newResidentProject(t)
	p.write(".env", "A=the-real-thing")
	p.warmUp("--sandbox")
	call := func(code string) []string { return []string{"--sandbox", "probe", "--code", code} }
	wantBlocked(t, p.run(call("subprocess.call(['touch', '../outside'])")...), "--allow-write")
	wantOK(t, p.run(call("subprocess.check_output(['cat', '.env'])")...), "b''")
	// Only Landlock keeps a process from looking into one that is outside its sandbox.
	if p.run(call("os.readlink(f'/proc/{os.getppid()}/cwd')")...).OK {
		t.Error("the fork has no Landlock ruleset")
	}
	wantOK(t, p.run(call("library.kept.append(f := gzip.open('a.gz', 'wt')) or f.write('whole')")...))
	unzipped, err := gzip.NewReader(strings.NewReader(readFile(t, filepath.Join(p.root, "a.gz"))))
	if err != nil {
		t.Fatal(err)
	}
	if text, err := io.ReadAll(unzipped); string(text) != "whole" || err != nil {
		t.Errorf("the file that the library held has %q: %v", text, err)
	}
}

func TestAWorkerNeedsOnlyOneCore(t *testing.T) {
	t.Parallel()
	p := newResidentProject(t)
	_, cores, _ := strings.Cut(readFile(t, "/proc/self/status"), "Cpus_allowed_list:\t")
	p.prefix = []string{"taskset", "-c", cores[:strings.IndexAny(cores, "-,\n")]}
	p.warmUp("--sandbox")
}

func TestAProgramThatALibraryRanIsAnInputToo(t *testing.T) {
	t.Parallel()
	p := newResidentProject(t)
	program := p.write("../program", readFile(t, "/bin/true"))
	if err := os.Chmod(program, 0o700); err != nil {
		t.Fatal(err)
	}
	p.write("../site-packages/library/__init__.py",
		residentLibrary+"import subprocess\nSTATUS = subprocess.call(['"+program+"'])\n")
	p.warmUp()
	p.write("../program", readFile(t, "/bin/false"))
	wantOK(t, p.run("probe", "--code", "f'status {library.STATUS}'"), "status 1")
}

func TestALibraryThatWritesAsItLoadsDoesSoInEveryRun(t *testing.T) {
	t.Parallel()
	p := newResidentProject(t)
	p.write("../site-packages/library/__init__.py", residentLibrary+"print(os.getpid(), file=open('loads', 'a'))\n")
	for range 4 {
		wantOK(t, p.run("probe", "--code", "str(os.getpid()) in open('loads').read().split()"), "True")
	}
	worker := p.workers()[0].Process
	before := family(worker)
	if p.run("probe", "--code", "1"); !slices.Equal(before, family(worker)) || len(before) != 2 {
		t.Error("the framework's server did not stay:", before, family(worker))
	}
}

func TestWhenNoWorkerIsUsed(t *testing.T) {
	t.Parallel()
	p := newResidentProject(t)
	p.with("CI=true").isWarm()
	p.with("TOOLKIT_RESIDENT=0").isWarm()
	p.isWarm("--live")
	p.isWarm("--set", "API_KEY=abc")
	p.isWarm("--set", "DATABASE=postgres://me:hunter2@db.test/a")
	p.write("plain.py", "def plain() -> str:\n    '''Say so.'''\n    return 'plain'\n")
	wantOK(t, p.run("plain.py:plain"))
	wantParts(t, p.output("workers"), "No resident workers")
}

func TestAWorkerHoldsNothingOfItsCaller(t *testing.T) {
	t.Parallel()
	const secret = "the-real-thing"
	p := newResidentProject(t).with("API_KEY=" + secret)
	p.write(".env", "OTHER_KEY="+secret)
	reader, writer, _ := os.Pipe()
	command := p.command("run", "probe", "--code", "'"+secret+"'")
	command.ExtraFiles = slices.Repeat([]*os.File{writer}, 5)
	if out, err := command.CombinedOutput(); err != nil {
		t.Fatal(err, string(out))
	}
	_ = writer.Close()
	_, _ = io.ReadAll(reader) // This would wait for as long as the worker lives.
	p.warmUp()
	for _, process := range family(p.workers()[0].Process) {
		if holds(t, process, secret) {
			t.Errorf("process %d has the secret in its memory", process)
		}
		if !holds(t, process, p.root) {
			t.Errorf("the memory of process %d was not read", process)
		}
	}
}

func family(first int) []int {
	found := []int{first}
	lists, _ := filepath.Glob(fmt.Sprintf("/proc/%d/task/*/children", first))
	for _, list := range lists {
		children, _ := os.ReadFile(list)
		for child := range strings.FieldsSeq(string(children)) {
			id, _ := strconv.Atoi(child)
			found = append(found, family(id)...)
		}
	}
	return found
}

func holds(t *testing.T, process int, text string) bool {
	memory, err := os.Open(fmt.Sprintf("/proc/%d/mem", process))
	if err != nil {
		testenv.Skip(t, "this must read another process's memory")
	}
	defer func() { _ = memory.Close() }()
	for region := range strings.Lines(readFile(t, fmt.Sprintf("/proc/%d/maps", process))) {
		var start, end int64
		if _, err := fmt.Sscanf(region, "%x-%x rw", &start, &end); err == nil && end-start < 1<<28 {
			contents := make([]byte, end-start)
			if _, _ = memory.ReadAt(contents, start); strings.Contains(string(contents), text) {
				return true
			}
		}
	}
	return false
}

func TestAWorkerServesOnlyItsOwnNamespaces(t *testing.T) {
	t.Parallel()
	p := newResidentProject(t)
	p.warmUp()
	sockets, _ := filepath.Glob(filepath.Join(p.home, "state/cache/resident/*.sock"))
	if info, _ := os.Stat(filepath.Dir(sockets[0])); info.Mode().Perm() != 0o700 {
		t.Error("its folder has the mode", info.Mode())
	}
	// A worker waits for the files of a run that it accepts, and hangs up on any other.
	const knock = "import socket, sys; s = socket.socket(socket.AF_UNIX); s.settimeout(2); " +
		"s.connect(sys.argv[1]); s.recv(1)"
	for _, prefix := range [][]string{{"env"}, {"unshare", "-rn"}, {"unshare", "-rm"}} {
		words := append(prefix, testenv.Python(t), "-c", knock, filepath.Base(sockets[0]))
		command := exec.Command(words[0], words[1:]...)
		command.Dir = filepath.Dir(sockets[0])
		if out, err := command.CombinedOutput(); (err == nil) == (prefix[0] == "env") {
			t.Errorf("with %v: %v\n%s", prefix, err, out)
		}
	}
	p.prefix = []string{"unshare", "-rn"}
	own, _ := os.Readlink("/proc/self/ns/net")
	wantOK(t, p.run("probe", "--code", "os.readlink('/proc/self/ns/net') != '"+own+"'"), "True")
}

func TestADeadOrStuckWorkerCostsAColdRun(t *testing.T) {
	t.Parallel()
	p := newResidentProject(t)
	for _, signal := range []syscall.Signal{syscall.SIGKILL, syscall.SIGSTOP} {
		for member := range 3 { // These are the worker, its framework's server and its file's server.
			p.warmUp()
			_ = syscall.Kill(family(p.workers()[0].Process)[member], signal)
			wantOK(t, p.run("probe", "--code", "6 * 7"), "42")
		}
	}
	p.warmUp()
	once := fmt.Sprintf("library.IMPORTED_BY == os.getpid() or os.kill(%d, 9) or __import__('time').sleep(9)",
		p.workers()[0].Process)
	result := p.run("probe", "--code", once)
	wantOK(t, result, "True")
	wantParts(t, strings.Join(result.Notes, "\n"), "it was made again")

	p.warmUp()
	processes := family(p.workers()[0].Process)
	wantParts(t, p.output("workers", "stop"), "Stopped 1 resident worker.")
	wantEnded(t, processes)
	temporary := strings.TrimPrefix(p.environment[len(p.environment)-1], "TMPDIR=")
	if left, _ := os.ReadDir(temporary); len(left) > 0 {
		t.Error("they left", left)
	}
}

func wantEnded(t *testing.T, processes []int) {
	t.Helper()
	for _, process := range processes {
		hasEnded := testenv.Eventually(func() bool {
			status, err := os.ReadFile(fmt.Sprintf("/proc/%d/status", process))
			return err != nil || strings.Contains(string(status), "zombie")
		})
		if !hasEnded {
			t.Error("this process is still there:", process)
		}
	}
}

func TestAtMostFourWorkersStayAndEachEndsWithItsSocket(t *testing.T) {
	t.Parallel()
	p := newResidentProject(t)
	p.warmUp()
	oldest := family(p.workers()[0].Process)
	for level := range resident.MaxWorkers {
		p.isWarm("--set", fmt.Sprint("LEVEL=", level))
	}
	wantEnded(t, oldest)
	workers := p.workers()
	if len(workers) != resident.MaxWorkers || workers[0].Memory < 10<<20 || workers[0].Root != p.root {
		t.Errorf("the workers are %+v", workers)
	}
	wantParts(t, p.output("workers"), "MEMORY", "openmanus", " MB ")
	sockets, _ := filepath.Glob(filepath.Join(p.home, "state/cache/resident/*.sock"))
	for _, socket := range sockets {
		_ = os.Remove(socket)
	}
	for _, worker := range workers {
		wantEnded(t, []int{worker.Process})
	}
}
