package mcpclient

import (
	"bufio"
	"context"
	"io"
	"maps"
	"net/http"
	"net/url"
	"strings"
	"sync"

	"github.com/modelcontextprotocol/go-sdk/mcp"
)

// httpLink is the way to a server at a URL. It remembers what went wrong, which the SDK's errors do not keep.
type httpLink struct {
	target   Target
	received *transcript
	// ctx ends every request, and with them an SSE stream.
	ctx  context.Context
	stop context.CancelFunc

	mutex sync.Mutex
	// failure is why the last request got no response. Otherwise status and contentType are that response's.
	failure             error
	status, contentType string
	code                int
	// tooLong is set once a message has been refused for its size.
	tooLong error
}

func newHTTPLink(target Target, received *transcript) *httpLink {
	w := &httpLink{target: target, received: received}
	w.ctx, w.stop = context.WithCancel(context.Background())
	return w
}

func (w *httpLink) transport(sse bool) mcp.Transport {
	client := &http.Client{Transport: w}
	if sse {
		return openEndedSSE{&mcp.SSEClientTransport{Endpoint: w.target.URL, HTTPClient: client, MaxEventSize: maxMessage}, w}
	}
	return &mcp.StreamableClientTransport{
		Endpoint: w.target.URL, HTTPClient: client, DisableStandaloneSSE: true, MaxRetries: -1, MaxEventSize: maxMessage,
	}
}

// openEndedSSE keeps an SSE stream open beyond the time that is allowed for opening it.
type openEndedSSE struct {
	mcp.Transport
	link *httpLink
}

func (l openEndedSSE) Connect(ctx context.Context) (mcp.Connection, error) {
	defer context.AfterFunc(ctx, l.link.stop)()
	return l.Transport.Connect(l.link.ctx)
}

func (w *httpLink) RoundTrip(request *http.Request) (*http.Response, error) {
	// A redirect to another host must not get the credentials.
	if own, _ := url.Parse(w.target.URL); own.Host == request.URL.Host {
		request = request.Clone(request.Context())
		maps.Copy(request.Header, w.target.Headers)
	}
	response, err := http.DefaultTransport.RoundTrip(request)
	w.mutex.Lock()
	defer w.mutex.Unlock()
	if request.Method == http.MethodDelete {
		return response, err
	}
	w.failure = err
	if err == nil {
		w.code, w.status, w.contentType = response.StatusCode, response.Status, response.Header.Get("Content-Type")
		body := &checkedBody{
			in: bufio.NewReaderSize(response.Body, 64<<10), onRefusal: w.noteTooLong,
			isStream: strings.HasPrefix(strings.ToLower(w.contentType), "text/event-stream"),
		}
		response.Body = struct {
			io.Reader
			io.Closer
		}{io.TeeReader(body, w.received), response.Body}
	}
	return response, err
}

func (w *httpLink) last() (code int, status, contentType string, failure error) {
	w.mutex.Lock()
	defer w.mutex.Unlock()
	return w.code, w.status, w.contentType, w.failure
}

func (w *httpLink) noteTooLong(why error) {
	w.mutex.Lock()
	defer w.mutex.Unlock()
	w.tooLong = why
}

func (w *httpLink) refusal() error {
	w.mutex.Lock()
	defer w.mutex.Unlock()
	return w.tooLong
}
