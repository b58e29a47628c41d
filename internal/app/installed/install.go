package installed

import (
	"cmp"
	"context"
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
	// Review, if set, is given a step that breaks something or crosses a major version. An error from it stops the step.
	Review func(Step) error

	// name is what the toolkit must be called, or "".
	name string
}

// Result is a toolkit that was installed.
type Result struct {
	Found
	Tree *discover.Tree
	// Errors are lint's. Warnings are those of its warnings that tell of text which could turn a model against its user.
	Errors, Warnings []validate.Finding
	// Earlier is the entry that it replaced, or nil.
	Earlier *Toolkit
	// Breaking has the changes from that one which may break its users.
	Breaking []string
	Notes    []string
	// Written and Deleted are files of the host, and Next is what is left to do there.
	Written, Deleted []string
	Next             string

	// staged is the folder with its files, until they are moved to its store.
	staged string
}

// Install copies a toolkit and adds it to the index, without running any of its code. It takes effect whole or not
// at all, and the data of an earlier version stays where it is.
func Install(ctx context.Context, request Request) (*Result, error) {
	from, err := fetch(ctx, request.Wanted)
	if err != nil {
		return nil, err
	}
	defer from.Close()
	return install(ctx, from, request)
}

func install(ctx context.Context, from *source, request Request) (*Result, error) {
	files, err := git.NewCheckout(from.Files)
	if err != nil {
		return nil, fault.New(fault.Refused,
			"%v\nNothing was installed. To take only one folder of the repository, name it with --path.", err)
	}
	staged, release, err := stage(ctx, files, from.Name())
	if err != nil {
		return nil, err
	}
	defer release()
	r := &Result{staged: staged, Found: Found{Toolkit: &Toolkit{
		Source: from.Address.Public(), Path: from.Path, Ref: from.Ref, Commit: from.Commit, Unreleased: from.isUnreleased,
		Time: time.Now().UTC().Truncate(time.Second), Copy: randomName(), Folder: from.Name(), Hosts: []Host{},
	}}}
	if err := r.read(files); err != nil {
		return nil, err
	}
	if request.name != "" && r.Name != request.name {
		return nil, fault.New(fault.Refused, "%s is named %s at %s, so it was not updated\n"+
			"Install that beside it, with data of its own: %s", request.name, r.Name, r.Ref, Command(r.Source, r.Path))
	}
	if request.Warn != nil {
		for _, warning := range r.Warnings {
			request.Warn(warning)
		}
	}
	earlier, releaseEarlier, err := holdPredecessor(r.Toolkit)
	if err != nil {
		return nil, err
	}
	defer releaseEarlier()
	if err := r.compareWith(ctx, earlier, from.Address, request); err != nil {
		return nil, err
	}
	return r, withIndex(true, func(x *index) error {
		if err := ctx.Err(); err != nil {
			return err
		}
		releaseEarlier()
		return r.addToIndex(x, from, request)
	})
}

// read loads and lints the copy, and fills in what the index needs from it.
func (r *Result) read(files *git.Checkout) (err error) {
	place := fmt.Sprintf("%s at %s", r.place(), r.Ref)
	if r.Tree, err = discover.Load(os.DirFS(r.staged)); err != nil {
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
	if r.Unreleased {
		r.Notes = append(r.Notes, "it has no release yet, so this is its default branch")
	}
	if leftOut := files.LeftOut; len(leftOut) > 0 {
		r.Notes = append(r.Notes, "left out, as submodules or as links that lead nowhere within the repository: "+
			firstFew(leftOut))
	}
	if secrets := files.Secrets; len(secrets) > 0 {
		r.Notes = append(r.Notes, "left out, as files that hold secrets: "+firstFew(secrets))
	}
	return r.lint()
}

func firstFew(names []string) string {
	const most = 10
	if len(names) > most {
		return fmt.Sprintf("%s and %d more", strings.Join(names[:most], ", "), len(names)-most)
	}
	return strings.Join(names, ", ")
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
			firstFew(unread))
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
		if !r.Earlier.hasSourceOf(r.Toolkit) && !request.Replace {
			return fault.New(fault.Refused,
				"another toolkit named %s is installed, from %s\nPut this one in its place with --replace.",
				r.Name, r.Earlier.place())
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
	predecessor := x.predecessor(r.Toolkit)
	if predecessor != nil {
		r.Copy, r.Folder = predecessor.Copy, predecessor.Folder
	}
	r.Found = x.found(r.Toolkit)
	if err := r.prepareStores(x); err != nil {
		return errors.Join(writeError(err), undo())
	}
	x.Toolkits = append(slices.DeleteFunc(x.Toolkits, func(t *Toolkit) bool { return t == r.Earlier }), r.Toolkit)
	if err := x.write(); err != nil {
		return errors.Join(err, undo())
	}
	if predecessor != nil && predecessor != r.Earlier {
		r.Notes = append(r.Notes, "it has its data again, in "+r.Root)
	}
	x.sweep()
	for _, other := range x.uninstalled(r.Name) {
		r.Notes = append(r.Notes, fmt.Sprintf("it does not get the data of the %s from %s, which is kept in %s",
			r.Name, other.place(), x.store(other).live()))
	}
	return r.renewUnlessRunning(predecessor)
}

// prepareStores does what must come before the index is written. None of it changes what a call gets.
func (r *Result) prepareStores(x *index) error {
	if r.Earlier != nil && r.Earlier.Copy != r.Copy {
		if err := x.store(r.Earlier).writeEntry(r.Earlier); err != nil {
			return err
		}
	}
	if err := r.store.writeEntry(r.Toolkit); err != nil {
		return err
	}
	return errors.Join(os.WriteFile(r.store.pending(), nil, 0o600), r.store.addVersion(r.Commit, r.staged))
}

// renewUnlessRunning leaves a live process its files. The next one to start then renews them.
func (r *Result) renewUnlessRunning(predecessor *Toolkit) error {
	if !isInUse(r.store.path) {
		notes, err := r.store.renew(r.Commit)
		r.Notes = append(r.Notes, notes...)
		return err
	}
	if predecessor != nil && predecessor.Commit != r.Commit {
		r.Notes = append(r.Notes, stillRunning(r.Name))
	}
	return nil
}

func stillRunning(name string) string {
	return "another process, such as a server, is running " + name + " as it was before; restart it"
}
