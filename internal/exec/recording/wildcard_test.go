package recording

import (
	"os"
	"testing"

	"toolkit/internal/exec/mockhttp"
	"toolkit/spec"
)

func TestARecordedStarIsNoWildcard(t *testing.T) {
	t.Setenv("TOOLKIT_HOME", t.TempDir())
	root := t.TempDir()
	record(t, root, exchange("https://api.test/logs-*", "text/plain", "all"))
	record(t, root, exchange("https://api.test/logs-1", "text/plain", "one"))
	mocks, err := spec.ReadMocks(os.DirFS(root))
	if err != nil || len(mocks) != 2 || string(mocks[0].Response.Body) != "all" ||
		mockhttp.Match(mocks, exchange("https://api.test/logs-2", "", "").Request) != nil {
		t.Errorf("%v: %+v", err, mocks)
	}
}
