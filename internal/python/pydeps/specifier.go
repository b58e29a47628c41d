package pydeps

import (
	"cmp"
	"fmt"
	"math/big"
	"slices"
	"strings"

	"deps.dev/util/semver"
)

// specifier is a PEP 440 version specifier, such as ">=1.9, <2". The library reads, orders and matches versions. It
// gets one clause at a time, since it lacks === and lets "==1, !=1" match 1.
type specifier []clause

type clause struct{ operator, version string }

var operators = []string{"===", "==", "~=", "!=", ">=", "<=", ">", "<"}

const maxSpecifier = 10_000

// parseSpecifier is not ok for a specifier that pip refuses, or that is too long.
func parseSpecifier(text string) (parsed specifier, ok bool) {
	if len(text) > maxSpecifier {
		return nil, false
	}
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
		if c.operator != "===" {
			c.version = withSmallNumbers(c.version)
			if _, err := c.constraint(); err != nil {
				return nil, false
			}
		}
		parsed = append(parsed, c)
	}
	return parsed, true
}

// withSmallNumbers lowers each number that is too large for the library to one that is still above any real version's.
func withSmallNumbers(version string) string {
	const largest = "999999999999999999"
	for number := range strings.FieldsFuncSeq(version, func(r rune) bool { return r < '0' || r > '9' }) {
		if len(strings.TrimLeft(number, "0")) > len(largest) {
			version = strings.Replace(version, number, largest, 1)
		}
	}
	return version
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

// reaches reports whether it allows a release, or any later one.
func (s specifier) reaches(release string) bool {
	return slices.ContainsFunc(append(s.samples(), release, "99999"), func(version string) bool {
		return semver.PyPI.Compare(releaseOf(version), release) >= 0 && s.allows(version)
	})
}

func (s specifier) String() string {
	var clauses []string
	for _, c := range s {
		clauses = append(clauses, c.operator+c.version)
	}
	return strings.Join(clauses, ",")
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
	return slices.ContainsFunc(alternativesOf(versions), func(alternative string) bool {
		clauses, _ := parseSpecifier(fromPoetry(alternative))
		return !slices.ContainsFunc(clauses, excludes)
	})
}

// fromPoetry rewrites one of Poetry's ranges as a PEP 440 specifier. Poetry also has ^1.2, ~1.2, * and bare versions,
// and takes a space for a comma.
func fromPoetry(versions string) string {
	var clauses []string
	operator := ""
	for word := range strings.FieldsSeq(strings.ReplaceAll(versions, ",", " ")) {
		version := strings.TrimLeft(word, "<>=!~^")
		operator += strings.TrimSuffix(word, version)
		if release, _, isWild := strings.Cut(version, ".*.*"); isWild {
			version = release + ".*"
		}
		switch {
		case version == "":
			continue // The operator's version is the next word.
		case strings.Trim(strings.TrimPrefix(version, "v"), "*xX.") == "":
			// Any version will do. Poetry takes an x for a star here, but not in 1.x.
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
	var limit [3]big.Int
	parts := strings.Split(releaseOf(version), ".")
	for i, part := range parts {
		limit[i].SetString(cmp.Or(part, "0"), 10)
		isLast := i == len(parts)-1 || i == len(limit)-1
		if isLast || operator == "~" && i == 1 || operator == "^" && limit[i].Sign() != 0 {
			limit[i].Add(&limit[i], big.NewInt(1))
			break
		}
	}
	return fmt.Sprintf("%d.%d.%d", &limit[0], &limit[1], &limit[2])
}
