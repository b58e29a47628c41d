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
	"toolkit/internal/git/gitrepo"
	"toolkit/internal/git/versions"
	"toolkit/validate"
)

// Request is what the user asked for.
type Request struct {
	Wanted
	// Into is a host's checkout, or "".
	Into string
	// Replace allows replacing a toolkit of the same name from elsewhere, and files in the host that are not known to be
	// this one's.
	Replace bool
}

// Outcome is a toolkit that was installed.
type Outcome struct {
	Found
	Tree *discover.Tree
	// Errors are lint's.
	Errors []validate.Finding
	// Earlier is the entry that it replaced, or nil.
	Earlier *Toolkit
	Notes   []string
	// Written and Deleted are files of the host, and Next is what is left to do there.
	Written, Deleted []string
	Next             string
}

// Install runs none of the toolkit's code. Until the index is written nothing has changed, and then all has.
func Install(ctx context.Context, request Request) (o *Outcome, err error) {
	source, err := Fetch(ctx, request.Wanted)
	if err != nil {
		return nil, err
	}
	defer source.Close()
	files, err := list(source.Files)
	if err != nil {
		return nil, err
	}
	o = &Outcome{Found: Found{Toolkit: &Toolkit{
		Source: source.Address().Public(), Path: source.Path, Ref: source.Ref, Commit: source.Commit,
		Time: time.Now().UTC().Truncate(time.Second),
		Copy: strings.ToLower(rand.Text()[:12]), Folder: source.Name(), Hosts: []Host{},
	}}}
	release, err := o.reserve()
	if err != nil {
		return nil, err
	}
	defer release()
	if err := files.write(ctx, o.Root); err != nil {
		return nil, cmp.Or(ctx.Err(), unusable(err))
	}
	if err := o.read(source, files.leftOut); err != nil {
		return nil, err
	}
	return o, withIndex(true, func(x *index) error {
		if err := ctx.Err(); err != nil {
			return err
		}
		return o.enter(x, source, request)
	})
}

// reserve makes the copy's folder. Releasing it deletes it, unless it is in the index by then.
func (o *Outcome) reserve() (release func(), err error) {
	err = withIndex(true, func(x *index) error {
		guard := x.guard(o.Copy)
		o.Root, release = x.root(o.Toolkit), func() {
			_ = withIndex(true, func(x *index) error {
				defer x.sweep()
				return guard.Close()
			})
		}
		if err := errors.Join(os.Mkdir(x.copyFolder(o.Copy), 0o777), guard.RLock()); err != nil {
			return unusable(err)
		}
		return nil
	})
	return release, err
}

func (o *Outcome) read(source *Source, leftOut []string) (err error) {
	place := fmt.Sprintf("%s at %s", strings.TrimSuffix(o.Source+" "+o.Path, " ."), o.Ref)
	if o.Tree, err = discover.Load(os.DirFS(o.Root)); err != nil {
		return fault.New(fault.Manifest, "the toolkit in %s cannot be read: %v\n"+
			"Nothing was installed. Try another version with --ref, or tell its author.", place, err)
	} else if len(o.Tree.Tools) == 0 {
		return o.noTools(place)
	}
	o.Name, o.Version = cmp.Or(o.Tree.Name, o.Folder), o.Tree.Version
	if releases := versions.Releases(map[string]string{o.Ref: ""}, path.Dir(o.Ref)); len(releases) > 0 {
		o.Version = cmp.Or(o.Version, releases[0].String())
	}
	for _, tool := range o.Tree.Tools {
		o.Tools = append(o.Tools, Tool{tool.Name, tool.Framework, o.Folder, tool.File, tool.Symbol})
	}
	if source.IsUnreleased {
		o.Notes = append(o.Notes, "it has no release yet, so this is its default branch")
	}
	if len(leftOut) > 0 {
		o.Notes = append(o.Notes, "left out, as submodules or as links that lead nowhere within the repository: "+
			strings.Join(leftOut[:min(len(leftOut), 10)], ", "))
	}
	// Whoever installs it has not agreed to what its author has silenced.
	report, err := validate.Lint(o.Tree, validate.Options{Unsilenced: true})
	if err == nil {
		o.Errors = slices.DeleteFunc(report.Findings, func(f validate.Finding) bool { return f.Severity != validate.Error })
	}
	return err
}

func (o *Outcome) noTools(place string) error {
	advice := "Plain functions count only if a toolkit.yaml lists them."
	if problems := o.Tree.Code.Problems(); len(problems) > 0 {
		advice = fmt.Sprintf("This may be why: %s:%d: %s", problems[0].File, problems[0].Line, problems[0].Message)
	}
	if nested := o.Tree.Code.Nested; len(nested) > 0 {
		advice = "It holds toolkits of its own; choose one:"
		for _, folder := range nested[:min(len(nested), 20)] {
			advice += "\n  " + Command(o.Source, path.Join(o.Path, folder))
		}
	}
	return fault.New(fault.Usage, "no tools found in %s, so nothing was installed\n%s", place, advice)
}

func (o *Outcome) enter(x *index, source *Source, request Request) error {
	o.Earlier = x.find(o.Name)
	if o.Earlier != nil {
		if (!gitrepo.Address(o.Earlier.Source).IsSame(source.Address()) || o.Earlier.Path != o.Path) && !request.Replace {
			return fault.New(fault.Refused,
				"another toolkit named %s is installed, from %s\nPut this one in its place with --replace.",
				o.Name, strings.TrimSuffix(o.Earlier.Source+" "+o.Earlier.Path, " ."))
		}
		o.Hosts = o.Earlier.Hosts
	}
	undo := func() error { return nil }
	if request.Into != "" {
		checkout, err := filepath.Abs(request.Into)
		if err == nil {
			undo, err = o.register(checkout, source, request.Replace)
		}
		if err != nil {
			return err
		}
	}
	x.Toolkits = append(slices.DeleteFunc(x.Toolkits, func(t *Toolkit) bool { return t == o.Earlier }), o.Toolkit)
	if err := x.write(); err != nil {
		return errors.Join(err, undo())
	}
	return nil
}
