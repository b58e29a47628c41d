package framework

import (
	"cmp"
	"fmt"
	"io/fs"
	"path/filepath"
	"strings"

	"toolkit/internal/base/shell"
	"toolkit/internal/base/words"
	"toolkit/spec"
)

// Delivery is how a toolkit reaches a framework's users. Any part may be empty.
type Delivery struct {
	// Branch is the only one that the host downloads.
	Branch string
	// Warn finds what would keep a release from arriving whole, and Instruct says how users get it.
	Warn     func(Release) []string
	Instruct func(Release) string
	// Register says what puts a toolkit into a checkout of the host. It writes nothing.
	Register func(Guest) (*Registration, error)
	// Stops names the lint rules whose errors can keep the host from starting.
	Stops []string
}

// Release is a version of a toolkit, and where it is.
type Release struct {
	// Address has no credentials, and is "" if nothing is pushed. GitHub is the repository's page, or "".
	Address, GitHub string
	// Folder is the toolkit's within the repository, "." at the top.
	Folder, Tag string
	// Install is the command of ours that installs it.
	Install string
	// Before has the files of the release before, and is nil for the first.
	Files, Before fs.FS
	// IsPackage is set if pip can build it.
	IsPackage bool
}

// Guest is a toolkit that "install --into" is putting into a checkout of a host.
type Guest struct {
	Release
	// Name is that of its folder or repository.
	Name   string
	Source *Source
	Tools  []*spec.Tool
	// Needed lists the files that importing its tools runs.
	Needed []string
	// Host is the checkout. Placed lists the files that an earlier install of this toolkit put there.
	Host   fs.FS
	Placed []string
}

// Registration lists the changes that install a toolkit in a host. Its paths are within the host.
type Registration struct {
	// Copies gives the toolkit's file for each path, and Edits the new contents of the host's own files.
	Copies map[string]string
	Edits  map[string][]byte
	// Next says what is left for the user to do.
	Next string
}

// AsPackage is the Delivery of a framework whose users import a toolkit. The usage completes the sentence "Then ...".
func AsPackage(title, usage string) Delivery {
	return Delivery{Instruct: func(r Release) string {
		if !r.IsPackage {
			return fmt.Sprintf("%s users get the files with:\n  git clone --branch %s %s\nThen %s.",
				title, shell.Quote(r.Tag), shell.Quote(r.Address), usage)
		}
		address := "git+" + asURL(cmp.Or(r.GitHub, r.Address)) + "@" + r.Tag
		if r.Folder != "." {
			address += "#subdirectory=" + r.Folder
		}
		return fmt.Sprintf("%s users install it with:\n  pip install %s\nThen %s.", title, shell.Quote(address), usage)
	}}
}

// asURL is for pip, which takes neither a folder nor Git's host:path.
func asURL(address string) string {
	host, place, hasColon := strings.Cut(address, ":")
	switch {
	case strings.Contains(address, "://"):
		return address
	// One letter before the colon is a Windows drive.
	case !hasColon || len(host) == 1 || strings.Contains(host, "/"):
		// pip would cut the path at these.
		escaped := strings.NewReplacer("%", "%25", "#", "%23", "?", "%3F").Replace(filepath.ToSlash(address))
		return "file:///" + strings.TrimPrefix(escaped, "/")
	case strings.HasPrefix(place, "/") || strings.HasPrefix(place, "~") || isForge(host, place):
		return "ssh://" + host + "/" + strings.TrimPrefix(place, "/")
	}
	return "ssh://" + host + "/~/" + place
}

// isForge tells a hosting service from a plain SSH server, where a relative path starts in the user's home folder.
// A service has one account for all its users, and its paths name an owner.
func isForge(host, place string) bool {
	user, _, hasUser := strings.Cut(host, "@")
	if !hasUser {
		return strings.Contains(place, "/")
	}
	return words.ContainsAny(user, "git", "forgejo", "gogs") || strings.HasSuffix(host, ".visualstudio.com")
}
