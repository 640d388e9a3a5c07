// Package process runs a host's program, and knows no host.
//
// The program gets a session of its own, Stop ends all that it started, and Crash quotes its last words.
// Make a Process with New, and start it with StartInPane or StartPiped.
package process

import (
	"errors"
	"fmt"
	"io"
	"os"
	"os/exec"
	"path/filepath"
	"slices"
	"strings"
	"time"

	"mull/internal/files/safefile"
	"mull/internal/host"
	"mull/internal/system/pane"
	"mull/internal/system/proc"
	"mull/internal/text"
)

const (
	// stopGrace is how long a program gets to run the hooks for the end of its session.
	stopGrace = 1500 * time.Millisecond
	// pipeGrace is how long a child that the program left behind may hold its output open.
	pipeGrace = 200 * time.Millisecond
)

// outerTerminal has the starts of the variables that describe the terminal in which mull runs.
var outerTerminal = []string{
	"TERM=", "TERM_PROGRAM", "LC_TERMINAL", "TMUX", "STY=", "ZELLIJ", "KITTY_",
	"GHOSTTY_", "WEZTERM_", "ITERM_", "VTE_VERSION=", "WT_SESSION=", "COLUMNS=", "LINES=",
}

// Process is one run of a program. It has every method of host.Process but Events.
type Process struct {
	cmd *exec.Cmd
	// marker is the variable by which a descendant is known after it has left the process tree.
	marker string
	pane   *pane.Pane
	stderr tail

	exited  chan struct{}
	exitErr error
}

// New prepares the program at path to run in dir, with mull's own environment.
func New(runID, dir, path string, args ...string) *Process {
	cmd := exec.Command(path, args...) //nolint:noctx // Stop ends the whole tree; a context would end only its root.
	cmd.Dir = dir
	cmd.SysProcAttr = proc.OwnSession()
	cmd.Env = cmd.Environ()

	p := &Process{cmd: cmd, marker: host.RunVariable + "=" + runID, exited: make(chan struct{})}
	p.SetVariables(p.marker)
	// Without this, even "git status" writes to the repository.
	p.SetVariables("GIT_OPTIONAL_LOCKS=0")
	return p
}

// SetVariables adds NAME=VALUE pairs to the program's environment.
func (p *Process) SetVariables(pairs ...string) {
	p.cmd.Env = append(p.cmd.Env, pairs...)
}

// DropVariables removes from the program's environment the NAME=VALUE pairs that start with any of the prefixes.
func (p *Process) DropVariables(prefixes ...string) {
	for _, prefix := range prefixes {
		p.cmd.Env = slices.DeleteFunc(p.cmd.Env, func(pair string) bool { return strings.HasPrefix(pair, prefix) })
	}
}

// StartInPane starts the program on a terminal of its own.
func (p *Process) StartInPane(terminal host.Terminal) error {
	// The program must not use features that only the terminal outside the pane has.
	p.DropVariables(outerTerminal...)
	p.SetVariables("TERM=xterm-256color")
	started, err := pane.Start(p.cmd, terminal.Width, terminal.Height, terminal.Background)
	if err != nil {
		return p.startError(err)
	}
	p.pane = started
	go p.wait()
	return nil
}

// StartPiped starts the program with no terminal, and returns its input and its output.
// The output ends when the program does. The caller must read it to the end, or close it.
func (p *Process) StartPiped() (io.WriteCloser, io.ReadCloser, error) {
	input, err := p.cmd.StdinPipe()
	if err != nil {
		return nil, nil, err
	}
	output, outputEnd := io.Pipe()
	p.cmd.Stdout = outputEnd
	p.cmd.Stderr = &p.stderr
	p.cmd.WaitDelay = pipeGrace
	if err := p.cmd.Start(); err != nil {
		return nil, nil, p.startError(err)
	}
	go func() {
		p.wait()
		_ = outputEnd.Close()
	}()
	return input, output, nil
}

// startError names the folder if that is what is missing, since the system blames the program for both.
func (p *Process) startError(err error) error {
	if _, statErr := os.Stat(p.cmd.Dir); statErr != nil {
		return fmt.Errorf("cannot work in %s: %w", p.cmd.Dir, safefile.Cause(statErr))
	}
	return fmt.Errorf("cannot start %s: %w", p.cmd.Path, safefile.Cause(err))
}

func (p *Process) wait() {
	if err := p.cmd.Wait(); !errors.Is(err, exec.ErrWaitDelay) {
		p.exitErr = err
	}
	close(p.exited)
}

// Pane returns the program's terminal, or nil if it has none.
func (p *Process) Pane() *pane.Pane { return p.pane }

// Exited is closed once the program itself has ended. Stop must still be called.
func (p *Process) Exited() <-chan struct{} { return p.exited }

// Stop ends the program and everything that it started, and waits for that.
func (p *Process) Stop() {
	proc.EndTree(p.cmd.Process.Pid, p.marker, stopGrace)
	<-p.exited
	if p.pane != nil {
		p.pane.Close()
	}
}

// LastWords returns what the program left on its screen, or the end of its stderr. Call it after Stop.
func (p *Process) LastWords() string {
	if p.pane != nil {
		return p.pane.Text()
	}
	return string(p.stderr.data)
}

// Crash describes a failed exit, and is nil after a clean one. Call it after Stop.
func (p *Process) Crash() error {
	const (
		quotedLines  = 3
		longestQuote = 300
	)
	if p.exitErr == nil {
		return nil
	}
	err := fmt.Errorf("%s stopped unexpectedly (%w)", filepath.Base(p.cmd.Path), p.exitErr)
	words := text.Line(lastLines(p.LastWords(), quotedLines))
	if words == "" {
		return err
	}
	return fmt.Errorf("%w: %s", err, text.Clip(words, longestQuote))
}

// lastLines does not count blank lines.
func lastLines(s string, count int) string {
	lines := strings.Split(s, "\n")
	lines = slices.DeleteFunc(lines, func(line string) bool { return strings.TrimSpace(line) == "" })
	return strings.Join(lines[max(0, len(lines)-count):], "\n")
}

// tail keeps the end of what is written to it.
type tail struct{ data []byte }

func (t *tail) Write(p []byte) (int, error) {
	const kept = 4096
	t.data = append(t.data, p...)
	t.data = t.data[max(0, len(t.data)-kept):]
	return len(p), nil
}
