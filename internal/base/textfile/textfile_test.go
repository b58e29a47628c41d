package textfile

import (
	"errors"
	"os"
	"slices"
	"strings"
	"testing"
	"testing/fstest"
)

func must(t *testing.T, errs ...error) {
	t.Helper()
	if err := errors.Join(errs...); err != nil {
		t.Fatal(err)
	}
}

func TestReadDecodesTextAndRefusesTheRest(t *testing.T) {
	const notText = "a.txt is not UTF-8 text; save it as UTF-8"
	tooLong := strings.Repeat("x", maxSize+1)
	for _, c := range []struct{ data, want string }{
		{"é\r\n", "é\r\n"},
		{"\ufeffé", "é"},
		{"\xff\xfe\xe9\x00", "é"},
		{"\xfe\xff\x00\xe9", "é"},
		{"caf\xe9", notText},
		{"a\x00b\x00", notText},
		{tooLong, "a.txt is larger than the limit of 16 MB"},
	} {
		fromFile, fileErr := Read(fstest.MapFS{"a.txt": {Data: []byte(c.data)}}, "a.txt")
		fromStream, streamErr := ReadFrom(strings.NewReader(c.data), "a.txt")
		if fileErr != nil && streamErr != nil {
			fromFile, fromStream = fileErr.Error(), streamErr.Error()
		}
		if fromFile != c.want || fromStream != c.want {
			t.Errorf("%.20q: got %.60q and %.60q, want %q", c.data, fromFile, fromStream, c.want)
		}
	}
}

func TestLines(t *testing.T) {
	if got := Lines("a\r\nb\rc\n"); !slices.Equal(got, []string{"a", "b", "c", ""}) {
		t.Errorf("got %q", got)
	}
}

func TestALinkExistsUnlessItDangles(t *testing.T) {
	t.Chdir(t.TempDir())
	must(t, os.WriteFile("file", nil, 0o600), os.Symlink("missing", "dangling"), os.Symlink("loop", "loop"))
	for name, want := range map[string]bool{"file": true, "missing": false, "dangling": false, "loop": true} {
		if Exists(os.DirFS("."), name) != want {
			t.Errorf("%s: want %v", name, want)
		}
	}
}
