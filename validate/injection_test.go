package validate

import (
	"fmt"
	"slices"
	"strings"
	"testing"
)

var dangers = Options{Select: []string{"injection", "annotation-contradicted"}}

func TestArgumentsAndEffectsAreFollowed(t *testing.T) {
	for name, toolkit := range toolkitsIn(t, "testdata/injection.txtar") {
		var want, got []string
		for _, text := range toolkit {
			for i, line := range strings.Split(text, "\n") {
				if _, rule, found := strings.Cut(line, "# want: "); found {
					want = append(want, fmt.Sprintf("%d %s", i+1, rule))
				}
			}
		}
		findings := toolkit.lint(t, dangers).Findings
		for _, f := range findings {
			_, rule, _ := strings.Cut(f.Rule, "-")
			got = append(got, fmt.Sprintf("%d %s", f.Line, rule))
		}
		if !slices.Equal(got, want) {
			t.Errorf("%s: missed %q and added %q in:\n%s", name, without(want, got), without(got, want), describe(findings))
		}
	}
}

func TestAFindingShowsTheWayOnceForAllTools(t *testing.T) {
	toolkit := files{
		"store.py": "def read(name):\n  path = 'notes/' + name\n  return open(path).read()\n",
		"tools.py": "from crewai.tools import tool\nimport store\n" +
			"@tool\ndef first(title: str):\n  stem = title.lower()\n  return store.read(stem)\n" +
			"@tool\ndef second(title: str): return store.read(title)\n",
	}
	const want = "store.py:2: warning: the argument title of first can lead out of its folder: title -> " +
		"stem (tools.py:5) -> read() (tools.py:6) -> path (line 2) -> open() (line 3) (also arguments of 1 other tool) " +
		"[injection-path]"
	if got := describe(toolkit.lint(t, dangers).Findings); got != want {
		t.Errorf("got:\n%s", got)
	}
}

func TestALongOrCircularWayIsCutShort(t *testing.T) {
	var source strings.Builder
	source.WriteString("import os\nfrom crewai.tools import tool\n@tool\ndef start(host: str): f0(host)\n")
	for i := range 3000 {
		fmt.Fprintf(&source, "def f%d(a): f%d(a + a); f%d(a); f0(a)\n", i, i+1, i+1)
	}
	source.WriteString("def f3000(a): os.system('ping ' + a)\n")
	found := files{"tools.py": source.String()}.lint(t, dangers).Findings
	if len(found) != 1 || !strings.Contains(found[0].Message, "-> ... ->") || len(found[0].Message) > 300 {
		t.Errorf("got:\n%.2000s", describe(found))
	}
}
