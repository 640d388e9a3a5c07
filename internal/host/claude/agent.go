package claude

import (
	"errors"
	"fmt"
	"image/color"
	"os"
	"os/exec"
	"slices"
	"strings"
	"time"

	"mull/internal/files/safefile"
	"mull/internal/host"
	"mull/internal/system/pane"
	"mull/internal/system/proc"
	"mull/internal/text"
	"mull/internal/text/hint"
)

// stopGrace is how long claude gets to run its SessionEnd hooks.
const stopGrace = 1500 * time.Millisecond

// ErrNotInstalled means that there is no claude to start.
var ErrNotInstalled = errors.New("claude is not on PATH")

// Spec describes one run of claude.
type Spec struct {
	RunID string
	Dir   string
	Model string
	// Prompt must be mull's own words: claude reads the files that a prompt
	// mentions with @. Everything else belongs in InstructionsFile.
	Prompt           string
	InstructionsFile string
	SettingsFile     string
	Tools            []string
	SkipPermissions  bool
	// BudgetUSD, if not 0, ends a headless run after the request that passes it.
	BudgetUSD float64
	// DirTrusted lets a headless run load the project's own settings and hooks.
	// In a pane, claude asks the user itself.
	DirTrusted bool
}

// Process is a running claude.
type Process struct {
	// Pane is set for an interactive run, and Stream for a headless one.
	Pane   *pane.Pane
	Stream <-chan Event

	cmd     *exec.Cmd
	marker  string
	exited  chan struct{}
	exitErr error
	// lastWords returns what claude said outside its protocol.
	lastWords func() string
	release   func()
}

// Find returns the path of claude.
func (Host) Find() (string, error) {
	path, err := exec.LookPath("claude")
	if err != nil {
		return "", hint.Add(ErrNotInstalled, "install Claude Code, or add its folder to PATH")
	}
	return path, nil
}

func newProcess(spec Spec, args ...string) (*Process, error) {
	common := []string{
		"--model", spec.Model,
		"--append-system-prompt-file", spec.InstructionsFile,
		"--settings", spec.SettingsFile,
		"--tools", strings.Join(spec.Tools, ","),
		"--strict-mcp-config",
	}
	if spec.SkipPermissions {
		common = append(common, "--dangerously-skip-permissions")
	} else {
		common = append(common, "--permission-mode", "manual")
	}
	return newCommand(spec.RunID, spec.Dir, append(common, args...)...)
}

func newCommand(runID, dir string, args ...string) (*Process, error) {
	path, err := Host{}.Find()
	if err != nil {
		return nil, err
	}
	p := &Process{marker: host.RunVariable + "=" + runID, exited: make(chan struct{})}
	p.cmd = exec.Command(path, args...) //nolint:noctx // Stop ends the whole tree; a context would end only claude.
	p.cmd.Dir = dir
	p.cmd.SysProcAttr = proc.OwnSession()
	// These tie a process to the claude that started mull.
	p.cmd.Env = without(p.cmd.Environ(), "CLAUDECODE=", "CLAUDE_CODE_MESSAGING_", "CLAUDE_CODE_SESSION_", "CLAUDE_PID=", "CLAUDE_ENV_FILE=")
	p.cmd.Env = append(p.cmd.Env, p.marker,
		"CLAUDE_CODE_SKIP_PROMPT_HISTORY=1", "CLAUDE_CODE_DISABLE_AGENT_VIEW=1", "CLAUDE_CODE_DISABLE_AUTO_MEMORY=1",
		"GIT_OPTIONAL_LOCKS=0") // or even "git status" writes to the repository
	return p, nil
}

func without(environment []string, prefixes ...string) []string {
	return slices.DeleteFunc(environment, func(pair string) bool {
		return slices.ContainsFunc(prefixes, func(prefix string) bool { return strings.HasPrefix(pair, prefix) })
	})
}

// StartInPane starts an interactive claude that is already at work on the prompt.
func StartInPane(spec Spec, width, height int, background color.Color) (*Process, error) {
	p, err := newProcess(spec, "--", spec.Prompt)
	if err != nil {
		return nil, err
	}
	// Its terminal is the pane, so it must not use the features of the one outside.
	p.cmd.Env = without(p.cmd.Env, "TERM=", "TERM_PROGRAM", "LC_TERMINAL", "TMUX", "STY=", "ZELLIJ", "KITTY_",
		"GHOSTTY_", "WEZTERM_", "ITERM_", "VTE_VERSION=", "WT_SESSION=", "COLUMNS=", "LINES=")
	p.cmd.Env = append(p.cmd.Env, "TERM=xterm-256color")
	if p.Pane, err = pane.Start(p.cmd, width, height, background); err != nil {
		return nil, p.startError(err)
	}
	p.lastWords, p.release = p.Pane.Text, p.Pane.Close
	go p.wait()
	return p, nil
}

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

// Exited is closed once claude itself has ended. Stop must still be called.
func (p *Process) Exited() <-chan struct{} { return p.exited }

// Stop ends claude and everything that it started, and waits for that.
func (p *Process) Stop() {
	proc.EndTree(p.cmd.Process.Pid, p.marker, stopGrace)
	<-p.exited
	p.release()
}

// Crash describes a failed exit, with claude's last words. Call it after Stop.
func (p *Process) Crash() error {
	if p.exitErr == nil {
		return nil
	}
	if strings.Contains(text.Line(p.lastWords()), "isn't trusted") {
		return hint.Add(errors.New("claude did not start, because you did not trust this folder"), "try again and choose Yes in its dialog")
	}
	const lastLines, longest = 3, 300
	lines := slices.DeleteFunc(strings.Split(p.lastWords(), "\n"), func(line string) bool { return strings.TrimSpace(line) == "" })
	words := text.Line(strings.Join(lines[max(0, len(lines)-lastLines):], "\n"))
	if words == "" {
		return fmt.Errorf("claude stopped unexpectedly (%w)", p.exitErr)
	}
	return fmt.Errorf("claude stopped unexpectedly (%w): %s", p.exitErr, text.Clip(words, longest))
}

// Failure turns claude's report of a failed request into an error with a next step.
func Failure(report string) error {
	err := errors.New(text.Clip(text.Line(report), 400))
	for _, sign := range []string{"/login", "authenticate", "API key"} {
		if strings.Contains(report, sign) {
			return hint.Add(err, "log in with /login in Claude Code, or check your API key")
		}
	}
	return err
}
