package secrets

import (
	"slices"
	"strings"
	"unicode"

	"toolkit/internal/base/words"
	"toolkit/spec"
)

var (
	keyKinds = strings.Fields(
		"api secret access private app subscription license licence auth signing encryption client consumer")
	tokenKinds = strings.Fields(
		"api access auth bearer refresh bot oauth secret private personal github gitlab slack session integration jwt")
	aboutSecrets = strings.Fields(
		"has is use include show mask masked hide hidden require requires need needs with no redacted field label selector")
	harmlessKey = strings.Fields("public publishable primary foreign sort partition cache project page next max min " +
		"num idempotency object row s3 index issue space sheet spreadsheet doc document")
)

// IsCredential reports whether the name of a variable or parameter leaves no doubt that it holds a secret.
func IsCredential(name string) bool {
	all := words.Split(name)
	if len(all) == 0 {
		return false
	}
	last, before := all[len(all)-1], ""
	if len(all) > 1 {
		before = all[len(all)-2]
	}
	if slices.Contains(aboutSecrets, all[0]) {
		return false
	}
	switch last {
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
	all := words.Split(name)
	return IsCredential(name) || len(all) > 0 && (all[len(all)-1] == "key" || all[len(all)-1] == "token") &&
		!slices.Contains(harmlessKey, all[max(len(all)-2, 0)])
}

// tokenPrefixes open the keys that well-known services issue.
var tokenPrefixes = []string{"sk-", "sk_live_", "rk_live_", "ghp_", "gho_", "ghs_",
	"github_pat_", "glpat-", "xoxb-", "xoxp-", "AKIA", "AIza", "tvly-", "hf_", "gsk_", "ntn_"}

// IsIssued recognises a key by the prefix of the service that issued it.
func IsIssued(value string) bool {
	return len(value) >= 20 && slices.ContainsFunc(tokenPrefixes,
		func(prefix string) bool { return strings.HasPrefix(value, prefix) }) &&
		LooksReal(value) && !strings.ContainsAny(value, "@.") && slices.ContainsFunc(strings.FieldsFunc(value,
		func(r rune) bool { return r == '-' || r == '_' }), func(run string) bool {
		return len(run) >= 16
	})
}

var standIns = strings.Fields("your xxx **** ... example dummy mock fake sample placeholder changeme change_me " +
	"change-me replace insert todo redacted _here -here test_ test- _test -test")

// IsStandIn reports whether a value says of itself that it is not real.
func IsStandIn(value string) bool { return words.AnyIn(strings.ToLower(value), standIns...) }

// LooksReal tells a value that could be a secret from a placeholder, the name of a setting, or a wallet's address.
func LooksReal(value string) bool {
	hasDigit, hasLetter := strings.ContainsFunc(value, unicode.IsDigit), strings.ContainsFunc(value, unicode.IsLetter)
	namesSetting := strings.Contains(value, "_") && value == strings.ToUpper(value)
	return !IsShort(value) && hasDigit && hasLetter && !namesSetting && !strings.ContainsAny(value,
		" \n<>{}[]\\") && !strings.Contains(value, "://") &&
		!strings.HasPrefix(value, "$") && (len(value) != 42 || !strings.HasPrefix(value, "0x")) &&
		!strings.HasPrefix(value, "/") &&
		!IsStandIn(value)
}

// LooksRandom reports whether a value has a long run of letters and digits in no order, as a generated key does.
func LooksRandom(value string) bool {
	changes := 0
	for i := 1; i < len(value); i++ {
		if unicode.IsDigit(rune(value[i])) != unicode.IsDigit(rune(value[i-1])) {
			changes++
		}
	}
	return len(value) >= 16 && changes >= 4 || IsIssued(value)
}

// In finds an issued key in a text, a bearer token, or a key or password in a URL. It returns "" if there is none.
func In(text string) string {
	if len(text) < 20 || len(text) > 1000 || strings.Count(text, " ") > 1 {
		return ""
	}
	if _, address, isURL := strings.Cut(text, "://"); isURL {
		user, _, hasUser := strings.Cut(address, "@")
		if _, password, _ := strings.Cut(user, ":"); hasUser && !strings.Contains(user, "/") && LooksReal(password) {
			return password
		}
	}
	name := ""
	for part := range strings.FieldsFuncSeq(text, func(r rune) bool { return strings.ContainsRune(" ?&=", r) }) {
		if IsIssued(part) || (name == "Bearer" || name == "appid" || IsSecretKey(name)) && LooksReal(part) &&
			LooksRandom(part) {
			return part
		}
		name = part
	}
	return ""
}
