package pydeps

import (
	"fmt"
	"slices"
	"strings"

	"deps.dev/util/semver"
)

func alternativesOf(versions string) []string {
	return strings.Split(strings.ReplaceAll(versions, "||", "|"), "|")
}

// PoetrySpecifier rewrites one of Poetry's ranges as a PEP 440 specifier. That has no alternatives, so of "^1 || ^3"
// it gives the highest, which Poetry would try first.
func PoetrySpecifier(versions string) string {
	lowest := func(alternative string) string { return releaseOf(strings.TrimLeft(alternative, "<>=!~^ ")) }
	return fromPoetry(slices.MaxFunc(alternativesOf(versions), func(a, b string) int {
		return semver.PyPI.Compare(lowest(a), lowest(b))
	}))
}

// PythonMarker rewrites one of Poetry's ranges of Python versions as an environment marker, which may be "".
func PythonMarker(versions string) string {
	var alternatives []string
	for _, alternative := range alternativesOf(versions) {
		clauses, _ := parseSpecifier(fromPoetry(alternative))
		var tests []string
		for _, c := range clauses {
			variable := "python_version"
			if strings.Count(strings.TrimSuffix(c.version, ".*"), ".") > 1 {
				variable = "python_full_version"
			}
			tests = append(tests, fmt.Sprintf("%s %s '%s'", variable, c.operator, c.version))
		}
		if len(tests) == 0 {
			return ""
		}
		alternatives = append(alternatives, strings.Join(tests, " and "))
	}
	return strings.Join(alternatives, " or ")
}
