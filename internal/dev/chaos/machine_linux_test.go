//go:build chaos

package chaos

import (
	"bytes"
	"context"
	"errors"
	"fmt"
	"os"
	"os/exec"
	"path/filepath"
	"strconv"
	"syscall"
	"testing"

	"golang.org/x/sys/unix"

	. "mull/internal/dev/testkit"
)

const programsVariable = "MULL_CHAOS_PROGRAMS"

// TestMain builds mull, and runs the tests again in namespaces where they may mount a disk of their own.
func TestMain(m *testing.M) {
	if os.Getenv(programsVariable) != "" {
		os.Exit(m.Run())
	}
	dir, err := os.MkdirTemp("", "mull-chaos-")
	if err == nil {
		_, err = Build(dir, "chaos")
	}
	if err == nil {
		err = runAgain(dir)
	}
	_ = os.RemoveAll(dir)
	if err != nil {
		fmt.Fprintln(os.Stderr, err)
		os.Exit(1)
	}
}

func runAgain(programs string) error {
	again := func(attributes *syscall.SysProcAttr) error {
		cmd := exec.CommandContext(context.Background(), os.Args[0], os.Args[1:]...)
		cmd.Env = append(os.Environ(), programsVariable+"="+programs)
		cmd.Stdout, cmd.Stderr = os.Stdout, os.Stderr
		cmd.SysProcAttr = attributes
		return cmd.Run()
	}
	err := again(&syscall.SysProcAttr{
		Cloneflags:  syscall.CLONE_NEWUSER | syscall.CLONE_NEWNS,
		UidMappings: []syscall.SysProcIDMap{{HostID: os.Getuid(), Size: 1}},
		GidMappings: []syscall.SysProcIDMap{{HostID: os.Getgid(), Size: 1}},
	})
	if _, ran := errors.AsType[*exec.ExitError](err); err == nil || ran {
		return err
	}
	return again(nil)
}

// disk is a small file system that holds all that mull writes.
type disk struct {
	*Home
	dir string
}

// mountDisk returns nil where the kernel does not allow it.
func mountDisk(h *Home, dir string) *disk {
	h.Must(os.MkdirAll(dir, 0o700))
	if unix.Mount("chaos", dir, "tmpfs", 0, "size=48m") != nil {
		return nil
	}
	h.T.Cleanup(func() { _ = unix.Unmount(dir, unix.MNT_DETACH) })
	return &disk{h, dir}
}

// fill leaves so many pages free, until the returned function is called.
func (d *disk) fill(free int) (undo func()) {
	var usage unix.Statfs_t
	d.Must(unix.Statfs(d.dir, &usage))
	filler := filepath.Join(d.dir, "filler")
	d.Must(os.WriteFile(filler, make([]byte, (int(usage.Bavail)-free)*int(usage.Bsize)), 0o600))
	return func() { d.Must(os.Remove(filler)) }
}

func (d *disk) makeReadOnly() (undo func()) {
	d.Must(unix.Mount("", d.dir, "", unix.MS_REMOUNT|unix.MS_RDONLY, ""))
	return func() { d.Must(unix.Mount("", d.dir, "", unix.MS_REMOUNT, "")) }
}

// killMull ends every mull that has the variable, the hooks' updaters too, and reports whether there was one.
func killMull(variable string) (killed bool) {
	processes, _ := filepath.Glob("/proc/[0-9]*")
	for _, process := range processes {
		program, _ := os.Readlink(process + "/exe")
		if filepath.Dir(program) != os.Getenv(programsVariable) {
			continue
		}
		environment, _ := os.ReadFile(process + "/environ")
		if !bytes.Contains(environment, []byte(variable+"\x00")) {
			continue
		}
		pid, _ := strconv.Atoi(filepath.Base(process))
		if err := syscall.Kill(pid, syscall.SIGKILL); err == nil {
			killed = true
		}
	}
	return killed
}
