//go:build conformance

package conformance

import (
	"encoding/json"
	"errors"
	"flag"
	"io"
	"maps"
	"os"
	"os/exec"
	"path/filepath"
	"slices"
	"strings"
	"sync"
	"testing"

	"toolkit/internal/framework/catalog"
	"toolkit/internal/testing/scripts"
	"toolkit/internal/testing/testenv"
	"toolkit/scaffold"
	"toolkit/spec"
)

var update = flag.Bool("update", false, "rewrite the frameworks' answers in testdata")

var pins = map[string][]string{
	"crewai":    {"crewai==1.15.30", "crewai-tools==1.15.30"},
	"agentica":  {"agentica[mcp]==1.5.0"},
	"superagi":  {"pydantic==1.10.22", "pyyaml==6.0.2", "requests==2.34.2"},
	"openmanus": {"pydantic==2.10.6"},
	"mcp":       testenv.FastMCP,
	"langchain": {
		"langchain==1.7.1", "langchain-core==1.9.6", "langchain-openai==1.8.11", "langgraph==1.3.6", "pydantic==2.14.4",
	},
	"pydantic-ai":      {"pydantic-ai-slim==2.85.0", "pydantic==2.14.4"},
	"openai-agents":    {"openai-agents==0.30.0", "pydantic==2.14.4"},
	"google-adk":       {"google-adk==2.17.1", "google-genai==3.12.0", "pydantic==2.14.4"},
	"claude-agent-sdk": {"claude-agent-sdk==0.2.205", "mcp==2.4.1", "pydantic==2.14.4"},
	"llamaindex":       {"llama-index-core==0.14.26", "llama-index-workflows==2.26.1", "pydantic==2.14.4"},
	"strands":          {"strands-agents==1.70.0", "pydantic==2.14.4", "docstring-parser==0.18.0", "openai==3.76.1"},
	"smolagents":       {"smolagents==1.26.0"},
}

// checkouts names the variables that point at the applications that pip cannot install.
var checkouts = map[string]string{"superagi": "SUPERAGI_CHECKOUT", "openmanus": "OPENMANUS_CHECKOUT"}

func pythonFor(t *testing.T, name string) string {
	t.Helper()
	return testenv.PythonWith(t, pins[name]...)
}

func checkout(t *testing.T, variable string) string {
	t.Helper()
	if os.Getenv(variable) == "" {
		t.Skipf("set %s to a checkout of upstream to run this", variable)
	}
	return os.Getenv(variable)
}

// run makes one call, in a process of its own.
func run(t *testing.T, folder, python string, args ...string) outcome {
	t.Helper()
	return runIn(t, testenv.CleanEnvironment(t, testenv.Binary(t), t.TempDir()), folder, python, args...)
}

// ask runs the framework's oracle on a folder.
func ask[T any](t *testing.T, name, question, folder string) []T {
	t.Helper()
	work := t.TempDir()
	if variable := checkouts[name]; variable != "" {
		// Importing either application writes into its folder.
		for _, part := range []string{"superagi", "app", "config"} {
			if source := filepath.Join(checkout(t, variable), part); exists(source) {
				if err := os.CopyFS(filepath.Join(work, part), os.DirFS(source)); err != nil {
					t.Fatal(err)
				}
			}
		}
	}
	oracle, oracleErr := filepath.Abs(filepath.Join("oracle", name+"_oracle.py"))
	folder, folderErr := filepath.Abs(folder)
	if err := errors.Join(oracleErr, folderErr); err != nil {
		t.Fatal(err)
	}
	command := isolated(pythonFor(t, name), oracle, question, folder, "answer.json")
	command.Dir = work
	command.Env = []string{"HOME=" + work, "PATH=" + os.Getenv("PATH"), "PYTHONDONTWRITEBYTECODE=1", "PYTHONUTF8=1"}
	for key, value := range catalog.Find(name).Runtime(&spec.Tool{}).Environment {
		command.Env = append(command.Env, key+"="+value)
	}
	var log strings.Builder
	command.Stdout, command.Stderr = io.Discard, &log
	if err := command.Run(); err != nil {
		t.Fatalf("the oracle failed: %v\n%s", err, log.String()[max(log.Len()-3000, 0):])
	}
	for line := range strings.Lines(log.String()) {
		if strings.HasPrefix(line, "cannot ") || strings.Contains(line, " refuses ") {
			t.Logf("%.200s", strings.TrimSpace(line))
		}
	}
	return readJSON[[]T](t, work, "answer.json")
}

