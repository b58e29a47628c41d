package runner

import (
	"slices"
	"strings"

	"toolkit/internal/framework"
	"toolkit/internal/framework/catalog"
	"toolkit/spec"
)

// inject gives what an agent would hand to the tool: the manifest's, with the keys that the tool's own entry replaces,
// and with the case's merged in. It has only the keys that the tool's framework takes.
func (c *call) inject() spec.Object {
	given := slices.Clone(c.manifest.Inject)
	for _, member := range c.tool.Inject {
		given = given.With(member.Key, member.Value)
	}
	given = slices.DeleteFunc(merged(given, c.request.Inject), func(member spec.Member) bool {
		takes := func(f *framework.Framework) bool { return slices.Contains(f.Inject, member.Key) }
		// The manifest's own keys may be for the tools of another framework.
		isShared := c.tool.Inject.Get(member.Key) == nil && c.request.Inject.Get(member.Key) == nil &&
			slices.ContainsFunc(catalog.UsedBy(c.toolkitTools), takes)
		if !takes(c.framework) && !isShared {
			c.note("inject: has " + member.Key + ", which " + c.framework.Title + " does not hand to tools" + c.injectKeys())
		}
		return !takes(c.framework)
	})
	return c.config.expand(given)
}

func (c *call) injectKeys() string {
	if len(c.framework.Inject) == 0 {
		return ""
	}
	return "; the keys are " + strings.Join(c.framework.Inject, ", ")
}
