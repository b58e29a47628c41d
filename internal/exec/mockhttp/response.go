package mockhttp

import (
	"bytes"
	"compress/gzip"
	"io"
	"net/http"
	"strconv"

	"toolkit/spec"
)

// Replay counts how often each mock has answered during one call.
type Replay map[*spec.Mock]int

// Next returns a mock's next answer. Its last answer repeats.
func (r Replay) Next(mock *spec.Mock) spec.MockResponse {
	used := min(r[mock], len(mock.Later))
	r[mock]++
	if used == 0 {
		return mock.Response
	}
	return mock.Later[used-1]
}

// Wire gives the headers that a server would send for the response, and its body in pieces.
func Wire(response spec.MockResponse, method string) (http.Header, [][]byte) {
	headers := response.Headers.Clone()
	body := response.Body
	if headers.Get("Content-Encoding") == "gzip" {
		body = Gzip(body)
	} else {
		headers.Del("Content-Encoding")
	}
	if response.Status == http.StatusNoContent || response.Status == http.StatusNotModified {
		body = nil
	}
	headers.Del("Transfer-Encoding")
	headers.Del("Connection")
	if response.Pieces != nil && body != nil && method != http.MethodHead && headers.Get("Content-Encoding") == "" {
		headers.Del("Content-Length")
		headers.Set("Transfer-Encoding", "chunked")
		return headers, response.Pieces
	}
	if method != http.MethodHead || headers.Get("Content-Length") == "" {
		headers.Set("Content-Length", strconv.Itoa(len(body)))
	}
	if method == http.MethodHead || len(body) == 0 {
		return headers, [][]byte{}
	}
	return headers, [][]byte{body}
}

// Gzip compresses a body.
func Gzip(body []byte) []byte {
	var packed bytes.Buffer
	writer := gzip.NewWriter(&packed)
	_, _ = writer.Write(body) // Writing to memory cannot fail.
	_ = writer.Close()
	return packed.Bytes()
}

// Gunzip opens one layer only, so a file that unpacks to itself ends.
func Gunzip(body []byte) (inner []byte, isPacked bool) {
	const limit = 256 << 20
	reader, err := gzip.NewReader(bytes.NewReader(body))
	if err != nil {
		return nil, false
	}
	inner, _ = io.ReadAll(io.LimitReader(reader, limit))
	return inner, !bytes.HasPrefix(inner, body[:2])
}
