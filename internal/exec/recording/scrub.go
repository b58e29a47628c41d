package recording

import (
	"bytes"
	"encoding/json"
	"errors"
	"fmt"
	"net/http"
	"net/url"
	"slices"
	"strings"
	"time"
	"unicode/utf8"

	"golang.org/x/text/encoding/unicode"
	"golang.org/x/text/transform"

	"toolkit/internal/base/urlquery"
	"toolkit/internal/base/words"
	"toolkit/internal/data/jsondata"
	"toolkit/internal/data/secrets"
	"toolkit/internal/exec/mockhttp"
	"toolkit/spec"
)

// Scrub turns a request into the one that mock mode would send.
func Scrub(real mockhttp.Request, swaps secrets.Swaps) (mockhttp.Request, error) {
	// The 1 of page=1 may or may not come from LIMIT=1. A replay settles that.
	swaps = slices.DeleteFunc(slices.Clone(swaps), secrets.Swap.IsCommon)
	address, err := scrubAddress(real.URL, swaps)
	if err != nil {
		return real, err
	}
	address.RawQuery = scrubFields(urlquery.Parse(address.RawQuery), swaps).Encode()
	real = real.Unpacked()
	mocked := mockhttp.Request{
		Method: real.Method, URL: address, Headers: http.Header(scrubFields(url.Values(real.Headers), swaps)),
	}
	if real.IsURLEncoded() {
		mocked.Body = []byte(scrubFields(real.Form(), swaps).Encode())
	} else if _, isMultipart := real.Files(); isMultipart {
		mocked.Headers.Set("Content-Type", real.Headers.Get("Content-Type"))
		mocked.Body = real.RewriteParts(func(name, value string) (string, string) { return scrubField(name, value, swaps) },
			func(content []byte) []byte { return ScrubBody(content, swaps) })
	} else {
		mocked.Body = ScrubBody(real.Body, swaps)
	}
	return mocked, nil
}

// scrubAddress swaps base URLs, and values that are whole steps of the path. It leaves the query as it is.
func scrubAddress(real *url.URL, swaps secrets.Swaps) (*url.URL, error) {
	whole := *real
	whole.User, whole.Fragment = nil, ""
	// A secret URL, such as a webhook's, may have its query in it.
	for _, swap := range swaps {
		if swap.Real == whole.String() && strings.Contains(swap.Mock, "://") {
			return parseAddress(swap.Mock)
		}
	}
	whole.RawQuery = ""
	mocked, err := parseAddress(swaps.Text(whole.String()))
	if err != nil {
		return nil, err
	}
	steps := strings.Split(mocked.EscapedPath(), "/")
	for i, step := range steps {
		if plain, _ := url.PathUnescape(step); swaps.Value(plain) != plain {
			steps[i] = url.PathEscape(swaps.Value(plain))
		}
	}
	mocked.RawPath, mocked.RawQuery = strings.Join(steps, "/"), real.RawQuery
	mocked.Path, err = url.PathUnescape(mocked.RawPath)
	return mocked, err
}

func parseAddress(text string) (*url.URL, error) {
	address, err := url.Parse(text)
	if err != nil || address.Host == "" {
		return nil, errors.New("its address is config whose mock value is not a URL; give that key a mock such as " +
			"https://api.test in toolkit.yaml")
	}
	address.User = nil
	return address, nil
}

func scrubFields(real url.Values, swaps secrets.Swaps) url.Values {
	mocked := url.Values{}
	for name, given := range real {
		for _, value := range given {
			mocked.Add(scrubField(name, value, swaps))
		}
	}
	return mocked
}

// scrubField goes by way of JSON, in which a password such as "admin" is swapped only under its own name.
func scrubField(name, value string, swaps secrets.Swaps) (string, string) {
	data, _ := jsondata.Decode(swaps.JSON(jsondata.Encode(spec.Object{{Key: name, Value: value}})))
	field := data.(spec.Object)[0]
	return field.Key, fmt.Sprint(field.Value)
}

// ScrubBody swaps the secrets in JSON, a gzip file or text. JSON stays valid, whatever a mock value holds.
func ScrubBody(body []byte, swaps secrets.Swaps) []byte {
	if json.Valid(body) && utf8.Valid(body) {
		return swaps.JSON(body)
	}
	if inner, isPacked := mockhttp.Gunzip(body); isPacked {
		if swapped := ScrubBody(inner, swaps); !bytes.Equal(swapped, inner) {
			return mockhttp.Gzip(swapped)
		}
		return body
	}
	if isBinary(body) {
		swaps = slices.DeleteFunc(slices.Clone(swaps), func(swap secrets.Swap) bool { return secrets.IsShort(swap.Real) })
	}
	return []byte(swaps.Text(string(body)))
}

