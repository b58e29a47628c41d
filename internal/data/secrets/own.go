package secrets

import (
	"path"
	"slices"
	"strings"

	"toolkit/internal/base/words"
)

const (
	standInWords = " your example dummy mock fake sample placeholder changeme change replace insert todo redacted " +
		"here test testing xxx xxxx xxxxx "
	// defaultPasswords come with programs, so a project's examples and its .env often share them.
	defaultPasswords = " password pass secret key token admin root guest user postgres mysql redis minioadmin ollama " +
		"dev local "
)

// OwnCertainty judges the value that a user has given a secret setting. The user's word counts for much, so it is
// MadeUp only if it may as well be in the repository by right, as a stand-in that was copied from an example may.
func OwnCertainty(value string) Certainty {
	switch {
	case value == "":
		return MadeUp
	case certaintyOf(value) >= Generated:
		return Generated
	case isStandIn(value) || isPath(value):
		return MadeUp
	case strings.Contains(value, "://"):
		// A webhook's secret is its last step. A password in an address is found on its own.
		if strings.HasPrefix(value, "https://") && strings.Count(value, "/") > 2 && !IsShort(path.Base(value)) {
			return Ordinary
		}
		return MadeUp
	case IsShort(value) || isPlainWord(value) || isTemplate(value):
		return Ordinary
	}
	return Chosen
}

// isStandIn goes by whole words, unlike IsPlaceholder, and takes "contest-winner" and "sk_test_51Hx9" for real.
func isStandIn(value string) bool {
	lower := strings.ToLower(value)
	isVariable := value == strings.ToUpper(value) && !startsWithAny(value, "$<{[") && !strings.Contains(lower, "your")
	if isOneOf(lower, defaultPasswords) || isStatus(value) || isTemplate(value) && !isVariable {
		return true
	}
	parts := words.Split(value)
	isParticular := func(part string) bool { return hasDigit(part) && !strings.Contains("1234567890", part) }
	return slices.ContainsFunc(parts, func(part string) bool { return isOneOf(part, standInWords) }) &&
		!slices.ContainsFunc(parts, isParticular) || strings.Contains(lower, "xxxxx") || strings.HasSuffix(value, "...")
}
