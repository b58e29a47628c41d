package bench

import (
	"cmp"
	"encoding/json"
	"flag"
	"fmt"
	"io"
	"os"
	"path"
	"path/filepath"
	"slices"
	"strings"
	"testing"

	"github.com/go-git/go-git/v5"

	"toolkit/discover"
)

var (
	repositories = flag.String("repositories", "", "a JSON Lines `file` of repositories, each with its true tools")
	checkouts    = flag.String("checkouts", "", "the `folder` that holds a checkout of each repository")
)

// entry is one line of the data file: a folder of a repository, and its tools as a model sees them.
type entry struct {
	Repo, Commit, Subdir, Framework string
	Tools                           []string
}

// frameworksRead start the names that the data gives to the frameworks which toolkit reads.
var frameworksRead = []string{
	"mcp", "fastmcp", "crewai", "langchain", "langgraph", "superagi", "openmanus", "agentica", "python",
	"pydantic", "openai", "google", "claude", "llamaindex", "strands", "smolagents",
}

func (e entry) isRead() bool {
	return slices.ContainsFunc(frameworksRead, func(name string) bool {
		return strings.HasPrefix(strings.ToLower(e.Framework), name)
	})
}

// listing is how the tools that were read compare with an entry's.
type listing struct {
	// problem says why the entry was not compared, or is "".
	problem         string
	missed, phantom []string
	gaps            []string
}

func (l listing) verdict() string {
	switch {
	case l.problem != "":
		return "not compared"
	case len(l.missed)+len(l.phantom) == 0:
		return "exact"
	case len(l.gaps) > 0:
		return "partial"
	}
	return "wrong"
}

// BenchmarkRepositories reads each checkout, and runs none of its code. No entry should be wrong.
func BenchmarkRepositories(b *testing.B) {
	if *repositories == "" && *checkouts == "" {
		b.Skip("pass -repositories FILE and -checkouts FOLDER")
	}
	entries, err := readEntries(*repositories)
	if err != nil {
		b.Fatalf("-repositories: %v (a relative path starts at bench/)", err)
	}
	if _, err := os.ReadDir(*checkouts); err != nil {
		b.Fatalf("-checkouts: %v (a relative path starts at bench/)", err)
	}
	listings := make([]listing, len(entries))
	for b.Loop() {
		for i, e := range entries {
			listings[i] = compareEntry(e, *checkouts)
		}
	}
	// Without -v, a benchmark's log is cut at ten lines.
	for verdict, count := range report(os.Stdout, entries, listings) {
		b.ReportMetric(float64(count), strings.ReplaceAll(verdict, " ", "-"))
	}
}

func readEntries(file string) (entries []entry, err error) {
	data, err := os.ReadFile(file)
	if err != nil {
		return nil, err
	}
	for i, line := range strings.Split(strings.TrimPrefix(string(data), "\ufeff"), "\n") {
		if strings.TrimSpace(line) == "" {
			continue
		}
		var e entry
		if err := json.Unmarshal([]byte(line), &e); err != nil {
			return nil, fmt.Errorf("%s:%d: %w", file, i+1, err)
		}
		if !strings.Contains(e.Repo, "/") {
			return nil, fmt.Errorf(`%s:%d: "repo" must be OWNER/REPO`, file, i+1)
		}
		entries = append(entries, e)
	}
	return entries, nil
}

// findCheckout returns the folder of a repository, or "".
func findCheckout(folder, repo string) string {
	owner, name, _ := strings.Cut(repo, "/")
	for _, layout := range []string{repo, owner + "+" + name, owner + "_" + name, owner + "__" + name, name} {
		if info, err := os.Stat(filepath.Join(folder, layout)); err == nil && info.IsDir() {
			return filepath.Join(folder, layout)
		}
	}
	return ""
}

// commitOf returns a checkout's commit. It is "" for files with no history, which are taken as they are.
func commitOf(checkout string) string {
	repository, err := git.PlainOpenWithOptions(checkout, &git.PlainOpenOptions{EnableDotGitCommonDir: true})
	if err != nil {
		return ""
	}
	head, err := repository.Head()
	if err != nil {
		return ""
	}
	return head.Hash().String()
}

