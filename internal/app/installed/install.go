package installed

import (
	"cmp"
	"context"
	"crypto/rand"
	"errors"
	"fmt"
	"os"
	"path"
	"path/filepath"
	"slices"
	"strings"
	"time"

	"toolkit/discover"
	"toolkit/internal/base/fault"
	"toolkit/internal/git"
	"toolkit/spec"
	"toolkit/validate"
)

// Request is what the user asked for.
type Request struct {
	Wanted
	// Into is a host's checkout, or "".
	Into string
	// Replace allows overwriting a toolkit of the same name from another source, and edited files in the host.
	Replace bool
	// Warn, if set, is given each of the Result's Warnings before anything is installed.
	Warn func(validate.Finding)
}

// Result is a toolkit that was installed.
type Result struct {
	Found
	Tree *discover.Tree
	// Errors are lint's. Warnings are those of its warnings that tell of text which could turn a model against its user.
	Errors, Warnings []validate.Finding
	// Earlier is the entry that it replaced, or nil.
	Earlier *Toolkit
	Notes   []string
	// Written and Deleted are files of the host, and Next is what is left to do there.
	Written, Deleted []string
	Next             string
}

// Install copies a toolkit and adds it to the index, without running any of its code. It takes effect whole or not
// at all.
func Install(ctx context.Context, request Request) (r *Result, err error) {
	from, err := fetch(ctx, request.Wanted)
	if err != nil {
		return nil, err
	}
	defer from.Close()
	files, err := git.NewCheckout(from.Files)
	if err != nil {
		return nil, fault.New(fault.Refused,
			"%v\nNothing was installed. To take only one folder of the repository, name it with --path.", err)
	}
	r = &Result{Found: Found{Toolkit: &Toolkit{
		Source: from.Address.Public(), Path: from.Path, Ref: from.Ref, Commit: from.Commit,
		Time: time.Now().UTC().Truncate(time.Second),
		Copy: strings.ToLower(rand.Text()[:12]), Folder: from.Name(), Hosts: []Host{},
	}}}
	release, err := r.reserve()
	if err != nil {
		return nil, err
	}
	defer release()
	if err := files.Write(ctx, r.Root); err != nil {
		return nil, cmp.Or(ctx.Err(), writeError(err))
	}
	if err := r.read(from, files); err != nil {
		return nil, err
	}
	if request.Warn != nil {
		for _, warning := range r.Warnings {
			request.Warn(warning)
		}
	}
	return r, withIndex(true, func(x *index) error {
		if err := ctx.Err(); err != nil {
			return err
		}
		return r.addToIndex(x, from, request)
	})
}

// reserve makes the copy's folder. Releasing it deletes it, unless it is in the index by then.
func (r *Result) reserve() (release func(), err error) {
	err = withIndex(true, func(x *index) error {
		guard := x.guard(r.Copy)
		r.Root = x.root(r.Toolkit)
		release = func() {
			_ = withIndex(true, func(x *index) error {
				defer x.sweep()
				return guard.Close()
			})
		}
		if err := errors.Join(os.Mkdir(x.copyFolder(r.Copy), 0o777), guard.RLock()); err != nil {
			return writeError(err)
		}
		return nil
	})
	return release, err
}

