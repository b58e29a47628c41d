package runner

import (
	"fmt"
	"os"
	"path/filepath"
	"regexp"
	"slices"
	"strconv"
	"strings"

	"toolkit/internal/python/syntax"
)

const (
	maxFrames = 20
	maxStacks = 3
)

// showFrames lists the author's own frames, outermost first, each with its line of source.
func (c *call) showFrames(frames []frame) string {
	frames = slices.Compact(slices.DeleteFunc(slices.Clone(frames), func(f frame) bool {
		return !strings.HasPrefix(f.File, c.options.Root+string(filepath.Separator)) ||
			strings.Contains(f.File, "site-packages") || strings.HasPrefix(f.File, c.worker.hostFolder)
	}))
	var text strings.Builder
	for _, f := range frames[max(len(frames)-maxFrames, 0):] {
		fmt.Fprintf(&text, "\n  %s:%d in %s", c.showPath(f.File), f.Line, f.Function)
		if source, err := os.ReadFile(f.File); err == nil {
			file, _ := syntax.Parse(source)
			fmt.Fprintf(&text, "\n    %s", strings.TrimSpace(file.Line(f.Line)))
		}
	}
	return text.String()
}

// showStacks shows the first few threads or tasks that pass through the author's code.
func (c *call) showStacks(stacks [][]frame) string {
	var shown []string
	for _, stack := range stacks {
		if text := c.showFrames(stack); text != "" && !slices.Contains(shown, text) {
			if shown = append(shown, text); len(shown) == maxStacks {
				break
			}
		}
	}
	return strings.Join(shown, "\nand, at the same time:")
}

func (*call) showPath(path string) string {
	if here, err := os.Getwd(); err == nil {
		if relative, err := filepath.Rel(here, path); err == nil {
			path = relative
		}
	}
	return filepath.ToSlash(path)
}

// readStacks parses faulthandler's dump, in which the main thread and outer frames come last.
func readStacks(path string) (stacks [][]frame) {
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
		var stack []frame
		for _, match := range slices.Backward(frameLine.FindAllStringSubmatch(thread, -1)) {
			line, _ := strconv.Atoi(match[2])
			stack = append(stack, frame{unescape(match[1]), line, unescape(match[3])})
		}
		stacks = append(stacks, stack)
	}
	return stacks
}
