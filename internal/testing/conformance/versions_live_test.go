//go:build conformance

package conformance

import (
	"os"
	"path/filepath"
	"slices"
	"strings"
	"testing"

	"github.com/rogpeppe/go-internal/testscript"

	"toolkit/internal/testing/scripts"
	"toolkit/internal/testing/testenv"
)

// python is shared by the versions that have the same packages.
func (v mcpVersion) python(t *testing.T) string {
	t.Helper()
	return testenv.PythonWith(t, slices.Sorted(strings.FieldsSeq(v.packages))...)
}

// The versions between the edges are asked only with -update.
func TestRecordedAnswersAreEachVersionsOwn(t *testing.T) {
	for _, version := range mcpVersions {
		if !version.isEdge && !*update {
			continue
		}
		t.Run(version.name(), func(t *testing.T) {
			t.Parallel()
			oracle, _ := filepath.Abs(filepath.Join("oracle", "mcp_versions_oracle.py"))
			command := isolated(version.python(t), "-B", oracle)
			command.Dir = t.TempDir()
			command.Env = []string{"HOME=" + command.Dir, "PATH=" + os.Getenv("PATH")}
			if err := os.CopyFS(command.Dir, version.toolkit(t)); err != nil {
				t.Fatal(err)
			}
			var log strings.Builder
			command.Stderr = &log
			fresh, err := command.Output()
			if err != nil {
				t.Fatalf("the oracle failed: %v\n%s", err, &log)
			}
			checkRecordedFile(t, version.answersFile(), string(fresh))
		})
	}
}

func TestCallsOnTheEdgesOfEachMajorVersion(t *testing.T) {
	for _, version := range mcpVersions {
		if !version.isEdge {
			continue
		}
		t.Run(version.name(), func(t *testing.T) {
			t.Parallel()
			module, class := version.module()
			params := scripts.Params(filepath.Join("testdata", "script", "mcp_versions"), testenv.Binary(t),
				"TOOLKIT_PYTHON="+version.python(t), "MODULE="+module, "CLASS="+class)
			// A script's conditions are as in [fastmcp] and [mcp-1.2.0].
			params.Condition = func(start string) (bool, error) { return strings.HasPrefix(version.name(), start), nil }
			testscript.Run(t, params)
		})
	}
}
