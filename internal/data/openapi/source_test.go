package openapi

import (
	"context"
	"errors"
	"fmt"
	"net/http"
	"net/http/httptest"
	"os"
	"path/filepath"
	"strings"
	"testing"

	"toolkit/internal/base/fault"
)

func TestReferencesWithinTheFolderAreFollowed(t *testing.T) {
	schema := bodySchema(t, loadFrom(t, write(t,
		"api.yaml", header+"paths: {/a: {post: {$ref: 'operations/add pet.yaml'}}}\nx-id: {type: integer}",
		"operations/add pet.yaml", "requestBody: {content: {a/b: {schema: {$ref: ../models/pet.json}}}}",
		"models/pet.json", `{"allOf": [{"$ref": "../api.yaml#/x-id"}, {"$ref": "./all%20names.yaml#/Name"}]}`,
		"models/all names.yaml", "Name: {$ref: '#/Text'}\nText: {type: string}",
	)))
	expect(t, schema, `{Name:pet AllOf:[{Name:x-id Types:[integer]} {Name:Text Types:[string]}]}`)
}

// unvisited starts a server that fails the test if it is asked for anything.
func unvisited(t *testing.T) string {
	server := httptest.NewServer(http.HandlerFunc(func(_ http.ResponseWriter, request *http.Request) {
		t.Errorf("%s was requested", request.URL)
	}))
	t.Cleanup(server.Close)
	return server.URL
}

func TestReferencesOutOfTheFolderAreRefused(t *testing.T) {
	const secret, outside = "type: string", "is refused: it is outside the document's folder"
	other := write(t, "secret.yaml", secret, "api/.env", secret, "api/sub/bad.yaml", "a: b: c")
	folder := filepath.Join(filepath.Dir(other), "api")
	for link, target := range map[string]string{"link.yaml": other, "up": "..", "shown.yaml": ".env"} {
		if err := os.Symlink(target, filepath.Join(folder, link)); err != nil {
			t.Skip(err)
		}
	}
	for ref, want := range map[string]string{
		"../secret.yaml": outside, "%2e%2e/secret.yaml": outside, `sub\..\..\secret.yaml`: outside,
		other: outside, "file://" + other: outside, unvisited(t) + "/a.yaml": outside,
		"link.yaml": "a symbolic link is refused", "up/secret.yaml": "a symbolic link is refused",
		".env": "hidden file", "shown.yaml": "hidden file",
		"sub": "it is not a file", "sub/bad.yaml": "cannot read bad.yaml: it is not valid YAML",
	} {
		path := filepath.Join(folder, "api.yaml")
		if err := os.WriteFile(path, []byte(header+posting("{$ref: '"+ref+"'}")), 0o644); err != nil {
			t.Fatal(err)
		}
		_, err := loadFrom(t, path).Operations[0].Read()
		expectError(t, err, want)
	}
}

// serve answers paths with texts, or with a redirect for "-> URL". It gives a URL with credentials, which it demands.
func serve(t *testing.T, files map[string]string) (withCredentials, plain string) {
	server := httptest.NewServer(http.HandlerFunc(func(w http.ResponseWriter, request *http.Request) {
		text, found := files[request.URL.Path]
		location, isRedirect := strings.CutPrefix(text, "-> ")
		switch _, password, _ := request.BasicAuth(); {
		case password != "hunter2":
			w.WriteHeader(http.StatusUnauthorized)
		case !found:
			w.WriteHeader(http.StatusNotFound)
		case isRedirect:
			w.Header().Set("Location", location)
			w.WriteHeader(http.StatusFound)
		default:
			_, _ = fmt.Fprint(w, text)
		}
	}))
	t.Cleanup(server.Close)
	return strings.Replace(server.URL, "//", "//me:hunter2@", 1), server.URL
}

