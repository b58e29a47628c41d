package uv

import (
	"cmp"
	"context"
	"crypto/tls"
	"crypto/x509"
	"fmt"
	"io"
	"net/http"
	"net/url"
	"os"
	"path/filepath"
	"runtime"
	"slices"
	"strings"
	"time"

	"toolkit/internal/base/textfile"
)

const maxDownload = 256 << 20

// client reads from an index with pip's certificates and proxy, and the credentials in .netrc.
type client struct{ http.Client }

func newClient(pip map[string]string) *client {
	transport := &http.Transport{Proxy: http.ProxyFromEnvironment, ResponseHeaderTimeout: time.Minute}
	if proxy, err := url.Parse(pip["proxy"]); err == nil && proxy.Host != "" {
		transport.Proxy = http.ProxyURL(proxy)
	}
	bundle, _ := os.ReadFile(pip["cert"])
	if roots, err := x509.SystemCertPool(); err == nil && roots.AppendCertsFromPEM(bundle) {
		transport.TLSClientConfig = &tls.Config{RootCAs: roots, MinVersion: tls.VersionTLS12}
	}
	return &client{http.Client{Transport: transport, Timeout: 10 * time.Minute}}
}

// get returns a file's content, and its address after any redirects.
func (c *client) get(ctx context.Context, address *url.URL) ([]byte, *url.URL, error) {
	if address.Scheme == "file" {
		data, err := os.ReadFile(LocalPath(address))
		return data, address, err
	}
	request, err := http.NewRequestWithContext(ctx, http.MethodGet, address.String(), nil)
	if err != nil {
		return nil, nil, err
	}
	request.Header.Set("Accept", "text/html, */*;q=0.1")
	if login, password := netrcLogin(address.Hostname()); address.User == nil && password != "" {
		request.SetBasicAuth(login, password)
	}
	response, err := c.Do(request)
	if err != nil {
		return nil, nil, err
	}
	defer func() { _ = response.Body.Close() }()
	if response.StatusCode != http.StatusOK {
		return nil, nil, fmt.Errorf("%s answered %s", address.Redacted(), response.Status)
	}
	data, err := readLimited(response.Body)
	return data, response.Request.URL, err
}

func readLimited(reader io.Reader) ([]byte, error) {
	data, err := io.ReadAll(io.LimitReader(reader, maxDownload+1))
	if len(data) > maxDownload {
		return nil, fmt.Errorf("the download is larger than the limit of %d MB", maxDownload>>20)
	}
	return data, err
}

func netrcLogin(host string) (login, password string) {
	home, _ := os.UserHomeDir()
	text, _ := textfile.ReadPath(cmp.Or(os.Getenv("NETRC"), filepath.Join(home, ".netrc")), ".netrc")
	_, entry, _ := strings.Cut(" "+strings.Join(strings.Fields(text), " "), " machine "+host+" ")
	values := map[string]string{}
	for pair := range slices.Chunk(strings.Fields(entry), 2) {
		if len(pair) < 2 || pair[0] == "machine" || pair[0] == "default" {
			break
		}
		values[pair[0]] = pair[1]
	}
	return values["login"], values["password"]
}

// LocalPath gives the path of a file: URL, and "" for any other.
func LocalPath(address *url.URL) string {
	if address.Scheme != "file" {
		return ""
	}
	if runtime.GOOS == "windows" {
		return filepath.FromSlash(strings.TrimPrefix(address.Path, "/"))
	}
	return cmp.Or(address.Path, address.Opaque)
}
