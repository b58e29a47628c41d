package yamledit

import (
	"os"
	"strings"
	"testing"

	"toolkit/spec"
)

func TestSaveWritesNothingThatCannotBeReadBack(t *testing.T) {
	var deep any
	for range 300 {
		deep = []any{deep}
	}
	root := t.TempDir()
	folder, err := OpenFolder(root)
	if err != nil {
		t.Fatal(err)
	}
	defer folder.Close()
	for file, value := range map[string]any{"tests/a.cases.yaml": 1, "tests/b.cases.yaml": deep} {
		list, _ := folder.List(file)
		list.Append(Expanded{{Key: "tool", Value: "f"}, {Key: "args", Value: spec.Object{{Key: "q", Value: value}}}})
	}
	err = folder.Save()
	if written, _ := os.ReadDir(root); len(written) > 0 || err == nil || !strings.Contains(err.Error(), "limit of 200") {
		t.Errorf("wrote %v, with the error %v", written, err)
	}
}
