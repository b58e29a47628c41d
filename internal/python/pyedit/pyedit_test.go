package pyedit

import (
	"testing"

	"toolkit/internal/python/syntax"
)

func TestAnImportAndAnItemAreAddedInTheFilesOwnLayout(t *testing.T) {
	for before, want := range map[string]string{
		"x = []":                                  "import n\n\nx = [N]",
		"'''Doc.'''\nx = ()\n":                    "'''Doc.'''\n\nimport n\nx = (N,)\n",
		"import a  # why\r\nx = [A,]\r\n":         "import a  # why\r\nimport n\r\nx = [A, N,]\r\n",
		"import a\nx = [\n\tA,  # first\n]\n":     "import a\nimport n\nx = [\n\tA,  # first\n\tN,\n]\n",
		"import a\r\nx = [\r\n  A  # one\r\n]":    "import a\r\nimport n\r\nx = [\r\n  A,  # one\r\n  N,\r\n]",
		"# Licence\n@d\ndef f(): pass\nx = A, B":  "# Licence\nimport n\n\n@d\ndef f(): pass\nx = A, B, N",
		"from a import (\n b,\n)\nx = [A,\n B]\n": "from a import (\n b,\n)\nimport n\nx = [A,\n B, N]\n",
	} {
		file, _ := syntax.Parse([]byte(before))
		display := file.Body[len(file.Body)-1].(*syntax.Assign).Value
		if got, ok := Apply(file, append(Append(file, display, "N"), Import(file, "import n"))...); got != want || !ok {
			t.Errorf("%q\n got %q\nwant %q", before, got, want)
		}
	}
}

func TestWhatIsNotAPlainListIsLeftAlone(t *testing.T) {
	for _, source := range []string{"x = a + [b]", "x = [t() for t in ts]", "x = [(A)]"} {
		file, _ := syntax.Parse([]byte(source))
		if insertions := Append(file, file.Body[0].(*syntax.Assign).Value, "N"); insertions != nil {
			t.Errorf("%s: %v", source, insertions)
		}
	}
}
