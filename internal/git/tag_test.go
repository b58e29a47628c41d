package git

import (
	"cmp"
	"os"
	"path/filepath"
	"strings"
	"testing"

	"pgregory.net/rapid"

	"toolkit/internal/base/console"
	"toolkit/internal/testing/testenv/property"
)

func TestATagKeepsAnyMessage(t *testing.T) {
	repo := newRepo(t, true, "")
	must(t, os.WriteFile(filepath.Join(repo.Root(), "a.txt"), nil, 0o600), repo.Commit("First", []string{"a.txt"}))
	property.Check(t, func(t *rapid.T) {
		message := console.Escape(property.Text().Draw(t, "title") + "x\n\n# " + property.Text().Draw(t, "notes"))
		tagErr := repo.Tag("v1", "HEAD", message)
		object, readErr := cli{root: repo.Root()}.run("cat-file", "tag", "v1")
		if err := cmp.Or(tagErr, readErr, repo.DeleteTag("v1")); err != nil {
			t.Fatal(err)
		}
		// Git trims the white space around lines.
		_, stored, _ := strings.Cut(object, "\n\n")
		if strings.Join(strings.Fields(stored), " ") != strings.Join(strings.Fields(message), " ") {
			t.Errorf("%q became %q", message, stored)
		}
	})
}
