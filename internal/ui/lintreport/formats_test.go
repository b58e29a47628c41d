package lintreport

import (
	"encoding/json"
	"net/url"
	"os"
	"os/exec"
	"path/filepath"
	"regexp"
	"strings"
	"testing"

	"pgregory.net/rapid"

	"toolkit/internal/base/console"
	"toolkit/internal/testing/testenv"
	"toolkit/internal/testing/testenv/property"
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

func annotations(t rapid.TB, folder string, report *Report) string {
	file, err := os.Create(filepath.Join(folder, "out"))
	if err != nil {
		t.Fatal(err)
	}
	report.Annotate(console.New(file), unchanged)
	_ = file.Close()
	written, _ := os.ReadFile(file.Name())
	return string(written)
}

func anyFinding(t *rapid.T) (report *Report, file, text string) {
	file, message := "a"+property.Text().Draw(t, "file"), property.Text().Draw(t, "message")
	finding := validate.Finding{Rule: "name-invalid", Severity: validate.Error, Message: message, Cost: "Cost.",
		Location: spec.Location{File: file, Line: 1, Column: 1}}
	return &Report{Report: validate.Report{Findings: []validate.Finding{finding}}}, file, message + "\nCost."
}

func TestAnyAnnotationReadsBack(t *testing.T) {
	folder := t.TempDir()
	command := regexp.MustCompile(`^::error file=([^,:\r\n]*),line=1,col=1,endColumn=1,title=name-invalid::([^\r\n]*)\n$`)
	property.Check(t, func(t *rapid.T) {
		report, file, text := anyFinding(t)
		parts := command.FindStringSubmatch(annotations(t, folder, report))
		if parts == nil {
			t.Fatal("that is not one workflow command")
		}
		gotFile, _ := url.PathUnescape(parts[1])
		if gotText, _ := url.PathUnescape(parts[2]); gotFile != file || gotText != text {
			t.Errorf("got %q and %q", gotFile, gotText)
		}
	})
}

func TestAnySARIFResultReadsBack(t *testing.T) {
	property.Check(t, func(t *rapid.T) {
		report, file, text := anyFinding(t)
		var log struct {
			Runs []struct {
				Results []struct {
					Message   struct{ Text string }
					Locations []struct {
						PhysicalLocation struct{ ArtifactLocation struct{ URI string } }
					}
				}
			}
		}
		if written, _ := json.Marshal(report.SARIF(unchanged)); json.Unmarshal(written, &log) != nil {
			t.Fatal("that is not JSON")
		}
		result := log.Runs[0].Results[0]
		uri, err := url.Parse(result.Locations[0].PhysicalLocation.ArtifactLocation.URI)
		if err != nil || uri.IsAbs() || strings.TrimPrefix(uri.Path, "./") != file {
			t.Errorf("the file is %v, %v", uri, err)
		}
		got := result.Message.Text
		if strings.ReplaceAll(got, `\](`, "](") != text || strings.Count(got, "](") != strings.Count(got, `\](`) {
			t.Errorf("the message is %q", got)
		}
	})
}

func TestAnnotationsKeepTextAsText(t *testing.T) {
	got := annotations(t, t.TempDir(), awkward())
	const rest = " file=a b%2Cc%3A天.py,line=2,col=3,endColumn=4,title=name-invalid::100%25%0A::error::x%0ACost.\n"
	if got != "::error"+rest+"::warning"+rest+"::notice"+rest {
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
			"import json, sys, jsonschema; jsonschema.validate(json.load(sys.stdin), json.load(open(sys.argv[1], "+
				"encoding='utf-8')))", schema)
		command.Stdin = strings.NewReader(string(log))
		if out, err := command.CombinedOutput(); err != nil {
			t.Errorf("%v\n%.2000s", err, out)
		}
		if len(report.Findings) > 0 && !strings.Contains(string(log), `"./a%20b,c:%E5%A4%A9.py"`) {
			t.Errorf("the path is not a relative URI in %.500s", log)
		}
	}
}
