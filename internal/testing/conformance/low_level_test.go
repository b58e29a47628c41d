//go:build conformance

package conformance

import (
	"path/filepath"
	"strings"
	"testing"

	"toolkit/internal/testing/scripts"
)

func TestLowLevelServersOnTheEdgesOfEachMajorVersion(t *testing.T) {
	for _, version := range mcpVersions {
		release, isSDK := strings.CutPrefix(version.name(), "mcp-")
		if !isSDK || !version.isEdge {
			continue
		}
		t.Run(version.name(), func(t *testing.T) {
			t.Parallel()
			folder := filepath.Join("testdata", "script", "low_level_"+release[:1])
			scripts.Run(t, folder, "TOOLKIT_PYTHON="+version.python(t))
		})
	}
}
