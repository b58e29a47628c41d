package mockhttp

import (
	"bytes"
	"compress/gzip"
	"io"
	"net/http"
	"net/url"
	"reflect"
	"slices"
	"strconv"
	"strings"
	"testing"
	"testing/fstest"

	"toolkit/spec"
)

// readMocks reads each text as a file of the mocks folder, in order.
func readMocks(t *testing.T, texts ...string) []spec.Mock {
	t.Helper()
	files := fstest.MapFS{}
	for i, text := range texts {
		files["mocks/"+strconv.Itoa(i)+".yaml"] = &fstest.MapFile{Data: []byte(text)}
	}
	mocks, err := spec.ReadMocks(files)
	if err != nil {
		t.Fatal(err)
	}
	return mocks
}

// parseRequest reads "METHOD URL", lines of headers, and a body after an empty line.
func parseRequest(t *testing.T, text string) Request {
	t.Helper()
	head, body, _ := strings.Cut(text, "\n\n")
	lines := strings.Split(head, "\n")
	method, address, _ := strings.Cut(lines[0], " ")
	parsed, err := url.Parse(address)
	if err != nil {
		t.Fatal(err)
	}
	headers := http.Header{}
	for _, line := range lines[1:] {
		name, value, _ := strings.Cut(line, ": ")
		headers.Add(name, value)
	}
	return Request{Method: method, URL: parsed, Headers: headers, Body: []byte(body)}
}

const (
	get       = "GET https://api.test/"
	post      = "POST https://api.test/\n\n"
	postForm  = "POST https://api.test/\nContent-Type: application/x-www-form-urlencoded; charset=utf-8\n\n"
	postParts = "POST https://api.test/\nContent-Type: multipart/form-data; boundary=b\n\n"
	titlePart = "--b\r\nContent-Disposition: form-data; name=\"title\"\r\n\r\nPlan\r\n"
	filePart  = "--b\r\nContent-Disposition: form-data; name=\"file\"; filename=\"plan.txt\"\r\n\r\nwords\r\n"
	lastPart  = "--b--\r\n"
)

func TestOnlyTheStatedPartsMustMatch(t *testing.T) {
	for stated, requests := range map[string]struct{ matches, misses []string }{
		`{}`:             {matches: []string{get, "DELETE http://other.test/a?b=c\nAccept: text/html\n\nbody"}},
		`{method: post}`: {[]string{post, "post https://other.test/"}, []string{get}},
		`{url: "https://api.test/a"}`: {
			[]string{
				get + "a", get + "a?more=1#part", get + "%61", "PUT https://API.test:443/a", "GET https://me:pw@api.test/a",
			},
			[]string{
				get, get + "A", get + "a/", get + "a/b", "GET http://api.test/a", "GET https://api.test:80/a",
				"GET https://api.test:8443/a", "GET https://www.api.test/a",
			},
		},
		`{url: "http://api.test:80"}`: {
			[]string{"GET http://api.test", "GET http://api.test/"}, []string{"GET http://api.test:8080/", get},
		},
		`{url: "http://[::1]:8080/a"}`: {[]string{"GET http://[::1]:8080/a"}, []string{"GET http://[::1]/a"}},
		`{url: "https://api.test/?q=New York", query: {page: 1}}`: {
			[]string{get + "?q=New+York&page=1", get + "?page=1&more=x&q=New%20York"},
			[]string{get + "?q=New+York", get + "?page=1", get + "?q=new+york&page=1", get + "?q=New+York&page=01"},
		},
		`{query: {id: [1, 2]}}`: {
			[]string{get + "?id=1&id=2"},
			[]string{get + "?id=1", get + "?id=2&id=1", get + "?id=1&id=2&id=3", get + "?id=1,2"},
		},
		`{query: {q: ""}}`: {[]string{get + "?q=", get + "?q"}, []string{get, get + "?q=a"}},
		`{query: {q: 伦敦}}`: {[]string{get + "?q=%E4%BC%A6%E6%95%A6"}, []string{get + "?q=London"}},
		`{headers: {x-api-key: abc}}`: {
			[]string{get + "\nX-API-KEY: abc\nAccept: */*"},
			[]string{get, get + "\nX-Api-Key: ABC", get + "\nX-Api-Key: abc\nX-Api-Key: def", get + "?X-Api-Key=abc"},
		},
		`{json: {q: London, near: {km: 5}}}`: {
			[]string{post + `{"q":"London","near":{"km":5}}`, post + `{"near": {"km": 5.0, "x": 1}, "q": "London", "y": 2}`},
			[]string{
				post, post + `{"q":"London"}`, post + `{"q":"London","near":{"km":"5"}}`, post + `q=London`,
				post + `[{"q":"London","near":{"km":5}}]`, post + `{"q":"London","near":{"km":5}`,
			},
		},
		`{json: {ids: [1, {a: 2}]}}`: {
			[]string{post + `{"ids":[1,{"a":2,"b":3}]}`},
			[]string{post + `{"ids":[1]}`, post + `{"ids":[{"a":2},1]}`, post + `{"ids":[1,{"a":2},3]}`},
		},
		`{json: {a: null}}`: {[]string{post + `{"a":null}`}, []string{post + `{}`, post + `{"a":false}`}},
		`{json: {}}`:        {[]string{post + `{"a":1}`}, []string{post, post + `[]`}},
		`{json: {id: 9007199254740993}}`: {
			[]string{post + `{"id":9007199254740993}`}, []string{post + `{"id":9007199254740992}`},
		},
		`{body: "a b"}`: {[]string{post + "a b"}, []string{post, post + "a b\n", post + "A b"}},
		`{body: ""}`:    {[]string{get}, []string{post + "a"}},
		`{form: {title: Plan}}`: {
			[]string{postForm + "more=1&title=Plan", postParts + titlePart + filePart + lastPart},
			[]string{
				post + "title=Plan", postForm + "title=Other", get + "?title=Plan", post + `{"title":"Plan"}`,
				postParts + filePart + lastPart, postParts + titlePart + "--b\r\nbroken\r\n\r\n",
			},
		},
		`{form: {file: plan.txt}}`: {matches: []string{postParts + filePart + lastPart}},
		`{form: {file: words}}`:    {misses: []string{postParts + filePart + lastPart}},
	} {
		mocks := readMocks(t, "- {request: "+stated+", response: {}}")
		for _, text := range slices.Concat(requests.matches, requests.misses) {
			want := slices.Contains(requests.matches, text)
			request := parseRequest(t, text)
			if got := Match(mocks, request) != nil; got != want {
				t.Errorf("%s matches %q: got %t, want %t", stated, text, got, want)
			}
			if _, reasons := Nearest(mocks, request, "the mock", strings.Clone); (len(reasons) == 0) != want {
				t.Errorf("%s and %q: the reasons %q disagree with the match", stated, text, reasons)
			}
		}
	}
}