func TestAddressesAreRelativeToTheURL(t *testing.T) {
	source, origin := serve(t, map[string]string{
		"/latest": "-> /docs/api.yaml?key=hunter2",
		"/docs/api.yaml": header + posting("{$ref: pet.yaml}") + "servers: [url: ../v1]\n" +
			"components: {securitySchemes: {a: {type: oauth2, flows: {clientCredentials: {tokenUrl: /token}}}}}",
		"/docs/pet.yaml": "type: object",
		"/bare.yaml":     header,
		"/old.yaml":      swaggerHeader + "basePath: /v2",
		"/host.yaml":     swaggerHeader + "host: a.test",
	})
	document := loadFrom(t, source+"/latest?key=hunter2")
	expect(t, document.Schemes[0].TokenURL, origin+"/token")
	expect(t, bodySchema(t, document), "{Name:pet Types:[object]}")
	for path, want := range map[string]string{
		"/latest": origin + "/v1", "/bare.yaml": origin, "/old.yaml": origin + "/v2", "/host.yaml": "http://a.test",
	} {
		expect(t, loadFrom(t, source+path+"?key=hunter2").Server, want)
	}
}

func TestReferencesOutOfTheOriginAreRefused(t *testing.T) {
	other := unvisited(t)
	for _, ref := range []string{
		other + "/a.yaml", strings.TrimPrefix(other, "http:"), "file://" + write(t, "a.yaml", "{}"), "away.yaml",
	} {
		source, _ := serve(t, map[string]string{
			"/api.yaml": header + posting("{$ref: '"+ref+"'}"), "/away.yaml": "-> " + other,
		})
		_, err := loadFrom(t, source+"/api.yaml").Operations[0].Read()
		expectError(t, err, "is refused: it is outside the document's origin")
	}
}

func TestARedirectToAnotherOriginGetsNoCredentials(t *testing.T) {
	other := httptest.NewServer(http.HandlerFunc(func(w http.ResponseWriter, request *http.Request) {
		if request.Header.Get("Authorization") != "" || request.Referer() != "" {
			t.Errorf("%s got %v", request.URL, request.Header)
		}
		_, _ = fmt.Fprint(w, header+posting("{$ref: 'other.yaml#/x'}")+"x: {type: string}")
	}))
	defer other.Close()
	source, _ := serve(t, map[string]string{"/api.yaml": "-> " + other.URL + "/api.yaml"})
	expect(t, bodySchema(t, loadFrom(t, source+"/api.yaml?key=hunter2")), "{Name:x Types:[string]}")
}

func TestDownloadsThatFail(t *testing.T) {
	source, plain := serve(t, map[string]string{
		"/ui": "<html>", "/loop": "-> /loop", "/odd": "-> http://[?key=hunter2",
	})
	closed := httptest.NewServer(nil)
	closed.Close()
	for _, test := range []struct {
		source string
		kind   fault.Kind
		want   string
	}{
		{source + "/gone", fault.Usage, "cannot download " + plain + "/gone: the server answered 404 Not Found"},
		{plain + "/ui", fault.Environment, "401 Unauthorized\nDownload the document with your credentials"},
		{source + "/ui", fault.Usage, "it is HTML"},
		{source + "/loop", fault.Environment, "redirected more than the limit"},
		{source + "/odd", fault.Environment, "redirected to an address that is not valid"},
		{closed.URL, fault.Environment, "refused"},
		{source + "/%zz", fault.Usage, "not a valid http or https URL"},
		{strings.Replace(source, "http", "ftp", 1), fault.Usage, "not a valid http or https URL"},
	} {
		err := expectFault(t, test.source+"?key=hunter2", test.kind, test.want)
		if strings.Contains(fmt.Sprint(err), "hunter2") {
			t.Errorf("%v has the secret", err)
		}
	}
}

func TestADownloadCanBeInterrupted(t *testing.T) {
	ctx, cancel := context.WithCancel(t.Context())
	server := httptest.NewServer(http.HandlerFunc(func(_ http.ResponseWriter, request *http.Request) {
		cancel()
		<-request.Context().Done()
	}))
	defer server.Close()
	if _, err := Load(ctx, server.URL); !errors.Is(err, context.Canceled) {
		t.Errorf("got %v", err)
	}
}
