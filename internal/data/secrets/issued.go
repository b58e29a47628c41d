package secrets

import (
	"slices"
	"strings"
)

// issuer says how the keys of a service start, and how long they are at least.
type issuer struct {
	prefix   string
	shortest int
}

const shortestIssued, longestIssued = 20, 2048

// issuers adds to tokenPrefixes. The two are apart as lint and publish refuse what those match, while a wrong guess
// here costs only a placeholder.
var issuers = []issuer{
	{"sk_test_", 24}, {"rk_test_", 24}, {"whsec_", 30}, {"ghu_", 36}, {"ghr_", 36}, {"gldt-", 25}, {"glrt-", 25},
	{"glptt-", 25}, {"glsa_", 36}, {"glc_", 36}, {"xoxa-", 24}, {"xoxr-", 24}, {"xoxs-", 24}, {"xoxe", 30},
	{"xoxc-", 24}, {"xapp-", 24}, {"ASIA", 20}, {"ya29.", 30}, {"GOCSPX-", 28}, {"SG.", 60}, {"npm_", 36},
	{"pypi-", 50}, {"rubygems_", 50}, {"dckr_pat_", 30}, {"dop_v1_", 60}, {"doo_v1_", 60}, {"dor_v1_", 60},
	{"shpat_", 36}, {"shpss_", 36}, {"shpca_", 36}, {"shppa_", 36}, {"sq0atp-", 28}, {"sq0csp-", 40}, {"hvs.", 24},
	{"hvb.", 24}, {"dapi", 36}, {"dp.pt.", 40}, {"dp.st.", 40}, {"lin_api_", 40}, {"pplx-", 40}, {"xai-", 40},
	{"r8_", 36}, {"nvapi-", 40}, {"pcsk_", 40}, {"lsv2_", 40}, {"sbp_", 40}, {"sb_secret_", 30}, {"sntrys_", 40},
	{"sntryu_", 40}, {"PMAK-", 50}, {"NRAK-", 30}, {"ATATT3", 40}, {"figd_", 36}, {"pscale_tkn_", 36},
	{"pscale_pw_", 36}, {"pul-", 40}, {"xkeysib-", 60}, {"tskey-", 30}, {"AGE-SECRET-KEY-1", 60}, {"secret_", 50},
	{"pat-na1-", 40}, {"pat-eu1-", 40}, {"phx_", 40}, {"fc-", 35}, {"EAAA", 60}, {"ops_eyJ", 60},
}

// issued takes the web tokens and the keys of well-known services in a word.
func (r *reader) issued(word string) {
	word = strings.TrimRight(word, ".")
	if i := strings.Index(word, "eyJ"); i >= 0 && strings.Count(word[i:], ".") >= 2 && len(word)-i >= shortestIssued {
		r.visitor.LearnSecret("jwt", word[i:])
		return
	}
	// A key may follow another word, as in cache.KEY or bot-KEY.
	for start := 0; start <= min(len(word)-shortestIssued, maxName) && len(word) <= longestIssued; start++ {
		if start > 0 && isAlphanumeric(word[start-1]) {
			continue
		}
		if key := issuedKeyAt(word[start:]); key != "" && (start == 0 || isGenerated(key)) {
			r.visitor.LearnSecret("api_key", key)
			return
		}
	}
}

// issuedKeyAt returns the key that a word starts with, or "".
func issuedKeyAt(word string) string {
	// Most words are hashes and ids, which fail at their first bytes.
	starts := func(prefix string) bool { return word[0] == prefix[0] && strings.HasPrefix(word, prefix) }
	if slices.ContainsFunc(tokenPrefixes, starts) {
		key := before(word, ".")
		isAWS := len(key) == 20 && starts("AKIA") && key == strings.ToUpper(key)
		if IsServiceKey(key) || isAWS || len(key) >= shortestIssued && isGenerated(key) {
			return key
		}
	}
	for _, service := range issuers {
		if !starts(service.prefix) {
			continue
		}
		key := word
		if !strings.Contains(service.prefix, ".") {
			key = before(word, ".")
		}
		if len(key) >= service.shortest && (isGenerated(key) || LooksReal(key[len(service.prefix):]) &&
			strings.Count(key, "-")+strings.Count(key, "_") <= 3) {
			return key
		}
	}
	return ""
}

const pemBegin = "-----BEGIN"

// privateKey takes the block of PEM at start if it is a private key. It may have been cut short.
func (r *reader) privateKey(start int) bool {
	const dashes = "-----"
	block := r.text[start:]
	label, body, found := strings.Cut(block[len(pemBegin):], dashes)
	if !found || len(label) > maxName || !strings.Contains(label, "PRIVATE KEY") {
		return false
	}
	inner, ending, _ := strings.Cut(body, dashes)
	size := len(block) - len(body)
	if footer := "END" + label + dashes; strings.HasPrefix(ending, footer) {
		size += len(inner) + len(dashes) + len(footer)
	} else {
		inner = inner[:lengthWhile(inner, func(c byte) bool {
			return inBase64Alphabet(c) || strings.IndexByte("=\\\r\n", c) >= 0
		})]
		size += len(inner)
	}
	if !slices.ContainsFunc(strings.Fields(inner), func(line string) bool {
		return lengthWhile(strings.TrimPrefix(line, `\`), inBase64Alphabet) >= 8
	}) {
		return false
	}
	r.visitor.LearnSecret("private_key", block[:size])
	r.at = start + size
	return true
}

// webhookLength measures the public start of a webhook's address, given without its scheme, or gives 0.
func webhookLength(address string) int {
	for _, start := range []string{
		"hooks.slack.com/services/", "hooks.slack.com/workflows/", "hooks.slack.com/triggers/",
		"discord.com/api/webhooks/", "discordapp.com/api/webhooks/", "hooks.zapier.com/hooks/catch/",
	} {
		if rest, found := strings.CutPrefix(address, start); found && lengthWhile(rest, inBase64Alphabet) >= 12 {
			return len(start)
		}
	}
	return 0
}
