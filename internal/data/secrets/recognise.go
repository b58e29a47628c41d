package secrets

import (
	"slices"
	"strings"
	"unicode"

	"toolkit/internal/base/words"
	"toolkit/spec"
)

// Lists of words, which decide whether a name that ends in "key" or "token" is that of a secret.
var (
	keyKinds = strings.Fields(
		"api secret access private app subscription license licence auth signing encryption client consumer")
	tokenKinds = strings.Fields(
		"api access auth bearer refresh bot oauth secret private personal github gitlab slack session integration jwt")
	// A name that starts with one of these is about a secret and holds none, as has_api_key.
	aboutSecrets = strings.Fields(
		"has is use include show mask masked hide hidden require requires need needs with no redacted field label selector")
	harmlessKinds = strings.Fields("public publishable primary foreign sort partition cache project page next max min " +
		"num idempotency object row s3 index issue space sheet spreadsheet doc document")
)

// lastTwo gives the last word of a name, and the one before it. Each may be "".
func lastTwo(name []string) (before, last string) {
	padded := append([]string{"", ""}, name...)
	return padded[len(padded)-2], padded[len(padded)-1]
}

// IsCredential reports whether the name of a variable or parameter leaves no doubt that it holds a secret.
func IsCredential(name string) bool {
	parts := words.Split(name)
	if len(parts) == 0 || slices.Contains(aboutSecrets, parts[0]) {
		return false
	}
	switch before, last := lastTwo(parts); last {
	case "apikey", "password", "passwd", "passphrase", "secret":
		return true
	case "key":
		return slices.Contains(keyKinds, before)
	case "token":
		return slices.Contains(tokenKinds, before)
	}
	return false
}

// IsSecretParam is IsCredential for a tool's parameter, whose schema may also say so.
func IsSecretParam(param spec.Param) bool {
	return IsCredential(param.Name) || param.Schema.Text("format") == "password" || param.Schema.Get("writeOnly") == true
}

// IsSecretKey is IsCredential for the name of a setting, where any KEY or TOKEN is likely to be a secret.
func IsSecretKey(name string) bool {
	before, last := lastTwo(words.Split(name))
	return IsCredential(name) || (last == "key" || last == "token") && !slices.Contains(harmlessKinds, before)
}

// tokenPrefixes start the keys that well-known services issue.
var tokenPrefixes = []string{"sk-", "sk_live_", "rk_live_", "ghp_", "gho_", "ghs_",
	"github_pat_", "glpat-", "xoxb-", "xoxp-", "AKIA", "AIza", "tvly-", "hf_", "gsk_", "ntn_"}

// IsServiceKey recognises a key by the prefix of the service that issued it.
func IsServiceKey(value string) bool {
	hasPrefix := func(prefix string) bool { return strings.HasPrefix(value, prefix) }
	if len(value) < 20 || !slices.ContainsFunc(tokenPrefixes, hasPrefix) || strings.ContainsAny(value, "@.") {
		return false
	}
	parts := strings.FieldsFunc(value, func(r rune) bool { return r == '-' || r == '_' })
	return LooksReal(value) && slices.ContainsFunc(parts, func(part string) bool { return len(part) >= 16 })
}

var placeholderWords = strings.Fields(
	"your xxx **** ... example dummy mock fake sample placeholder changeme change_me " +
		"change-me replace insert todo redacted _here -here test_ test- _test -test")

// IsPlaceholder reports whether a value is plainly a placeholder, such as "your-key-here".
func IsPlaceholder(value string) bool {
	return words.ContainsAny(strings.ToLower(value), placeholderWords...)
}

// LooksReal reports whether a value could be a secret.
func LooksReal(value string) bool {
	isMixed := strings.ContainsFunc(value, unicode.IsDigit) && strings.ContainsFunc(value, unicode.IsLetter)
	isVariable := strings.HasPrefix(value, "$") || strings.Contains(value, "_") && value == strings.ToUpper(value)
	isTemplate := strings.ContainsAny(value, " \n<>{}[]\\")
	isLocation := strings.HasPrefix(value, "/") || strings.Contains(value, "://")
	isWallet := len(value) == 42 && strings.HasPrefix(value, "0x")
	return isMixed && !IsShort(value) && !isVariable && !isTemplate && !isLocation && !isWallet && !IsPlaceholder(value)
}

// LooksRandom reports whether a long value switches often between digits and letters, as a generated key does.
func LooksRandom(value string) bool {
	changes := 0
	for i := 1; i < len(value); i++ {
		if unicode.IsDigit(rune(value[i])) != unicode.IsDigit(rune(value[i-1])) {
			changes++
		}
	}
	return len(value) >= 16 && changes >= 4 || IsServiceKey(value)
}

// FindIn finds an issued key in a text, a bearer token, or a key or password in a URL. It returns "" if there is none.
func FindIn(text string) string {
	if len(text) < 20 || len(text) > 1000 || strings.Count(text, " ") > 1 {
		return ""
	}
	if _, address, isURL := strings.Cut(text, "://"); isURL {
		user, _, hasUser := strings.Cut(address, "@")
		_, password, _ := strings.Cut(user, ":")
		if hasUser && !strings.Contains(user, "/") && LooksReal(password) {
			return password
		}
	}
	name := ""
	for part := range strings.FieldsFuncSeq(text, func(r rune) bool { return strings.ContainsRune(" ?&=", r) }) {
		followsSecretName := name == "Bearer" || name == "appid" || IsSecretKey(name)
		if IsServiceKey(part) || followsSecretName && LooksReal(part) && LooksRandom(part) {
			return part
		}
		name = part
	}
	return ""
}
