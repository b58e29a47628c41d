package validate

import (
	"os"
	"strings"
	"testing"
	"testing/fstest"

	"toolkit/discover"
)

func TestVagueness(t *testing.T) {
	for description, want := range map[string]string{
		"Does stuff.":                        "says nothing",
		"A useful tool that handles things.": "says nothing",
		"Gets weather.":                      "only repeats",
		"This tool gets the weather data":    "only repeats",
		"Sky report":                         "too short",
		"TODO":                               "placeholder",
		"TODO: describe the forecast tool":   "placeholder",
		"_summary_":                          "placeholder",
		"...":                                "placeholder",
		"获取天气信息":                             "too short",
		"这是一个工具":                             "too short",
		"Get the weather in a city.":         "",
		"Add two numbers.":                   "",
		"Todo items due today, by project.":  "",
		"查询指定城市的实时天气":                        "",
		"Погода":                             "",
	} {
		if got := vagueness("get_weather", description); !strings.Contains(got, want) || want == "" && got != "" {
			t.Errorf("%q: got %q, want %q", description, got, want)
		}
	}
}

func TestRules(t *testing.T) {
	const described = `: "Count the words of a text."` + "\n"
	for want, files := range map[string]map[string]string{
		"name-duplicate":      {"a.py": "def count()" + described, "b.py": "def count()" + described},
		"name-invalid":        {"a.py": "def " + strings.Repeat("n", 65) + "()" + described},
		"name-vague":          {"a.py": "def do_stuff2()" + described},
		"name-shadows-module": {"email.py": "def count()" + described},
		"source-limit":        {"a.py": "def count(): pass\ncount.__doc__ = 'x' * 2_000_000"},
		"mock-invalid":        {"a.py": "def count()" + described, "mocks/a.yaml": "- request: {}"},
		// What is computed is not judged.
		"": {"a.py": "from typing import Annotated\ndef count(p: Annotated[str, text()])" + described + "def more(q):\n  data = 'x' * 2_000_000\n  return data\nmore.__doc__ = text()"},
	} {
		manifest, tree := "format: 1\nname: x\ntools:\n", fstest.MapFS{}
		for name, source := range files {
			if tree[name] = (&fstest.MapFile{Data: []byte(source)}); strings.HasSuffix(name, ".py") {
				manifest += "- " + name + "\n"
			}
		}
		tree["toolkit.yaml"] = &fstest.MapFile{Data: []byte(manifest)}
		loaded, err := discover.Load(tree)
		if err != nil {
			t.Fatal(err)
		}
		report, _ := Lint(loaded, Options{})
		var got []string
		for _, finding := range report.Findings {
			got = append(got, finding.Rule)
		}
		if strings.Join(got, " ") != want {
			t.Errorf("got %v, want %q", got, want)
		}
	}
}

func TestEveryRuleIsInTheManual(t *testing.T) {
	manual, err := os.ReadFile("../docs/lint.md")
	if err != nil {
		t.Fatal(err)
	}
	for _, r := range rules {
		if row := "| `" + r.name + "` | " + string(r.severity) + " |"; !strings.Contains(string(manual), row) {
			t.Errorf("docs/lint.md has no row %s", row)
		}
	}
}
