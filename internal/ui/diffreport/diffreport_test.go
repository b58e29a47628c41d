package diffreport

import (
	"bytes"
	"html"
	"regexp"
	"strings"
	"testing"

	"github.com/yuin/goldmark"
	"github.com/yuin/goldmark/extension"
	"pgregory.net/rapid"

	"toolkit/internal/app/contract"
	"toolkit/internal/app/release"
	"toolkit/internal/base/console"
	"toolkit/internal/base/words"
	"toolkit/internal/testing/testenv/property"
)

func TestAnyTextRendersAsItself(t *testing.T) {
	renderer := goldmark.New(goldmark.WithExtensions(extension.Table, extension.Strikethrough, extension.TaskList))
	ours := regexp.MustCompile(`</?(ul|li|pre|code)( class="language-diff")?>`)
	property.Check(t, func(t *rapid.T) {
		text := words.OneLine(property.Text().Draw(t, "text") + "x")
		var page bytes.Buffer
		if err := renderer.Convert([]byte(item(text, text+"\n- "+text)), &page); err != nil {
			t.Fatal(err)
		}
		inner, shown := ours.ReplaceAllString(page.String(), ""), console.Escape(text)
		if strings.Contains(inner, "<") || words.OneLine(html.UnescapeString(inner)) != shown+": "+shown+" - "+shown {
			t.Errorf("%q renders as %q", text, &page)
		}
	})
}

func TestAForgeActsOnNothing(t *testing.T) {
	want := "- a now takes `\"@team\",` `#12` `:tada:` `https://x.test` \\*y\\*\n"
	if got := item("", `a now takes "@team", #12 :tada: https://x.test *y*`); got != want {
		t.Error(got)
	}
}

func TestALongReportFitsInAComment(t *testing.T) {
	report := &contract.Report{Unresolved: []contract.Doubt{{Message: "it cannot be read"}}}
	for range 5000 {
		report.Changes = append(report.Changes, contract.Change{Level: contract.Patch, Message: "its code changed"})
	}
	got := Markdown(&release.Difference{Report: report})
	if len(got) > 65536 || !strings.Contains(got, "more did not fit") || !strings.Contains(got, "it cannot be read") {
		t.Errorf("%d bytes, ending in %s", len(got), got[len(got)-100:])
	}
}
