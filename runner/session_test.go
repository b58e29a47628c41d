//go:build unix

package runner_test

import (
	"errors"
	"os"
	"path/filepath"
	"runtime"
	"strings"
	"testing"

	"toolkit/internal/exec"
	"toolkit/internal/testing/testenv"
	"toolkit/runner"
)

// Each call is "LINE -> RESULT". The results are those of a new process, and the first call of each is checked to be.
func TestAForkGivesWhatANewProcessWould(t *testing.T) {
	for name, test := range map[string]struct{ files, calls string }{
		"a change deep inside a library": {`
-- ../site-packages/deep.py --
class A:
    class B:
        class C:
            class D:
                flags = [{}]
-- tools.py --
import deep
def mark():
    flags = deep.A.B.C.D.flags[0]
    was, flags["set"] = "set" in flags, 1
    return was
`, "mark -> false; mark -> false; mark -> false"},
		"a library that reads all the environment as it loads": {`
-- ../site-packages/settings.py --
import os
LEVEL = {key.lower(): value for key, value in os.environ.items()}.get("app_level", "none")
-- tools.py --
import settings
def level(): return settings.LEVEL
`, "level -> none; level -> none; level APP_LEVEL=high -> high; level APP_LEVEL=high -> high; " +
			"level APP_LEVEL=a -> a; level APP_LEVEL=b -> b; level APP_LEVEL=c -> c; level -> none"},
		"a library that only some calls import": {`
-- ../site-packages/plugin.py --
import json
json.plugged = True
-- tools.py --
import json
def plug(now: str = ""):
    if now:
        import plugin
    return hasattr(json, "plugged")
`, "plug now=1 -> true; plug -> false; plug now=1 -> true; plug -> false"},
		"a library that only another file imports": {`
-- tools.py --
import xml.dom
def good(): return "ok"
-- tools2.py --
import xml
def careless(): return hasattr(xml, "dom")
`, "good -> ok; good -> ok; careless -> false; careless -> false"},
		"a variable that the toolkit sets before an import": {`
-- ../site-packages/backend.py --
import os
NAME = os.environ.get("BACKEND", "default")
-- tools.py --
import os
os.environ["BACKEND"] = "chosen"
import backend
def name(): return backend.NAME
`, "name -> chosen; name -> chosen"},
		"a module that the toolkit swaps before an import": {`
-- ../site-packages/store.py --
import sqlite3
-- patch.py --
import sys, json
sys.modules["sqlite3"] = json
-- tools.py --
import patch, store
def engine(): return store.sqlite3.__name__
`, "engine -> json; engine -> json; engine -> json"},
		"a file of the toolkit that a library imports": {`
-- ../site-packages/client.py --
try:
    import fastjson as json
except ImportError:
    import json
-- fastjson.py --
-- tools.py --
import client
def parser(): return client.json.__name__
`, "parser -> fastjson; parser -> fastjson; parser -> fastjson"},
		"work that is left for the exit": {`
-- tools.py --
import logging.handlers, os, tempfile, threading, time
kept = open("kept", "a")
logging.root.addHandler(logging.handlers.MemoryHandler(9, target=logging.FileHandler("logged")))
folder = tempfile.TemporaryDirectory(dir=".")
def later():
    time.sleep(0.02)
    open("late", "a").write("x")
def leave(check: str = ""):
    if check:
        return "".join(open(name).read() for name in ("kept", "logged", "late")).count("x"), len(os.listdir("."))
    kept.write("x")
    logging.warning("x")
    threading.Thread(target=later).start()
`, "leave -> null; leave -> null; leave check=1 -> [9, 5]"},
		"config with the name of a variable that we set": {`
-- tools.py --
import os, time
def settings(): return os.environ["TEMP"] + time.strftime(" %z")
`, "settings TEMP=0.7 TZ=JST-9 -> 0.7 +0900"},
		"a child in a session of its own": {`
-- tools.py --
import fcntl, subprocess
def spawn():
    with open("lock", "w") as lock:
        fcntl.flock(lock, fcntl.LOCK_EX)  # The last call's child holds it for as long as it lives.
        subprocess.Popen(["sleep", "300"], start_new_session=True, pass_fds=[lock.fileno()])
    return "free"
`, "spawn -> free; spawn -> free"},
		"a library that keeps a folder under the home folder": {`
-- ../site-packages/cache.py --
import os
FOLDER = os.path.expanduser("~/cache")
os.makedirs(FOLDER, exist_ok=True)
-- tools.py --
import os, cache
def store():
    found = os.listdir(cache.FOLDER) + os.listdir(os.path.expanduser("~/cache"))
    open(cache.FOLDER + "/entry", "w").close()
    return found
`, "store -> []; store -> []; store -> []"},
		"a library that starts a thread": {`
-- ../site-packages/ticker.py --
import queue, threading
asks, answers = queue.Queue(), queue.Queue()
threading.Thread(target=lambda: [answers.put(ask) for ask in iter(asks.get, None)], daemon=True).start()
-- tools.py --
import ticker
def tick():
    ticker.asks.put("tock")
    return ticker.answers.get(timeout=20)
`, "tick -> tock; tick -> tock; tick -> tock"},
		"a library that keeps a file open": {`
-- ../site-packages/reader.py --
source = open(__file__, "rb", buffering=0)
-- tools.py --
import reader
def word(): return reader.source.read(6).decode()
`, "word -> source; word -> source; word -> source"},
		"a library that prints as it loads": {`
-- ../site-packages/noisy.py --
print(" and hello", end="")
-- tools.py --
import noisy
def speak(): return "spoken"
`, "speak -> spoken and hello; speak -> spoken and hello; speak -> spoken and hello"},
	} {
		t.Run(name, func(t *testing.T) {
			k := newKit(t, test.files)
			var fresh runner.Session
			fresh.Use(k.Toolkit, k.options)
			forked := k.session()
			for i, step := range strings.Split(test.calls, "; ") {
				line, want, _ := strings.Cut(step, " -> ")
				if got := k.call(forked, line); got != want {
					t.Errorf("call %d, %s, gives %q, not %q", i+1, line, got, want)
				}
				if i == 0 && k.call(&fresh, line) != want {
					t.Errorf("a new process does not give %q", want)
				}
			}
		})
	}
}

