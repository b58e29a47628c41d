// Package pydeps reads a Python project's dependency list, and knows which package gives which import.
package pydeps

import (
	"slices"
	"strconv"
	"strings"
)

// Requirement is one entry of a dependency list.
type Requirement struct {
	// Text is the entry as pip takes it.
	Text string
	File string
	Line int
}

// Name is the name that a requirement starts with, in the form in which installers compare it.
func Name(requirement string) string {
	end := strings.IndexAny(requirement, " <>=!~;[@(")
	if end < 0 {
		end = len(requirement)
	}
	return strings.ReplaceAll(strings.ReplaceAll(strings.ToLower(requirement[:end]), "_", "-"), ".", "-")
}

// Name is "" for a path or a URL that does not say which package it holds.
func (r Requirement) Name() string {
	if _, egg, found := strings.Cut(r.Text, "#egg="); found {
		name, _, _ := strings.Cut(egg, "&")
		return Name(name)
	}
	first, _, _ := strings.Cut(strings.ReplaceAll(r.Text, "@", " "), " ")
	if strings.ContainsAny(first, `/\:$`) || strings.IndexAny(first, "-.") == 0 || strings.HasSuffix(first, ".whl") ||
		strings.HasSuffix(first, ".gz") {
		return ""
	}
	return Name(r.Text)
}

// HasExtras reports whether it asks for optional parts, which bring more packages.
func (r Requirement) HasExtras() bool { return strings.Contains(r.Text, "[") }

// IsConditional reports whether it has a marker, and so may not be installed at all.
func (r Requirement) IsConditional() bool { return strings.Contains(r.Text, ";") }

type clause struct{ operator, version string }

var operators = []string{"===", "==", "~=", "!=", ">=", "<=", ">", "<"}

// clauses is not ok for what pip would refuse.
func (r Requirement) clauses() (clauses []clause, ok bool) {
	text, _, _ := strings.Cut(r.Text, ";")
	text, _, _ = strings.Cut(text, " --")
	if r.Name() == "" || strings.Contains(text, "@") || strings.Contains(text, "#egg=") {
		return nil, true
	}
	text = strings.TrimSpace(text[strings.IndexAny(text+" ", " <>=!~[("):])
	if strings.HasPrefix(text, "[") {
		_, text, _ = strings.Cut(text, "]")
	}
	for part := range strings.FieldsFuncSeq(strings.Trim(text, " ()"), func(r rune) bool { return r == ',' }) {
		part = strings.TrimSpace(part)
		i := slices.IndexFunc(operators, func(operator string) bool { return strings.HasPrefix(part, operator) })
		if i < 0 {
			return nil, false
		}
		version := strings.TrimPrefix(strings.TrimSpace(part[len(operators[i]):]), "v")
		if version == "" || strings.ContainsAny(version, " <>=~") || !strings.ContainsAny(version[:1], "0123456789$") {
			return nil, false
		}
		clauses = append(clauses, clause{operators[i], version})
	}
	return clauses, true
}

// IsValid reports whether pip can read the requirement.
func (r Requirement) IsValid() bool {
	_, ok := r.clauses()
	return ok && strings.Trim(r.Name(), "abcdefghijklmnopqrstuvwxyz0123456789-") == ""
}

// Allows reports whether a release, such as 1.10.8, meets the requirement.
func (r Requirement) Allows(release string) bool {
	clauses, _ := r.clauses()
	have := numbers(release)
	return !slices.ContainsFunc(clauses, func(c clause) bool {
		want := numbers(c.version)
		order := slices.Compare(padded(have), padded(want))
		if strings.HasSuffix(c.version, "*") && slices.Equal(padded(have)[:len(want)], want) {
			order = 0
		}
		switch c.operator {
		case "==", "===":
			return order != 0
		case "!=":
			return order == 0
		case "~=":
			fixed := max(len(want)-1, 0)
			return order < 0 || !slices.Equal(padded(have)[:fixed], want[:fixed])
		}
		return order < 0 && c.operator[0] == '>' || order > 0 && c.operator[0] == '<' || order == 0 && len(c.operator) == 1
	})
}

// AllowsMajor reports whether any release of a major version meets the requirement.
func (r Requirement) AllowsMajor(major int) bool {
	clauses, _ := r.clauses()
	prefix := strconv.Itoa(major) + "."
	candidates := []string{prefix + "0", prefix + "999"}
	for _, c := range clauses {
		if version := strings.TrimSuffix(c.version, ".*"); strings.HasPrefix(version+".", prefix) {
			candidates = append(candidates, version, version+".0.1")
		}
	}
	return slices.ContainsFunc(candidates, r.Allows)
}

// Reaches reports whether a release, or any later one, meets the requirement.
func (r Requirement) Reaches(release string) bool {
	clauses, _ := r.clauses()
	return r.Allows(release) || r.Allows("99999") || slices.ContainsFunc(clauses, func(c clause) bool {
		return slices.Compare(padded(numbers(c.version)), padded(numbers(release))) > 0
	})
}

// Demands reports whether nothing before a release meets the requirement.
func (r Requirement) Demands(release string) bool {
	clauses, _ := r.clauses()
	return slices.ContainsFunc(clauses, func(c clause) bool {
		return !strings.ContainsAny(c.operator, "<!") && slices.Compare(padded(numbers(c.version)),
			padded(numbers(release))) >= 0
	})
}

const maxParts = 6

func numbers(version string) (parts []int) {
	for part := range strings.SplitSeq(version, ".") {
		digits := part[:len(part)-len(strings.TrimLeft(part, "0123456789"))]
		number, err := strconv.Atoi(digits)
		if err != nil || len(parts) == maxParts {
			break
		}
		parts = append(parts, number)
	}
	return parts
}

func padded(parts []int) []int { return slices.Concat(parts, make([]int, maxParts-len(parts))) }
