package secrets

import "testing"

func TestNamesOfSecrets(t *testing.T) {
	for name, want := range map[string][2]bool{
		"apiKey": {true, true}, "DB_PASSWORD": {true, true}, "github_token": {true, true},
		"WEATHER_KEY": {false, true}, "token": {false, true},
		"sort_key": {false, false}, "next_token": {false, false}, "has_password": {false, false}, "": {false, false},
	} {
		if got := [2]bool{IsCredential(name), IsSecretKey(name)}; got != want {
			t.Errorf("%q: got %v as a parameter and as a setting, want %v", name, got, want)
		}
	}
}

func TestSecretsAreFoundByTheirLook(t *testing.T) {
	const random = "a1b2c3d4e5f6g7h8i9j0"
	for text, want := range map[string]string{
		"ghp_" + random:                         "ghp_" + random,
		"Bearer " + random:                      random,
		"https://a.test/?q=1&api_key=" + random: random,
		"postgres://me:hunter2hunter@db.test/a": "hunter2hunter",
		"https://a.test/?id=" + random:          "",
		"sk-your" + random:                      "",
		"sk-learn-is-a-library-2024":            "",
		"Bearer $" + random:                     "",
		"token=0x" + random + random:            "",
	} {
		if got := FindIn(text); got != want {
			t.Errorf("%q: got %q, want %q", text, got, want)
		}
	}
}

func TestCredentialsInURLsAreHidden(t *testing.T) {
	got := InURLs("https://token@a.test/v1?key=1 and redis://me:pass@b.test/0")
	if want := "https://***@a.test/v1?*** and redis://me:***@b.test/0"; got != want {
		t.Errorf("got %q", got)
	}
}
