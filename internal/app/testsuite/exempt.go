package testsuite

import (
	"fmt"
	"slices"
	"strings"

	"toolkit/internal/tool/toolname"
	"toolkit/spec"
)

// exemption is the manifest's, with its tools found.
type exemption struct {
	tools  []*spec.Tool
	drills []string
}

// DrillNames lists what a manifest can exempt a tool from.
func DrillNames() (names []string) {
	for _, f := range httpFaults {
		names = append(names, f.name)
	}
	return append(names, socketRefused, missingConfig, nullOptional, numberAsString, emptyString, madeUpValues,
		noSuccess, nextPage, broadQuery, falseSuccess, wrongEffect, checkLoad, checkSchema)
}

func readExemptions(toolkit *spec.Toolkit) (exemptions []exemption, err error) {
	if toolkit.Manifest == nil {
		return nil, nil
	}
	for _, written := range toolkit.Manifest.Exemptions {
		mistake := func(message string) error {
			return &spec.FileError{File: toolkit.Manifest.File, Line: written.Line, Message: "test.exempt: " + message}
		}
		e := exemption{drills: written.Drills}
		for _, drill := range written.Drills {
			if kind, _, _ := strings.Cut(drill, " "); !slices.Contains(DrillNames(), kind) {
				return nil,
					mistake(fmt.Sprintf("there is no drill %q\nThe drills are: %s.", drill, strings.Join(DrillNames(), ", ")))
			}
		}
		for _, name := range written.Tools {
			tool, err := toolname.FindReference(toolkit.Tools, name)
			if err != nil {
				return nil, mistake(err.Error())
			}
			e.tools = append(e.tools, tool)
		}
		exemptions = append(exemptions, e)
	}
	return exemptions, nil
}

// exempts takes as the detail the key or parameter that a drill is about, or "".
func (r *run) exempts(tool *spec.Tool, kind, detail string) bool {
	return slices.ContainsFunc(r.exemptions, func(e exemption) bool {
		coversAll := e.drills == nil && kind != checkLoad && kind != checkSchema
		return (e.tools == nil || slices.Contains(e.tools, tool)) &&
			(coversAll || slices.Contains(e.drills, kind) || slices.Contains(e.drills, kind+" "+detail))
	})
}

// isExempt also reports the skip, so it is for what would have had a result.
func (r *run) isExempt(tool *spec.Tool, kind, detail string) bool {
	if !r.exempts(tool, kind, detail) {
		return false
	}
	name := strings.TrimSpace(kind + " " + detail)
	skip := Remark{Tool: tool.Name, Name: name, Message: "exempt in " + r.tree.Manifest.File}
	if !slices.Contains(r.report.Skipped, skip) {
		r.report.Skipped = append(r.report.Skipped, skip)
	}
	return true
}
