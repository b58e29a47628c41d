package release

import (
	"encoding/base64"
	"os"
	"path/filepath"
	"strconv"
	"strings"
	"testing"
	"testing/fstest"

	"toolkit/discover"
)

func TestSecretsInFiles(t *testing.T) {
	// Every value here is made up.
	const random, key, credential = "q7Zk2Vw9Xr4Tn8Bm3Lp6Hd5Fs1Gj0CyAeUoI", "a key", "a credential"
	header, body := "-----BEGIN PRIVATE"+" KEY-----", strings.Repeat("MIIE", 16)
	encode := func(text string) string { return base64.RawURLEncoding.EncodeToString([]byte(text)) }
	token := func(claims, signature string) string {
		return encode(`{"alg":"HS256"}`) + "." + encode(claims) + "." + signature
	}
	root := t.TempDir()
	dotenv := "SVC_KEY=9f8e7d6c5b4a\nDB_PASSWORD=correct-horse-battery\nTRIAL_KEY=trial_test_7Hq2Zk9Vw4Xr8Tn3Bm\n" +
		"DB=postgres://u:Tr0ub4dor-x@db.test/x\nCOPIED_KEY=your-key-here\nADMIN_PASSWORD=postgres\n" +
		"SHORT_PASSWORD=hunter2\nWORD_PASSWORD=sunshine\nA_KEY=contest-winner\nB_KEY=sk_test_51Hx9\nDEV_KEY=test-key-123\n" +
		"HOOK_SECRET=https://hooks.corp.test/in/alerts-x7\nLONG_KEY=5b4a39281706f5e4d3c2\nLOUD_KEY=OPEN_SESAME_NOW\n"
	if err := os.WriteFile(filepath.Join(root, ".env"), []byte(dotenv), 0o600); err != nil {
		t.Fatal(err)
	}
	tree, err := discover.Load(fstest.MapFS{})
	if err != nil {
		t.Fatal(err)
	}
	for _, c := range [][3]string{
		{"a.pem", header + "\n" + body, key},
		{"a.json", `{"k": "` + header + `\n` + body, key},
		{"a.py", `K = ("` + header + `\n"` + "\n    \"" + body, key},
		{"a.pem", header + "\nProc-Type: 4,ENCRYPTED\nDEK-Info: AES-128-CBC,1F\n\n" + body, key},
		{"README.md", "Use ghp" + "_" + random + ".", key},
		{"a.json", `{"client_secret": "` + random + `"}`, credential},
		{"tests/a.yaml", "Authorization: Bearer " + random, credential},
		{"docs/a.md", "curl 'https://a.test/?api_key=" + random + "'", credential},
		{"a.txt", "https://hooks.slack" + ".com/services/T01/B02/" + random, credential},
		{"a.txt", token(`{"sub":"bob"}`, random), credential},
		{".npmrc", "npm" + "_" + random, credential},
		{"config.yaml", "db: postgres://app:Wint3rIsHere@db.test/x", credential},
		{"config.ini", "password = Wint3rIsHere", credential},
		{".env.example", "SVC_KEY=9f8e7d6c5b4a", "the real value of SVC_KEY"},
		{"a.yaml", "data: " + encode("user:9f8e7d6c5b4a"), "the real value of SVC_KEY"},
		{"a.db", "\x00\x019f8e7d6c5b4a\x00", "the real value of SVC_KEY"},
		{"a.md", "It is correct-horse-battery.", "the real value of DB_PASSWORD"},
		{"a.md", "trial_test_7Hq2Zk9Vw4Xr8Tn3Bm", "the real value of TRIAL_KEY"},
		{"a.md", "Log in with Tr0ub4dor-x", "the real value of DB"},
		{".env.example", "SHORT_PASSWORD=hunter2\r", "the real value of SHORT_PASSWORD"},
		{"a.py", `os.getenv("WORD_PASSWORD", "sunshine")`, "the real value of WORD_PASSWORD"},
		{"a.yaml", "hook_secret: https://hooks.corp.test/in/alerts-x7", "the real value of HOOK_SECRET"},
		{"a.md", "`export LOUD_KEY=OPEN_SESAME_NOW`", "the real value of LOUD_KEY"},
		{"a.md", "Say contest-winner.", "the real value of A_KEY"},
		{"a.md", "Use sk_test_51Hx9.", "the real value of B_KEY"},
		{"a.yaml", "k: 5b4a39281706f5e4d3c2 # toolkit: ignore[code-secret-hardcoded]", "the real value of LONG_KEY"},

		{"a.md", "It starts with " + header + ".\n", ""},
		{".env.example", "COPIED_KEY=your-key-here\nADMIN_PASSWORD=postgres", ""},
		{"a.md", "WORD_PASSWORD is needed, rain or sunshine. DEV_KEY=test-key-123", ""},
		{"a.yaml", "k: correct-horse-battery # toolkit: ignore[code-secret-hardcoded]", ""},
		{"tests/test_a.py", `login(password="Wint3rIsHere")`, ""},
		{"tests/a.py", token(`{"sub":"1234567890"}`, random) + " " + token(`{"sub":"bob"}`, "signature"), ""},
		{"tests/a.py", `{"token": "` + encode("AWS:rolepassword") + `"}`, ""},
		{"a.json", `{"hashed_secret": "` + random + `", "js-tokens": {"integrity": "sha512-` + random + `x"}}`, ""},
		{"a.py", `client_token = "unique-token-123"`, ""},
		{"a.yaml", "api_key: " + random + " # toolkit: ignore[code-secret-hardcoded]", ""},
	} {
		s := (&Plan{Project: &Project{root: root, folder: "."}, tree: tree}).newSearch()
		s.text(c[0], "first\n"+c[1], "", strconv.Itoa)
		if got := strings.TrimSuffix(s.places["2"], " is written there"); got != c[2] || len(s.places) > min(len(got), 1) {
			t.Errorf("%s: %s: got %v", c[0], c[1], s.places)
		}
	}
}
