package testsuite

import (
	"context"
	"slices"
	"strings"

	"toolkit/internal/exec"
	"toolkit/internal/framework/catalog"
	"toolkit/runner"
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
	r.executor = throughWrappers{r.session, wrappers}
}

// throughWrappers is a session whose every request names the wrappers.
type throughWrappers struct {
	*runner.Session
	wrappers map[*spec.Tool]*spec.Tool
}

func (t throughWrappers) Call(ctx context.Context, request exec.Request) (*exec.Result, error) {
	request.Wrappers = t.wrappers
	return t.Session.Call(ctx, request)
}

func (t throughWrappers) Describe(ctx context.Context, request exec.Request) (*exec.Result, error) {
	request.Wrappers = t.wrappers
	return t.Session.Describe(ctx, request)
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

// withoutUnexported leaves out the tools that have no wrapper and the cases that cannot be run, and reports those.
func (r *run) withoutUnexported(tools []*testedTool, chosen []chosenCase) ([]*testedTool, []chosenCase) {
	isLeftOut := func(s *testedTool) bool { return r.Export.Skipped[s.Tool] != "" }
	chosen = slices.DeleteFunc(chosen, func(c chosenCase) bool {
		tool, reason := r.obstacleInExport(c)
		if reason != "" {
			r.report.Skipped = append(r.report.Skipped, Remark{Tool: tool, Name: c.Name, IsCase: true, Message: reason})
		}
		return reason != ""
	})
	for _, s := range tools {
		if isLeftOut(s) {
			r.warn(s.Name, "export", "it cannot be exported, so it was not tested: %s", r.Export.Skipped[s.Tool])
		}
	}
	return slices.DeleteFunc(tools, isLeftOut), chosen
}

// obstacleInExport says why a case cannot be run through the wrappers, and names the tool that this is about.
func (r *run) obstacleInExport(c chosenCase) (tool, reason string) {
	for i, s := range c.tools {
		if s == nil {
			continue
		}
		if reason := r.Export.Skipped[s.Tool]; reason != "" {
			return s.Name, "its tool cannot be exported: " + reason
		}
		arguments := c.Args
		if c.Steps != nil {
			arguments = c.Steps[i].Args
		}
		if reason := r.Export.CannotSend(s.Tool, arguments); reason != "" {
			return s.Name, reason
		}
	}
	return "", ""
}

// registerExport scans the toolkit with its export in it, if the framework's host would.
func (r *run) registerExport(ctx context.Context, tools []*testedTool) error {
	if r.Export.Scanned == "" || len(tools) == 0 {
		return nil
	}
	wrapper := *r.Export.Wrappers[tools[0].Tool]
	return r.register(ctx, catalog.Of(&wrapper).Host, wrapper, r.Export.Scanned)
}
