package mockhttp

import (
	"bytes"
	"errors"
	"io"
	"mime"
	"mime/multipart"
	"net/textproto"
)

// part is one of a multipart form.
type part struct {
	name, fileName, contentType string
	content                     []byte
}

func (p part) isFile() bool { return p.fileName != "" || !IsText(p.content) }

func (r Request) boundary() string {
	kind, parameters, _ := mime.ParseMediaType(r.Headers.Get("Content-Type"))
	if kind != "multipart/form-data" {
		return ""
	}
	return parameters["boundary"]
}

// parts is false for a body that is not a whole multipart form.
func (r Request) parts() (parts []part, isMultipart bool) {
	reader := multipart.NewReader(bytes.NewReader(r.Body), r.boundary())
	for r.boundary() != "" {
		next, err := reader.NextPart()
		if err != nil {
			return parts, errors.Is(err, io.EOF) && parts != nil
		}
		content, _ := io.ReadAll(next) // A broken part fails the next step.
		parts = append(parts, part{next.FormName(), next.FileName(), next.Header.Get("Content-Type"), content})
	}
	return nil, false
}

// Files gives the contents of the files in a multipart form.
func (r Request) Files() (contents [][]byte, isMultipart bool) {
	parts, isMultipart := r.parts()
	for _, p := range parts {
		if p.isFile() {
			contents = append(contents, p.content)
		}
	}
	return contents, isMultipart
}

// RewriteParts gives a multipart form with its fields and files changed. A file's name is changed as a field's value.
func (r Request) RewriteParts(field func(name, value string) (string, string), file func([]byte) []byte) []byte {
	var body bytes.Buffer
	writer := multipart.NewWriter(&body)
	_ = writer.SetBoundary(r.boundary()) // It has been read with that one, and writing to memory cannot fail.
	parts, _ := r.parts()
	for _, p := range parts {
		if p.isFile() {
			content, _ := writer.CreatePart(textproto.MIMEHeader{
				"Content-Disposition": {multipart.FileContentDisposition(field(p.name, p.fileName))},
				"Content-Type":        {p.contentType},
			})
			_, _ = content.Write(file(p.content))
		} else {
			_ = writer.WriteField(field(p.name, string(p.content)))
		}
	}
	_ = writer.Close()
	return body.Bytes()
}
