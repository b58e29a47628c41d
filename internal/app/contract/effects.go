package contract

import (
	"slices"

	"toolkit/spec"
)

// compareEffects goes by what a client may do without asking its user. It takes an unmarked tool for a destructive
// one, so a first marking breaks nothing, and the loss of one may.
func (c *comparison) compareEffects(old, now *spec.Tool) {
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
