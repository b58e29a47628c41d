package testsuite

import (
	"fmt"
	"time"

	"toolkit/internal/data/secrets"
	"toolkit/internal/exec"
	"toolkit/spec"
)

// The kinds of result.
const (
	KindCase  = "case"
	KindFault = "fault"
	KindLoad  = "load"
)

// Result is the outcome of a case or a drill, or a failure of the load check.
type Result struct {
	Tool    string `json:"tool"`
	Name    string `json:"name"`
	Kind    string `json:"kind"`
	OK      bool   `json:"ok"`
	Message string `json:"message"`
	// File and Line are the case's, or where in the source a drill or the load check went wrong.
	File       string `json:"file"`
	Line       int    `json:"line"`
	DurationMS int64  `json:"duration_ms"`
	// HTTP has the requests of a case.
	HTTP []exec.Exchange `json:"http,omitempty"`
	// Problem is the same for drills that fail alike.
	Problem string `json:"-"`
}

// Remark is a warning, or the reason for a skip.
type Remark struct {
	Tool    string `json:"tool"`
	Name    string `json:"name"`
	Message string `json:"message"`
	// IsCase marks the skip of a case, as opposed to an exempt drill.
	IsCase bool `json:"-"`
}

// Report is all that a run found.
type Report struct {
	Passed   int      `json:"passed"`
	Failed   int      `json:"failed"`
	Results  []Result `json:"results"`
	Warnings []Remark `json:"warnings"`
	Skipped  []Remark `json:"skipped"`
	// Loaded counts the tools that passed the load check, and Untested names those that got no further.
	Loaded   int      `json:"loaded"`
	Untested []string `json:"untested"`
	Updated  int      `json:"updated"`
}

// add takes a result whose File is still relative to the toolkit.
func (r *run) add(result Result, elapsed time.Duration) {
	result.DurationMS = elapsed.Milliseconds()
	result.Message = secrets.Hide(result.Message)
	if result.File != "" {
		result.File = r.Show(result.File)
	}
	r.report.Results = append(r.report.Results, result)
	if result.OK {
		r.report.Passed++
	} else {
		r.report.Failed++
	}
	r.Found(result)
}

// warn says each kind of thing once for a tool.
func (r *run) warn(tool, kind, format string, args ...any) {
	if key := (Remark{Tool: tool, Name: kind}); !r.warned[key] {
		r.warned[key] = true
		key.Message = secrets.Hide(fmt.Sprintf(format, args...))
		r.report.Warnings = append(r.report.Warnings, key)
	}
}

// warnOfManifest says each mistake in the manifest, even if there are several of a kind.
func (r *run) warnOfManifest(kind, message string) {
	r.report.Warnings = append(r.report.Warnings, Remark{Name: kind, Message: secrets.Hide(message)})
}

// at opens a message with a place, if there is one.
func (r *run) at(place spec.Location) string {
	switch {
	case place.File == "":
		return ""
	case place.Line == 0:
		return r.Show(place.File) + ": "
	}
	return fmt.Sprintf("%s:%d: ", r.Show(place.File), place.Line)
}
