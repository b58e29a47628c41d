package spec

import (
	"fmt"
	"strings"
	"testing"
	"testing/fstest"
)

func readManifest(text string) (*Manifest, error) {
	return ReadManifest(fstest.MapFS{"toolkit.yaml": {Data: []byte(text)}}, "0.3.0")
}

func TestManifestKeepsValuesAsTyped(t *testing.T) {
	m, err := readManifest("\uFEFFformat: 1\r\nname: 2024\r\nversion: 1.10\r\nrequires: '>=0.2'\r\n" +
		"x-shared: &shared {secret: yes, mock: 007}\r\ninject: {goals: [Plan]}\r\n" +
		"config:\r\n  A: {<<: *shared, default: ''}\r\n  SORT_KEY: {secret: false}\r\n")
	if err != nil {
		t.Fatal(err)
	}
	a, sort := m.Config[0], m.Config[1]
	if m.Name != "2024" || m.Version != "1.10" || *a.Mock != "007" || !a.Secret || a.Required ||
		sort.Secret || !sort.Required {
		t.Errorf("got %+v", m)
	}
}

func TestManifestMistakesNameLineAndCause(t *testing.T) {
	const head = "format: 1\nname: x\n"
	for text, want := range map[string]string{
		"":                                     "toolkit.yaml: the file is empty",
		"name: x":                              ":1: format is missing",
		"format: 1":                            ":1: name is missing",
		"format: 2\nnew: 1":                    ":1: toolkit 0.3.0 reads format 1",
		"new: 1\nrequires: '>=1'":              ":2: this toolkit requires toolkit >=1",
		head + "config:\n  A:\n    secrit: 1":  `:5: unknown key "secrit" in config key A; the nearest known key is "secret"`,
		head + "config:\n  A: text":            ":4: config key A must be a mapping",
		head + "config:\n  A: {secret: maybe}": ":4: secret must be true or false",
		head + "name: y":                       `:3: "name" is already set on line 2`,
		head + "tools: [../up.py]":             ":3: \"../up.py\" is not a tools entry",
		head + "tools:\n\t- a.py":              ":4: invalid YAML",
		head + "version:\u00a01.0\ntools: []": ":3: invalid YAML: could not find expected ':'\n" +
			"This line has a no-break space",
		head + "config:\n  A:\n    secret: true\n    mock: a\n   default: b\n": ":7: invalid YAML",
		head + "lint: {exclude: [a]\ntools: []\n":                              ":3: invalid YAML",
		head + "network:\n  allow: [api.test:443]":                             ":4: network.allow takes only loopback",
		head + "version: soon":                                                 ":3: version must look like",
		head + "description: caf\xe9!":                                         "Save the file as UTF-8",
		head + "lint: {rules: {a: loud}}":                                      ":3: a must be off, info",
		head + "---\nname: y":                                                  ":4: a second YAML document",
	} {
		if _, err := readManifest(text); err == nil || !strings.Contains(err.Error(), want) {
			t.Errorf("%q: got %v, want %s", text, err, want)
		}
	}
}

func readMocks(text string) ([]Mock, error) {
	return ReadMocks(fstest.MapFS{"mocks/a.yaml": {Data: []byte(text)}})
}

func TestMockJSONIsWhatWasTyped(t *testing.T) {
	mocks, err := readMocks("- request: {query: {zip: 01234}}\n  response:\n" +
		"    json: {z: 1.50, day: 2024-01-01, zip: 01234, 7: no, a: [~, true]}")
	if err != nil {
		t.Fatal(err)
	}
	want := `{"z":1.50,"day":"2024-01-01","zip":"01234","7":"no","a":[null,true]}`
	if got := string(mocks[0].Response.Body); got != want || mocks[0].Request.Query.Get("zip") != "01234" {
		t.Errorf("got %s and %v", got, mocks[0].Request.Query)
	}
}

func TestAliasesCannotMultiplyWithoutEnd(t *testing.T) {
	var bomb strings.Builder
	bomb.WriteString("- request: {}\n  response:\n    json:\n      - &a0 [x]\n")
	for i := range 40 {
		fmt.Fprintf(&bomb, "      - &a%d [*a%d, *a%[2]d]\n", i+1, i)
	}
	for _, text := range []string{bomb.String(), "- request: {}\n  response: {json: &loop [*loop]}"} {
		if _, err := readMocks(text); err == nil || !strings.Contains(err.Error(), "limit") {
			t.Errorf("got %v", err)
		}
	}
}