const countsImports = `
-- ../site-packages/slow.py --
import os
LOADED_IN = os.getpid()
-- tools.py --
import os, sys
import slow
def preloaded(): return "slow" in sys.modules and sys.modules["slow"].LOADED_IN != os.getpid()
`

func TestLibrariesStayLoadedUntilAnEditChangesTheImports(t *testing.T) {
	k := newKit(t, countsImports)
	session := k.session()
	edit := func(old, new string) {
		source, err := os.ReadFile(filepath.Join(k.options.Root, "tools.py"))
		k.check(err)
		k.write("tools.py", strings.Replace(string(source), old, new, 1))
		k.reload()
		session.Use(k.Toolkit, k.options)
	}
	got := []string{k.call(session, "preloaded"), k.call(session, "preloaded")}
	edit("return ", "return True and ")
	got = append(got, k.call(session, "preloaded"))
	edit("import slow\n", "")
	got = append(got, k.call(session, "preloaded"))
	if strings.Join(got, " ") != "false true true false" {
		t.Errorf("preloaded: %v", got)
	}
}

func TestAReadOnlyCallEndsBeforeItChangesAnything(t *testing.T) {
	if runtime.GOOS != "linux" {
		t.Skip("only Linux has seccomp")
	}
	k := newKit(t, `
-- data.txt --
kept
-- mocks/a.yaml --
- {request: {url: "https://api.test/"}, response: {body: mocked}}
-- tools.py --
import asyncio, atexit, concurrent.futures, ctypes, os, socket, subprocess, urllib.request
def do(code: str):
    try:
        return str(eval(code))
    except OSError:
        return "swallowed"
`)
	session := k.session()
	k.call(session, "do code=1") // Python caches the bytecode of the libraries.
	try := func(code string) (*exec.Result, error) {
		request := k.request("do")
		request.Arguments["code"], request.ReadOnly = code, true
		return session.Call(t.Context(), request)
	}
	for code, want := range map[string]string{
		`open("data.txt").read()`:                                    "kept\n",
		`urllib.request.urlopen("https://api.test/").read()`:         "b'mocked'",
		`asyncio.run(asyncio.sleep(0.001, "awaited"))`:               "awaited",
		`__import__("threading").Thread(target=os.getcwd).start()`:   "None",
		`[name for name in os.listdir(".") if name.startswith("d")]`: "['data.txt']",
	} {
		if result, err := try(code); err != nil || result.Text != want {
			t.Errorf("%s: %+v, %v", code, result, err)
		}
	}
	for _, code := range []string{
		`open("new", "w")`, `open("data.txt", "r+").write("x")`, `os.remove("data.txt")`, `os.rename("data.txt", "new")`,
		`os.mkdir("new")`, `os.symlink("data.txt", "new")`, `os.truncate("data.txt", 0)`, `os.utime("data.txt")`,
		`subprocess.run(["touch", "new"])`, `os.fork()`, `ctypes.CDLL(None).creat(b"new", 0o600)`, `socket.socket()`,
		`atexit.register(open, "new", "w")`,
	} {
		if result, err := try(code); !errors.Is(err, exec.ErrNeedsTurn) {
			t.Errorf("%s: %+v, %v", code, result, err)
		}
	}
	entries, _ := os.ReadDir(k.options.Root)
	if data, _ := os.ReadFile(filepath.Join(k.options.Root, "data.txt")); len(entries) != 3 || string(data) != "kept\n" {
		t.Errorf("the folder holds %v, and the file %q", entries, data)
	}
}

