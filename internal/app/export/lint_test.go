package export

import (
	"fmt"
	"os"
	"path/filepath"
	"regexp"
	"slices"
	"strings"
	"testing"

	"github.com/rogpeppe/go-internal/diff"

	"toolkit/internal/data/schematext"
	"toolkit/validate"
)

var samples = []string{"../../../examples/weather", "../../../examples/helpdesk", "testdata/shipping"}

// eachExport exports a copy of each sample to each framework.
func eachExport(t *testing.T, test func(t *testing.T, e *Export)) {
	for _, sample := range samples {
		for _, name := range Frameworks() {
			t.Run(filepath.Base(sample)+"/"+name, func(t *testing.T) {
				t.Parallel()
				root := t.TempDir()
				check(t, os.CopyFS(root, os.DirFS(sample)))
				e := prepare(t, root, name)
				if len(e.Skipped) > 0 {
					t.Fatal(e.skipNotes())
				}
				test(t, e)
			})
		}
	}
}

// problemsOf has the errors and warnings, by their rule and tool.
func problemsOf(t *testing.T, root string, options validate.Options) map[string]string {
	t.Helper()
	report, err := validate.Lint(load(t, root), options)
	check(t, err)
	problems := map[string]string{}
	for _, f := range report.Findings {
		subject := f.File
		if f.Tool != nil {
			subject = f.Tool.Name
		}
		if f.Severity != validate.Info {
			problems[f.Rule+" in "+subject] = fmt.Sprintf("%s:%d: %s", f.File, f.Line, f.Message)
		}
	}
	return problems
}

// standAlone makes the wrappers the toolkit's only tools, as if its author had written them.
func standAlone(t *testing.T, e *Export) {
	t.Helper()
	for _, file := range e.Files {
		write(t, file.Path, unstamped(file.text))
	}
	manifest := filepath.Join(e.root, "toolkit.yaml")
	ofFunctions := regexp.MustCompile(`(?m)^(tools|effects|framework):.*\n(  .*\n)*`)
	write(t, manifest, ofFunctions.ReplaceAllString(read(t, manifest), ""))
	list, _ := os.ReadFile(filepath.Join(e.root, "requirements.txt"))
	write(t, filepath.Join(e.root, "requirements.txt"), string(list)+e.plan.requirement+"\n")
}

func TestWrappersLintAsCleanAsTheirFunctions(t *testing.T) {
	eachExport(t, func(t *testing.T, e *Export) {
		options := validate.Options{Unsilenced: true, Unmerged: true}
		before := problemsOf(t, e.root, options)
		warnings, err := e.Warnings()
		check(t, err)
		standAlone(t, e)
		for key, message := range problemsOf(t, e.root, options) {
			// SuperAGI also runs the author's own files, and the export warns of what it would meet there.
			if before[key] == "" && !strings.Contains(strings.Join(warnings, "\n"), message) {
				t.Errorf("%s: %s", key, message)
			}
		}
	})
}

func TestWrappersKeepNamesDescriptionsParametersAndEffects(t *testing.T) {
	eachExport(t, func(t *testing.T, e *Export) {
		describe := func() string {
			var text strings.Builder
			for _, tool := range load(t, e.root).Tools {
				fmt.Fprintf(&text, "%s %q %v\n", tool.Name, tool.Description, slices.Contains(tool.Unresolved, "input_schema"))
				for _, param := range tool.Params {
					// smolagents takes what may be null for optional.
					isRequired := param.Required && (e.plan.Framework.Name != "smolagents" || !schematext.Nullable(param.Schema))
					fmt.Fprintf(&text, "  %s %t %q\n", param.Name, isRequired,
						strings.TrimSuffix(param.Schema.Text("description"), " Write it as JSON, in a string."))
				}
				if e.plan.hasEffects {
					fmt.Fprintln(&text, "  effect", tool.Effect)
				}
			}
			return text.String()
		}
		want := describe()
		standAlone(t, e)
		if got := describe(); got != want {
			t.Errorf("%s", diff.Diff("functions", []byte(want), "wrappers", []byte(got)))
		}
		if tool := load(t, e.root).Tools[0]; tool.Framework != e.plan.Framework.Name {
			t.Errorf("%s is read as a tool of %s", tool.Name, tool.Framework)
		}
	})
}
