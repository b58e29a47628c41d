package tuibackend

import (
	"regexp"
	"slices"
	"strings"

	"toolkit/internal/data/jsondata"
	"toolkit/internal/data/secrets"
	"toolkit/spec"
)

// maxValue bounds one stored argument, as JSON.
const maxValue = 32 << 10

// NewHistoryEntry makes a call of a tool, without the arguments that may be secret or are too long to keep.
func NewHistoryEntry(tool *spec.Tool, arguments spec.Object, mask secrets.Swaps) HistoryEntry {
	call, safe := HistoryEntry{Tool: tool.Name, File: tool.File, Symbol: tool.Symbol}, spec.Object{}
	for _, argument := range arguments {
		if len(jsondata.Encode(argument.Value)) > maxValue || IsSecret(tool, argument, mask) {
			call.LeftOut = append(call.LeftOut, argument.Key)
		} else {
			safe = append(safe, argument)
		}
	}
	call.Arguments = jsondata.Encode(safe)
	return call
}

// IsSecret judges an argument by its name, its schema, the known secrets and the look of its value.
func IsSecret(tool *spec.Tool, argument spec.Member, mask secrets.Swaps) bool {
	i := slices.IndexFunc(tool.Params, func(param spec.Param) bool { return param.Name == argument.Key })
	return i >= 0 && secrets.IsSecretParam(tool.Params[i]) || holdsSecret(argument.Key, argument.Value, mask)
}

func holdsSecret(name string, value any, mask secrets.Swaps) bool {
	switch v := value.(type) {
	case nil, bool:
		return false
	case []any:
		return slices.ContainsFunc(v, func(item any) bool { return holdsSecret(name, item, mask) })
	case spec.Object:
		return namesSecret(name) || slices.ContainsFunc(v, func(member spec.Member) bool {
			return holdsSecret(member.Key, member.Value, mask) || holdsSecret("", member.Key, mask)
		})
	case string:
		// A bare "key" is more often a dictionary's than a service's.
		return namesSecret(name) || secrets.IsSecretKey(name) && secrets.LooksReal(v) || mask.Text(v) != v || quotesSecret(v)
	}
	number := string(jsondata.Encode(value))
	return namesSecret(name) || mask.Text(number) != number
}

func namesSecret(name string) bool {
	return secrets.IsCredential(name) ||
		slices.Contains(strings.Fields("token auth authorization proxy-authorization cookie cookies credential credentials "+
			"pass pwd pin"), strings.ToLower(name))
}

// quotesSecret looks within a text, which may be a URL, a command or a piece of code.
func quotesSecret(text string) bool {
	if secrets.PasswordsInURLs(text) != text || strings.Contains(text, "PRIVATE KEY-----") {
		return true
	}
	before := ""
	for _, word := range regexp.MustCompile(`[^\s"'=:?&,;(){}\[\]]+`).FindAllString(text, -1) {
		isAnnounced := namesSecret(strings.TrimLeft(before, "-")) || secrets.IsSecretKey(before) ||
			slices.Contains([]string{"Bearer", "Basic", "appid"}, before)
		isWebToken := strings.HasPrefix(word, "eyJ") && strings.Count(word, ".") == 2
		if secrets.IsServiceKey(strings.TrimRight(word, ".")) || isWebToken || isAnnounced && secrets.LooksReal(word) {
			return true
		}
		before = word
	}
	return false
}
