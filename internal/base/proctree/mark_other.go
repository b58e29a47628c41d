//go:build !linux

package proctree

// Give does nothing on this system.
func (Mark) Give(int) error { return nil }
