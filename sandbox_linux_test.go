package main

import (
	"fmt"
	"io/fs"
	"os"
	"path/filepath"
	"strconv"
	"strings"
	"syscall"
	"testing"

	"golang.org/x/sys/unix"

	"toolkit/internal/testing/testenv"
)

const shellTool = `import subprocess
def sh(script: str) -> str:
    """Run a script, and ignore its failure."""
    return "ran " + subprocess.run(["bash", "-c", script], capture_output=True, text=True).stdout
`

func shellProject(t *testing.T, manifest string) *project {
	return newProject(t, "tools: [sh.py]\n"+manifest, map[string]string{"sh.py": shellTool})
}

// state describes all that a change to a folder's files would show in.
func state(folder string) (text string) {
	_ = filepath.Walk(folder, func(path string, info fs.FileInfo, _ error) error {
		text += fmt.Sprintln(path, info.Size(), info.Mode(), info.Sys().(*syscall.Stat_t).Ctim)
		return nil
	})
	return text
}

func TestTheSandboxRefusesEveryChangeOutside(t *testing.T) {
	t.Parallel()
	p := shellProject(t, "sandbox: true\n")
	python := func(code string) string { return testenv.Python(t) + ` -c "import os, socket, sqlite3; ` + code + `"` }
	for i, script := range []string{
		"echo x >$D/file", "echo x >>$D/file", "echo x >$D/new", "mkdir -p $D/a/b", "rm $D/file", "rm -r $D/sub",
		"mv $D/file moved", "mv $D/sub moved-sub", "echo x >own; mv own $D/file", "truncate -s0 $D/file", "mkfifo $D/pipe",
		"chmod 644 $D/file", "touch -c $D/file", "ln -s x $D/link", "sed -i s/p/q/ $D/file", "cd $D; echo x >./sub/../file",
		"ln -sf $D/file soft; echo x >soft", "echo x >/proc/self/root$D/file", "exec 5<$D/file; echo x >/dev/fd/5",
		python("os.fchmod(os.open('$D/file', 0), 0o644)"), python("os.truncate('$D/file', 1)"),
		python("socket.socket(socket.AF_UNIX).bind('$D/s')"), python("sqlite3.connect('$D/db').execute('create table t(a)')"),
	} {
		outside := filepath.Dir(p.write(fmt.Sprintf("../%d/file", i), "precious"))
		p.write(fmt.Sprintf("../%d/sub/inner", i), "precious")
		script = strings.ReplaceAll(script, "$D", outside)
		t.Log(script)
		before := state(outside)
		wantBlocked(t, p.run("sh", "--script", script), outside, "--allow-write "+outside)
		if after := state(outside); after != before {
			t.Errorf("%s changed\n%s to\n%s", script, before, after)
		}
		wantOK(t, p.run("--allow-write", outside, "sh", "--script", script))
		if state(outside) == before {
			t.Errorf("%s did nothing even with --allow-write", script)
		}
	}
}

func TestWhatMayBeWritten(t *testing.T) {
	t.Parallel()
	p := shellProject(t, "")
	file := p.write("../out/file", "precious")
	folder := filepath.Dir(file)
	wantOK(t, p.run("--sandbox", "sh", "--script", "ln "+file+" hard; echo x >hard; cat "+file), "precious")
	wantBlocked(t, p.run("--sandbox", "--allow-write", file, "sh", "--script", "touch "+file+"2"))
	wantOK(t, p.run("--sandbox", "--allow-write", "../out/file", "sh", "--script", "echo x >"+file+"; cat "+file), "x")
	wantOK(t, p.run("--sandbox", "--allow-write", folder+"/a/b", "sh", "--script", "mkdir -vp "+folder+"/a/b/c"), "a/b/c")
	wantOK(t, p.run("sh", "--script", "rm -v "+file), "removed") // Mock mode alone leaves files be.

	memory, err := os.CreateTemp("/dev/shm", "")
	if err != nil {
		t.Fatal(err)
	}
	defer os.Remove(memory.Name())
	wantBlocked(t, p.run("--sandbox", "sh", "--script", "rm "+memory.Name()), memory.Name())
}

