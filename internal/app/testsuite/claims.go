package testsuite

import (
	"fmt"
	"regexp"
	"slices"
	"strings"
	"sync"

	"toolkit/internal/base/words"
	"toolkit/internal/data/jsondata"
	"toolkit/internal/exec"
	"toolkit/spec"
)

// claim is what a result tells a model of how the call went. Errors have too many wordings to list, so success must be
// stated, and any hint of trouble outweighs it. Of two claims in one result the later in this list holds.
type claim int

const (
	// claimsEmpty says that there is nothing to be found.
	claimsEmpty claim = iota
	claimsNothing
	claimsSuccess
	claimsTrouble
)

const doneVerbs = `added applied approved archived assigned booked cancelled canceled changed cleared closed completed
	created deleted disabled enabled escalated inserted invited marked merged moved paid posted published purged recorded
	refunded registered removed renamed reopened replied resolved restored saved scheduled sent stored submitted
	subscribed tagged unsubscribed updated uploaded written wrote`

const troubleWords = `no not never nothing cannot unable without but however although if whether may maybe might
	unknown unclear unconfirmed unchanged still already remains error errors err exception fail fails failed failure
	failures problem issue sorry oops warning invalid timeout timed unavailable unreachable down offline refused rejected
	denied forbidden unauthorized unauthorised expired rate limit limited retry try again later please check wait
	pending queued queue outbox cached cache stale fallback locally local draft skipped partial partially
	connection network server service api http request token credentials session account access permission operation
	false be must should only need needs required requires conflict another else`

var claimWording = sync.OnceValue(func() (wording struct{ success, passive, empty, trouble *regexp.Regexp }) {
	done := `(?:` + strings.Join(strings.Fields(doneVerbs), "|") + `)`
	wording.success = regexp.MustCompile(`(?i)^\W*(?:` + done + `|ok|done|success)\b|^\s*[✅✓✔]|\bsuccessfully\b`)
	wording.passive = regexp.MustCompile(`(?i)^\W*(?:\S+ ){1,6}(` + done + `)(?:\W*$| (?:to|from|in|on|with|for|as)\b)`)
	wording.empty = regexp.MustCompile(`(?i)^\W*(?:no (?:\w+ ){1,3}(?:found|match(?:ed)?)\b|no (?:results|matches)\b|` +
		`found (?:no|0) \w+|0 \w+ found\b)`)
	wording.trouble = regexp.MustCompile(`n['’]t\b|\b(?:[45]\d\d|0|none|None of)\b|[❌⚠✗]`)
	return wording
})

func claimOf(tool string, evidence exec.Evidence) claim {
	value, isJSON := resultAsData(evidence)
	if !isJSON {
		value = evidence.Text
	}
	// What a tool repeats of its arguments, such as a ticket's subject, is no word of its own.
	var echoes []string
	for _, argument := range evidence.Arguments {
		echoes = append(echoes, regexp.QuoteMeta(clip(fmt.Sprint(argument.Value), 0)))
	}
	echoes = slices.DeleteFunc(echoes, func(echo string) bool { return len(echo) < 3 })
	reader := claimReader{toolWords: words.Split(tool)}
	if len(echoes) > 0 {
		reader.echo, _ = regexp.Compile(`\b(?:` + strings.Join(echoes, "|") + `)\b`)
	}
	if value == true {
		return claimsSuccess
	}
	return reader.ofValue(value)
}

type claimReader struct {
	toolWords []string
	// echo matches the call's arguments. It may be nil.
	echo *regexp.Regexp
}

func (c claimReader) ofValue(value any) claim {
	found := claimsEmpty
	switch value := value.(type) {
	case string:
		return c.ofText(value)
	case []any:
		for _, item := range value {
			found = max(found, claimsNothing, c.ofValue(item))
		}
	case spec.Object:
		for _, member := range value {
			found = max(found, c.ofField(words.Split(member.Key), member.Value))
		}
		if len(value) == 0 {
			return claimsNothing
		}
	case nil:
		return claimsNothing
	default:
		return c.ofText(fmt.Sprint(value))
	}
	return found
}

func (c claimReader) ofField(name []string, value any) claim {
	isVerdict := hasWord(name, "ok success successful succeeded done "+doneVerbs)
	number, isNumber := asNumber(value)
	switch {
	case hasWord(name, "error errors err exception failed failure warning warnings reason retry cached stale"):
		if jsondata.IsEmpty(value) {
			return claimsNothing
		}
		return claimsTrouble
	case isVerdict && value == true:
		return claimsSuccess
	case isVerdict && (jsondata.IsEmpty(value) || isNumber && number == 0):
		return claimsTrouble
	case isNumber && number == 0 && hasWord(name, "count total"):
		return claimsEmpty
	case value == nil || value == false || isNumber && !hasWord(name, "status code"):
		return claimsNothing
	}
	return c.ofValue(value)
}

func (c claimReader) ofText(text string) claim {
	const most = 4000
	text = fmt.Sprintf("%.*s", most, text)
	if c.echo != nil {
		text = c.echo.ReplaceAllString(text, "x")
	}
	wording, found := claimWording(), claimsNothing
	if opening := wording.empty.FindString(text); opening != "" && !hasWord(words.Split(opening), emptyExceptions) {
		text, found = text[len(opening):], claimsEmpty
	} else if wording.success.MatchString(text) || c.tellsOfOwnWork(text) {
		found = claimsSuccess
	}
	if wording.trouble.MatchString(text) || hasWord(words.Split(text), troubleWords) {
		return claimsTrouble
	}
	return found
}

// tellsOfOwnWork holds for "Ticket 7 was closed" from close_ticket. From another tool that may be why it failed.
func (c claimReader) tellsOfOwnWork(text string) bool {
	const stem = 3
	match := claimWording().passive.FindStringSubmatch(strings.ToLower(text))
	return match != nil &&
		slices.ContainsFunc(c.toolWords, func(word string) bool { return strings.HasPrefix(word, match[1][:stem]) })
}

// emptyExceptions make an error of "No ... found".
const emptyExceptions = "key token credentials connection server service route response answer host"
