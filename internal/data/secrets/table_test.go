package secrets

import (
	"encoding/base64"
	"encoding/hex"
	"fmt"
	"html"
	"net/url"
	"slices"
	"strconv"
	"strings"
	"testing"
	"unicode/utf16"

	"pgregory.net/rapid"

	"toolkit/internal/data/jsondata"
	"toolkit/internal/testing/testenv/property"
)

// respell escapes a text as a whole up to twice, or each of its characters in a way of its own.
func respell(t *rapid.T, text string) string {
	inner := func(literal string) string { return literal[1 : len(literal)-1] }
	ways := rapid.SampledFrom([]func(string) string{
		strings.Clone, strings.Clone, url.QueryEscape, url.PathEscape, html.EscapeString,
		func(text string) string { return inner(string(jsondata.Encode(text))) },
		func(text string) string { return inner(strconv.QuoteToASCII(text)) },
		func(text string) string { return strings.ReplaceAll(text, "/", `\/`) },
	})
	if rapid.Bool().Draw(t, "whole") {
		return ways.Draw(t, "outer")(ways.Draw(t, "inner")(text))
	}
	var out strings.Builder
	for _, r := range text {
		form := rapid.SampledFrom([]string{"", "", "", "&#%d;", "&#X%X;", `\u%04x`, `\\u%04X`}).Draw(t, "form")
		if form == "" || r > 0xffff {
			out.WriteString(ways.Draw(t, "way")(string(r)))
		} else {
			fmt.Fprintf(&out, form, r)
		}
	}
	return out.String()
}

func TestTablesHideAllThatTheSlowWayDoes(t *testing.T) {
	property.Check(t, func(t *rapid.T) {
		values := rapid.SliceOfN(rapid.StringMatching(`[a-c25/+=&<"' é😀%:\\\n-]{1,14}`), 1, 4).Draw(t, "secrets")
		var slow slowSwaps
		var fast Swaps
		for _, value := range values {
			slow, fast = slow.With(slowSwap{Real: value, Mock: Hidden}), fast.With(Swap{Real: value, Mock: Hidden})
		}
		spelt := respell(t, strings.TrimSpace(values[0]))
		if rapid.IntRange(0, 4).Draw(t, "encoded") == 0 {
			spelt = base64.StdEncoding.EncodeToString([]byte("user:" + spelt))
		}
		around := rapid.SampledFrom([]string{
			"|", "k=|&", `"|"`, "x|z", "k: |\n", `\"|\"`, "Bearer |", "(k=|)", `\|\`,
			"a longer run of words before it| and after",
		})
		text := strings.Replace(around.Draw(t, "around"), "|", spelt, 1)
		if got := fast.Text(text); slow.Text(got) != got && slow.Text(text) != got {
			t.Fatalf("%q became %q, not %q", text, got, slow.Text(text))
		}
	})
}

func TestSecretsAreHiddenInEveryEncoding(t *testing.T) {
	wrap := func(text, ending string) string {
		var lines []string
		for line := range slices.Chunk([]byte(text), 16) {
			lines = append(lines, string(line))
		}
		return strings.Join(lines, ending)
	}
	property.Check(t, func(t *rapid.T) {
		secret := rapid.StringMatching(`[a-zA-Z0-9/?>é]{8,40}`).Draw(t, "secret")
		padding := rapid.SliceOfN(rapid.ByteMin(0x80), 0, 20)
		data := slices.Concat(padding.Draw(t, "before"), []byte(secret), padding.Draw(t, "after"))
		encoded := base64.StdEncoding.EncodeToString(data)
		var little, big []byte
		var percent string
		for _, unit := range utf16.Encode([]rune("x" + secret + "y")) {
			little, big = append(little, byte(unit), byte(unit>>8)), append(big, byte(unit>>8), byte(unit))
		}
		for _, c := range []byte(secret) {
			percent += fmt.Sprintf("%%%02x", c)
		}
		mask := Swaps{}.With(Swap{Key: "KEY", Real: secret, Mock: Hidden})
		for _, text := range []string{
			encoded, "path/x" + encoded, base64.RawURLEncoding.EncodeToString(data), url.QueryEscape(encoded),
			wrap(encoded, "\n"), wrap(encoded, "\r\n  "), wrap(encoded, `\r\n`), hex.EncodeToString(data),
			wrap(fmt.Sprintf("%X", data), "\n"), string(little), string(big), fmt.Sprintf("%+q", secret), percent,
			strings.ToUpper(percent),
		} {
			if got := mask.Text(text); !strings.Contains(got, Hidden) || mask.Found(got) != "" || mask.Found(text) != "KEY" {
				t.Fatalf("%q became %q", text, got)
			}
		}
	})
}

func TestBase64StillDecodesWithAMockValueInIt(t *testing.T) {
	swaps := Swaps{}.With(Swap{Real: "real-key-1234", Mock: "the-mock-value"})
	got, err := base64.StdEncoding.DecodeString(swaps.Text(base64.StdEncoding.EncodeToString(
		[]byte("\xff real-key-1234 and more"))))
	if err != nil || !strings.Contains(string(got), "he-mock-valu") || !strings.HasSuffix(string(got), " and more") {
		t.Errorf("got %q, %v", got, err)
	}
}

func TestAFilteredOrJoinedListSwapsItsOwnValues(t *testing.T) {
	const text = "first-value second-value third-value"
	all := Swaps{}.With(Swap{Real: "second-value", Mock: "2"}, Swap{Real: "first-value", Mock: "1"})
	check := func(swaps Swaps, want string) {
		t.Helper()
		if got := swaps.Text(text); got != want {
			t.Errorf("got %q, want %q", got, want)
		}
	}
	check(all, "1 2 third-value")
	check(slices.Concat(all, Swaps{{Real: "third-value", Mock: "3"}}), "1 2 3")
	all = slices.DeleteFunc(all, func(swap Swap) bool { return swap.Mock == "1" })
	check(append(all, Swap{Real: "third-value", Mock: "3"}), "first-value 2 3")
	check(all, "first-value 2 third-value")
}

func TestALineCostsNoNewIndex(t *testing.T) {
	mask := NewMask("first-value", "second-value")
	if first := mask.index(); mask.index() != first || slices.Clone(mask).index() != first {
		t.Error("the index was built again")
	}
}

func TestLargeTextsAreNotTakenForEachOther(t *testing.T) {
	mask, filler := NewMask("first-value"), strings.Repeat("word ", 20_000)
	for _, ending := range [][2]string{{"other-value", "other-value"}, {"first-value", Hidden}, {"first-value", Hidden}} {
		if got := mask.Text(filler + ending[0]); got != filler+ending[1] {
			t.Errorf("%s became %s", ending[0], got[len(filler):])
		}
	}
}
