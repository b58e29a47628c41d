package recording

import (
	"encoding/json"
	"fmt"
	"maps"
	"net/http"
	"net/url"
	"os"
	"reflect"
	"slices"
	"strings"

	"toolkit/internal/base/words"
	"toolkit/internal/data/jsondata"
	"toolkit/internal/data/yamledit"
	"toolkit/internal/exec"
	"toolkit/internal/exec/mockhttp"
	"toolkit/spec"
)

// Store saves the exchanges of a call that has no case into a toolkit's mocks folder.
type Store struct {
	Root string
	// File is where new mocks go.
	File string
	// Secrets are the mock values of the secret keys, which a written mock need not state.
	Secrets []string
	// Failed is set if the call failed, and CutShort if it did not come to its end.
	Failed, CutShort bool
}

// Save places each mock so that a replay finds it first, and returns notes on what it did.
func (s Store) Save(exchanges []spec.Mock) (notes []string, err error) {
	files, err := yamledit.OpenFolder(s.Root)
	if err != nil {
		return nil, err
	}
	defer files.Close()
	stored, err := spec.ReadMocks(os.DirFS(s.Root))
	if err != nil {
		return nil, err
	}
	KeepFree(stored, exchanges)
	outcomes, replaced := map[string][]string{}, map[int]bool{}
	for _, mock := range byRequest(exchanges) {
		at := slices.IndexFunc(stored,
			func(old spec.Mock) bool { return mockhttp.Fits(old.Request, mockhttp.AsRequest(mock.Request)) })
		file, outcome := s.File, "added"
		if at >= 0 && s.spoils(stored[at], mock) {
			notes = append(notes, fmt.Sprintf("%s %s got %d in a call that went wrong, so %s:%d keeps its answer; "+
				"delete that mock to record this one", mock.Request.Method, mock.Request.URL, mock.Response.Status,
				stored[at].File, stored[at].Line))
			continue
		} else if at >= 0 {
			file = stored[at].File
		}
		list, err := files.List(file)
		if err != nil {
			return nil, err
		}
		index := at - slices.IndexFunc(stored, func(old spec.Mock) bool { return old.File == file })
		if at >= 0 && !replaced[at] && StandsFor(stored[at].Request, mock.Request, s.Secrets) {
			outcome, replaced[at] = s.replace(list, index, stored[at], mock), true
			if before, now := stored[at].Response.Status, mock.Response.Status; before != now {
				notes = append(notes, fmt.Sprintf("the mock for %s %s had status %d, and now has %d",
					mock.Request.Method, mock.Request.URL, before, now))
			}
		}
		if entry := item(withoutRepeats(mock), exactRequest(mock.Request)); outcome == "added" && at >= 0 {
			list.Insert(index, entry)
		} else if outcome == "added" {
			list.Append(entry)
		}
		outcomes[file] = append(outcomes[file], outcome)
	}
	if err := files.Save(); err != nil {
		return nil, fmt.Errorf("the recording was not saved: %w", err)
	}
	return append(notes, summary(outcomes)...), nil
}

// byRequest makes one mock of the exchanges that are the same request, with their answers in turn.
func byRequest(exchanges []spec.Mock) (mocks []spec.Mock) {
	for _, e := range exchanges {
		e.Concurrent = false
		request := mockhttp.AsRequest(e.Request)
		at := slices.IndexFunc(mocks, func(mock spec.Mock) bool { return mockhttp.Fits(mock.Request, request) })
		if at < 0 {
			mocks = append(mocks, e)
			continue
		}
		// Every answer must echo the ids of the one request that is kept.
		answer := new(mockhttp.Echo).Answer(e.Request, mockhttp.AsRequest(mocks[at].Request), e.Response)
		mocks[at].Later = append(mocks[at].Later, answer)
	}
	return mocks
}

// withoutRepeats drops the repeats at the end of a mock's answers, since a replay repeats the last one.
func withoutRepeats(mock spec.Mock) spec.Mock {
	answers := answersOf(mock)
	for len(answers) > 1 && reflect.DeepEqual(answers[len(answers)-1], answers[len(answers)-2]) {
		answers = answers[:len(answers)-1]
	}
	mock.Later = answers[1:]
	return mock
}

