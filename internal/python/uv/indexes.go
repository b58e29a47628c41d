package uv

import (
	"cmp"
	"os"
	"path/filepath"
	"runtime"
	"slices"
	"strings"

	"toolkit/internal/base/bounded"
	"toolkit/internal/base/textfile"
)

// PyPI is the index that is used where no other is named.
const PyPI = "https://pypi.org/simple"

// Settings are the keys of uv.toml, and of [tool.uv], that say where packages come from.
type Settings struct {
	IndexURL  string   `toml:"index-url"`
	Extra     []string `toml:"extra-index-url"`
	FindLinks []string `toml:"find-links"`
	NoIndex   bool     `toml:"no-index"`
	Index     []Index
	Pip       *Settings
	Required  string `toml:"required-version"`
}

// Index is an entry of [[tool.uv.index]].
type Index struct {
	Name     string `toml:"name,omitempty"`
	URL      string `toml:"url"`
	Default  bool   `toml:"default"`
	Explicit bool   `toml:"explicit"`
}

// DefaultIndex gives the index that replaces PyPI, or "".
func (s Settings) DefaultIndex() string {
	for _, index := range s.Index {
		if index.Default {
			return index.URL
		}
	}
	if s.IndexURL == "" && s.Pip != nil {
		return s.Pip.IndexURL
	}
	return s.IndexURL
}

// HasIndex reports whether packages may come from somewhere other than PyPI.
func (s Settings) HasIndex() bool {
	return s.DefaultIndex() != "" || s.NoIndex || len(s.Index)+len(s.Extra)+len(s.FindLinks) > 0
}

// ReadSettings reads a uv.toml. It leaves it to uv to report one that is broken.
func ReadSettings(path string) (settings Settings) {
	text, _ := textfile.ReadPath(path, path)
	_ = bounded.UnmarshalTOML(text, &settings)
	return settings
}

// UserIndexes is where the user gets packages, whatever the project.
type UserIndexes struct {
	Settings
	// fromPip is set if the user has told only pip.
	fromPip bool
	pip     map[string]string
}

// ReadUserIndexes reads uv's variables and configuration, and pip's if those name no index.
func ReadUserIndexes() UserIndexes {
	u := UserIndexes{pip: pipSettings()}
	u.IndexURL = withoutName(cmp.Or(os.Getenv("UV_DEFAULT_INDEX"), os.Getenv("UV_INDEX_URL")))
	u.Extra = strings.Fields(os.Getenv("UV_INDEX") + " " + os.Getenv("UV_EXTRA_INDEX_URL"))
	u.FindLinks = strings.FieldsFunc(os.Getenv("UV_FIND_LINKS"), func(r rune) bool { return r == ',' })
	for _, path := range configFiles() {
		file := ReadSettings(path)
		u.IndexURL, u.NoIndex = cmp.Or(u.IndexURL, file.DefaultIndex()), u.NoIndex || file.NoIndex
		u.Extra, u.FindLinks = append(u.Extra, file.Extra...), append(u.FindLinks, file.FindLinks...)
		for _, index := range file.Index {
			if !index.Default && !index.Explicit {
				u.Extra = append(u.Extra, index.URL)
			}
		}
	}
	if u.IndexURL != "" || u.NoIndex || len(u.Extra) > 0 {
		return u
	}
	u.fromPip = true
	u.IndexURL, u.Extra = u.pip["index-url"], strings.Fields(u.pip["extra-index-url"])
	u.NoIndex = slices.Contains([]string{"1", "true", "yes", "on"}, strings.ToLower(u.pip["no-index"]))
	for link := range strings.FieldsSeq(u.pip["find-links"]) {
		// pip passes over a folder that is missing, where uv would stop.
		if _, err := os.Stat(link); err == nil {
			link, _ = filepath.Abs(link)
		} else if !strings.Contains(link, "://") {
			continue
		}
		u.FindLinks = append(u.FindLinks, link)
	}
	return u
}

// withoutName takes the URL from an index written as NAME=URL.
func withoutName(index string) string {
	if name, address, found := strings.Cut(index, "="); found && !strings.ContainsAny(name, `:/\`) {
		return address
	}
	return index
}

// Env passes pip's settings on to uv, which does not read them. If the project names indexes of its own, pip's are
// left out, since uv would put them first.
func (u UserIndexes) Env(projectHasDefault, projectHasExtra bool) (env []string) {
	set := func(name, value string) {
		if value != "" && os.Getenv(name) == "" {
			env = append(env, name+"="+value)
		}
	}
	set("SSL_CERT_FILE", u.pip["cert"])
	set("SSL_CLIENT_CERT", u.pip["client-cert"])
	set("UV_INSECURE_HOST", strings.Join(strings.Fields(u.pip["trusted-host"]), " "))
	set("UV_HTTP_TIMEOUT", strings.Split(cmp.Or(u.pip["timeout"], u.pip["default-timeout"]), ".")[0])
	set("HTTPS_PROXY", u.pip["proxy"])
	set("HTTP_PROXY", u.pip["proxy"])
	if !u.fromPip {
		return env
	}
	if len(u.FindLinks) > 0 {
		env = append(env, "UV_FIND_LINKS="+strings.Join(u.FindLinks, ","))
	}
	if !projectHasDefault {
		set("UV_DEFAULT_INDEX", u.IndexURL)
	}
	if !projectHasDefault && !projectHasExtra {
		set("UV_EXTRA_INDEX_URL", strings.Join(u.Extra, " "))
	}
	return env
}

// configFiles lists the user's and the system's uv.toml, the one that wins first.
func configFiles() []string {
	if named := os.Getenv("UV_CONFIG_FILE"); named != "" {
		return []string{named}
	}
	var files []string
	for _, folder := range slices.Concat([]string{userConfigFolder()}, systemConfigFolders(), []string{"/etc"}) {
		files = append(files, filepath.Join(folder, "uv", "uv.toml"))
	}
	return files
}

func userConfigFolder() string {
	if runtime.GOOS == "windows" {
		return os.Getenv("APPDATA")
	}
	home, _ := os.UserHomeDir()
	return cmp.Or(os.Getenv("XDG_CONFIG_HOME"), filepath.Join(home, ".config"))
}

func systemConfigFolders() []string {
	if runtime.GOOS == "windows" {
		return []string{os.Getenv("PROGRAMDATA")}
	}
	return filepath.SplitList(cmp.Or(os.Getenv("XDG_CONFIG_DIRS"), "/etc/xdg"))
}
