// Package testsuite is "toolkit test": the load check, the cases and the fault drills.
package testsuite

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"path"
	"regexp"
	"slices"
	"strings"

	"toolkit/discover"
	"toolkit/internal/app/export"
	"toolkit/internal/base/fault"
	"toolkit/internal/base/scratch"
	"toolkit/internal/exec"
	"toolkit/internal/tool/toolname"
	"toolkit/runner"
	"toolkit/spec"
)

// Options say what is tested.
type Options struct {
	runner.Options
	// Pattern picks cases by their name, tool or file. In it, * is any text.
	Pattern                    string
	NoFaults, DrillAll, Update bool
	// InCopy runs the cases in the scratch copy too, unless the toolkit is too large for one.
	InCopy bool
	// Export, if set, has the wrappers through which the tools are called.
	Export *export.Trial
	// Show gives a file of the toolkit as messages name it.
	Show func(file string) string
	// Progress hears of each step before it starts, Found of each result, and Note of what was recorded.
	Progress, Note func(string)
	Found          func(Result)
	// Confirm, if set, gets the requests that a live run would send again and that may change something. An error ends
	// the run before any is sent.
	Confirm func(requests []string) error
}

// testedTool is a tool under test.
type testedTool struct {
	*spec.Tool
	// first is its first case, or nil.
	first *spec.Case
	// params are those that it has at run time, where the source does not settle them.
	params []spec.Param
	// broken is set if it does not load, and unavailable if it cannot be loaded here.
	broken, unavailable bool
	// baseCalls are the calls that its drills vary.
	baseCalls []baseCall
	// socketCall is the first call that got as far as a backend that mocks cannot answer for, or nil.
	socketCall *baseCall
	// hasSucceeded is set once a call with nothing made to go wrong has. Until then, failures collects such calls.
	hasSucceeded bool
	failures     []failedCall
	// hasOtherCases is set if the pattern leaves out some of its cases.
	hasOtherCases bool
}

type run struct {
	Options
	tree     *discover.Tree
	executor exec.Executor
	// session is the executor, unless that is a server. mocks are the toolkit's, in a live run.
	session    *runner.Session
	mocks      []spec.Mock
	exemptions []exemption
	copy       *scratch.Copy
	report     Report
	warned     map[Remark]bool
	// raised has the classes, and their bases, of what the drills raised.
	raised []string
	// step is what is under way.
	step string
	// onServer is set if the tools are those of an MCP server.
	onServer bool
}

func newRun(executor exec.Executor, tree *discover.Tree, options Options) *run {
	r := &run{Options: options, tree: tree, executor: executor, warned: map[Remark]bool{}}
	r.report = Report{Results: []Result{}, Warnings: []Remark{}, Skipped: []Remark{}, Untested: []string{}}
	return r
}

