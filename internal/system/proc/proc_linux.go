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

// These are places in what stat returns.
const (
	stateField     = 0
	parentField    = 1
	groupField     = 2
	startTimeField = 19
)

// StartTime is the kernel's start time of pid, which tells a process from an
// earlier one with the same id. It is "" where unknown.
func StartTime(pid int) string {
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
	if len(fields) <= groupField || fields[stateField] == "Z" {
		return process{}, false
	}
	parent, _ := strconv.Atoi(fields[parentField])
	group, _ := strconv.Atoi(fields[groupField])
	return process{pid: pid, parent: parent, group: group}, true
}

func parentOf(pid int) int {
	p, _ := lookup(pid)
	return p.parent
}

func processes() []process {
	var all []process
	entries, _ := os.ReadDir("/proc")
	for _, entry := range entries {
		pid, err := strconv.Atoi(entry.Name())
		if err != nil {
			continue
		}
		if p, isLive := lookup(pid); isLive {
			all = append(all, p)
		}
	}
	return all
}

func hasInEnvironment(pid int, marker string) bool {
	environment, _ := os.ReadFile(fmt.Sprintf("/proc/%d/environ", pid))
	return bytes.Contains(environment, []byte(marker+"\x00"))
}
