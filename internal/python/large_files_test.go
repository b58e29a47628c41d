package python

import (
	"strings"
	"testing"
	"testing/fstest"
)

func TestTheHeaviestFilesAreLeftOutInAnyOrder(t *testing.T) {
	definitions := func(count int) *fstest.MapFile {
		return &fstest.MapFile{Data: []byte(strings.Repeat("def a_long_name(): pass\n", count))}
	}
	files := fstest.MapFS{"a.py": definitions(30_000), "b.py": definitions(20_000), "c.py": definitions(15_000)}
	for _, order := range []string{"a.py b.py c.py", "c.py b.py a.py", "b.py a.py c.py"} {
		for _, module := range NewProject(files).Preload(strings.Fields(order)) {
			isLeftOut := module.Err != nil && module.Err.Limit
			if isLeftOut != (module.Path == "a.py") || isLeftOut != (module.File.Body == nil) {
				t.Errorf("in the order %s, %s has the error %v", order, module.Path, module.Err)
			}
		}
	}
}