// Run tests a toolkit. An error means that it could not be done, or that there was nothing to test.
func Run(ctx context.Context, tree *discover.Tree, cases []spec.Case, options Options) (report *Report, err error) {
	options.Unchecked = true // A framework gets a case's arguments as it would a model's.
	var session runner.Session
	options.Live = options.Live || options.Record
	unrecorded := options.Options
	unrecorded.Record = false // Each case gets a recording of its own, and mocks/ gets none.
	session.Use(tree.Toolkit, unrecorded)
	session.UseForks()
	r := newRun(&session, tree, options)
	r.session = &session
	if r.exemptions, err = readExemptions(tree.Toolkit); err != nil {
		return nil, err
	}
	tools, chosen := r.choose(cases)
	if r.Export != nil {
		r.useExport()
		tools, chosen = r.withoutUnexported(tools, chosen)
	}
	if len(tools)+len(chosen) == 0 && len(tree.Tools) > 0 {
		return nil, r.nothingTested(len(cases), nil)
	}
	defer func() { err = r.explainInterruption(ctx, err) }()
	// The copy is taken first, since a case may change the toolkit's files.
	if err := r.takeCopy(tools, chosen); err != nil {
		return nil, err
	}
	if r.copy != nil {
		defer func() { _ = r.copy.Remove() }()
	}
	defer session.Close()
	if err := r.addExport(); err != nil {
		return nil, err
	}
	if r.Live {
		if err := r.prepareLive(ctx, chosen); err != nil {
			return nil, err
		}
	}
	if err := r.checkLoading(ctx, tools); err != nil {
		return nil, err
	}
	if err := r.runCases(ctx, chosen); err != nil {
		return nil, err
	}
	r.warnOfUnreadFiles()
	if r.copy != nil && !r.Record && r.report.Updated == 0 {
		r.warnOfChangedFiles()
	}
	for _, s := range tools {
		before := len(r.report.Results)
		if r.drills(s) && !s.broken && !s.unavailable {
			if err := r.drill(ctx, s); err != nil {
				return nil, err
			}
		}
		if s.first == nil && !s.broken && len(r.report.Results) == before {
			r.report.Untested = append(r.report.Untested, s.Name)
		}
	}
	if len(r.report.Results) == 0 {
		return nil, r.nothingTested(len(cases), tools)
	}
	r.warnOfUnknownErrors()
	r.warnOfEffectEntries()
	return &r.report, nil
}

func (r *run) explainInterruption(ctx context.Context, err error) error {
	if ctx.Err() == nil || err == nil {
		return err
	}
	return fault.New(fault.Interrupted, "interrupted at %s, after %d passed and %d failed", r.step,
		r.report.Passed, r.report.Failed)
}

func (r *run) drills(s *testedTool) bool { return !r.NoFaults && (s.first != nil || r.DrillAll) }

func (r *run) takeCopy(tools []*testedTool, chosen []chosenCase) (err error) {
	hasFiles := slices.ContainsFunc(chosen, func(c chosenCase) bool { return c.Files != nil })
	if !slices.ContainsFunc(tools, r.drills) && !r.Live && !r.InCopy && !hasFiles {
		return nil
	}
	if r.copy, err = scratch.Take(r.Root); errors.Is(err, scratch.ErrTooLarge) && r.Export != nil {
		return fault.New(fault.Environment, "--as runs in a copy of the toolkit, and %v\nMove its data out of it.", err)
	} else if errors.Is(err, scratch.ErrTooLarge) && r.NoFaults {
		return nil // A recording then goes without its replay.
	} else if errors.Is(err, scratch.ErrTooLarge) {
		return fault.New(fault.Environment,
			"drills run in a copy of the toolkit, and %v\nMove its data out of it, or pass --no-faults.", err)
	}
	return err
}

// chosenCase is a case with the tool of each step, or with the reason that one has none.
type chosenCase struct {
	*spec.Case
	// tool is the first of tools. unknown is the name that err is about.
	tool    *testedTool
	tools   []*testedTool
	err     error
	unknown string
	// obstacle says why it cannot be run, or is "".
	obstacle string
}