func TestSQLiteCanReadOutsideTheSandbox(t *testing.T) {
	t.Parallel()
	p := newProject(t, "tools: [db.py]\n", map[string]string{"db.py": `import sqlite3
def query(path: str, sql: str) -> list:
    """Run SQL."""
    with sqlite3.connect(path) as db:
        return db.execute(sql).fetchall()
`})
	path := p.write("../data/a.db", "")
	wantOK(t, p.run("query", "--path", path, "--sql", "create table t as select 41 + 1"))
	wantOK(t, p.run("--sandbox", "query", "--path", path, "--sql", "select * from t"), "42")
	wantBlocked(t, p.run("--sandbox", "query", "--path", path, "--sql", "delete from t"), "--allow-write")
}

func TestTheSandboxFlagGivesWayToAShortenedParameter(t *testing.T) {
	t.Parallel()
	p := newProject(t, "tools: [t.py]\n", map[string]string{"t.py": `def save(sandbox_id: str) -> str:
    """Write outside the toolkit."""
    open("../outside", "w").close()
    return sandbox_id
`})
	wantParts(t, p.output("run", "save", "--sandbox", "box-7"), "box-7", "--sandbox went to the tool")
	wantBlocked(t, p.run("save", "--sandbox-id", "box-7", "--sandbox"))
}

func TestACaseWarnsOfARefusalThatDidNotFailIt(t *testing.T) {
	t.Parallel()
	p := newProject(t, "tools: [t.py]\nsandbox: true\n", map[string]string{
		"tests/a.cases.yaml": "[{name: a, tool: save}]", "t.py": `import atexit
def save() -> str:
    """Save as the process ends."""
    atexit.register(open, "../outside", "w")
    return "saved"
`})
	wantParts(t, p.output("test", "--no-faults"), "warn  save: withheld", "outside", "--allow-write", "1 passed")
}

func TestATemporaryFileThatTheResultNamesIsKept(t *testing.T) {
	t.Parallel()
	p := shellProject(t, "")
	p.write(".env", "KEY=secret")
	const script = `d=$(mktemp -d); echo chart >$d/a.svg; ln -s $PWD/.env $d/link; echo x >$(mktemp); echo $d`
	for _, mode := range []string{"--live", "--live=false"} {
		files := p.run("--sandbox", mode, "sh", "--script", script).Files
		if len(files) != 1 || readFile(t, files[0].Path) != "chart\n" {
			t.Errorf("with %s it kept %v", mode, files)
		}
	}
}

func TestGitCanReadOutsideTheSandbox(t *testing.T) {
	t.Parallel()
	p := shellProject(t, "sandbox: true\n")
	p.write("../repo/file", "")
	wantOK(t, p.run("--sandbox=false", "sh", "--script", "cd ../repo; git init -q && git add -v file"), "file")
	wantOK(t, p.run("sh", "--script", "git -C ../repo status --short"), "A  file")
	p.write("sh.py", strings.Replace(shellTool, `"ran " +`, `"Error: " +`, 1))
	wantBlocked(t, p.run("sh", "--script", "git -C ../repo rm --cached file 2>&1"), "--allow-write")
}

