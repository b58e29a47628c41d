// Package release checks that a toolkit may be released, then tags and pushes it.
package release

import (
	"cmp"
	"context"
	"errors"
	"path"
	"path/filepath"
	"slices"
	"strings"

	"github.com/Masterminds/semver/v3"

	"toolkit/internal/fault"
	"toolkit/internal/gitrepo"
	"toolkit/spec"
)

// Request is what the user asked for.
type Request struct {
	// Root is the toolkit's folder.
	Root    string
	Toolkit *spec.Toolkit
	// Version is "", major, minor, patch or X.Y.Z.
	Version string
	Remote  string
	NoPush  bool
}

// Plan is a release that has passed its checks.
type Plan struct {
	Version, Tag, Branch, Commit string
	// Remote is empty when nothing is pushed.
	Remote, RemoteURL string
	// Manifest is the file whose version must change first, relative to the repository, or "".
	Manifest string

	// Newer is an existing tag with a higher version, or "".
	Newer string

	repo                gitrepo.Repo
	message, oldVersion string
}

// Prepare makes a plan, and changes nothing.
func Prepare(ctx context.Context, request Request) (*Plan, error) {
	repo, err := gitrepo.Open(request.Root)
	if errors.Is(err, gitrepo.ErrNotRepository) {
		return nil, fault.New(fault.Git, "a release is a Git tag, and this folder is not in a Git repository\n"+
			"Make one:\n  git init -b main && git add -A && git commit -m \"First commit\"")
	} else if err != nil {
		return nil, err
	}
	folder, folderErr := folderIn(repo, request.Root)
	tags, tagsErr := repo.Tags()
	if err := cmp.Or(folderErr, tagsErr); err != nil {
		return nil, err
	}
	prefix := path.Join(strings.ReplaceAll(folder, " ", "-"), "v")
	declared, _ := semver.NewVersion(request.Toolkit.Version)
	newest := newestRelease(tags, prefix)
	version, err := chooseVersion(cmp.Or(declared, newest), request.Version)
	if err != nil {
		return nil, err
	}

	plan := &Plan{Version: version.String(), Tag: prefix + version.String(), repo: repo}
	plan.message = cmp.Or(request.Toolkit.Name, filepath.Base(request.Root)) + " " + plan.Version
	if newest != nil && newest.GreaterThan(version) {
		plan.Newer = prefix + newest.String()
	}
	if declared != nil && declared.String() != plan.Version {
		plan.Manifest, plan.oldVersion = path.Join(folder, request.Toolkit.Manifest.File), request.Toolkit.Version
	}
	if err := plan.checkRepository(tags, sourceFiles(folder, request.Toolkit)); err != nil {
		return nil, err
	}
	if request.NoPush {
		return plan, nil
	}
	return plan, plan.checkRemote(ctx, request.Remote)
}

func newestRelease(tags []string, prefix string) (newest *semver.Version) {
	for _, tag := range tags {
		number, ours := strings.CutPrefix(tag, prefix)
		if version, err := semver.StrictNewVersion(number); ours && err == nil && (newest == nil || version.GreaterThan(newest)) {
			newest = version
		}
	}
	return newest
}

// sourceFiles lists what a release is useless without.
func sourceFiles(folder string, toolkit *spec.Toolkit) (files []string) {
	if toolkit.Manifest != nil {
		files = append(files, path.Join(folder, toolkit.Manifest.File))
	}
	for _, tool := range toolkit.Tools {
		files = append(files, path.Join(folder, tool.File))
	}
	return slices.Compact(files)
}

func chooseVersion(current *semver.Version, asked string) (*semver.Version, error) {
	bump, isBump := map[string]func(semver.Version) semver.Version{
		"":      func(v semver.Version) semver.Version { return v },
		"major": semver.Version.IncMajor, "minor": semver.Version.IncMinor, "patch": semver.Version.IncPatch,
	}[asked]
	if !isBump {
		version, err := semver.StrictNewVersion(strings.TrimPrefix(asked, "v"))
		if err != nil {
			return nil, fault.New(fault.Usage, "%q is not a version\nGive major, minor, patch, or three numbers such as 1.2.0.", asked)
		}
		return version, nil
	}
	if current == nil {
		return nil, fault.New(fault.Usage, "the toolkit declares no version\nName one, as in: toolkit publish 0.1.0")
	}
	version := bump(*current)
	return &version, nil
}

// folderIn gives the toolkit's place in its repository, "." at the top.
func folderIn(repo gitrepo.Repo, root string) (string, error) {
	top, topErr := filepath.EvalSymlinks(repo.Root())
	root, rootErr := filepath.EvalSymlinks(root)
	folder, err := filepath.Rel(top, root)
	return filepath.ToSlash(folder), errors.Join(topErr, rootErr, err)
}