func (r *run) choose(cases []spec.Case) (tools []*testedTool, chosen []chosenCase) {
	pattern := regexp.MustCompile("(?is)" + strings.ReplaceAll(regexp.QuoteMeta(strings.ToValidUTF8(r.Pattern, "")),
		`\*`, ".*"))
	isNamed := func(tool *spec.Tool) bool {
		return pattern.MatchString(tool.Name) || pattern.MatchString(tool.Symbol) ||
			r.Show(tool.File) == path.Clean(r.Pattern)
	}
	byTool, byReference := map[*spec.Tool]*testedTool{}, map[string]chosenCase{}
	for _, tool := range r.tree.Tools {
		byTool[tool] = &testedTool{Tool: tool, params: tool.Params}
	}
	for i, c := range cases {
		// Every case is in tests/*.cases.yaml, so those words alone pick none.
		isPicked := pattern.MatchString(c.Name) || r.Show(c.File) == path.Clean(r.Pattern) ||
			strings.Contains(r.Pattern, ".") && pattern.MatchString(c.File)
		whole := chosenCase{Case: &cases[i]}
		for _, reference := range ToolsOf(&cases[i]) {
			found, isKnown := byReference[*reference]
			if !isKnown {
				tool, err := toolname.FindReference(r.tree.Tools, *reference)
				found = chosenCase{tool: byTool[tool], err: err}
				byReference[*reference] = found
			}
			if found.err != nil && whole.err == nil {
				whole.err, whole.unknown = found.err, *reference
			}
			whole.tools = append(whole.tools, found.tool)
			isPicked = isPicked || pattern.MatchString(*reference) || found.err == nil && isNamed(found.tool.Tool)
		}
		whole.tool = whole.tools[0]
		if isPicked {
			chosen = append(chosen, whole)
		}
		for _, s := range whole.tools {
			if s != nil && isPicked {
				s.first = cmp.Or(s.first, whole.Case)
			} else if s != nil {
				s.hasOtherCases = true
			}
		}
	}
	for _, tool := range r.tree.Tools {
		if byTool[tool].first != nil || isNamed(tool) {
			tools = append(tools, byTool[tool])
		}
	}
	return tools, chosen
}

// ToolsOf points to the name of the tool in each of a case's steps.
func ToolsOf(c *spec.Case) (references []*string) {
	for i := range c.Steps {
		references = append(references, &c.Steps[i].Tool)
	}
	if references == nil {
		return []*string{&c.Tool}
	}
	return references
}

func (r *run) nothingTested(cases int, tools []*testedTool) error {
	var cause string
	switch {
	case r.Export != nil && len(r.report.Skipped) > 0 && r.report.Skipped[0].IsCase:
		cause = r.report.Skipped[0].Name + ": " + r.report.Skipped[0].Message
	case len(r.report.Skipped)+len(r.report.Warnings) > 0 && r.DrillAll:
		first := slices.Concat(r.report.Warnings, r.report.Skipped)[0]
		cause = fmt.Sprintf("no tool could be drilled\n%s: %s", first.Tool, first.Message)
	case r.onServer && len(r.report.Skipped) > 0:
		cause = "every case has mocks or config of its own, which cannot apply to a server\nRun them without --mcp."
	case r.onServer && len(tools) > 0 && r.Pattern != "":
		cause = tools[0].Name + " has no case\n" + saveOnServer
	case r.onServer && cases == 0:
		cause = fmt.Sprintf("there are no cases in %s\n%s", r.Show("tests/*.cases.yaml"), saveOnServer)
	case r.Pattern != "" && len(tools) > 0:
		cause = fmt.Sprintf("%s has no case\n"+
			"Make one with toolkit run --save NAME, or drill it with made-up values: add --drill-all", tools[0].Name)
	case r.Pattern != "" && (cases > 0 || r.DrillAll):
		cause = fmt.Sprintf("no case matches %q\n"+
			"A pattern is a part of a case's name, or of its tool's or file's. Leave it out to run all.", r.Pattern)
	default:
		cause = fmt.Sprintf("there are no cases in %s\nMake one with: toolkit run --save NAME TOOL [--PARAM VALUE]...\n"+
			"Or drill every tool with made-up values: toolkit test --drill-all", r.Show("tests/*.cases.yaml"))
	}
	if unread := r.unreadFiles(); len(unread) > 0 {
		cause += fmt.Sprintf("\n%s is not read, since it is not named tests/NAME.cases.yaml.", unread[0])
	}
	return fault.New(fault.Usage, "nothing was tested: %s", cause)
}

func (r *run) begin(step string) {
	r.step = step
	r.Progress(step)
}

// asTest marks a request as a test's. With InCopy or files it also moves it to the scratch copy, made fresh.
func (r *run) asTest(request exec.Request) (_ exec.Request, err error) {
	request.Test = true
	if (r.InCopy || request.Files != nil) && r.copy != nil {
		request.Folder, err = r.copy.Fresh()
	}
	return request, err
}
