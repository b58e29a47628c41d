package recording

import (
	"fmt"
	"net/http"
	"net/url"
	"os"
	"path/filepath"
	"strings"
	"sync"
	"testing"

	"toolkit/internal/data/secrets"
	"toolkit/internal/exec/mockhttp"
	"toolkit/spec"
)

func exchange(address, contentType, body string) Exchange {
	parsed, _ := url.Parse(address)
	request := mockhttp.Request{Method: http.MethodGet, URL: parsed, Headers: http.Header{}}
	return Exchange{Request: request, Status: http.StatusOK, Headers: http.Header{
		"Content-Type": {contentType},
	}, Pieces: [][]byte{[]byte(body)}}
}

func record(t *testing.T, root string, exchanges ...Exchange) []string {
	mocks, notes, _ := Make(exchanges, nil)
	saved, err := Store{Root: root, File: "mocks/get.yaml"}.Save(mocks)
	if err != nil {
		t.Error(err)
	}
	return append(notes, saved...)
}

func TestABodyIsReplayedByteForByte(t *testing.T) {
	t.Setenv("TOOLKIT_HOME", t.TempDir())
	for body, written := range map[string]string{
		`{"a":"<é>/","b":[1.50,null,12345678901234567890]}`: "json: {a: <é>/, b: [1.50, null, 12345678901234567890]}\n",
		`{"a": "\u4f26 \ud83d\ude00, x", "b": [1, 2]}`:      "json_style: [spaced, ascii]",
		"{\"a\":\"\\u0026é\"}\n":                            "json_style: [escape-html, newline]",
		`["http:\/\/a.test\/"]`:                             "json_style: [escape-slash]",
		"{\n  \"a\": [\n    1\n  ]\n}":                      "json_style: [indent-2]",
		`{"a":1,"a":2}`:                                     "body: '",
		`{ "odd" : 1 }`:                                     "body: '",
		"line\r\nline ":                                     `body: "line\r\nline "`,
		"caf\xe9":                                           "!!binary",
		"":                                                  "status: 200",
	} {
		root := t.TempDir()
		record(t, root, exchange("https://api.test/a", "application/json", body))
		text, _ := os.ReadFile(filepath.Join(root, "mocks", "get.yaml"))
		mocks, err := spec.ReadMocks(os.DirFS(root))
		if err != nil || string(mocks[0].Response.Body) != body || !strings.Contains(string(text), written) {
			t.Errorf("%q, %v:\n%s", body, err, text)
		}
	}
}

func TestRecordingsAtTheSameTimeLoseNothing(t *testing.T) {
	t.Setenv("TOOLKIT_HOME", t.TempDir())
	root := t.TempDir()
	var recorders sync.WaitGroup
	for i := range 4 {
		recorders.Go(func() {
			page := exchange(fmt.Sprintf("https://api.test/%d?page=2", i), "text/plain", "second")
			record(t, root, exchange(fmt.Sprint("https://api.test/", i), "text/plain", "first"), page)
		})
	}
	recorders.Wait()
	mocks, err := spec.ReadMocks(os.DirFS(root))
	if err != nil || len(mocks) != 8 {
		t.Fatalf("%d mocks, %v", len(mocks), err)
	}
	for i := range 4 {
		mock := mockhttp.Match(mocks, exchange(fmt.Sprintf("https://api.test/%d?page=2", i), "", "").Request)
		if string(mock.Response.Body) != "second" {
			t.Errorf("the first page of %d hides the second", i)
		}
	}
}

func TestWhatCannotBeRecordedIsSaid(t *testing.T) {
	t.Setenv("TOOLKIT_HOME", t.TempDir())
	huge, packed := exchange("https://api.test/huge", "", ""), exchange("https://api.test/packed", "", "\x01")
	huge.TooLarge = true
	packed.Headers.Set("Content-Encoding", "br")
	notes := strings.Join(record(t, t.TempDir(), huge, packed), "\n")
	if !strings.Contains(notes, "huge was not recorded: its body is larger than the limit of 8 MB") ||
		!strings.Contains(notes, `compressed as "br"`) {
		t.Error(notes)
	}
}

func TestSecretsAreFoundInEncodedFiles(t *testing.T) {
	swaps := secrets.Swaps{}.With(secrets.Swap{Key: "KEY", Real: "real-1234", Mock: "mock"},
		secrets.Swap{Key: "PIN", Real: "54321", Mock: "1"})
	if got := string(ScrubBody(
		[]byte("\xff\xfer\x00e\x00a\x00l\x00-\x001\x002\x003\x004\x00"), swaps)); got != "\xff\xfem\x00o\x00c\x00k\x00" {
		t.Errorf("UTF-16 became %q", got)
	}
	if got := ScrubBody(mockhttp.Gzip([]byte("a real-1234")), swaps); string(got) != string(
		mockhttp.Gzip([]byte("a mock"))) {
		t.Errorf("gzip became %q", got)
	}
	if key := shortSecretIn("/bot54321/", swaps); key != "PIN" {
		t.Errorf("the short secret went unnoticed: %q", key)
	}
}

func TestHalfAnAnswerReplacesNothing(t *testing.T) {
	t.Setenv("TOOLKIT_HOME", t.TempDir())
	root := t.TempDir()
	record(t, root, exchange("https://api.test/a", "application/json", `{"n":1}`))
	half := exchange("https://api.test/a", "application/json", `{"n":`)
	made, _, _ := Make([]Exchange{half}, nil)
	if _, err := (Store{Root: root, File: "mocks/get.yaml", Failed: true, CutShort: true}).Save(made); err != nil {
		t.Fatal(err)
	}
	half.Headers.Set("Content-Length", "7")
	if notes := strings.Join(record(t, root, half), "\n"); !strings.Contains(notes, "its answer was cut off") {
		t.Error(notes)
	}
	mocks, err := spec.ReadMocks(os.DirFS(root))
	if err != nil || len(mocks) != 1 || string(mocks[0].Response.Body) != `{"n":1}` {
		t.Errorf("%v: %+v", err, mocks)
	}
}
