package testsuite

import (
	"cmp"
	"encoding/json"
	"net/url"
	"regexp"
	"slices"
	"strconv"
	"strings"
	"sync"

	"toolkit/internal/base/bounded"
	"toolkit/internal/base/words"
	"toolkit/internal/exec"
	"toolkit/spec"
)

// warnOfNextPage is for a call that gives part of a list as though it were all.
func (r *run) warnOfNextPage(s *testedTool, arguments map[string]any, result *exec.Result, origin string) {
	exchanges := result.Evidence.ToolExchanges()
	if !canReadPages(exchanges) {
		r.warnOfUnreadPages(s, "its requests and their answers have", origin)
		return
	}
	left, p, fetched := pageLeftBehind(exchanges)
	text := cmp.Or(result.Evidence.Ungated, &result.Evidence).Text // A cursor may look like a credential.
	if p.offer != "" && bounded.CheckJSON(text, bounded.MaxValues) != nil {
		r.warnOfUnreadPages(s, "its result has", origin)
		return
	}
	if p.offer == "" || mentionsMore(text, p, exchanges) || wantsNoMore(s, arguments, left, p, fetched) ||
		r.exempts(s.Tool, nextPage, "") {
		return
	}
	r.warn(s.Name, nextPage, "%sit neither fetches nor mentions the next page that %s %s offers\n  %s%s\n"+
		"A model will take the result for the whole list. Fetch the rest, or say in the result that there is more.\n"+
		"The call used %s.", r.at(s.Location), left.Method, left.Host+left.Path, r.at(left.Mock), p.offer, origin)
}

// canReadPages counts the bodies together, since the items of all pages are held at once.
func canReadPages(exchanges []exec.Traffic) bool {
	values := 0
	for _, exchange := range exchanges {
		if json.Valid([]byte(exchange.Body)) {
			values += bounded.CountJSON(exchange.Body)
		}
		if response := exchange.Response; response != nil && json.Valid(response.Body) {
			values += bounded.CountJSON(response.Body)
		}
	}
	return values <= bounded.MaxValues
}

func (r *run) warnOfUnreadPages(s *testedTool, subject, origin string) {
	if !r.exempts(s.Tool, nextPage, "") {
		r.warn(s.Name, nextPage, "%swhether it leaves out a next page was not checked: %s more than the limit of %d "+
			"values\nGive it a smaller mock. The call used %s.", r.at(s.Location), subject, bounded.MaxValues, origin)
	}
}

// pageLeftBehind finds an answer whose offer no request took up. It also counts the items that its series has given.
func pageLeftBehind(exchanges []exec.Traffic) (_ exec.Traffic, _ page, fetched int) {
	pages, endpoints := make([]page, len(exchanges)), make([]string, len(exchanges))
	for i, exchange := range exchanges {
		pages[i], endpoints[i] = readPage(exchange), endpointOf(exchange)
	}
	for i, p := range pages {
		if p.offer == "" {
			continue
		}
		isTaken, answers := false, 0
		fetched = 0
		for j, other := range exchanges {
			inSeries := endpoints[j] == endpoints[i]
			if inSeries && j <= i {
				answers, fetched = answers+1, fetched+len(pages[j].items)
			}
			// A mock may give every page the same answer, so a request can take up an offer before it is repeated.
			isRepeat := j > 0 && j <= i && inSeries && pages[j-1].offer == p.offer
			isSent := func(cursor string) bool { return sends(other, cursor) }
			switch {
			case isTaken:
			case j > i:
				isTaken = inSeries || slices.ContainsFunc(p.cursors, isSent)
			case isRepeat:
				isTaken = len(p.cursors) == 0 || slices.ContainsFunc(p.cursors, isSent)
			}
		}
		// Pages that are fetched at once arrive in any order.
		hasAll := p.pages > 0 && answers >= p.pages || p.total > len(p.items) && fetched >= p.total
		if !isTaken && !hasAll {
			return exchanges[i], p, fetched
		}
	}
	return exec.Traffic{}, page{}, 0
}

var pageInPath = sync.OnceValue(func() *regexp.Regexp { return regexp.MustCompile(`/(pages?|p)[/-]?\d+|/$`) })

// endpointOf is the same for the pages of one list, unless a link leads elsewhere.
func endpointOf(exchange exec.Traffic) string {
	return exchange.Host + pageInPath().ReplaceAllString(exchange.Path, "")
}

// sends reports whether a request follows a link, or holds a token.
func sends(exchange exec.Traffic, cursor string) bool {
	query, _ := url.QueryUnescape(exchange.Query)
	if link, err := url.Parse(cursor); err == nil && isLink(cursor) {
		sent, _ := url.ParseQuery(exchange.Query)
		for name, values := range link.Query() {
			if !slices.Equal(sent[name], values) {
				return false
			}
		}
		return strings.HasSuffix(exchange.Path, link.Path)
	}
	return hasToken(query+" "+exchange.Body, cursor) || isDistinctive(cursor) && hasToken(exchange.Path, cursor)
}

func isLink(cursor string) bool {
	return strings.HasPrefix(cursor, "/") || words.ContainsAny(cursor, "://", "?")
}

// isDistinctive is false for a page's number or offset, which may turn up anywhere by chance.
func isDistinctive(token string) bool {
	_, isNumber := asNumber(token)
	return len(token) > 3 || len(token) > 1 && !isNumber
}

// hasToken finds a text that is not part of a longer word or number.
func hasToken(text, token string) bool {
	return regexp.MustCompile(`(^|\W)` + regexp.QuoteMeta(strings.ToValidUTF8(token, "")) + `($|\W)`).MatchString(text)
}

