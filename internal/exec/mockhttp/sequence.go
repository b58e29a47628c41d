package mockhttp

import (
	"cmp"
	"net/url"
	"strings"

	"toolkit/spec"
)

// Sequence answers from a case's recording: each exchange once, and in order.
type Sequence struct {
	Mocks []spec.Mock
	used  []bool
	// first is the position of the first exchange that is unused.
	first int
	// ids has what was sent in place of each generated id, which a later URL must repeat. It is nil if they are not
	// followed.
	ids map[string]string
}

// NewSequence starts at the first exchange. While the free fields are still being found, ids cannot be followed.
func NewSequence(mocks []spec.Mock, followsIDs bool) *Sequence {
	s := &Sequence{Mocks: mocks, used: make([]bool, len(mocks))}
	if followsIDs {
		s.ids = map[string]string{}
	}
	return s
}

// Wanted gives an exchange with the ids in its URL that earlier requests have settled.
func (s *Sequence) Wanted(position int) spec.Mock {
	mock := s.Mocks[position]
	if mock.Request.Free["url"] == nil || mock.Request.URL == nil {
		return mock
	}
	steps := SplitWords("url", escapedAddress(mock.Request.URL))
	for i, step := range steps {
		steps[i] = cmp.Or(s.ids[step], step)
	}
	if address, err := url.Parse(strings.Join(steps, "")); err == nil {
		mock.Request.URL = address
	}
	return mock
}

func (s *Sequence) settleIDs(want spec.MockRequest, request parsedRequest) {
	if want.Free == nil || s.ids == nil {
		return
	}
	want.Free = nil
	for _, change := range changes(want, request) {
		for _, pair := range change.Words() {
			if _, isSettled := s.ids[pair[0]]; !isSettled && isGeneratedID(pair[0]) && url.PathEscape(pair[1]) == pair[1] {
				s.ids[pair[0]] = pair[1]
			}
		}
	}
}

// Due gives the positions of the exchanges that may come next: one, or several that are concurrent.
func (s *Sequence) Due() (positions []int) {
	for i := s.first; i < len(s.Mocks) && (i == s.first || s.Mocks[i].Concurrent && s.Mocks[i-1].Concurrent); i++ {
		if !s.used[i] {
			positions = append(positions, i)
		}
	}
	return positions
}

// Take uses up the exchange that a request is, and returns nil if that is not due.
func (s *Sequence) Take(request Request) *spec.Mock {
	parsed := request.parse()
	for _, i := range s.Due() {
		if parsed.fits(s.Wanted(i).Request) {
			s.settleIDs(s.Mocks[i].Request, parsed)
			s.used[i] = true
			for s.first < len(s.used) && s.used[s.first] {
				s.first++
			}
			return &s.Mocks[i]
		}
	}
	return nil
}

// Unused gives the exchanges that no request has taken.
func (s *Sequence) Unused() (mocks []spec.Mock) {
	for i, mock := range s.Mocks {
		if !s.used[i] {
			mocks = append(mocks, mock)
		}
	}
	return mocks
}

// AnyOrder answers from a recording for a call that is not held to its order. It gives the first exchange that fits and
// has not answered yet, or else the last that fits, or nil.
func (r Replay) AnyOrder(exchanges []spec.Mock, request Request) (found *spec.Mock) {
	parsed := request.parse()
	for i := range exchanges {
		if parsed.fits(exchanges[i].Request) {
			found = &exchanges[i]
			if r[found] == 0 {
				break
			}
		}
	}
	return found
}
