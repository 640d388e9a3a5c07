// Package pane runs a program on a pseudo-terminal and keeps a picture of its screen.
package pane

import (
	"image/color"
	"io"
	"os"
	"os/exec"
	"strings"
	"sync"
	"syscall"
	"time"

	uv "github.com/charmbracelet/ultraviolet"
	"github.com/charmbracelet/x/ansi"
	"github.com/charmbracelet/x/vt"
	"github.com/creack/pty"
)

const scrollbackLines = 3000

// Pane is a program's terminal. It is safe for concurrent use.
type Pane struct {
	pty     *os.File
	changed chan struct{}
	drained chan struct{}

	mu       sync.Mutex
	closed   bool
	screen   *vt.Emulator
	modes    map[ansi.Mode]bool
	scrolled int // lines of scrollback in view
}

// Start runs cmd as the leader of a new session on a terminal of the given size.
// background, if known, is what the program is told when it asks.
func Start(cmd *exec.Cmd, width, height int, background color.Color) (*Pane, error) {
	width, height = max(1, width), max(1, height)
	master, err := pty.StartWithSize(cmd, size(width, height))
	if err != nil {
		return nil, err
	}
	p := &Pane{
		pty:     interruptible(master),
		changed: make(chan struct{}, 1),
		drained: make(chan struct{}),
		screen:  vt.NewEmulator(width, height),
		modes:   map[ansi.Mode]bool{},
	}
	p.screen.SetScrollbackSize(scrollbackLines)
	p.screen.SetDefaultBackgroundColor(background)
	p.screen.SetCallbacks(vt.Callbacks{
		EnableMode:  func(mode ansi.Mode) { p.modes[mode] = true },
		DisableMode: func(mode ansi.Mode) { delete(p.modes, mode) },
	})
	p.screen.RegisterCsiHandler('r', p.clampScrollRegion)
	go p.relayInput()
	go p.readOutput()
	return p, nil
}

// clampScrollRegion mends the request of a program that has not yet heard of a resize. With a region
// that ends below the screen, the emulator would index past its last line.
func (p *Pane) clampScrollRegion(params ansi.Params) (handled bool) {
	bottom, _, given := params.Param(1, 0)
	if given && bottom > p.screen.Height() {
		params[1] = ansi.Param(p.screen.Height())
	}
	return false
}

func size(width, height int) *pty.Winsize {
	return &pty.Winsize{Cols: uint16(width), Rows: uint16(height)}
}

// interruptible returns the master in non-blocking mode, in which Close ends a pending Read.
func interruptible(master *os.File) *os.File {
	syscall.ForkLock.RLock()
	defer syscall.ForkLock.RUnlock()
	fd, err := syscall.Dup(int(master.Fd()))
	if err != nil {
		return master
	}
	syscall.CloseOnExec(fd)
	_ = syscall.SetNonblock(fd, true)
	_ = master.Close()
	return os.NewFile(uintptr(fd), master.Name())
}

// relayInput moves keys and query replies to the program. The emulator blocks until
// they are read, and the program may not be reading, so a queue stands between.
func (p *Pane) relayInput() {
	var (
		mu      sync.Mutex
		pending []byte
	)
	queued := make(chan struct{}, 1)
	defer close(queued)
	go func() {
		for range queued {
			mu.Lock()
			data := pending
			pending = nil
			mu.Unlock()
			_, _ = p.pty.Write(data)
		}
	}()
	buffer := make([]byte, 32<<10)
	for {
		n, err := p.screen.Read(buffer)
		if err != nil {
			return
		}
		mu.Lock()
		pending = append(pending, buffer[:n]...)
		mu.Unlock()
		notify(queued)
	}
}

func (p *Pane) readOutput() {
	defer close(p.changed)
	defer close(p.drained)
	var filter oscFilter
	buffer := make([]byte, 32<<10)
	for {
		n, err := p.pty.Read(buffer)
		if n > 0 {
			p.paint(filter.clean(buffer[:n]))
			notify(p.changed)
		}
		if err != nil {
			return
		}
	}
}

func (p *Pane) paint(output []byte) {
	p.mu.Lock()
	defer p.mu.Unlock()
	// A fault in the emulator costs part of one frame, not the user's session.
	defer func() { _ = recover() }()
	before := p.screen.ScrollbackLen()
	_, _ = p.screen.Write(output)
	if p.scrolled > 0 {
		p.scrollBy(p.screen.ScrollbackLen() - before)
	}
}

func notify(signal chan struct{}) {
	select {
	case signal <- struct{}{}:
	default:
	}
}

// Changed signals after output, and is closed when there can be no more.
func (p *Pane) Changed() <-chan struct{} { return p.changed }

// Resize changes the size of the terminal.
func (p *Pane) Resize(width, height int) {
	width, height = max(1, width), max(1, height)
	p.mu.Lock()
	defer p.mu.Unlock()
	p.screen.Resize(width, height)
	p.scrolled = 0
	if !p.closed {
		_ = pty.Setsize(p.pty, size(width, height))
	}
}

// Frame is the screen at one moment.
type Frame struct {
	Lines []string // styled
	// Cursor is nil while it is hidden.
	Cursor *uv.Position
}

// Frame returns what the user should see.
func (p *Pane) Frame() Frame {
	p.mu.Lock()
	defer p.mu.Unlock()
	var frame Frame
	if p.screen.IsAltScreen() {
		p.scrolled = 0
	}
	for i := p.screen.ScrollbackLen() - p.scrolled; i < p.screen.ScrollbackLen(); i++ {
		frame.Lines = append(frame.Lines, p.screen.Scrollback().Line(i).Render())
	}
	frame.Lines = append(frame.Lines, strings.Split(p.screen.Render(), "\n")...)
	frame.Lines = frame.Lines[:min(len(frame.Lines), p.screen.Height())]
	if p.scrolled == 0 && !p.screen.CursorHidden() {
		frame.Cursor = new(p.screen.CursorPosition())
	}
	return frame
}

// Text returns the screen without styles.
func (p *Pane) Text() string {
	p.mu.Lock()
	defer p.mu.Unlock()
	return p.screen.String()
}

// ModeSet reports whether the program has turned a terminal mode on.
func (p *Pane) ModeSet(mode ansi.Mode) bool {
	p.mu.Lock()
	defer p.mu.Unlock()
	return p.modes[mode]
}

// Close hangs up the terminal, after a moment in which to read the last output of an ended program.
// The screen can still be read.
func (p *Pane) Close() {
	select {
	case <-p.drained:
	case <-time.After(200 * time.Millisecond):
	}
	p.mu.Lock()
	p.closed = true
	p.mu.Unlock()
	_ = p.pty.Close()
	// The emulator's own Close races with its Read.
	if pipe, ok := p.screen.InputPipe().(io.Closer); ok {
		_ = pipe.Close()
	}
}
