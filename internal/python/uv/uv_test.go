package uv

import (
	"archive/zip"
	"bytes"
	"crypto/sha256"
	"encoding/pem"
	"fmt"
	"io"
	"net/http"
	"net/http/httptest"
	"os"
	"path"
	"path/filepath"
	"runtime"
	"slices"
	"strings"
	"testing"
)

// isolate leaves no uv, and no settings of whoever runs the tests.
func isolate(t *testing.T) (home string) {
	home = t.TempDir()
	for _, entry := range os.Environ() {
		if name, _, _ := strings.Cut(entry, "="); strings.HasPrefix(name, "UV_") || strings.HasPrefix(name, "PIP_") {
			t.Setenv(name, "")
		}
	}
	for _, name := range []string{"HOME", "XDG_CONFIG_HOME", "TOOLKIT_HOME", "PATH"} {
		t.Setenv(name, home)
	}
	return home
}

func write(t *testing.T, path, text string) {
	t.Helper()
	_ = os.MkdirAll(filepath.Dir(path), 0o755)
	if err := os.WriteFile(path, []byte(text), 0o755); err != nil {
		t.Fatal(err)
	}
}

func program(version string) string { return "#!/bin/sh\necho uv " + version }

// serveIndex serves wheels of uv over TLS, to me:hunter2 only. That of 0.9.9 has been tampered with.
func serveIndex(t *testing.T, home string) (address string) {
	if runtime.GOOS != "linux" {
		t.Skip("the wheels are for Linux")
	}
	wheelOf := func(version string) []byte {
		var data bytes.Buffer
		archive := zip.NewWriter(&data)
		file, _ := archive.Create("uv-" + version + ".data/scripts/uv")
		_, _ = io.WriteString(file, program(version))
		_ = archive.Close()
		return data.Bytes()
	}
	server := httptest.NewTLSServer(http.HandlerFunc(func(w http.ResponseWriter, r *http.Request) {
		if _, password, _ := r.BasicAuth(); password != "hunter2" {
			w.WriteHeader(http.StatusUnauthorized)
			return
		}
		if parts := strings.Split(path.Base(r.URL.Path), "-"); len(parts) > 1 {
			_, _ = w.Write(wheelOf(strings.Replace(parts[1], "0.9.9", "6.6.6", 1)))
			return
		}
		for version, attribute := range map[string]string{
			"0.9.9": "", "0.13.2": "", "0.13.10": `data-requires-python=">=3.8"`, "0.13.11": "data-yanked", "0.99.0": "",
		} {
			for _, platform := range []string{
				"win_amd64", "manylinux_2_17_x86_64", "manylinux_2_28_aarch64", "musllinux_1_1_x86_64",
			} {
				fmt.Fprintf(w, `<a %s href="../../files/uv-%s-py3-none-%s.whl#sha256=%x">uv</a>`,
					attribute, version, platform, sha256.Sum256(wheelOf(version)))
			}
		}
	}))
	t.Cleanup(server.Close)
	certificate := pem.EncodeToMemory(&pem.Block{Type: "CERTIFICATE", Bytes: server.Certificate().Raw})
	write(t, filepath.Join(home, "ca.pem"), string(certificate))
	t.Setenv("PIP_CERT", filepath.Join(home, "ca.pem"))
	return server.URL + "/simple"
}

func TestUVIsFetchedFromTheUsersIndex(t *testing.T) {
	home := isolate(t)
	address := serveIndex(t, home)
	write(t, filepath.Join(home, "uv"), program("0.4.0")) // It is on PATH, and too old.
	t.Setenv("PIP_INDEX_URL", strings.Replace(address, "//", "//me:hunter2@", 1))
	for _, c := range [][2]string{{"", "0.13.10"}, {">=0.50", "0.99.0"}, {"0.13.2", "0.13.2"}} {
		found, err := Get(t.Context(), c[0], io.Discard)
		if err != nil || filepath.Base(filepath.Dir(found.Path)) != c[1] {
			t.Fatalf("%q: got %v, %v", c[0], found, err)
		}
	}
	if _, err := Get(t.Context(), "0.9.9", io.Discard); err == nil || !strings.Contains(err.Error(), "hash") {
		t.Errorf("a changed wheel gave %v", err)
	}
	var progress bytes.Buffer
	if _, err := Get(t.Context(), "", &progress); err != nil || progress.Len() > 0 {
		t.Errorf("the second time gave %q, %v", &progress, err)
	}
}

func TestCredentialsComeFromNetrcAndAreNotShown(t *testing.T) {
	home := isolate(t)
	address := serveIndex(t, home)
	t.Setenv("UV_DEFAULT_INDEX", "own="+strings.Replace(address, "//", "//token123@", 1))
	_, err := Get(t.Context(), "", io.Discard)
	if err == nil || !strings.Contains(err.Error(), "401") || strings.Contains(err.Error(), "token123") {
		t.Errorf("got %v", err)
	}
	t.Setenv("UV_DEFAULT_INDEX", address)
	write(t, filepath.Join(home, ".netrc"),
		"machine other.test password no\nmachine 127.0.0.1\n login me\n password hunter2")
	if _, err := Get(t.Context(), "", io.Discard); err != nil {
		t.Error(err)
	}
}

func TestPipsSettingsCountOnlyWhereUVHasNone(t *testing.T) {
	home := isolate(t)
	write(t, filepath.Join(home, "pip", "pip.conf"), "\uFEFF# mine\r\n[install]\r\nindex_url: https://a.test\r\n"+
		"[global]\r\nindex-url = https://lost.test\r\nfind-links = /absent\r\nextra-index-url =\r\n  https://b.test\r\n"+
		"  https://c.test\r\n[download]\r\nno-index = yes")
	indexesOf := func(env []string) []string {
		return slices.DeleteFunc(env, func(entry string) bool { return !strings.HasPrefix(entry, "UV_") })
	}
	want := []string{"UV_DEFAULT_INDEX=https://a.test", "UV_EXTRA_INDEX_URL=https://b.test https://c.test"}
	if user := ReadUserIndexes(); !slices.Equal(indexesOf(user.Env(false, false)), want) || user.NoIndex ||
		len(indexesOf(user.Env(true, false))) > 0 {
		t.Errorf("got %+v", user)
	}
	write(t, filepath.Join(home, "uv", "uv.toml"), "[[index]]\nurl = 'https://d.test'\ndefault = true")
	if user := ReadUserIndexes(); user.IndexURL != "https://d.test" || len(indexesOf(user.Env(false, false))) > 0 {
		t.Errorf("got %+v", user)
	}
}
