package pydeps

import (
	"slices"
	"testing"
)

func TestVersions(t *testing.T) {
	for text, want := range map[string][3]bool{ // 1.10.8, some 1, some 2
		"pydantic": {true, true, true}, "pydantic>=2": {false, false, true}, "pydantic <2, >=1.9": {true, true, false},
		"pydantic==1.10.*": {true, true, false}, "pydantic~=2.4": {false, false, true},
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
		"a==${VERSION}": true,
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
