package proctree

import (
	"bytes"
	"fmt"
	"os"
	"slices"
	"strconv"
	"strings"
)

// candidates lists the processes that may have started after the leader.
func candidates(leader int, mark Mark) (processes []process) {
	// Ids rise until they wrap, which saves reading most of the table.
	load, _ := os.ReadFile("/proc/loadavg")
	newest, _ := strconv.Atoi(string(bytes.TrimSpace(load[bytes.LastIndexByte(load, ' ')+1:])))
	entries, _ := os.ReadDir("/proc")
	for _, entry := range entries {
		pid, err := strconv.Atoi(entry.Name())
		if err != nil || pid == leader || pid < leader && newest >= leader {
			continue
		}
		// The parent is the second field after the name, which ends at the last ")".
		stat, _ := os.ReadFile("/proc/" + entry.Name() + "/stat")
		if fields := bytes.Fields(stat[bytes.LastIndexByte(stat, ')')+1:]); len(fields) > 1 {
			parent, _ := strconv.Atoi(string(fields[1]))
			own, err := MarkOf(pid)
			processes = append(processes, process{pid, parent, err == nil && mark.Covers(own)})
		}
	}
	return processes
}

// descendants gives the ids of a process and of all below it.
func descendants(first int) []int {
	found, table := []int{first}, candidates(first, 0)
	for i := 0; i < len(found); i++ {
		for _, p := range table {
			if p.parent == found[i] {
				found = append(found, p.pid)
			}
		}
	}
	return found
}

func procFile(pid int, name string) string {
	text, _ := os.ReadFile("/proc/" + strconv.Itoa(pid) + "/" + name) // A process that has gone has none.
	return string(text)
}

// Memory is the bytes that a process and its descendants use, with each shared page divided among its users.
func Memory(first int) (total int64) {
	for _, pid := range descendants(first) {
		_, rest, _ := strings.Cut(procFile(pid, "smaps_rollup"), "\nPss:")
		var kilobytes int64
		_, _ = fmt.Sscan(rest, &kilobytes)
		total += kilobytes << 10
	}
	return total
}

// IsAnyStopped reports whether a signal has stopped a process or one of its descendants.
func IsAnyStopped(first int) bool {
	return slices.ContainsFunc(descendants(first),
		func(pid int) bool { return strings.Contains(procFile(pid, "status"), "\nState:\tT") })
}
