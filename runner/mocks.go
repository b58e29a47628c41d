package runner

import (
	"cmp"
	"maps"
	"os"
	"slices"
	"strings"
	"sync"
	"sync/atomic"

	"toolkit/internal/exec/mockhttp"
	"toolkit/internal/exec/recording"
	"toolkit/runner/internal/worker"
	"toolkit/spec"
)

// answers is where a call's requests are answered from. The steps of one case share it.
type answers struct {
	// mocks are the request's own and, unless it has a recording, the toolkit's.
	mocks []spec.Mock
	// recording is the request's own, or nil. It is held to its order if sequence is set.
	recording []spec.Mock
	sequence  *mockhttp.Sequence
	// recordings are those of the toolkit's cases, for a call that is no case. It may be nil.
	recordings *caseRecordings
	replay     mockhttp.Replay
	echo       mockhttp.Echo
	// calls are the steps.
	calls []*call
	// argumentSwaps is made on first use.
	argumentSwaps *argumentSwaps
}

// readMocks is for a recording too, which should find that they are broken before it makes real requests.
func (c *call) readMocks(cache *mockCache, toolkit *spec.Toolkit) (err error) {
	own := c.request.Recording
	if own != nil {
		if c.recording = own.Mocks; own.Mocks == nil {
			c.recording, err = spec.ReadRecording(os.DirFS(c.options.Root), own.File)
		}
		c.mocks = c.request.Mocks
		if c.options.Live {
			return nil // It only tells what was replaced before, and may be about to be renewed.
		}
		if c.request.Drill == nil || c.rehearsal != nil {
			c.sequence = mockhttp.NewSequence(c.recording, c.rehearsal == nil)
		}
		return err
	}
	if c.options.Live && !c.options.Record && !c.request.IsCase {
		return nil
	}
	known, err := cache.read(c.options.Root, toolkit)
	if err != nil && c.options.Live && !c.options.Record {
		return nil
	} else if err != nil {
		return err
	}
	if c.mocks = known.mocks; len(c.request.Mocks) > 0 {
		c.mocks = slices.Concat(c.request.Mocks, known.mocks)
	}
	if !c.request.IsCase && !c.options.Live {
		c.recordings = known.recordings
	}
	return nil
}

// fitConfigToRecordings makes a change to a copy of the config, which other calls may share. The recordings are those
// that may answer the call's worker.
func (c *call) fitConfigToRecordings(recordings [][]spec.Mock) {
	if c.options.Live {
		return
	}
	own := *c.config
	if c.recording != nil || c.request.Offline {
		// What was recorded is answered from the recording, even if its host is allowed.
		own.allowed = slices.DeleteFunc(slices.Clone(own.allowed), func(allowed [2]string) bool {
			return c.request.Offline || hasMockAt(c.recording, canonicalHost(allowed[0])+":"+allowed[1])
		})
	}
	isCopied := false
	for _, mocks := range slices.Backward(slices.Concat([][]spec.Mock{c.recording, c.mocks}, recordings)) {
		for _, mock := range slices.Backward(mocks) {
			for i := 0; mock.BaseURL != "" && i < len(own.keys); i++ {
				key := own.keys[i]
				_, isSet := c.options.Set[key.Name]
				_, isRequested := c.request.Config[key.Name]
				value := cmp.Or(own.values[key.Name], key.FallbackText)
				if isSet || isRequested || value == mock.BaseURL ||
					strings.TrimRight(value, "/") != strings.TrimRight(mock.BaseURL, "/") {
					continue
				}
				if !isCopied {
					own.values, isCopied = maps.Clone(own.values), true
				}
				own.values[key.Name], own.baseURLs = mock.BaseURL, append(slices.Clip(own.baseURLs), mock.BaseURL)
			}
		}
	}
	c.config = &own
}

// findMock returns the mock that answers a request, or nil. It also says whether that is from a recording.
func (c *call) findMock(request mockhttp.Request) (mock *spec.Mock, isRecorded bool) {
	written := mockhttp.Match(c.mocks, request)
	switch {
	case c.sequence != nil && c.method != worker.Prepare:
		// A case's own mock stands in for the exchange, if there is one.
		taken := c.sequence.Take(request)
		return cmp.Or(written, taken), written == nil
	case c.recording != nil && written == nil:
		return c.replay.AnyOrder(c.recording, request), true
	case c.recordings == nil || written != nil && written.Request.Exact:
		return written, false
	}
	for _, mocks := range c.recordings.ofTool(c.tool, c.request.Arguments) {
		// A mock for many requests gives way to the recording of this very one.
		if found := c.replay.AnyOrder(mocks, request); found != nil &&
			(written == nil || !recording.StandsFor(written.Request, found.Request, c.config.secretMocks())) {
			return found, true
		}
	}
	if written != nil {
		return written, false
	}
	for _, mocks := range c.recordings.all() {
		if found := c.replay.AnyOrder(mocks, request); found != nil {
			return found, true
		}
	}
	return nil, false
}

// everyMock gives all that could answer the call.
func (c *call) everyMock() []spec.Mock {
	return slices.Concat(c.mocks, c.recording, slices.Concat(c.recordings.all()...))
}

// mockCache holds a toolkit's mocks once they have been read. Any goroutine may use it.
type mockCache struct {
	// reading keeps calls that start together from each reading a copy.
	reading sync.Mutex
	known   atomic.Pointer[knownMocks]
}

type knownMocks struct {
	mocks      []spec.Mock
	recordings *caseRecordings
}

func (m *mockCache) read(root string, toolkit *spec.Toolkit) (*knownMocks, error) {
	m.reading.Lock()
	defer m.reading.Unlock()
	if known := m.known.Load(); known != nil {
		return known, nil
	}
	mocks, err := spec.ReadMocks(os.DirFS(root))
	if err != nil {
		return nil, err
	}
	m.known.Store(&knownMocks{mocks, &caseRecordings{files: os.DirFS(root), tools: toolkit.Tools}})
	return m.known.Load(), nil
}

func (m *mockCache) forget() { m.known.Store(nil) }
