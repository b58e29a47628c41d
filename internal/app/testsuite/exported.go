package testsuite

import (
	"context"
	"slices"
	"strings"

	"toolkit/internal/framework/catalog"
	"toolkit/spec"
)

// useExport has the session call each tool through its wrapper, in the scratch copy.
func (r *run) useExport() {
	r.InCopy = true
	bridge := strings.ReplaceAll(strings.TrimSuffix(r.Export.Bridge, ".py"), "/", ".")
	wrappers := map[*spec.Tool]*spec.Tool{}
	for tool, wrapper := range r.Export.Wrappers {
		withBridge := *wrapper
		withBridge.Recipe = wrapper.Recipe.With("bridge", bridge)
		wrappers[tool] = &withBridge
	}
	r.session.UseWrappers(wrappers)
}

// addExport puts the wrappers in the copy, in place of any that are there.
func (r *run) addExport() error {
	if r.Export == nil {
		return nil
	}
	for name, text := range r.Export.Files {
		if err := r.copy.Add(name, []byte(text)); err != nil {
			return err
		}
	}
	return nil
}

// withoutUnexported leaves out the tools that have no wrapper and their cases, and reports those as skipped.
func (r *run) withoutUnexported(tools []*testedTool, chosen []chosenCase) ([]*testedTool, []chosenCase) {
	isLeftOut := func(s *testedTool) bool { return s != nil && r.Export.Skipped[s.Tool] != "" }
	chosen = slices.DeleteFunc(chosen, func(c chosenCase) bool {
		i := slices.IndexFunc(c.tools, isLeftOut)
		if i >= 0 {
			r.report.Skipped = append(r.report.Skipped, Remark{
				Tool: c.tools[i].Name, Name: c.Name, IsCase: true,
				Message: "its tool cannot be exported: " + r.Export.Skipped[c.tools[i].Tool],
			})
		}
		return i >= 0
	})
	for _, s := range tools {
		if isLeftOut(s) {
			r.warn(s.Name, "export", "it cannot be exported, so it was not tested: %s", r.Export.Skipped[s.Tool])
		}
	}
	return slices.DeleteFunc(tools, isLeftOut), chosen
}

// registerExport scans the toolkit with its export in it, if the framework's host would.
func (r *run) registerExport(ctx context.Context, tools []*testedTool) error {
	if r.Export.Scanned == "" || len(tools) == 0 {
		return nil
	}
	wrapper := *r.Export.Wrappers[tools[0].Tool]
	return r.register(ctx, catalog.Of(&wrapper).Host, wrapper, r.Export.Scanned)
}
