package recording

import (
	"bytes"
	"compress/gzip"
	"encoding/base64"
	"encoding/json"
	"errors"
	"io"
	"net/http"
	"net/url"
	"slices"
	"strings"
	"unicode/utf8"

	"toolkit/internal/data/jsondata"
	"toolkit/internal/data/secrets"
	"toolkit/runner/internal/mockhttp"
	"toolkit/spec"
)

// scrubber turns what was really sent and received into what mock mode would see.
type scrubber struct {
	swaps secrets.Swaps
	// arguments holds the texts that the call was given.
	arguments map[string]bool
}

func (s *scrubber) swapsWhere(keep func(secrets.Swap) bool) secrets.Swaps {
	return slices.DeleteFunc(slices.Clone(s.swaps), func(swap secrets.Swap) bool { return !keep(swap) })
}

func (s *scrubber) secrets() secrets.Swaps {
	return s.swapsWhere(func(swap secrets.Swap) bool { return !swap.Plain })
}

// isUnrepeatable reports whether a text holds a secret that a replay will send as something else, or not at all.
func (s *scrubber) isUnrepeatable(text string) bool {
	// Such a secret may be a part of one that a replay does send.
	text = s.swapsWhere(func(swap secrets.Swap) bool { return !swap.Absent }).Text(text)
	return s.swapsWhere(func(swap secrets.Swap) bool { return swap.Absent }).Found(text) != ""
}

// volatileNames are those of fields that differ in every request.
var volatileNames = strings.Fields(`_ _t ts timestamp nonce sig sign signature request_id requestid idempotency_key
	oauth_nonce oauth_timestamp oauth_signature x-amz-date x-amz-signature`)

// canMatch reports whether a replay can be held to a field of a request.
func (s *scrubber) canMatch(name, value string) bool {
	// The 1 of page=1 may or may not come from LIMIT=1.
	isAmbiguous := slices.ContainsFunc(s.swaps,
		func(swap secrets.Swap) bool { return swap.IsCommon() && swap.Real == value })
	isVolatile := slices.Contains(volatileNames, strings.ToLower(name)) && !s.arguments[value]
	return utf8.ValidString(value) && !isAmbiguous && !isVolatile && !s.isUnrepeatable(value) && !s.isUnrepeatable(name)
}

// learn notes a credential that is not config, such as a token that the service issued.
func (s *scrubber) learn(name, value string) {
	if !secrets.IsShort(value) && !strings.Contains(value, " ") && s.swaps.Value(value) == value &&
		!slices.ContainsFunc(s.swaps, func(swap secrets.Swap) bool { return swap.Mock == value }) {
		s.swaps = s.swaps.With(secrets.Swap{Key: name, Real: value, Mock: secrets.Placeholder(name), Absent: true})
	}
}

// learnNamed learns a value if its name or its form marks it as a credential.
func (s *scrubber) learnNamed(name, value string) {
	isVague := slices.Contains([]string{"token", "appid", "id_token", "jwt"}, strings.ToLower(name))
	if secrets.IsCredential(name) || secrets.IsServiceKey(value) ||
		isVague && secrets.LooksReal(value) && secrets.LooksRandom(value) && !s.arguments[value] {
		s.learn(name, value)
	}
}

// learnFrom looks for credentials in the headers, cookies, fields and JSON of an exchange.
func (s *scrubber) learnFrom(exchange Exchange, body []byte) {
	for _, headers := range []http.Header{exchange.Request.Headers, exchange.Headers} {
		for name, sent := range headers {
			s.learnNamed(name, sent[0])
		}
	}
	for _, name := range []string{"Authorization", "Proxy-Authorization"} {
		header := exchange.Request.Headers.Get(name)
		token := header[strings.LastIndexByte(header, ' ')+1:]
		decoded, err := base64.StdEncoding.DecodeString(token)
		if err == nil && strings.HasPrefix(header, "Basic ") {
			_, password, _ := strings.Cut(string(decoded), ":")
			s.learn("password", password)
		}
		s.learn("authorization", token)
	}
	sent, received := http.Request{Header: exchange.Request.Headers}, http.Response{Header: exchange.Headers}
	for _, cookie := range append(sent.Cookies(), received.Cookies()...) {
		if secrets.LooksReal(cookie.Value) && !s.arguments[cookie.Value] {
			s.learn("cookie", cookie.Value)
		}
	}
	answered, _ := url.ParseQuery(string(body[:min(len(body), maxMatchedBody)]))
	for _, fields := range []url.Values{exchange.Request.URL.Query(), exchange.Request.Form(), answered} {
		for name, given := range fields {
			// In a URL, unlike in JSON, a bare "key" is nearly always an API key.
			if name == "key" && secrets.LooksRandom(given[0]) && !s.arguments[given[0]] {
				s.learn(name, given[0])
			} else if !strings.ContainsAny(name, " \"<{") {
				s.learnNamed(name, given[0])
			}
		}
	}
	for _, text := range [][]byte{exchange.Request.Body, body} {
		data, _ := jsondata.Decode(text)
		s.learnFromJSON("token", data, false)
	}
}

