package testreport

import (
	"bytes"
	"encoding/xml"
	"strings"
	"testing"

	"pgregory.net/rapid"

	"toolkit/internal/app/testsuite"
	"toolkit/internal/testing/testenv/property"
)

// inXML has a replacement for each character that XML 1.0 cannot hold.
func inXML(text string) string {
	return strings.Map(func(r rune) rune {
		if r < ' ' && !strings.ContainsRune("\t\n\r", r) || r == 0xfffe || r == 0xffff {
			return '\ufffd'
		}
		return r
	}, text)
}

func TestAnyFailureReadsBackFromJUnit(t *testing.T) {
	property.Check(t, func(t *rapid.T) {
		text := func(label string) string { return property.Text().Draw(t, label) }
		result := testsuite.Result{Tool: "a" + text("tool"), Name: text("name"), Message: text("message")}
		var out bytes.Buffer
		var read junitDocument
		if err := JUnit(&out, &testsuite.Report{Results: []testsuite.Result{result}}); err != nil {
			t.Fatal(err)
		}
		if err := xml.Unmarshal(out.Bytes(), &read); err != nil {
			t.Fatal(err)
		}
		c := read.Suites[0].Cases[0]
		if read.Suites[0].Name != inXML(result.Tool) || c.Name != inXML(result.Name) ||
			c.Failure.Text != inXML(result.Message) {
			t.Errorf("%s", &out)
		}
	})
}
