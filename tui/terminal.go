package tui

import (
	"bytes"
	"fmt"
	"io"
	"os"
	"slices"
	"strings"
	"sync/atomic"

	"github.com/charmbracelet/colorprofile"
	"github.com/charmbracelet/x/ansi"
	"github.com/charmbracelet/x/term"
)

// terminal is the screen that Bubble Tea writes to. It is raw from before the first
// frame until after the last child has gone, because in cooked mode a Ctrl+C would
// also reach the Claude Code that started mull.
type terminal struct {
	*os.File
	cooked *term.State
	// painted is set from the first frame until Bubble Tea takes the screen over.
	painted atomic.Bool
}

func openTerminal() (*terminal, error) {
	t := &terminal{File: os.Stdout}
	var err error
	if !term.IsTerminal(os.Stdout.Fd()) { // the chosen plan is being piped
		t.File, err = os.OpenFile("/dev/tty", os.O_RDWR, 0)
	}
	if err == nil {
		t.cooked, err = term.MakeRaw(os.Stdin.Fd())
	}
	if err != nil {
		return nil, fmt.Errorf("cannot use the terminal: %w", err)
	}
	return t, nil
}

func (t *terminal) size() (width, height int) {
	width, height, err := term.GetSize(t.Fd())
	if err != nil || width == 0 || height == 0 {
		return 80, 24
	}
	return width, height
}

// paint shows the first frame without waiting for Bubble Tea's first tick.
func (t *terminal) paint(content string, profile colorprofile.Profile) {
	var frame bytes.Buffer
	frame.WriteString(ansi.SetModeAltScreenSaveCursor + ansi.SetModeBracketedPaste + ansi.HideCursor + ansi.EraseEntireScreen)
	styled := colorprofile.Writer{Forward: &frame, Profile: profile}
	for row, line := range strings.Split(content, "\n") {
		frame.WriteString(ansi.CursorPosition(1, row+1))
		_, _ = styled.WriteString(strings.TrimRight(line, " "))
	}
	_, _ = t.File.Write(frame.Bytes())
	t.painted.Store(true)
}

// Write drops Bubble Tea's first switch to the alternate screen, which paint has
// made. A second one would blank the frame, and on some terminals lose the cursor.
func (t *terminal) Write(p []byte) (int, error) {
	enter := []byte(ansi.SetModeAltScreenSaveCursor)
	if t.painted.Load() && bytes.Contains(p, enter) {
		t.painted.Store(false)
		_, err := t.File.Write(bytes.Replace(p, enter, nil, 1))
		return len(p), err
	}
	return t.File.Write(p)
}

func (t *terminal) close() {
	if t.painted.Load() {
		_, _ = t.WriteString(ansi.ResetModeBracketedPaste + ansi.ResetModeAltScreenSaveCursor + ansi.ShowCursor)
	}
	_ = term.Restore(os.Stdin.Fd(), t.cooked)
	if t.File != os.Stdout {
		_ = t.Close()
	}
}

// lend is a tea.ExecCommand that gives the terminal, as mull found it, to run.
type lend struct {
	terminal *terminal
	run      func() error
}

func (l lend) Run() error {
	_ = term.Restore(os.Stdin.Fd(), l.terminal.cooked)
	defer term.MakeRaw(os.Stdin.Fd()) //nolint:errcheck // Bubble Tea reports a terminal that is gone.
	return l.run()
}

func (lend) SetStdin(io.Reader)  {}
func (lend) SetStdout(io.Writer) {}
func (lend) SetStderr(io.Writer) {}

// colorProfile reads the environment only; full detection would run tmux.
func colorProfile(environment []string) colorprofile.Profile {
	if slices.ContainsFunc(environment, func(pair string) bool { return strings.HasPrefix(pair, "NO_COLOR=") && pair != "NO_COLOR=" }) {
		return colorprofile.ASCII
	}
	return max(colorprofile.ASCII, colorprofile.Env(environment))
}
