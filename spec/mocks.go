package spec

import (
	"encoding/json"
	"io/fs"
	"net/http"
	"net/url"
	"path"
	"strconv"
	"strings"

	"gopkg.in/yaml.v3"
)

// Mock is one entry of mocks/*.yaml.
type Mock struct {
	File     string
	Line     int
	Request  MockRequest
	Response MockResponse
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
}

// MockResponse is the answer to a matching request.
type MockResponse struct {
	Status  int
	Headers http.Header
	Body    []byte
}

// ReadMocks reads the mocks folder at the root of files, in order of file name.
// Errors are of type *FileError.
func ReadMocks(files fs.FS) (mocks []Mock, err error) {
	entries, _ := fs.ReadDir(files, "mocks")
	for _, entry := range entries {
		name := entry.Name()
		if ending := path.Ext(name); ending != ".yaml" && ending != ".yml" || name[0] == '.' {
			continue
		}
		f := &yamlFile{name: "mocks/" + name}
		for _, root := range f.documents(files) {
			for _, item := range f.list(root, "a mocks file") {
				fields := f.fields(item, "a mock", "request", "response")
				if fields["request"] == nil || fields["response"] == nil {
					f.failAt(item.Line, "a mock needs both a request and a response")
				}
				mocks = append(mocks, Mock{f.name, item.Line, f.mockRequest(fields["request"]), f.mockResponse(fields["response"])})
			}
		}
		if f.err != nil {
			return nil, f.err
		}
	}
	return mocks, nil
}

func (f *yamlFile) mockRequest(node *yaml.Node) MockRequest {
	fields := f.fields(node, "request", "method", "url", "query", "headers", "json", "body")
	request := MockRequest{
		Method:  strings.ToUpper(f.text(fields["method"], "method")),
		Query:   url.Values{},
		Headers: f.headers(fields["headers"]),
		JSON:    f.jsonText(fields["json"]),
		Body:    f.optionalText(fields["body"], "body"),
	}
	if text := f.text(fields["url"], "url"); text != "" {
		parsed, err := url.Parse(strings.TrimSpace(text))
		if err != nil || parsed.Host == "" || parsed.Scheme != "http" && parsed.Scheme != "https" {
			f.failAt(fields["url"].Line, "url must be whole, as in https://api.test/path, not %q", text)
			return request
		}
		request.URL, request.Query, parsed.RawQuery = parsed, parsed.Query(), ""
	}
	for _, pair := range f.pairs(fields["query"], "query") {
		request.Query[pair.key] = f.texts(pair.value, pair.key)
	}
	return request
}

func (f *yamlFile) mockResponse(node *yaml.Node) MockResponse {
	fields := f.fields(node, "response", "status", "headers", "json", "body")
	response := MockResponse{Status: http.StatusOK, Headers: f.headers(fields["headers"])}
	if text := f.optionalText(fields["status"], "status"); text != nil {
		if response.Status, _ = strconv.Atoi(*text); response.Status < 200 || response.Status > 599 {
			f.failAt(fields["status"].Line, "status must be a number from 200 to 599, not %q", *text)
		}
	}
	if body := fields["body"]; body != nil && body.Kind == yaml.MappingNode {
		f.failAt(body.Line, "body takes text; for a mapping, write json: in its place")
	}
	contentType := "text/plain; charset=utf-8"
	response.Body = []byte(f.text(fields["body"], "body"))
	if fields["json"] != nil {
		if fields["body"] != nil {
			f.failAt(fields["body"].Line, "a response takes json or body, not both")
		}
		contentType, response.Body = "application/json", f.jsonText(fields["json"])
	}
	if response.Headers.Get("Content-Type") == "" {
		response.Headers.Set("Content-Type", contentType)
	}
	return response
}

func (f *yamlFile) headers(node *yaml.Node) http.Header {
	headers := http.Header{}
	for _, pair := range f.pairs(node, "headers") {
		headers[http.CanonicalHeaderKey(pair.key)] = f.texts(pair.value, pair.key)
	}
	return headers
}

func (f *yamlFile) jsonText(node *yaml.Node) []byte {
	if node == nil {
		return nil
	}
	value := f.data(node, 0)
	if f.err != nil {
		return nil
	}
	text, err := json.Marshal(value)
	if err != nil {
		f.failAt(node.Line, "this cannot be written as JSON: %v", err)
	}
	return text
}
