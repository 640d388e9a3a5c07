package proc

import (
	"bytes"
	"fmt"
	"os"
	"strconv"
	"strings"
	"syscall"
)

// OwnSession is for a child that must not share mull's terminal, nor outlive a killed mull.
func OwnSession() *syscall.SysProcAttr {
	return &syscall.SysProcAttr{Setsid: true, Pdeathsig: syscall.SIGTERM}
}

// StartTime is the kernel's start time of pid, which tells a process from an
// earlier one with the same id. It is "" where unknown.
func StartTime(pid int) string {
	const startTimeField = 19
	if fields := stat(pid); len(fields) > startTimeField {
		return fields[startTimeField]
	}
	return ""
}

// stat returns the fields of /proc/PID/stat after the command's name.
func stat(pid int) []string {
	data, _ := os.ReadFile(fmt.Sprintf("/proc/%d/stat", pid))
	return strings.Fields(string(data[bytes.LastIndexByte(data, ')')+1:]))
}

func lookup(pid int) (process, bool) {
	fields := stat(pid)
	if len(fields) < 3 || fields[0] == "Z" {
		return process{}, false
	}
	parent, _ := strconv.Atoi(fields[1])
	group, _ := strconv.Atoi(fields[2])
	return process{pid, parent, group}, true
}

func parentOf(pid int) int {
	p, _ := lookup(pid)
	return p.parent
}

func processes() []process {
	var all []process
	entries, _ := os.ReadDir("/proc")
	for _, entry := range entries {
		if pid, err := strconv.Atoi(entry.Name()); err == nil {
			if p, ok := lookup(pid); ok {
				all = append(all, p)
			}
		}
	}
	return all
}

func hasInEnvironment(pid int, marker string) bool {
	environment, _ := os.ReadFile(fmt.Sprintf("/proc/%d/environ", pid))
	return bytes.Contains(environment, []byte(marker+"\x00"))
}
