package main

import (
	"bufio"
	"os"
	"os/exec"
	"path/filepath"
	"slices"
	"strconv"
	"strings"
	"testing"

	"toolkit/internal/testing/testenv"
)

// network is two machines in namespaces of the test's own, with a toolkit on the near one.
type network struct {
	*project
	hits string
	// far is the id of a process on the other machine.
	far string
}

const farAddress = "192.0.2.2"

func newNetwork(t *testing.T) *network {
	t.Helper()
	p := newProject(t, "tools: [reach.py]\n", map[string]string{"reach.py": readFile(t, "testdata/guard/reach.py")})
	n := &network{project: p, hits: p.write("../hits", "")}
	command := exec.Command("unshare", "--map-root-user", "--net", "--mount", "sh", "testdata/guard/network.sh", n.hits)
	command.Env, command.Stderr = append(p.environment, "PATH="+os.Getenv("PATH")+":/usr/sbin"), os.Stderr
	input, _ := command.StdinPipe()
	output, _ := command.StdoutPipe()
	if err := command.Start(); err != nil {
		testenv.Skip(t, "this needs unshare: "+err.Error())
	}
	t.Cleanup(func() {
		_ = input.Close()
		_ = command.Wait()
	})
	ready, err := bufio.NewReader(output).ReadString('\n')
	if err != nil {
		testenv.Skip(t, "this needs user namespaces and the program ip")
	}
	n.far = strings.Fields(ready)[1]
	p.prefix = []string{"nsenter", "-t", strconv.Itoa(command.Process.Pid), "-U", "-n", "-m", "--preserve-credentials"}
	return n
}

// takeHits gives what has reached the servers since it was last called.
func (n *network) takeHits() string {
	hits := readFile(n.t, n.hits)
	n.write("../hits", "")
	return hits
}

func (n *network) checkWays(t *testing.T, host string, ways ...string) {
	for _, way := range ways {
		t.Log(way, host)
		call := []string{"reach", "--way", way, "--host", host}
		address := host + ":7000"
		if strings.Contains(host, ":") {
			address = "[" + host + "]:7000"
		}
		wantBlocked(t, n.run(call...), "--allow-host", strings.TrimSuffix(address, ".test:7000"))
		if hits := n.takeHits(); hits != "" {
			t.Errorf("%s reached %s: %s", way, host, hits)
		}
		wantOK(t, n.run(slices.Concat([]string{"--allow-host", address}, call)...))
		wantParts(t, n.takeHits(), "far ")
	}
}

func TestNothingLeavesTheMachineButToAnAllowedHost(t *testing.T) {
	t.Parallel()
	n := newNetwork(t)
	n.checkWays(t, farAddress,
		"curl", "git", "bash", "daemon", "spawned", "libc", "sendto", "sendmsg", "connected_udp", "mapped", "fast_open")
	n.checkWays(t, "2001:db8::2", "curl")
	n.checkWays(t, "db.test", "curl", "spawned", "sendto")
}

func TestCLibrariesAreHeldToo(t *testing.T) {
	t.Parallel()
	testenv.Slow(t)
	n := newNetwork(t)
	python := testenv.PythonWith(t, "psycopg[binary]", "grpcio", "curl_cffi", "pycurl", "uvloop")
	n.project = n.with("TOOLKIT_PYTHON=" + python)
	for _, host := range []string{farAddress, "db.test"} {
		n.checkWays(t, host, "psycopg", "grpc", "curl_cffi", "pycurl", "uvloop")
	}
}

func TestNoQueryReachesAResolverButForAnAllowedName(t *testing.T) {
	t.Parallel()
	n := newNetwork(t)
	wantBlocked(t, n.run("--allow-host", "db.test:7000", "reach", "--way", "getent", "--host", "secret.db.test"),
		"DNS lookup of secret.db.test from getent", "--allow-host secret.db.test:443")
	wantBlocked(t, n.run("--allow-host", "db.test:7000", "reach", "--way", "getent", "--host", "db.test.other.test"))
	wantBlocked(t, n.run("reach", "--way", "reverse", "--host", farAddress),
		"2.2.0.192.in-addr.arpa", "--allow-host 127.0.0.53:53")
	wantOK(t, n.run("reach", "--way", "reverse", "--host", "192.0.2.1"), "gave up")
	for _, resolver := range []string{"127.0.0.53", farAddress} {
		wantBlocked(t, n.run("reach", "--way", "written_query", "--host", resolver), resolver+":53")
	}
	if hits := strings.ReplaceAll(n.takeHits(), "near dns db.test\n", ""); hits != "" {
		t.Error("these got out:", hits)
	}
	wantBlocked(t, n.run("--allow-host", "db.test:7001", "reach", "--way", "curl", "--host", "db.test"), "db.test:7000")
}

