// Package recording turns a call's HTTP exchanges into mocks that match exactly and hold no secret, and writes those.
package recording

import (
	"bytes"
	"cmp"
	"errors"
	"fmt"
	"net/http"
	"slices"
	"strconv"
	"strings"

	"toolkit/internal/data/jsondata"
	"toolkit/internal/data/secrets"
	"toolkit/internal/exec"
	"toolkit/internal/exec/mockhttp"
	"toolkit/spec"
)

// MaxBody is the size of the largest body that is recorded.
const MaxBody = 8 << 20

var errTooLarge = fmt.Errorf("its body is larger than the limit of %d MB", MaxBody>>20)

// Exchange is a request and its answer, as they really were.
type Exchange struct {
	Request mockhttp.Request
	// Status is 0 if no answer came.
	Status  int
	Headers http.Header
	// Pieces make up the answer's body.
	Pieces [][]byte
	// TooLarge is set if either body is past MaxBody, and has been left out.
	TooLarge bool
	// Lane is the thread or task that sent it. InTool is set if the tool's own function waited for it there.
	Lane   string
	InTool bool
	// Started and Ended are readings of one clock.
	Started, Ended int64
	// Concurrent is set by InOrder.
	Concurrent bool
}

// InOrder sorts exchanges by their start, and marks those that another run could make in another order: those that
// overlap, and those in a run that several threads or tasks made on the tool's behalf.
func InOrder(unsorted []*Exchange) (exchanges []Exchange) {
	for _, e := range unsorted {
		exchanges = append(exchanges, *e)
	}
	slices.SortStableFunc(exchanges, func(a, b Exchange) int { return cmp.Compare(a.Started, b.Started) })
	// latest is the exchange that ends last so far, and run is where those outside the tool's own function begin.
	latest, run, isMixed := 0, 0, false
	for i := range exchanges {
		e := &exchanges[i]
		if e.Lane != exchanges[latest].Lane && e.Started < exchanges[latest].Ended {
			e.Concurrent, exchanges[latest].Concurrent = true, true
		}
		if e.Ended > exchanges[latest].Ended {
			latest = i
		}
		if e.InTool {
			run, isMixed = i+1, false
			continue
		}
		isMixed = isMixed || e.Lane != exchanges[run].Lane
		for ; isMixed && run < i; run++ {
			exchanges[run].Concurrent = true
		}
		e.Concurrent = e.Concurrent || isMixed
	}
	return exchanges
}

// Learn shows the gate all of an exchange.
func Learn(gate *secrets.Gate, e Exchange) {
	gate.LearnURL(e.Request.URL)
	gate.LearnHeaders(e.Request.Headers)
	request := e.Request.Unpacked()
	if form := request.Form(); form != nil {
		gate.LearnValue("", mockhttp.WithValues(nil, "form", form).Get("form"))
	}
	if files, isMultipart := request.Files(); isMultipart {
		for _, content := range files {
			gate.LearnText(textIn(content))
		}
	} else {
		gate.LearnText(textIn(request.Body))
	}
	gate.LearnHeaders(e.Headers)
	gate.LearnText(textIn(Body(e)))
}

// Body gives the text of an exchange's answer, or nothing if that cannot be unpacked.
func Body(e Exchange) []byte {
	body, _ := decompress(e)
	return readable(body)
}

// Notes say what was replaced in the mocks and the other texts that are stored, what is free, and what looks personal.
func Notes(rehearsed exec.Rehearsal, replaced, texts []string) (notes []string) {
	mocks := rehearsed.Mocks
	for _, mock := range mocks {
		texts = append(texts, string(jsondata.Encode(mockhttp.Fields(mock.Request).Get("query"))),
			mock.Request.Form.Encode(), string(mock.Request.JSON), string(mock.Response.Body))
	}
	var personal []string
	for _, text := range texts {
		personal = append(personal, secrets.PersonalFields(text)...)
	}
	list := func(items []string) string {
		const most = 12
		items = slices.Compact(slices.Sorted(slices.Values(items)))
		if len(items) > most {
			items = append(items[:most], fmt.Sprintf("and %d more", len(items)-most))
		}
		return strings.Join(items, ", ")
	}
	if len(replaced) > 0 {
		notes = append(notes, "replaced with mock values: "+list(replaced))
	}
	if free := freeFields(mocks); len(free) > 0 {
		notes = append(notes, "left free, since it varies between runs: "+list(free))
	}
	if len(rehearsed.Adopted) > 0 && mocks != nil {
		notes = append(notes, "saved as mock mode sends it, which differs from the live call: "+list(rehearsed.Adopted))
	}
	if len(personal) > 0 {
		notes = append(notes, "kept, and looks personal: "+list(personal)+
			"; to replace a field, name it under record.redact in toolkit.yaml and record again")
	}
	return notes
}

