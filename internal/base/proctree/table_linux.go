package proctree

import (
	"bytes"
	"os"
	"strconv"
)

// candidates lists the processes that may have started after the leader.
func candidates(leader int, marker string) (processes []process) {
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
			environment, _ := os.ReadFile("/proc/" + entry.Name() + "/environ")
			processes = append(processes, process{pid, parent, bytes.Contains(environment, []byte(marker))})
		}
	}
	return processes
}
