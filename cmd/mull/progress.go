package main

import (
	"fmt"
	"os"
	"time"

	"github.com/charmbracelet/x/ansi"

	"mull/internal/system/clock"
	"mull/internal/text"
)

// progressLine is a line on stderr that appears only on a terminal.
type progressLine struct{ shown bool }

func (p *progressLine) say(line string) {
	p.shown = isTerminal(os.Stderr)
	if p.shown {
		fmt.Fprint(os.Stderr, "\r"+text.Line(line)+ansi.EraseLineRight)
	}
}

func (p *progressLine) clear() {
	if p.shown {
		fmt.Fprint(os.Stderr, "\r"+ansi.EraseLineRight)
	}
	p.shown = false
}

// terminalListener shows the App's progress and warnings on stderr.
type terminalListener struct {
	line progressLine
	// elapsed is nil unless history is being read, and due is when the line is next drawn.
	elapsed func() time.Duration
	due     time.Duration
}

// Reading shows progress only once the work is noticeably long.
func (l *terminalListener) Reading(done, total int64) {
	const delay, interval = 200 * time.Millisecond, 80 * time.Millisecond
	if l.elapsed == nil {
		boundHeap()
		l.elapsed = clock.Stopwatch()
		l.due = delay
	}
	if l.elapsed() < l.due || total == 0 {
		return
	}
	l.due = l.elapsed() + interval
	l.line.say(fmt.Sprintf("Reading history: %d%% of %s", done*100/total, text.Bytes(total)))
}

func (l *terminalListener) DoneReading() {
	l.line.clear()
	l.elapsed = nil
}

func (l *terminalListener) Warn(problems ...error) { warn(problems...) }

func (l *terminalListener) Notice(repair error) { warn(repair) }
