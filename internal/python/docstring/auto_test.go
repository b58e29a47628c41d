package docstring

import (
	"maps"
	"testing"
)

func TestAutoReadsWhatDocstringParserDoes(t *testing.T) {
	town := map[string]string{"town": "Where,\nroughly."}
	for written, want := range map[string]map[string]string{
		"Book.\n\nArgs:\n    town (str): Where,\n        roughly.\n\nReturns:\n    A code.": town,
		"Book.\n\nParameters\n----------\ntown : str\n    Where,\n    roughly.":             town,
		"Book.\n\n:param str town: Where,\n    roughly.\n:return: A code.":                  town,
		"Book.\n\n@param town: Where,\n    roughly.":                                        town,
		"Book.\n\nArgs:\n    town: Where,\n    roughly.\n\nReturns:\n    A code.":           nil,
		"Book.\n\nArgs:\n    town: Where.\n\nRaises:\n    If it is full.":                   nil,
		"Book.\n\nArgs:\ntown: Where.":                                                      nil,
		"Book.\n\nArgs: town: Where.":                                                       nil,
		"Book.\n\nParameters\n---\ntown : str\n    Where.":                                  nil,
		"Book.\n\nArgs:\n    - town: Where.\n\nReturns:\n    A code.":                       {"- town": "Where."},
	} {
		if got := Auto(written).Params; !maps.Equal(got, want) {
			t.Errorf("%q gives %q, want %q", written, got, want)
		}
	}
}
