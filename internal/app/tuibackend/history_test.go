package tuibackend

import (
	"fmt"
	"os"
	"path/filepath"
	"runtime"
	"slices"
	"strings"
	"sync"
	"testing"
	"time"

	"toolkit/internal/data/jsondata"
	"toolkit/internal/data/secrets"
	"toolkit/spec"
)

func stored(t *testing.T, text []byte) (root, path string) {
	t.Setenv("TOOLKIT_HOME", t.TempDir())
	root = t.TempDir()
	path, _ = fileFor(root)
	if err := os.MkdirAll(filepath.Dir(path), 0o700); err != nil {
		t.Fatal(err)
	}
	if text != nil {
		if err := os.WriteFile(path, text, 0o600); err != nil {
			t.Fatal(err)
		}
	}
	return root, path
}

func numbered(tool string, n int) HistoryEntry {
	call := NewHistoryEntry(&spec.Tool{Name: tool}, spec.Object{{Key: "n", Value: n}}, nil, nil)
	call.Time = time.Unix(int64(n), 0)
	return call
}

func TestFormat1Opens(t *testing.T) {
	text, _ := os.ReadFile("testdata/format1.json")
	root, _ := stored(t, text)
	calls, err := ReadHistory(root)
	want := `"calls":` + string(jsondata.Encode(calls)) + "}"
	if err != nil || !strings.Contains(string(text), want) || calls[0].Values().Text("city") != "北京" {
		t.Errorf("%s, %v", want, err)
	}
}

func TestAFileThatCannotBeReadIsLeftAlone(t *testing.T) {
	for text, want := range map[string]string{
		`{"format": 2, "calls": 7}`: "newer toolkit", `{"format": 1, "calls": [`: "fix or delete",
	} {
		root, path := stored(t, []byte(text))
		err := AddToHistory(root, numbered("a", 1))
		after, _ := os.ReadFile(path)
		if err == nil || !strings.Contains(err.Error(), want) || !strings.Contains(err.Error(), path) ||
			string(after) != text {
			t.Errorf("%s became %s: %v", text, after, err)
		}
	}
}

func TestTestersSideBySideLoseNothing(t *testing.T) {
	root, path := stored(t, nil)
	var group sync.WaitGroup
	for n := range 8 {
		group.Go(func() {
			if err := AddToHistory(root, numbered("a", n)); err != nil {
				t.Error(err)
			}
		})
	}
	group.Wait()
	if calls, _ := ReadHistory(root); len(calls) != 8 || string(calls[0].Arguments) != `{"n":7}` {
		t.Errorf("%+v", calls)
	}
	if info, _ := os.Stat(path); runtime.GOOS != "windows" && info.Mode().Perm() != 0o600 {
		t.Errorf("mode %v", info.Mode())
	}
}

func TestEachToolKeepsItsLastCall(t *testing.T) {
	calls := []HistoryEntry{numbered("rare", 0), numbered("rare", 1)}
	for n := range 2 * kept {
		calls = append(calls, numbered("usual", 2+n), numbered("usual", 2+n))
	}
	if got := MergeHistory(calls); len(got) != kept+1 || fmt.Sprint(got[kept]) != fmt.Sprint(calls[1]) {
		t.Errorf("%d calls, the last %v", len(got), got[len(got)-1])
	}
}

func TestSecretsAreLeftOut(t *testing.T) {
	issued := "sk-" + strings.Repeat("a1B2", 8)
	for text, isSecret := range map[string]bool{
		`{"city": "London"}`: false, `{"key": "colour"}`: false, `{"max_tokens": 5}`: false, `{"use_password": true}`: false,
		`{"url": "https://a.test/x?page=2"}`: false, `{"commit": "9f86d081884c7d659a2feaa0c55ad015"}`: false,
		`{"customer": {"phone": 5551234}}`: true, `{"shop": {"phone": 5551234}}`: false,
		`{"apiKey": "x"}`: true, `{"pin": 1234}`: true, `{"token": "x"}`: true, `{"key": "9f86d081884c"}`: true,
		`{"q": "it is known-value-1 here"}`: true, `{"q": ["a", "known%2Dvalue-1"]}`: true,
		`{"headers": {"Authorization": "x"}}`: true, `{"db": "postgres://me:pw@db.test/x"}`: true,
		`{"url": "https://a.test/x?api_key=9f86d081884c"}`: true, `{"code": "client = Client('` + issued + `')"}`: true,
		`{"command": "curl -H 'Authorization: Bearer 9f86d081884c' a.test"}`: true,
		`{"text": "` + strings.Repeat("long ", maxValue) + `"}`:              true,
	} {
		decoded, _ := jsondata.Decode([]byte(text))
		arguments := decoded.(spec.Object)
		call := NewHistoryEntry(&spec.Tool{}, arguments, secrets.NewMask("known-value-1"),
			&spec.Manifest{Redact: []string{"customer.phone"}})
		if slices.Contains(call.LeftOut, arguments[0].Key) != isSecret || (len(call.Values()) == 0) != isSecret {
			t.Errorf("%.80s: stored %.80s", text, call.Arguments)
		}
	}
}

func TestAnArgumentThatRepeatsASecretIsLeftOut(t *testing.T) {
	arguments := spec.Object{
		{Key: "note", Value: "use hunter22 there"}, {Key: "password", Value: "hunter22"}, {Key: "city", Value: "Oslo"},
	}
	if call := NewHistoryEntry(&spec.Tool{}, arguments, nil, nil); string(call.Arguments) != `{"city":"Oslo"}` {
		t.Errorf("stored %s", call.Arguments)
	}
}
