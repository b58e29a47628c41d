package scratch

import (
	"errors"
	"os"
	"path/filepath"
	"testing"
)

func TestNothingRealIsWithinReachOfACopy(t *testing.T) {
	root, outside := t.TempDir(), t.TempDir()
	write := func(folder, name, text string) error {
		return os.WriteFile(filepath.Join(folder, name), []byte(text), 0o600)
	}
	if err := errors.Join(
		write(root, "data", "real"), write(root, ".env", "KEY=secret"), write(outside, "data", "real"),
		os.Mkdir(filepath.Join(root, "venv"), 0o700), write(root, "venv/pyvenv.cfg", ""),
		os.Symlink(outside, filepath.Join(root, "out")),
		os.Symlink(filepath.Join(root, "data"), filepath.Join(root, "absolute")),
		os.Symlink(outside, filepath.Join(outside, "loop")),
	); err != nil {
		t.Skip("this needs links: ", err)
	}
	copied, err := Take(root)
	if err != nil {
		t.Fatal(err)
	}
	defer func() { _ = copied.Remove() }()
	expect := func(folder string, files map[string]string) {
		for name, want := range files {
			if got, _ := os.ReadFile(filepath.Join(folder, name)); string(got) != want {
				t.Errorf("%s in %s holds %q, want %q", name, folder, got, want)
			}
		}
	}
	for range 2 {
		folder, err := copied.Fresh()
		expect(folder, map[string]string{"data": "real", "out/data": "real", "absolute": "real", ".env": "", "new": ""})
		if _, statErr := os.Stat(filepath.Join(folder, "venv")); statErr == nil {
			t.Error("the environment was copied")
		}
		if err := errors.Join(err, write(folder, "absolute", "fake"), write(folder, "out/data", "fake"),
			write(folder, "new", "x"),
			os.Chmod(filepath.Join(folder, "out"), 0)); err != nil {
			t.Fatal(err)
		}
	}
	expect(root, map[string]string{"data": "real", "out/data": "real"})
}

func TestNoNameBringsSecretsIntoACopy(t *testing.T) {
	t.Chdir(t.TempDir())
	err := os.MkdirAll("kit/deep", 0o700)
	for _, name := range []string{
		"kit/.env.local", "kit/deep/prod.env", "kit/values", "kit/.env.example", ".env", "vault",
	} {
		err = errors.Join(err, os.WriteFile(name, []byte("KEY=value"), 0o600))
	}
	for link, target := range map[string]string{
		"kit/inner": ".env.local", "kit/outer": "../.env", "kit/.env": "values", "kit/chain": "../.envrc", ".envrc": "vault",
	} {
		err = errors.Join(err, os.Symlink(target, link))
	}
	if err = errors.Join(err, os.Link("kit/.env.local", "kit/hard")); err != nil {
		t.Skip("this needs links: ", err)
	}
	root, _ := filepath.Abs("kit")
	copied, err := Take(root)
	if err != nil {
		t.Fatal(err)
	}
	defer func() { _ = copied.Remove() }()
	folder, _ := copied.Fresh()
	for _, name := range []string{
		".env.local", "deep/prod.env", "values", "inner", "outer", ".env", "chain", "hard", ".env.example",
	} {
		if text, err := os.ReadFile(filepath.Join(folder, name)); err != nil || len(text) > 0 != (name == ".env.example") {
			t.Errorf("%s holds %q: %v", name, text, err)
		}
	}
	if changed := copied.ChangedSince(); changed != nil {
		t.Errorf("%q count as changed", changed)
	}
}
