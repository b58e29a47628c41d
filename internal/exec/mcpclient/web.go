package mcpclient

import (
	"context"
	"io"
	"maps"
	"net/http"
	"net/url"
	"sync"

	"github.com/modelcontextprotocol/go-sdk/mcp"
)

// web is the way to a server at a URL. It remembers what went wrong, which the SDK's errors do not keep.
type web struct {
	target Target
	heard  *transcript
	// ctx ends every request, and with them an SSE stream.
	ctx  context.Context
	stop context.CancelFunc

	mutex sync.Mutex
	// failure is why the last request got no response. Otherwise status and contentType are that response's.
	failure             error
	status, contentType string
	code                int
}

func newWeb(target Target, heard *transcript) *web {
	w := &web{target: target, heard: heard}
	w.ctx, w.stop = context.WithCancel(context.Background())
	return w
}

func (w *web) transport(sse bool) mcp.Transport {
	client := &http.Client{Transport: w}
	if sse {
		return lasting{&mcp.SSEClientTransport{Endpoint: w.target.URL, HTTPClient: client, MaxEventSize: maxMessage}, w}
	}
	return &mcp.StreamableClientTransport{
		Endpoint: w.target.URL, HTTPClient: client, DisableStandaloneSSE: true, MaxRetries: -1, MaxEventSize: maxMessage,
	}
}

// lasting keeps an SSE stream open beyond the time that is allowed for opening it.
type lasting struct {
	mcp.Transport
	web *web
}

func (l lasting) Connect(ctx context.Context) (mcp.Connection, error) {
	defer context.AfterFunc(ctx, l.web.stop)()
	return l.Transport.Connect(l.web.ctx)
}

func (w *web) RoundTrip(request *http.Request) (*http.Response, error) {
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
		response.Body = struct {
			io.Reader
			io.Closer
		}{io.TeeReader(response.Body, w.heard), response.Body}
	}
	return response, err
}

func (w *web) last() (code int, status, contentType string, failure error) {
	w.mutex.Lock()
	defer w.mutex.Unlock()
	return w.code, w.status, w.contentType, w.failure
}