func exists(path string) bool {
	_, err := os.Stat(path)
	return err == nil
}

func checkRecord[T any](t *testing.T, name, question string) {
	path := filepath.Join("testdata", name, question+".json")
	// One answer a line keeps the file short and its changes readable.
	var lines []string
	for _, answer := range ask[T](t, name, question, filepath.Dir(path)) {
		var line strings.Builder
		encoder := json.NewEncoder(&line)
		encoder.SetEscapeHTML(false)
		if err := encoder.Encode(answer); err != nil {
			t.Fatal(err)
		}
		lines = append(lines, strings.TrimSpace(line.String()))
	}
	checkRecordedFile(t, path, "[\n"+strings.Join(lines, ",\n")+"\n]\n")
}

func checkRecordedFile(t *testing.T, path, fresh string) {
	t.Helper()
	if *update {
		if err := os.WriteFile(path, []byte(fresh), 0o644); err != nil {
			t.Fatal(err)
		}
	} else if recorded, _ := os.ReadFile(path); string(recorded) != fresh {
		t.Errorf("%s is not what the framework answers now; see the difference with -update\n%s", path, fresh)
	}
}

func eachFramework(t *testing.T, test func(t *testing.T, name string)) {
	for _, name := range frameworks {
		t.Run(name, func(t *testing.T) {
			t.Parallel()
			test(t, name)
		})
	}
}

func TestRecordedAnswersAreTheFrameworksOwn(t *testing.T) {
	eachFramework(t, func(t *testing.T, name string) {
		checkRecord[definition](t, name, "definitions")
		checkRecord[observation](t, name, "calls")
	})
}

func TestRunGivesWhatTheAgentsSaw(t *testing.T) {
	eachFramework(t, func(t *testing.T, name string) { checkCalls(t, name, pythonFor(t, name), true) })
}

func TestScaffoldsRunAndLoadInTheFrameworks(t *testing.T) {
	eachFramework(t, func(t *testing.T, name string) {
		folder := filepath.Join(t.TempDir(), "trip-tools")
		_, newErr := scaffold.New(scaffold.Options{Folder: folder, Framework: name, NoGit: true})
		_, addErr := scaffold.Add(folder, "find_train",
			[]string{"town:str", "via:list=None", "changes:int=2", "first:bool=false"})
		_, emptyErr := scaffold.Add(folder, "list_stations", nil)
		if err := errors.Join(newErr, addErr, emptyErr); err != nil {
			t.Fatal(err)
		}
		got := run(t, folder, pythonFor(t, name), "weather", "--city", "London")
		if got.exit != 0 || !strings.Contains(got.ModelSees, "light rain, 11.2°C") {
			t.Errorf("the sample gives %+v", got)
		}
		test := exec.Command(testenv.Binary(t), "test", "-C", folder, "--python", pythonFor(t, name))
		out, err := test.CombinedOutput()
		if err != nil || !strings.Contains(string(out), "3 cases passed") || strings.Contains(string(out), "warn") {
			t.Errorf("toolkit test: %v\n%s", err, out)
		}
		tools, loaded := load(t, folder), ask[definition](t, name, "definitions", folder)
		if len(loaded) != 3 {
			t.Errorf("the framework loads %d tools, not 3", len(loaded))
		}
		for _, want := range loaded {
			tool := tools[want.File+":"+want.Symbol]
			found := differences(tool, want)
			if len(found) > 0 || want.Unregistered || want.Unconstructed || !sameParameters(tool.Tool, want) {
				t.Errorf("%s: %v in %+v", want.Symbol, found, want)
			}
		}
	})
}

func TestScripts(t *testing.T) {
	for _, name := range frameworks {
		if !exists(filepath.Join("testdata", "script", name)) {
			continue
		}
		scripts.Run(t, filepath.Join("testdata", "script", name), "TOOLKIT_PYTHON="+pythonFor(t, name),
			// CrewAI brings version 1 of the MCP SDK.
			"SDK1_PYTHON="+pythonFor(t, "crewai"), "SDK2_PYTHON="+pythonFor(t, "mcp"))
	}
}

