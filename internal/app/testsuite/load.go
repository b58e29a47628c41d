package testsuite

import (
	"cmp"
	"context"
	"path"
	"slices"
	"strings"
	"time"

	"toolkit/internal/base/fault"
	"toolkit/internal/exec"
	"toolkit/internal/framework"
	"toolkit/internal/framework/catalog"
	"toolkit/internal/python/pydeps"
	"toolkit/spec"
)

// These two are exempted as drills are, but only by name.
const (
	checkLoad   = "load"
	checkSchema = "schema"
)

func (r *run) checkLoading(ctx context.Context, tools []*testedTool) error {
	r.checkParsing()
	if err := r.checkRegistration(ctx, tools); err != nil {
		return err
	}
	for _, s := range tools {
		if r.isExempt(s.Tool, checkLoad, "") {
			continue
		}
		started := time.Now()
		r.begin(s.Name + ": loading")
		request := exec.Request{Mocked: true}
		if s.first != nil {
			request.Config, request.Mocks, request.Mocked = s.first.Config, s.first.Mocks, len(s.first.Mocks) > 0
			if r.obstacleToFiles(s.first) == "" {
				request.Files = s.first.Files
			}
		}
		request, err := r.asTest(request)
		if err != nil {
			return err
		}
		resolved, result, err := exec.Resolve(ctx, r.executor, r.tree.Code.SourceOf(s.Tool), request)
		if err != nil {
			return err
		}
		switch {
		case result.OK && r.Export != nil: // The wrapper's schema is in its framework's dialect.
			r.report.Loaded++
		case result.OK:
			r.report.Loaded++
			s.params = resolved.Params
			r.compareSchemas(s, result.Evidence.Described, started)
		case isOwnFault(result):
			s.broken = true
			r.failLoad(s.Name, checkLoad, cmp.Or(result.Evidence.Place, s.Location),
				"the tool does not load: "+result.Error.Message+lastLogs(result), started)
		case s.first == nil:
			s.unavailable = true
			r.warn(s.Name, checkLoad, "it was not loaded: %s", result.Error.Message)
		}
	}
	return nil
}

// isOwnFault tells a broken tool from one that needs something that a local run lacks.
func isOwnFault(result *exec.Result) bool {
	switch exception := result.Evidence.Exception; fault.Kind(result.Error.Kind) {
	case fault.MockMiss, fault.Blocked, fault.Usage:
		return false
	case fault.Environment, fault.Config:
		return exception != nil && !exception.NeedsHost
	}
	return true
}

func (r *run) failLoad(tool, name string, place spec.Location, message string, started time.Time) {
	r.add(Result{
		Tool: tool, Name: name, Kind: KindLoad, Message: r.at(place) + message, File: place.File, Line: place.Line,
	}, time.Since(started))
}

// checkParsing finds the files whose tools would otherwise go missing without a word.
func (r *run) checkParsing() {
	for _, problem := range r.tree.Code.Problems() {
		if !problem.Limit && (r.tree.Code.MayHoldTools(problem.File) && r.Pattern == "" || len(r.tree.Tools) == 0) {
			r.failLoad("", problem.File, problem.Location,
				problem.Message+"\nPython cannot load this file, so any tool in it is lost.", time.Now())
		}
	}
}

func (r *run) checkRegistration(ctx context.Context, tools []*testedTool) error {
	if r.Export != nil {
		return r.registerExport(ctx, tools)
	}
	for _, f := range catalog.All {
		own := slices.DeleteFunc(slices.Clone(tools), func(s *testedTool) bool { return s.Framework != f.Name })
		if f.Scanned == nil || len(own) == 0 {
			continue
		}
		for _, folder := range f.Scanned(r.tree.Code.Source, own[0].Tool) {
			i := slices.IndexFunc(own,
				func(s *testedTool) bool { return folder == "." || strings.HasPrefix(s.File, folder+"/") })
			if i < 0 && r.Pattern != "" || r.isExempt(own[max(i, 0)].Tool, checkLoad, "") {
				continue
			}
			if err := r.register(ctx, f.Host, *own[max(i, 0)].Tool, folder); err != nil {
				return err
			}
		}
	}
	return nil
}

// register uses a copy of one of the framework's tools to point at the folder.
func (r *run) register(ctx context.Context, host framework.Host, tool spec.Tool, folder string) (err error) {
	const name = "registration"
	registrar, canRegister := r.executor.(exec.Registrar)
	if !canRegister {
		return nil
	}
	started := time.Now()
	r.begin("registering " + r.Show(folder))
	tool.File, tool.Name = path.Join(folder, "__init__.py"), "the registration"
	request := exec.Request{Tool: &tool, Mocked: true, Test: true}
	if r.copy != nil {
		if request.Folder, err = r.copy.Fresh(); err != nil {
			return err
		}
	}
	result, err := registrar.Register(ctx, request)
	switch {
	case err != nil:
		return err
	case !result.OK && isOwnFault(result):
		r.failLoad("", name, result.Evidence.Place, result.Error.Message, started)
		return nil
	case !result.OK:
		r.warn(r.Show(folder), name, "its registration could not be checked: %s", result.Error.Message)
		return nil
	}
	for _, finding := range result.Evidence.Findings {
		if finding.NeedsHost || hasPackage(host, finding.MissingModule) {
			r.warn(r.Show(folder), name, "its registration could not be checked: %s%s", r.at(finding.Place), finding.Message)
		} else {
			r.failLoad("", name, finding.Place, finding.Message+"\n"+finding.Cost, started)
		}
	}
	return nil
}

// hasPackage reports whether a module that is missing here is there on the host.
func hasPackage(host framework.Host, module string) bool {
	top, _, _ := strings.Cut(module, ".")
	return top != "" && slices.ContainsFunc(strings.Fields(host.Packages),
		func(entry string) bool { return pydeps.Gives(pydeps.Name(entry), top) })
}