// A framework's call has two requests, and the first reports its imports even if the second is cut short.
func TestACallThatIsCutShortDoesNotEndThePreloading(t *testing.T) {
	testenv.NeedModules(t, "pydantic")
	k := newKit(t, `
-- ../site-packages/slow.py --
import os
LOADED_IN = os.getpid()
-- tools.py --
import os, slow
from app.tool.base import BaseTool
class Probe(BaseTool):
    name: str = "probe"
    description: str = "Says whether a library was preloaded."
    parameters: dict = {"type": "object", "properties": {"leave": {"type": "string"}}}
    async def execute(self, leave=""):
        return os._exit(1) if leave else str(slow.LOADED_IN != os.getpid())
`)
	session := k.session()
	k.call(session, "probe leave=now")
	k.call(session, "probe")
	if got := k.call(session, "probe"); got != "True" {
		t.Errorf("preloaded: %s", got)
	}
}

func TestWithoutCtypesACallTakesItsTurn(t *testing.T) {
	k := newKit(t, countsImports+"-- ../site-packages/ctypes.py --\nraise ImportError\n")
	request := k.request("preloaded")
	request.ReadOnly = true
	if _, err := k.session().Call(t.Context(), request); !errors.Is(err, exec.ErrNeedsTurn) {
		t.Error(err)
	}
}

func TestCallsThatReachOutNeverOverlap(t *testing.T) {
	for name, change := range map[string]func(*runner.Options){
		"live":    func(o *runner.Options) { o.Live = true },
		"record":  func(o *runner.Options) { o.Record = true },
		"allowed": func(o *runner.Options) { o.AllowHosts = []string{"db.test:5432"} },
	} {
		k := newKit(t, countsImports)
		change(&k.options)
		request := k.request("preloaded")
		request.ReadOnly, request.Mocked = true, true
		if _, err := k.session().Call(t.Context(), request); !errors.Is(err, exec.ErrNeedsTurn) {
			t.Errorf("%s: %v", name, err)
		}
	}
}