// read loads and lints the copy, and fills in what the index needs from it.
func (r *Result) read(from *source, files *git.Checkout) (err error) {
	place := fmt.Sprintf("%s at %s", strings.TrimSuffix(r.Source+" "+r.Path, " ."), r.Ref)
	if r.Tree, err = discover.Load(os.DirFS(r.Root)); err != nil {
		return fault.New(fault.Manifest, "the toolkit in %s cannot be read: %v\n"+
			"Nothing was installed. Try another version with --ref, or tell its author.", place, err)
	}
	if len(r.Tree.Tools)+len(r.Tree.Code.Gaps) == 0 {
		return r.noTools(place)
	}
	r.Name, r.Version = cmp.Or(r.Tree.Name, r.Folder), r.Tree.Version
	if version := git.TagVersion(r.Ref, path.Dir(r.Ref)); version != nil {
		r.Version = cmp.Or(r.Version, version.String())
	}
	for _, tool := range r.Tree.Tools {
		r.Tools = append(r.Tools, Tool{tool.Name, tool.Framework, r.Folder, tool.File, tool.Symbol})
	}
	for _, gap := range r.Tree.Code.Gaps {
		r.Notes = append(r.Notes, fmt.Sprintf("it may have more tools, which run and serve find as --load does: %s:%d: %s",
			gap.File, gap.Line, gap.Reason))
	}
	r.Notes = append(r.Notes, r.Tree.Code.UnsupportedNotes(path.Clean)...)
	if from.isUnreleased {
		r.Notes = append(r.Notes, "it has no release yet, so this is its default branch")
	}
	if leftOut := files.LeftOut; len(leftOut) > 0 {
		r.Notes = append(r.Notes, "left out, as submodules or as links that lead nowhere within the repository: "+
			strings.Join(leftOut[:min(len(leftOut), 10)], ", "))
	}
	if secrets := files.Secrets; len(secrets) > 0 {
		r.Notes = append(r.Notes,
			"left out, as files that hold secrets: "+strings.Join(secrets[:min(len(secrets), 10)], ", "))
	}
	return r.lint()
}

// warningRules are those whose warnings concern a toolkit's user more than its author.
var warningRules = []string{"description-invisible", "description-orders"}

func (r *Result) lint() error {
	// Whoever installs it has not agreed to what its author has silenced.
	report, err := validate.Lint(r.Tree, validate.Options{Unsilenced: true})
	if err != nil {
		return err
	}
	for _, finding := range report.Findings {
		if finding.Severity == validate.Error {
			r.Errors = append(r.Errors, finding)
		} else if slices.Contains(warningRules, finding.Rule) {
			r.Warnings = append(r.Warnings, finding)
		}
	}
	var unread []string
	for _, tool := range r.Tree.Tools {
		if slices.Contains(tool.Unresolved, "description") ||
			slices.ContainsFunc(tool.Params, func(param spec.Param) bool { return param.DescriptionUnknown }) {
			unread = append(unread, tool.Name)
		}
	}
	if len(unread) > 0 {
		r.Notes = append(r.Notes, "not checked for hidden text or orders, since a description is made as the code runs: "+
			strings.Join(unread[:min(len(unread), 10)], ", "))
	}
	return nil
}

func (r *Result) noTools(place string) error {
	advice := "Plain functions count only if a toolkit.yaml lists them."
	if problems := r.Tree.Code.Problems(); len(problems) > 0 {
		advice = fmt.Sprintf("This may be why: %s:%d: %s", problems[0].File, problems[0].Line, problems[0].Message)
	}
	if notes := r.Tree.Code.UnsupportedNotes(path.Clean); len(notes) > 0 {
		advice = strings.Join(notes, "\n")
	}
	if nested := r.Tree.Code.Nested; len(nested) > 0 {
		advice = "It holds toolkits of its own; choose one:"
		for _, folder := range nested[:min(len(nested), 20)] {
			advice += "\n  " + Command(r.Source, path.Join(r.Path, folder))
		}
	}
	return fault.New(fault.Usage, "no tools found in %s, so nothing was installed\n%s", place, advice)
}

func (r *Result) addToIndex(x *index, from *source, request Request) error {
	r.Earlier = x.find(r.Name)
	if r.Earlier != nil {
		isSame := git.Address(r.Earlier.Source).IsSame(from.Address) && r.Earlier.Path == r.Path
		if !isSame && !request.Replace {
			return fault.New(fault.Refused,
				"another toolkit named %s is installed, from %s\nPut this one in its place with --replace.",
				r.Name, strings.TrimSuffix(r.Earlier.Source+" "+r.Earlier.Path, " ."))
		}
		r.Hosts = r.Earlier.Hosts
	}
	undo := func() error { return nil }
	if request.Into != "" {
		checkout, err := filepath.Abs(request.Into)
		if err == nil {
			undo, err = r.register(checkout, from, request.Replace)
		}
		if err != nil {
			return err
		}
	}
	x.Toolkits = append(slices.DeleteFunc(x.Toolkits, func(t *Toolkit) bool { return t == r.Earlier }), r.Toolkit)
	if err := x.write(); err != nil {
		return errors.Join(err, undo())
	}
	return nil
}
