//go:build amd64 || arm64

package sandbox

import "sync"

// maxEvents bounds those of each kind that wait to be taken.
const maxEvents = 100

// Watch applies a Policy to some processes, and keeps what they tried.
type Watch struct {
	// OnUse, if set, hears of each path just before it is used, and whether it is listed as a folder.
	OnUse func(path string, listed bool)

	policy  Policy
	mutex   sync.Mutex
	events  []Event
	files   fileRules
	network networkRules
}

// NewWatch makes one. The processes must not have started their work, since what exists now is the user's.
func NewWatch(policy Policy) *Watch {
	return &Watch{policy: policy, files: newFileRules(policy), network: newNetworkRules(policy)}
}

// NeedsFiles reports whether the policy's Guard must have Calls.Files.
func (p Policy) NeedsFiles() bool { return p.LimitsWrites || len(p.hostNames()) > 0 }

// Take returns the events since it was last called. While work is under way, a lookup whose name may yet come is left.
func (w *Watch) Take(isUnderWay bool) []Event {
	if !isUnderWay {
		w.mutex.Lock()
	} else if !w.mutex.TryLock() { // The Guard may be waiting for DNS.
		return nil
	}
	defer w.mutex.Unlock()
	events := w.events
	w.events = nil
	if !isUnderWay {
		for _, lookup := range w.network.unnamedLookups {
			events = append(events, lookup)
		}
		clear(w.network.unnamedLookups)
	}
	return events
}

func (w *Watch) report(c *call, event Event) {
	ofItsKind := 0
	for _, earlier := range w.events {
		if earlier.Kind != event.Kind || earlier.Optional != event.Optional {
			continue
		}
		if earlier.Subject == event.Subject {
			return
		}
		ofItsKind++
	}
	if ofItsKind < maxEvents {
		event.Program, event.Lineage = c.program(), c.lineage()
		w.events = append(w.events, event)
	}
}
