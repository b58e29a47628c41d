package openapi

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"net/http"
	"net/url"
	"strings"
	"time"

	"toolkit/internal/base/buildinfo"
	"toolkit/internal/base/fault"
)

// statusError is an answer other than 200.
type statusError int

func (e statusError) Error() string {
	return strings.TrimSpace(fmt.Sprintf("the server answered %d %s", int(e), http.StatusText(int(e))))
}

func openURL(ctx context.Context, text string) (*source, []byte, error) {
	address, err := url.Parse(text)
	if err != nil || address.Hostname() == "" || address.Scheme != "http" && address.Scheme != "https" {
		// The text is left out, since it may hold a password.
		return nil, nil, fault.New(fault.Usage,
			"the document's URL is not a valid http or https URL\nGive such a URL, or the path of a file.")
	}
	s := &source{name: bare(address).String(), address: address, user: address.User}
	data, final, err := s.download(ctx, address, false)
	if err != nil {
		return nil, nil, cmp.Or(ctx.Err(), downloadFault(s.name, err))
	}
	if !sameOrigin(address, final) {
		s.user = nil
	}
	s.address = bare(final)
	return s, data, nil
}

func downloadFault(name string, err error) error {
	kind, next := fault.Environment, "Check the URL and the network, or download the document and give its path."
	status, _ := errors.AsType[statusError](err)
	switch {
	case errors.Is(err, errTooLarge):
		kind, next = fault.Usage, "Give a smaller document."
	case status == http.StatusUnauthorized || status == http.StatusForbidden:
		next = "Download the document with your credentials, and give its path."
	case status == http.StatusNotFound || status == http.StatusGone:
		kind, next = fault.Usage, "Check the URL."
	}
	return fault.New(kind, "cannot download %s: %v\n%s", name, err, next)
}

// download gives a file and its address after redirects. Only the URL that the user gave may lead to another origin.
func (s *source) download(ctx context.Context, address *url.URL, confined bool) ([]byte, *url.URL, error) {
	if s.downloadTime >= maxTotalDownloadTime {
		return nil, nil, fmt.Errorf("downloads are past the limit of %.0f minutes", maxTotalDownloadTime.Minutes())
	}
	start := time.Now()
	defer func() { s.downloadTime += time.Since(start) }()
	tooSlow := fmt.Errorf("it took longer than the limit of %.0f seconds", maxDownloadTime.Seconds())
	ctx, cancel := context.WithTimeoutCause(ctx, maxDownloadTime, tooSlow)
	defer cancel()

	request, err := http.NewRequestWithContext(ctx, http.MethodGet, address.String(), nil)
	if err != nil {
		return nil, nil, withoutURL(err)
	}
	request.URL.User = s.user
	request.Header.Set("Accept", "application/json, application/yaml, */*;q=0.8")
	request.Header.Set("User-Agent", "toolkit/"+buildinfo.Version)
	client := http.Client{CheckRedirect: func(next *http.Request, earlier []*http.Request) error {
		return s.checkRedirect(next, len(earlier), confined)
	}}
	response, err := client.Do(request)
	if err != nil {
		return nil, nil, cmp.Or(context.Cause(ctx), withoutURL(err))
	}
	defer func() { _ = response.Body.Close() }()
	if response.StatusCode != http.StatusOK {
		return nil, nil, statusError(response.StatusCode)
	}
	data, err := s.readAll(response.Body, response.ContentLength)
	if err != nil {
		return nil, nil, cmp.Or(context.Cause(ctx), err)
	}
	return data, bare(response.Request.URL), nil
}

func (s *source) checkRedirect(next *http.Request, count int, confined bool) error {
	// The referrer would have the query, which may hold a token.
	next.Header.Del("Referer")
	switch {
	case count > maxRedirects:
		return fmt.Errorf("it is redirected more than the limit of %d times", maxRedirects)
	case sameOrigin(next.URL, s.address):
		next.URL.User = s.user
	case confined:
		return errors.New("a redirect is refused: it is outside the document's origin")
	}
	return nil
}

func sameOrigin(a, b *url.URL) bool {
	port := func(u *url.URL) string {
		return cmp.Or(u.Port(), map[string]string{"http": "80", "https": "443"}[u.Scheme])
	}
	return a.Scheme == b.Scheme && strings.EqualFold(a.Hostname(), b.Hostname()) && port(a) == port(b)
}

// bare leaves out what may be secret.
func bare(address *url.URL) *url.URL {
	return &url.URL{Scheme: address.Scheme, Host: address.Host, Path: address.Path, RawPath: address.RawPath}
}

func withoutURL(err error) error {
	if urlError, ok := errors.AsType[*url.Error](err); ok {
		err = urlError.Err
	}
	// net/http quotes the header, which often repeats the query.
	if strings.HasPrefix(err.Error(), "failed to parse Location header") {
		return errors.New("it is redirected to an address that is not valid")
	}
	return err
}
