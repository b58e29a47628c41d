package recording

import (
	"bytes"
	"cmp"
	"encoding/json"
	"fmt"
	"maps"
	"net/http"
	"net/url"
	"slices"
	"strings"
	"testing/fstest"
	"unicode/utf8"

	"toolkit/internal/base/bounded"
	"toolkit/internal/base/words"
	"toolkit/internal/data/jsondata"
	"toolkit/internal/data/yamledit"
	"toolkit/runner/internal/mockhttp"
	"toolkit/spec"
)

// answer is a response in two forms: the YAML to write, and what a replay reads from that YAML.
type answer struct {
	written yamledit.Expanded
	read    spec.MockResponse
}

// selectingHeaders choose among a URL's answers, so mocks match on them. Most others vary from run to run.
var selectingHeaders = []string{"Accept", "Accept-Language", "Range", "If-None-Match", "Soapaction"}

// droppedHeaders are parts of the names of headers that no tool reads, or that must not be kept.
var droppedHeaders = []string{
	"cookie", "authorization", "authentication", "connection", "keep-alive", "content-length", "transfer-encoding",
	"access-control-", "cross-origin-", "-policy", "strict-transport", "x-frame-", "x-xss-", "x-content-type-",
	"x-download-", "x-permitted-", "x-dns-", "report-to", "reporting-", "cf-", "cache", "x-served-by", "x-timer",
	"x-powered-by", "trace", "x-envoy-", "x-runtime", "server-timing", "alt-svc", "accept-ranges",
}

func isDropped(name string) bool {
	name = strings.ToLower(name)
	return slices.Contains([]string{"date", "server", "vary", "via", "expires", "pragma", "age", "nel", "p3p"}, name) ||
		words.ContainsAny(name, droppedHeaders...)
}

// withFields adds a query, a form or headers under key, unless there are none. A single value is not put in a list.
func withFields(object yamledit.Expanded, key string, fields map[string][]string) yamledit.Expanded {
	if len(fields) == 0 {
		return object
	}
	var members spec.Object
	for _, name := range slices.Sorted(maps.Keys(fields)) {
		var values []any
		for _, value := range fields[name] {
			values = append(values, value)
		}
		member := spec.Member{Key: name, Value: values}
		if len(values) == 1 {
			member.Value = values[0]
		}
		members = append(members, member)
	}
	return with(object, key, members)
}

func with(object yamledit.Expanded, key string, value any) yamledit.Expanded {
	return yamledit.Expanded(spec.Object(object).With(key, value))
}

func textOrBytes(body []byte) any {
	if !utf8.Valid(body) || bytes.IndexByte(body, 0) >= 0 {
		return body
	}
	return string(body)
}

// readBack reads an entry as a replay will.
func readBack(request, response yamledit.Expanded) (spec.Mock, error) {
	item := yamledit.Expanded{{Key: "request", Value: request}, {Key: "response", Value: response}}
	text := strings.Join(yamledit.Item(item), "\n")
	mocks, err := spec.ReadMocks(fstest.MapFS{"mocks/new.yaml": {Data: []byte(text + "\n")}})
	if err != nil {
		return spec.Mock{}, err
	}
	return mocks[0], nil
}

// request returns the parts to match on, and a request such as a replay will make.
func (s *scrubber) request(real mockhttp.Request) (yamledit.Expanded, mockhttp.Request, error) {
	address, err := s.address(real.URL)
	if err != nil {
		return nil, real, err
	}
	query := s.fields(address.Query())
	address.RawQuery = ""
	written := yamledit.Expanded{{Key: "method", Value: real.Method}, {Key: "url", Value: address.String()}}
	headers := http.Header{}
	for name, sent := range real.Headers {
		selects := slices.Contains(selectingHeaders, name) && sent[0] != "*/*"
		hasArgument := s.arguments[sent[0]] && strings.HasPrefix(name, "X-")
		hasSecret := s.secrets().Found(sent[0]) != ""
		if (selects || hasArgument || hasSecret) && !isDropped(name) && name != "Host" {
			headers[name] = sent
		}
	}
	headers = http.Header(s.fields(url.Values(headers)))
	written = withFields(withFields(written, "query", query), "headers", headers)
	address.RawQuery = query.Encode()
	replay := mockhttp.Request{Method: real.Method, URL: address, Headers: headers}

	data, isJSON := jsondata.Decode(real.Body)
	form := real.Form()
	isShortAndPlain := len(real.Body) <= maxMatchedBody && real.Headers.Get("Content-Encoding") == ""
	switch {
	case form != nil && !isJSON:
		form = s.fields(form)
		written = withFields(written, "form", form)
		replay.Body = []byte(form.Encode())
		replay.Headers.Set("Content-Type", "application/x-www-form-urlencoded")
	case isJSON && utf8.Valid(real.Body) && bounded.IsWritable(real.Body):
		data = s.sentJSON(data)
		written = with(written, "json", data)
		replay.Body = jsondata.Encode(data)
	case len(real.Body) > 0 && isShortAndPlain && !s.isUnrepeatable(string(real.Body)):
		replay.Body = []byte(s.swaps.Text(string(real.Body)))
		written = with(written, "body", textOrBytes(replay.Body))
	}
	return written, replay, nil
}

// maxMatchedBody leaves uploads out. They are matched by their address.
const maxMatchedBody = 64 << 10

// response returns the most readable form of a response that gives back the very same bytes.
func (s *scrubber) response(exchange Exchange, body []byte) (answer, error) {
	headers := http.Header{}
	for name, received := range exchange.Headers {
		for _, value := range received {
			// A relative address would be wrong under a mock base URL with another path.
			target, err := exchange.Request.URL.Parse(value)
			if name == "Location" && err == nil && s.swaps.Text(target.String()) != target.String() {
				value = target.String()
			}
			isSizeOfHead := name == "Content-Length" && exchange.Request.Method == http.MethodHead
			if isSizeOfHead || !isDropped(name) && (name != "Content-Encoding" || value == "gzip") {
				headers.Add(name, s.swaps.Text(strings.ToValidUTF8(value, "\uFFFD")))
			}
		}
	}
	body = s.receivedBody(body)
	head := func(impliedType string) yamledit.Expanded {
		kept := headers.Clone()
		if kept.Get("Content-Type") == impliedType {
			kept.Del("Content-Type")
		}
		return withFields(yamledit.Expanded{{Key: "status", Value: exchange.Status}}, "headers", kept)
	}
	var forms []yamledit.Expanded
	if json.Valid(body) && utf8.Valid(body) && bytes.ContainsAny(body, "{[") && bounded.IsWritable(body) {
		data, _ := jsondata.Decode(body)
		forms = append(forms, with(head("application/json"), "json", data))
		if styles := jsonStyles(body); styles != nil {
			forms[0] = with(forms[0], "json_style", styles)
		}
	}
	plain := head("text/plain; charset=utf-8")
	if len(body) > 0 {
		plain = with(plain, "body", textOrBytes(body))
	}
	var err error
	for _, form := range append(forms, plain) {
		var mock spec.Mock
		mock, err = readBack(yamledit.Expanded{}, form)
		if err == nil && bytes.Equal(mock.Response.Body, body) {
			return answer{form, mock.Response}, nil
		}
	}
	return answer{}, fmt.Errorf("its answer cannot be written as a mock: %w", cmp.Or(err, yamledit.ErrLayout))
}
