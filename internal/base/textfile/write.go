package textfile

import (
	"errors"
	"fmt"
	"io/fs"
	"math/rand/v2"
	"os"
	"path/filepath"

	"toolkit/internal/base/fault"
)

// Write gives a file new contents, and keeps its owner, mode, links and extended attributes. It refuses a read-only
// file. A new file gets perm, less the umask.
func Write(path string, data []byte, perm fs.FileMode) error {
	if err := CheckWritable(path); err != nil {
		return err
	}
	target, err := filepath.EvalSymlinks(path)
	if errors.Is(err, fs.ErrNotExist) {
		err = create(path, data, perm)
	} else if err == nil {
		err = replace(target, data)
	}
	if _, isExplained := errors.AsType[*fault.Error](err); err == nil || isExplained {
		return err
	}
	return fault.New(fault.Environment, "cannot write %s: %v\n"+
		"It is unchanged. Check its folder's permissions and the free space, and run this again.", shown(path), cause(err))
}

// CheckWritable tells whether Write would refuse a file, which need not exist.
func CheckWritable(path string) error {
	if _, err := os.Lstat(path); err != nil {
		return nil //nolint:nilerr // Only making it shows whether it can be made.
	}
	refuse := func(reason, advice string) error {
		return fault.New(fault.Environment, "%s %s, so it was not changed\n%s, and run this again.",
			shown(path), reason, advice)
	}
	info, err := os.Stat(path)
	if err != nil || !info.Mode().IsRegular() {
		return refuse("is not an ordinary file or a link to one", "Move it away")
	}
	// The system would let root write to it.
	if info.Mode().Perm()&0o222 == 0 {
		return refuse("is read-only", "Make it writable, as with chmod u+w")
	}
	file, err := os.OpenFile(path, os.O_WRONLY, 0)
	if err != nil {
		return refuse(fmt.Sprintf("is read-only for you (%v)", cause(err)), "Get permission to write to it")
	}
	return file.Close()
}

func create(path string, data []byte, perm fs.FileMode) error {
	if err := os.MkdirAll(filepath.Dir(path), 0o777); err != nil {
		return err
	}
	draft, err := writeNumbered(path, data, perm)
	if err != nil {
		return err
	}
	defer os.Remove(draft)
	return os.Rename(draft, path)
}

// replace prefers to rename a draft over the file, since no reader and no crash can then find it half written.
func replace(path string, data []byte) error {
	draft, err := writeNumbered(path, data, 0o600)
	if err != nil {
		// The file may be writable where its folder is not.
		return overwrite(path, data)
	}
	// A file that is mounted alone, as in a container, cannot be renamed over.
	if makeAlike(draft, path) && os.Rename(draft, path) == nil {
		return nil
	}
	_ = os.Remove(draft)
	return overwrite(path, data)
}

// overwrite writes into the file itself, and keeps a backup until the file is whole again.
func overwrite(path string, data []byte) error {
	old, err := os.ReadFile(path)
	if err != nil {
		return err
	}
	backup, err := writeNumbered(path+".backup-", old, 0o600)
	if err != nil {
		backup, err = writeNumbered(filepath.Join(os.TempDir(), "toolkit-backup-"), old, 0o600)
	}
	if err != nil {
		return err
	}
	err = writeInPlace(path, data)
	if err != nil && writeInPlace(path, old) != nil {
		return fault.New(fault.Environment, "cannot write %s: %v\nIt may be damaged. Copy its old text back from %s.",
			shown(path), cause(err), shown(backup))
	}
	_ = os.Remove(backup)
	return err
}

// writeInPlace truncates last, so that a reader never finds the file empty, and the old text still fits on a full disk.
func writeInPlace(path string, data []byte) error {
	file, err := os.OpenFile(path, os.O_WRONLY, 0)
	if err != nil {
		return err
	}
	return fill(file, data)
}

// writeNumbered makes a new file, whose path is the prefix and some digits.
func writeNumbered(prefix string, data []byte, perm fs.FileMode) (path string, err error) {
	path = fmt.Sprintf("%s%010d", prefix, rand.Uint32())
	file, err := os.OpenFile(path, os.O_WRONLY|os.O_CREATE|os.O_EXCL, perm)
	if err != nil {
		return "", err
	}
	if err := fill(file, data); err != nil {
		_ = os.Remove(path)
		return "", err
	}
	return path, nil
}

// fill makes data all that a file holds on disk, and closes it.
func fill(file *os.File, data []byte) error {
	_, err := file.Write(data)
	if err == nil {
		err = errors.Join(file.Truncate(int64(len(data))), file.Sync())
	}
	return errors.Join(err, file.Close())
}

// cause leaves out an error's path, which may be that of a draft.
func cause(err error) error {
	if failure, ok := errors.AsType[*fs.PathError](err); ok {
		return failure.Err
	}
	return err
}

// shown gives a path within the working directory as relative to it.
func shown(path string) string {
	here, _ := os.Getwd()
	if inside, err := filepath.Rel(here, path); err == nil && filepath.IsLocal(inside) {
		return filepath.ToSlash(inside)
	}
	return path
}
