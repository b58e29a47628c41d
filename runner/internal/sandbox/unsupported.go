//go:build !linux || !(amd64 || arm64)

package sandbox

import (
	"errors"
	"os"

	"toolkit/internal/base/proctree"
)

var errSystem = errors.New("it needs Linux on amd64 or arm64")

// Supported tells what this system can do.
func Supported() Support { return Support{errSystem, errSystem} }

// CanMakeReadOnly reports whether ReadOnlyFilter works on this system.
const CanMakeReadOnly = false

// ReadOnlyFilter is nil on this system.
func ReadOnlyFilter() []byte { return nil }

// NeedsFiles is false on this system.
func (Policy) NeedsFiles() bool { return false }

// Ruleset fails on this system.
func (Policy) Ruleset() (*os.File, error) { return nil, errSystem }

// Guard is never made on this system.
type Guard struct{}

// Start fails on this system.
func Start(Calls, *Watch, *os.File, func() error) (*Guard, error) { return nil, errSystem }

// Assign does nothing on this system.
func (*Guard) Assign(proctree.Mark, *Watch) {}

// Watch sees nothing on this system.
type Watch struct {
	OnUse func(path string, listed bool)
}

// NewWatch makes a Watch.
func NewWatch(Policy) *Watch { return &Watch{} }

// Take gives nothing on this system.
func (*Watch) Take(bool) []Event { return nil }
