package bench

import (
	"bytes"
	"encoding/json"
	"flag"
	"fmt"
	"os"
	"os/exec"
	"path/filepath"
	"runtime/debug"
	"slices"
	"strings"
	"sync"
	"testing"
	"time"

	"github.com/modelcontextprotocol/go-sdk/mcp"
	"github.com/tiktoken-go/tokenizer/codec"

	"toolkit/internal/data/openapi"
	"toolkit/internal/testing/apiproof"
	"toolkit/internal/testing/testenv"
)

var (
	documents = flag.String("documents", "", "OpenAPI documents, as `patterns` of paths with commas between")
	include   = flag.String("include", "*", "the `pattern` of the operations to take from each document")
	skipSteps = flag.String("without", "", "the `steps` to leave out, of requests, code, test and fastmcp")
)

// apiFigures are the results for a document, or the sums for several.
type apiFigures struct {
	counts map[string]float64
	// problems has a line for each thing that went wrong.
	problems []string
}

var apiColumns = []string{
	"operations", "tools", "ms", "MB", "valid", "unjudged", "invalid", "ruff", "mypy", "lint-errors", "undescribed",
	"tests-passed", "tests-failed", "test-warnings", "compared", "lost", "tokens", "fastmcp-tokens", "entry-tokens",
	"fastmcp-entry-tokens", "fastmcp-ms",
}

// BenchmarkOpenAPI makes a toolkit of each document, checks it, and compares it with FastMCP.from_openapi. With -v it
// prints every problem.
func BenchmarkOpenAPI(b *testing.B) {
	if *documents == "" {
		b.Skip("pass -documents PATTERN")
	}
	for b.Loop() {
		fmt.Println("| document | " + strings.Join(apiColumns, " | ") + " |")
		total := apiFigures{counts: map[string]float64{}}
		for pattern := range strings.SplitSeq(*documents, ",") {
			paths, _ := filepath.Glob(pattern)
			if len(paths) == 0 {
				b.Fatalf("-documents: nothing matches %s (a relative path starts at bench/)", pattern)
			}
			for _, path := range paths {
				figures := measureAPI(b, path)
				figures.print(path)
				for name, count := range figures.counts {
					total.counts[name] += count
				}
			}
		}
		delete(total.counts, "MB")
		total.print("all")
	}
	b.ReportMetric(0, "ns/op")
}

func (f *apiFigures) print(name string) {
	for _, column := range apiColumns {
		if count, isKnown := f.counts[column]; isKnown {
			name += fmt.Sprintf(" | %.0f", count)
		} else {
			name += " | -"
		}
	}
	fmt.Println("| " + name + " |")
	if testing.Verbose() {
		for _, problem := range f.problems {
			fmt.Println("    " + strings.ReplaceAll(fmt.Sprintf("%.1000s", strings.TrimSpace(problem)), "\n", "\n      "))
		}
	}
}

func (f *apiFigures) note(format string, values ...any) {
	f.problems = append(f.problems, fmt.Sprintf(format, values...))
}

// apiToolkit is a toolkit that is being measured.
type apiToolkit struct {
	apiFigures
	b                *testing.B
	document, folder string
}

func (k *apiToolkit) command(words ...string) *exec.Cmd {
	command := exec.Command(words[0], words[1:]...)
	command.Dir = k.folder
	command.Env = append(os.Environ(), "TOOLKIT_PYTHON="+testenv.Python(k.b), "TOOLKIT_RESIDENT=0")
	return command
}

// read decodes what a command of toolkit prints. Findings and failed tests make it exit with 1.
func (k *apiToolkit) read(result any, name string) bool {
	var log bytes.Buffer
	command := k.command(testenv.Binary(k.b), name, "--format", "json")
	command.Stderr = &log
	out, _ := command.Output()
	err := json.Unmarshal(out, result)
	if err != nil {
		k.note("%s gave no result: %s", name, &log)
	}
	return err == nil
}

func measureAPI(b *testing.B, path string) *apiFigures {
	document, _ := filepath.Abs(path)
	k := &apiToolkit{apiFigures: apiFigures{counts: map[string]float64{}}, b: b, document: document, folder: b.TempDir()}
	command := k.command(testenv.Binary(b), "new", "api", "--openapi", document, "--include", *include, "--no-git")
	// On Linux a child's peak starts from its parent's, which the document before may have raised.
	debug.FreeOSMemory()
	_ = os.WriteFile("/proc/self/clear_refs", []byte("5"), 0)
	start := time.Now()
	out, err := command.CombinedOutput()
	k.counts["ms"], k.counts["MB"] = time.Since(start).Seconds()*1000, peakMB(command.ProcessState)
	k.countOperations()
	k.folder = filepath.Join(k.folder, "api")
	var listed struct{ Tools []any }
	if err != nil || !k.read(&listed, "list") {
		k.note("no toolkit: %s", out)
		return &k.apiFigures
	}
	k.counts["tools"] = float64(len(listed.Tools))
	if k.counts["tools"] < k.counts["operations"] {
		k.note("%s", out)
	}
	k.lint()
	if !strings.Contains(*skipSteps, "code") {
		k.checkCode()
	}
	if !strings.Contains(*skipSteps, "test") {
		k.test()
	}
	if !strings.Contains(*skipSteps, "requests") {
		calls := k.judge()
		if !strings.Contains(*skipSteps, "fastmcp") {
			k.compare(calls)
		}
	}
	return &k.apiFigures
}

func (k *apiToolkit) countOperations() {
	if *include != "*" {
		return
	}
	if doc, err := openapi.Load(k.b.Context(), k.document); err == nil {
		k.counts["operations"] = float64(len(doc.Operations))
	}
}

