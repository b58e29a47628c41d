package recording

import (
	"encoding/base64"
	"encoding/json"
	"fmt"
	"html"
	"net/http"
	"net/url"
	"os"
	"path/filepath"
	"strings"
	"testing"

	"pgregory.net/rapid"

	"toolkit/internal/data/secrets"
	"toolkit/internal/exec/mockhttp"
	"toolkit/internal/testing/testenv/property"
	"toolkit/spec"
)

func asJSON(value any) []byte {
	text, _ := json.Marshal(value)
	return text
}

// Each puts a secret, with some text after it, where a client or a server would.
var hidingPlaces = []func(e *Exchange, secret, more string){
	func(e *Exchange, secret, more string) {
		e.Request.URL.RawQuery = url.Values{"k": {secret}, "q": {more}}.Encode()
	},
	func(e *Exchange, secret, _ string) { e.Request.URL.RawQuery = url.Values{secret: {"1"}}.Encode() },
	func(e *Exchange, secret, _ string) { e.Request.URL.Path = "/bot" + secret + "/send" },
	func(e *Exchange, secret, _ string) { e.Request.URL.User = url.UserPassword("me", secret) },
	func(e *Exchange, secret, _ string) { e.Request.Headers.Set("X-Custom", secret) },
	func(e *Exchange, secret, more string) {
		e.Request.Body = asJSON(map[string]any{"a": []string{secret + " " + more}})
		e.Request.Headers.Set("Content-Type", "application/json")
	},
	func(e *Exchange, secret, more string) {
		e.Request.Body = []byte(url.Values{"k": {secret}, "q": {more}}.Encode())
		e.Request.Headers.Set("Content-Type", "application/x-www-form-urlencoded")
	},
	func(e *Exchange, secret, more string) { e.Request.Body = []byte(secret + " " + more) },
	func(e *Exchange, secret, _ string) {
		e.Headers.Set("Location", "https://api.test/b?k="+url.QueryEscape(secret))
	},
	func(e *Exchange, secret, _ string) { e.Headers.Set("X-Echo", secret) },
	func(e *Exchange, secret, _ string) {
		e.Headers.Set("Set-Cookie", "s="+url.QueryEscape(secret)+"; Secure")
	},
	func(e *Exchange, secret, _ string) {
		e.Pieces = [][]byte{[]byte("a\n"), []byte("b " + secret[:4]), []byte(secret[4:]), []byte(" c")}
	},
	func(e *Exchange, secret, more string) { e.Pieces = [][]byte{asJSON(map[string]string{secret: more})} },
	func(e *Exchange, secret, more string) {
		e.Pieces = [][]byte{asJSON([]string{string(asJSON(secret)), more})}
	},
	func(e *Exchange, secret, more string) {
		e.Pieces = [][]byte{[]byte("<p>" + html.EscapeString(secret+" "+more))}
	},
	func(e *Exchange, secret, more string) { e.Pieces = [][]byte{[]byte("\xff\x00" + secret + " " + more)} },
	func(e *Exchange, secret, _ string) {
		e.Pieces = [][]byte{[]byte("Basic " + base64.StdEncoding.EncodeToString([]byte("me:"+secret)))}
	},
	func(e *Exchange, secret, more string) {
		e.Pieces = [][]byte{mockhttp.Gzip([]byte(secret + " " + more))}
		e.Headers.Set("Content-Encoding", "gzip")
	},
}

func TestNoSecretIsStored(t *testing.T) {
	t.Setenv("TOOLKIT_HOME", t.TempDir())
	root := t.TempDir()
	// No escaping changes this part of the secret.
	const core = "Zq7Xk2Vw"
	property.Check(t, func(t *rapid.T) {
		defer os.RemoveAll(filepath.Join(root, "mocks"))
		secret := core + rapid.StringMatching(`[a-z0-9/+=&<"' é伦:@%\\-]{0,12}z`).Draw(t, "secret")
		var exchanges []Exchange
		for i, hide := range hidingPlaces {
			e := exchange(fmt.Sprint("https://api.test/", i),
				rapid.SampledFrom([]string{"application/json", "text/html", ""}).Draw(t, "type"), "")
			hide(&e, secret, property.Text().Draw(t, "more"))
			e.Request.Method = http.MethodPost
			exchanges = append(exchanges, e)
		}
		made, notes, _ := Make(exchanges, secrets.Swaps{}.With(secrets.Swap{Key: "KEY", Real: secret, Mock: "mock-key"}))
		_, err := Store{Root: root, File: "mocks/get.yaml"}.Save(made)
		mocks, readErr := spec.ReadMocks(os.DirFS(root))
		if err != nil || readErr != nil || len(mocks) != len(hidingPlaces) {
			t.Fatalf("%d mocks, %v, %v, %q", len(mocks), err, readErr, notes)
		}
		file, _ := os.ReadFile(filepath.Join(root, "mocks", "get.yaml"))
		stored := string(file) + strings.Join(notes, "\n")
		for _, mock := range mocks {
			decoded, _ := base64.StdEncoding.DecodeString(strings.TrimPrefix(string(mock.Response.Body), "Basic "))
			stored += string(mock.Response.Body) + string(decoded)
		}
		if strings.Contains(stored, core) {
			t.Errorf("the secret is in:\n%s", stored)
		}
	})
}
