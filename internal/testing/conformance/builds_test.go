//go:build conformance

package conformance

import (
	"os"
	"path/filepath"
	"slices"
	"strings"
	"testing"

	"toolkit/internal/testing/scripts"
)

// TestRealBuildBackends fetches the backends, so it passes on the variables that say how to reach an index.
func TestRealBuildBackends(t *testing.T) {
	network := slices.DeleteFunc(os.Environ(), func(entry string) bool {
		return !slices.ContainsFunc([]string{"UV_", "PIP_", "SSL_", "HTTPS_PROXY=", "NO_PROXY="},
			func(prefix string) bool { return strings.HasPrefix(strings.ToUpper(entry), prefix) })
	})
	scripts.Run(t, filepath.Join("testdata", "script", "builds"), network...)
}
