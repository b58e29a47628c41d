package conformance

import (
	"bytes"
	"encoding/json"
	"errors"
	"fmt"
	"os"
	"os/exec"
	"path/filepath"
	"reflect"
	"slices"
	"strings"
	"testing"

	"toolkit/discover"
	"toolkit/internal/framework"
	"toolkit/internal/framework/catalog"
	"toolkit/internal/testing/testenv"
	"toolkit/spec"
)

func TestMain(m *testing.M) { testenv.Main(m) }

var frameworks = catalog.Names()[1:]

// definition is a tool as its framework knows it at run time.
type definition struct {
	File   string `json:"file"`
	Symbol string `json:"symbol"`
	// Name is empty where the framework keeps only the cleaned one.
	Name        string   `json:"name,omitempty"`
	Description string   `json:"description"`
	Parameters  []string `json:"parameters"`
	Required    []string `json:"required"`
	Sent        *struct {
		Name        string `json:"name"`
		Description string `json:"description"`
		Parameters  any    `json:"parameters"`
	} `json:"sent,omitempty"`
	Prompt string `json:"prompt,omitempty"`
	// Unconstructed marks the defaults of a class whose constructor could not run.
	Unconstructed bool `json:"unconstructed,omitempty"`
	Unregistered  bool `json:"unregistered,omitempty"`
}

// observation is a call, and what the framework's agent made of it.
type observation struct {
	Tool      string            `json:"tool"`
	Args      json.RawMessage   `json:"args"`
	Config    map[string]string `json:"config,omitempty"`
	Exit      int               `json:"exit"`
	ModelSees string            `json:"model_sees"`
}

func readJSON[T any](t *testing.T, path ...string) (value T) {
	t.Helper()
	text, err := os.ReadFile(filepath.Join(path...))
	if err := errors.Join(err, json.Unmarshal(text, &value)); err != nil {
		t.Fatal(err)
	}
	return value
}

func load(t *testing.T, folder string) map[string]framework.Tool {
	t.Helper()
	tree, err := discover.Load(os.DirFS(folder))
	if err != nil {
		t.Fatal(err)
	}
	tools := map[string]framework.Tool{}
	for _, tool := range tree.Code.Tools {
		tools[tool.File+":"+tool.Symbol] = tool
	}
	return tools
}

// differences gives, by the field of JSON output that each belongs to, how what show says differs from the truth.
func differences(tool framework.Tool, want definition) map[string]string {
	found, sent := map[string]string{}, tool.Send()
	compare := func(field string, got, want any) {
		gotText, _ := json.Marshal(got)
		wantText, _ := json.Marshal(want)
		var gotValue, wantValue any
		if errors.Join(json.Unmarshal(gotText, &gotValue), json.Unmarshal(wantText, &wantValue)) != nil ||
			!reflect.DeepEqual(gotValue, wantValue) {
			found[field] = fmt.Sprintf("\n   got %s\n  want %s", gotText, wantText)
		}
	}
	compare("description", tool.Description, want.Description)
	if want.Name != "" {
		compare("name", tool.Name, want.Name)
	}
	if want.Sent == nil {
		_, got, _ := strings.Cut(sent.Prompt, ", args json schema: ")
		heading, wanted, _ := strings.Cut(want.Prompt, ", args json schema: ")
		compare("input_schema", got, wanted)
		if len(found) == 0 {
			compare("name", sent.Prompt, heading+", args json schema: "+wanted)
		}
		return found
	}
	compare("name", sent.Name, want.Sent.Name)
	compare("description", sent.Description, want.Sent.Description)
	if sent.Schema == nil {
		compare("input_schema", nil, want.Sent.Parameters)
	} else {
		compare("input_schema", sent.Schema, want.Sent.Parameters)
	}
	return found
}

// sameParameters compares what list says. It differs where a framework loses or invents a parameter.
func sameParameters(tool *spec.Tool, want definition) bool {
	var names, required []string
	for _, param := range tool.Params {
		names = append(names, param.Name)
		if param.Required {
			required = append(required, param.Name)
		}
	}
	same := func(a, b []string) bool {
		return slices.Equal(slices.Sorted(slices.Values(a)), slices.Sorted(slices.Values(b)))
	}
	return same(names, want.Parameters) && same(required, want.Required)
}

// misread names the fixtures whose framework sends other parameters than their author declared. So does a name that
// starts with "misread".
var misread = map[string][]string{
	"superagi": {"NoSchema", "UnannotatedSchema"}, "crewai": {"bare_object"}, "openmanus": {"NoParameters"},
	"agentica": {"untyped", "starred", "piped", "injected"}, "mcp": {"starred"}, "langchain": {"starred"},
}

