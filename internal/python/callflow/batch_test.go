package callflow

import (
	"fmt"
	"slices"
	"strings"
	"testing"
	"testing/fstest"

	"pgregory.net/rapid"

	"toolkit/internal/python"
)

// drawProgram writes functions, and classes with methods, that refer to one another in any order.
func drawProgram(t *rapid.T, size int) string {
	forms := []string{
		"f%d()", "f%d", "C%d()", "x.m%d()", "os.getenv('KEY_%d')", "subprocess.run(%d)", "Settings(token=%d)",
		"Settings.load(%d)",
	}
	body := func(indent string) (text string) {
		for range rapid.IntRange(1, 3).Draw(t, "statements") {
			form := rapid.SampledFrom(forms).Draw(t, "form")
			text += indent + fmt.Sprintf(form, rapid.IntRange(0, size-1).Draw(t, "number")) + "\n"
		}
		return text
	}
	var source strings.Builder
	source.WriteString("import os, subprocess\nfrom pydantic_settings import BaseSettings\n" +
		"class Settings(BaseSettings):\n    token: str\n")
	for i := range size {
		fmt.Fprintf(&source, "def f%d(x):\n%sclass C%[1]d:\n", i, body("    "))
		for _, method := range []int{i, (i + 1) % size} {
			fmt.Fprintf(&source, "    def m%d(self, x):\n%s", method, body("        "))
		}
	}
	return source.String()
}

func TestABatchFindsWhatSeparateSearchesDo(t *testing.T) {
	const size = 8
	rapid.Check(t, func(t *rapid.T) {
		files := fstest.MapFS{"a.py": {Data: []byte(drawProgram(t, size))}}
		scope := python.NewProject(files).Module("a.py").Scope()
		finder := NewFinder()
		var starts []Start
		for i := range size {
			function := scope.OwnFunction(fmt.Sprint("f", i))
			if rapid.Bool().Draw(t, "is a tool") {
				finder.MarkTool(function)
			}
			narrowed := *function
			narrowed.Narrowing = &python.Narrowing{Avoids: []*python.Function{scope.OwnFunction(fmt.Sprint("f", size-1-i))}}
			value, _ := scope.Lookup(fmt.Sprint("C", i))
			class := value.(*python.Class)
			method := class.Body().OwnFunction(fmt.Sprint("m", i))
			starts = append(starts, Start{Function: function}, Start{Function: &narrowed}, Start{Function: method, Owner: class})
		}
		starts = slices.Repeat(starts, batchSize/len(starts)+1)
		limit := fmt.Sprint("KEY_", rapid.IntRange(0, size).Draw(t, "ordered"))
		needsOrder := func(read Read) bool { return read.Key >= limit }
		describe := func(reads []Read) (ordered, others []string) {
			for _, read := range reads {
				if text := fmt.Sprint(read.Key, read.At, read.Required); needsOrder(read) {
					ordered = append(ordered, text)
				} else {
					others = append(others, text)
				}
			}
			slices.Sort(others)
			return ordered, others
		}
		searched := 0
		for i, found := range finder.InCalls(starts) {
			searched++
			ordered, others := describe(found.Reads(needsOrder))
			wantOrdered, wantOthers := describe(finder.InCall(starts[i].Function, starts[i].Owner))
			if !slices.Equal(ordered, wantOrdered) || !slices.Equal(others, wantOthers) {
				t.Fatalf("start %d: got %v and %v, want %v and %v", i, ordered, others, wantOrdered, wantOthers)
			}
			usesLibrary := slices.ContainsFunc(slices.Collect(finder.nearestFirst(starts[i])),
				func(n *node) bool { return n.usesLibrary })
			if found.UsesLibrary != usesLibrary {
				t.Fatalf("start %d: UsesLibrary is %v", i, found.UsesLibrary)
			}
		}
		if searched != len(starts) {
			t.Fatalf("%d results for %d starts", searched, len(starts))
		}
	})
}
