//go:build conformance

package conformance

import (
	"cmp"
	"encoding/json"
	"fmt"
	"os"
	"os/exec"
	"path/filepath"
	"slices"
	"strings"
	"testing"

	"toolkit/internal/app/export"
	"toolkit/internal/framework/catalog"
	"toolkit/internal/testing/testenv"
	"toolkit/spec"
)

const (
	weather  = "../../../examples/weather"
	helpdesk = "../../../examples/helpdesk"
	shipping = "../../app/export/testdata/shipping"
)

func copyOf(t *testing.T, sample string) string {
	t.Helper()
	folder := filepath.Join(t.TempDir(), filepath.Base(sample))
	if err := os.CopyFS(folder, os.DirFS(sample)); err != nil {
		t.Fatal(err)
	}
	return folder
}

func exportOf(t *testing.T, sample, name string) string {
	t.Helper()
	folder := copyOf(t, sample)
	if _, _, err := export.Write(folder, name); err != nil {
		t.Fatal(err)
	}
	return folder
}

// pythonForShipping adds the pydantic that smolagents alone does not bring.
func pythonForShipping(t *testing.T, name string) string {
	t.Helper()
	if name == "smolagents" {
		return testenv.PythonWith(t, slices.Concat(pins[name], pins["openmanus"])...)
	}
	return pythonFor(t, name)
}

func TestCasesPassThroughEveryExport(t *testing.T) {
	eachFramework(t, func(t *testing.T, name string) {
		// These cannot tell null from a value that is left out: smolagents at the top, and CrewAI at any depth.
		passed := map[string]int{"crewai": 12, "smolagents": 13}[name]
		// The helpdesk's 49 drills would show nothing that the weather's do not.
		for _, c := range []struct{ sample, flag, want string }{
			{weather, "--verbose", "ok    weather: http-429\n"},
			{helpdesk, "--no-faults", "7 passed, 0 failed"},
			{shipping, "--verbose", fmt.Sprint(cmp.Or(passed, 14), " passed, 0 failed")},
		} {
			folder := copyOf(t, c.sample)
			before, _ := os.ReadDir(folder)
			test := exec.Command(testenv.Binary(t), "test", "-C", folder, "--as", name, c.flag,
				"--python", pythonForShipping(t, name))
			out, err := test.CombinedOutput()
			if err != nil || !strings.Contains(string(out), "\n"+c.want) || strings.Contains(string(out), "warn") {
				t.Errorf("%s: %v\n%s", c.sample, err, out)
			}
			if after, _ := os.ReadDir(folder); len(after) != len(before) {
				t.Errorf("%s has gained files: %v", c.sample, after)
			}
		}
	})
}

func TestExportsLoadWithoutToolkit(t *testing.T) {
	eachFramework(t, func(t *testing.T, name string) {
		if checkouts[name] != "" {
			t.Skip("pip cannot install it")
		}
		module := "shipping_" + strings.ReplaceAll(name, "-", "_")
		script := "from " + module + ".tools import TOOLS; print(len(TOOLS))"
		if name == "mcp" {
			script = "import asyncio; from shipping_mcp.server import mcp; print(len(asyncio.run(mcp.list_tools())))"
		}
		command := isolated(pythonForShipping(t, name), "-c", script)
		command.Dir = t.TempDir()
		folder := exportOf(t, shipping, name)
		command.Env = []string{"HOME=" + command.Dir, "PATH=" + os.Getenv("PATH"), "PYTHONPATH=" + folder}
		for key, value := range catalog.Find(name).Runtime(&spec.Tool{}).Environment {
			command.Env = append(command.Env, key+"="+value)
		}
		if out, err := command.CombinedOutput(); err != nil || !strings.HasSuffix("\n"+string(out), "\n10\n") {
			t.Errorf("%v\n%s", err, out)
		}
	})
}

func TestSuperAGIExportRunsInUpstream(t *testing.T) {
	for sample, tools := range map[string]int{weather: 1, helpdesk: 7, shipping: 10} {
		loaded := ask[definition](t, "superagi", "definitions", exportOf(t, sample, "superagi"))
		if len(loaded) != tools || slices.ContainsFunc(loaded, func(d definition) bool { return d.Unregistered }) {
			t.Errorf("%s registers as %+v", sample, loaded)
		}
	}
	const file = "shipping_superagi_toolkit.py:"
	account := func(value string) observation {
		return observation{
			Tool: file + "ShowAccountTool", Args: []byte("{}"), Config: map[string]string{"DEPOT_ACCOUNT": value},
			ModelSees: `returned: ["` + value + `", "` + value + `"]`,
		}
	}
	checkUpstreamCalls(t, append(shippingCalls(file), account("first"), account("second"), observation{
		Tool: file + "ShowAccountTool", Args: []byte("{}"), ModelSees: "returned: [null, null]",
	}))
}

func shippingCalls(file string) []observation {
	return []observation{
		{
			Tool: file + "BookParcelTool", Args: []byte(`{"to": {"town": "York"}, "size": {"kilos": 2}, "day": "2030-01-07"}`),
			ModelSees: `"tags": ["GB", "Monday", "NoneType", "SLOW", "York", "float"]}`,
		},
		{Tool: file + "CancelParcelTool", Args: []byte(`{"number": 101}`), ModelSees: "ShippingError: There is no parcel"},
		{
			Tool: file + "InsureParcelTool", Args: []byte(`{"worth": "{\"value\": 5, \"currency\": \"GBP\"}"}`),
			ModelSees: `{"value": 5, "currency": "GBP"}`,
		},
		{Tool: file + "StoreTool", Args: []byte(`{"item": "lamp"}`), ModelSees: "1 stored in Leeds."},
		{
			Tool: file + "PrintLabelTool", ModelSees: "abcdefghrta",
			Args: []byte(`{"config": "a", "json": "b", "schema": "c", "agent": "d", "model_config": "e", "ctx": "f",
				"callbacks": "g", "_hidden": "h"}`),
		},
	}
}

// checkUpstreamCalls makes the calls in one process of the application. Each ModelSees is a part of what is wanted.
func checkUpstreamCalls(t *testing.T, calls []observation) {
	folder := exportOf(t, shipping, "superagi")
	text, _ := json.Marshal(calls)
	if err := os.WriteFile(filepath.Join(folder, "calls.json"), text, 0o644); err != nil {
		t.Fatal(err)
	}
	for i, got := range ask[observation](t, "superagi", "calls", folder) {
		if !strings.Contains(got.ModelSees, calls[i].ModelSees) {
			t.Errorf("%s gives %q", got.Tool, got.ModelSees)
		}
	}
}
