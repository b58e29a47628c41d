package gitrepo

import (
	"net/url"
	"path"
	"path/filepath"
	"regexp"
	"strings"

	"toolkit/internal/base/fault"
)

// Address is where a repository is: a URL, user@host:path, or a path.
type Address string

// parts gives no host for a path.
func (a Address) parts() (host, place string) {
	if parsed, err := url.Parse(string(a)); err == nil && strings.Contains(string(a), "://") {
		return strings.ToLower(parsed.Host), parsed.Path
	}
	// One letter before a colon is a Windows drive.
	if found := regexp.MustCompile(`^(?:[^/@]+@)?([^/\\:]{2,}):(.*)$`).FindStringSubmatch(string(a)); found != nil {
		return strings.ToLower(found[1]), found[2]
	}
	return "", filepath.ToSlash(string(a))
}

// Path is the folder of a repository on this machine, or "".
func (a Address) Path() string {
	if host, place := a.parts(); host == "" {
		return filepath.FromSlash(place)
	}
	return ""
}

func bare(place string) string {
	return strings.Trim(strings.TrimSuffix(strings.TrimRight(place, "/"), ".git"), "/")
}

// Name is the folder that a clone would make.
func (a Address) Name() string {
	_, place := a.parts()
	return path.Base(bare(place))
}

// Public is the address without a password or token, and is still one that Git takes.
func (a Address) Public() string {
	scheme, rest, isURL := strings.Cut(string(a), "://")
	if !isURL {
		return string(a)
	}
	// A token may be the user's name, and a password that was not escaped may hold a slash or a question mark.
	authority := rest
	if _, err := url.Parse(string(a)); err == nil {
		authority = rest[:strings.IndexAny(rest+"/", "/?#")]
	}
	if at := strings.LastIndexByte(authority, '@'); at >= 0 {
		user, _, _ := strings.Cut(rest[:at], ":")
		rest = rest[at+1:]
		if strings.Contains(scheme, "ssh") {
			rest = user + "@" + rest
		}
	}
	return scheme + "://" + rest[:strings.IndexAny(rest+"?", "?#")]
}

// Check refuses a web address that does not parse, since Git's own complaint would quote a part of its password.
func (a Address) Check() error {
	if _, err := url.Parse(string(a)); err != nil && strings.HasPrefix(string(a), "http") {
		return fault.New(fault.Usage,
			"the URL of %s cannot be read\nIn a password, write / as %%2F, ? as %%3F, # as %%23 and %% as %%25.", a.Public())
	}
	return nil
}

// IsSame ignores how a repository is reached.
func (a Address) IsSame(other Address) bool {
	host, place := Address(a.Public()).parts()
	otherHost, otherPlace := Address(other.Public()).parts()
	return host == otherHost && strings.EqualFold(bare(place), bare(otherPlace))
}

// GitHub is the repository's page, or "" if it is elsewhere.
func (a Address) GitHub() string {
	host, place := Address(a.Public()).parts()
	host, _, _ = strings.Cut(host, ":")
	if strings.TrimPrefix(strings.TrimPrefix(host, "www."), "ssh.") != "github.com" ||
		strings.Count(bare(place), "/") != 1 {
		return ""
	}
	return "https://github.com/" + bare(place)
}
