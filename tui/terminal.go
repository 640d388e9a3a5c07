package tui

import (
	"bytes"
	"fmt"
	"io"
	"os"
	"slices"
	"strings"

	"github.com/charmbracelet/colorprofile"
	"github.com/charmbracelet/x/term"
)

// terminal is the screen that Bubble Tea writes to. It is raw from before the first
// frame until after the last child has gone, because in cooked mode a Ctrl+C would
// also reach the Claude Code that started mull.
type terminal struct {
	output *os.File
	// cooked is the state in which mull found the terminal.
	cooked *term.State
}

func openTerminal() (*terminal, error) {
	t := &terminal{output: os.Stdout}
	var err error
	if !term.IsTerminal(os.Stdout.Fd()) { // The chosen plan is being piped.
		t.output, err = os.OpenFile("/dev/tty", os.O_RDWR, 0)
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
	width, height, err := term.GetSize(t.output.Fd())
	if err != nil || width == 0 || height == 0 {
		return 80, 24
	}
	return width, height
}

func (t *terminal) close() {
	_ = term.Restore(os.Stdin.Fd(), t.cooked)
	if t.output != os.Stdout {
		_ = t.output.Close()
	}
}

// withoutLineFeeds moves the cursor down with the code Index in place of a line feed. Under
// "claude attach" an outer terminal, which mull cannot make raw, adds a carriage return to every line feed.
type withoutLineFeeds struct{ term.File }

func (w withoutLineFeeds) Write(frame []byte) (int, error) {
	const index = "\x1bD"
	_, err := w.File.Write(bytes.ReplaceAll(frame, []byte("\n"), []byte(index)))
	if err != nil {
		return 0, err
	}
	return len(frame), nil
}

// cookedCommand is a tea.ExecCommand that runs a function with the terminal as mull found it.
type cookedCommand struct {
	terminal *terminal
	run      func() error
}

func (c cookedCommand) Run() error {
	_ = term.Restore(os.Stdin.Fd(), c.terminal.cooked)
	defer term.MakeRaw(os.Stdin.Fd()) //nolint:errcheck // Bubble Tea reports a terminal that is gone.
	return c.run()
}

func (cookedCommand) SetStdin(io.Reader)  {}
func (cookedCommand) SetStdout(io.Writer) {}
func (cookedCommand) SetStderr(io.Writer) {}

// colorProfile reads only the environment, because full detection would run tmux.
func colorProfile(environment []string) colorprofile.Profile {
	forbidsColor := func(pair string) bool {
		name, value, _ := strings.Cut(pair, "=")
		return name == "NO_COLOR" && value != ""
	}
	if slices.ContainsFunc(environment, forbidsColor) {
		return colorprofile.ASCII
	}
	return max(colorprofile.ASCII, colorprofile.Env(environment))
}
