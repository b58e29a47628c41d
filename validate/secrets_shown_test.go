package validate

import (
	"strings"
	"testing"
	"testing/fstest"

	"toolkit/discover"
)

func TestAShownLineHasNoCredential(t *testing.T) {
	const token = "Zq7Xk2Vw9d"
	source := "import requests\ndef get(a):\n" +
		"    return requests.get('https://api.test/?access_token=" + token + "').text\n"
	tree, err := discover.Load(fstest.MapFS{
		"toolkit.yaml": {Data: []byte("format: 1\nname: kit\ntools: [t.py]\n")}, "t.py": {Data: []byte(source)},
	})
	if err != nil {
		t.Fatal(err)
	}
	report, err := Lint(tree, Options{})
	if err != nil {
		t.Fatal(err)
	}
	var shown string
	for _, finding := range report.Findings {
		shown += finding.Source
	}
	if strings.Contains(shown, token) || !strings.Contains(shown, "access_token=**********'") {
		t.Error(shown)
	}
}
