// Package contract compares two versions of a toolkit, and says what each change means to the agents that use it.
package contract

import (
	"cmp"
	"fmt"
	"slices"
	"strings"

	"toolkit/discover"
	"toolkit/internal/base/words"
	"toolkit/internal/framework"
	"toolkit/internal/framework/catalog"
	"toolkit/spec"
)

// Level is the part of a version that a change calls for.
type Level int

// Major breaks a call or a set-up that worked. Minor adds to what can be done. Patch is wording and code.
const (
	None Level = iota
	Patch
	Minor
	Major
)

func (l Level) String() string { return [...]string{"none", "patch", "minor", "major"}[l] }

// MarshalText writes the level's name.
func (l Level) MarshalText() ([]byte, error) { return []byte(l.String()), nil }

// Change is one difference. Its Tool is "" if it is the whole toolkit's.
type Change struct {
	Tool  string `json:"tool"`
	Level Level  `json:"level"`
	// Message may go on with the lines of a text that changed, each after - or +.
	Message string `json:"message"`
}

// Doubt is something that could not be compared.
type Doubt struct {
	Tool    string `json:"tool"`
	Message string `json:"message"`
	// MayHide is set if code behind it changed, so that it may hide a break.
	MayHide bool `json:"source_changed"`
}

// Headline is the tool and the message's first line.
func (c Change) Headline() string {
	first, _, _ := strings.Cut(c.Message, "\n")
	return strings.TrimPrefix(words.OneLine(c.Tool)+": "+first, ": ")
}

// Headline is the tool and the message.
func (d Doubt) Headline() string { return Change{Tool: d.Tool, Message: d.Message}.Headline() }

// Report lists the changes, major ones first. Bump counts only those, and not what is unresolved.
type Report struct {
	Bump       Level    `json:"bump"`
	Changes    []Change `json:"changes"`
	Unresolved []Doubt  `json:"unresolved"`
}

// Headlines lists the changes of one level.
func (r *Report) Headlines(level Level) (lines []string) {
	for _, change := range r.Changes {
		if change.Level == level {
			lines = append(lines, change.Headline())
		}
	}
	return lines
}

// PossibleBreaks lists the doubts that may hide a breaking change.
func (r *Report) PossibleBreaks() (lines []string) {
	for _, doubt := range r.Unresolved {
		if doubt.MayHide {
			lines = append(lines, doubt.Headline())
		}
	}
	return lines
}

type comparison struct {
	Report
	before, after *snapshot
	// explained has the files in which some change was found.
	explained map[string]bool
}

func newComparison(before, after *snapshot) *comparison {
	return &comparison{Report{None, []Change{}, []Doubt{}}, before, after, map[string]bool{}}
}

func (c *comparison) report() *Report {
	slices.SortStableFunc(c.Changes, func(a, b Change) int { return int(b.Level - a.Level) })
	return &c.Report
}

// Compare finds the changes from before to after, without running any code. Either tree may have no tools. If one is a
// saved list, both must be.
func Compare(before, after *discover.Tree) *Report {
	if before.Code.Saved != nil {
		return compareLists(before, after)
	}
	c := newComparison(newSnapshot(before), newSnapshot(after))
	pairs, removed, added := matchTools(before.Tools, after.Tools)
	for _, tool := range removed {
		c.explained[tool.File] = true
		if c.after.mayHide(tool, c.before) {
			c.addDoubt(tool.Name, true, "it is not found, perhaps only because a file does not parse")
		} else if c.after.mayRegister(tool, c.before) {
			c.addDoubt(tool.Name, true, "it is not found, perhaps only because a registration cannot be followed")
		} else {
			c.add(tool.Name, Major, "the tool was removed")
		}
	}
	for _, tool := range added {
		c.explained[tool.File] = true
		if c.before.mayHide(tool, c.after) {
			c.addDoubt(tool.Name, true, "it may be new, or have been in a file that did not parse")
		} else if c.before.mayRegister(tool, c.after) {
			c.addDoubt(tool.Name, true, "it may be new, or have had a registration that cannot be followed")
		} else {
			c.add(tool.Name, Minor, "the tool is new")
		}
	}
	for _, pair := range pairs {
		found := len(c.Changes)
		c.compareTool(pair[0], pair[1])
		if len(c.Changes) > found {
			c.explained[pair[0].File], c.explained[pair[1].File] = true, true
		}
	}
	c.compareConfig()
	c.compareFiles()
	c.noteGaps()
	return c.report()
}

func (c *comparison) add(tool string, level Level, format string, args ...any) {
	c.Changes = append(c.Changes, Change{tool, level, fmt.Sprintf(format, args...)})
	c.Bump = max(c.Bump, level)
}

func (c *comparison) addDoubt(tool string, mayHide bool, format string, args ...any) {
	c.Unresolved = append(c.Unresolved, Doubt{tool, fmt.Sprintf(format, args...), mayHide})
}

