package testsuite

import (
	"cmp"
	"fmt"
	"maps"
	"net/http"
	"net/url"
	"regexp"
	"slices"
	"strconv"
	"strings"
	"sync"

	"toolkit/internal/data/jsondata"
	"toolkit/internal/exec"
	"toolkit/spec"
)

// page is what an answer says of its place among pages.
type page struct {
	// offer quotes the part that offers a next page, or is "".
	offer string
	// cursors are the URLs and tokens that lead there.
	cursors []string
	// items is its longest list.
	items []any
	// total counts the items of all pages, and pages those. Each is 0 if it is not given.
	total, pages int
}

// field is a header, or a member of the body at any depth outside its lists.
type field struct {
	// name and parent are plain names, and written is the name as the answer has it.
	name, parent, written string
	value                 any
}

func (f field) String() string { return f.written + ": " + clip(jsonText(f.value), 0) }

type pagingNames struct {
	more, last, next, cursor, container *regexp.Regexp
	number, pages, offset, size, total  *regexp.Regexp
	count, springNumber                 *regexp.Regexp
	link, xmlLink, xmlField             *regexp.Regexp
}

var paging = sync.OnceValue(func() pagingNames {
	name := func(pattern string) *regexp.Regexp { return regexp.MustCompile(`^(?:` + pattern + `)$`) }
	const things = `(items|results|records|entries|elements|hits|rows|count|data)`
	return pagingNames{
		more: name(`(has ?)?(more|next)( ?(pages?|available|` + things + `))?|is truncated`),
		last: name(`(is )?last( page)?|end of (list|results|stream)`),
		next: name(`(odata )?next( ?(page|cursor|token|link|url|uri|href|offset|marker|key|start|batch|records|results|` +
			`continuation|number|num|path|max|id))*|(ms )?continuation( token)?|continue|last evaluated key`),
		cursor:       name(`(end |page |pagination |scroll )?(cursor|after|bookmark)|(page|pagination) token|offset`),
		container:    name(`links?|paging|pagination|pager|meta|metadata|page info|cursors?|info|response metadata`),
		number:       name(`(current )?page( (number|num|no))?`),
		pages:        name(`(wp )?(total|num|nb|number of) ?pages|pages|page count|last page`),
		offset:       name(`offset|skip|start( at| index)?`),
		size:         name(`(\w+ )?per ?page|page ?(size|len)|limit|max results|top`),
		total:        name(`(wp )?total( ?` + things + `)?|nb hits|num found`),
		count:        name(`(odata )?count`),
		springNumber: name(`number`),
		link:         regexp.MustCompile(`<([^>]*)>([^<]*;\s*(?i:rel\s*=\s*(?:next\b|["'][^"']*\bnext\b))[^<]*)`),
		xmlLink:      regexp.MustCompile(`<(?:\w+:)?link\b[^>]*\brel=["']next["'][^>]*>`),
		xmlField:     regexp.MustCompile(`<(Next\w+|IsTruncated)>([^<]*)<`),
	}
})

// readPage goes by the plainest sign that an answer has: a Link header, a flag, a next link, counts, or a cursor.
func readPage(exchange exec.Traffic) (p page) {
	response := exchange.Response
	if response == nil || response.Status >= http.StatusMultipleChoices ||
		strings.Contains(response.Headers.Get("Content-Type"), "html") {
		return p
	}
	fields, lists := fieldsOf(response)
	if len(lists) > 0 {
		p.items = slices.MaxFunc(lists, func(a, b []any) int { return len(a) - len(b) })
		if len(p.items) == 0 {
			return p // Many services end with an empty page that still has a cursor.
		}
	}
	var flag, next, cursor string
	var isDenied, hasEmptyNext bool
	for _, f := range fields {
		truth, isFlag := asFlag(f.value)
		switch {
		case isFlag && paging().more.MatchString(f.name) && truth, isFlag && paging().last.MatchString(f.name) && !truth:
			flag = cmp.Or(flag, f.String())
		case isFlag && (paging().more.MatchString(f.name) || paging().last.MatchString(f.name)):
			isDenied = true
		case paging().next.MatchString(f.name) && len(tokensOf(f.value)) == 0:
			hasEmptyNext = true
		case paging().next.MatchString(f.name) && (f.name != "next" || isPageLink(f, p.items)):
			next = cmp.Or(next, f.String())
			p.cursors = append(p.cursors, tokensOf(f.value)...)
		case paging().cursor.MatchString(f.name) && isNewCursor(f, exchange):
			p.cursors = append(p.cursors, tokensOf(f.value)...)
			// Under "cursors" they mark the ends of this page, and the last page has them too.
			if f.parent != "cursors" {
				cursor = cmp.Or(cursor, f.String())
			}
		}
	}
	counts, isCounted := p.readCounts(fields, exchange)
	link := paging().link.FindStringSubmatch(strings.Join(response.Headers.Values("Link"), ", "))
	switch {
	case link != nil && link[1] != "" && !strings.Contains(link[2], `results="false"`):
		p.offer, p.cursors = fmt.Sprintf(`Link: <%s>; rel="next"`, link[1]), append(p.cursors, link[1])
	case flag != "" && (len(p.items) > 0 || len(p.cursors) > 0):
		p.offer = flag
	case isDenied:
	case next != "":
		p.offer = next
	case hasEmptyNext || len(p.items) == 0:
	case isCounted:
		p.offer = counts
	default:
		p.offer = cursor
	}
	return p
}

