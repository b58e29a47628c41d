package apitools

import (
	"encoding/json"
	"fmt"
	"os"
	"os/exec"
	"path/filepath"
	"slices"
	"strings"
	"testing"

	"toolkit/internal/data/openapi"
	"toolkit/internal/python"
	"toolkit/internal/testing/testenv"
)

// securedBy makes an operation that takes any one of the schemes. Nil stands for none.
func securedBy(schemes ...*openapi.Scheme) *openapi.Operation {
	op := &openapi.Operation{}
	for _, scheme := range schemes {
		var choice []openapi.Requirement
		if scheme != nil {
			choice = append(choice, openapi.Requirement{Scheme: scheme, Scopes: []string{"read"}})
		}
		op.Security = append(op.Security, choice)
	}
	return op
}

// everyScheme is the document that testdata/client_checks.py expects.
func everyScheme() *openapi.Document {
	return &openapi.Document{
		Server: "https://pets.test/v1/",
		Schemes: []*openapi.Scheme{
			{Name: "header", Kind: "apiKey", In: "header", Key: "X-Key"},
			{Name: "query", Kind: "apiKey", In: "query", Key: "key"},
			{Name: "cookie", Kind: "apiKey", In: "cookie", Key: "session"},
			{Name: "bearer", Kind: "bearer"},
			{Name: "basic", Kind: "basic"},
			{Name: "digest", Kind: "digest"},
			{Name: "oauth", Kind: "oauth2", TokenURL: "https://login.test/token"},
			{Name: "path", Kind: "apiKey", In: "path", Key: "secret"},
			{Name: "body", Kind: "apiKey", In: "body", Key: "pin"},
		},
		Operations: []*openapi.Operation{{Server: "https://uploads.test", Security: [][]openapi.Requirement{nil}}},
	}
}

func writeClient(t *testing.T, folder, name string, c *client) {
	t.Helper()
	source, err := c.source()
	if err == nil {
		err = os.WriteFile(filepath.Join(folder, name), source, 0o666)
	}
	if err != nil {
		t.Fatal(err)
	}
}

func runPython(t *testing.T, folder string, arguments ...string) string {
	t.Helper()
	command := exec.Command(testenv.Python(t), arguments...)
	command.Dir = folder
	command.Env = append(os.Environ(), "PYTHONPATH="+folder, "PYTHONUTF8=1", "NO_PROXY=*", "no_proxy=*")
	out, err := command.CombinedOutput()
	if err != nil {
		t.Errorf("python %s: %v\n%s", strings.Join(arguments, " "), err, out)
	}
	return string(out)
}

func TestClientAgainstAServer(t *testing.T) {
	testenv.NeedModules(t, "httpx", "typing_extensions")
	folder := t.TempDir()
	writeClient(t, folder, "client.py", newClient("PETS", "Pets", everyScheme()))
	checks, _ := filepath.Abs("testdata/client_checks.py")
	runPython(t, folder, checks)
}

func TestClientPassesRuffAndMypy(t *testing.T) {
	testenv.Slow(t)
	testenv.NeedModules(t, "httpx", "ruff", "mypy")
	folder := t.TempDir()
	writeClient(t, folder, "every.py", newClient("PETS", "Pets", everyScheme()))
	writeClient(t, folder, "bare.py", newClient("PETS", "", &openapi.Document{}))
	for _, scheme := range everyScheme().Schemes {
		doc := &openapi.Document{Schemes: []*openapi.Scheme{scheme}, Operations: []*openapi.Operation{securedBy(scheme)}}
		writeClient(t, folder, scheme.Name+".py", newClient("PETS", "Pets", doc))
	}
	hostile := "\"\"\" '{x}\\ [[.]] 宠物\n" + strings.Repeat("long ", 30)
	doc := &openapi.Document{Server: "https://pets.test/" + strings.Repeat("long/", 30), Schemes: []*openapi.Scheme{
		{Name: hostile, Kind: "apiKey", In: "query", Key: hostile},
		{Name: hostile, Kind: "oauth2", TokenURL: "https://login.test/" + strings.Repeat("a'\"", 50)},
		{Name: hostile, Kind: "bearer"},
	}}
	doc.Operations = []*openapi.Operation{securedBy(doc.Schemes...)}
	doc.Operations[0].Security[1][0].Scopes = slices.Repeat([]string{"read 'this' and \"that\""}, 9)
	writeClient(t, folder, "hostile.py", newClient(strings.Repeat("LONG_", 12)+"PETS", hostile, doc))

	settings, _ := filepath.Abs("../../../ruff.toml")
	runPython(t, folder, "-m", "ruff", "check", "--no-cache", "--config", settings)
	runPython(t, folder, "-m", "ruff", "check", "--no-cache", "--isolated", "--exclude", "hostile.py")
	runPython(t, folder, "-m", "ruff", "format", "--no-cache", "--diff", "--config", settings)
	runPython(t, folder, "-m", "mypy", "--strict", "--python-version", "3.10", ".")
}

