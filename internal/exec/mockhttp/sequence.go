package mockhttp

import "toolkit/spec"

// Sequence answers from a case's recording: each exchange once, and in order.
type Sequence struct {
	Mocks []spec.Mock
	used  []bool
	// first is the position of the first exchange that is unused.
	first int
}

// NewSequence starts at the first exchange.
func NewSequence(mocks []spec.Mock) *Sequence {
	return &Sequence{Mocks: mocks, used: make([]bool, len(mocks))}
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
		if parsed.fits(s.Mocks[i].Request) {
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
