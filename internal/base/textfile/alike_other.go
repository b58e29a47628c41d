//go:build !linux && !darwin

package textfile

// makeAlike cannot give a draft the owner and ACL of a file here, so every file is rewritten in place.
func makeAlike(_, _ string) bool { return false }
