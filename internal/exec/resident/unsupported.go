//go:build !linux

package resident

// List finds none on this system.
func List() ([]Worker, error) { return []Worker{}, nil }

// Stop finds none on this system.
func Stop() ([]Worker, error) { return List() }