const troubled = `
-- mocks/a.yaml --
- {request: {url: "https://api.test/a"}, response: {body: A}}
- {request: {url: "https://api.test/b"}, response: {body: B}}
-- tools.py --
import os, signal, sys, time, urllib.request
from concurrent.futures import ThreadPoolExecutor
def fine(): return "fine"
def leave(): os._exit(3)
def die(): os.kill(os.getpid(), signal.SIGKILL)
def orphan():
    if not os.fork():
        time.sleep(60)
    os._exit(4)
def children():
    import socket
    def refused():
        for _ in range(20):
            try:
                socket.gethostbyname("x" * 100_000 + ".test")
            except OSError:
                pass
        os._exit(0)
    for child in [os.fork() or refused() for _ in range(4)]:
        os.waitpid(child, 0)
    return "whole"
def scribble(text: str):
    os.write(sys.modules["toolkit_host.calls"].Call.current.channel._output, text.encode() + b"\n")
def many():
    get = lambda name: urllib.request.urlopen("https://api.test/" + name).read().decode()
    return "".join(ThreadPoolExecutor(8).map(get, "ab" * 10))
`

func TestEveryLocalExecutorNamesTroubleAndGoesOn(t *testing.T) {
	k := newKit(t, troubled)
	var fresh runner.Session
	fresh.Use(k.Toolkit, k.options)
	pool := runner.NewPool(k.Toolkit, k.options, 1)
	defer pool.Close()
	for name, executor := range map[string]exec.Executor{"new": &fresh, "forked": k.session(), "pool": pool} {
		for _, step := range [][2]string{
			{"leave", "crash: Python ended in the middle of the call (exit status 3)"},
			{"die", "crash: Python ended in the middle of the call (signal: killed)"},
			{"orphan", "crash: Python ended in the middle of the call (exit status 4)"},
			{"scribble text=junk", "crash: a message between toolkit and Python could not be decoded: invalid character"},
			{"scribble text={}", "crash: a message between toolkit and Python could not be decoded: it is neither"},
			{"children", "whole"},
			{"many", strings.Repeat("AB", 10)},
		} {
			if got := k.call(executor, step[0]); !strings.HasPrefix(got, step[1]) {
				t.Errorf("%s: %s gives %q", name, step[0], got)
			}
		}
	}
}

func TestThePoolKeepsStateUntilItsWorkerIsLost(t *testing.T) {
	k := newKit(t, `
-- tools.py --
import os
calls = []
def count():
    calls.append(1)
    return len(calls)
def leave(): os._exit(3)
`)
	pool := runner.NewPool(k.Toolkit, k.options, 4)
	defer pool.Close()
	got := k.call(pool, "count") + k.call(pool, "count")
	k.call(pool, "leave")
	got += k.call(pool, "count") + k.call(pool, "count")
	pool.Close()
	got += k.call(pool, "count")
	if got != "12121" {
		t.Errorf("the counts are %s", got)
	}
}

func TestSecretsThatAToolLoadsStayMaskedInLaterCalls(t *testing.T) {
	k := newKit(t, `
-- conf/.env.local --
a line that only its own parser takes
WIKI_TOKEN=real-token-9876
-- tools.py --
import pathlib
token = pathlib.Path("conf/.env.local").read_text().split("=")[1].strip()
def first(): return token
def second():
    print(token)
    return token
`)
	k.options.Live = true
	pool := runner.NewPool(k.Toolkit, k.options, 1)
	defer pool.Close()
	for name, executor := range map[string]exec.Executor{"forked": k.session(), "pool": pool} {
		if got := k.call(executor, "first") + " " + k.call(executor, "second"); got != "*** ******\n" {
			t.Errorf("%s: %q", name, got)
		}
	}
}
