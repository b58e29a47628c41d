package mcpclient

import (
	"errors"
	"fmt"
	"io"
	"net/http"
	"slices"
	"strings"
	"time"
)

// The SDK resumes a broken event stream with a GET. This file makes up for where it gives up too soon or too late.

const (
	// maxResumptions is high, since a server may end its stream again and again while it works. The timeout bounds that.
	maxResumptions = 10_000
	// maxFailedResumptions in a row mean that the server has gone.
	maxFailedResumptions = 3
	// listenLimit is how long a call waits for the server's own stream. Some send no header until they have an event.
	listenLimit = time.Second
)

// sessionKey marks the context of what belongs to the session, and not to one of our requests.
type sessionKey struct{}

// resume asks for the rest of a request's stream. After an error the SDK tries again; after a bad status it gives up.
func (w *httpLink) resume(request *http.Request) (*http.Response, error) {
	if w.refusal() != nil {
		return standIn(request, http.StatusGone, http.NoBody), nil //nolint:nilerr // It would send the same again.
	}
	response, err := w.open(request)
	passing := []int{http.StatusBadGateway, http.StatusServiceUnavailable, http.StatusGatewayTimeout}
	if err == nil && (response.StatusCode != http.StatusOK || !isStream(response)) {
		_ = response.Body.Close()
		err = errors.New("asked for the rest of its answer, it said " + response.Status)
		if !slices.Contains(passing, response.StatusCode) {
			w.remember(nil, err)
			return standIn(request, http.StatusGone, http.NoBody), nil
		}
	}
	w.remember(response, err)
	if w.countFailures(err) >= maxFailedResumptions {
		return standIn(request, http.StatusGone, http.NoBody), nil
	} else if err != nil {
		return nil, err
	}
	response.Body = w.continued(request, response)
	return response, nil
}

// open follows redirects, which the SDK's own client does not get to see.
func (w *httpLink) open(request *http.Request) (*http.Response, error) {
	response, err := (&http.Client{Transport: sender{w}}).Do(request)
	return response, errors.Unwrap(err) // without the URL
}

type sender struct{ link *httpLink }

func (s sender) RoundTrip(request *http.Request) (*http.Response, error) { return s.link.send(request) }

// continued begins a stream with the id and the retry of the one before it, which the SDK would otherwise forget.
func (w *httpLink) continued(request *http.Request, response *http.Response) *checkedBody {
	w.mutex.Lock()
	defer w.mutex.Unlock()
	body := w.checked(response)
	body.unread = fmt.Appendf(nil, "id: %s\nretry: %s\n\n", request.Header.Get("Last-Event-ID"), w.retry)
	return body
}

// listen gives the stream on which a server may ask or log something. It is silent until startListening, and stays so
// where the server has none, since calls can do without it.
func (w *httpLink) listen(request *http.Request) *http.Response {
	w.mutex.Lock()
	defer w.mutex.Unlock()
	w.mayListen = true
	events, sink := io.Pipe()
	go func() {
		defer func() { _ = sink.Close() }()
		select {
		case <-w.wanted:
			w.copyOwnStream(sink, request)
		case <-request.Context().Done():
		}
	}()
	return standIn(request, http.StatusOK, events)
}

func (w *httpLink) copyOwnStream(sink io.Writer, request *http.Request) {
	response, err := w.open(request)
	if err == nil {
		defer func() { _ = response.Body.Close() }()
	}
	isOpen := err == nil && response.StatusCode == http.StatusOK && isStream(response)
	w.mutex.Lock()
	w.listening = isOpen
	w.mutex.Unlock()
	w.answerOnce.Do(func() { close(w.answered) })
	if !isOpen {
		<-request.Context().Done()
		return
	}
	_, _ = io.Copy(sink, w.continued(request, response))
}

// startListening is called at most once.
func (w *httpLink) startListening() {
	close(w.wanted)
	w.mutex.Lock()
	mayListen := w.mayListen
	w.mutex.Unlock()
	if mayListen {
		select {
		case <-w.answered:
		case <-time.After(listenLimit):
		}
	}
}

func (w *httpLink) isListening() bool {
	w.mutex.Lock()
	defer w.mutex.Unlock()
	return w.listening
}

func standIn(request *http.Request, code int, body io.ReadCloser) *http.Response {
	return &http.Response{
		Request: request, StatusCode: code, Header: http.Header{"Content-Type": {"text/event-stream"}}, Body: body,
	}
}

func isStream(response *http.Response) bool {
	return strings.HasPrefix(strings.ToLower(response.Header.Get("Content-Type")), "text/event-stream")
}

func (w *httpLink) countFailures(err error) int {
	w.mutex.Lock()
	defer w.mutex.Unlock()
	w.failedResumptions++
	if err == nil {
		w.failedResumptions = 0
	}
	return w.failedResumptions
}

func (w *httpLink) noteRetry(retry string) {
	w.mutex.Lock()
	defer w.mutex.Unlock()
	if retry != "" {
		w.retry = retry
	}
}
