//go:build amd64 || arm64

package sandbox

import (
	"errors"
	"fmt"
	"os"
	"path"
	"path/filepath"
	"slices"
	"sync"
	"unsafe"

	"golang.org/x/sys/unix"
)

const (
	sharedMemory = "/dev/shm"
	// Before this version of Landlock, a file could not be moved from one folder to another.
	minLandlock, landlockWithTruncate = 2, 3
)

// writableDevices are patterns for the devices that honest programs open for writing.
var writableDevices = []string{
	"/dev/null", "/dev/zero", "/dev/full", "/dev/random", "/dev/urandom", "/dev/tty", "/dev/ptmx", "/dev/pts",
	"/dev/nvidia*", "/dev/dri", "/dev/kfd", "/dev/dxg",
}

func landlockVersion() (int, error) {
	version, _, errno := unix.Syscall(unix.SYS_LANDLOCK_CREATE_RULESET, 0, 0, unix.LANDLOCK_CREATE_RULESET_VERSION)
	if errno != 0 {
		return 0, errno
	}
	return int(version), nil
}

func probeLandlock() error {
	if version, err := landlockVersion(); err != nil {
		return fmt.Errorf("this kernel has Landlock turned off (%w)", err)
	} else if version < minLandlock {
		return errors.New("it needs the Landlock of Linux 5.19 or newer")
	}
	return nil
}

// nearestFolder is where Landlock's rule for a path goes, since a rule needs a folder that exists.
func nearestFolder(writable string) string {
	for !hasType(writable, unix.S_IFDIR) && writable != "/" {
		writable = path.Dir(writable)
	}
	return writable
}

var devices = sync.OnceValue(func() (paths []string) {
	for _, pattern := range writableDevices {
		found, _ := filepath.Glob(pattern)
		paths = append(paths, found...)
	}
	return paths
})

// Ruleset gives the policy's limit on writes as a Landlock ruleset, with which a thread can restrict itself.
func (p Policy) Ruleset() (*os.File, error) {
	ofFiles := uint64(unix.LANDLOCK_ACCESS_FS_WRITE_FILE)
	if version, _ := landlockVersion(); version >= landlockWithTruncate {
		ofFiles |= unix.LANDLOCK_ACCESS_FS_TRUNCATE
	}
	ofFolders := ofFiles | unix.LANDLOCK_ACCESS_FS_REFER | unix.LANDLOCK_ACCESS_FS_REMOVE_DIR |
		unix.LANDLOCK_ACCESS_FS_REMOVE_FILE | unix.LANDLOCK_ACCESS_FS_MAKE_DIR | unix.LANDLOCK_ACCESS_FS_MAKE_REG |
		unix.LANDLOCK_ACCESS_FS_MAKE_SOCK | unix.LANDLOCK_ACCESS_FS_MAKE_FIFO | unix.LANDLOCK_ACCESS_FS_MAKE_SYM
	// A new device file could lead to a disk, so none may be made anywhere.
	handled := ofFolders | unix.LANDLOCK_ACCESS_FS_MAKE_CHAR | unix.LANDLOCK_ACCESS_FS_MAKE_BLOCK
	fd, _, errno := unix.Syscall(unix.SYS_LANDLOCK_CREATE_RULESET, uintptr(unsafe.Pointer(&handled)),
		unsafe.Sizeof(handled), 0)
	if errno != 0 {
		return nil, fmt.Errorf("cannot make a Landlock ruleset: %w", errno)
	}
	ruleset := os.NewFile(fd, "landlock")
	var err error
	for _, device := range devices() {
		err = errors.Join(err, addRule(ruleset, device, ofFiles))
	}
	if hasType(sharedMemory, unix.S_IFDIR) {
		err = errors.Join(err, addRule(ruleset, sharedMemory, ofFolders))
	}
	for _, writable := range realPaths(slices.Concat(p.Scratch, p.Writable)) {
		err = errors.Join(err, addRule(ruleset, nearestFolder(writable), ofFolders))
	}
	if err != nil {
		return nil, errors.Join(err, ruleset.Close())
	}
	return ruleset, nil
}

func addRule(ruleset *os.File, path string, access uint64) error {
	fd, err := unix.Open(path, unix.O_PATH|unix.O_CLOEXEC, 0)
	if err != nil {
		return fmt.Errorf("cannot allow writes to %s: %w", path, err)
	}
	defer func() { _ = unix.Close(fd) }()
	rule := unix.LandlockPathBeneathAttr{Allowed_access: access, Parent_fd: int32(fd)}
	_, _, errno := unix.Syscall6(unix.SYS_LANDLOCK_ADD_RULE, ruleset.Fd(), unix.LANDLOCK_RULE_PATH_BENEATH,
		uintptr(unsafe.Pointer(&rule)), 0, 0, 0)
	if errno != 0 {
		return fmt.Errorf("cannot allow writes to %s: %w", path, errno)
	}
	return nil
}

func restrictThread(ruleset *os.File) error {
	if _, _, errno := unix.Syscall(unix.SYS_LANDLOCK_RESTRICT_SELF, ruleset.Fd(), 0, 0); errno != 0 {
		return fmt.Errorf("cannot apply the Landlock ruleset: %w", errno)
	}
	return nil
}