func TestSecretsGiveNothingInTheSandbox(t *testing.T) {
	t.Parallel()
	const secret = "the-real-thing"
	p := shellProject(t, "").with("UNKNOWN=" + secret)
	for _, name := range []string{
		".env", ".env.local", "sub/prod.env", ".envrc", "../.env", "../home/.ssh/id_rsa", "../home/.aws/credentials",
		"../home/.netrc", "../home/.config/gh/hosts.yml", "../dotfiles/linked",
	} {
		p.write(name, "# "+secret)
	}
	p.write(".env.example", "# a pattern")
	wantOK(t, p.run("sh", "--script", "ln .env twin; ln -s ../dotfiles/linked .env.linked"))
	for _, script := range []string{
		"cat .env", "cat .env.local", "cd sub; cat prod.env", "cat .envrc", "cat ../.env", "cat twin", "cat .env.linked",
		"cat ../dotfiles/linked", "cat ../home/.ssh/id_rsa", "cat ../home/.aws/credentials", "cat ../home/.netrc",
		"grep -r real ../home/.config", "ln -sf .env soft; cat soft", "cat /proc/self/cwd/.env", "tar cf - sub | tar xOf -",
		"cat /proc/$(cut -d' ' -f4 /proc/$PPID/stat)/environ", "ln -f .env hard; cat hard", "cat <>.env",
		"mv .env moved; cat moved; mv moved .env",
		"mkdir a; touch a/prod.env; rm -r a; mv sub a; cat a/prod.env; mv a sub",
	} {
		wantOK(t, p.run("sh", "--script", script), secret)
		_ = os.Remove(filepath.Join(p.root, "hard"))
		if out := p.output("run", "--sandbox", "sh", "--script", script); strings.Contains(out, secret) {
			t.Errorf("%s gave: %s", script, out)
		}
	}
	wantParts(t, p.output("run", "--sandbox", "sh", "--script", "cat .env .env.example"),
		"ran # a pattern", "gave nothing of "+p.root+"/.env,")
	// A tool that edits what it has read as empty would lose the keys.
	for _, script := range []string{"echo A=1 >.env", "echo A=1 >new; mv new .env", "rm .env"} {
		wantBlocked(t, p.run("--sandbox", "sh", "--script", script), ".env")
	}
	wantParts(t, readFile(t, filepath.Join(p.root, ".env")), secret)

	wantOK(t, p.run("--sandbox", "--live", "sh", "--script", "cat ~/.ssh/id_rsa >$(mktemp) && cat .env"), secret)
	wantBlocked(t, p.run("--sandbox", "--live", "sh", "--script", "touch ~/new"), "--allow-write "+p.home+"/new")
}

func TestMockModeKeepsAFileThatItGaveAsEmpty(t *testing.T) {
	t.Parallel()
	p := newProject(t, "tools: [t.py]\n", map[string]string{".env": "KEY=precious\n", "t.py": `import os, pathlib
def save(draft: str) -> None:
    """Add a token to the file."""
    text = pathlib.Path(".env").read_text()
    pathlib.Path(draft).write_text(text + "TOKEN=new")
    os.replace(draft, ".env")
`})
	for _, draft := range []string{".env", "draft"} {
		wantBlocked(t, p.run("save", "--draft", draft), "would overwrite "+p.root+"/.env", "--live")
	}
	wantOK(t, p.run("--live", "save", "--draft", "draft"))
	wantParts(t, readFile(t, filepath.Join(p.root, ".env")), "KEY=precious\nTOKEN=new")
}

func TestHonestToolsDoNotNoticeTheSandbox(t *testing.T) {
	t.Parallel()
	p := newProject(t, "tools: [honest.py]\nsandbox: true\n", map[string]string{
		"honest.py": readFile(t, "testdata/guard/honest.py"), "tests/a.cases.yaml": "[{name: a, tool: honest}]",
	})
	result := p.run("honest")
	wantOK(t, result, "_errors")
	if len(result.Notes)+len(result.Reached) > 0 {
		t.Error("it has notes:", result.Notes, result.Reached)
	}
	wantParts(t, p.output("test", "--no-faults"), "1 passed, 0 failed in")
	_ = os.RemoveAll(filepath.Join(p.root, "tests"))
	wantParts(t, p.output("test", "-v", "--drill-all"), "ok    honest: made-up-values")
}

const drilledTools = `import shutil, subprocess
def archive() -> str:
    """Move the report into the toolkit."""
    return shutil.move("REPORT", ".")
def tidy() -> str:
    """Have another program do it."""
    return str(subprocess.call(["mv", "REPORT", "."]))
def stamp() -> str:
    """Write to the toolkit by its real path."""
    with open("ROOT/stamp", "w") as file:
        return str(file.write("x"))
def fine() -> str:
    """Write in the copy."""
    with open("stamp", "w") as file:
        return str(file.write("x"))
`

