package exec

import (
	"toolkit/internal/data/secrets"
	"toolkit/spec"
)

// Settings is the config that a call would get.
type Settings struct {
	Keys []Setting
	// Mask hides every real secret that is known, whether or not the call would get it.
	Mask secrets.Swaps
}

// Setting is one key. Its Value is masked, and its Origin is "" if it has none.
type Setting struct {
	spec.ConfigKey
	Value, Origin string
	// Needed is set if the tool may read it.
	Needed bool
}

// Overridden is the Origin of a value from Options.Set.
const Overridden = "override"