func TestTheFirstMatchWinsInOrderOfFile(t *testing.T) {
	mocks := readMocks(t, `
- {request: {url: "https://api.test/?page=2"}, response: {body: second page}}
- {request: {url: "https://api.test/"}, response: {body: any page}}`, `
- {request: {url: "https://api.test/?page=3"}, response: {body: hidden}}
- {request: {method: GET}, response: {body: anything}}`)
	for query, want := range map[string]string{"?page=2": "second page", "?page=3": "any page", "other": "anything"} {
		if mock := Match(mocks, parseRequest(t, get+query)); mock == nil || string(mock.Response.Body) != want {
			t.Errorf("%s is answered by %+v, want %q", query, mock, want)
		}
	}
}

func TestTheLastAnswerRepeatsAndEachCallStartsFromTheFirst(t *testing.T) {
	mocks := readMocks(t, `
- {request: {method: GET}, responses: [{status: 503}, {status: 429}, {}]}
- {request: {method: PUT}, response: {status: 201}}`)
	for range 2 {
		replay := Replay{}
		var got []int
		for _, i := range []int{0, 1, 0, 1, 0, 0} {
			got = append(got, replay.Next(&mocks[i]).Status)
		}
		if want := []int{503, 201, 429, 201, 200, 200}; !slices.Equal(got, want) {
			t.Errorf("got %v, want %v", got, want)
		}
	}
}

func TestNearestSaysWhatDiffers(t *testing.T) {
	mocks := readMocks(t, `
- {request: {method: GET, url: "https://api.test/forecast?q=Londn"}, response: {}}
- {request: {method: GET, url: "https://api.test/weather?q=Paris"}, response: {}}
- {request: {method: GET, url: "https://api.test/weather?q=London"}, response: {}}
- {request: {method: POST, url: "https://api.test/notes", headers: {X-Key: k}, json: {a: 1}}, response: {}}`)
	for _, test := range []struct {
		request string
		nearest int
		reasons []string
	}{
		{get + "weather?q=Londn", 2, []string{`query q: the mock has "London", the request has "Londn"`}},
		{get + "weather?q=Pari", 1, []string{`query q: the mock has "Paris", the request has "Pari"`}},
		{get + "forecasts?q=Londn", 0, []string{
			"url: the mock has https://api.test/forecast, the request has https://api.test/forecasts",
		}},
		{"PUT https://api.test/notes\n\n" + strings.Repeat("é", 400), 3, []string{
			"method: the mock has POST, the request has PUT",
			`header X-Key: the mock has "k", the request has none`,
			`json: the mock has {"a":1}, the request has ` + strings.Repeat("é", 300) + "…",
		}},
	} {
		nearest, reasons := Nearest(mocks, parseRequest(t, test.request), "the mock", strings.Clone)
		if nearest != &mocks[test.nearest] || !slices.Equal(reasons, test.reasons) {
			t.Errorf("%.40q: got line %d and %q, want %+v", test.request, nearest.Line, reasons, test)
		}
	}
	if nearest, reasons := Nearest(nil, parseRequest(t, get), "it", strings.Clone); nearest != nil || reasons != nil {
		t.Errorf("with no mocks, got %v and %q", nearest, reasons)
	}
}

