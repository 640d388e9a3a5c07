//go:build e2e

package e2e

import (
	"context"
	"errors"
	"os"
	"os/exec"
	"syscall"

	"golang.org/x/sys/unix"
)

const isolatedVariable = "MULL_E2E_ISOLATED"

// isolate, as root, runs the tests again in a network namespace that has only
// loopback, and exits with their result.
func isolate() error {
	if os.Getenv(isolatedVariable) != "" {
		return raiseLoopback()
	}
	if os.Geteuid() != 0 {
		return nil
	}
	cmd := exec.CommandContext(context.Background(), os.Args[0], os.Args[1:]...)
	cmd.Env = append(os.Environ(), isolatedVariable+"=1")
	cmd.Stdout, cmd.Stderr = os.Stdout, os.Stderr
	cmd.SysProcAttr = &syscall.SysProcAttr{Cloneflags: syscall.CLONE_NEWNET}
	err := cmd.Run()
	if _, failed := errors.AsType[*exec.ExitError](err); err == nil || failed {
		os.Exit(cmd.ProcessState.ExitCode())
	}
	return err
}

func raiseLoopback() error {
	socket, err := unix.Socket(unix.AF_INET, unix.SOCK_DGRAM, 0)
	if err != nil {
		return err
	}
	defer unix.Close(socket)
	request, err := unix.NewIfreq("lo")
	if err != nil {
		return err
	}
	request.SetUint16(unix.IFF_UP | unix.IFF_LOOPBACK | unix.IFF_RUNNING)
	return unix.IoctlIfreq(socket, unix.SIOCSIFFLAGS, request)
}
