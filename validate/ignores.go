package validate

import (
	"maps"
	"slices"
	"sort"
	"strings"

	"toolkit/internal/framework"
	"toolkit/internal/python"
	"toolkit/internal/python/syntax"
	"toolkit/spec"
)

var ignoreUnused = &rule{
	name: "ignore-unused", severity: Warning,
	finds: "A `# toolkit: ignore[rule]` comment that hides nothing",
	cost:  "It would hide a real finding later.",
	fix:   "remove it",
	check: func(*pass) {}, // applyIgnores reports these, once the other rules have run.
}

// ignore is one rule or family that a comment names.
type ignore struct {
	name string
	at   spec.Location
	// first and last are the lines that it covers.
	first, last int
	used        bool
}

// ignoredNames reads "# toolkit: ignore[a, b]". A comment that names no rule gives one empty name.
func ignoredNames(comment string) []string {
	for _, part := range strings.Split(comment, "#")[1:] {
		rest, ours := strings.CutPrefix(strings.TrimSpace(part), "toolkit:")
		if rest, isIgnore := strings.CutPrefix(strings.TrimSpace(rest), "ignore"); ours && isIgnore {
			list, opened := strings.CutPrefix(strings.TrimSpace(rest), "[")
			list, _, closed := strings.Cut(list, "]")
			if names := strings.Fields(strings.ReplaceAll(list, ",", " ")); opened && closed && len(names) > 0 {
				return names
			}
			return []string{""}
		}
	}
	return nil
}

func ignoresIn(module *python.Module) (found []*ignore) {
	for _, comment := range module.File.Comments {
		if text := module.File.Text[comment.Start:comment.End]; strings.Contains(text, "toolkit:") {
			at := framework.Locate(module, comment)
			first, last := coveredLines(module.File, comment)
			for _, name := range ignoredNames(text) {
				found = append(found, &ignore{name: name, at: at, first: first, last: last})
			}
		}
	}
	return found
}

// coveredLines gives a comment's line or, if it stands alone, the next that has code. Where that line opens or closes
// a statement or a definition, or is inside a call, the whole of that is covered; of an if or another block, only the
// head.
func coveredLines(file *syntax.File, comment syntax.Span) (first, last int) {
	lineOf := func(offset int) int {
		line, _ := file.Position(offset)
		return line
	}
	line := lineOf(comment.Start)
	for end := lineOf(len(file.Text)); line < end && (strings.TrimSpace(file.Line(line)) + "#")[0] == '#'; {
		line++
	}
	first, last = line, line
	outermost := sort.Search(len(file.Body), func(i int) bool { return lineOf(file.Body[i].Range().End) >= line })
	syntax.WalkAll(file.Body[outermost:min(outermost+1, len(file.Body))], func(node syntax.Node) bool {
		from, to := lineOf(node.Range().Start), lineOf(node.Range().End)
		top, covers := from, false
		switch n := node.(type) {
		case *syntax.FunctionDef:
			top = lineOf(append(slices.Clip(n.Decorators), n.Name)[0].Range().Start)
			covers = line <= from ||
				strings.HasPrefix(strings.TrimSpace(file.Line(line)), ")") && line < lineOf(n.Body[0].Range().Start)
		case *syntax.ClassDef:
			top = lineOf(append(slices.Clip(n.Decorators), n.Name)[0].Range().Start)
			covers = line <= from
		case *syntax.If, *syntax.For, *syntax.While, *syntax.With, *syntax.Try, *syntax.Match:
		case *syntax.Call:
			covers = true
		case syntax.Stmt:
			covers = line == from || line == to
		}
		within := top <= line && line <= to
		if within && covers {
			first, last = min(first, top), max(last, to)
		}
		return within
	})
	return first, last
}

// applyIgnores drops the findings that comments cover, and reports the comments that cover none.
func (c *context) applyIgnores() {
	byFile := map[string][]*ignore{}
	for _, module := range c.code.Modules {
		if ignores := ignoresIn(module); ignores != nil && module.Err == nil {
			byFile[module.Path] = ignores
		}
	}
	covers := func(finding *Finding, at spec.Location) (covered bool) {
		for _, i := range byFile[at.File] {
			if i.first <= at.Line && at.Line <= i.last && inFamily(finding.Rule, i.name) {
				i.used, covered = true, true
			}
		}
		return covered
	}
	c.findings = slices.DeleteFunc(c.findings, func(f *Finding) bool {
		if c.module(f.File) == nil && slices.ContainsFunc(ignoredNames(c.line(f.Location)),
			func(name string) bool { return inFamily(f.Rule, name) }) {
			return true
		}
		// A comment at the head of a tool covers all that is found about it.
		return covers(f, f.Location) || f.Tool != nil && covers(f, f.Tool.Location)
	})
	if c.severityOf(ignoreUnused) == off {
		return
	}
	p := &pass{c, ignoreUnused}
	for _, file := range slices.Sorted(maps.Keys(byFile)) {
		for _, i := range byFile[file] {
			switch {
			case i.name == "":
				p.found(i.at, nil, "this comment names no rule, so it hides nothing").advise(
					"name the rule, as in # toolkit: ignore[description-when]")
			case !isRuleOrFamily(i.name):
				p.found(i.at, nil, "there is no rule %s%s", i.name, suggestRule(i.name)).advise(
					"take the name from the finding, or from toolkit rules")
			case !i.used && slices.ContainsFunc(rules(),
				func(r *rule) bool { return inFamily(r.name, i.name) && c.severityOf(r) != off }):
				p.found(i.at, nil, "nothing here is reported by %s", i.name)
			}
		}
	}
}
