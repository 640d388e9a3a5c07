package main

import (
	"bytes"
	"errors"
	"fmt"
	"os"
	"path/filepath"
	"strconv"
	"strings"
	"time"

	"golang.org/x/sys/unix"
)

// adoptOrphans makes this process the parent of whatever its children leave running, until undo is called.
func adoptOrphans() (undo func(), err error) {
	err = unix.Prctl(unix.PR_SET_CHILD_SUBREAPER, 1, 0, 0, 0)
	return func() { _ = unix.Prctl(unix.PR_SET_CHILD_SUBREAPER, 0, 0, 0, 0) }, err
}

// waitForOrphans returns once this process has no child left. Nothing else may be waiting for one.
func waitForOrphans() {
	for {
		if _, err := unix.Wait4(-1, nil, 0, nil); err != nil && !errors.Is(err, unix.EINTR) {
			return
		}
	}
}

// cpuOf returns the user and system time of the processes that work starts, and of all that they leave behind.
func cpuOf(work func() error) (time.Duration, error) {
	waitForOrphans()
	before := cpuOfChildren()
	err := work()
	waitForOrphans()
	return cpuOfChildren() - before, err
}

func cpuOfChildren() time.Duration {
	var usage unix.Rusage
	_ = unix.Getrusage(unix.RUSAGE_CHILDREN, &usage) // It fails only for bad arguments.
	return time.Duration(usage.Utime.Nano() + usage.Stime.Nano())
}

// crowd is a number of updaters that are alive together, and the memory that they hold.
type crowd struct {
	updaters int
	memoryMB float64
}

// watchUpdaters looks at the updaters in a home again and again, until stop is called for the highest figures.
func watchUpdaters(hookProgram, home string) (stop func() crowd) {
	stopped := make(chan struct{})
	result := make(chan crowd)
	go func() {
		var most crowd
		for {
			select {
			case <-stopped:
				result <- most
				return
			case <-time.After(time.Millisecond):
				now := updatersAlive(hookProgram, home)
				most.updaters = max(most.updaters, now.updaters)
				most.memoryMB = max(most.memoryMB, now.memoryMB)
			}
		}
	}()
	return func() crowd {
		close(stopped)
		return <-result
	}
}

func updatersAlive(hookProgram, home string) crowd {
	entries, _ := os.ReadDir("/proc")
	var found []int
	for _, entry := range entries {
		if pid, err := strconv.Atoi(entry.Name()); err == nil && isUpdater(pid, hookProgram, home) {
			found = append(found, pid)
		}
	}
	// The search takes time. Those that are still there after it were alive at the same moment.
	var alive crowd
	for _, pid := range found {
		if megabytes := memoryOf(pid, "VmRSS"); megabytes > 0 && isUpdater(pid, hookProgram, home) {
			alive.updaters++
			alive.memoryMB += megabytes
		}
	}
	return alive
}

func isUpdater(pid int, hookProgram, home string) bool {
	process := fmt.Sprint("/proc/", pid)
	if program, _ := os.Readlink(filepath.Join(process, "exe")); program != hookProgram || isBareFork(process) {
		return false
	}
	environment, _ := os.ReadFile(filepath.Join(process, "environ"))
	return bytes.Contains(environment, []byte("MULL_HOOK_UPDATE=")) &&
		bytes.Contains(environment, []byte("HOME="+home+"\x00"))
}

// isBareFork reports whether a process has yet to run a program of its own.
// Until a child becomes git, it looks like its parent.
func isBareFork(process string) bool {
	const flagsField, forkedWithoutExec = 8, 0x40 // See proc_pid_stat(5).
	stat, _ := os.ReadFile(filepath.Join(process, "stat"))
	fields := strings.Fields(string(stat))
	if len(fields) <= flagsField {
		return false
	}
	flags, _ := strconv.Atoi(fields[flagsField])
	return flags&forkedWithoutExec != 0
}