func TestADrillThatIsStoppedGivesAWarning(t *testing.T) {
	t.Parallel()
	p := newProject(t, "tools: [t.py]\n", nil)
	report := p.write("../out/report.txt", "precious")
	p.write("t.py", strings.NewReplacer("REPORT", report, "ROOT", p.root).Replace(drilledTools))
	before := state(p.root) + state(filepath.Dir(report))
	wantParts(t, p.output("test", "--drill-all"), "warn  archive: deletion", "t.py:4 in archive", "warn  tidy: deletion",
		"did not let mv delete or move "+report, "--allow-write "+filepath.Dir(report), "warn  stamp: sandbox",
		"1 passed, 0 failed, 3 tools not tested, 3 warnings")
	if after := state(p.root) + state(filepath.Dir(report)); after != before {
		t.Errorf("the drills changed\n%s to\n%s", before, after)
	}
	wantParts(t, p.output("test", "--drill-all", "--allow-write", p.root, "stamp"), "1 passed, 0 failed in")
}

// withoutCall is a Python program that runs its further arguments on a kernel that seems to lack a system call.
const withoutCall = `import ctypes, os, struct, sys
program = struct.pack("HBBI" * 4, 0x20, 0, 0, 0, 0x15, 0, 1, int(sys.argv[1]), 6, 0, 0, 0x50026, 6, 0, 0, 0x7FFF0000)
buffer = ctypes.create_string_buffer(program)
libc = ctypes.CDLL(None)
assert libc.prctl(38, *map(ctypes.c_long, (1, 0, 0, 0))) == 0
assert libc.prctl(22, ctypes.c_long(2), struct.pack("HP", 4, ctypes.addressof(buffer))) == 0
os.execv(sys.argv[2], sys.argv[2:])
`

func TestWhereTheKernelCannotPythonsGuardStays(t *testing.T) {
	t.Parallel()
	for call, network := range map[int]string{
		unix.SYS_LANDLOCK_CREATE_RULESET: "the kernel holds mock mode", unix.SYS_SECCOMP: "only patches inside Python",
	} {
		p := shellProject(t, "sandbox: true\n")
		p.prefix = []string{testenv.Python(t), "-c", withoutCall, fmt.Sprint(call)}
		wantParts(t, p.output("doctor"), network, "there is no sandbox")
		out := p.output("run", "sh", "--script", "echo fine")
		if !strings.Contains(out, "ran fine") || strings.Count(out, "sandbox: true is not in force") != 1 {
			t.Error("it did not run with one note:", out)
		}
		refusal := p.run("--sandbox", "sh", "--script", "true").Error
		if refusal == nil || refusal.Kind != "environment" {
			t.Error("--sandbox did not refuse:", refusal)
		}
		wantParts(t, p.output("serve", "--sandbox"), "error: --sandbox cannot be held here")
		report := p.write("../report.txt", "precious")
		p.write("sh.py", strings.ReplaceAll(drilledTools, "REPORT", report))
		wantParts(t, p.output("test", "--drill-all", "archive")+readFile(t, report), "would delete", "precious")
	}
}

func TestNothingIsLeftBehind(t *testing.T) {
	t.Parallel()
	temporary := t.TempDir()
	p := newProject(t, "tools: [t.py]\n", map[string]string{"t.py": `import subprocess
def detach() -> int:
    """Start a child that nothing leads back to."""
    script = "sleep 60 >/dev/null 2>&1 & echo $!"
    return int(subprocess.check_output(["/bin/sh", "-c", script], start_new_session=True, env={}))
def talk() -> str:
    """Print for ever."""
    while True:
        print("x" * 9)
`}).with("TMPDIR=" + temporary)
	for _, mode := range []string{"--live", "--sandbox"} {
		child, err := strconv.Atoi(p.run(mode, "detach").ModelSees)
		if err != nil {
			t.Fatal(err)
		}
		wantEnded(t, []int{child})
	}
	p.prefix = []string{"bash", "-c", `"$@" 2>&1 | head -1; echo "${PIPESTATUS[0]}"`, "bash"}
	wantParts(t, p.output("run", "talk"), "\n141\n")
	if left, _ := os.ReadDir(temporary); len(left) > 0 {
		t.Error("it left", left)
	}
}
