package runner_test

import (
	"os"
	"strings"
	"testing"

	"toolkit/discover"
	"toolkit/internal/testing/testenv"
	"toolkit/runner"
)

// The commands use a Session, so only other programs call Run.
func TestAProgramCanRunTheSample(t *testing.T) {
	t.Setenv("TOOLKIT_HOME", t.TempDir())
	const root = "../examples/weather"
	tree, err := discover.Load(os.DirFS(root))
	if err != nil {
		t.Fatal(err)
	}
	result, err := runner.Run(t.Context(), tree.Toolkit, tree.Tools[0], map[string]any{"city": "London"},
		runner.Options{Root: root, Python: testenv.Python(t)})
	if err != nil || !result.OK || !strings.HasPrefix(result.ModelSees, "London, GB: light rain") ||
		len(result.HTTP) != 1 {
		t.Errorf("%+v, %v", result, err)
	}
}