// Make gives a mock for each exchange, with mock values in place of real ones. The notes tell of any that cannot be
// recorded, and isWhole is false if there is one.
func Make(exchanges []Exchange, swaps secrets.Swaps) (mocks []spec.Mock, notes []string, isWhole bool) {
	isWhole = true
	var stored strings.Builder
	for _, e := range exchanges {
		if e.Status == 0 {
			continue
		}
		mock, err := mockOf(e, swaps)
		if err != nil {
			isWhole = false
			notes = append(notes, fmt.Sprintf("%s %s was not recorded: %v", e.Request.Method,
				swaps.Text(mockhttp.Address(e.Request.URL)), err))
			continue
		}
		mocks = append(mocks, mock)
		stored.WriteString(Text(mock))
	}
	if key := shortSecretIn(stored.String(), swaps); key != "" {
		notes = append(notes, "the value of "+key+
			" is too short to be told from other text, and the recording has that text; check it before you commit it")
	}
	return mocks, notes, isWhole
}

func mockOf(e Exchange, swaps secrets.Swaps) (mock spec.Mock, err error) {
	if e.TooLarge {
		return mock, errTooLarge
	}
	if e.isCutOff() {
		return mock, errors.New("its answer was cut off")
	}
	request, err := Scrub(e.Request, swaps)
	if err != nil {
		return mock, err
	}
	if mock.Request, err = exactly(request); err != nil {
		return mock, fmt.Errorf("it cannot be written as a mock: %w", err)
	}
	mock.Concurrent = e.Concurrent
	mock.Response, err = scrubResponse(e, swaps)
	return mock, err
}

// isCutOff holds for an answer that is shorter than it said. A tool may stop reading one that is past the limit.
func (e Exchange) isCutOff() bool {
	promised, _ := strconv.Atoi(e.Headers.Get("Content-Length"))
	hasBody := e.Request.Method != http.MethodHead && e.Status != http.StatusNotModified &&
		e.Status != http.StatusNoContent
	return hasBody && promised <= MaxBody && len(bytes.Join(e.Pieces, nil)) < promised &&
		e.Headers.Get("Content-Encoding") == ""
}

// exactly gives what a replay will read of a request. JSON that YAML cannot hold, as with a repeated key, is text.
func exactly(request mockhttp.Request) (spec.MockRequest, error) {
	fields := mockhttp.Describe(request)
	read, err := readRequest(fields)
	if _, isJSON := fields.Lookup("json"); isJSON && (err != nil || !mockhttp.Fits(read, request)) {
		read, err = readRequest(fields.Without("json").With("body", string(request.Unpacked().Body)))
	}
	// A JSON-RPC id is a counter, which only seems fixed while each call starts a new process.
	if isRPC := bytes.Contains(read.JSON, []byte(`"jsonrpc":`)); isRPC && bytes.HasPrefix(read.JSON, []byte("{")) {
		if _, hasID := fields.Get("json").(spec.Object).Lookup("id"); hasID {
			read.Free = map[string][]string{"json.id": nil}
		}
	}
	return read, err
}

// Text gives all that a mock would store, to be searched.
func Text(mock spec.Mock) string {
	return fmt.Sprintf("%s\n%s\n%s\n", jsondata.Encode(mockhttp.Fields(mock.Request)), mock.Response.Headers,
		mock.Response.Body)
}
