package dotenv

import (
	"regexp"
	"sync"
)

var systemVariable = sync.OnceValue(func() *regexp.Regexp {
	return regexp.MustCompile(`(?i)^(PATH|PATHEXT|HOME|HOMEDRIVE|HOMEPATH|USER|USERNAME|USERPROFILE|LOGNAME|HOSTNAME|` +
		`SHELL|COMSPEC|TERM|COLORTERM|NO_COLOR|COLUMNS|LINES|DISPLAY|EDITOR|PWD|TZ|LANG|LANGUAGE|TMP|TEMP|TMPDIR|CI|` +
		`SYSTEMROOT|WINDIR|APPDATA|LOCALAPPDATA|PROGRAMFILES|VIRTUAL_ENV|CONDA_PREFIX|LD_LIBRARY_PATH|` +
		`(HTTPS?|ALL|NO|FTP)_PROXY|SSL_CERT_(FILE|DIR)|(REQUESTS|CURL)_CA_BUNDLE|(LC|XDG)_\w+|PYTHON[A-Z]+)$`)
})

// IsSystemVariable reports whether a variable is the system's, and so not a tool's config.
func IsSystemVariable(name string) bool { return systemVariable().MatchString(name) }
