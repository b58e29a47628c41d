//go:build conformance

package conformance

import (
	"os/exec"
	"path/filepath"
	"strings"
	"testing"

	"github.com/rogpeppe/go-internal/txtar"

	"toolkit/internal/testing/testenv"
)

func TestTheRealSuperAGILoadsWhatFixMakes(t *testing.T) {
	archive, err := txtar.ParseFile("testdata/superagi_tutorial.txtar")
	if err != nil {
		t.Fatal(err)
	}
	folder := filepath.Join(t.TempDir(), "weather")
	if err := txtar.Write(archive, folder); err != nil {
		t.Fatal(err)
	}
	out, err := exec.Command(testenv.Binary(t), "lint", "--fix", folder).CombinedOutput()
	if err != nil || !strings.Contains(string(out), "Fixed 4 findings") {
		t.Fatalf("%v\n%s", err, out)
	}
	if loaded := ask[definition](t, "superagi", "definitions", folder); len(loaded) != 1 || loaded[0].Unregistered {
		t.Errorf("the host loads %+v", loaded)
	}
	calls := ask[observation](t, "superagi", "calls", folder)
	if calls[0].ModelSees != "Tool Weather returned: Oslo, by the key saved-in-ui" {
		t.Errorf("the agent sees %q", calls[0].ModelSees)
	}
}
