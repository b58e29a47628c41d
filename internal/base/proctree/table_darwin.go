package proctree

import "golang.org/x/sys/unix"

// candidates lists every process. Their environments are not read here, so none is marked.
func candidates(_ int, _ string) (processes []process) {
	table, _ := unix.SysctlKinfoProcSlice("kern.proc.all")
	for _, row := range table {
		processes = append(processes, process{pid: int(row.Proc.P_pid), parent: int(row.Eproc.Ppid)})
	}
	return processes
}
