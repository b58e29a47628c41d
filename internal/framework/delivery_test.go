package framework

import "testing"

func TestAddressesForPip(t *testing.T) {
	for address, want := range map[string]string{
		"https://forge.test/a/b.git": "https://forge.test/a/b.git",
		"git@forge.test:a/b.git":     "ssh://git@forge.test/a/b.git",
		"host:a/b.git":               "ssh://host/a/b.git",
		"bob@box.test:a/b.git":       "ssh://bob@box.test/~/a/b.git",
		"box:b.git":                  "ssh://box/~/b.git",
		"bob@box.test:/srv/b.git":    "ssh://bob@box.test/srv/b.git",
		"/srv/c#/a:b.git":            "file:///srv/c%23/a:b.git",
		"C:/srv/b.git":               "file:///C:/srv/b.git",
	} {
		if got := asURL(address); got != want {
			t.Errorf("%s: got %s", address, got)
		}
	}
}
