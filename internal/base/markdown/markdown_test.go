package markdown

import (
	"bytes"
	"html"
	"strings"
	"testing"

	"github.com/yuin/goldmark"
	"github.com/yuin/goldmark/extension"
	"pgregory.net/rapid"

	"toolkit/internal/base/console"
	"toolkit/internal/testing/testenv/property"
)

func TestAnyTextRendersAsItself(t *testing.T) {
	renderer := goldmark.New(goldmark.WithExtensions(extension.Table, extension.Strikethrough, extension.TaskList))
	property.Check(t, func(t *rapid.T) {
		text := property.Text().Draw(t, "text") + "x"
		shown := console.Escape(strings.Join(strings.Fields(text), " "))
		for lead, around := range map[string][2]string{
			"": {"<p>", "</p>\n"}, "- ": {"<ul>\n<li>", "</li>\n</ul>\n"}, "# ": {"<h1>", "</h1>\n"},
		} {
			var page bytes.Buffer
			if err := renderer.Convert([]byte(lead+Text(text)), &page); err != nil {
				t.Fatal(err)
			}
			inner := strings.TrimSuffix(strings.TrimPrefix(page.String(), around[0]), around[1])
			if strings.Contains(inner, "<") || html.UnescapeString(inner) != shown {
				t.Errorf("%q renders as %q", lead+Text(text), &page)
			}
		}
	})
}

func TestOnlyANumberThatWouldStartAListIsEscaped(t *testing.T) {
	for text, want := range map[string]string{
		"1. Ask": `1\. Ask`, "12) Ask": `12\) Ask`, "1.2.0 is out": "1.2.0 is out", "Step 1. Ask": "Step 1. Ask",
	} {
		if got := Text(text); got != want {
			t.Errorf("%q became %q", text, got)
		}
	}
}
