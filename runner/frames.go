package runner

import (
	"cmp"
	"fmt"
	"os"
	"path/filepath"
	"regexp"
	"slices"
	"strconv"
	"strings"

	"toolkit/internal/python/syntax"
	"toolkit/runner/internal/worker"
	"toolkit/spec"
)

const (
	maxFrames = 20
	maxStacks = 3
)

func (c *call) ownFrames(frames []worker.Frame) []worker.Frame {
	return slices.Compact(slices.DeleteFunc(slices.Clone(withoutEntryPoint(frames)), func(f worker.Frame) bool {
		return !strings.HasPrefix(f.File, c.request.Folder+string(filepath.Separator)) ||
			strings.Contains(f.File, "site-packages") || strings.HasPrefix(f.File, c.worker.HostFolder)
	}))
}

// withoutEntryPoint drops the frames in which an MCP server's entry point waits while it serves.
func withoutEntryPoint(frames []worker.Frame) []worker.Frame {
	inEntryPoint := false
	for i, f := range frames {
		isOurs := strings.HasSuffix(filepath.ToSlash(f.File), "/toolkit_host/adapters/mcp/entry_point.py")
		inEntryPoint = inEntryPoint || isOurs
		if isOurs && f.Function == "serve" || inEntryPoint && f.Function == "run_forever" {
			return withoutEntryPoint(frames[i+1:])
		}
	}
	return frames
}

// place is the innermost of the author's own frames.
func (c *call) place(frames []worker.Frame) spec.Location {
	if frames = c.ownFrames(frames); len(frames) == 0 {
		return spec.Location{}
	}
	last := frames[len(frames)-1]
	return spec.Location{File: filepath.ToSlash(last.File[len(c.request.Folder)+1:]), Line: last.Line}
}

// showFrames lists the author's own frames, outermost first, each with its line of source.
func (c *call) showFrames(frames []worker.Frame) string {
	frames = c.ownFrames(frames)
	var text strings.Builder
	for _, f := range frames[max(len(frames)-maxFrames, 0):] {
		fmt.Fprintf(&text, "\n  %s:%d in %s", showPath(c.options.Root+f.File[len(c.request.Folder):]), f.Line, f.Function)
		if source, err := os.ReadFile(f.File); err == nil {
			file, _ := syntax.Parse(source)
			fmt.Fprintf(&text, "\n    %s", strings.TrimSpace(file.Line(f.Line)))
		}
	}
	return text.String()
}

// showStacks shows the first few threads or tasks that pass through the author's code.
func (c *call) showStacks(stacks [][]worker.Frame) string {
	var shown []string
	for _, stack := range stacks {
		if text := c.showFrames(stack); text != "" && !slices.Contains(shown, text) {
			c.result.Evidence.Place = cmp.Or(c.result.Evidence.Place, c.place(stack))
			if shown = append(shown, text); len(shown) == maxStacks {
				break
			}
		}
	}
	return strings.Join(shown, "\nand, at the same time:")
}

// showPath gives a path from the working directory.
func showPath(path string) string {
	if here, err := os.Getwd(); err == nil {
		if relative, err := filepath.Rel(here, path); err == nil {
			path = relative
		}
	}
	return filepath.ToSlash(path)
}

// readStacks parses faulthandler's dump, in which the main thread and outer frames come last.
func readStacks(path string) (stacks [][]worker.Frame) {
	dump, _ := os.ReadFile(path) // No file is no stacks.
	frameLine := regexp.MustCompile(`(?m)^  File "(.*)", line (\d+) in (.*?)\r?$`)
	escape := regexp.MustCompile(`\\(x[0-9a-f]{2}|u[0-9a-f]{4}|U[0-9a-f]{8})`)
	unescape := func(text string) string {
		return escape.ReplaceAllStringFunc(text, func(code string) string {
			number, _ := strconv.ParseInt(code[2:], 16, 32)
			return string(rune(number))
		})
	}
	for _, thread := range slices.Backward(strings.Split(string(dump), "(most recent call first):")) {
		var stack []worker.Frame
		for _, match := range slices.Backward(frameLine.FindAllStringSubmatch(thread, -1)) {
			line, _ := strconv.Atoi(match[2])
			stack = append(stack, worker.Frame{File: unescape(match[1]), Line: line, Function: unescape(match[3])})
		}
		stacks = append(stacks, stack)
	}
	return stacks
}
