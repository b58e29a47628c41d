package cmd

import (
	"os"
	"path/filepath"
	"slices"
	"strings"

	"github.com/spf13/pflag"

	"toolkit/internal/app/llm"
	"toolkit/internal/app/workspace"
	"toolkit/internal/base/fault"
	"toolkit/internal/data/yamledit"
	"toolkit/spec"
)

// evalJob is what an eval command line asks for: a prompt, or else evals.
type evalJob struct {
	workspace *workspace.Workspace
	model     *llm.Client
	prompt    string
	// file is "" for the evals of all files.
	file    string
	evals   []spec.Eval
	minPass float64
}

func (a *app) newEvalJob(flags *pflag.FlagSet, args []string, options *evalOptions) (job *evalJob, err error) {
	job = &evalJob{}
	if len(args) > 0 && isEvalsFile(args[0]) {
		job.file, args = args[0], nil
	} else if len(args) > 0 {
		job.prompt = args[0]
	}
	job.minPass, err = options.check(flags, args, a.format)
	return job, err
}

// isEvalsFile tells a path from a prompt, which a model would answer, and so pass a CI step that checked nothing.
func isEvalsFile(argument string) bool {
	_, err := os.Stat(argument)
	return (strings.HasSuffix(argument, ".yaml") || strings.HasSuffix(argument, ".yml")) &&
		(err == nil || !strings.Contains(argument, " "))
}

func (a *app) openForEval(flags *pflag.FlagSet, args []string, options *evalOptions) (*evalJob, error) {
	job, err := a.newEvalJob(flags, args, options)
	if err != nil {
		return nil, err
	}
	w, err := workspace.OpenCurrent()
	if err != nil {
		return nil, err
	}
	if err := job.readEvals(w); err != nil {
		return nil, err
	}
	var references []string
	for _, e := range job.evals {
		references = append(references, e.Tool)
	}
	w.Adopt(references)
	if len(w.Tools)+len(w.Gaps()) == 0 {
		return nil, w.NoToolsError()
	}
	if err := job.use(w); err != nil {
		return nil, err
	}
	if err := a.completeOptions(w, &options.callOptions); err != nil {
		return nil, err
	}
	job.model, err = a.modelForEval(options, flags.Changed("timeout"))
	return job, err
}

func (a *app) openRemoteForEval(flags *pflag.FlagSet, args []string, options *evalOptions) (*evalJob, error) {
	argument := append(args, "")[0]
	w, rest, err := a.remote.locateTests(argument, "evals")
	if err != nil {
		return nil, err
	}
	if rest != argument {
		args = nil
	} else if info, _ := os.Stat(argument); info != nil && info.IsDir() {
		return nil, fault.New(fault.Usage,
			"the folder %s has no tests/*.evals.yaml\nName one that has, or a prompt.", argument)
	}
	job, err := a.newEvalJob(flags, args, options)
	if err != nil {
		return nil, err
	}
	if err := job.readEvals(w); err != nil {
		return nil, err
	}
	if err := a.remote.prepare(flags); err != nil {
		return nil, err
	}
	// The model comes before the server, which would otherwise inherit its key.
	options.Root, options.Timeout = w.Root, a.remote.client.Timeout
	if job.model, err = a.modelForEval(options, flags.Changed("timeout")); err != nil {
		return nil, err
	}
	if w, err = a.connectRemote(); err != nil {
		return nil, err
	}
	job.evals = forServer(a, w, job.evals, "eval", func(e *spec.Eval) []*string { return []*string{&e.Tool} })
	return job, job.use(w)
}

// readEvals keeps only those of the job's file, if it has one.
func (j *evalJob) readEvals(w *workspace.Workspace) (err error) {
	if j.prompt != "" {
		return nil
	}
	if j.evals, err = spec.ReadEvals(os.DirFS(w.Root)); err != nil {
		return w.RelativeError(err)
	}
	j.evals = slices.DeleteFunc(j.evals,
		func(e spec.Eval) bool { return j.file != "" && absolute(j.file) != filepath.Join(w.Root, e.File) })
	if j.file != "" && len(j.evals) == 0 {
		return fault.New(fault.Usage,
			"%s is not a file of this toolkit's evals, or has none\nThey are in %s.", j.file, w.Show("tests/*.evals.yaml"))
	}
	return nil
}

// use gives the job its tools, and refuses it if there is nothing to ask about them.
func (j *evalJob) use(w *workspace.Workspace) error {
	j.workspace = w
	if j.prompt != "" || len(j.evals) > 0 {
		return nil
	}
	example := "NAME"
	if len(w.Tools) > 0 {
		example = w.Tools[0].Name
	}
	return fault.New(fault.Usage,
		"there are no evals in %s\nTry one prompt with toolkit eval \"PROMPT\", or start tests/tools.evals.yaml with:\n"+
			"  - prompt: What a user might ask\n    tool: %s", w.Show("tests/*.evals.yaml"), yamledit.Scalar(example))
}
