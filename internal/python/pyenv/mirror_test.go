package pyenv

import (
	"os"
	"path/filepath"
	"testing"
)

func TestTheMirrorHasNoSecretsFile(t *testing.T) {
	root := folderWith(t, files{".env.local": "A=1", "deep/prod.env": "A=1", ".env.example": "A=", "a.py": ""})
	if err := os.Symlink(".env.local", filepath.Join(root, "README")); err != nil {
		t.Skip("this needs links: ", err)
	}
	m := &mirror{folder: t.TempDir(), copied: map[string]bool{}}
	if err := m.addTree(root); err != nil {
		t.Fatal(err)
	}
	for name, want := range map[string]bool{
		".env.local": false, "deep/prod.env": false, "README": false, ".env.example": true, "a.py": true,
	} {
		if exists(m.at(root), name) != want {
			t.Errorf("%s: want it copied to be %t", name, want)
		}
	}
}