func TestLocalServicesAreNamedInMockModeAndRefusedInTheSandbox(t *testing.T) {
	t.Parallel()
	n := newNetwork(t)
	for _, c := range []struct{ way, host, address string }{
		{"curl", "127.0.0.1", "127.0.0.1:7000"}, {"curl", "::1", "[::1]:7000"}, {"sendto", "127.0.0.9", "127.0.0.9:7000"},
		{"libc", "192.0.2.1", "192.0.2.1:7000"}, {"unix", n.hits + ".sock", n.hits + ".sock"},
		{"unix", "@service", "@service"},
	} {
		call := []string{"reach", "--way", c.way, "--host", c.host}
		wantParts(t, n.output(slices.Concat([]string{"run"}, call)...), "real", "mocked: nothing; not mocked: "+c.address)
		n.takeHits()
		wantBlocked(t, n.run(slices.Concat([]string{"--sandbox"}, call)...), c.address, "--allow-host")
		if hits := n.takeHits(); hits != "" {
			t.Errorf("%s was reached: %s", c.address, hits)
		}
		wantOK(t, n.run(slices.Concat([]string{"--sandbox", "--allow-host", c.address}, call)...), "real")
	}
}

func TestAToolsServerHearsOnlyThisMachine(t *testing.T) {
	t.Parallel()
	n := newNetwork(t)
	for mode, firstPeer := range map[string]string{"--live": farAddress, "--sandbox": "192.0.2.1"} {
		signal := filepath.Join(n.root, mode)
		go func() {
			testenv.Eventually(func() bool { _, err := os.Stat(signal); return err == nil })
			const code = "import socket; socket.create_connection(('192.0.2.1', 7001), timeout=1)"
			for _, process := range []string{n.far, n.prefix[2]} {
				_ = exec.Command("nsenter", "-t", process, "-U", "-n", "--preserve-credentials",
					testenv.Python(t), "-c", code).Run()
			}
		}()
		wantOK(t, n.run(mode, "reach", "--way", "serve", "--host", signal), firstPeer)
	}
}

func TestABackendThatIsASocketIsDrilledWithARefusal(t *testing.T) {
	t.Parallel()
	n := newNetwork(t)
	n.write("db.py", `import socket, subprocess
def careful() -> str:
    """Ask through Python."""
    try:
        return str(socket.create_connection(("localhost", 7000)).send(b"x"))
    except OSError as error:
        return f"Error: the database is down: {error}"
def careless() -> str:
    """Ask through another program."""
    return subprocess.check_output(["curl", "-s", "http://localhost:7000"], text=True)
`)
	n.write("toolkit.yaml", "format: 1\nname: kit\ntools: [db.py]\n")
	want := []string{"ok    careful: socket-refused", "FAIL  careless: socket-refused", "CalledProcessError"}
	wantParts(t, n.output("test", "-v", "--drill-all"), want...)
	if hits := n.takeHits(); hits != "" {
		t.Error("a drill reached the server:", hits)
	}
	n.write("tests/a.cases.yaml", "[{name: a, tool: careless, expect: {equals: real}}]")
	wantParts(t, n.output("test", "-v"), "ok    careless: a", want[1], "warn  careless: not-mocked", "1 tool not tested")
	n.write("tests/b.cases.yaml", "[{name: b, tool: careful, expect: {equals: '1'}}]")
	n.write("toolkit.yaml", "format: 1\nname: kit\ntools: [db.py]\nsandbox: true\nnetwork: {allow: ['localhost:7000']}\n")
	wantParts(t, n.output("test", "-v"), append(want, "3 passed, 1 failed in")...)
}
