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
	"toolkit/internal/exec/mockhttp"
	"toolkit/internal/exec/recording"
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

// maxKeptBodies bounds the memory that one call's exchanges take.
const maxKeptBodies = 256 << 20

// noteExchange completes the traffic with what the event says. It returns the exchange that is kept for the gate.
func (c *call) noteExchange(e *worker.Event, request mockhttp.Request, traffic exec.Traffic) *recording.Exchange {
	traffic.Method, traffic.Host, traffic.AtStartUp = e.Method, request.URL.Host, c.isStarting
	traffic.Path, traffic.Query = c.config.swaps.Text(request.URL.Path), c.config.mask.Text(request.URL.RawQuery)
	if len(e.Body) <= maxKeptBody {
		traffic.Body = c.config.mask.Text(string(e.Body))
	}
	exchange := &recording.Exchange{
		Request: request, Status: e.Status, Headers: headersOf(e.ResponseHeaders),
		Lane: e.Origin.Lane, InTool: e.Origin.InTool, Started: e.Origin.Started, Ended: e.Ended,
	}
	c.keptSize += len(e.Body)
	if exchange.TooLarge = max(e.Size, len(e.Body)) > recording.MaxBody || c.keptSize > maxKeptBodies; exchange.TooLarge {
		exchange.Request = request.WithoutBody()
	}
	shown := Exchange{Method: e.Method, URL: e.URL, Status: e.Status, Mocked: e.Type != "exchange"}
	if c.keepsExchanges {
		c.exchanges, shown.Body = append(c.exchanges, exchange), string(exchange.Request.Unpacked().Body)
	}
	c.result.HTTP = append(c.result.HTTP, shown)
	c.result.Evidence.Exchanges = append(c.result.Evidence.Exchanges, traffic)
	return exchange
}

// observe takes a request that went out for real.
func (c *call) observe(e *worker.Event) {
	request := httpRequest(e)
	if c.unfinished == nil {
		c.unfinished = map[string]*recording.Exchange{}
	}
	c.unfinished[e.Number] = c.noteExchange(e, request, exec.Traffic{})
	c.httpPorts = append(c.httpPorts, portOf(request.URL))
}

// observePiece takes a part of a real answer, which an earlier step may have asked for.
func (c *call) observePiece(e *worker.Event) {
	c.keptSize += len(e.Body)
	for _, step := range c.calls {
		if exchange := step.unfinished[e.Number]; exchange != nil {
			exchange.TooLarge = exchange.TooLarge || e.Size > recording.MaxBody || c.keptSize > maxKeptBodies
			if !exchange.TooLarge {
				exchange.Pieces = append(exchange.Pieces, e.Body)
			}
		}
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
func (c *call) hasMockFor(address string) bool { return hasMockAt(c.everyMock(), address) }

func hasMockAt(mocks []spec.Mock, address string) bool {
	return slices.ContainsFunc(mocks, func(mock spec.Mock) bool {
		target := mock.Request.URL
		return target == nil || target.Host == "" || address == canonicalHost(target.Hostname())+":"+portOf(target)
	})
}

func canonicalHost(host string) string {
	if host == "127.0.0.1" || host == "::1" {
		return "localhost"
	}
	return strings.ToLower(host)
}

func portOf(address *url.URL) string {
	return cmp.Or(address.Port(), map[string]string{"http": "80", "https": "443"}[address.Scheme])
}

func (c *call) answerRequest(e *worker.Event) worker.HTTPAnswer {
	request, reply := httpRequest(e), worker.HTTPAnswer{}
	var traffic exec.Traffic
	drill := c.request.Drill
	isDue := drill != nil && drill.Fault != nil && !drill.Fault.Refused && !drill.Fault.Sockets &&
		!c.isStarting && len(c.result.Evidence.ToolExchanges()) >= drill.Spared
	switch {
	case isDue && drill.Fault.Timeout:
		reply.Fault = "timeout"
	case isDue:
		traffic.Response = &drill.Fault.Response
	default:
		traffic = c.answerFromMocks(request)
		if traffic.Response == nil {
			traffic.Response = c.drillResponse(request)
		}
		if traffic.Response == nil {
			c.miss(request, e.URL)
		}
	}
	exchange := c.noteExchange(e, request, traffic)
	if response := traffic.Response; response != nil {
		var headers http.Header
		headers, reply.Pieces = mockhttp.Wire(*response, e.Method)
		reply.Status, reply.Reason = response.Status, http.StatusText(response.Status)
		for _, name := range slices.Sorted(maps.Keys(headers)) {
			for _, value := range headers[name] {
				reply.Headers = append(reply.Headers, [2]string{name, value})
			}
		}
		exchange.Status, exchange.Headers, exchange.Pieces = reply.Status, headers, reply.Pieces
		c.result.HTTP[len(c.result.HTTP)-1].Status = reply.Status
	}
	return reply
}

// answerFromMocks gives traffic with no Response if no mock matches.
func (c *call) answerFromMocks(request mockhttp.Request) exec.Traffic {
	mock, isRecorded := c.findMock(request)
	hasPlaceholders := false
	if mock == nil {
		if request, hasPlaceholders = c.withPlaceholders(request); hasPlaceholders {
			mock, isRecorded = c.findMock(request)
		}
	}
	if mock == nil && c.rehearsal != nil {
		recording.Loosen(c.sequence, request, c.rehearsal.config)
		mock, isRecorded = c.findMock(request)
	}
	if mock == nil {
		return exec.Traffic{}
	}
	if c.rehearsal != nil {
		c.rehearsal.sent[mock] = request
	}
	response := c.echo.Answer(mock.Request, request, c.replay.Next(mock))
	if hasPlaceholders {
		response = c.argumentSwaps.withArguments(response)
	}
	if hasPlaceholders && !c.request.Test {
		c.note("the answer was recorded with a placeholder for " + strings.Join(exec.KeysOf(c.argumentSwaps.outward), ", ") +
			", so any value gets it")
	}
	return exec.Traffic{Response: &response, Mock: spec.Location{File: mock.File, Line: mock.Line}, Recorded: isRecorded}
}

func (c *call) miss(request mockhttp.Request, address string) {
	local := localPart(net.JoinHostPort(request.URL.Hostname(), portOf(request.URL)))
	switch {
	case !c.couldCount(local):
	case c.sequence != nil:
		c.interfere(interference{failure: c.outOfSequence(request, address), local: local})
	default:
		c.interfere(interference{failure: c.mockMiss(request, address), local: local})
	}
}

// drillResponse stands in for a mock in a drill, whose changed arguments and config make requests that nobody wrote a
// mock for.
func (c *call) drillResponse(request mockhttp.Request) *spec.MockResponse {
	if c.request.Drill == nil || c.isStarting || c.rehearsal != nil {
		return nil
	}
	if position := len(c.result.Evidence.ToolExchanges()); position < len(c.request.Drill.Usual) {
		usual := c.request.Drill.Usual[position]
		if usual.Response != nil && usual.Method == request.Method && usual.Host == request.URL.Host {
			return usual.Response
		}
	}
	if mock := mockhttp.StandIn(c.everyMock(), request); mock != nil {
		return new(c.replay.Next(mock))
	}
	return nil
}