func TestWireSendsWhatAServerWould(t *testing.T) {
	for _, test := range []struct {
		method, response, body string
		// An empty value stands for a header that must be absent.
		headers map[string]string
	}{
		{"GET", `{json: {a: [1, é]}, headers: {X-Total: 1}}`, `{"a":[1,"é"]}`,
			map[string]string{"Content-Type": "application/json", "Content-Length": "14", "X-Total": "1"}},
		{"GET", `{json: {a: é}, json_style: [spaced, ascii, newline]}`, "{\"a\": \"\\u00e9\"}\n", nil},
		{"GET", `{body: !!binary AP8=}`, "\x00\xff", map[string]string{"Content-Length": "2"}},
		{"GET", `{}`, "", map[string]string{"Content-Length": "0"}},
		{"GET", `{status: 302, headers: {Location: /next}}`, "", map[string]string{"Location": "/next"}},
		{"GET", `{body: abc, headers: {Content-Length: 9, Transfer-Encoding: chunked, Connection: close}}`, "abc",
			map[string]string{"Content-Length": "3", "Transfer-Encoding": "", "Connection": ""}},
		{"GET", `{body: abc, headers: {Content-Encoding: br}}`, "abc", map[string]string{"Content-Encoding": ""}},
		{"GET", `{status: 204, body: abc}`, "", map[string]string{"Content-Length": "0"}},
		{"GET", `{status: 304, body: abc}`, "", map[string]string{"Content-Length": "0"}},
		{"HEAD", `{body: abc}`, "", map[string]string{"Content-Length": "3"}},
		{"HEAD", `{headers: {Content-Length: 900}}`, "", map[string]string{"Content-Length": "900"}},
	} {
		text := "- {request: {}, response: " + test.response + "}"
		response := readMocks(t, text)[0].Response
		headers, pieces := Wire(response, test.method)
		body := bytes.Join(pieces, nil)
		if string(body) != test.body {
			t.Errorf("%s %s: got the body %q, want %q", test.method, test.response, body, test.body)
		}
		for name, want := range test.headers {
			if got := headers.Get(name); got != want {
				t.Errorf("%s %s: got %s %q, want %q", test.method, test.response, name, got, want)
			}
		}
		if !reflect.DeepEqual(response, readMocks(t, text)[0].Response) {
			t.Errorf("%s %s: the mock was changed to %+v", test.method, test.response, response)
		}
	}
}

func TestWireCompressesAResponseThatSaysGzip(t *testing.T) {
	mocks := readMocks(t, "- {request: {}, response: {body: words, headers: {Content-Encoding: gzip}}}")
	headers, pieces := Wire(mocks[0].Response, http.MethodGet)
	body := pieces[0]
	reader, err := gzip.NewReader(bytes.NewReader(body))
	if err != nil {
		t.Fatal(err)
	}
	text, err := io.ReadAll(reader)
	if err != nil || string(text) != "words" {
		t.Errorf("the body holds %q, %v", text, err)
	}
	if headers.Get("Content-Encoding") != "gzip" || headers.Get("Content-Length") != strconv.Itoa(len(body)) {
		t.Errorf("%d bytes have the headers %v", len(body), headers)
	}
}

func TestAMockMayStateXMLThatUrllibSentAsAForm(t *testing.T) {
	mocks := readMocks(t, `- {request: {form: {'<a b': '"1"/>'}}, response: {}}`)
	request := parseRequest(t, "POST https://api.test/a\nContent-Type: application/x-www-form-urlencoded\n\n<a b=\"1\"/>")
	if Match(mocks, request) == nil || Describe(request).Text("body") != `<a b="1"/>` {
		t.Errorf("it is described as %v", Describe(request))
	}
}
