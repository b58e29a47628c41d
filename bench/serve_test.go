package bench

import (
	"bufio"
	"bytes"
	"fmt"
	"io"
	"os"
	"os/exec"
	"path/filepath"
	"testing"
	"time"

	"toolkit/internal/testing/testenv"
)

const addition = `def add(first: int, second: int) -> int:
    """Add two whole numbers."""
    return first + second
`

const (
	initialize = `{"jsonrpc":"2.0","id":0,"method":"initialize","params":{"protocolVersion":"2025-11-25",` +
		`"capabilities":{},"clientInfo":{"name":"bench","version":"1"}}}`
	initialized = `{"jsonrpc":"2.0","method":"notifications/initialized"}`
	callAdd     = `{"jsonrpc":"2.0","id":%d,"method":"tools/call",` +
		`"params":{"name":"add","arguments":{"first":%[1]d,"second":2}}}`
	batch = 200
)

func folderWith(b testing.TB, files map[string]string) string {
	folder := b.TempDir()
	for name, text := range files {
		if err := os.WriteFile(filepath.Join(folder, name), []byte(text), 0o600); err != nil {
			b.Fatal(err)
		}
	}
	return folder
}

// pipedServer is driven with plain lines, so that no client's cost is counted.
type pipedServer struct {
	in      io.Writer
	out     *bufio.Reader
	calls   int
	elapsed time.Duration
}

func serverCommand(b *testing.B, folder string, words ...string) *exec.Cmd {
	command := exec.Command(words[0], words[1:]...)
	command.Dir = folder
	command.Env = append(os.Environ(), "TOOLKIT_HOME="+b.TempDir(), "FASTMCP_CHECK_FOR_UPDATES=off",
		"FASTMCP_TELEMETRY_MODE=off")
	return command
}

func startPiped(b *testing.B, folder string, words ...string) *pipedServer {
	command := serverCommand(b, folder, words...)
	in, _ := command.StdinPipe()
	out, _ := command.StdoutPipe()
	if err := command.Start(); err != nil {
		b.Fatal(err)
	}
	b.Cleanup(func() {
		_ = in.Close()
		_ = command.Wait()
	})
	s := &pipedServer{in: in, out: bufio.NewReader(out)}
	s.ask(b, initialize, "serverInfo")
	fmt.Fprintln(in, initialized)
	s.add(b, 100)
	s.elapsed = 0
	return s
}

func (s *pipedServer) ask(b *testing.B, request, wanted string) {
	fmt.Fprintln(s.in, request)
	if line, err := s.out.ReadBytes('\n'); err != nil || !bytes.Contains(line, []byte(wanted)) {
		b.Fatalf("the answer lacks %s: %s %v", wanted, line, err)
	}
}

func (s *pipedServer) add(b *testing.B, times int) {
	start := time.Now()
	for range times {
		s.calls++
		s.ask(b, fmt.Sprintf(callAdd, s.calls), fmt.Sprintf(`"text":"%d"`, s.calls+2))
	}
	s.elapsed += time.Since(start)
}

// BenchmarkServePlain should give a ratio of at least 5.
func BenchmarkServePlain(b *testing.B) {
	python := testenv.PythonWith(b, testenv.FastMCP...)
	folder := folderWith(b, map[string]string{"plain.py": addition, "server.py": ownServers[0].source()})
	theirs := startPiped(b, folder, python, "server.py")
	ours := startPiped(b, folder, testenv.Binary(b), "serve", "--python", python, "plain.py")
	for b.Loop() {
		theirs.add(b, batch)
		ours.add(b, batch)
	}
	reportRates(b, theirs.elapsed, ours.elapsed)
}

func reportRates(b *testing.B, theirs, ours time.Duration) {
	b.ReportMetric(0, "ns/op")
	b.ReportMetric(float64(b.N*batch)/theirs.Seconds(), "own-calls/s")
	b.ReportMetric(float64(b.N*batch)/ours.Seconds(), "toolkit-calls/s")
	b.ReportMetric(theirs.Seconds()/ours.Seconds(), "ratio")
}