// readable gives the text of a gzip file, or of UTF-16 with its mark, for the gate to look through.
func readable(body []byte) []byte {
	if inner, isPacked := mockhttp.Gunzip(body); isPacked {
		body = inner
	}
	text, _, _ := transform.Bytes(unicode.BOMOverride(transform.Nop), body) // It has no errors.
	return text
}

// shortSecretIn names a secret that is in a text, having been too short to be swapped within other words.
func shortSecretIn(written string, swaps secrets.Swaps) string {
	const shortest = 4
	for _, swap := range swaps {
		if !swap.Plain && len(swap.Real) >= shortest && secrets.IsShort(swap.Real) &&
			strings.Count(written, swap.Real) > strings.Count(written, swap.Mock)*strings.Count(swap.Mock, swap.Real) {
			return swap.Key
		}
	}
	return ""
}

// droppedHeaders are parts of the names of an answer's headers that no tool reads, or that must not be kept.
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

func isChecksum(header string) bool {
	return words.ContainsAny(strings.ToLower(header), "crc32", "checksum", "md5", "digest", "x-goog-hash")
}

// scrubResponse gives an answer as a replay will read it from its file.
func scrubResponse(e Exchange, swaps secrets.Swaps) (spec.MockResponse, error) {
	body, err := decompress(e)
	if err != nil {
		return spec.MockResponse{}, err
	}
	response := spec.MockResponse{Status: e.Status, Headers: http.Header{}, Body: ScrubBody(body, swaps)}
	for name, received := range e.Headers {
		for _, value := range received {
			// A relative address would be wrong under a mock base URL with another path.
			target, err := e.Request.URL.Parse(value)
			if name == "Location" && err == nil && swaps.Text(target.String()) != target.String() {
				value = target.String()
			}
			if isChecksum(name) && !bytes.Equal(response.Body, body) {
				continue // A client would take the answer for a damaged one.
			}
			isSizeOfHead := name == "Content-Length" && e.Request.Method == http.MethodHead
			if name == "Set-Cookie" {
				response.Headers.Add(name, scrubCookie(value, swaps.Text(e.Request.URL.Host) == e.Request.URL.Host, swaps))
			} else if isSizeOfHead || !isDropped(name) && (name != "Content-Encoding" || value == "gzip") {
				response.Headers.Add(scrubField(name, value, swaps))
			}
		}
	}
	isStreamed := e.Headers.Get("Content-Length") == "" && e.Headers.Get("Content-Encoding") == ""
	if isStreamed && len(e.Pieces) > 1 && len(e.Pieces) <= maxPieces && !json.Valid(body) {
		response.Pieces = scrubPieces(e.Pieces, response.Body, swaps)
	}
	_, response, err = writtenResponse(response)
	return response, err
}

// maxPieces keeps a recording within the limits of a YAML file. A longer stream is one text.
const maxPieces = 100_000

// scrubPieces cuts a scrubbed body where the real one was cut. Pieces that share a secret become one.
func scrubPieces(real [][]byte, body []byte, swaps secrets.Swaps) (pieces [][]byte) {
	const longestSecret = 16 << 10
	var joined []byte
	for _, piece := range real {
		joined = append(joined, piece...)
		if scrubbed := []byte(swaps.Text(string(joined))); len(scrubbed) > 0 && bytes.HasPrefix(body, scrubbed) {
			pieces, body, joined = append(pieces, scrubbed), body[len(scrubbed):], nil
		} else if len(joined)-len(piece) > longestSecret {
			break
		}
	}
	if len(body) > 0 {
		pieces = append(pieces, body)
	}
	return pieces
}

// scrubCookie gives a cookie that a client will send back on any day, whatever the mock base URL's scheme and path.
func scrubCookie(header string, isSameHost bool, swaps secrets.Swaps) string {
	pair, attributes, _ := strings.Cut(header, ";")
	name, value, _ := strings.Cut(strings.TrimSpace(pair), "=")
	value = strings.Trim(value, `"`)
	if swapped := swaps.Value(value); swapped != value || secrets.IsShort(value) || secrets.IsPlaceholder(value) {
		value = swapped
	} else {
		value = secrets.Placeholder("cookie")
	}
	kept := swaps.Text(name) + "=" + value + "; Path=/"
	if read, err := http.ParseSetCookie("name=value;" + attributes); err == nil {
		if read.Domain != "" && isSameHost {
			kept += "; Domain=" + read.Domain
		}
		if read.MaxAge < 0 || read.MaxAge == 0 && !read.Expires.IsZero() && read.Expires.Before(time.Now()) {
			kept += "; Max-Age=0"
		}
	}
	return strings.ToValidUTF8(kept, "\uFFFD")
}
