package bench

import (
	"fmt"
	"os"
	"os/exec"
	"path/filepath"
	"regexp"
	"strconv"
	"strings"
	"sync"
	"sync/atomic"
	"syscall"
	"testing"

	"github.com/modelcontextprotocol/go-sdk/mcp"

	"toolkit/internal/testing/scripts"
	"toolkit/internal/testing/testenv"
)

func residentMB(process int) float64 {
	status, _ := os.ReadFile(fmt.Sprintf("/proc/%d/status", process))
	if found := regexp.MustCompile(`VmRSS:\s*(\d+)`).FindSubmatch(status); found != nil {
		kilobytes, _ := strconv.ParseFloat(string(found[1]), 64)
		return kilobytes / 1024
	}
	return 0
}

func childrenOf(process int) (children []int) {
	lists, _ := filepath.Glob(fmt.Sprintf("/proc/%d/task/*/children", process))
	for _, list := range lists {
		text, _ := os.ReadFile(list)
		for word := range strings.FieldsSeq(string(text)) {
			child, _ := strconv.Atoi(word)
			children = append(children, child)
		}
	}
	return children
}

// The soak fails if a call gets no answer or another's, if more calls fail than workers are killed, or if memory grows.
func TestServeSoak(t *testing.T) {
	testenv.Slow(t)
	const calls, clients, killEvery = 10_000, 32, 200
	command := exec.Command(testenv.Binary(t), "serve", "--http", "0", "--python", testenv.Python(t), "plain.py")
	command.Dir = folderWith(t, map[string]string{"plain.py": addition})
	command.Env = append(os.Environ(), "TOOLKIT_HOME="+t.TempDir())
	address, stop, err := scripts.StartServing(command)
	if err != nil {
		t.Fatal(err)
	}
	defer stop()
	server := command.Process.Pid
	var next, answered, failed, killed atomic.Int64
	// The memory of the server and its workers, at each kill.
	var memory [calls / killEvery]float64
	work := func(revision string) {
		session, err := mcp.NewClient(&mcp.Implementation{Name: "bench"}, nil).
			Connect(t.Context(), &mcp.StreamableClientTransport{Endpoint: address + "/mcp"},
				&mcp.ClientSessionOptions{ProtocolVersion: revision})
		if err != nil {
			t.Error(err)
			return
		}
		defer func() { _ = session.Close() }()
		for n := next.Add(1); n <= calls; n = next.Add(1) {
			if n%killEvery == 0 {
				workers := childrenOf(server)
				for _, process := range append(workers, server) {
					memory[n/killEvery-1] += residentMB(process)
				}
				if len(workers) > 0 && syscall.Kill(workers[int(n/killEvery)%len(workers)], syscall.SIGKILL) == nil {
					killed.Add(1)
				}
			}
			result, err := session.CallTool(t.Context(),
				&mcp.CallToolParams{Name: "add", Arguments: map[string]any{"first": n, "second": 2}})
			if err != nil {
				t.Errorf("call %d: %v", n, err)
				return
			}
			answered.Add(1)
			if result.IsError {
				failed.Add(1)
			} else if text := result.Content[0].(*mcp.TextContent).Text; text != fmt.Sprint(n+2) {
				t.Errorf("call %d got %s", n, text)
			}
		}
	}
	var working sync.WaitGroup
	for i := range clients {
		working.Go(func() { work([]string{"", "2025-11-25"}[i%2]) })
	}
	working.Wait()
	if answered.Load() != calls || failed.Load() > killed.Load() || killed.Load() == 0 {
		t.Errorf("%d calls were answered and %d failed, with %d workers killed", answered.Load(),
			failed.Load(), killed.Load())
	}
	fifth := len(memory) / 5
	early, late := median(memory[fifth:2*fifth]), median(memory[4*fifth:])
	t.Logf("%d workers were killed and %d calls failed; memory was %.0f MB in the second fifth and %.0f MB in the last",
		killed.Load(), failed.Load(), early, late)
	if early == 0 || late > early*1.25 {
		t.Error("memory grew by more than a quarter")
	}
}
