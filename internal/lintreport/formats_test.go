package lintreport

import (
	"encoding/json"
	"os"
	"os/exec"
	"path/filepath"
	"strings"
	"testing"

	"toolkit/internal/console"
	"toolkit/internal/testenv"
	"toolkit/spec"
	"toolkit/validate"
)

func awkward() *Report {
	report := &Report{Hints: true}
	for _, severity := range []validate.Severity{validate.Error, validate.Warning, validate.Info} {
		report.Findings = append(report.Findings, validate.Finding{
			Rule: "name-invalid", Severity: severity, Message: "100%\n::error::x", Cost: "Cost.",
			Location: spec.Location{File: "a b,c:天.py", Line: 2, Column: 3, EndColumn: 5},
		})
	}
	return report
}

func unchanged(file string) string { return file }

func TestAnnotationsKeepTextAsText(t *testing.T) {
	file, err := os.Create(filepath.Join(t.TempDir(), "out"))
	if err != nil {
		t.Fatal(err)
	}
	awkward().Annotate(console.New(file), unchanged)
	_ = file.Close()
	got, _ := os.ReadFile(file.Name())
	const rest = " file=a b%2Cc%3A天.py,line=2,col=3,endColumn=4,title=name-invalid::100%25%0A::error::x%0ACost.\n"
	if string(got) != "::error"+rest+"::warning"+rest+"::notice"+rest {
		t.Errorf("%s", got)
	}
}

func TestSARIFIsValid(t *testing.T) {
	schema := os.Getenv("SARIF_SCHEMA")
	if schema == "" {
		t.Skip("set SARIF_SCHEMA to the OASIS schema, and install jsonschema, to run this")
	}
	for _, report := range []*Report{awkward(), {}} {
		log, _ := json.Marshal(report.SARIF(unchanged))
		command := exec.Command(testenv.Python(t), "-c",
			"import json, sys, jsonschema; jsonschema.validate(json.load(sys.stdin), json.load(open(sys.argv[1], encoding='utf-8')))", schema)
		command.Stdin = strings.NewReader(string(log))
		if out, err := command.CombinedOutput(); err != nil {
			t.Errorf("%v\n%.2000s", err, out)
		}
		if len(report.Findings) > 0 && !strings.Contains(string(log), `"./a%20b,c:%E5%A4%A9.py"`) {
			t.Errorf("the path is not a relative URI in %.500s", log)
		}
	}
}
