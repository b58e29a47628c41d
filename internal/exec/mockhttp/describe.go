package mockhttp

import (
	"cmp"
	"maps"
	"mime"
	"net/http"
	"net/url"
	"slices"
	"strings"
	"unicode/utf8"

	"toolkit/internal/base/bounded"
	"toolkit/internal/base/words"
	"toolkit/internal/data/jsondata"
	"toolkit/spec"
)

// maxWrittenBody is the size of the longest text that is spelled out. A longer one is matched by its digest.
const maxWrittenBody = 64 << 10

// Describe gives all that an exact match holds a request to, with the keys of a mock's request.
func Describe(r Request) spec.Object {
	if r.stated != nil {
		return r.stated
	}
	headers := http.Header{}
	for name, values := range r.Headers {
		if choosesAnswer(name) && values[0] != "*/*" {
			headers[name] = values
		}
	}
	if kind, parameters, err := mime.ParseMediaType(r.Headers.Get("Content-Type")); err == nil && len(r.Body) > 0 {
		delete(parameters, "boundary")
		delete(parameters, "charset")
		headers.Set("Content-Type", mime.FormatMediaType(kind, parameters))
	}
	r = r.Unpacked()
	parsed := r.parse()
	stated := spec.MockRequest{Method: strings.ToUpper(r.Method), URL: r.URL, Query: parsed.query, Headers: headers}
	stated.Credentials = credentialsIn(r.Headers)
	switch {
	case len(r.Body) == 0:
	case parsed.isJSON && utf8.Valid(r.Body) && bounded.IsWritable(r.Body):
		stated.JSON = r.Body
	case r.Form() != nil:
		stated.Form, stated.SHA256 = r.formAndDigests()
	case len(r.Body) <= maxWrittenBody && IsText(r.Body):
		stated.Body = new(string(r.Body))
	default:
		stated.SHA256 = url.Values{"body": {digest(r.Body)}}
	}
	return Fields(stated)
}

// credentialsIn names the credentials of a request, whose values are never stored.
func credentialsIn(headers http.Header) (names []string) {
	scheme, _, hasScheme := strings.Cut(headers.Get("Authorization"), " ")
	if hasScheme && len(scheme) <= len("AWS4-HMAC-SHA256") {
		names = append(names, scheme)
	} else if scheme != "" {
		names = append(names, "token")
	}
	for _, cookie := range (&http.Request{Header: headers}).Cookies() {
		names = append(names, "cookie "+cookie.Name)
	}
	return slices.Compact(slices.Sorted(slices.Values(names)))
}

// Unpacked gives a request with its body as it was before gzip, whose header holds the time.
func (r Request) Unpacked() Request {
	if r.Headers.Get("Content-Encoding") != "gzip" {
		return r
	}
	if inner, isPacked := Gunzip(r.Body); isPacked {
		r.Body = inner
	}
	return r
}

// choosesAnswer is false for the headers that tell of the connection, the client's software or the caller's identity.
// Any other may pick the operation, as X-Amz-Target does.
func choosesAnswer(name string) bool {
	name = strings.ToLower(name)
	return !slices.Contains(strings.Fields("host date te expect accept-encoding content-type content-length content-md5 "+
		"transfer-encoding keep-alive baggage priority x-amz-date x-amz-content-sha256 x-amz-security-token"), name) &&
		!words.ContainsAny(name, "cookie", "authorization", "connection", "agent", "sdk", "stainless", "api-client",
			"client-info", "client-version", "client-meta", "telemetry", "trace", "checksum", "crc32", "sec-", "x-b3-",
			"request-id", "correlation", "x-datadog-", "newrelic")
}

// Fields gives what a mock's request states, as it is written.
func Fields(r spec.MockRequest) (fields spec.Object) {
	if r.Method != "" {
		fields = fields.With("method", r.Method)
	}
	if r.URL != nil {
		fields = fields.With("url", escapedAddress(r.URL))
	}
	fields = WithValues(WithValues(WithValues(fields, "query", r.Query), "headers", r.Headers), "form", r.Form)
	if len(r.Credentials) > 0 {
		fields = fields.With("credentials", textsOf(r.Credentials))
	}
	if data, isJSON := jsondata.Decode(r.JSON); isJSON {
		fields = fields.With("json", data)
	}
	if r.Body != nil {
		fields = fields.With("body", *r.Body)
	}
	return WithValues(fields, "sha256", r.SHA256)
}

// Summary gives the method and the whole URL that a mock's request states.
func Summary(r spec.MockRequest) string {
	text := strings.TrimSpace(r.Method + " " + Fields(r).Text("url"))
	if len(r.Query) > 0 {
		text += "?" + r.Query.Encode()
	}
	return cmp.Or(text, "any request")
}

// WithValues adds a query, a form or headers under key, unless there are none. A single value is not put in a list.
func WithValues(object spec.Object, key string, fields map[string][]string) spec.Object {
	if len(fields) == 0 {
		return object
	}
	var members spec.Object
	for _, name := range slices.Sorted(maps.Keys(fields)) {
		values := textsOf(fields[name])
		member := spec.Member{Key: name, Value: values}
		if len(values) == 1 {
			member.Value = values[0]
		}
		members = append(members, member)
	}
	return object.With(key, members)
}

func textsOf(texts []string) []any {
	values := []any{}
	for _, text := range texts {
		values = append(values, text)
	}
	return values
}

// escapedAddress is Address as it can be written in a file. An escaped slash stays apart from a real one.
func escapedAddress(u *url.URL) string {
	steps := strings.Split(u.EscapedPath(), "/")
	for i, step := range steps {
		decoded, _ := url.PathUnescape(step) // EscapedPath is valid.
		escaped := (&url.URL{Path: "/" + decoded}).EscapedPath()[1:]
		steps[i] = strings.NewReplacer("/", "%2F", "%2A", "*").Replace(escaped)
	}
	return Address(&url.URL{Scheme: u.Scheme, Host: u.Host, Path: strings.Join(steps, "/")})
}
