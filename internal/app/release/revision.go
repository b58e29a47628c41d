package release

import (
	"context"
	"os"
	"path/filepath"

	"toolkit/internal/base/fault"
	"toolkit/internal/base/home"
	"toolkit/internal/git"
)

// checkOut gives the toolkit's folder in a copy of the repository at a commit, so that its code can run. The copy is
// kept in the cache, since the environment that is built for it goes by its path.
func (p *Project) checkOut(ctx context.Context, commit, name string) (string, error) {
	cache, err := home.Cache("revisions")
	if err != nil {
		return "", err
	}
	// A toolkit may import itself by its folder's name.
	top := filepath.Base(p.repo.Root())
	folder := filepath.Join(cache, commit+"-"+top)
	root := filepath.Join(folder, top, p.folder)
	if _, err := os.Stat(folder); err == nil {
		return root, nil
	}
	draft, err := os.MkdirTemp(cache, "draft-")
	if err != nil {
		return "", err
	}
	defer os.RemoveAll(draft)
	files, err := git.NewCheckout(p.repo.Files(commit))
	if err == nil {
		err = files.Write(ctx, filepath.Join(draft, top))
	}
	if err != nil {
		return "", fault.New(fault.Git, "%s cannot be copied to be loaded: %v\nCompare it without --load.", name, err)
	}
	// Another run may have made the same copy meanwhile.
	renameErr := os.Rename(draft, folder)
	if _, err := os.Stat(folder); err != nil {
		return "", renameErr
	}
	return root, nil
}
