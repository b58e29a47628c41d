// Package loading imports a toolkit, and asks its frameworks for what reading the source could not settle.
package loading

import (
	"cmp"
	"context"
	"fmt"
	"io"
	"slices"

	"toolkit/discover"
	"toolkit/internal/base/fault"
	"toolkit/internal/data/jsondata"
	"toolkit/internal/exec"
	"toolkit/internal/framework"
	"toolkit/internal/framework/catalog"
	"toolkit/internal/framework/source"
	"toolkit/runner"
	"toolkit/spec"
)

// Options say what is loaded, and how its code runs.
type Options struct {
	runner.Options
	// Gaps are those of the tree to fill.
	Gaps []framework.Gap
	// Tools are those of the tree to check with their framework. One that its server does not offer is turned off.
	Tools []*spec.Tool
}

// Failure is a place whose code could not be loaded. What was read of it stays as it was.
type Failure struct {
	spec.Location
	*fault.Error
}

// answer is what a framework said to one request.
type answer struct {
	// about is the tool that was asked about, or the one that stands for a gap.
	about       framework.Tool
	definitions []exec.Definition
}

// survey collects the answers about one tree.
type survey struct {
	session  runner.Session
	answers  []answer
	failures []Failure
	// listed says, by recipe, whether the request for a list succeeded.
	listed map[string]bool
}

// Load returns the tree with the tools that its frameworks report. An error means that nothing could be tried.
func Load(ctx context.Context, tree *discover.Tree, options Options) (*discover.Tree, []Failure, error) {
	// A gap is run as a tool is, so it is read as one: that finds the config keys that its code needs.
	var standIns []framework.Tool
	staged, err := tree.Amend(func(code *source.Code) {
		for _, gap := range options.Gaps {
			standIns = append(standIns, standInFor(gap, code))
		}
		code.Tools = append(code.Tools, standIns...)
	})
	if err != nil {
		return nil, nil, err
	}
	s := &survey{listed: map[string]bool{}}
	defer s.session.Close()
	options.Arguments, options.Logs = nil, cmp.Or(options.Logs, io.Discard)
	s.session.Use(staged.Toolkit, options.Options)
	if len(options.Gaps)+len(options.Tools) > 1 {
		s.session.UseForks()
	}
	filled := map[spec.Location]bool{}
	for _, standIn := range standIns {
		filled[standIn.Location] = s.list(ctx, standIn)
	}
	checked := map[toolKey]bool{}
	for _, wanted := range options.Tools {
		i := slices.IndexFunc(staged.Tools, func(tool *spec.Tool) bool { return keyOf(tool) == keyOf(wanted) })
		if i < 0 { // Its file was edited since it was read.
			continue
		}
		switch tool := staged.Code.SourceOf(staged.Tools[i]); {
		case s.hasAnswerFor(tool):
		case catalog.Of(tool.Tool).ListsTools:
			checked[keyOf(tool.Tool)] = s.list(ctx, tool)
		case catalog.Of(tool.Tool).Hosted && catalog.NeedsDescribing(tool):
			s.describe(ctx, tool)
		}
	}
	if ctx.Err() != nil {
		return nil, nil, ctx.Err()
	}
	loaded, err := tree.Amend(func(code *source.Code) {
		merge(code, s.answers, checked)
		code.IsAmended = true
		code.Gaps = slices.DeleteFunc(code.Gaps, func(gap framework.Gap) bool { return filled[gap.Location] })
	})
	return loaded, s.failures, err
}

// list asks for all the tools that a tool's recipe leads to, once for each recipe, and reports whether that went well.
func (s *survey) list(ctx context.Context, tool framework.Tool) bool {
	recipe := fmt.Sprintf("%s %s", tool.Framework, jsondata.Encode(tool.Recipe))
	recipe = cmp.Or(tool.Recipe.Text("server"), recipe)
	if succeeded, wasTried := s.listed[recipe]; wasTried {
		return succeeded
	}
	result, err := s.session.List(ctx, exec.Request{Tool: tool.Tool, Test: true})
	s.listed[recipe] = s.record(tool, result, err)
	return s.listed[recipe]
}

func (s *survey) describe(ctx context.Context, tool framework.Tool) {
	result, err := s.session.Describe(ctx, exec.Request{Tool: tool.Tool, Test: true})
	if err == nil && result.OK {
		described := result.Evidence.Described
		result.Evidence.Listed = []exec.Definition{{
			Name: described.ModelName, Description: described.Description, Schema: described.InputSchema,
			File: tool.File, Symbol: tool.Symbol,
		}}
	}
	s.record(tool, result, err)
}

func (s *survey) record(tool framework.Tool, result *exec.Result, err error) (succeeded bool) {
	if err = exec.ErrorOf(result, err); err == nil {
		s.answers = append(s.answers, answer{tool, result.Evidence.Listed})
		if result.Evidence.Partial == "" {
			return true
		}
		err = fault.New(fault.Config, "%s", result.Evidence.Partial)
	}
	failure := Failure{tool.Location, fault.Of(err)}
	if !slices.ContainsFunc(s.failures, func(other Failure) bool { return other.Message == failure.Message }) {
		s.failures = append(s.failures, failure)
	}
	return false
}

func (s *survey) hasAnswerFor(tool framework.Tool) bool {
	return slices.ContainsFunc(s.answers, func(a answer) bool {
		return a.about.Framework == tool.Framework &&
			slices.ContainsFunc(a.definitions, func(d exec.Definition) bool { return defines(d, tool) })
	})
}
