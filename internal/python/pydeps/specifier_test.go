package pydeps

import (
	"os"
	"strings"
	"testing"

	"toolkit/internal/base/words"
)

// isKnownDifference marks where the library and packaging disagree. None concerns a final release without an epoch,
// which is what Python's versions and the frameworks' pins are.
func isKnownDifference(specifier, version string) bool {
	isPreRelease := func(text string) bool { return words.ContainsAny(strings.ToLower(text), "a", "b", "rc", "dev") }
	switch {
	case strings.Contains(version, "!"):
		return strings.Contains(specifier, ">") // An open range ends with its epoch.
	case isPreRelease(version) && words.ContainsAny(specifier, "<", "*"):
		return true // 2.0b3 is plainly ordered before 2.0, so it is in <2 and not in ==2.*.
	}
	// >1.0a1 leaves out 1.0.post1.
	return strings.Contains(version, "post") && strings.HasPrefix(specifier, ">1.0") && isPreRelease(specifier)
}

func TestSpecifiersAgreeWithPackaging(t *testing.T) {
	table, err := os.ReadFile("testdata/specifiers.txt")
	if err != nil {
		t.Fatal(err)
	}
	rows := strings.Split(strings.TrimSpace(string(table)), "\n")
	versions := strings.Fields(rows[0])[2:]
	compared := 0
	for _, row := range rows[1:] {
		text, answers, _ := strings.Cut(row, ": ")
		parsed, ok := parseSpecifier(text)
		// Older versions of pip take >=1.* and >=1.0+cpu, so we do too.
		isLegacy := answers == "invalid" && len(text) > 1 && words.ContainsAny(text, "*", "+")
		if ok != (answers != "invalid") && !isLegacy {
			t.Errorf("%s: valid is %t", text, ok)
		}
		if !ok || answers == "invalid" {
			continue
		}
		for i, version := range versions {
			if isKnownDifference(text, version) {
				continue
			}
			compared++
			if want := answers[i] == 'y'; parsed.allows(version) != want {
				t.Errorf("%s allows %s: want %t", text, version, want)
			}
		}
	}
	if compared < 4800 {
		t.Errorf("only %d answers were compared", compared)
	}
}

func TestPoetryRanges(t *testing.T) {
	for poetry, want := range map[string]string{
		"^1.2.3": ">=1.2.3,<2.0.0", "^1": ">=1,<2.0.0", "^0.2.3": ">=0.2.3,<0.3.0", "^0.0.3": ">=0.0.3,<0.0.4",
		"^0.0": ">=0.0,<0.1.0", "^0": ">=0,<1.0.0", "^2.0b3": ">=2.0b3,<3.0.0", "^4.8.0.76": ">=4.8.0.76,<5.0.0",
		"~1.2.3": ">=1.2.3,<1.3.0", "~1.2": ">=1.2,<1.3.0", "~1": ">=1,<2.0.0", "~=1.2": "~=1.2",
		"*": "", "": "", "1.2.*": "==1.2.*", "1.2": "==1.2",
		"x": "", "*.*": "", "v*": "", "1.*.*": "==1.*",
		"^99999999999999999999": ">=99999999999999999999,<100000000000000000000.0.0",
		">= 1.2, < 1.5":         ">=1.2,<1.5", ">=1.2 <1.5": ">=1.2,<1.5", "^ 1.2, !=1.3": ">=1.2,<2.0.0,!=1.3",
	} {
		if got := fromPoetry(poetry); got != want {
			t.Errorf("%q: got %q, want %q", poetry, got, want)
		}
	}
}

func TestAllowsPython(t *testing.T) {
	for want, ranges := range map[bool][]string{
		true: {
			"", "*", ">=3.10, <3.12", "~=3.10", "~=3.11.0", "==3.11.*", "==3.11", "<=3.11", ">3.11", "3.11", "^3.10",
			"~3.11", ">=3.9 <4", "~2.7 || ^3.9", "the newest",
		},
		false: {">=3.12", "^3.13", "~3.10", "~=3.10.0", "<3.11", "==3.11.2", "!=3.11.*", "!=3.11.7", "~2.7 || ^3.12"},
	} {
		for _, versions := range ranges {
			if AllowsPython(versions, "3.11.7") != want {
				t.Errorf("%q: want %t", versions, want)
			}
		}
	}
}
