package git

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

// hostAndPath splits the address. A local path has no host.
func (a Address) hostAndPath() (host, place string) {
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
	if host, place := a.hostAndPath(); host == "" {
		return filepath.FromSlash(place)
	}
	return ""
}

func repositoryPath(place string) string {
	return strings.Trim(strings.TrimSuffix(strings.TrimRight(place, "/"), ".git"), "/")
}

// Name is the folder that a clone would make.
func (a Address) Name() string {
	_, place := a.hostAndPath()
	return path.Base(repositoryPath(place))
}

// Public is the address without its password or token. Git still accepts it.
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

// PublicList names some addresses in a message.
func PublicList(addresses []Address) string {
	var names []string
	for _, address := range addresses {
		names = append(names, address.Public())
	}
	return strings.Join(names, " and ")
}

// Check refuses a web address that does not parse, since Git's own complaint would quote a part of its password.
func (a Address) Check() error {
	if _, err := url.Parse(string(a)); err != nil && strings.HasPrefix(string(a), "http") {
		return fault.New(fault.Usage,
			"the URL of %s cannot be read\nIn a password, write / as %%2F, ? as %%3F, # as %%23 and %% as %%25.", a.Public())
	}
	return nil
}

// IsSame reports whether two addresses name one repository, whatever their protocol and credentials.
func (a Address) IsSame(other Address) bool {
	host, place := Address(a.Public()).hostAndPath()
	otherHost, otherPlace := Address(other.Public()).hostAndPath()
	return host == otherHost && strings.EqualFold(repositoryPath(place), repositoryPath(otherPlace))
}

// GitHub is the repository's page, or "" if it is elsewhere.
func (a Address) GitHub() string {
	host, place := Address(a.Public()).hostAndPath()
	host, _, _ = strings.Cut(host, ":")
	host = strings.TrimPrefix(strings.TrimPrefix(host, "www."), "ssh.")
	if host != "github.com" || strings.Count(repositoryPath(place), "/") != 1 {
		return ""
	}
	return "https://github.com/" + repositoryPath(place)
}
