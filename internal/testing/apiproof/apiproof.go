// Package apiproof checks a toolkit that was made from an OpenAPI document. It calls each tool against a server on
// this machine, and has openapi-core, or bravado-core for Swagger 2.0, judge the request by the document.
package apiproof

import (
	"bytes"
	"embed"
	"encoding/json"
	"fmt"
	"os"
	"os/exec"
	"path/filepath"
	"testing"

	"toolkit/internal/testing/testenv"
)

//go:embed *.py
var scripts embed.FS

// Call is one call of a tool, and what became of its request.
type Call struct {
	// Operation is as in "GET /pets/{id}".
	Tool, Operation string
	// Arguments is "case" for those of the tool's case, or "filled" for every parameter, with values made from the
	// tool's schema. Those are judged without the document's bounds, patterns and formats.
	Arguments string
	// Verdict is "valid", "invalid", or "unjudged" if the validator cannot read the document or a part of the request.
	// Where that is a parameter or a form, its values must still fit the schema as they were before encoding.
	Verdict string
	Reason  string
	// Sent names the parameters and the body's fields, as in "query limit" and "body name". "body *" is any body.
	Sent []string
}

// Judge calls the tools of the toolkit in a folder.
func Judge(t testing.TB, document, folder string) ([]Call, error) {
	t.Helper()
	python := testenv.PythonWith(t, "openapi-core==0.23.1", "bravado-core==6.4.1", "httpx==0.29.0")
	return run[[]Call](t, python, "calls.py", document, folder, testenv.Binary(t))
}

// Listing is the tools that a server offers, by operation.
type Listing struct {
	// Error is set if the document was refused.
	Error string
	// Seconds is the time to read the document and list the tools, without Python's start and imports.
	Seconds float64
	Tools   map[string]struct {
		// Entry is from the answer to tools/list.
		Entry map[string]any
		// Required names the parameters as Call.Sent does, without those that are read-only.
		Required []string
	}
}

// FastMCP lists the tools that FastMCP.from_openapi makes of a document.
func FastMCP(t testing.TB, document string) (Listing, error) {
	t.Helper()
	return run[Listing](t, testenv.PythonWith(t, testenv.FastMCP...), "peer.py", document)
}

// run gives the JSON that a script prints.
func run[T any](t testing.TB, python, script string, arguments ...string) (result T, err error) {
	folder := t.TempDir()
	if err := os.CopyFS(folder, scripts); err != nil {
		return result, err
	}
	command := exec.CommandContext(t.Context(), python, append([]string{filepath.Join(folder, script)}, arguments...)...)
	command.Env = append(os.Environ(), "PYTHONDONTWRITEBYTECODE=1", "PYTHONUTF8=1", "no_proxy=*",
		"FASTMCP_CHECK_FOR_UPDATES=off")
	var log bytes.Buffer
	command.Stderr = &log
	out, err := command.Output()
	if err != nil {
		return result, fmt.Errorf("%s: %w\n%s", script, err, log.Bytes()[max(log.Len()-2000, 0):])
	}
	return result, json.Unmarshal(out, &result)
}
