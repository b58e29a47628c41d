package proctree

import "golang.org/x/sys/unix"

// candidates lists every process. None has a mark on this system.
func candidates(_ int, _ Mark) (processes []process) {
	table, _ := unix.SysctlKinfoProcSlice("kern.proc.all")
	for _, row := range table {
		processes = append(processes, process{pid: int(row.Proc.P_pid), parent: int(row.Eproc.Ppid)})
	}
	return processes
}
