package contract

import (
	"slices"

	"toolkit/internal/framework"
	"toolkit/spec"
)

func (c *comparison) compareEffects(old, now framework.Tool, codeChanged func() bool) {
	if old.EffectUnread && !old.EffectFromManifest || now.EffectUnread && !now.EffectFromManifest {
		c.addDoubt(now.Name, codeChanged(), "its annotations are computed, so a change to its effect may be missed")
		return
	}
	c.compareMarks(old.Tool, now.Tool)
	c.compareAnnotations(old, now)
}

// compareMarks goes by what a client may do without asking its user. It takes an unmarked tool for a destructive
// one, so a first marking breaks nothing, and the loss of one may.
func (c *comparison) compareMarks(old, now *spec.Tool) {
	switch {
	case old.Effect == now.Effect:
	case old.Effect == "":
		c.add(now.Name, Minor, "its effect is now marked as %s", now.Effect)
	case now.Effect == "":
		level := Major
		if old.Effect == spec.EffectDestructive {
			level = Patch
		}
		c.add(now.Name, level, "its effect is no longer marked as %s", old.Effect)
	default:
		level := Minor
		if slices.Index(spec.Effects(), now.Effect) > slices.Index(spec.Effects(), old.Effect) {
			level = Major
		}
		c.add(now.Name, level, "its effect changed from %s to %s", old.Effect, now.Effect)
	}
}

// reassurances are MCP's hints, each with the value that makes a call less dangerous than a client assumes without it.
var reassurances = []struct {
	hint  string
	value bool
}{{"destructiveHint", false}, {"idempotentHint", true}, {"openWorldHint", false}}

// compareAnnotations finds the changes that the effect does not show.
func (c *comparison) compareAnnotations(old, now framework.Tool) {
	before, after := old.Annotations(), now.Annotations()
	for _, r := range reassurances {
		// The first two mean nothing for a tool that only reads.
		isMoot := r.hint != "openWorldHint" && (old.Effect == spec.EffectRead || now.Effect == spec.EffectRead) ||
			r.hint == "destructiveHint" && old.Effect != now.Effect
		had, has := before.Get(r.hint) == r.value, after.Get(r.hint) == r.value
		switch {
		case isMoot:
		case had && !has:
			c.add(now.Name, Major, "its %s is no longer %t", r.hint, r.value)
		case has && !had:
			c.add(now.Name, Minor, "its %s is now %t", r.hint, r.value)
		}
	}
}
