package recording

import (
	"os"
	"testing"

	"toolkit/spec"
)

func TestARecordingLeavesAMockWithAStarAlone(t *testing.T) {
	t.Setenv("TOOLKIT_HOME", t.TempDir())
	root := t.TempDir()
	record(t, root, exchange("https://api.test/logs-*", "text/plain", "all"))
	record(t, root, exchange("https://api.test/logs-1", "text/plain", "one"))
	mocks, err := spec.ReadMocks(os.DirFS(root))
	if err != nil || len(mocks) != 2 || string(mocks[0].Response.Body) != "one" ||
		string(mocks[1].Response.Body) != "all" {
		t.Errorf("%v: %+v", err, mocks)
	}
}
