package runner

import (
	"cmp"
	"maps"
	"net"
	"net/http"
	"net/url"
	"slices"
	"strings"

	"toolkit/internal/exec"
	"toolkit/runner/internal/mockhttp"
	"toolkit/runner/internal/recording"
	"toolkit/runner/internal/worker"
	"toolkit/spec"
)

// maxKeptBody leaves uploads out of the evidence.
const maxKeptBody = 64 << 10

func headersOf(pairs [][2]string) http.Header {
	headers := http.Header{}
	for _, pair := range pairs {
		headers.Add(pair[0], pair[1])
	}
	return headers
}

func httpRequest(e *worker.Event) mockhttp.Request {
	request := mockhttp.Request{Method: e.Method, URL: &url.URL{Path: e.URL}, Headers: headersOf(e.Headers), Body: e.Body}
	if parsed, err := url.Parse(e.URL); err == nil {
		request.URL = parsed
	}
	return request
}

func (c *call) noteExchange(
	e *worker.Event, address *url.URL, status int, mocked bool, response *spec.MockResponse, mock spec.Location,
) {
	exchange := exec.Traffic{
		Method: e.Method, Host: address.Host, Path: c.config.swaps.Text(address.Path), Response: response, Mock: mock,
		Query: c.config.mask.Text(address.RawQuery), AtStartUp: c.isStarting,
	}
	if len(e.Body) <= maxKeptBody {
		exchange.Body = c.config.mask.Text(string(e.Body))
	}
	c.result.HTTP = append(c.result.HTTP, Exchange{Method: e.Method, URL: e.URL, Status: status, Mocked: mocked})
	c.result.Evidence.Exchanges = append(c.result.Evidence.Exchanges, exchange)
}

// observe takes a request that went out for real.
func (c *call) observe(e *worker.Event) {
	request := httpRequest(e)
	c.noteExchange(e, request.URL, e.Status, false, nil, spec.Location{})
	c.httpPorts = append(c.httpPorts, portOf(request.URL))
	if c.recorder != nil {
		c.recorder.Add(recording.Exchange{
			Request: request, Status: e.Status, Headers: headersOf(e.ResponseHeaders), Body: e.Response, Size: e.Size,
		})
	}
}

// answerConnection says whether a drill takes over a connection that is being opened.
func (c *call) answerConnection() worker.HTTPAnswer {
	drill := c.request.Drill
	if c.isStarting {
		return worker.HTTPAnswer{}
	}
	c.connections++
	if drill.Fault == nil || drill.Fault.Sockets || c.connections <= drill.Spared {
		return worker.HTTPAnswer{}
	}
	c.result.Evidence.Faulted = true
	if drill.Fault.Refused {
		return worker.HTTPAnswer{Fault: "refused"}
	}
	return worker.HTTPAnswer{Fault: "mock"}
}

// hasMockFor reports whether a mock may answer at an address on this machine, given as HOST:PORT.
func (c *call) hasMockFor(address string) bool {
	return slices.ContainsFunc(c.mocks, func(mock spec.Mock) bool {
		target := mock.Request.URL
		if target == nil || target.Host == "" {
			return true
		}
		host := strings.ToLower(target.Hostname())
		if host == "127.0.0.1" || host == "::1" {
			host = "localhost"
		}
		return address == host+":"+portOf(target)
	})
}

func portOf(address *url.URL) string {
	return cmp.Or(address.Port(), map[string]string{"http": "80", "https": "443"}[address.Scheme])
}

func (c *call) answerRequest(e *worker.Event) worker.HTTPAnswer {
	request, reply := httpRequest(e), worker.HTTPAnswer{}
	var response *spec.MockResponse
	var place spec.Location
	drill := c.request.Drill
	isDue := drill != nil && drill.Fault != nil && !drill.Fault.Refused && !drill.Fault.Sockets &&
		!c.isStarting && len(c.result.Evidence.ToolExchanges()) >= drill.Spared
	if isDue && drill.Fault.Timeout {
		reply.Fault = "timeout"
	} else if isDue {
		response = &drill.Fault.Response
	} else if mock := mockhttp.Match(c.mocks, request); mock != nil {
		response, place = new(c.replay.Next(mock)), spec.Location{File: mock.File, Line: mock.Line}
	} else if response = c.drillResponse(request); response == nil {
		if local := localPart(net.JoinHostPort(request.URL.Hostname(), portOf(request.URL))); c.couldCount(local) {
			c.interfere(interference{failure: c.mockMiss(request, e.URL), local: local})
		}
	}
	if response != nil {
		var headers http.Header
		headers, reply.Body = mockhttp.Wire(*response, e.Method)
		reply.Status, reply.Reason = response.Status, http.StatusText(response.Status)
		for _, name := range slices.Sorted(maps.Keys(headers)) {
			for _, value := range headers[name] {
				reply.Headers = append(reply.Headers, [2]string{name, value})
			}
		}
	}
	c.noteExchange(e, request.URL, reply.Status, true, response, place)
	return reply
}

// drillResponse stands in for a mock in a drill, whose changed arguments and config make requests that nobody wrote a
// mock for.
func (c *call) drillResponse(request mockhttp.Request) *spec.MockResponse {
	if c.request.Drill == nil || c.isStarting {
		return nil
	}
	if position := len(c.result.Evidence.ToolExchanges()); position < len(c.request.Drill.Usual) {
		usual := c.request.Drill.Usual[position]
		if usual.Response != nil && usual.Method == request.Method && usual.Host == request.URL.Host {
			return usual.Response
		}
	}
	if mock := mockhttp.StandIn(c.mocks, request); mock != nil {
		return new(c.replay.Next(mock))
	}
	return nil
}
