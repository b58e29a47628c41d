package mcpclient

import (
	"bufio"
	"context"
	"maps"
	"net/http"
	"net/url"
	"sync"

	"github.com/modelcontextprotocol/go-sdk/mcp"
)

// httpLink is the way to a server at a URL. It remembers what went wrong, which the SDK's errors do not keep.
type httpLink struct {
	target   Target
	received *transcript
	log      *callLog
	// isStreamable is false for the older transport, SSE.
	isStreamable bool
	// ctx is the session's, and ends an SSE stream.
	ctx  context.Context
	stop context.CancelFunc
	// wanted is closed when the server's own stream is to be opened, and answered when it has been, or cannot be.
	wanted, answered chan struct{}
	answerOnce       sync.Once

	mutex sync.Mutex
	// failure is why the last request got no response. Otherwise status and contentType are that response's.
	failure             error
	status, contentType string
	code                int
	// tooLong is set once a message has been refused for its size.
	tooLong error
	// retry is the last such field of any event.
	retry             string
	failedResumptions int
	// mayListen is set if the revision and transport have a stream of the server's own, and listening once that is open.
	mayListen, listening bool
}

func newHTTPLink(target Target, received *transcript, log *callLog) *httpLink {
	w := &httpLink{target: target, received: received, log: log}
	w.wanted, w.answered = make(chan struct{}), make(chan struct{})
	w.ctx, w.stop = context.WithCancel(context.WithValue(context.Background(), sessionKey{}, true))
	return w
}

func (w *httpLink) transport(sse bool) mcp.Transport {
	client := &http.Client{Transport: w}
	if sse {
		return openEnded{&mcp.SSEClientTransport{Endpoint: w.target.URL, HTTPClient: client, MaxEventSize: maxMessage}, w}
	}
	w.isStreamable = true
	return openEnded{&mcp.StreamableClientTransport{
		Endpoint: w.target.URL, HTTPClient: client, MaxRetries: maxResumptions, MaxEventSize: maxMessage,
	}, w}
}

// openEnded keeps the session's stream open beyond the time that is allowed for opening it.
type openEnded struct {
	mcp.Transport
	link *httpLink
}

func (l openEnded) Connect(ctx context.Context) (mcp.Connection, error) {
	defer context.AfterFunc(ctx, l.link.stop)()
	return l.Transport.Connect(l.link.ctx)
}

func (w *httpLink) RoundTrip(request *http.Request) (*http.Response, error) {
	switch opensStream := w.isStreamable && request.Method == http.MethodGet; {
	case request.Method == http.MethodDelete:
		return w.send(request)
	case opensStream && request.Context().Value(sessionKey{}) != nil:
		return w.listen(request), nil
	case opensStream && request.Header.Get("Last-Event-ID") != "":
		return w.resume(request)
	}
	response, err := w.send(request)
	w.remember(response, err)
	if err == nil {
		response.Body = w.checked(response)
	}
	return response, err
}

func (w *httpLink) send(request *http.Request) (*http.Response, error) {
	// A redirect to another host must not get the credentials.
	if own, _ := url.Parse(w.target.URL); own.Host == request.URL.Host {
		request = request.Clone(request.Context())
		maps.Copy(request.Header, w.target.Headers)
	}
	return http.DefaultTransport.RoundTrip(request)
}

func (w *httpLink) checked(response *http.Response) *checkedBody {
	return &checkedBody{
		Closer: response.Body, in: bufio.NewReaderSize(response.Body, 64<<10), link: w,
		isStream: isStream(response) || response.Request.Method == http.MethodGet,
	}
}

func (w *httpLink) remember(response *http.Response, err error) {
	w.mutex.Lock()
	defer w.mutex.Unlock()
	w.failure = err
	if err == nil {
		w.code, w.status, w.contentType = response.StatusCode, response.Status, response.Header.Get("Content-Type")
	}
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
