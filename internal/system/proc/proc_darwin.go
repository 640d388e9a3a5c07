package proc

import (
	"bytes"
	"os"
	"syscall"

	"golang.org/x/sys/unix"
)

// OwnSession is for a child that must not share mull's terminal.
func OwnSession() *syscall.SysProcAttr {
	return &syscall.SysProcAttr{Setsid: true}
}

// StartTime is always "" on macOS, where the form in which hosts record it is not known.
func StartTime(int) string { return "" }

func parentOf(pid int) int {
	info, err := unix.SysctlKinfoProc("kern.proc.pid", pid)
	if err != nil {
		return 0
	}
	return int(info.Eproc.Ppid)
}

func processes() []process {
	const zombie = 5
	var all []process
	infos, _ := unix.SysctlKinfoProcSlice("kern.proc.uid", os.Getuid())
	for _, info := range infos {
		if info.Proc.P_stat == zombie {
			continue
		}
		all = append(all, process{pid: int(info.Proc.P_pid), parent: int(info.Eproc.Ppid), group: int(info.Eproc.Pgid)})
	}
	return all
}

func hasInEnvironment(pid int, marker string) bool {
	argumentsAndEnvironment, _ := unix.SysctlRaw("kern.procargs2", pid)
	return bytes.Contains(argumentsAndEnvironment, []byte(marker+"\x00"))
}