func TestPythonReadsAStringBack(t *testing.T) {
	texts := []string{"", `a"b`, `'a' "b"`, `\n\`, "\x00\a\t\r\n\x7f", "é宠\u00a0\u2028\u202e😀\U000e0001", "{x}"}
	var literals []string
	for _, text := range texts {
		literals = append(literals, python.Quote(text))
	}
	out := runPython(t, t.TempDir(), "-c", "import json; print(json.dumps(["+strings.Join(literals, ",")+"]))")
	var got []string
	if err := json.Unmarshal([]byte(out), &got); err != nil || !slices.Equal(got, texts) {
		t.Errorf("Python read %q from %s (%v)", got, literals, err)
	}
}

func TestConfigKeysOfAClient(t *testing.T) {
	key := &openapi.Scheme{Name: "api_key", Kind: "apiKey", In: "header", Key: "X-Key"}
	app := &openapi.Scheme{Name: "appId", Kind: "apiKey", In: "query", Key: "app"}
	basic := &openapi.Scheme{Name: "login", Kind: "basic"}
	oauth := &openapi.Scheme{Name: "oauth", Kind: "oauth2", TokenURL: "/token"}
	bearer := &openapi.Scheme{Name: "bearer", Kind: "bearer"}
	token := &openapi.Scheme{Name: "token", Kind: "apiKey", In: "query", Key: "token"}
	for want, operations := range map[string][]*openapi.Operation{
		"API_URL! API_KEY!":                      {securedBy(key), securedBy(key)},
		"API_URL! TOKEN!":                        {securedBy(bearer, token)},
		"API_URL! API_KEY":                       {securedBy(key), securedBy()},
		"API_URL! API_KEY APP_ID_KEY":            {securedBy(key, app)},
		"API_URL! USERNAME! PASSWORD":            {securedBy(basic)},
		"API_URL! CLIENT_ID CLIENT_SECRET TOKEN": {securedBy(oauth)},
		"API_URL! TOKEN FILES_URL 2_FILES_URL":   {{Server: "https://files.a.test"}, {Server: "https://files.b.test"}},
	} {
		doc := &openapi.Document{Operations: operations}
		for _, required := range slices.Concat(operations[0].Security...) {
			doc.Schemes = append(doc.Schemes, required.Scheme)
		}
		var got []string
		for _, key := range newClient("PETS", "Pets", doc).config() {
			got = append(got, strings.TrimPrefix(key.Name, "PETS_")+map[bool]string{true: "!"}[key.Required])
		}
		if strings.Join(got, " ") != want {
			t.Errorf("got %s, want %s", got, want)
		}
	}
}

func TestCredentialsAreOptionalWhereADocumentAsksForNone(t *testing.T) {
	for want, schemes := range map[string][]*openapi.Scheme{
		`[{"bearer": []}, {}]`: nil,
		`[{"header": []}, {}]`: everyScheme().Schemes[:1],
	} {
		for _, op := range []*openapi.Operation{{}, securedBy(&openapi.Scheme{Name: "key", Kind: "undefined"})} {
			c := newClient("PETS", "Pets", &openapi.Document{Schemes: schemes, Operations: []*openapi.Operation{op}})
			if source, err := c.source(); err != nil || !strings.Contains(string(source), "DEFAULT_AUTH: Auth = "+want) {
				t.Errorf("the default is not %s (%v)", want, err)
			}
		}
	}
}

func TestArgumentsOfACall(t *testing.T) {
	doc := everyScheme()
	header, oauth := doc.Schemes[0], doc.Schemes[6]
	mutual := &openapi.Scheme{Name: "cert", Kind: "mutualTLS"}
	at := func(server string) *openapi.Operation {
		op := securedBy(header)
		op.Server = server
		return op
	}
	tests := map[*openapi.Operation]string{
		securedBy(mutual, header):  `[] https://pets.test/v1`,
		securedBy():                `[auth=[]] https://pets.test/v1`,
		securedBy(nil, oauth):      `[auth=[{"oauth": ["read"]}, {}]] https://pets.test/v1`,
		securedBy(mutual):          `it needs the security scheme "cert" ("mutualTLS"), which the client cannot do`,
		at("https://pets.test/v1"): `[] https://pets.test/v1`,
		at("https://PETS.test/v2"): `[server="/v2"] https://pets.test/v2`,
		at("https://pets.test"):    `[server="/"] https://pets.test`,
		at("/v1/beta"):             `[server="./beta"] https://pets.test/v1/beta`,
		at("https://uploads.test"): `[server="https://uploads.test"] https://server3.pets.test`,
		at("wss://pets.test"):      `its server "wss://pets.test" is not an HTTP base URL`,

		at("https://pets.test//elsewhere.test"): `[server="/elsewhere.test"] https://pets.test/elsewhere.test`,
	}
	for op := range tests {
		doc.Operations = append(doc.Operations, op)
	}
	c := newClient("PETS", "Pets", doc)
	for op, want := range tests {
		arguments, mockBase, err := c.call(op)
		got := fmt.Sprint(arguments, " ", mockBase)
		if err != nil {
			got = err.Error()
		}
		if got != want {
			t.Errorf("got %s, want %s", got, want)
		}
	}
}