// matchTools pairs each old tool with its new version. It tries ever looser keys, so the last ones find renames.
func matchTools(before, after []*spec.Tool) (pairs [][2]*spec.Tool, removed, added []*spec.Tool) {
	removed, added = slices.Clone(before), slices.Clone(after)
	name := func(t *spec.Tool) string {
		if slices.Contains(t.Unresolved, "name") {
			return "\x00" + t.Symbol
		}
		return t.Name
	}
	for _, key := range []func(*spec.Tool) []any{
		func(t *spec.Tool) []any { return []any{name(t), t.File, t.Symbol} },
		func(t *spec.Tool) []any { return []any{name(t), t.Symbol} },
		func(t *spec.Tool) []any { return []any{name(t)} },
		func(t *spec.Tool) []any { return []any{t.File, t.Symbol} },
		func(t *spec.Tool) []any { return []any{cmp.Or(words.OneLine(t.Description), t.Name), paramNames(t)} },
	} {
		waiting := map[string][]*spec.Tool{}
		for _, tool := range removed {
			id := fmt.Sprintf("%q", key(tool))
			waiting[id] = append(waiting[id], tool)
		}
		taken := map[*spec.Tool]bool{}
		for _, tool := range added {
			id := fmt.Sprintf("%q", key(tool))
			if old := waiting[id]; len(old) > 0 {
				pairs = append(pairs, [2]*spec.Tool{old[0], tool})
				taken[old[0]], taken[tool] = true, true
				waiting[id] = old[1:]
			}
		}
		isTaken := func(tool *spec.Tool) bool { return taken[tool] }
		removed, added = slices.DeleteFunc(removed, isTaken), slices.DeleteFunc(added, isTaken)
	}
	return pairs, removed, added
}

func paramNames(tool *spec.Tool) (names []string) {
	for _, param := range tool.Params {
		names = append(names, param.Name)
	}
	return names
}

func (c *comparison) compareTool(old, now *spec.Tool) {
	c.compareNames(old, now)
	before, after := c.before.Code.SourceOf(old), c.after.Code.SourceOf(now)
	if after.Unoffered && !before.Unoffered {
		c.add(now.Name, Major, "the tool was removed: its class is there, but nothing registers it")
	} else if before.Unoffered && !after.Unoffered {
		c.add(now.Name, Minor, "the tool is new: its class was there, and is now registered")
	}
	if old.Framework != now.Framework {
		c.add(now.Name, Major, "it is now for %s, not %s", catalog.Of(now).Title, catalog.Of(old).Title)
	}
	codeChanged := func() bool { return c.sourceChanged(old, now) }
	c.compareEffects(before, after, codeChanged)
	if old.File != now.File || old.Symbol != now.Symbol && old.Name == now.Name {
		c.add(now.Name, Patch, "it moved from %s:%s to %s:%s", old.File, old.Symbol, now.File, now.Symbol)
	}
	c.compareInputs(before, after)
	c.addFindings(now, compareResults(before.Result(), after.Result()), codeChanged)
	if version := versionThatChangedSchema(before, after); version != "" {
		c.add(now.Name, Patch, "a model is sent another schema by %s", version)
	}
	if c.before.code(old) != c.after.code(now) {
		c.add(now.Name, Patch, "its code changed")
	}
	c.noteUnresolved(old, now, codeChanged)
}

func (c *comparison) compareNames(old, now *spec.Tool) {
	switch {
	case !isKnown(old, now, "name"):
	case old.Name != now.Name:
		c.add(old.Name, Major, "the tool was renamed to %s", now.Name)
	case old.ModelName != now.ModelName:
		c.add(now.Name, Major, "a model now calls it %s, not %s", now.ModelName, old.ModelName)
	}
}

// compareInputs compares what a model is shown: the description and the parameters.
func (c *comparison) compareInputs(old, now framework.Tool) {
	difference := textDiff(old.Description, now.Description)
	if difference != "" && isKnown(old.Tool, now.Tool, "description") {
		c.add(now.Name, Patch, "the description changed%s", difference)
	}
	c.addFindings(now.Tool, compareSchemas(old, now), func() bool { return true })
}

func (c *comparison) addFindings(tool *spec.Tool, all findings, codeChanged func() bool) {
	for _, found := range all.distinct() {
		if found.level == None {
			c.addDoubt(tool.Name, !found.isSteady || found.isOwn && codeChanged(), "%s", found.message)
		} else {
			c.add(tool.Name, found.level, "%s", found.message)
		}
	}
}

func (c *comparison) noteUnresolved(old, now *spec.Tool, codeChanged func() bool) {
	fields := slices.Compact(slices.Sorted(slices.Values(slices.Concat(old.Unresolved, now.Unresolved))))
	if len(fields) > 0 {
		mayHide := (!isKnown(old, now, "name") || !isKnown(old, now, "input_schema")) && codeChanged()
		c.addDoubt(now.Name, mayHide, "only running the code would settle its %s, so a change there may be missed",
			strings.Replace(strings.Join(fields, " and "), "input_schema", "schema", 1))
	}
}

// isKnown reports whether a field, as named in JSON output, was worked out on both sides.
func isKnown(old, now *spec.Tool, field string) bool {
	return !slices.Contains(old.Unresolved, field) && !slices.Contains(now.Unresolved, field)
}
