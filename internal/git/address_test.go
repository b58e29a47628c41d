package git

import "testing"

func TestAddresses(t *testing.T) {
	const page = "https://github.com/me/kit"
	for address, want := range map[Address][3]string{
		"https://me:token@github.com/me/kit.git/":  {"https://github.com/me/kit.git/", page, "kit"},
		"git@github.com:me/kit.git":                {"git@github.com:me/kit.git", page, "kit"},
		"ssh://git:pass@ssh.github.com:443/me/kit": {"ssh://git@ssh.github.com:443/me/kit", page, "kit"},
		"https://github.com.test/me/kit":           {"https://github.com.test/me/kit", "", "kit"},
		"https://me:to/ken@git.test/kit":           {"https://git.test/kit", "", "kit"},
		"https://git.test/@me/kit?token=x":         {"https://git.test/@me/kit", "", "kit"},
		"https://me:to?ken@git.test/kit":           {"https://git.test/kit", "", "kit"},
		"/srv/my kit/.git":                         {"/srv/my kit/.git", "", "my kit"},
	} {
		if got := [3]string{address.Public(), address.GitHub(), address.Name()}; got != want {
			t.Errorf("%s: got %q", address, got)
		}
	}
	if !Address("git@github.com:me/kit.git").IsSame(page) || Address("https://github.com/you/kit").IsSame(page) {
		t.Error("IsSame goes by more than the host and path")
	}
}
