package pydeps

import "testing"

func TestPoetrysRangesInStandardSyntax(t *testing.T) {
	for written, want := range map[string]string{"^1.2": ">=1.2,<2.0.0", "*": "", "^10 || ^9": ">=10,<11.0.0"} {
		if got := PoetrySpecifier(written); got != want {
			t.Errorf("%s: got %q", written, got)
		}
	}
	for written, want := range map[string]string{
		"": "", "*": "", "<3.11": "python_version < '3.11'",
		"~3.10 || 3.12.*": "python_version >= '3.10' and python_full_version < '3.11.0' or python_version == '3.12.*'",
	} {
		if got := PythonMarker(written); got != want {
			t.Errorf("%s: got %q", written, got)
		}
	}
}