func fieldsOf(response *spec.MockResponse) (fields []field, lists [][]any) {
	for _, header := range slices.Sorted(maps.Keys(response.Headers)) {
		name := strings.TrimPrefix(strings.TrimPrefix(plainName(header), "x "), "pagination ")
		fields = append(fields, field{name, "paging", header, response.Headers.Get(header)})
	}
	var walk func(value any, parent string)
	walk = func(value any, parent string) {
		switch value := value.(type) {
		case spec.Object:
			for _, member := range value {
				name := plainName(member.Key)
				fields = append(fields, field{name, parent, member.Key, member.Value})
				walk(member.Value, name)
			}
		case []any:
			if parent != "links" && parent != "link" {
				lists = append(lists, value)
				return
			}
			for _, item := range value {
				if link, _ := item.(spec.Object); cmp.Or(link.Text("rel"), link.Text("relation")) == "next" {
					fields = append(fields, field{"next", "links", "next", cmp.Or(link.Text("href"), link.Text("url"))})
				}
			}
		}
	}
	body, isJSON := jsondata.Decode(response.Body)
	walk(body, "")
	if !isJSON {
		for _, found := range paging().xmlField.FindAllStringSubmatch(string(response.Body), -1) {
			fields = append(fields, field{plainName(found[1]), "", found[1], found[2]})
		}
		if _, rest, hasLink := strings.Cut(string(paging().xmlLink.Find(response.Body)), `href="`); hasLink {
			address, _, _ := strings.Cut(rest, `"`)
			fields = append(fields, field{"next", "paging", "next", address})
		}
	}
	return fields, lists
}

// readCounts says how the counts show that there is more, or is "". They may also be too few to tell.
func (p *page) readCounts(stated []field, exchange exec.Traffic) (offer string, isCounted bool) {
	all := slices.Concat(stated, sentFields(exchange))
	number, numberName := findNumber(all, paging().number)
	offset, offsetName := findNumber(all, paging().offset)
	size, sizeName := findNumber(all, paging().size)
	pages, pagesName := findNumber(stated, paging().pages)
	total, totalName := findNumber(stated, paging().total)
	// A "count" may be that of this page alone.
	if count, name := findNumber(stated, paging().count); totalName == "" && count > len(p.items) {
		total, totalName = count, name
	}
	// Spring and Algolia count pages from 0.
	if numberName == "" && pagesName == "total pages" {
		number, _ = findNumber(stated, paging().springNumber)
		number++
	} else if number == 0 || pagesName == "nb pages" {
		number++
	}
	p.total, size = total, max(size, len(p.items))
	// Alone, "pages" may be a book's, and "total" an invoice's.
	switch {
	case pagesName != "" && (numberName != "" || strings.Contains(pagesName, "total")):
		p.pages = pages
		if number < pages {
			offer = fmt.Sprintf("page %d of %d", number, pages)
		}
		return offer, true
	case totalName == "" || offsetName+numberName+sizeName == "":
		return "", false
	}
	if seen := max(offset+size, number*size); seen < total {
		offer = fmt.Sprintf("%d of %d items", seen, total)
	}
	return offer, true
}

// findNumber returns the first number with such a name, and that name.
func findNumber(fields []field, name *regexp.Regexp) (int, string) {
	for _, f := range fields {
		if number, isNumber := asNumber(f.value); isNumber && name.MatchString(f.name) {
			return number, f.name
		}
	}
	return 0, ""
}

// sentFields are those of a request's query, and of the top of its JSON body.
func sentFields(exchange exec.Traffic) (fields []field) {
	query, _ := url.ParseQuery(exchange.Query)
	for _, name := range slices.Sorted(maps.Keys(query)) {
		fields = append(fields, field{name: plainName(name), value: query.Get(name)})
	}
	body, _ := jsondata.Decode([]byte(exchange.Body))
	object, _ := body.(spec.Object)
	for _, member := range object {
		fields = append(fields, field{name: plainName(member.Key), value: member.Value})
	}
	return fields
}

// isPageLink tells a "next" that leads to a page from the next stop, song or date.
func isPageLink(f field, items []any) bool {
	if paging().container.MatchString(f.parent) {
		return len(items) > 0 || f.parent == "paging"
	}
	_, isObject := f.value.(spec.Object)
	return len(items) > 0 && !isObject && !nameOrDate().MatchString(fmt.Sprint(f.value))
}

// isNewCursor is false for a number, and for the cursor that the request itself sent.
func isNewCursor(f field, exchange exec.Traffic) bool {
	text, isText := f.value.(string)
	_, isNumber := asNumber(f.value)
	return isText && text != "" && !isNumber && !nameOrDate().MatchString(text) && !sends(exchange, text)
}

var nameOrDate = sync.OnceValue(func() *regexp.Regexp {
	return regexp.MustCompile(`\s|^[A-Z][a-z]+$|^\d{4}-\d\d-\d\d|^\d\d?:\d\d|^[+-]\d\d:`)
})

// tokensOf gives the texts in a value that could lead to a page.
func tokensOf(value any) (tokens []string) {
	if object, isObject := value.(spec.Object); isObject {
		for _, member := range object {
			tokens = append(tokens, tokensOf(member.Value)...)
		}
		return tokens
	}
	text := strings.TrimSpace(fmt.Sprint(value))
	if jsondata.IsEmpty(value) || slices.Contains([]string{"", "0", "-1", "null", "None"}, text) {
		return nil
	}
	return []string{text}
}

func asFlag(value any) (truth, isFlag bool) {
	truth = value == true || value == "true"
	return truth, truth || value == false || value == "false"
}

// asNumber also takes digits in a text, as headers and queries have them.
func asNumber(value any) (int, bool) {
	switch value.(type) {
	case []any, spec.Object:
		return 0, false // Printing one could take long.
	}
	number, err := strconv.ParseFloat(fmt.Sprint(value), 64)
	return int(number), err == nil
}
