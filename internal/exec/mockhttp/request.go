package mockhttp

import (
	"bytes"
	"cmp"
	"crypto/sha256"
	"fmt"
	"mime"
	"net/http"
	"net/url"
	"strings"
	"unicode/utf8"

	"toolkit/internal/base/urlquery"
	"toolkit/internal/data/jsondata"
	"toolkit/spec"
)

// Request is what a tool sent.
type Request struct {
	Method  string
	URL     *url.URL
	Headers http.Header
	Body    []byte

	// stated is set for a request that was made from a mock's, which may hold only a digest of its body.
	stated spec.Object
}

// AsRequest gives the request that an exact mock was recorded from.
func AsRequest(recorded spec.MockRequest) Request {
	address := *cmp.Or(recorded.URL, &url.URL{})
	address.RawQuery = recorded.Query.Encode()
	r := Request{recorded.Method, &address, recorded.Headers.Clone(), recorded.JSON, Fields(recorded)}
	if recorded.Body != nil {
		r.Body = []byte(*recorded.Body)
	} else if len(recorded.Form) > 0 {
		r.Body = []byte(recorded.Form.Encode())
		r.Headers.Set("Content-Type", "application/x-www-form-urlencoded")
	}
	return r
}

// parsedRequest is a request that has been parsed once, to be compared with many mocks.
type parsedRequest struct {
	Request
	address     string
	query, form url.Values
	json        any
	isJSON      bool
	// described is the request as Describe gives it, made on first use.
	described *spec.Object
}

func (r Request) parse() parsedRequest {
	parsed := parsedRequest{
		Request: r, address: Address(r.URL), query: urlquery.Parse(r.URL.RawQuery), form: r.Form(),
		described: new(r.stated),
	}
	// A written mock may state any body of that type as a form.
	if parsed.form == nil && r.hasFormType() {
		parsed.form = urlquery.Parse(string(r.Body))
	}
	parsed.json, parsed.isJSON = jsondata.Decode(r.Body)
	return parsed
}

// Form returns the fields of a URL-encoded or multipart body, or nil for any other. A file's value is its name.
func (r Request) Form() url.Values {
	fields, _ := r.formAndDigests()
	return fields
}

// IsURLEncoded reports whether the body is a form that is not multipart. urllib gives that type to any body.
func (r Request) IsURLEncoded() bool {
	return r.hasFormType() && utf8.Valid(r.Body) && !strings.ContainsRune("<{[", rune(r.Body[0]))
}

func (r Request) hasFormType() bool {
	kind, _, _ := mime.ParseMediaType(r.Headers.Get("Content-Type"))
	return kind == "application/x-www-form-urlencoded" && bytes.Contains(r.Body, []byte("="))
}

// formAndDigests also gives the digest of each part that is a file, or is not text.
func (r Request) formAndDigests() (fields, digests url.Values) {
	if r.IsURLEncoded() {
		return urlquery.Parse(string(r.Body)), nil
	}
	parts, isMultipart := r.parts()
	if !isMultipart {
		return nil, nil
	}
	fields, digests = url.Values{}, url.Values{}
	for _, p := range parts {
		if p.isFile() {
			fields.Add(p.name, p.fileName)
			digests.Add(p.name, digest(p.content))
			if p.contentType != "" && p.contentType != "application/octet-stream" {
				fields.Add(p.name+";type", p.contentType)
			}
		} else {
			fields.Add(p.name, string(p.content))
		}
	}
	return fields, digests
}

// WithoutBody keeps only the digest of a body that is too large to hold on to.
func (r Request) WithoutBody() Request {
	r.stated, r.Body = Describe(r), nil
	return r
}

func digest(content []byte) string { return fmt.Sprintf("%x", sha256.Sum256(content)) }

// IsText reports whether a body can be written as text.
func IsText(body []byte) bool { return utf8.Valid(body) && bytes.IndexByte(body, 0) < 0 }
