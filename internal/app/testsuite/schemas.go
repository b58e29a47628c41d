package testsuite

import (
	"fmt"
	"slices"
	"strings"
	"time"

	"toolkit/internal/data/schematext"
	"toolkit/internal/framework/catalog"
	"toolkit/spec"
)

func (r *run) compareSchemas(s *testedTool, running *spec.Tool, started time.Time) {
	isOpen := len(running.Params) == 0 && running.InputSchema.Get("additionalProperties") == true
	isSettled := !slices.Contains(s.Unresolved,
		"input_schema") && !catalog.NeedsRuntimeSchema(r.tree.Code.SourceOf(s.Tool))
	written := s.Params
	// Strict mode requires every parameter, whatever its default.
	if read := r.tree.Code.SourceOf(s.Tool); read.Send != nil && read.Send().Strict {
		written = slices.Clone(written)
		for i := range written {
			isRequired := func(p spec.Param) bool { return p.Name == written[i].Name && p.Required }
			written[i].Required = written[i].Required || slices.ContainsFunc(running.Params, isRequired)
		}
	}
	differences := schemaDifferences(written, running.Params)
	if isSettled && !isOpen && differences != nil && !r.isExempt(s.Tool, checkSchema, "") {
		r.failLoad(s.Name, checkSchema, s.Location,
			"the schema at run time is not the one in the source:\n  "+strings.Join(differences, "\n  ")+
				"\nlist, show and lint go by the source. "+
				"Write the schema where the tool is defined, or exempt \"schema\" in toolkit.yaml.", started)
	}
}

func schemaDifferences(written, running []spec.Param) (differences []string) {
	find := func(params []spec.Param, name string) int {
		return slices.IndexFunc(params, func(p spec.Param) bool { return p.Name == name })
	}
	for _, param := range running {
		if find(written, param.Name) < 0 {
			differences = append(differences, param.Name+" is there only at run time")
		}
	}
	for _, param := range written {
		i := find(running, param.Name)
		if i < 0 {
			differences = append(differences, param.Name+" is there only in the source")
			continue
		}
		need := map[bool]string{true: "required", false: "optional"}
		for _, pair := range [][2]string{
			{need[param.Required], need[running[i].Required]}, {shape(param.Schema), shape(running[i].Schema)},
		} {
			if pair[0] != pair[1] && pair[0] != "" && pair[1] != "" {
				differences = append(differences,
					fmt.Sprintf("%s is %s in the source, and %s at run time", param.Name, pair[0], pair[1]))
			}
		}
	}
	return differences
}

// shape is a parameter's choices or types, in one spelling, or "" if they are not all stated.
func shape(schema spec.Object) string {
	var parts []string
	for _, alternative := range schematext.Alternatives(schema) {
		if constant, isConstant := alternative.Lookup("const"); isConstant {
			parts = append(parts, fmt.Sprint(constant))
		} else if alternative.Get("enum") != nil {
			parts = append(parts, schematext.Choices(alternative)...)
		} else {
			parts = append(parts, alternative.Text("type"))
		}
	}
	if slices.Contains(parts, "") {
		return ""
	}
	return strings.Join(slices.Compact(slices.Sorted(slices.Values(parts))), "|")
}
