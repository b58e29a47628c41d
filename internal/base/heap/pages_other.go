//go:build !linux

package heap

func useHugePages() (undo func()) { return func() {} }
