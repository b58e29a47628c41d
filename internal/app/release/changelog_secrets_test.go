package release

import (
	"os"
	"path/filepath"
	"strings"
	"testing"
	"testing/fstest"

	"toolkit/discover"
	"toolkit/internal/data/jsondata"
)

func TestChangesQuoteNoSecret(t *testing.T) {
	project := &Project{root: t.TempDir()}
	if err := os.WriteFile(filepath.Join(project.root, ".env"), []byte("SVC_KEY=LEAK-of-dotenv\n"), 0o600); err != nil {
		t.Fatal(err)
	}
	load := func(code string) *discover.Tree {
		tree, err := discover.Load(fstest.MapFS{
			"toolkit.yaml": {Data: []byte("format: 1\nname: k\ntools: [t.py]\nrecord:\n  redact: [email]\n")},
			"t.py":         {Data: []byte(code)},
		})
		if err != nil {
			t.Fatal(err)
		}
		return tree
	}
	before := load(`def get(db="a", pwd="b", email="c", note="d", city="Oslo"):` + "\n    'Get it.'\n")
	after := load(`def get(db="postgres://u:LEAK1234@h/x", pwd="LEAK 5678", email="LEAK@real.org", note="` +
		strings.Repeat("long ", 18) + `LEAK-of-dotenv", city="Bergen"):` + "\n    'Get it with LEAK-of-dotenv.'\n")
	written := string(jsondata.Encode(project.compare(before, after)))
	if strings.Contains(written, "LEAK") || !strings.Contains(written, "Bergen") || !strings.Contains(written, "u:***@h") {
		t.Errorf("got %s", written)
	}
	described := func(lines string) *discover.Tree {
		return load("from typing import Annotated\nfrom pydantic import Field\n" +
			`def get() -> Annotated[str, Field(description="-----BEGIN PRIVATE KEY-----\n` + strings.Repeat(lines, 8) +
			`\n-----END PRIVATE KEY-----")]: ...`)
	}
	written = string(jsondata.Encode(project.compare(described("MIIEvQ12"), described("LEAKvQ34"))))
	if strings.Contains(written, "LEAK") || !strings.Contains(written, "the description of result changed") {
		t.Errorf("got %s", written)
	}
	plan := &Plan{Project: project, tree: after}
	if got := plan.withoutSecrets("Revoke LEAK-of-dotenv, and token=abc123def456."); got != "Revoke ***, and token=***." {
		t.Errorf("got %s", got)
	}
}
