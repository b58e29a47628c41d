package dotenv

import (
	"os"
	"path/filepath"
	"strings"
	"testing"
)

func read(t *testing.T, text string) (map[string]string, error) {
	path := filepath.Join(t.TempDir(), ".env")
	if err := os.WriteFile(path, []byte(text), 0o600); err != nil {
		t.Fatal(err)
	}
	return Read(path, ".env")
}

func TestValuesAsPeopleTypeThem(t *testing.T) {
	t.Setenv("OUTER", "outer")
	for text, want := range map[string]string{
		"# note\nexport K=1 # note": "1", "  K = two words ": "two words", "K=a#b": "a#b", "K=a # b # c": "a",
		"K=a\t# note": "a", "K= # fill in": "",
		`K="a # b" # note`: "a # b", `K="say \"hi\""`: `say "hi"`, `K="C:\dir\\"`: `C:\dir\`, `K=C:\new`: `C:\new`,
		`K="a\tb\n"`: "a\tb\n",
		"K=it's":     "it's", `K={"a": "b"}`: `{"a": "b"}`, "K=\"one\r\ntwo\"\r\n": "one\ntwo", "\ufeffK=天气": "天气",
		"\xff\xfeK\x00=\x001\x00": "1",
		"K=pa$word$$":             "pa$word$$", "a=1\nK=${a}/${OUTER}/${UNSET}/${UNSET:-else}": "1/outer//else",
		"K='${OUTER}'":      "${OUTER}",
		"K='a\nb=1 # c\nd'": "a\nb=1 # c\nd", "MY-KEY=1\nBARE\nK=1\nLAST": "1",
	} {
		if values, err := read(t, text); err != nil || values["K"] != want {
			t.Errorf("%q gave %q, %v", text, values["K"], err)
		}
	}
}

func TestMistakesNameTheirLineAndNoValue(t *testing.T) {
	for _, mistake := range []string{`K="hunter2`, "K hunter2!", "K=${hunter2", "=hunter2"} {
		_, err := read(t, "A='one\ntwo'\n"+mistake+"\nB=1\n")
		if err == nil || !strings.HasPrefix(err.Error(), ".env:3: ") || strings.Contains(err.Error(), "hunter2") {
			t.Errorf("%q gave %v", mistake, err)
		}
	}
}
