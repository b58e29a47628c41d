package testsuite

import (
	"net/http"
	"net/url"
	"strings"
	"testing"

	"toolkit/internal/base/bounded"
	"toolkit/internal/exec"
	"toolkit/internal/testing/testenv"
	"toolkit/spec"
)

// answered reads "TARGET [BODY] -> [HEADER: VALUE\n]BODY". In the answer, ITEMS is a list of two.
func answered(t *testing.T, text string) exec.Traffic {
	t.Helper()
	request, answer, _ := strings.Cut(text, " -> ")
	target, sent, _ := strings.Cut(request, " ")
	address, err := url.Parse(target)
	if err != nil {
		t.Fatal(err)
	}
	response := &spec.MockResponse{Status: http.StatusOK, Headers: http.Header{}}
	lines := strings.Split(answer, "\n")
	for _, line := range lines[:len(lines)-1] {
		name, value, _ := strings.Cut(line, ": ")
		response.Headers.Add(name, value)
	}
	const items = `[{"id":"it_1001","title":"Learn more"},{"id":"it_1002","title":"Oak"}]`
	response.Body = []byte(strings.ReplaceAll(lines[len(lines)-1], "ITEMS", items))
	return exec.Traffic{Host: "api.test", Path: address.Path, Query: address.RawQuery, Body: sent, Response: response}
}

func TestWhichAnswersOfferANextPage(t *testing.T) {
	for want, answers := range map[bool][]string{
		true: {
			"Link: </a?page=1>; rel=\"prev\", </a?page=3>; rel=\"next\"\nITEMS",
			"Link: <https://api.test/b>; title=x; rel=next\nITEMS",
			"X-Next-Page: 2\nITEMS",
			"X-WP-TotalPages: 4\nITEMS",
			`{"results":ITEMS,"next":"https://api.test/a?page=2","previous":null}`,
			`{"items":ITEMS,"next":"c2Vjb25k"}`,
			`{"items":ITEMS,"next_page":2}`,
			`{"items":ITEMS,"nextPageToken":"t2"}`,
			`{"items":ITEMS,"response_metadata":{"next_cursor":"t2"}}`,
			`{"data":ITEMS,"has_more":true}`,
			`{"value":ITEMS,"@odata.nextLink":"https://api.test/a?$skip=2"}`,
			`{"data":ITEMS,"links":{"next":"/a?page=2"}}`,
			`{"data":ITEMS,"_links":{"next":{"href":"/a?page=2"}}}`,
			`{"data":ITEMS,"links":[{"rel":"self","href":"/a"},{"rel":"next","href":"/a?page=2"}]}`,
			`{"results":ITEMS,"paging":{"next":{"after":"t2"}}}`,
			`{"data":{"shop":{"nodes":ITEMS,"pageInfo":{"hasNextPage":true,"endCursor":"t2"}}}}`,
			`{"data":ITEMS,"page":1,"total_pages":3}`,
			`{"data":ITEMS,"meta":{"current_page":2,"last_page":3}}`,
			`{"data":ITEMS,"info":{"page":1,"pages":2}}`,
			`{"content":ITEMS,"number":0,"totalPages":2}`,
			`{"issues":ITEMS,"startAt":0,"maxResults":2,"total":9}`,
			`{"data":ITEMS,"count":2,"total":9,"offset":0}`,
			`{"values":ITEMS,"isLast":false}`,
			`{"records":ITEMS,"offset":"itr1/rec2"}`,
			`{"feed":ITEMS,"cursor":"t2"}`,
			`{"Items":ITEMS,"LastEvaluatedKey":{"id":{"S":"it_1002"}}}`,
			`<List><IsTruncated>true</IsTruncated><NextContinuationToken>t2</NextContinuationToken></List>`,
			`<feed><link rel="next" href="https://api.test/b"/></feed>`,
		},
		false: {
			"ITEMS",
			"Link: </a?page=1>; rel=\"prev\", </next>; rel=\"first\"\nITEMS",
			"Link: </a?c=2>; rel=\"next\"; results=\"false\"\nITEMS",
			"X-Next-Page: \nITEMS",
			"Content-Type: text/html\nLink: </post/2>; rel=\"next\"\n<p>A post</p>",
			`{"items":ITEMS,"next":null}`,
			`{"items":ITEMS,"next":false}`,
			`{"items":ITEMS,"next_cursor":""}`,
			`{"items":ITEMS,"next_cursor":0}`,
			`{"items":ITEMS,"links":{"next":{}}}`,
			`{"items":ITEMS,"has_more":false,"next_cursor":"t2"}`,
			`{"items":[],"next_cursor":"t2"}`,
			`{"nodes":ITEMS,"pageInfo":{"hasNextPage":false,"endCursor":"t2"}}`,
			`{"data":ITEMS,"paging":{"cursors":{"before":"t1","after":"t2"}}}`,
			`{"data":ITEMS,"page":3,"total_pages":3}`,
			`{"hits":ITEMS,"page":2,"nbPages":3}`,
			`{"content":ITEMS,"number":1,"totalPages":2}`,
			`{"data":ITEMS,"page":1,"per_page":20,"total":10}`,
			`{"lines":ITEMS,"total":250}`,
			`{"authors":ITEMS,"pages":320}`,
			`{"stops":ITEMS,"next":"Oxford"}`,
			`{"tides":ITEMS,"next":"2024-05-01T10:00:00Z"}`,
			`{"queue":ITEMS,"next":{"title":"Song"}}`,
			`{"charges":ITEMS,"next_payment":"p2"}`,
			`{"steps":[{"id":1,"next":"/steps/2"}]}`,
		},
	} {
		for _, answer := range answers {
			if offer := readPage(answered(t, "/a -> "+answer)).offer; (offer != "") != want {
				t.Errorf("%s: the offer is %q", answer, offer)
			}
		}
	}
}

