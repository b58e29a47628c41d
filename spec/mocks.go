package spec

import (
	"cmp"
	"encoding/base64"
	"encoding/json"
	"io/fs"
	"net/http"
	"net/url"
	"strconv"
	"strings"
	"unicode"

	"gopkg.in/yaml.v3"

	"toolkit/internal/base/urlquery"
)

// Mock is one entry of mocks/*.yaml, or of a recording.
type Mock struct {
	File     string
	Line     int
	Request  MockRequest
	Response MockResponse
	// Later holds the answers for when one call repeats the request. The last one is then used for every repeat.
	Later []MockResponse
	// Concurrent lets neighbours in a recording that all have it come in any order.
	Concurrent bool
	// BaseURL, if not "", is a config value as it was recorded. Mock mode adds or drops a last slash to agree with it.
	BaseURL string
}

// MockRequest holds the parts that a request must have. Empty parts match anything.
type MockRequest struct {
	Method string
	// URL has no query; that is merged into Query.
	URL     *url.URL
	Query   url.Values
	Headers http.Header
	// JSON is a subset of the request's body.
	JSON json.RawMessage
	Body *string
	// Form holds fields of a URL-encoded or multipart body. A file's value is its name.
	Form url.Values
	// SHA256 holds the digest of a large or binary "body", or of each file of a form.
	SHA256 url.Values
	// Credentials names those that must be sent: the scheme of Authorization, and "cookie NAME" for a cookie.
	Credentials []string
	// Exact has a request match only if it holds nothing more than this states.
	Exact bool
	// Free has the fields that may vary, such as json.id, each with the words of it that may. With none, all of it may.
	Free map[string][]string
}

// MockResponse is the answer to a matching request.
type MockResponse struct {
	Status  int
	Headers http.Header
	Body    []byte
	// Pieces are those in which Body is streamed, or nil.
	Pieces [][]byte
}

// ReadMocks reads the mocks folder at the root of files, in order of file name.
// Errors are of type *FileError.
func ReadMocks(files fs.FS) (mocks []Mock, err error) {
	return readFolder(files, "mocks", "", "a mocks file", (*yamlFile).mock)
}

func (f *yamlFile) mock(node *yaml.Node, _ int) Mock {
	fields := f.fields(node, "a mock", "request", "response", "responses", "concurrent", "base_url")
	answers := f.list(fields["responses"], "responses")
	switch one := fields["response"]; {
	case one != nil && fields["responses"] != nil:
		f.failAt(node.Line, "a mock takes response or responses, not both")
	case one != nil && dealias(one).Kind == yaml.SequenceNode:
		f.failAt(one.Line, "response takes one answer; for a sequence, write responses: in its place")
	case one != nil:
		answers = []*yaml.Node{one}
	}
	if fields["request"] == nil || len(answers) == 0 {
		f.failAt(node.Line, "a mock needs both a request and a response")
		return Mock{}
	}
	mock := Mock{
		File: f.name, Line: node.Line, Request: f.mockRequest(fields["request"]), Response: f.mockResponse(answers[0]),
		Concurrent: *cmp.Or(f.optionalBool(fields["concurrent"], "concurrent"), new(false)),
		BaseURL:    f.text(fields["base_url"], "base_url"),
	}
	if f.keep(len(answers) * entryWeight) {
		for _, answer := range answers[1:] {
			mock.Later = append(mock.Later, f.mockResponse(answer))
		}
	}
	return mock
}

func (f *yamlFile) mockRequest(node *yaml.Node) MockRequest {
	fields := f.fields(node, "request",
		"method", "url", "query", "headers", "json", "form", "body", "sha256", "credentials", "exact", "free")
	request := MockRequest{
		Method:      strings.ToUpper(f.text(fields["method"], "method")),
		Query:       url.Values{},
		Headers:     f.headers(fields["headers"]),
		JSON:        f.jsonText(fields["json"]),
		Body:        f.body(fields["body"]),
		Form:        url.Values{},
		SHA256:      url.Values{},
		Credentials: f.texts(fields["credentials"], "credentials"),
		Exact:       *cmp.Or(f.optionalBool(fields["exact"], "exact"), &f.isRecording),
		Free:        f.freeFields(fields["free"]),
	}
	if text := f.text(fields["url"], "url"); text != "" {
		parsed, err := url.Parse(strings.TrimSpace(text))
		if err != nil || parsed.Host == "" || parsed.Scheme != "http" && parsed.Scheme != "https" {
			f.failAt(fields["url"].Line, "url must be whole, as in https://api.test/path, not %q", text)
			return request
		}
		f.keep(entryWeight / 4 * strings.Count(parsed.RawQuery, "&"))
		request.URL, request.Query = parsed, urlquery.Parse(parsed.RawQuery)
		request.URL.RawQuery = ""
	}
	read := func(key string, into url.Values) {
		for _, pair := range f.pairs(fields[key], key) {
			into[pair.key] = f.texts(pair.value, pair.key)
		}
	}
	read("query", request.Query)
	read("form", request.Form)
	read("sha256", request.SHA256)
	return request
}

func (f *yamlFile) mockResponse(node *yaml.Node) MockResponse {
	fields := f.fields(node, "response", "status", "headers", "json", "json_style", "body", "pieces")
	response := MockResponse{Status: http.StatusOK, Headers: f.headers(fields["headers"])}
	if text := f.optionalText(fields["status"], "status"); text != nil {
		response.Status, _ = strconv.Atoi(*text)
		if response.Status < 200 || response.Status > 599 {
			f.failAt(fields["status"].Line, "status must be a number from 200 to 599, not %q", *text)
		}
	}
	if body := fields["body"]; body != nil && body.Kind == yaml.MappingNode {
		f.failAt(body.Line, "body takes text; for a mapping, write json: in its place")
	}
	contentType := "text/plain; charset=utf-8"
	if body := f.body(fields["body"]); body != nil {
		response.Body = []byte(*body)
	}
	if fields["json"] != nil {
		if fields["body"] != nil {
			f.failAt(fields["body"].Line, "a response takes json or body, not both")
		}
		contentType = "application/json"
		response.Body = f.styledJSON(f.jsonText(fields["json"]), fields["json_style"])
	}
	if pieces := fields["pieces"]; pieces != nil && (fields["json"] != nil || fields["body"] != nil) {
		f.failAt(pieces.Line, "pieces stands in place of json or body; keep one of them")
	}
	for _, item := range f.list(fields["pieces"], "pieces") {
		if piece := f.body(item); piece != nil && *piece != "" {
			response.Pieces = append(response.Pieces, []byte(*piece))
			response.Body = append(response.Body, *piece...)
		}
	}
	if response.Headers.Get("Content-Type") == "" {
		response.Headers.Set("Content-Type", contentType)
	}
	return response
}

// body reads text, or the bytes that !!binary stands for.
func (f *yamlFile) body(node *yaml.Node) *string {
	text := f.optionalText(node, "body")
	if text == nil || dealias(node).ShortTag() != "!!binary" {
		return text
	}
	data, err := base64.StdEncoding.DecodeString(strings.Map(dropSpace, *text))
	if err != nil {
		f.failAt(node.Line, "a !!binary body must be base64: %v", err)
	}
	return new(string(data))
}

func dropSpace(r rune) rune {
	if unicode.IsSpace(r) {
		return -1
	}
	return r
}

func (f *yamlFile) headers(node *yaml.Node) http.Header {
	headers := http.Header{}
	for _, pair := range f.pairs(node, "headers") {
		headers[http.CanonicalHeaderKey(pair.key)] = f.texts(pair.value, pair.key)
	}
	return headers
}
