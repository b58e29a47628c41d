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

func startPiped(b *testing.B, folder string, words ...string) *pipedServer {
	command := exec.Command(words[0], words[1:]...)
	command.Dir = folder
	command.Env = append(os.Environ(), "TOOLKIT_HOME="+b.TempDir(), "FASTMCP_CHECK_FOR_UPDATES=off",
		"FASTMCP_TELEMETRY_MODE=off")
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
	const initialize = `{"jsonrpc":"2.0","id":0,"method":"initialize","params":{"protocolVersion":"2025-11-25",` +
		`"capabilities":{},"clientInfo":{"name":"bench","version":"1"}}}`
	s.ask(b, initialize, "serverInfo")
	fmt.Fprintln(in, `{"jsonrpc":"2.0","method":"notifications/initialized"}`)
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
	const call = `{"jsonrpc":"2.0","id":%d,"method":"tools/call",` +
		`"params":{"name":"add","arguments":{"first":%[1]d,"second":2}}}`
	start := time.Now()
	for range times {
		s.calls++
		s.ask(b, fmt.Sprintf(call, s.calls), fmt.Sprintf(`"text":"%d"`, s.calls+2))
	}
	s.elapsed += time.Since(start)
}

// BenchmarkServeSequential should give a ratio of at least 2. The second ratio is for serving FastMCP's own file.
func BenchmarkServeSequential(b *testing.B) {
	const batch = 200
	python := testenv.PythonWith(b, testenv.FastMCP...)
	folder := folderWith(b, map[string]string{
		"plain.py": addition,
		"server.py": "from fastmcp import FastMCP\n\nmcp = FastMCP()\n\n" +
			"@mcp.tool\n" + addition + "\nif __name__ == '__main__':\n    mcp.run()\n",
	})
	theirs := startPiped(b, folder, python, "server.py")
	ours := startPiped(b, folder, testenv.Binary(b), "serve", "--python", python, "plain.py")
	hosted := startPiped(b, folder, testenv.Binary(b), "serve", "--python", python, "server.py")
	for b.Loop() {
		for _, server := range []*pipedServer{theirs, ours, hosted} {
			server.add(b, batch)
		}
	}
	b.ReportMetric(0, "ns/op")
	b.ReportMetric(float64(b.N*batch)/theirs.elapsed.Seconds(), "fastmcp-calls/s")
	b.ReportMetric(float64(b.N*batch)/ours.elapsed.Seconds(), "toolkit-calls/s")
	b.ReportMetric(theirs.elapsed.Seconds()/ours.elapsed.Seconds(), "ratio")
	b.ReportMetric(theirs.elapsed.Seconds()/hosted.elapsed.Seconds(), "fastmcp-file-ratio")
}
