package syntax

import (
	"strings"
	"testing"
)

func TestNewestSyntaxParses(t *testing.T) {
	source := string(readFile(t, "testdata/newest.txt"))
	for _, ending := range []string{"\n", "\r\n", "\r"} {
		if file, err := Parse([]byte(strings.ReplaceAll(source, "\n", ending))); err != nil {
			line, _ := file.Position(err.Start)
			t.Errorf("with %q, line %d: %v", ending, line, err)
		}
	}
}

func TestErrorsNameTheCauseAndLine(t *testing.T) {
	for _, c := range []struct {
		source  string
		line    int
		message string
	}{
		{"x = 1\ndef f()\n    pass\n", 2, "expected ':'"},
		{"x = f(1,\n  2\ny = 3\n", 1, "'(' was never closed"},
		{"x = [\n  1\n  2,\n]\n", 2, "comma"},
		{"x = 1\ny = 'abc\nz = 2\n", 2, "unterminated string"},
		{"x = 1\ny = '''abc\nz = 2\n", 2, "unterminated triple-quoted"},
		{"def f():\n\nx = 1\n", 3, "expected an indented block"},
		{"def f():\n", 1, "expected an indented block"},
		{"x = 1\n  y = 2\n", 2, "unexpected indent"},
		{"if x:\n    a\n  b\n", 3, "unindent does not match"},
		{"if x:\n        a\n\tb\n", 3, "tabs and spaces"},
		{"if x = 1:\n    pass\n", 1, "'=='"},
		{"print 'hello'\n", 1, "missing parentheses"},
		{"f（x）\n", 1, "U+FF08"},
		{"x = 1\np = 'C:\\Users'\n", 2, "raw string"},
		{"def f(a=1, b): pass\n", 1, "without a default"},
		{"def f(a, a): pass\n", 1, "duplicate parameter"},
		{"x = 1\nreturn x\n", 2, "outside function"},
		{"def f():\n    await g()\n", 2, "outside async"},
		{"try:\n    a\nb = 1\n", 3, "'except' or 'finally'"},
		{"f(x) = 1\n", 1, "cannot assign to a function call"},
		{"def class(): pass\n", 1, "keyword"},
		{"import os\nfrom __future__ import annotations\n", 2, "beginning of the file"},
		{"x = 1\ns = '\xd6\xd0'\n", 2, "not UTF-8"},
		{"\xff\xfex\x00", 1, "UTF-16"},
		{"# coding: klingon\n", 1, "unknown encoding"},
	} {
		file, err := Parse([]byte(c.source))
		if err == nil {
			t.Errorf("%q parsed", c.source)
		} else if line, _ := file.Position(err.Start); line != c.line || !strings.Contains(err.Message, c.message) {
			t.Errorf("%q: line %d: %v; want line %d: %s", c.source, line, err, c.line, c.message)
		}
	}
}

func TestSourceEncodings(t *testing.T) {
	for source, want := range map[string]string{
		"\uFEFF'天气'": "天气",
		"# -*- coding: gbk -*-\r\n'\xcc\xec\xc6\xf8'":       "天气",
		"#!/bin/python\n# coding=cp936\n'\xcc\xec\xc6\xf8'": "天气",
		"# vim: fileencoding=latin-1\n'caf\xe9\x80'":        "café\u0080",
		"# coding: cp1252\n'\x80'":                          "€",
		"'''a\r\nb\\\r\nc'''":                               "a\nbc",
	} {
		file, err := Parse([]byte(source))
		if err != nil {
			t.Errorf("%q: %v", source, err)
		} else if got := file.Body[0].(*ExprStmt).Value.(*Str).Value; got != want {
			t.Errorf("%q: got %q, want %q", source, got, want)
		}
	}
}

func TestCommentsAndColumns(t *testing.T) {
	file, err := Parse([]byte("# one\r\n天气 = '#'  # two\r\n"))
	if err != nil || len(file.Comments) != 2 {
		t.Fatalf("comments %v, error %v", file.Comments, err)
	}
	second := file.Comments[1]
	line, column := file.Position(second.Start)
	if line != 2 || column != 11 || file.Text[second.Start:second.End] != "# two" {
		t.Errorf("got %q at %d:%d", file.Text[second.Start:second.End], line, column)
	}
}

func TestLimits(t *testing.T) {
	nest := func(opener, closer string, n int) string {
		return strings.Repeat(opener, n) + "1" + strings.Repeat(closer, n)
	}
	if _, err := Parse([]byte(nest("[", "]", MaxNesting))); err != nil {
		t.Errorf("at the limit: %v", err)
	}
	for name, source := range map[string]string{
		"size":       strings.Repeat("#", MaxFileSize+1),
		"brackets":   nest("(", ")", MaxNesting+1),
		"f-strings":  nest("f'{", "}'", 100_000),
		"signs":      nest("-", "", 100_000),
		"lambdas":    nest("lambda: ", "", 100_000),
		"powers":     nest("2**", "", 100_000),
		"sums":       nest("1+", "", 100_000),
		"attributes": "a" + strings.Repeat(".b", 100_000),
		"elif":       "if a: pass\n" + strings.Repeat("elif a: pass\n", 100_000),
	} {
		if _, err := Parse([]byte(source)); err == nil || !err.Limit {
			t.Errorf("%s: got %v, want a refusal", name, err)
		}
	}
}

func FuzzParse(f *testing.F) {
	source := string(readFile(f, "testdata/newest.txt"))
	f.Add(source)
	for paragraph := range strings.SplitSeq(source, "\n\n") {
		f.Add(paragraph)
	}
	f.Fuzz(func(t *testing.T, source string) {
		file, err := Parse([]byte(source))
		whole := Span{0, len(file.Text)}
		if err != nil && (!whole.Contains(err.Span) || err.Message == "") {
			t.Fatalf("error %q at %v in %d bytes", err.Message, err.Span, len(file.Text))
		}
		WalkAll(file.Body, func(node Node) bool {
			if at := node.Range(); at.Start > at.End || !whole.Contains(at) {
				t.Fatalf("%T at %v in %d bytes", node, at, len(file.Text))
			}
			return true
		})
	})
}
