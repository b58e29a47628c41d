package validate

import (
	"fmt"
	"maps"
	"math/rand/v2"
	"regexp"
	"slices"
	"strings"
	"testing"
)

// Half-written code is what an editor's hook sends. No such file may crash a rule, or get a fix that does not settle.
func TestDamagedToolkits(t *testing.T) {
	toolkits := toolkitsIn(t, "testdata/faults.txtar")
	for name, sample := range toolkitsIn(t, "testdata/samples.txtar") {
		toolkits["sample "+name] = sample
	}
	delete(toolkits, "sample list")
	parts := regexp.MustCompile(`"[^"\n]*"|\([^()\n]*\)|\[[^\[\]\n]*\]|\{[^{}\n]*\}|self, |[A-Za-z_][\w.]*`)
	fillers := []string{"", "None", "()", "[]", "{}", `""`, "f()", "(*a, **k)", "1", "x.y", "(lambda: 0)", `f"{x}"`, "(a,)"}
	random := rand.New(rand.NewPCG(1, 2))
	for _, name := range slices.Sorted(maps.Keys(toolkits)) {
		sources := slices.DeleteFunc(slices.Sorted(maps.Keys(toolkits[name])), func(file string) bool { return !strings.HasSuffix(file, ".py") || toolkits[name][file] == "" })
		for range 60 {
			file := sources[random.IntN(len(sources))]
			text := toolkits[name][file]
			all := parts.FindAllStringIndex(text, -1)
			at := all[random.IntN(len(all))]
			damaged := toolkits[name].with(file, text[:at[0]]+fillers[random.IntN(len(fillers))]+text[at[1]:])
			if fixed := damaged.fixed(t, Options{}); fmt.Sprint(fixed.fixed(t, Options{})) != fmt.Sprint(fixed) {
				t.Errorf("a second fix changes more in:\n%s", damaged[file])
			}
		}
	}
}
