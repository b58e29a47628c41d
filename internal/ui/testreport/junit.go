package testreport

import (
	"cmp"
	"encoding/xml"
	"fmt"
	"io"
	"slices"
	"strings"

	"toolkit/internal/app/testsuite"
)

type junitTotals struct {
	Name     string `xml:"name,attr"`
	Tests    int    `xml:"tests,attr"`
	Failures int    `xml:"failures,attr"`
	Errors   int    `xml:"errors,attr"`
	Skipped  int    `xml:"skipped,attr"`
	Time     string `xml:"time,attr"`
	elapsed  int64
}

type junitSuite struct {
	junitTotals
	Cases []junitCase `xml:"testcase"`
	// JUnit has no element for warnings.
	Warnings string `xml:"system-err,omitempty"`
}

type junitCase struct {
	Name    string        `xml:"name,attr"`
	Class   string        `xml:"classname,attr"`
	File    string        `xml:"file,attr,omitempty"`
	Line    int           `xml:"line,attr,omitempty"`
	Time    string        `xml:"time,attr"`
	Failure *junitProblem `xml:"failure"`
	Error   *junitProblem `xml:"error"`
	Skipped *junitProblem `xml:"skipped"`
	Output  string        `xml:"system-out,omitempty"`
}

type junitProblem struct {
	Message string `xml:"message,attr"`
	Text    string `xml:",chardata"`
}

func newProblem(message string) *junitProblem {
	headline, _, _ := strings.Cut(message, "\n")
	return &junitProblem{headline, message}
}

func seconds(milliseconds int64) string { return fmt.Sprintf("%.3f", float64(milliseconds)/1000) }

type junitDocument struct {
	XMLName xml.Name `xml:"testsuites"`
	junitTotals
	Suites []*junitSuite `xml:"testsuite"`
}

// suite returns the suite with a name, and adds it if it is new.
func (d *junitDocument) suite(name string) *junitSuite {
	if i := slices.IndexFunc(d.Suites, func(s *junitSuite) bool { return s.Name == name }); i >= 0 {
		return d.Suites[i]
	}
	d.Suites = append(d.Suites, &junitSuite{junitTotals: junitTotals{Name: name, Time: seconds(0)}})
	return d.Suites[len(d.Suites)-1]
}

func (d *junitDocument) add(s *junitSuite, c junitCase, milliseconds int64) {
	c.Time = seconds(milliseconds)
	s.Cases = append(s.Cases, c)
	for _, total := range []*junitTotals{&d.junitTotals, &s.junitTotals} {
		total.Tests++
		total.elapsed += milliseconds
		total.Time = seconds(total.elapsed)
		switch {
		case c.Failure != nil:
			total.Failures++
		case c.Error != nil:
			total.Errors++
		case c.Skipped != nil:
			total.Skipped++
		}
	}
}

func (d *junitDocument) addError(command, message string) {
	d.add(d.suite("toolkit"), junitCase{Name: command, Class: "toolkit", Error: newProblem(message)}, 0)
}

func (d *junitDocument) write(out io.Writer) error {
	d.Name = "toolkit"
	text, err := xml.MarshalIndent(d, "", "  ")
	if err == nil {
		_, err = fmt.Fprintf(out, "%s%s\n", xml.Header, text)
	}
	return err
}

// JUnit writes a suite for each tool.
func JUnit(out io.Writer, report *testsuite.Report) error {
	var document junitDocument
	for _, group := range byTool(report) {
		s := document.suite(groupName(group))
		for _, result := range group {
			c := junitCase{Name: result.Name, Class: s.Name + "." + result.Kind, File: result.File, Line: result.Line}
			if !result.OK {
				c.Failure = newProblem(result.Message)
			}
			document.add(s, c, result.DurationMS)
		}
	}
	for _, skip := range report.Skipped {
		kind := testsuite.KindFault
		if skip.IsCase {
			kind = testsuite.KindCase
		}
		document.add(document.suite(skip.Tool),
			junitCase{Name: skip.Name, Class: skip.Tool + "." + kind, Skipped: newProblem(skip.Message)}, 0)
	}
	for _, warning := range report.Warnings {
		document.suite(cmp.Or(warning.Tool, wholeToolkit)).Warnings += "warning: " + warning.Message + "\n"
	}
	return document.write(out)
}

// JUnitError reports a run that could not be made, so that a CI page does not show it as empty.
func JUnitError(out io.Writer, command, message string) error {
	var document junitDocument
	document.addError(command, message)
	return document.write(out)
}