func TestWhetherAnOfferWasTakenUp(t *testing.T) {
	const cursor, last = `{"items":ITEMS,"next_cursor":"tok2"}`, `{"items":ITEMS}`
	const linked = "Link: <https://api.test/pages/2>; rel=\"next\"\nITEMS"
	for _, test := range []struct {
		name      string
		exchanges []string
		isLeft    bool
	}{
		{"not at all", []string{"/a -> " + cursor}, true},
		{"only details are fetched", []string{"/a -> " + cursor, "/a/2 -> {}"}, true},
		{"by its cursor", []string{"/a -> " + cursor, "/a?cursor=tok2 -> " + last}, false},
		{"in a body, elsewhere", []string{"/a -> " + cursor, `/continue {"cursor":"tok2"} -> ` + last}, false},
		{"by its link", []string{"/a -> " + linked, "/pages/2 -> " + last}, false},
		{"only once", []string{"/a -> " + cursor, `/a?cursor=tok2 -> {"items":ITEMS,"next_cursor":"tok3"}`}, true},
		{"a mock that repeats", []string{"/a -> " + cursor, "/a?cursor=tok2 -> " + cursor}, false},
		{"first pages of two lists", []string{"/a?q=x -> " + cursor, "/a?q=y -> " + cursor}, true},
		{"out of order", []string{
			`/a -> {"items":ITEMS,"page":1,"total_pages":3}`, `/a?page=3 -> {"items":ITEMS,"page":3,"total_pages":3}`,
			`/a?page=2 -> {"items":ITEMS,"page":2,"total_pages":3}`,
		}, false},
	} {
		var exchanges []exec.Traffic
		for _, text := range test.exchanges {
			exchanges = append(exchanges, answered(t, text))
		}
		if _, p, _ := pageLeftBehind(exchanges); (p.offer != "") != test.isLeft {
			t.Errorf("%s: the offer left is %q", test.name, p.offer)
		}
	}
}

func TestWhichResultsMentionANextPage(t *testing.T) {
	exchange := answered(t, `/a -> {"items":ITEMS,"total":57,"next":"https://api.test/a?cursor=Zm9v&status=open"}`)
	for want, results := range map[bool][]string{
		true: {
			"Oak\nThere are more.", "Oak (truncated)", "Page 1 of 29: Oak", "Found 57 trees: Oak", "Oak. Resume at Zm9v.",
			"Only the first 2 are shown: Oak", `{"names":["Oak"],"hasMore":true}`, `{'names': ['Oak'], 'has_more': True}`,
			`{"names":["Oak"],"next_page":2}`, `{"names":["Oak"],"complete":false}`, "Learn more, Oak, and more",
		},
		false: {
			`["Learn more","Oak"]`, "it_1001, it_1002", "2 open trees: Oak", "Oak\nNo more results.",
			`{"names":["Oak"],"has_more":false,"next_cursor":null}`, `{'names': ['Oak'], 'truncated': False}`,
			"Next felling: Oak",
		},
	} {
		for _, result := range results {
			if mentionsMore(result, readPage(exchange), []exec.Traffic{exchange}) != want {
				t.Errorf("%q: want %v", result, want)
			}
		}
	}
}

func TestPagesAreCountedTogetherBeforeTheyAreRead(t *testing.T) {
	half := answered(t, "/a -> ["+strings.Repeat("1,", bounded.MaxValues/2)+"1]")
	prose := answered(t, "/a -> "+strings.Repeat("a ", bounded.MaxValues))
	if !canReadPages([]exec.Traffic{half, prose}) || canReadPages([]exec.Traffic{half, half}) {
		t.Error("the count is wrong")
	}
}

func TestAResultTooLargeToCompareFailsItsCase(t *testing.T) {
	testenv.Slow(t)
	dense := []byte("[" + strings.Repeat("[],", 7_000_000) + "1]")
	result := &exec.Result{OK: true, Output: dense, Evidence: exec.Evidence{Output: dense}}
	problems := unmetExpectations(spec.Expectation{JSON: []byte("[]")}, result)
	if len(problems) != 1 || !strings.Contains(problems[0], "json cannot be checked") {
		t.Errorf("got %.200q", problems)
	}
}
