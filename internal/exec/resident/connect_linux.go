package resident

import (
	"crypto/sha256"
	"errors"
	"fmt"
	"net"
	"os"
	"os/exec"
	"path/filepath"
	"slices"
	"strings"
	"syscall"

	"golang.org/x/sys/unix"

	"toolkit/internal/base/home"
)

// sharedNamespaces are those that a worker and its caller must both be in.
var sharedNamespaces = []string{"net", "mnt", "user", "pid", "ipc", "uts"}

// sharesNamespaces is also false for a process that the kernel does not let us inspect, as when only one of us is in a
// sandbox.
func sharesNamespaces(process int) bool {
	return !slices.ContainsFunc(sharedNamespaces,
		func(kind string) bool { return namespaceOf(process, kind) != namespaceOf("self", kind) })
}

// inheritance is what a process that we started ourselves would get from us, such as the user and limits.
func inheritance() string {
	var text strings.Builder
	fmt.Fprintln(&text, signatureOf("/proc/self/exe"))
	for _, kind := range sharedNamespaces {
		text.WriteString(namespaceOf("self", kind))
	}
	status, _ := os.ReadFile("/proc/self/status")
	inherited := strings.Fields("Umask Uid Gid Groups CapEff CapBnd NoNewPrivs Seccomp Seccomp_filters Cpus_allowed")
	for line := range strings.Lines(string(status)) {
		if name, _, _ := strings.Cut(line, ":"); slices.Contains(inherited, name) {
			text.WriteString(line)
		}
	}
	limits, _ := os.ReadFile("/proc/self/limits")
	return text.String() + string(limits)
}

// Connect reaches the worker that has this key, and starts it if there is none. The environment is the worker's.
func Connect(key string, about Worker, environment []string) (*Conn, error) {
	folder, err := recordsFolder()
	if err != nil {
		return nil, err
	}
	digest := sha256.Sum256(fmt.Append(nil, key, slices.Sorted(slices.Values(environment)), inheritance()))
	base := filepath.Join(folder, fmt.Sprintf("%.12x", digest))
	file, err := os.OpenFile(base+recordEnding, os.O_RDWR|os.O_CREATE, 0o600)
	if err != nil {
		return nil, err
	}
	defer func() { _ = file.Close() }()
	// A socket's path may be only 107 bytes long.
	opened, err := os.Open(folder)
	if err != nil {
		return nil, err
	}
	defer func() { _ = opened.Close() }()
	address := &net.UnixAddr{Name: fmt.Sprintf("/proc/self/fd/%d/%s", opened.Fd(), filepath.Base(base)+socketEnding)}
	if tryLock(file) {
		readRecord(base).removeFolders()
		if err := start(record{Worker: about, base: base}, file, address, environment); err != nil {
			return nil, err
		}
	}
	r := readRecord(base)
	if !sharesNamespaces(r.Process) {
		return nil, errors.New("the worker is not in our namespaces")
	}
	socket, err := net.DialUnix("unix", nil, address)
	if err != nil {
		return nil, err
	}
	conn := newConn(socket)
	conn.worker = r
	return conn, nil
}

// start hands a new worker its socket and its locked record.
func start(r record, file *os.File, address *net.UnixAddr, environment []string) error {
	_ = os.Remove(address.Name) // A worker that was killed has left it.
	listener, err := net.ListenUnix("unix", address)
	if err != nil {
		return err
	}
	listener.SetUnlinkOnClose(false)
	defer func() { _ = listener.Close() }()
	socket, err := listener.File()
	if err != nil {
		return err
	}
	defer func() { _ = socket.Close() }()
	// Our caller may have left us pipes, and would wait for the worker to close them.
	if err := unix.CloseRange(3, ^uint(0), unix.CLOSE_RANGE_CLOEXEC); err != nil {
		return err
	}
	program, err := os.Executable()
	if err != nil {
		return err
	}
	command := exec.Command(program, Arguments...)
	command.Dir, command.ExtraFiles = "/", []*os.File{socket, file}
	command.Env, command.SysProcAttr = append(environment, home.Variables()...), &syscall.SysProcAttr{Setsid: true}
	if err := command.Start(); err != nil {
		return err
	}
	go func() { _ = command.Wait() }()
	r.Process, r.Namespace = command.Process.Pid, namespaceOf("self", "pid")
	if err := r.writeTo(file); err != nil {
		return err
	}
	others, err := living()
	others = slices.DeleteFunc(others, func(other record) bool { return other.base == r.base })
	for _, other := range others[min(MaxWorkers-1, len(others)):] {
		other.dismiss()
	}
	return err
}
