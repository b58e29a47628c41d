package main

import (
	"encoding/base64"
	"fmt"
	"io/fs"
	"math/rand/v2"
	"net/http"
	"net/http/httptest"
	"os"
	"path/filepath"
	"strings"
	"sync/atomic"
	"testing"

	"pgregory.net/rapid"

	"toolkit/internal/testing/testenv"
)

// plantings each put a secret into an answer, as a header or as a body.
var plantings = []func(secret string) (header, value string){
	func(s string) (string, string) { return "", `{"access_token": "` + s + `"}` },
	func(s string) (string, string) { return "", `{"users": [{"password": "a ` + s + `"}]}` },
	func(s string) (string, string) { return "", `{"customer": {"phone": "` + s + `"}}` },
	func(s string) (string, string) { return "", `{"dsn": "postgres://app:` + s + `@db.test/x"}` },
	func(s string) (string, string) {
		return "", `{"link": "https:\/\/cdn.test\/f?X-Amz-Signature=` + s + `"}`
	},
	func(s string) (string, string) { return "", `{"inner": "{\"client_secret\": \"` + s + `\"}"}` },
	func(s string) (string, string) { return "", `<r><SessionToken>` + s + `</SessionToken></r>` },
	func(s string) (string, string) { return "", "refresh_token=" + s + "&scope=all" },
	func(s string) (string, string) { return "", "data: {\"api_key\": \"" + s + "\"}\n\n" },
	func(s string) (string, string) { return "", "Here: ey" + "JhbGciOiJIUzI1NiJ9.eyJzdWIiOiIxIn0." + s + s },
	func(s string) (string, string) {
		const label = "PRIVATE" + " KEY-----"
		return "", "-----BEGIN " + label + "\n" + s + s + s + "\n-----END " + label + "\n"
	},
	func(s string) (string, string) { return "X-Auth-Token", s },
	func(s string) (string, string) { return "Set-Cookie", "sid=" + s + "; HttpOnly" },
	func(s string) (string, string) { return "Location", "https://app.test/cb#access_token=" + s },
}

const plantedTools = `import base64, json, os, urllib.request

def fetch(password: str, count: int) -> str:
    key, seen = os.environ["API_KEY"], []
    for i in range(count):
        body = json.dumps({"password": password, "pair": base64.b64encode(b"me:" + key.encode()).decode()}).encode()
        with urllib.request.urlopen(f"{os.environ['API_URL']}/{i}?k={key}", body) as answer:
            seen += [answer.read().decode()]
            seen += [answer.headers.get(name, "").split(";")[0] for name in ("X-Auth-Token", "Set-Cookie", "Location")]
    print(*seen)
    if os.environ.get("BREAK"):
        raise ValueError("\n".join(seen))
    return "\n".join([*seen, "the key is " + key, password])
`

func TestNoPlantedSecretIsStoredOrReported(t *testing.T) {
	t.Parallel()
	rounds := 2
	if testenv.All() {
		rounds = 8
	}
	secret := rapid.StringMatching(`[A-Z][0-9][a-z]{2}[0-9][A-Za-z0-9]{7}[0-9][a-z][0-9][A-Z]{2}[0-9]`)
	for round := range rounds {
		t.Run(fmt.Sprint(round), func(t *testing.T) {
			t.Parallel()
			seed := rand.IntN(1 << 30)
			t.Logf("the seed is %d", seed)
			chosen := rapid.SliceOfN(rapid.IntRange(0, len(plantings)-1), 6, 10).Example(seed)
			values := rapid.SliceOfNDistinct(secret, 200, 200, rapid.ID).Example(seed)
			checkPlanted(t, chosen, values)
		})
	}
}

// checkPlanted has the server issue a new secret in each answer, so every live call meets other values.
func checkPlanted(t *testing.T, chosen []int, values []string) {
	key, password := values[0], values[1]
	var issued atomic.Int64
	server := httptest.NewServer(http.HandlerFunc(func(w http.ResponseWriter, r *http.Request) {
		var i int
		_, _ = fmt.Sscanf(r.URL.Path, "/%d", &i)
		if header, value := plantings[chosen[i]](values[1+issued.Add(1)]); header != "" {
			w.Header().Set(header, value)
		} else {
			fmt.Fprint(w, value)
		}
	}))
	defer server.Close()
	folder := t.TempDir()
	count := fmt.Sprint(len(chosen))
	arguments := "{password: '', count: " + count + "}"
	for name, text := range map[string]string{
		"toolkit.yaml": "format: 1\nname: kit\ntools: [tools.py]\nrecord: {redact: [customer.phone]}\n",
		"tools.py":     plantedTools,
		".env":         "API_URL=" + server.URL + "\nAPI_KEY=" + key + "\n",
		"tests/a.cases.yaml": "- {name: written, tool: fetch, args: " + arguments + ", expect: {equals: }}\n" +
			"- {name: fails, tool: fetch, args: " + arguments + ", config: {BREAK: 1}}\n",
	} {
		_ = os.MkdirAll(filepath.Join(folder, "tests"), 0o700)
		if err := os.WriteFile(filepath.Join(folder, name), []byte(text), 0o600); err != nil {
			t.Fatal(err)
		}
	}
	search := func(place, text string, secrets []string) {
		for _, secret := range secrets {
			packed := base64.StdEncoding.EncodeToString([]byte("me:" + secret))
			if strings.Contains(text, secret[:12]) || strings.Contains(text, packed[4:20]) {
				t.Fatalf("%s has %s:\n%s", place, secret, text)
			}
		}
	}
	call := "fetch --password " + password + " --count " + count
	for _, step := range []struct {
		line string
		code int
	}{
		{"run --record " + call, 0}, {"run --record --save a " + call, 0}, {"run --live --save b " + call, 0},
		{"run --save c " + call, 0}, {"test --live --no-faults written", 1},
		{"test --live --update --no-faults written", 0}, {"test --record --update --no-faults written", 0},
		{"test --live --no-faults --format json written", 0}, {"test --no-faults written", 0},
		{"test --record --no-faults --format junit fails", 1}, {"test --live --no-faults --format json fails", 1},
	} {
		out, code := inFolder(t, folder, strings.Fields(step.line)...)
		if code != step.code {
			t.Fatalf("%s exited with %d:\n%s", step.line, code, out)
		}
		// A tool's own result and logs may show what it was issued, but never the config.
		if search(step.line, out, values[:1]); strings.HasPrefix(step.line, "test") {
			search(step.line, out, values)
		}
		_ = fs.WalkDir(os.DirFS(folder), ".", func(name string, _ fs.DirEntry, _ error) error {
			if text, _ := os.ReadFile(filepath.Join(folder, name)); name != ".env" {
				search("after "+step.line+", "+name, string(text), values)
			}
			return nil
		})
	}
}