func exactRequest(request spec.MockRequest) yamledit.Expanded {
	return yamledit.Expanded(spec.Object(writtenRequest(request)).With("exact", true))
}

// spoils reports whether a new mock would put what came of a failure in the place of another answer. A mock for
// many requests is not one that was recorded, so an error that is a request's own may go ahead of it.
func (s Store) spoils(old, mock spec.Mock) bool {
	last := func(mock spec.Mock) spec.MockResponse { return answersOf(mock)[len(mock.Later)] }
	before, now := last(old), last(mock)
	isGood := before.Status < http.StatusBadRequest
	switch {
	case now.Status >= http.StatusBadRequest:
		isAboutRequest := now.Status == http.StatusNotFound && !StandsFor(old.Request, mock.Request, s.Secrets)
		return now.Status != before.Status && !isAboutRequest
	// A call that was cut short may have got half of an answer. Only JSON shows that it is whole.
	case isGood && s.Failed && (!s.CutShort || !json.Valid(now.Body)),
		isGood && exec.IsErrorBody(now.Body) && !exec.IsErrorBody(before.Body):
		return string(now.Body) != string(before.Body)
	}
	return false
}

// replace gives "added" for a mock that cannot be changed alone. The new one then goes before it.
func (s Store) replace(list *yamledit.List, index int, old, mock spec.Mock) (outcome string) {
	if s.CutShort && len(old.Later) > len(mock.Later) {
		mock.Later = append(mock.Later, old.Later[len(mock.Later):]...) // The call had not reached these.
	}
	mock = withoutRepeats(mock)
	key, value := responses(mock)
	hasNewAnswers := !reflect.DeepEqual(answersOf(mock), answersOf(old))
	hasNewRequest := old.Request.Exact && !reflect.DeepEqual(writtenRequest(old.Request), writtenRequest(mock.Request))
	switch {
	case old.BaseURL != mock.BaseURL && mock.BaseURL != "":
		return "added"
	case !hasNewAnswers && !hasNewRequest:
		return "unchanged"
	case hasNewAnswers && list.Set(index, []any{"response"}, key, value) != nil &&
		list.Set(index, []any{"responses"}, key, value) != nil,
		hasNewRequest && list.Set(index, []any{"request"}, "request", exactRequest(mock.Request)) != nil:
		return "added"
	}
	return "replaced"
}

// StandsFor reports whether a mock that matches a recorded request is for that request alone. It is not if it leaves
// out anything but secrets, free fields and the types of content, since it then answers other requests too.
func StandsFor(old, recorded spec.MockRequest, secrets []string) bool {
	statesAll := func(group string, old, stated map[string][]string) bool {
		for name, values := range stated {
			_, isFree := recorded.Free[mockhttp.Within(group, name)]
			isType := group == "headers" && (name == "Accept" || name == "Content-Type")
			if !url.Values(old).Has(name) && !isFree && !isType && !slices.Contains(secrets, strings.Join(values, "")) {
				return false
			}
		}
		return true
	}
	oldJSON, _ := jsondata.Decode(old.JSON)
	newJSON, _ := jsondata.Decode(recorded.JSON)
	sameAddress := old.URL != nil && mockhttp.Address(old.URL) == mockhttp.Address(recorded.URL)
	return old.Exact || sameAddress && (old.Method != "" || recorded.Method == http.MethodGet) &&
		statesAll("query", old.Query, recorded.Query) && statesAll("form", old.Form, recorded.Form) &&
		statesAll("headers", old.Headers, recorded.Headers) && statesAll("sha256", old.SHA256, recorded.SHA256) &&
		jsondata.Equal(oldJSON, newJSON) && reflect.DeepEqual(old.Body, recorded.Body)
}

func summary(outcomes map[string][]string) (notes []string) {
	for _, file := range slices.Sorted(maps.Keys(outcomes)) {
		var parts []string
		for _, outcome := range []string{"added", "replaced", "unchanged"} {
			others := slices.DeleteFunc(slices.Clone(outcomes[file]), func(other string) bool { return other == outcome })
			if n := len(outcomes[file]) - len(others); n > 0 {
				parts = append(parts, words.Count(n, "mock")+" "+outcome)
			}
		}
		notes = append(notes, "recorded in "+file+": "+strings.Join(parts, ", "))
	}
	return notes
}
