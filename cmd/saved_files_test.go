package cmd

import (
	"io/fs"
	"os"
	"path/filepath"
	"regexp"
	"strings"
	"testing"
	"testing/fstest"

	"golang.org/x/text/encoding/simplifiedchinese"
	"golang.org/x/text/encoding/unicode"

	"toolkit/internal/testing/testenv"
	"toolkit/scaffold"
)

func writeTree(t *testing.T, folder string, files map[string]string) string {
	tree := fstest.MapFS{}
	for name, text := range files {
		tree[name] = &fstest.MapFile{Data: []byte(text)}
	}
	root := filepath.Join(t.TempDir(), folder)
	if err := os.CopyFS(root, tree); err != nil {
		t.Fatal(err)
	}
	return root
}

// sampleInChinese is a new toolkit whose description is partly Chinese. Its Python has a first line to declare an
// encoding in.
func sampleInChinese(t *testing.T, framework string) map[string]string {
	root, files := filepath.Join(t.TempDir(), "kit"), map[string]string{}
	created, err := scaffold.New(scaffold.Options{Folder: root, Framework: framework, NoGit: true})
	if err != nil {
		t.Fatal(err)
	}
	for _, name := range created.Files {
		text, _ := fs.ReadFile(os.DirFS(root), name)
		files[name] = strings.ReplaceAll(string(text), "Get the current weather", "Get the current weather (天气)")
		if isPython(name) {
			files[name] = "# coding: utf-8\n" + files[name]
		}
	}
	return files
}

func isPython(name string) bool { return strings.HasSuffix(name, ".py") }

var waysToSave = map[string]func(name, text string) (string, string){
	"Notepad": func(name, text string) (string, string) {
		return name, "\ufeff" + strings.ReplaceAll(strings.TrimSuffix(text, "\n"), "\n", "\r\n")
	},
	"PowerShell": func(name, text string) (string, string) {
		// Python and TOML have no UTF-16.
		if !isPython(name) && name != "pyproject.toml" {
			text, _ = unicode.UTF16(unicode.LittleEndian, unicode.UseBOM).NewEncoder().String(
				strings.ReplaceAll(text, "\n", "\r\n"))
		}
		return name, text
	},
	"GBK, tabs and yml": func(name, text string) (string, string) {
		if isPython(name) {
			text = regexp.MustCompile(`(?m)^(    )+`).ReplaceAllStringFunc(text,
				func(margin string) string { return strings.Repeat("\t", len(margin)/4) })
			text, _ = simplifiedchinese.GBK.NewEncoder().String(strings.Replace(text, "utf-8", "gbk", 1))
		}
		return strings.Replace(name, ".yaml", ".yml", 1), text
	},
}

func TestFilesAsPeopleSaveThemGiveTheSameResult(t *testing.T) {
	environment := testenv.CleanEnvironment(t, filepath.Join(t.TempDir(), "no-binary"), t.TempDir())
	for _, framework := range scaffold.Frameworks() {
		commands := []string{"list --format json", "lint --strict"}
		if framework == "python" {
			commands = append(commands, "run weather --city London", "test --no-faults")
		}
		results := func(parent string, files map[string]string) (all string) {
			root := writeTree(t, parent+"/kit", files)
			for _, line := range commands {
				code, stdout, stderr := invocation{args: strings.Fields(line), folder: root, environment: environment}.run(t)
				all += stdout + stderr
				if code != 0 {
					t.Errorf("%s, in %s: %s: exit code %d\n%s%s", framework, parent, line, code, stdout, stderr)
				}
			}
			// Python keeps the indentation of a docstring's lines, and so do some frameworks.
			return regexp.MustCompile(` in [\d.]+s|(\\n) +`).ReplaceAllString(all, "$1")
		}
		clean := sampleInChinese(t, framework)
		want := results("clean", clean)
		if !strings.Contains(want, "天气") {
			t.Fatalf("%s: the description is not in:\n%s", framework, want)
		}
		for way, save := range waysToSave {
			saved := map[string]string{"mocks/empty.yaml": ""}
			for name, text := range clean {
				name, text = save(name, text)
				saved[name] = text
			}
			if got := results("我的 工具/"+way, saved); got != want {
				t.Errorf("%s, %s:\n%s\nwant:\n%s", framework, way, got, want)
			}
		}
	}
}
