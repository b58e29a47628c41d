// Package property runs property tests from a fixed seed, and draws the input that several of them share.
package property

import (
	"flag"
	"maps"
	"regexp"
	"slices"
	"strings"
	"testing"

	"github.com/rogpeppe/go-internal/txtar"
	"pgregory.net/rapid"
)

// Check gives the same verdict on every run. Pass -rapid.seed, or -rapid.checks, to try other input.
func Check(t *testing.T, holds func(*rapid.T)) {
	t.Helper()
	if seed := flag.Lookup("rapid.seed").Value; seed.String() == "0" {
		_ = seed.Set("1")
	}
	_ = flag.Set("rapid.nofailfile", "true")
	rapid.Check(t, holds)
}

var markup = []string{
	" ", "  ", "\n", "\r\n", "\r", "\t", `"`, `"""`, "'", `\`, `\n`, "%", "%0A", "%s", "::",
	"::error::", ",", ": ", " #", "- ", "1. ", "1) ", "---", "===",
	"*", "**", "_", "`", "~~", "|", "<b>", "&amp;", "]]>", "[a](b)", "![", "{", "}", "{{", "[[", "$HOME",
	"$(id)", "!", ";", "?", "..", "/",
	"\x1b[31m", "\x1b]0;a\a", "\u009b", "\u202e", "\u2028", "\u0085", "\ufeff", "null", "007", "a", "word", "天气", "😀",
}

// Text mixes what means something in Python, YAML, XML, Markdown, a shell or a terminal with any other characters.
func Text() *rapid.Generator[string] {
	piece := rapid.OneOf(rapid.SampledFrom(markup), rapid.SampledFrom(markup), rapid.StringN(1, 3, -1))
	return rapid.Map(rapid.SliceOfN(piece, 0, 8), func(pieces []string) string { return strings.Join(pieces, "") })
}

// Toolkits reads an archive whose top folders are toolkits, each as its files' texts by path.
func Toolkits(t testing.TB, path string) map[string]map[string]string {
	t.Helper()
	archive, err := txtar.ParseFile(path)
	if err != nil {
		t.Fatal(err)
	}
	toolkits := map[string]map[string]string{}
	for _, file := range archive.Files {
		folder, name, _ := strings.Cut(file.Name, "/")
		if toolkits[folder] == nil {
			toolkits[folder] = map[string]string{}
		}
		toolkits[folder][name] = string(file.Data)
	}
	return toolkits
}

var (
	replaceable = regexp.MustCompile(`"[^"\n]*"|\([^()\n]*\)|\[[^\[\]\n]*\]|\{[^{}\n]*\}|self, |[A-Za-z_][\w.]*`)
	fillers     = []string{
		"", "None", "()", "[]", "{}", `""`, "f()", "(*a, **k)", "1", "1e999", "x.y", "(lambda: 0)", `f"{x}"`, "(a,)",
	}
)

// Damaged is a toolkit with one part of its Python replaced, as half-written code is.
func Damaged(toolkit map[string]string) *rapid.Generator[map[string]string] {
	type place struct {
		file       string
		start, end int
	}
	var places []place
	for _, file := range slices.Sorted(maps.Keys(toolkit)) {
		for _, at := range replaceable.FindAllStringIndex(toolkit[file], -1) {
			if strings.HasSuffix(file, ".py") {
				places = append(places, place{file, at[0], at[1]})
			}
		}
	}
	return rapid.Custom(func(t *rapid.T) map[string]string {
		// rapid favours small numbers; multiplying by a large prime spreads them over all places.
		at := places[rapid.Uint64().Draw(t, "place")*2654435761%uint64(len(places))]
		text := toolkit[at.file]
		damaged := maps.Clone(toolkit)
		damaged[at.file] = text[:at.start] + rapid.SampledFrom(fillers).Draw(t, "filler") + text[at.end:]
		return damaged
	})
}
