package lint

import (
	"slices"
	"sort"
	"strings"

	"toolkit/internal/framework"
	"toolkit/internal/python"
	"toolkit/internal/python/syntax"
	"toolkit/spec"
	"toolkit/validate/internal/astutil"
)

// Ignore is one name in a "# toolkit: ignore[a, b]" comment.
type Ignore struct {
	// Name is a rule's or a family's. It is "" if the comment names none.
	Name string
	At   spec.Location
	// Used is set if it hid a finding.
	Used bool

	firstLine, lastLine int
}

// excused are the near misses of rules.
type excused []*Finding

func noExcuses(*Pass) *excused { return &excused{} }

// Excuse records a place that looks like the running rule's fault, and that the rule lets pass. An ignore comment
// there is not reported as unused, since an earlier release may have needed it. The tool may be nil.
func (p *Pass) Excuse(at spec.Location, about *Tool) {
	near := &Finding{Rule: p.Rule.Name, Location: at}
	if about != nil {
		near.Tool = about.Tool.Tool
	}
	all := Cached(p, noExcuses)
	*all = append(*all, near)
}

// applyIgnores drops the findings that comments cover.
func (p *Pass) applyIgnores() {
	byFile := map[string][]*Ignore{}
	for _, module := range p.Code.Modules {
		if module.Err == nil && module.File.Mentions("toolkit:") {
			byFile[module.Path] = ignoresIn(module)
		}
		if p.Code.Loaded[module.Path] || p.Hosting.Scanned[module] {
			p.Ignores = append(p.Ignores, byFile[module.Path]...)
		}
	}
	covers := func(rule string, at spec.Location) (covered bool) {
		for _, ignore := range byFile[at.File] {
			if ignore.firstLine <= at.Line && at.Line <= ignore.lastLine && Matches(ignore.Name, rule) {
				ignore.Used = true
				covered = true
			}
		}
		return covered
	}
	isIgnored := func(f *Finding) bool {
		// Outside Python, a comment covers only its own line.
		matches := func(name string) bool { return Matches(name, f.Rule) }
		if p.Module(f.File) == nil && slices.ContainsFunc(ignoredNames(p.Line(f.Location)), matches) {
			return true
		}
		// A comment at the head of a tool covers every finding about that tool.
		return covers(f.Rule, f.Location) || f.Tool != nil && covers(f.Rule, f.Tool.Location)
	}
	p.findings = slices.DeleteFunc(p.findings, isIgnored)
	for _, near := range *Cached(p, noExcuses) {
		if len(byFile[near.File]) > 0 || near.Tool != nil && len(byFile[near.Tool.File]) > 0 {
			isIgnored(near)
		}
	}
}

func ignoresIn(module *python.Module) (found []*Ignore) {
	for _, comment := range module.File.Comments {
		if text := astutil.Text(module, comment); strings.Contains(text, "toolkit:") {
			at := framework.Locate(module, comment)
			first, last := coveredLines(module.File, comment)
			for _, name := range ignoredNames(text) {
				found = append(found, &Ignore{Name: name, At: at, firstLine: first, lastLine: last})
			}
		}
	}
	return found
}

// ignoredNames parses "# toolkit: ignore[a, b]". A comment that names no rule gives one empty name.
func ignoredNames(comment string) []string {
	for _, part := range strings.Split(comment, "#")[1:] {
		rest, isOurs := strings.CutPrefix(strings.TrimSpace(part), "toolkit:")
		rest, isIgnore := strings.CutPrefix(strings.TrimSpace(rest), "ignore")
		if !isOurs || !isIgnore {
			continue
		}
		list, opened := strings.CutPrefix(strings.TrimSpace(rest), "[")
		list, _, closed := strings.Cut(list, "]")
		names := strings.Fields(strings.ReplaceAll(list, ",", " "))
		if !opened || !closed || len(names) == 0 {
			return []string{""}
		}
		return names
	}
	return nil
}

// coveredLines starts from a comment's line or, if the comment stands alone, from the next line of code. If that line
// opens or closes a simple statement, heads a definition or is inside a call, all of that is covered. Of an if or
// another compound statement, only the line itself is.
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
