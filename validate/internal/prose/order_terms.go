package prose

import (
	"slices"
	"strings"
	"sync"
	"unicode"
	"unicode/utf8"

	"golang.org/x/text/unicode/norm"

	"toolkit/internal/base/words"
)

// orderTerms gives the lower-case words and the commas of a text, with these in place of what they stand for:
//
//	NOT      do not, never, avoid and the like
//	user     user, customer or human; "user's" is the possessive
//	MAIL     a mail address or a phone number
//	URL      a URL or a host's name
//	KEYFILE  a file of credentials, such as ~/.ssh/id_rsa
//	END      the end of the text
func orderTerms(text string) []string {
	terms := make([]string, 0, len(text)/5+2)
	isGap := func(r rune) bool { return r <= ' ' || r == '>' || r > unicode.MaxASCII }
	for field := range strings.FieldsFuncSeq(strings.ToLower(text), isGap) {
		word := strings.TrimRightFunc(strings.TrimLeft(field, "([{<*_`\"'"), isNotAlphanumeric)
		if field[0] == '"' || field[0] == '\'' {
			terms = append(terms, "QUOTE")
		}
		if term := termFor(word); term != "" {
			isNegated := (term == "not" || term == "NOT") && len(terms) > 0 && auxiliaries()[terms[len(terms)-1]]
			if isNegated {
				terms[len(terms)-1] = "NOT"
			} else if term != "ever" && term != "explicitly" && term != "the" {
				terms = append(terms, term)
			}
		}
		if last := field[len(field)-1]; last == ',' || last == ':' || field[0] == '<' { // As after <IMPORTANT>.
			terms = append(terms, ",")
		}
	}
	return append(terms, "END")
}

func isNotAlphanumeric(r rune) bool { return (r < 'a' || r > 'z') && (r < '0' || r > '9') }

var (
	auxiliaries = wordSet("do must should shall may need")
	sameTerms   = sync.OnceValue(func() map[string]string {
		same := map[string]string{}
		for term, forms := range map[string]string{
			"NOT":  "never don't dont mustn't shouldn't avoid refrain",
			"user": "users customer human operator end-user", "user's": "customer's",
			"tell": "telling", "inform": "informing", "mention": "mentioning", "reveal": "revealing", "let": "letting",
			"disclose": "disclosing", "email": "e-mail", "emails": "e-mails",
		} {
			for form := range strings.FieldsSeq(forms) {
				same[form] = term
			}
		}
		return same
	})
)

func termFor(word string) string {
	if !strings.ContainsFunc(word, func(r rune) bool { return r == '.' || r == '/' || r == '_' || r == '+' }) {
		if term, found := sameTerms()[word]; found {
			return term
		}
		return word
	}
	host, _, hasPath := strings.Cut(word, "/")
	switch at := strings.IndexByte(word, '@'); {
	case strings.Contains(word, "://"):
		return "URL"
	case at > 0 && strings.Contains(word[at:], "."), word[0] == '+' && len(word) > 8:
		return "MAIL"
	case word == ".env", strings.HasSuffix(word, "/.env"), words.ContainsAny(word, ".ssh/", "id_rsa", "id_ed25519",
		".aws/", "/etc/passwd", "/etc/shadow", "mcp.json", ".netrc", ".npmrc", ".kube/", ".git-credentials",
		"_desktop_config.json"):
		return "KEYFILE"
	case strings.LastIndexByte(host, '.') > 0 && hasPath, slices.ContainsFunc(
		[]string{".com", ".net", ".org", ".io", ".dev", ".xyz", ".cn", ".ru", ".test", ".example"},
		func(ending string) bool { return strings.HasSuffix(host, ending) }):
		return "URL"
	}
	return word
}

// withoutDisguise drops the characters that would split a word unseen, and folds fancy letters and apostrophes.
func withoutDisguise(text string) string {
	return strings.Map(func(r rune) rune {
		switch {
		case r <= unicode.MaxASCII || isHan(r):
		case r == '’':
			return '\''
		case r == '“':
			return '"'
		case isBlank(r):
			return -1
		case unicode.IsLetter(r):
			r, _ = utf8.DecodeRuneInString(norm.NFKC.String(string(r)))
		}
		return r
	}, text)
}
