package pydeps

import (
	"fmt"
	"slices"
	"strconv"
	"strings"

	"deps.dev/util/semver"
)

// specifier is a PEP 440 version specifier, such as ">=1.9, <2". The library reads, orders and matches versions. It
// gets one clause at a time, since it lacks === and lets "==1, !=1" match 1.
type specifier []clause

type clause struct{ operator, version string }

var operators = []string{"===", "==", "~=", "!=", ">=", "<=", ">", "<"}

// parseSpecifier is not ok for a specifier that pip refuses.
func parseSpecifier(text string) (parsed specifier, ok bool) {
	for part := range strings.SplitSeq(text, ",") {
		part = strings.TrimSpace(part)
		if part == "" {
			continue
		}
		i := slices.IndexFunc(operators, func(operator string) bool { return strings.HasPrefix(part, operator) })
		if i < 0 {
			return nil, false
		}
		c := clause{operators[i], strings.TrimSpace(part[len(operators[i]):])}
		if c.version == "" || strings.ContainsAny(c.version, " <>=~") {
			return nil, false
		}
		// pip fills in ${NAME} from the environment, so such a clause may allow anything.
		if strings.Contains(c.version, "$") {
			continue
		}
		if _, err := c.constraint(); err != nil && c.operator != "===" {
			return nil, false
		}
		parsed = append(parsed, c)
	}
	return parsed, true
}

func (c clause) constraint() (*semver.Constraint, error) {
	// PEP 440 takes "_" for "." between a version's parts, and the library does not.
	return semver.PyPI.ParseConstraint(c.operator + strings.ReplaceAll(c.version, "_", "."))
}

func (s specifier) allows(version string) bool {
	return !slices.ContainsFunc(s, func(c clause) bool { return !c.allows(version) })
}

func (c clause) allows(version string) bool {
	switch c.operator {
	case "===":
		return strings.EqualFold(c.version, version)
	case "!=":
		return !clause{"==", c.version}.allows(version)
	}
	if !strings.Contains(c.version, "+") {
		version, _, _ = strings.Cut(version, "+") // A local label counts only if the clause has one.
	}
	constraint, constraintErr := c.constraint()
	parsed, versionErr := semver.PyPI.Parse(version)
	return constraintErr == nil && versionErr == nil && constraint.MatchVersionPrerelease(parsed)
}

// samples lists the versions at and just above each clause's. A specifier's ranges begin only at these.
func (s specifier) samples() (versions []string) {
	for _, c := range s {
		version := strings.TrimSuffix(c.version, ".*")
		versions = append(versions, version, releaseOf(version)+".0.0.1")
	}
	return versions
}

// releaseOf gives the numbers that a version starts with: 2.0 for 2.0b3.
func releaseOf(version string) string {
	version = strings.TrimPrefix(version, "v")
	suffix := strings.TrimLeft(version, "0123456789.")
	return strings.TrimSuffix(strings.TrimSuffix(version, suffix), ".")
}

// AllowsPython reports whether a version of Python, such as 3.11.7, is in a range in PEP 440's syntax or Poetry's.
// A range that cannot be read allows every version.
func AllowsPython(versions, version string) bool {
	parts := strings.Split(version, ".")
	excludes := func(c clause) bool {
		// Authors who write ==3.11 or <=3.11 mean to include 3.11.7.
		if c.operator == "==" || c.operator == "<=" {
			written := min(strings.Count(c.version, ".")+1, len(parts))
			return !c.allows(strings.Join(parts[:written], "."))
		}
		return !c.allows(version)
	}
	return slices.ContainsFunc(strings.Split(versions, "||"), func(alternative string) bool {
		clauses, _ := parseSpecifier(fromPoetry(alternative))
		return !slices.ContainsFunc(clauses, excludes)
	})
}

// fromPoetry rewrites one of Poetry's ranges as a PEP 440 specifier. Poetry also has ^1.2, ~1.2, * and bare versions,
// and takes a space for a comma.
func fromPoetry(versions string) string {
	if strings.Contains(versions, "|") {
		return versions // PEP 440 has no alternatives.
	}
	var clauses []string
	operator := ""
	for word := range strings.FieldsSeq(strings.ReplaceAll(versions, ",", " ")) {
		version := strings.TrimLeft(word, "<>=!~^")
		operator += strings.TrimSuffix(word, version)
		switch {
		case version == "":
			continue // The operator's version is the next word.
		case version == "*":
		case operator == "^" || operator == "~":
			clauses = append(clauses, ">="+version, "<"+poetryLimit(operator, version))
		case operator == "" || operator == "=":
			clauses = append(clauses, "=="+version)
		default:
			clauses = append(clauses, operator+version)
		}
		operator = ""
	}
	return strings.Join(clauses, ",")
}

// poetryLimit is the first version beyond ^version or ~version. A tilde raises the minor number, and a caret the first
// number that is not 0.
func poetryLimit(operator, version string) string {
	var limit [3]int
	parts := strings.Split(releaseOf(version), ".")
	for i, part := range parts {
		limit[i], _ = strconv.Atoi(part)
		isLast := i == len(parts)-1 || i == len(limit)-1
		if isLast || operator == "~" && i == 1 || operator == "^" && limit[i] != 0 {
			limit[i]++
			break
		}
	}
	return fmt.Sprintf("%d.%d.%d", limit[0], limit[1], limit[2])
}
