package runner

import (
	"os"
	"slices"
	"sync"
	"sync/atomic"

	"toolkit/spec"
)

// readMocks is for a recording too, which should find that they are broken before it makes real requests.
func (c *call) readMocks(cache *mockCache) error {
	if c.options.Live && !c.options.Record {
		return nil
	}
	mocks, err := cache.read(c.options.Root)
	c.mocks = mocks
	if len(c.request.Mocks) > 0 {
		c.mocks = slices.Concat(c.request.Mocks, mocks)
	}
	return err
}

// mockCache holds a toolkit's mocks once they have been read. Any goroutine may use it.
type mockCache struct {
	// reading keeps calls that start together from each reading a copy.
	reading sync.Mutex
	mocks   atomic.Pointer[[]spec.Mock]
}

func (m *mockCache) read(root string) ([]spec.Mock, error) {
	m.reading.Lock()
	defer m.reading.Unlock()
	if known := m.mocks.Load(); known != nil {
		return *known, nil
	}
	mocks, err := spec.ReadMocks(os.DirFS(root))
	if err == nil {
		m.mocks.Store(&mocks)
	}
	return mocks, err
}

func (m *mockCache) forget() { m.mocks.Store(nil) }
