package scripts

import (
	"io"
	"net/http"
	"net/http/cgi"
	"net/http/httptest"
	"os"
	"os/exec"
	"path/filepath"
	"strings"

	"github.com/rogpeppe/go-internal/testscript"
)

// gitserver FOLDER serves the repositories in it at $GIT_SERVER, through git's own backend, to the user "me" with the
// password "hidden-token". A file FOLDER/fault breaks the connection of each push, "before" the server acts or "after".
// If the file also says "for good", every later request is broken too.
func gitServer(ts *testscript.TestScript, _ bool, args []string) {
	folder := ts.MkAbs(args[0])
	git, err := exec.LookPath("git")
	ts.Check(err)
	backend := &cgi.Handler{
		Path: git, Args: []string{"http-backend"}, Stderr: io.Discard,
		Env: []string{"GIT_PROJECT_ROOT=" + folder, "GIT_HTTP_EXPORT_ALL=1", "REMOTE_USER=me", "GIT_CONFIG_NOSYSTEM=1"},
	}
	faultFile := filepath.Join(folder, "fault")
	server := httptest.NewServer(http.HandlerFunc(func(w http.ResponseWriter, r *http.Request) {
		text, _ := os.ReadFile(faultFile)
		fault := strings.TrimSpace(string(text))
		if user, password, _ := r.BasicAuth(); user != "me" || password != "hidden-token" {
			w.Header().Set("WWW-Authenticate", `Basic realm="git"`)
			w.WriteHeader(http.StatusUnauthorized)
			return
		}
		// CGI needs to know a body's length.
		body, _ := io.ReadAll(r.Body)
		r.Body = io.NopCloser(strings.NewReader(string(body)))
		r.ContentLength, r.TransferEncoding = int64(len(body)), nil
		isPush := strings.HasSuffix(r.URL.Path, "/git-receive-pack")
		if fault == "" || fault != "down" && !isPush {
			backend.ServeHTTP(w, r)
			return
		}
		if strings.HasPrefix(fault, "after") {
			backend.ServeHTTP(httptest.NewRecorder(), r)
		}
		if strings.Contains(fault, "for good") {
			_ = os.WriteFile(faultFile, []byte("down"), 0o600)
		}
		panic(http.ErrAbortHandler)
	}))
	ts.Defer(server.Close)
	ts.Setenv("GIT_SERVER", server.Listener.Addr().String())
	ts.Setenv("GIT_TERMINAL_PROMPT", "0")
}
