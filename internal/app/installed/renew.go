package installed

import (
	"bytes"
	"errors"
	"fmt"
	"io/fs"
	"os"
	"path"
	"path/filepath"
	"slices"
	"strings"

	"toolkit/internal/base/fault"
)

// renew gives the live folder the files of a version, and leaves the data as it is. If it is cut short it can be done
// again, since the earlier versions stay until it has ended.
func (s store) renew(commit string) (notes []string, err error) {
	if exists(s.live()) {
		notes, err = s.renewal().replaceWith(commit)
	} else {
		err = s.fill(s.live(), func(draft string) error { return os.CopyFS(draft, os.DirFS(s.shipped(commit))) })
	}
	if err == nil {
		err = os.RemoveAll(s.pending())
	}
	if err != nil {
		return nil, fault.New(fault.Environment, "cannot put the installed version into %s: %v\n"+
			"Its data is unchanged. The next live call tries again.", s.live(), err)
	}
	return notes, nil
}

// clear leaves only the data in the live folder.
func (s store) clear() error { return s.renewal().removeAllBut(nil) }

// fill makes a folder whole or not at all. If another process has made it first, that one stays.
func (s store) fill(folder string, write func(draft string) error) error {
	draft := s.version(randomName())
	defer os.RemoveAll(draft)
	if err := os.MkdirAll(draft, 0o777); err != nil {
		return err
	}
	if err := write(draft); err != nil {
		return err
	}
	if err := os.MkdirAll(filepath.Dir(folder), 0o777); err != nil {
		return err
	}
	if err := os.Rename(draft, folder); err != nil && !exists(folder) {
		return err
	}
	return nil
}

// renewal changes a live folder. A file there is data unless one of the store's versions has the same.
type renewal struct {
	store
	known     []string
	isRunning bool
}

func (s store) renewal() renewal { return renewal{s, s.commits(), isInUse(s.path)} }

func (r renewal) replaceWith(commit string) (notes []string, err error) {
	files := filesIn(r.shipped(commit))
	if err := r.removeAllBut(files); err != nil {
		return nil, err
	}
	var kept []string
	for _, file := range files {
		own, placed := filepath.Join(r.shipped(commit), file), filepath.Join(r.live(), file)
		if hasSameContents(own, placed) && (isExecutable(placed) || !isExecutable(own)) {
			continue
		}
		obstacle := r.obstacleTo(file)
		if obstacle != "" && !isProgram(file) {
			if !r.isInVersion(own, file, commit) {
				kept = append(kept, file)
			}
			continue
		}
		if obstacle != "" {
			name, err := setAside(filepath.Join(r.live(), obstacle))
			if err != nil {
				return nil, err
			}
			notes = append(notes, fmt.Sprintf("%s was not as installed, and is now %s", obstacle, name))
		}
		if err := r.place(commit, file); err != nil {
			return nil, err
		}
	}
	if len(kept) > 0 {
		notes = append(notes,
			fmt.Sprintf("kept as data: %s; what this version ships is in %s", firstFew(kept), r.shipped(commit)))
	}
	return notes, nil
}

// removeAllBut deletes the versions' files that have not changed. wanted is sorted.
func (r renewal) removeAllBut(wanted []string) error {
	for _, commit := range r.known {
		for _, file := range filesIn(r.shipped(commit)) {
			_, isWanted := slices.BinarySearch(wanted, file)
			if isWanted || !exists(filepath.Join(r.live(), file)) || r.obstacleTo(file) != "" {
				continue
			}
			r.dropBytecode(file)
			if err := put(r.live(), change{file: file}); err != nil {
				return err
			}
		}
	}
	return nil
}

// obstacleTo names what keeps a file from being written or deleted: its data, or a link or a file where one of its
// folders would be. It gives "" if nothing does.
func (r renewal) obstacleTo(file string) string {
	folder := ""
	for step := range strings.SplitSeq(path.Dir(file), "/") {
		folder = path.Join(folder, step)
		if info, err := os.Lstat(filepath.Join(r.live(), folder)); folder != "." && err == nil && !info.IsDir() {
			return folder
		}
	}
	isShipped := func(file string) bool { return r.isInVersion(filepath.Join(r.live(), file), file, "") }
	if holdsData(r.live(), file, isShipped, r.isRunning) {
		return file
	}
	return ""
}

// isInVersion reports whether the file is, in any version but one, the same as the one at a path.
func (r renewal) isInVersion(full, file, except string) bool {
	return slices.ContainsFunc(r.known, func(commit string) bool {
		return commit != except && hasSameContents(full, filepath.Join(r.shipped(commit), file))
	})
}

// place gives the live folder a version's file. The draft is written elsewhere, since one that a killed install left
// there would pass for data.
func (r renewal) place(commit, file string) error {
	own, placed := filepath.Join(r.shipped(commit), file), filepath.Join(r.live(), file)
	content, err := os.ReadFile(own)
	if err != nil {
		return err
	}
	draft := change{file: randomName(), after: content, isExecutable: isExecutable(own)}
	if err := errors.Join(put(r.version(commit), draft), os.MkdirAll(filepath.Dir(placed), 0o777)); err != nil {
		return err
	}
	r.dropBytecode(file)
	return os.Rename(filepath.Join(r.version(commit), draft.file), placed)
}

// dropBytecode is needed since Python takes bytecode to be current if its source has the same size, and was written in
// the same second.
func (r renewal) dropBytecode(file string) {
	if path.Ext(file) == ".py" {
		_ = os.RemoveAll(filepath.Join(r.live(), path.Dir(file), "__pycache__"))
	}
}

func setAside(file string) (renamed string, err error) {
	renamed = file + ".edited"
	for n := 2; exists(renamed); n++ {
		renamed = fmt.Sprintf("%s.edited%d", file, n)
	}
	return renamed, os.Rename(file, renamed)
}

// filesIn lists, in order, all but the folders and bytecode. A folder that cannot be read counts as a file.
func filesIn(folder string) (files []string) {
	_ = fs.WalkDir(os.DirFS(folder), ".", func(file string, entry fs.DirEntry, err error) error {
		switch {
		case entry == nil:
		case err != nil || !entry.IsDir():
			files = append(files, file)
		case entry.Name() == "__pycache__":
			return fs.SkipDir
		}
		return nil
	})
	slices.Sort(files)
	return files
}

func hasSameContents(one, other string) bool {
	info, err := os.Stat(one)
	otherInfo, otherErr := os.Stat(other)
	if err != nil || otherErr != nil || !info.Mode().IsRegular() || !otherInfo.Mode().IsRegular() ||
		info.Size() != otherInfo.Size() {
		return false
	}
	content, err := os.ReadFile(one)
	otherContent, otherErr := os.ReadFile(other)
	return err == nil && otherErr == nil && bytes.Equal(content, otherContent)
}

func isExecutable(file string) bool {
	info, err := os.Stat(file)
	return err == nil && info.Mode()&0o100 != 0
}
