package paint

import (
	"math"
	"slices"
	"strings"
	"testing"

	"pgregory.net/rapid"

	"toolkit/internal/testing/testenv/property"
)

func TestWrap(t *testing.T) {
	for text, want := range map[string][]string{
		"":                           {""},
		"one two three four":         {"one two ", "three four"},
		"exactly 10 more":            {"exactly 10", "more"},
		"  indented words go on":     {"  indented", "  words go", "  on"},
		"at https://a.test/long/url": {"at https:/", "/a.test/lo", "ng/url"},
		"北京今天多，云转小雨":                 {"北京今天", "多，云转小", "雨"},
		"abcdefghi🌧️":                {"abcdefghi", "🌧️"},
	} {
		var got []string
		for _, row := range Plain.Of(text).Wrap(10) {
			got = append(got, row.String())
		}
		if !slices.Equal(got, want) {
			t.Errorf("%q: got %q, want %q", text, got, want)
		}
	}
}

func TestAnyTextFitsAndLosesNothing(t *testing.T) {
	property.Check(t, func(t *rapid.T) {
		parts := rapid.SliceOf(rapid.SampledFrom([]string{
			"a", "word", " ", "宽", "，", "👨‍👩‍👧", "e\u0301", "\t", "\x1b[2J", "\u202e", "\xff", "\r",
		})).Draw(t, "parts")
		line, width := Bold.Of(strings.Join(parts, "")), rapid.IntRange(4, 30).Draw(t, "width")
		var whole strings.Builder
		for _, row := range line.Wrap(width) {
			whole.WriteString(row.String())
			if row.Width() > width {
				t.Fatalf("%q is too wide", row)
			}
		}
		if strings.ReplaceAll(whole.String(), " ", "") != strings.ReplaceAll(line.String(), " ", "") ||
			strings.ContainsAny(line.String(), "\x1b\r\t\u202e") {
			t.Fatalf("%q became %q", line, whole.String())
		}
		if got := line.Fit(width).Width(); got != width {
			t.Fatalf("fitted to %d", got)
		}
	})
}

func TestTheCursorIsPutRightAfterAnEmoji(t *testing.T) {
	if got, want := Render([]Line{Plain.Of("宽☂️|")}, true), "宽\x1b[?7l\x1b[K☂️\x1b[5G|\x1b[?7h"; got != want {
		t.Errorf("got %q, want %q", got, want)
	}
}

func TestColoursReadOnWhiteAndBlack(t *testing.T) {
	for _, shade := range shades[Red:] {
		luminance := 0.0
		for i, weight := range []float64{0.2126, 0.7152, 0.0722} {
			level := []float64{0, 95, 135, 175, 215, 255}[(shade-16)/[]int{36, 6, 1}[i]%6] / 255
			luminance += weight * math.Pow((level+0.055)/1.055, 2.4)
		}
		if onWhite, onBlack := 1.05/(luminance+0.05), (luminance+0.05)/0.05; min(onWhite, onBlack) < 3.5 {
			t.Errorf("colour %d has a contrast of %.1f on white and %.1f on black", shade, onWhite, onBlack)
		}
	}
}
