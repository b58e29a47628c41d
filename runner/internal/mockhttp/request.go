package mockhttp

import (
	"bytes"
	"errors"
	"io"
	"mime"
	"mime/multipart"
	"net/http"
	"net/url"

	"toolkit/internal/data/jsondata"
)

// Request is what a tool sent.
type Request struct {
	Method  string
	URL     *url.URL
	Headers http.Header
	Body    []byte
}

// parsedRequest is a request that has been parsed once, to be compared with many mocks.
type parsedRequest struct {
	Request
	address     string
	query, form url.Values
	json        any
	isJSON      bool
}

func (r Request) parse() parsedRequest {
	parsed := parsedRequest{Request: r, address: Address(r.URL), query: r.URL.Query(), form: r.Form()}
	parsed.json, parsed.isJSON = jsondata.Decode(r.Body)
	return parsed
}

// Form returns the fields of a URL-encoded or multipart body, or nil for any other. A file's value is its name.
func (r Request) Form() url.Values {
	kind, parameters, _ := mime.ParseMediaType(r.Headers.Get("Content-Type"))
	if kind == "multipart/form-data" {
		return multipartFields(multipart.NewReader(bytes.NewReader(r.Body), parameters["boundary"]))
	}
	fields, err := url.ParseQuery(string(r.Body))
	if err != nil || kind != "application/x-www-form-urlencoded" || !bytes.Contains(r.Body, []byte("=")) {
		return nil
	}
	return fields
}

func multipartFields(parts *multipart.Reader) url.Values {
	fields := url.Values{}
	for {
		part, err := parts.NextPart()
		if errors.Is(err, io.EOF) {
			return fields
		}
		if err != nil {
			return nil
		}
		value := []byte(part.FileName())
		if len(value) == 0 {
			value, _ = io.ReadAll(part) // A broken part fails the next step.
		}
		fields.Add(part.FormName(), string(value))
	}
}