type mentionWording struct{ incomplete, denial, more, firstFew, everything *regexp.Regexp }

var mentions = sync.OnceValue(func() mentionWording {
	return mentionWording{
		incomplete: regexp.MustCompile(`(?i)(complete|last(.?page)?|done|exhaustive)\W{1,4}false`),
		denial: regexp.MustCompile(`(?i)\b(no|not) (more|further|next|additional|truncated)\b|` +
			`[\w.@]+( (page|cursor|results|token))?\\?["']?\s*[:=]\s*(false|null|none|no\b|""|'')`),
		// These are matched against plain words.
		more: regexp.MustCompile(`\b(more|truncated|partial|incomplete|further|additional|omitted|capped|cursor|others|` +
			`continu(e|ation)|(has|odata) next|next (page|token|offset|link|url|marker|\d+|https?)|page \d+ \d+|` +
			`(page|total) (token|pages)|(other|another|remaining|later) (pages?|results|items)|remain|` +
			`not (be )?(all|shown|listed|included|complete|everything)|cut (off|short)|limited to|stopped (at|after)|` +
			`(first|top|latest|newest) (\d+|page|few)|\d+ (\w+ )?(out )?of \d+)\b|更多|下一页`),
		firstFew:   regexp.MustCompile(`\b(latest|newest|recent|top|best|nearest|closest|random|first (\d+|page|few))\b`),
		everything: regexp.MustCompile(`\b(all|every|whole|complete)\b`),
	}
})

// mentionsMore reports whether a result passes on the cursor or the total, or says that there is more.
func mentionsMore(text string, p page, exchanges []exec.Traffic) bool {
	if passed := readPage(exec.Traffic{Response: &spec.MockResponse{Body: []byte(text)}}); passed.offer != "" {
		return true
	}
	for _, cursor := range p.cursors {
		tokens := []string{cursor}
		if link, err := url.Parse(cursor); err == nil && isLink(cursor) {
			for name, values := range link.Query() {
				if words.ContainsAny(strings.ToLower(name), "cursor", "token", "after", "page") {
					tokens = append(tokens, values...)
				}
			}
		}
		// A cursor that is an item's id would be in the result anyway.
		isPassedOn := func(token string) bool {
			return isDistinctive(token) && hasToken(text, token) && !hasToken(jsonText(p.items), token)
		}
		if slices.ContainsFunc(tokens, isPassedOn) {
			return true
		}
	}
	for _, exchange := range exchanges {
		text = withoutOwnWords(text, readPage(exchange).items)
	}
	total := strconv.Itoa(p.total)
	if p.total > len(p.items) && hasToken(text, total) &&
		(!hasToken(jsonText(p.items), total) || strings.Contains(strings.ToLower(text), "total")) {
		return true
	}
	return mentions().incomplete.MatchString(text) ||
		mentions().more.MatchString(plainName(mentions().denial.ReplaceAllString(text, " ")))
}

// withoutOwnWords drops the items' keys and texts that only look like a mention, such as a title "Learn more".
func withoutOwnWords(text string, value any) string {
	switch value := value.(type) {
	case []any:
		for _, item := range value {
			text = withoutOwnWords(text, item)
		}
	case spec.Object:
		for _, member := range value {
			text = withoutOwnWords(withoutOwnWords(text, member.Key), member.Value)
		}
	case string:
		if mentions().more.MatchString(plainName(value)) {
			return strings.NewReplacer(value, " ", strings.Trim(jsonText(value), `"`), " ").Replace(text)
		}
	}
	return text
}

// wantsNoMore reports whether the model got what it asked for, or can turn the pages itself.
func wantsNoMore(s *testedTool, arguments map[string]any, left exec.Traffic, p page, fetched int) bool {
	for _, param := range s.params {
		name := plainName(param.Name)
		value, isGiven := arguments[param.Name]
		if !isGiven {
			value = param.Schema.Get("default")
		}
		limit, isNumber := asNumber(value)
		switch {
		case s.isLimit(name) && isNumber && limit > 0 && fetched >= limit:
			return true
		case name != "start" && (paging().number.MatchString(name) || paging().offset.MatchString(name)):
			return true
		case hasWord(words.Split(name), "after since") && strings.HasSuffix(name, " id"), name == "starting after":
			return true // The last item's id leads to the next page.
		}
	}
	if size, _ := findNumber(sentFields(left), paging().size); size == 1 && len(p.items) == 1 {
		return true // It looks up one item.
	}
	summary, _, _ := strings.Cut(s.Description, ".")
	purpose := plainName(s.Name + " " + summary)
	return mentions().firstFew.MatchString(purpose) && !mentions().everything.MatchString(purpose)
}

var limitName = sync.OnceValue(func() *regexp.Regexp {
	return regexp.MustCompile(`^(?:(?:max|maximum|num|number of|top|n) (\w+)|(\w+) (?:limit|count)|` +
		`count|size|first|max|num|n|k)$`)
})

// isLimit tells max_results, or max_plots in list_plots, from max_price.
func (s *testedTool) isLimit(name string) bool {
	found := limitName().FindStringSubmatch(name)
	if found == nil {
		return paging().size.MatchString(name)
	}
	things := strings.TrimSuffix(found[1]+found[2], "s")
	return things == "" || hasWord([]string{things}, "result item row record hit entrie count n k") ||
		hasWord(words.Split(s.Name), things+"s")
}
