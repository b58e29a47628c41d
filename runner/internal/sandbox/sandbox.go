// Package sandbox has the Linux kernel confine a process and all its descendants, and tells what it refused.
//
// A seccomp filter pauses each system call that names an address or a path, and a Guard in this process allows or
// refuses it. Landlock holds the limit on writes as well, whatever a process does between that check and the call.
package sandbox

import (
	"os"
	"path/filepath"
)

// Policy says what some processes may do. The zero Policy allows everything.
type Policy struct {
	// Offline keeps connections and DNS on this machine, except to Allow. That holds host and port, or a Unix socket's
	// path and "".
	Offline bool
	Allow   [][2]string
	// Isolated, with Offline, also refuses this machine's services, and makes files of secrets read as empty.
	Isolated bool
	// Root is the toolkit's folder, and Secrets are the files and folders of credentials, whatever their names.
	Root    string
	Secrets []string
	// LimitsWrites refuses changes outside Scratch, which holds nothing of the user's, and Writable.
	LimitsWrites      bool
	Scratch, Writable []string
}

// Calls says which system calls a Guard sees besides those of sockets. Each costs some microseconds.
type Calls struct {
	// Files are those that open or change a file. A Policy needs them if NeedsFiles says so.
	Files bool
	// Lookups, with Files, are those that only look at one, for Watch.OnUse.
	Lookups bool
}

// Kind is what an Event is about.
type Kind string

// The kinds of Event. The first four are refusals.
const (
	Connection Kind = "connection"
	// Lookup has the name that was asked of DNS, or "" if that is not known. Its Remedy may be a guess.
	Lookup   Kind = "lookup"
	Write    Kind = "write"
	Deletion Kind = "deletion"
	// Hidden is a file of secrets that was read as empty.
	Hidden Kind = "hidden"
	// Reached is a service on this machine that was let through, and Allowed one in Policy.Allow.
	Reached Kind = "reached"
	Allowed Kind = "allowed"
	// Opened is a port, or a Unix socket, that was free and that the processes have taken for themselves.
	Opened Kind = "opened"
)

// Event is something that a confined process tried.
type Event struct {
	Kind Kind
	// Subject is an address, in the form that Policy.Allow takes, or a path.
	Subject string
	// Remedy is the address or path that would have to be allowed, or "" if none would help.
	Remedy string
	// Program names the process.
	Program string
	// Lineage has the ids of the thread, of its process, and of that one's ancestors.
	Lineage []int
	// Optional marks a Write that a program tries even when it only means to read.
	Optional bool
}

// RemedyFor gives the path to allow so that a file can be changed. That is its folder, since programs write drafts and
// journals beside a file, unless the folder is far too much.
func RemedyFor(file string) string {
	home, _ := os.UserHomeDir()
	if folder := filepath.Dir(file); folder != "/" && folder != "/dev" && folder != home {
		return folder
	}
	return file
}

// Support tells what this system can do. Each error says why not.
type Support struct {
	// Network is for Policy.Offline, and Files for the rest.
	Network, Files error
}
