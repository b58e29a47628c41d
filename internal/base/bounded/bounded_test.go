package bounded

import (
	"bytes"
	"encoding/json"
	"errors"
	"io"
	"math/rand/v2"
	"strings"
	"testing"

	"gopkg.in/yaml.v3"
)

func countNodes(node *yaml.Node) int {
	count := 1
	for _, child := range node.Content {
		count += countNodes(child)
	}
	return count
}

// parsed counts the nodes that the parser builds, or gives -1 for a text that it refuses.
func parsed(data []byte) (count int) {
	for decoder := yaml.NewDecoder(bytes.NewReader(data)); ; {
		var document yaml.Node
		if err := decoder.Decode(&document); errors.Is(err, io.EOF) {
			return count
		} else if err != nil {
			return -1
		}
		count += countNodes(&document)
	}
}

func TestYAMLIsCountedAsItIsParsed(t *testing.T) {
	for _, text := range []string{
		"- 1\n-\n- - a\n  - b\n",
		"a: {b, c: [1, [], {}, d: e,], \"f\":1}\r\ng:\r\n- h\r\n",
		"a: '[1, 2], it''s: [3]'\nb: \"\\\" [1, 2] # c\"\n",
		"- a: |\n    [1, 2]\n\n    - 'b\n  c: >2-\n       d: e\n    f: g\n  h: [1]\n",
		"a: it's [1, 2]\n  - \"more\nb: [1, x#y, http://a]\n",
		"\xff\xfe[\x001\x00,\x002\x00]\x00",
	} {
		if got, want := countYAML([]byte(text)), parsed([]byte(text)); got != want {
			t.Errorf("%q: counted %d, and it has %d", text, got, want)
		}
	}
}

func TestNoYAMLHasMoreValuesThanAreCounted(t *testing.T) {
	pieces := strings.Split("a;a;b: ;b:;- ;- ;-;? ;: ;:;?;\n;\n;\n ;\n  ;\n   ;\r\n;\u2028; ;\t;[;];{;};,;"+
		"[1,2,3,4,5];[1,2,3,4,5];';\";\\;|;|\n;>1\n;|2-\n; #;#;&x ;*x;!t ;--- ;\n---\n;\n...\n;é;%TAG ! a'\n", ";")
	random := rand.New(rand.NewPCG(1, 2))
	for range 100_000 {
		var text []byte
		for range 1 + random.IntN(12) {
			text = append(text, pieces[random.IntN(len(pieces))]...)
		}
		if got, want := countYAML(text), parsed(text); got < want {
			t.Fatalf("%q: counted %d, and it has %d", text, got, want)
		}
	}
}

func TestRepeatedKeysGiveAShortError(t *testing.T) {
	err := UnmarshalYAML([]byte("{"+strings.Repeat("a,", 1000)+"}"), new(any))
	if err == nil || !strings.Contains(err.Error(), "limit of 20") {
		t.Errorf("got %.200v", err)
	}
}

func TestStringsAndCommentsHoldNoValues(t *testing.T) {
	const sevenValues = `{"a": [-1.5e3, true, "\"[1, 2]\\", {}]}`
	if CheckJSON(sevenValues, 7) != nil || CheckJSON(sevenValues, 6) == nil {
		t.Error("the JSON was miscounted")
	}
	for _, value := range []string{`"\",."`, `'\'`, `""`, `"""a",""""`, "'''\n',.'''''", "1 # it's, ."} {
		if got := countTOML("a = " + value + "\nb = [1, 2]"); got != 6 {
			t.Errorf("%s: counted %d", value, got)
		}
	}
}

func TestWriteIndentedAgreesWithTheStandardLibrary(t *testing.T) {
	long := "[" + strings.Repeat(`{"a":["天",{}]},`, 20_000) + "1]"
	for _, text := range []string{`1`, `[]`, `"a:[,"`, `{"a\"]":[[],{},[[1,"\\"]],null],"":{"b":-1.5}}` + "\n", long} {
		var want, got bytes.Buffer
		err := errors.Join(json.Indent(&want, []byte(text), "", "  "), WriteIndented(&got, []byte(text)))
		if err != nil || got.String() != want.String() {
			t.Errorf("%.80s became %.200s, %v", text, got.String(), err)
		}
	}
}
