package tui

import (
	"fmt"
	"strings"
	"testing"
	"time"
)

func crowded(t testing.TB) string {
	root := trips(t)
	var source strings.Builder
	source.WriteString("def large(shape: str, size: int):\n" +
		"    if shape == 'json':\n        return [{'id': i, 'name': 'x' * 70} for i in range(size // 100)]\n" +
		"    return ('ninety-nine ' * 8 + 'end' + ('\\n' if shape == 'lines' else ' ')) * (size // 100) + 'last'\n")
	for i := range 500 {
		fmt.Fprintf(&source, "def tool_%d(city: str) -> str:\n    \"\"\"Look up thing %[1]d.\"\"\"\n    return city\n", i)
	}
	write(t, root, "trouble.py", source.String())
	return root
}

func (d *driver) showsLarge(shape string, size int) *driver {
	return d.open("large").keys("ctrl+u", shape, "tab", "ctrl+u", fmt.Sprint(size), "enter").settle().keys("tab")
}

func TestManyToolsAndALargeResult(t *testing.T) {
	t.Parallel()
	d := drive(t, crowded(t), 80, 24).keys("end").sees("tool_499", "504/504")
	d.keys("/", "thing 249").sees("1 of 504", "tool_249").keys("esc")
	d.showsLarge("line", 10<<20).sees("about ").keys("end").sees("last", "↑ end").keys("up").lacks("last")
}

// BenchmarkKeys compares the time from a key to its screen, for large and small, in one run.
func BenchmarkKeys(b *testing.B) {
	timed := func(d *driver, names ...string) float64 {
		started := time.Now()
		for range b.N {
			d.keys(names...)
		}
		return float64(time.Since(started))
	}
	few := timed(drive(b, trips(b), 200, 60), "down", "up")
	d := drive(b, crowded(b), 200, 60)
	b.ReportMetric(timed(d, "down", "up")/few, "504-tools/6")
	for _, shape := range []string{"line", "lines", "json"} {
		small := timed(d.showsLarge(shape, 50<<10), "end", "pgup", "home", "pgdown")
		b.ReportMetric(timed(d.showsLarge(shape, 10<<20), "end", "pgup", "home", "pgdown")/small, shape+"-10MB/50KB")
	}
	b.ReportMetric(few/float64(2*b.N)/1e6, "ms/key")
}
