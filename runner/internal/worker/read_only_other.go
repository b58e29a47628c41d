//go:build !linux || !(amd64 || arm64)

package worker

// CanConfine reports whether Mode.ReadOnly works on this system.
const CanConfine = false

func readOnlyFilter() []byte { return nil }
