package contract

import (
	"cmp"
	"slices"

	"toolkit/internal/data/secrets"
	"toolkit/internal/framework"
	"toolkit/spec"
)

// IsRequired reports whether a user must set a key. That also holds for a key that only some of the tools require.
func IsRequired(toolkit *spec.Toolkit, key spec.ConfigKey) bool {
	key.Required = key.Required || slices.ContainsFunc(toolkit.Tools, func(tool *spec.Tool) bool {
		required, _ := tool.Recipe.Get("required_config").([]any)
		return slices.Contains(required, any(key.Name))
	})
	return framework.NeedsValue(key)
}

// readerOf names the one tool that reads a key, or is "".
func (s *snapshot) readerOf(key spec.ConfigKey) string {
	readers := slices.DeleteFunc(slices.Clone(s.Tools),
		func(tool *spec.Tool) bool { return !slices.Contains(tool.Config, key.Name) })
	if len(readers) != 1 {
		return ""
	}
	return readers[0].Name
}

func (s *snapshot) key(name string) (spec.ConfigKey, bool) {
	if i := slices.IndexFunc(s.Config, func(key spec.ConfigKey) bool { return key.Name == name }); i >= 0 {
		return s.Config[i], true
	}
	return spec.ConfigKey{}, false
}

func (s *snapshot) keysNotIn(other *snapshot) []spec.ConfigKey {
	return slices.DeleteFunc(slices.Clone(s.Config), func(key spec.ConfigKey) bool {
		_, isShared := other.key(key.Name)
		return isShared
	})
}

func (c *comparison) compareConfig() {
	removed, added := c.before.keysNotIn(c.after), c.after.keysNotIn(c.before)
	for _, key := range added {
		tool := c.after.readerOf(key)
		level, kind := Minor, "optional"
		if IsRequired(c.after.Toolkit, key) {
			level, kind = Major, "required"
		}
		i := slices.IndexFunc(removed, func(old spec.ConfigKey) bool {
			isAlike := len(removed) == 1 && len(added) == 1 || old.Description != "" && old.Description == key.Description
			return isAlike && old.Secret == key.Secret && c.before.readerOf(old) == tool
		})
		if i < 0 {
			c.add(tool, level, "the %s config key %s is new", kind, key.Name)
			continue
		}
		c.add(tool, level, "the %s config key %s was renamed to %s", kind, removed[i].Name, key.Name)
		removed = slices.Delete(removed, i, i+1)
	}
	for _, key := range removed {
		if len(c.after.unparsed) <= len(c.before.unparsed) {
			c.add(c.before.readerOf(key), Minor, "the config key %s is no longer used", key.Name)
		}
	}
	for _, key := range c.after.Config {
		if old, isShared := c.before.key(key.Name); isShared {
			c.compareKey(old, key)
		}
	}
}

func (c *comparison) compareKey(old, now spec.ConfigKey) {
	fallback := func(key spec.ConfigKey) string { return *cmp.Or(key.Default, &key.FallbackText) }
	tool := c.after.readerOf(now)
	switch wasRequired, isRequired := IsRequired(c.before.Toolkit, old), IsRequired(c.after.Toolkit, now); {
	case isRequired && !wasRequired:
		c.add(tool, Major, "the config key %s is now required", now.Name)
	case wasRequired && !isRequired:
		c.add(tool, Minor, "the config key %s is now optional", now.Name)
	case fallback(old) == fallback(now):
	case old.Secret || now.Secret || secrets.FindIn(fallback(old)) != "" || secrets.FindIn(fallback(now)) != "":
		c.add(tool, Minor, "the default of the config key %s changed", now.Name)
	default:
		c.add(tool, Minor, "the default of the config key %s changed from %q to %q", now.Name,
			secrets.PasswordsInURLs(fallback(old)), secrets.PasswordsInURLs(fallback(now)))
	}
	if difference := textDiff(old.Description, now.Description); difference != "" {
		c.add(tool, Patch, "the description of the config key %s changed%s", now.Name, difference)
	}
}