// lint counts apart the errors for descriptions that the document does not have.
func (k *apiToolkit) lint() {
	var report struct {
		Findings []struct{ Rule, Severity, Message string }
	}
	if !k.read(&report, "lint") {
		return
	}
	k.counts["lint-errors"], k.counts["undescribed"] = 0, 0
	for _, finding := range report.Findings {
		switch {
		case finding.Severity != "error":
		case finding.Rule == "description-missing":
			k.counts["undescribed"]++
		default:
			k.counts["lint-errors"]++
			k.note("lint: %s [%s]", finding.Message, finding.Rule)
		}
	}
}

// checkCode counts the findings of ruff, with its own rules and the project's, and of mypy.
func (k *apiToolkit) checkCode() {
	settings, _ := filepath.Abs("../ruff.toml")
	k.counts["ruff"], k.counts["mypy"] = 0, 0
	for _, words := range [][]string{
		{"ruff", "check", "--quiet", "--output-format", "concise"},
		{"ruff", "check", "--quiet", "--output-format", "concise", "--config", settings},
		{"ruff", "format", "--quiet", "--check", "--output-format", "concise", "--config", settings},
		{"mypy", "--strict", "--no-error-summary", "--cache-dir", filepath.Join(k.folder, "..", "..", "mypy"), "."},
	} {
		out, err := k.command(append([]string{testenv.Python(k.b), "-m"}, words...)...).CombinedOutput()
		if err != nil {
			k.counts[words[0]] += float64(max(bytes.Count(out, []byte("\n")), 1))
			k.note("%s %s: %s", words[0], words[1], out)
		}
	}
}

func (k *apiToolkit) test() {
	type result struct {
		Tool, Name, Message string
		OK                  bool
	}
	var report struct {
		Passed, Failed    float64
		Results, Warnings []result
	}
	if !k.read(&report, "test") {
		return
	}
	k.counts["tests-passed"], k.counts["tests-failed"] = report.Passed, report.Failed
	k.counts["test-warnings"] = float64(len(report.Warnings))
	for _, result := range slices.Concat(report.Results, report.Warnings) {
		if !result.OK {
			k.note("test: %s: %s: %s", result.Tool, result.Name, result.Message)
		}
	}
}

func (k *apiToolkit) judge() []apiproof.Call {
	calls, err := apiproof.Judge(k.b, k.document, k.folder)
	if err != nil {
		k.note("requests were not judged: %v", err)
		return nil
	}
	k.counts["valid"], k.counts["unjudged"], k.counts["invalid"] = 0, 0, 0
	for _, call := range calls {
		k.counts[call.Verdict]++
		if call.Verdict != "valid" {
			k.note("%s: %s (%s), %s: %s", call.Verdict, call.Tool, call.Operation, call.Arguments, call.Reason)
		}
	}
	return calls
}

// compare counts the tokens of the operations that both have, and the parameters that only FastMCP can send.
func (k *apiToolkit) compare(calls []apiproof.Call) {
	peer, err := apiproof.FastMCP(k.b, k.document)
	if err != nil || len(peer.Tools) == 0 {
		k.note("FastMCP made no tools: %.300s (%v)", peer.Error, err)
		return
	}
	k.counts["fastmcp-ms"], k.counts["lost"] = peer.Seconds*1000, 0
	entries := k.served()
	sent := map[string][]string{}
	for _, call := range calls {
		sent[call.Tool] = append(sent[call.Tool], call.Sent...)
	}
	for _, call := range calls {
		theirs, isShared := peer.Tools[call.Operation]
		if !isShared || call.Arguments != "case" || entries[call.Tool] == nil {
			continue
		}
		k.counts["compared"]++
		for prefix, entry := range map[string]map[string]any{"": entries[call.Tool], "fastmcp-": theirs.Entry} {
			k.counts[prefix+"entry-tokens"] += jsonTokens(k.b, entry)
			k.counts[prefix+"tokens"] += jsonTokens(k.b, map[string]any{
				"name": entry["name"], "description": entry["description"], "inputSchema": entry["inputSchema"],
			})
		}
		for _, name := range theirs.Required {
			if !slices.ContainsFunc(sent[call.Tool], func(ours string) bool { return strings.EqualFold(ours, name) }) {
				k.counts["lost"]++
				k.note("lost: %s (%s) does not send %s", call.Tool, call.Operation, name)
			}
		}
	}
}

// served gives the entries of tools/list from "toolkit serve", by name.
func (k *apiToolkit) served() map[string]map[string]any {
	transport := &mcp.CommandTransport{Command: k.command(testenv.Binary(k.b), "serve")}
	session, err := mcp.NewClient(&mcp.Implementation{Name: "bench"}, nil).Connect(k.b.Context(), transport, nil)
	if err != nil {
		k.note("serve: %v", err)
		return nil
	}
	defer func() { _ = session.Close() }()
	entries := map[string]map[string]any{}
	for tool, err := range session.Tools(k.b.Context(), nil) {
		var text []byte
		var entry map[string]any
		if err == nil {
			text, err = json.Marshal(tool)
		}
		if err == nil {
			err = json.Unmarshal(text, &entry)
		}
		if err != nil {
			k.note("serve: %v", err)
			return nil
		}
		entries[tool.Name] = entry
	}
	return entries
}

var vocabulary = sync.OnceValue(codec.NewO200kBase)

// jsonTokens counts compact JSON with sorted keys.
func jsonTokens(b *testing.B, value any) float64 {
	var text strings.Builder
	encoder := json.NewEncoder(&text)
	encoder.SetEscapeHTML(false)
	if err := encoder.Encode(value); err != nil {
		b.Fatal(err)
	}
	count, err := vocabulary().Count(strings.TrimSpace(text.String()))
	if err != nil {
		b.Fatal(err)
	}
	return float64(count)
}
