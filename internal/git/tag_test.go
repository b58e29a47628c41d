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
	folder := t.TempDir()
	identity := filepath.Join(folder, "gitconfig")
	t.Setenv("GIT_CONFIG_GLOBAL", identity)
	t.Setenv("GIT_CONFIG_NOSYSTEM", "1")
	if err := os.WriteFile(identity, []byte("[user]\nname = Test\nemail = test@example.test\n"), 0o600); err != nil {
		t.Fatal(err)
	}
	repo, err := Init(folder)
	if err != nil {
		t.Fatal(err)
	} else if err := repo.Commit("First", []string{"gitconfig"}); err != nil {
		t.Fatal(err)
	}
	property.Check(t, func(t *rapid.T) {
		message := console.Escape(property.Text().Draw(t, "title") + "x\n\n# " + property.Text().Draw(t, "notes"))
		tagErr := repo.Tag("v1", "HEAD", message)
		object, readErr := cli{root: folder}.run("cat-file", "tag", "v1")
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
