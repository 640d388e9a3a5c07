package editor

import (
	"errors"
	"fmt"
	"os"
	"os/signal"
	"slices"
	"strings"
	"syscall"

	"golang.org/x/sys/unix"

	"mull/internal/files/safefile"
	"mull/internal/host"
)

// ExitError is an editor's non-zero exit.
type ExitError struct {
	Editor string
	Code   int
}

func (e *ExitError) Error() string { return fmt.Sprintf("%s exited with status %d", e.Editor, e.Code) }

// Exec replaces mull with the editor. It returns only on failure.
func (c Command) Exec(args ...string) error {
	return c.startError(syscall.Exec(c.words[0], c.argv(args), c.environment(args)))
}

// Run opens the editor and waits for it. The editor has the terminal to itself, in a
// process group of its own, because a Ctrl+C that reached Claude Code would quit it.
func (c Command) Run(args ...string) error {
	files := []*os.File{os.Stdin, os.Stdout, os.Stderr}
	system := &syscall.SysProcAttr{Setpgid: true}
	if tty, err := foregroundTerminal(); err == nil {
		defer tty.Close()
		defer takeBack(tty)
		system.Foreground = true
		system.Ctty = int(tty.Fd())
		if !isTerminal(os.Stdout) && isTerminal(os.Stdin) {
			files[1] = tty // mull's own output is being piped.
		}
	}
	// A signal that would end mull ends the editor, which is in another group and would not get it.
	endings := make(chan os.Signal, 1)
	signal.Notify(endings, syscall.SIGTERM, syscall.SIGHUP, syscall.SIGINT)
	defer close(endings)
	defer signal.Stop(endings)

	attributes := &os.ProcAttr{Env: c.environment(args), Files: files, Sys: system}
	process, err := os.StartProcess(c.words[0], c.argv(args), attributes)
	if err != nil {
		return c.startError(err)
	}
	group := process.Pid
	defer process.Release() //nolint:errcheck // It only frees a handle.
	go func() {
		for range endings {
			_ = syscall.Kill(-group, syscall.SIGTERM)
		}
	}()
	return c.wait(group)
}

func (c Command) wait(pid int) error {
	const signalExitBase = 128
	for {
		var status syscall.WaitStatus
		_, err := syscall.Wait4(pid, &status, syscall.WUNTRACED, nil)
		switch {
		case errors.Is(err, syscall.EINTR):
		case err != nil:
			return fmt.Errorf("lost track of %s: %w", c.Name(), err)
		case status.Stopped():
			// No shell is there to type "fg" into, so Ctrl+Z would strand the terminal.
			_ = syscall.Kill(-pid, syscall.SIGCONT)
		case status.Signaled():
			return &ExitError{Editor: c.Name(), Code: signalExitBase + int(status.Signal())}
		case status.ExitStatus() != 0:
			return &ExitError{Editor: c.Name(), Code: status.ExitStatus()}
		default:
			return nil
		}
	}
}

func (c Command) argv(args []string) []string {
	return append([]string{c.words[0]}, c.arguments(args)...)
}

func (c Command) environment(args []string) []string {
	// Without the run's mark, an editor opened from the agent's pane is not ended with the agent.
	environment := slices.DeleteFunc(os.Environ(), func(pair string) bool {
		return strings.HasPrefix(pair, host.RunVariable+"=") || strings.HasPrefix(pair, loopVariable+"=")
	})
	return append(environment, fmt.Sprintf("%s=%d:%s", loopVariable, c.rank, args[len(args)-1]))
}

func (c Command) startError(err error) error {
	return withSettingHint(fmt.Errorf("cannot start %s: %w", c.words[0], safefile.Cause(err)))
}

// foregroundTerminal opens the terminal, if mull is in its foreground and so may hand it on.
func foregroundTerminal() (*os.File, error) {
	tty, err := os.OpenFile("/dev/tty", os.O_RDWR, 0)
	if err != nil {
		return nil, err
	}
	if group, err := unix.IoctlGetInt(int(tty.Fd()), unix.TIOCGPGRP); err != nil || group != syscall.Getpgrp() {
		_ = tty.Close()
		return nil, errors.New("mull is not in the foreground")
	}
	return tty, nil
}

func isTerminal(file *os.File) bool {
	_, err := unix.IoctlGetWinsize(int(file.Fd()), unix.TIOCGWINSZ)
	return err == nil
}

// takeBack makes mull the terminal's foreground again.
func takeBack(tty *os.File) {
	// A background process that claims the terminal is stopped unless it ignores this.
	signal.Ignore(syscall.SIGTTOU)
	_ = unix.IoctlSetPointerInt(int(tty.Fd()), unix.TIOCSPGRP, syscall.Getpgrp())
}