func (s *scrubber) learnFromJSON(name string, value any, named bool) {
	switch v := value.(type) {
	case string:
		if named || secrets.IsServiceKey(v) {
			s.learnNamed(name, v)
		}
	case []any:
		for _, item := range v {
			s.learnFromJSON(name, item, named)
		}
	case spec.Object:
		for _, member := range v {
			s.learnFromJSON(member.Key, member.Value, true)
		}
	}
}

// address swaps base URLs, and values that are whole steps of the path. The query is left to fields.
func (s *scrubber) address(real *url.URL) (*url.URL, error) {
	whole := *real
	whole.User, whole.Fragment = nil, ""
	// A secret URL, such as a webhook's, may have its query in it.
	for _, swap := range s.swaps {
		if swap.Real == whole.String() {
			return parseAddress(swap.Mock)
		}
	}
	whole.RawQuery = ""
	mocked, err := parseAddress(s.swaps.Text(whole.String()))
	if err != nil {
		return nil, err
	}
	steps := strings.Split(mocked.Path, "/")
	for i, step := range steps {
		steps[i] = s.swaps.Value(step)
	}
	mocked.Path = strings.Join(steps, "/")
	mocked.RawQuery = real.RawQuery
	return mocked, nil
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

// fields swaps each value, and leaves out those that a replay cannot be held to.
func (s *scrubber) fields(real url.Values) url.Values {
	mocked := url.Values{}
	for name, given := range real {
		cannotMatch := func(value string) bool { return !s.canMatch(name, value) }
		if utf8.ValidString(name) && !slices.ContainsFunc(given, cannotMatch) {
			for _, value := range given {
				mocked.Add(s.swaps.Text(name), s.swaps.Value(value))
			}
		}
	}
	return mocked
}

// sentJSON swaps each value in a request's JSON, and leaves out the members that a replay cannot be held to.
func (s *scrubber) sentJSON(value any) any {
	switch v := value.(type) {
	case string:
		return s.swaps.Value(v)
	case json.Number:
		swapped := s.swaps.Value(string(v))
		if number, isNumber := jsondata.Decode([]byte(swapped)); isNumber {
			return number
		}
		return swapped
	case []any:
		for i, item := range v {
			v[i] = s.sentJSON(item)
		}
	case spec.Object:
		kept := spec.Object{}
		for _, member := range v {
			text, _ := member.Value.(string)
			if number, isNumber := member.Value.(json.Number); isNumber {
				text = string(number)
			}
			if text == "" || s.canMatch(member.Key, text) {
				kept = append(kept, spec.Member{Key: s.swaps.Text(member.Key), Value: s.sentJSON(member.Value)})
			}
		}
		return kept
	}
	return value
}

// receivedBody swaps the secrets in JSON, a gzip file or text. JSON stays valid, whatever a mock value holds.
func (s *scrubber) receivedBody(body []byte) []byte {
	if json.Valid(body) && utf8.Valid(body) {
		return s.swaps.JSON(body)
	}
	if reader, err := gzip.NewReader(bytes.NewReader(body)); err == nil {
		inner, _ := io.ReadAll(io.LimitReader(reader, maxUnpackedFile))
		if swapped := s.swaps.Text(string(inner)); swapped != string(inner) {
			return mockhttp.Gzip([]byte(swapped))
		}
		return body
	}
	text := s.swaps.Text(string(body))
	for _, swap := range s.secrets() {
		if !secrets.IsShort(swap.Real) {
			text = strings.ReplaceAll(text, inUTF16(swap.Real), inUTF16(swap.Mock))
		}
	}
	return []byte(text)
}

const maxUnpackedFile = 256 << 20

// inUTF16 gives the bytes that ASCII has in either byte order.
func inUTF16(text string) string { return strings.Join(strings.Split(text, ""), "\x00") }

// shortSecretIn names a secret that is in a text, having been too short to be swapped within other words.
func (s *scrubber) shortSecretIn(written string) string {
	const shortest = 4
	for _, swap := range s.secrets() {
		withinMockValues := strings.Count(written, swap.Mock) * strings.Count(swap.Mock, swap.Real)
		if len(swap.Real) >= shortest && strings.Count(written, swap.Real) > withinMockValues {
			return swap.Key
		}
	}
	return ""
}