func TestSamplesAreServedEvaluatedAndCompared(t *testing.T) {
	for _, name := range []string{
		"pydantic-ai", "openai-agents", "google-adk", "claude-agent-sdk", "llamaindex", "strands", "smolagents",
	} {
		t.Run(name, func(t *testing.T) {
			t.Parallel()
			scripts.Run(t, filepath.Join("testdata", "script", "sample"), "FRAMEWORK="+name,
				"TOOLKIT_PYTHON="+pythonFor(t, name))
		})
	}
}

// installed finds a package in the framework's environment.
func installed(t *testing.T, name, module string) string {
	t.Helper()
	out, err := exec.Command(pythonFor(t, name), "-c", "import sysconfig; print(sysconfig.get_path('purelib'))").Output()
	if err != nil {
		t.Fatal(err)
	}
	return filepath.Join(strings.TrimSpace(string(out)), module)
}

func TestBuiltInTools(t *testing.T) {
	var mutex sync.Mutex
	var exact, total int
	t.Run("of", func(t *testing.T) {
		for title, locate := range map[string]func(*testing.T) (name, folder string){
			"crewai-tools": func(t *testing.T) (string, string) { return "crewai", installed(t, "crewai", "crewai_tools") },
			"agentica": func(t *testing.T) (string, string) {
				return "agentica", installed(t, "agentica", "agentica/tools")
			},
			"OpenManus": func(t *testing.T) (string, string) { return "openmanus", checkout(t, "OPENMANUS_CHECKOUT") },
			"SuperAGI": func(t *testing.T) (string, string) {
				return "superagi", filepath.Join(checkout(t, "SUPERAGI_CHECKOUT"), "superagi", "tools")
			},
			"SuperAGI-Tools": func(t *testing.T) (string, string) { return "superagi", checkout(t, "SUPERAGI_TOOLS_CHECKOUT") },
		} {
			t.Run(title, func(t *testing.T) {
				t.Parallel()
				name, folder := locate(t)
				matched, asked := compareBuiltIns(t, name, folder)
				mutex.Lock()
				defer mutex.Unlock()
				exact, total = exact+matched, total+asked
			})
		}
	})
	t.Logf("in all, %d of %d match exactly", exact, total)
	if exact*100 < total*95 || total == 0 {
		t.Errorf("fewer than 95%% match")
	}
}

func compareBuiltIns(t *testing.T, name, folder string) (exact, total int) {
	tools, unconstructed := load(t, folder), 0
	for _, want := range ask[definition](t, name, "definitions", folder) {
		key := want.File + ":" + want.Symbol
		tool, listed := tools[key]
		total++
		if !listed {
			t.Errorf("%s is not listed", key)
			continue
		}
		delete(tools, key)
		found := differences(tool, want)
		if !sameParameters(tool.Tool, want) && found["input_schema"] == "" {
			t.Logf("%s: the framework sends other parameters than are declared, as show says", key)
		}
		if tool.Send().Unresolved {
			tool.MarkUnresolved("input_schema")
		}
		for field, difference := range found {
			if !slices.Contains(tool.Unresolved, field) {
				t.Errorf("the %s of %s is wrong, and not marked unresolved:%s", field, key, difference)
			}
		}
		if len(found) > 0 {
			t.Logf("%s differs in %v, which is marked unresolved", key, slices.Sorted(maps.Keys(found)))
			continue
		}
		exact++
		if want.Unconstructed {
			unconstructed++
		}
	}
	t.Logf("%d of %d match exactly, %d of them by their class's defaults; the framework gave no answer for %d more: %v",
		exact, total, unconstructed, len(tools), slices.Sorted(maps.Keys(tools)))
	return exact, total
}

var canUnshare = sync.OnceValue(func() bool { return exec.Command("unshare", "-rn", "true").Run() == nil })

// isolated runs other people's code without a network, where the system allows that.
func isolated(program string, args ...string) *exec.Cmd {
	if canUnshare() {
		return exec.Command("unshare", append([]string{"-rn", program}, args...)...)
	}
	return exec.Command(program, args...)
}
