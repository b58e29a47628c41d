package words

import (
	"strings"
	"testing"
)

func TestSplit(t *testing.T) {
	for text, want := range map[string]string{
		"get_weather": "get weather", "get-weather now!": "get weather now", "getURL": "get url",
		"HTTPServer": "http server", "listURLs": "list urls", "s3Key": "s3key", "e\u0301té_天气": "e\u0301té 天气", "__": "",
	} {
		if got := strings.Join(Split(text), " "); got != want {
			t.Errorf("%q: got %q, want %q", text, got, want)
		}
	}
}

func TestNearest(t *testing.T) {
	candidates := []string{"weather", "whether", "forecast", "ab"}
	for text, want := range map[string]string{
		"wether": "weather", "WHETHER": "whether", "forcast": "forecast", "calendar": "", "x": "", "": "",
	} {
		if got := Nearest(text, candidates); got != want {
			t.Errorf("%q: got %q, want %q", text, got, want)
		}
	}
}

func TestPhrases(t *testing.T) {
	for _, c := range [][2]string{
		{Count(0, "tool"), "0 tools"},
		{Count(1, "tool"), "1 tool"},
		{OneLine(" a\n\tb  c "), "a b c"},
		{FileName("../Get Weather"), "get_weather"},
		{FileName("?"), "tool"},
		{FileName(strings.Repeat("天", 99)), strings.Repeat("天", 60)},
	} {
		if c[0] != c[1] {
			t.Errorf("got %q, want %q", c[0], c[1])
		}
	}
}
