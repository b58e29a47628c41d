package testreport

import (
	"fmt"
	"io"
	"strings"
	"testing"
	"time"

	"toolkit/internal/app/eval"
	"toolkit/internal/app/testsuite"
	"toolkit/internal/base/console"
)

func TestDrillsThatFailForOneCauseArePrintedAsOne(t *testing.T) {
	drill := func(name string, line int) testsuite.Result {
		message := fmt.Sprintf("a.py:%d: %s: it raised", line, name)
		return testsuite.Result{Tool: "a", Kind: testsuite.KindFault, Name: name, Line: line, Message: message}
	}
	report := &testsuite.Report{
		Passed: 2, Failed: 3, Untested: strings.Fields("c d e f g h"),
		Results: []testsuite.Result{
			{Tool: "a", Kind: testsuite.KindCase, OK: true}, drill("HTTP 500", 3), drill("timeout", 9), drill("HTTP 429", 3),
			{Tool: "b", Kind: testsuite.KindCase, OK: true},
		},
		Skipped: []testsuite.Remark{{Tool: "b", Name: "timeout"}},
	}
	var out strings.Builder
	text := Text{Out: console.New(&out), Status: console.New(io.Discard)}
	for _, result := range report.Results {
		text.Found(result)
	}
	text.Flush()
	text.Summary(report, 1500*time.Millisecond)
	want := `FAIL  a: HTTP 500, HTTP 429
      a.py:3: it raised

FAIL  a: timeout
      a.py:9: it raised

FAIL  a: 1 case passed, 3 of 3 drills failed
ok    b: 1 case passed
Not tested, for lack of a case: c, d, e, f, g and 1 more. Make one with toolkit run --save NAME.
2 passed, 3 failed, 1 exempt, 6 tools not tested in 1.5s.
`
	if out.String() != want {
		t.Errorf("got:\n%s", &out)
	}
}

func TestARateThatFallsShortNeverReadsAsEnough(t *testing.T) {
	var out strings.Builder
	SummariseEvals(console.New(&out), &eval.Report{Model: "m", Passed: 2, Failed: 1, PassRate: 2.0 / 3, MinPass: 0.667})
	want := "\n2 of 3 runs passed (66.6%, where 66.7% must) with m; the server counted no tokens.\n"
	if out.String() != want {
		t.Errorf("got %q", &out)
	}
}
