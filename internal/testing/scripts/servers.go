package scripts

import (
	"compress/gzip"
	"encoding/json"
	"encoding/pem"
	"fmt"
	"io"
	"net/http"
	"net/http/httptest"
	"net/url"
	"os"
	"strconv"
	"strings"
	"sync/atomic"

	"github.com/rogpeppe/go-internal/testscript"
)

// serve starts a loopback server at $SERVER. /weather is a weather service; other paths echo their query.
func weatherServer(ts *testscript.TestScript, _ bool, _ []string) {
	server := httptest.NewServer(http.HandlerFunc(func(w http.ResponseWriter, r *http.Request) {
		query := r.URL.Query()
		status, err := strconv.Atoi(query.Get("q")) // A city such as "429" asks for that status.
		switch {
		case r.URL.Path != "/weather":
			fmt.Fprint(w, "real:", r.URL.RawQuery)
		case query.Get("appid") != "real-key-12345":
			w.WriteHeader(http.StatusUnauthorized)
		case err == nil:
			w.WriteHeader(status)
		default:
			fmt.Fprintf(w, `{"name": %q, "sys": {"country": "FR"}, "weather": [{"description": "sun"}],
				"main": {"temp": 20, "feels_like": 19, "humidity": 40}, "wind": {"speed": 2}}`, query.Get("q"))
		}
	}))
	ts.Defer(server.Close)
	ts.Setenv("SERVER", server.Listener.Addr().String())
}

// service starts an HTTPS server on loopback at $SERVICE, with its certificate in $SSL_CERT_FILE, for recordings.
func recordingServer(ts *testscript.TestScript, _ bool, _ []string) {
	var count atomic.Int64
	routes := http.NewServeMux()
	routes.HandleFunc("/v1/echo", func(w http.ResponseWriter, r *http.Request) {
		body, _ := io.ReadAll(r.Body)
		http.SetCookie(w, &http.Cookie{Name: "session", Value: "c00kie-9f8e7d6c"})
		w.Header().Set("Content-Type", "application/json")
		w.Header().Set("X-Seen-Key", r.Header.Get("X-Api-Key"))
		_ = json.NewEncoder(w).Encode(map[string]string{
			"url": "https://" + r.Host + r.URL.RequestURI(), "authorization": r.Header.Get("Authorization"),
			"body": string(body),
		})
	})
	routes.HandleFunc("/v1/moved", func(w http.ResponseWriter, r *http.Request) {
		http.Redirect(w, r, "/v1/packed?"+r.URL.RawQuery, http.StatusFound)
	})
	routes.HandleFunc("/v1/packed", func(w http.ResponseWriter, r *http.Request) {
		w.Header().Set("Content-Encoding", "gzip")
		w.Header().Set("Content-Type", "text/plain; charset=utf-8")
		packer := gzip.NewWriter(w)
		fmt.Fprintf(packer, "伦敦: rain\nfor %s\n", url.QueryEscape(r.URL.Query().Get("key")))
		_ = packer.Close()
	})
	routes.HandleFunc("/v1/image", func(w http.ResponseWriter, _ *http.Request) {
		w.Header().Set("Content-Type", "image/png")
		fmt.Fprint(w, "\x89PNG\r\n\x1a\n\x00\xff")
		w.(http.Flusher).Flush() // This makes the body chunked.
		fmt.Fprint(w, strings.Repeat("\xfe\x00", 100))
	})
	routes.HandleFunc("/v1/count", func(w http.ResponseWriter, _ *http.Request) {
		w.Header().Set("Content-Type", "application/json")
		fmt.Fprintf(w, `{"n": %d}`, count.Add(1))
	})
	routes.HandleFunc("/v1/login", func(w http.ResponseWriter, _ *http.Request) {
		fmt.Fprint(w, `{"access_token":"issued-7f3a9c2e5b"}`)
	})
	addRecordingRoutes(routes)
	server := httptest.NewTLSServer(routes)
	ts.Defer(server.Close)
	certificate := ts.MkAbs(".service.pem")
	encoded := pem.EncodeToMemory(&pem.Block{Type: "CERTIFICATE", Bytes: server.Certificate().Raw})
	ts.Check(os.WriteFile(certificate, encoded, 0o600))
	ts.Setenv("SERVICE", server.URL)
	ts.Setenv("SSL_CERT_FILE", certificate)
	ts.Setenv("REQUESTS_CA_BUNDLE", certificate)
}
