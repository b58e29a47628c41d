package validate

import (
	"maps"
	"strings"
	"testing"

	"pgregory.net/rapid"

	"toolkit/internal/python/syntax"
	"toolkit/internal/testing/testenv/property"
)

// Half-written code is what an editor's hook sends, so no such file may crash a rule either.
func TestAFixSettlesAndNeverBreaksParsing(t *testing.T) {
	toolkits := toolkitsIn(t, "testdata/faults.txtar")
	for name, sample := range toolkitsOfKind(t, "samples") {
		toolkits["sample "+name] = sample
	}
	delete(toolkits, "sample list")
	parses := func(text string) bool {
		_, err := syntax.Parse([]byte(text))
		return err == nil
	}
	edited := 0
	for name, toolkit := range toolkits {
		t.Run(name, func(t *testing.T) {
			property.Check(t, func(t *rapid.T) {
				damaged := files(property.Damaged(toolkit).Draw(t, "toolkit"))
				fixed := damaged.fixed(t, Options{})
				if maps.Equal(fixed, damaged) {
					return
				}
				edited++
				for file, text := range fixed {
					if strings.HasSuffix(file, ".py") && parses(damaged[file]) && !parses(text) {
						t.Errorf("%s no longer parses:\n%s", file, text)
					}
				}
				if !maps.Equal(fixed.fixed(t, Options{}), fixed) {
					t.Error("a second fix changes more")
				}
			})
		})
	}
	if edited == 0 {
		t.Error("nothing was fixed, so nothing was tested")
	}
}