func compareEntry(e entry, folder string) (l listing) {
	checkout := findCheckout(folder, e.Repo)
	if checkout == "" {
		return listing{problem: "there is no checkout"}
	}
	if commit := commitOf(checkout); commit != "" && !strings.HasPrefix(commit, e.Commit) {
		return listing{problem: fmt.Sprintf("the checkout is at %.12s, not %.12s", commit, e.Commit)}
	}
	tree, err := discover.Load(os.DirFS(filepath.Join(checkout, e.Subdir)))
	if err != nil {
		return listing{problem: err.Error()}
	}
	l.missed = slices.Clone(e.Tools)
	for _, tool := range tree.Tools {
		name := cmp.Or(tool.ModelName, tool.Name)
		if i := slices.Index(l.missed, name); i >= 0 {
			l.missed = slices.Delete(l.missed, i, i+1)
		} else {
			l.phantom = append(l.phantom, name)
		}
	}
	for _, gap := range tree.Code.Gaps {
		l.gaps = append(l.gaps, fmt.Sprintf("%s:%d", gap.File, gap.Line))
	}
	return l
}

// report writes a line for each entry, and counts the verdicts of those in frameworks that toolkit reads.
func report(w io.Writer, entries []entry, listings []listing) (counts map[string]int) {
	counts = map[string]int{"exact": 0, "partial": 0, "wrong": 0, "not compared": 0}
	var own, others strings.Builder
	for i, e := range entries {
		l, section := listings[i], &others
		if e.isRead() {
			section = &own
			counts[l.verdict()]++
		}
		fmt.Fprintf(section, "%-12s  %s (%s)", l.verdict(), path.Join(e.Repo, e.Subdir), e.Framework)
		if l.problem != "" {
			fmt.Fprintf(section, ": %s\n", l.problem)
			continue
		}
		fmt.Fprintf(section, ": %d of %d tools\n", len(e.Tools)-len(l.missed), len(e.Tools))
		for j, names := range [][]string{l.missed, l.phantom, l.gaps} {
			if len(names) > 0 {
				fmt.Fprintf(section, "%14s%s: %s\n", "", []string{"missed", "phantom", "gaps"}[j], strings.Join(names, ", "))
			}
		}
	}
	fmt.Fprintf(&own, "Total: %d exact, %d partial, %d wrong, %d not compared\n",
		counts["exact"], counts["partial"], counts["wrong"], counts["not compared"])
	if others.Len() > 0 {
		fmt.Fprintf(&own, "\nIn frameworks that toolkit does not read:\n%s", &others)
	}
	_, _ = io.WriteString(w, own.String())
	return counts
}

func TestRepositoriesReport(t *testing.T) {
	folder := t.TempDir()
	server := "from fastmcp import FastMCP\nmcp = FastMCP()\n@mcp.tool\ndef ring(): ...\n"
	for name, text := range map[string]string{
		"a/bell/src/server.py": server, "a+loop/server.py": server + "for f in found(): mcp.tool(f)\n",
		"gong/server.py": server, "a_old/.git/HEAD": strings.Repeat("1", 40) + "\n",
		"data.jsonl": `{"repo": "a/bell", "subdir": "src", "framework": "FastMCP 2", "tools": ["ring"]}
			{"repo": "a/loop", "framework": "MCP SDK", "tools": ["ring", "toll"]}
			{"repo": "a/gong", "framework": "MCP SDK", "tools": ["strike"]}
			{"repo": "a/old", "commit": "2222", "framework": "CrewAI"}
			{"repo": "a/none", "framework": "Agno"}`,
	} {
		file := filepath.Join(folder, name)
		if err := cmp.Or(os.MkdirAll(filepath.Dir(file), 0o700), os.WriteFile(file, []byte(text), 0o600)); err != nil {
			t.Fatal(err)
		}
	}
	entries, err := readEntries(filepath.Join(folder, "data.jsonl"))
	if err != nil {
		t.Fatal(err)
	}
	var listings []listing
	for _, e := range entries {
		listings = append(listings, compareEntry(e, folder))
	}
	var got strings.Builder
	report(&got, entries, listings)
	want := `exact         a/bell/src (FastMCP 2): 1 of 1 tools
partial       a/loop (MCP SDK): 1 of 2 tools
              missed: toll
              gaps: server.py:5
wrong         a/gong (MCP SDK): 0 of 1 tools
              missed: strike
              phantom: ring
not compared  a/old (CrewAI): the checkout is at 111111111111, not 2222
Total: 1 exact, 1 partial, 1 wrong, 1 not compared

In frameworks that toolkit does not read:
not compared  a/none (Agno): there is no checkout
`
	if got.String() != want {
		t.Errorf("got:\n%s\nwant:\n%s", &got, want)
	}
}
