package runner

import (
	"fmt"
	"net"
	"os"
	"path/filepath"
	"strings"
	"time"

	"toolkit/internal/base/fault"
	"toolkit/internal/base/shell"
	"toolkit/internal/base/words"
	"toolkit/internal/data/jsondata"
	"toolkit/internal/exec"
	"toolkit/internal/exec/mockhttp"
	"toolkit/runner/internal/worker"
)

func (c *call) returned(e *worker.Outcome) *fault.Error {
	c.result.Evidence.Place, c.result.Evidence.Content = c.place(e.Frames), c.config.mask.JSON(e.Content)
	c.result.Output, c.result.Text = e.Output, e.Text
	c.result.Evidence.Repr = c.asMocked(e.Repr)
	if e.ModelSees == nil {
		c.result.ModelSees = e.Text
	}
	if e.Failed || len(e.Output) > 0 && e.Output[0] == '"' && exec.OpensLikeError(e.Text, c.manifest.FailurePrefixes) {
		return fault.New(fault.ToolError, "%s", e.Text)
	}
	return nil
}

func (c *call) timedOut(limit time.Duration) *fault.Error {
	c.worker.Stop()
	where := c.showStacks(append(readStacks(c.worker.StackFile), c.waiting...))
	if where != "" {
		where = "; it was stuck here:" + where
	}
	return fault.New(fault.Timeout, "%s timed out after %s%s\nAllow more time with --timeout, as in --timeout %s.",
		c.tool.Name, limit, where, max(2*c.options.Timeout, time.Minute).Round(time.Second))
}

// overdue is timedOut for a drill, in which the pauses between retries are counted but not waited for.
func (c *call) overdue(frames []worker.Frame) *fault.Error {
	c.worker.Stop()
	return fault.New(fault.Timeout,
		"%s would still be retrying after %s and %s%s\nGive up after a few tries, and tell the model what failed.",
		c.tool.Name, c.options.Timeout, words.Count(c.connections, "request"), c.showStacks([][]worker.Frame{frames}))
}

func (c *call) crashed() *fault.Error {
	ending := c.worker.Wait().Text
	return fault.New(fault.Crash, "Python ended in the middle of the call (%s)%s\n"+
		"Look for os._exit, a crash in a C extension, or a lack of memory.", ending,
		c.showStacks(readStacks(c.worker.StackFile)))
}

func oversize(outcome *worker.Outcome) *fault.Error {
	form, limit := "", worker.MaxOutput
	if outcome.IsEncoded {
		form, limit = " as JSON, counting its value and its text", worker.MaxResponse
	}
	return fault.New(fault.ToolError, "the tool returned %.0f MB%s, and the limit is %d MB\n"+
		"No model can read that much; return a summary, or one page at a time.",
		float64(outcome.Size)/(1<<20), form, limit>>20)
}

func (c *call) mockMiss(request mockhttp.Request, address string) *fault.Error {
	var message strings.Builder
	hide := c.hiderFor(request)
	fmt.Fprintf(&message, "no mock matches %s %s\n", request.Method, hide(address))
	nearest, reasons := mockhttp.Nearest(c.everyMock(), request, "the mock", hide)
	if err := c.recordings.problem(); err != nil {
		fmt.Fprintf(&message, "Not all recordings could be tried: %v\n", err)
	}
	if nearest != nil {
		fmt.Fprintf(&message, "The nearest is %s:%d:\n  %s\nTo add a mock for this request, start",
			showPath(filepath.Join(c.options.Root, nearest.File)), nearest.Line, strings.Join(reasons, "\n  "))
	} else {
		message.WriteString("The toolkit has no mocks. Start")
	}
	endpoint, _, _ := strings.Cut(address, "?")
	fmt.Fprintf(&message, " %s with:\n  - request: {method: %s, url: %s}\n    response: {status: 200, json: {}}\n"+
		"Fill in the response", pathToEdit(c.newMocksFile()), request.Method, jsondata.Encode(c.asMocked(endpoint)))
	host := request.URL.Hostname()
	if host == "localhost" || net.ParseIP(host).IsLoopback() {
		port := portOf(request.URL)
		fmt.Fprintf(&message, ", let it through with --allow-host %s", shell.Quote(net.JoinHostPort(host, port)))
	}
	return fault.New(fault.MockMiss, "%s, or call the real service with --live; --record also saves its answer.",
		message.String())
}

// newMocksFile names one that does not exist, so that a mock can be pasted whatever the layout of the others.
func (c *call) newMocksFile() string {
	for name, number := "api", 2; ; name, number = fmt.Sprint("api-", number), number+1 {
		file := filepath.Join(c.options.Root, "mocks", name+".yaml")
		if _, err := os.Lstat(file); err != nil {
			return file
		}
	}
}
