package pydeps

import (
	"errors"
	"fmt"
	"io/fs"
	"reflect"
	"slices"
	"testing"
)

func TestVersions(t *testing.T) {
	for text, want := range map[string][3]bool{ // 1.10.8, some 1, some 2
		"pydantic": {true, true, true}, "pydantic>=2": {false, false, true}, "pydantic <2, >=1.9": {true, true, false},
		"pydantic==1.10.*": {true, true, false}, "pydantic~=2.4": {false, false, true},
		"pydantic>=1.99999999999999999999":      {false, true, true},
		"pydantic[email]>1.10.8,<1.11":          {false, true, false},
		"pydantic (==1.10.8) ; os_name == 'nt'": {true, true, false}, "pydantic==2.0b3 --hash=sha256:0": {false, false, true},
	} {
		r := Requirement{Text: text}
		got := [3]bool{r.Allows("1.10.8"), r.AllowsMajor(1), r.AllowsMajor(2)}
		if got != want || !r.IsValid() || r.Name() != "pydantic" {
			t.Errorf("%s: %v", text, got)
		}
	}
}

func TestValidity(t *testing.T) {
	for text, want := range map[string]bool{
		"requests=2.32": false, "a==1.0b==2": false, "pip install requests": false, "requests 2.32": false,
		"./vendor/a.whl": true, "-e .": true, "a @ https://a.test/a.zip": true, "git+https://a.test/a.git@v1#egg=a": true,
		"a==${VERSION}": true, "a==1.x": false, "a==1.20240101123456789012": true, "a~=1.0.dev99999999999999999999": true,
	} {
		if got := (Requirement{Text: text}).IsValid(); got != want {
			t.Errorf("%s: %v", text, got)
		}
	}
}

func TestEveryLineEnding(t *testing.T) {
	for _, end := range []string{"\n", "\r\n", "\r"} {
		list, err := ReadRequirements("r.txt",
			func(string) (string, error) { return "# a" + end + "b \\" + end + " >=1" + end + "c", nil })
		if want := []Requirement{{"b >=1", "r.txt", 2}, {"c", "r.txt", 4}}; err != nil || !slices.Equal(list.Packages, want) {
			t.Errorf("%q: %v, %v", end, list.Packages, err)
		}
	}
}

func TestReaches(t *testing.T) {
	for text, want := range map[string]bool{
		"a": true, "a>=0.30": true, "a==0.130.0": true, "a==0.51.1": false, "a>=0.3,<0.79": false, "a~=0.76.0": false,
	} {
		if (Requirement{Text: text}).Reaches("0.79") != want {
			t.Errorf("%s: want %v", text, want)
		}
	}
}

func TestDemands(t *testing.T) {
	for text, want := range map[string]bool{
		"a": false, "a>=1": true, "a==1.2.*": true, "a~=1.0": true, "a>=1.0.0a1": true, "a>=0.3": false, "a<2": false,
		"a!=1.5": false,
	} {
		if (Requirement{Text: text}).Demands("1.0") != want {
			t.Errorf("%s: want %v", text, want)
		}
	}
}

func reader(files map[string]string) func(string) (string, error) {
	return func(name string) (string, error) {
		if text, ok := files[name]; ok {
			return text, nil
		}
		return "", fs.ErrNotExist
	}
}

func TestIncludedFilesAndOptions(t *testing.T) {
	list, err := ReadRequirements("r.txt", reader(map[string]string{
		"r.txt":      "--no-index\n-r more/a.txt\n-e .\n--constraint=pins.txt",
		"more/a.txt": "a  # why\n-r ../r.txt",
		"pins.txt":   "a==1",
	}))
	want := &List{
		File: "r.txt", Files: []string{"r.txt", "more/a.txt", "pins.txt"},
		Settings:    []Requirement{{"--no-index", "r.txt", 1}},
		Constraints: []Requirement{{"a==1", "pins.txt", 1}},
		Packages:    []Requirement{{"a", "more/a.txt", 1}, {"-e .", "r.txt", 3}},
	}
	if err != nil || !reflect.DeepEqual(list, want) {
		t.Errorf("got %+v, %v", list, err)
	}
	_, err = ReadRequirements("r.txt", reader(map[string]string{"r.txt": "-r gone.txt"}))
	if !errors.Is(err, fs.ErrNotExist) {
		t.Errorf("a missing file gave %v", err)
	}
}

func TestProjectEntriesAreFoundOnTheirOwnLines(t *testing.T) {
	for text, want := range map[string]string{
		"[project]\nname = 'a-tools'\n# \"a\" is needed\ndependencies = [\n  'a',\n]\n" +
			"[project.optional-dependencies]\nx = [\"tools\"]": "[{a p 5}] [{tools p 8}]",
		"[tool.poetry.dependencies]\nab = '*'\n  \"a\" = '1'\n" +
			"b = {version = '2', optional = true}": "[{a==1 p 3} {ab p 2}] [{b==2 p 4}]",
	} {
		list, err := ReadProject("p", reader(map[string]string{"p": text}))
		if got := fmt.Sprint(list.Packages, list.Optional); got != want || err != nil {
			t.Errorf("got %s, %v; want %s", got, err, want)
		}
	}
}

func TestAPoetrySourceIsListed(t *testing.T) {
	list, err := ReadProject("p", reader(map[string]string{"p": "[tool.poetry.dependencies]\na = {path = '../a'}"}))
	if err != nil || len(list.Packages) != 1 {
		t.Errorf("got %v, %v", list.Packages, err)
	}
}

func TestWhichPackageGivesAModule(t *testing.T) {
	for pair, want := range map[[2]string]bool{
		{"pyyaml", "yaml"}: true, {"pymongo", "mongo"}: true, {"notion-client", "notion"}: true, {"a-b", "a_b"}: true,
		{"types-requests", "requests"}: false, {"pytest-mock", "mock"}: false, {"httpx", "requests"}: false,
	} {
		if Gives(pair[0], pair[1]) != want {
			t.Errorf("%v: want %t", pair, want)
		}
	}
	for text, want := range map[string]bool{"requests": true, "httpx": false, "httpx[cli]": true, "unheard-of": true} {
		if (Requirement{Text: text}).MayBring("urllib3") != want {
			t.Errorf("%s brings urllib3: want %t", text, want)
		}
	}
}

func TestPoetryAlternativesAreValid(t *testing.T) {
	const text = "[tool.poetry.dependencies]\na = '^1.9 || ^3'"
	list, err := ReadProject(ProjectFile, reader(map[string]string{ProjectFile: text}))
	if err != nil || len(list.Packages) != 1 || !list.Packages[0].IsValid() {
		t.Errorf("got %v, %v", list.Packages, err)
	}
}

func TestPackagesOfSharedNamespaces(t *testing.T) {
	for module, want := range map[string]string{
		"google.adk.tools": "google-adk", "google.cloud.storage.blob": "google-cloud-storage", "yaml.loader": "pyyaml",
		"llama_index.core.tools": "llama-index-core", "llama_index.llms.openai": "llama-index-llms-openai",
	} {
		if got := PackageFor(Root(module)); got != want {
			t.Errorf("%s is from %s, not %s", module, want, got)
		}
	}
}