func TestReadingMatchesWhatTheFrameworksAnswered(t *testing.T) {
	for _, name := range frameworks {
		t.Run(name, func(t *testing.T) { checkDefinitions(t, name) })
	}
}

func checkDefinitions(t *testing.T, name string) {
	tools := load(t, filepath.Join("testdata", name))
	for _, want := range readJSON[[]definition](t, "testdata", name, "definitions.json") {
		key := want.File + ":" + want.Symbol
		tool, listed := tools[key]
		if !listed {
			t.Errorf("%s: %s is not listed", name, key)
			continue
		}
		delete(tools, key)
		// The fixtures that only running can settle are named so.
		if computed := strings.HasPrefix(strings.ToLower(want.Symbol), "computed"); computed != (len(tool.Unresolved) > 0) {
			t.Errorf("%s: %s has unresolved %v", name, key, tool.Unresolved)
		}
		for field, difference := range differences(tool, want) {
			if !slices.Contains(tool.Unresolved, field) {
				t.Errorf("%s: the %s of %s:%s", name, field, key, difference)
			}
		}
		wantSame := !slices.Contains(misread[name], want.Symbol) && !strings.HasPrefix(want.Symbol, "misread")
		if !slices.Contains(tool.Unresolved, "input_schema") && sameParameters(tool.Tool, want) != wantSame {
			t.Errorf("%s: %s has the parameters %v; the framework has %v, and requires %v", name, key, tool.Params,
				want.Parameters, want.Required)
		}
	}
	for key := range tools {
		t.Errorf("%s: %s is listed, but is no tool to the framework", name, key)
	}
}

func TestStandInsGiveWhatUpstreamGave(t *testing.T) {
	testenv.NeedModules(t, "pydantic_core") // It comes with pydantic 2.
	for _, name := range []string{"superagi", "openmanus"} {
		t.Run(name, func(t *testing.T) { checkCalls(t, name, testenv.Python(t), false) })
	}
}

// checkCalls repeats all the recorded calls, or else the first that ended with each exit code.
func checkCalls(t *testing.T, name, python string, all bool) {
	exitsSeen := map[int]bool{}
	// With a resident worker the framework is imported once, and not for each call.
	environment := append(testenv.CleanEnvironment(t, testenv.Binary(t), t.TempDir()), "TOOLKIT_RESIDENT=1")
	t.Cleanup(func() {
		stop := exec.Command(testenv.Binary(t), "workers", "stop")
		stop.Env = environment
		if out, err := stop.CombinedOutput(); err != nil {
			t.Errorf("toolkit workers stop: %v\n%s", err, out)
		}
	})
	for _, want := range readJSON[[]observation](t, "testdata", name, "calls.json") {
		t.Run(want.Tool, func(t *testing.T) {
			if exitsSeen[want.Exit] && !all {
				testenv.Slow(t)
			}
			exitsSeen[want.Exit] = true
			args := []string{"--args", string(want.Args)}
			for key, value := range want.Config {
				args = append(args, "--set", key+"="+value)
			}
			got := runIn(t, environment, filepath.Join("testdata", name), python, append(args, want.Tool)...)
			if got.ModelSees != want.ModelSees || got.exit != want.Exit {
				t.Errorf("with %s\n got %d %q\nwant %d %q\n%s", want.Args, got.exit, got.ModelSees, want.Exit,
					want.ModelSees, got.stderr)
			}
		})
	}
}

type outcome struct {
	ModelSees string `json:"model_sees"`
	exit      int
	stderr    string
}

func runIn(t *testing.T, environment []string, folder, python string, args ...string) (got outcome) {
	t.Helper()
	var stdout, stderr bytes.Buffer
	args = append([]string{"-C", folder, "run", "--format", "json", "--python", python}, args...)
	// Mock mode is what keeps this from the network. A resident worker is not shared between namespaces.
	command := exec.Command(testenv.Binary(t), args...)
	command.Env = environment
	command.Stdout, command.Stderr = &stdout, &stderr
	err := command.Run()
	if command.ProcessState == nil {
		t.Fatal(err)
	}
	if err := json.Unmarshal(stdout.Bytes(), &got); err != nil {
		t.Fatalf("%v\n%s", err, &stderr)
	}
	got.exit, got.stderr = command.ProcessState.ExitCode(), stderr.String()
	return got
}
