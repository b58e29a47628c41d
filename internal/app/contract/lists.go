package contract

import (
	"toolkit/discover"
	"toolkit/internal/framework"
)

// compareLists is Compare for two saved lists of tools, which have no code.
func compareLists(before, after *discover.Tree) *Report {
	c := newComparison(&snapshot{Tree: before}, &snapshot{Tree: after})
	old, now := before.Code.Saved, after.Code.Saved
	pairs, removed, added := matchTools(before.Tools, after.Tools)
	for _, tool := range removed {
		if now.IsPage || len(now.Gaps) > len(old.Gaps) {
			c.addDoubt(tool.Name, true, "it is not listed, perhaps only because the new list is partial")
		} else {
			c.add(tool.Name, Major, "the tool was removed")
		}
	}
	for _, tool := range added {
		if old.IsPage {
			c.addDoubt(tool.Name, false, "it may be new, or have been on another page of the old list")
		} else {
			c.add(tool.Name, Minor, "the tool is new")
		}
	}
	for _, pair := range pairs {
		c.compareListed(before.Code.SourceOf(pair[0]), after.Code.SourceOf(pair[1]))
	}
	if old.HasConfig && now.HasConfig {
		c.compareConfig()
	}
	for _, side := range []*discover.Tree{before, after} {
		saved := side.Code.Saved
		for _, gap := range saved.Gaps {
			c.addDoubt("", true, "%s is partial, and may lack some tools: %s", saved.Name, gap)
		}
		if saved.HasNoSchemas {
			c.addDoubt("", true, "no tool in %s has an inputSchema, so each counts as taking nothing", saved.Name)
		}
		if saved.HasOnlyInputs {
			c.addDoubt("", false, "%s is from an older toolkit, so results and effects were not compared, "+
				"and a change may be only in how the source is read", saved.Name)
		}
	}
	if old.IsDeclared != now.IsDeclared {
		c.addDoubt("", false, "one list has schemas as the source declares them and the other as they are sent, "+
			"so a change may be only the framework's way of writing them")
	}
	return c.report()
}

func (c *comparison) compareListed(before, after framework.Tool) {
	old, now := before.Tool, after.Tool
	c.compareNames(old, now)
	if old.Framework != "" && now.Framework != "" && old.Framework != now.Framework {
		c.add(now.Name, Major, "it is now for %s, not %s", now.Framework, old.Framework)
	}
	// With no code to look at, anything that is unresolved may have changed.
	mayHaveChanged := func() bool { return true }
	hasOnlyInputs := c.before.Code.Saved.HasOnlyInputs || c.after.Code.Saved.HasOnlyInputs
	if !hasOnlyInputs {
		c.compareEffects(before, after, mayHaveChanged)
	}
	c.compareInputs(before, after)
	if !hasOnlyInputs {
		c.addFindings(now, compareResults(before.Result(), after.Result()), mayHaveChanged)
	}
	c.noteUnresolved(old, now, mayHaveChanged)
}
