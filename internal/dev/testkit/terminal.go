package testkit

import (
	"crypto/rand"
	"fmt"
	"image/color"
	"os/exec"
	"strings"
	"testing"
	"time"

	"mull/internal/system/pane"
	"mull/internal/system/proc"
)

// Keys as a terminal sends them. Esc is in its extended form, which needs no timeout.
const (
	Enter     = "\r"
	Esc       = "\x1b[27u"
	Up        = "\x1b[A"
	Down      = "\x1b[B"
	Tab       = "\t"
	Backspace = "\x7f"
)

// Ctrl returns a letter or ] typed with Ctrl.
func Ctrl(key byte) string { return string(rune(key & 0x1f)) }

// Terminal is a program on a pty, seen as a user would see it.
type Terminal struct {
	*pane.Pane
	t      *testing.T
	cmd    *exec.Cmd
	exited chan struct{}
}

// OpenTerminal starts cmd on a terminal. Whatever it leaves running is ended with the test.
func OpenTerminal(t *testing.T, cmd *exec.Cmd, width, height int) *Terminal {
	t.Helper()
	marker := "TESTKIT_TERMINAL=" + rand.Text()
	cmd.Env = append(cmd.Environ(), marker)
	screen, err := pane.Start(cmd, width, height, color.Black)
	if err != nil {
		t.Fatal(err)
	}
	term := &Terminal{Pane: screen, t: t, cmd: cmd, exited: make(chan struct{})}
	go func() {
		_ = cmd.Wait()
		close(term.exited)
	}()
	t.Cleanup(func() {
		proc.EndTree(cmd.Process.Pid, marker, time.Second)
		screen.Close()
	})
	return term
}

// Pid is the program's process id.
func (term *Terminal) Pid() int { return term.cmd.Process.Pid }

// Until waits for a condition on the screen, and returns that screen.
func (term *Terminal) Until(what string, holds func(screen string) bool) (screen string) {
	term.t.Helper()
	describe := func() string { return fmt.Sprintf("waiting for %s; the screen is:\n%s", what, screen) }
	Eventually(term.t, describe, func() bool {
		screen = term.Text()
		return holds(screen)
	})
	return screen
}

// Wait returns the screen once it shows every part.
func (term *Terminal) Wait(parts ...string) string {
	term.t.Helper()
	return term.Until(fmt.Sprintf("%q", parts), func(screen string) bool {
		for _, part := range parts {
			if !strings.Contains(screen, part) {
				return false
			}
		}
		return true
	})
}

// WaitGone returns the screen once it no longer shows part.
func (term *Terminal) WaitGone(part string) string {
	term.t.Helper()
	isGone := func(screen string) bool { return !strings.Contains(screen, part) }
	return term.Until(fmt.Sprintf("%q to go", part), isGone)
}

// Press sends keys, and waits for what they should bring up.
func (term *Terminal) Press(keys string, expected ...string) string {
	term.t.Helper()
	term.Send(keys)
	return term.Wait(expected...)
}

// Exit waits for the program to end, checks its exit code and returns the last screen.
func (term *Terminal) Exit(code int) string {
	term.t.Helper()
	select {
	case <-term.exited:
	case <-time.After(Patience):
		term.t.Fatalf("the program did not exit; the screen is:\n%s", term.Text())
	}
	term.Close()
	if got := term.cmd.ProcessState.ExitCode(); got != code {
		term.t.Fatalf("exit code %d, want %d; the screen is:\n%s", got, code, term.Text())
	}
	return term.Text()
}
