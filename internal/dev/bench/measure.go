package main

import (
	"bytes"
	"context"
	"fmt"
	"os"
	"os/exec"
	"slices"
	"strings"
	"syscall"
	"time"

	"github.com/charmbracelet/x/ansi"
	"github.com/creack/pty"
)

// A step is timed from its keys or, if it has none, from exec, until the output shows a text.
// The keys in before are typed first, untimed.
type step struct{ before, keys, shows string }

// A sample is one run of a program, with a time for each of its steps.
type sample struct {
	times  []time.Duration
	peakMB float64
}

// median is of one step, in milliseconds.
func median(samples []sample, stepIndex int) float64 {
	var times []time.Duration
	for _, s := range samples {
		times = append(times, s.times[stepIndex])
	}
	return percentile(times, 50)
}

// percentile is in milliseconds.
func percentile(times []time.Duration, percent int) float64 {
	sorted := slices.Sorted(slices.Values(times))
	return float64(sorted[len(sorted)*percent/100]) / float64(time.Millisecond)
}

func highestPeak(samples []sample) float64 {
	var peakMB float64
	for _, s := range samples {
		peakMB = max(peakMB, s.peakMB)
	}
	return peakMB
}

type chunk struct {
	data []byte
	at   time.Time
}

// measure runs a program once on a pty, with the file stdin as its input unless that is "".
// It reads raw output, since emulating a terminal would add its own time.
func measure(home, program, stdin string, steps []step) (sample, error) {
	ctx, cancel := context.WithTimeout(context.Background(), time.Minute)
	defer cancel()
	cmd := exec.CommandContext(ctx, program)
	cmd.Dir = home
	cmd.Env = []string{"HOME=" + home, "TERM=xterm-256color", "LANG=C.UTF-8", "PATH=/usr/bin:/bin"}
	if stdin != "" {
		file, err := os.Open(stdin)
		if err != nil {
			return sample{}, err
		}
		defer file.Close()
		cmd.Stdin = file
	}
	ownSession := &syscall.SysProcAttr{Setsid: true, Setctty: true, Ctty: 1}
	start := time.Now()
	terminal, err := pty.StartWithAttrs(cmd, &pty.Winsize{Cols: 120, Rows: 40}, ownSession)
	if err != nil {
		return sample{}, err
	}
	defer terminal.Close()
	output := make(chan chunk, 1024)
	go relay(terminal, output)

	var result sample
	var seen screen
	for _, s := range steps {
		if s.keys != "" {
			_, _ = terminal.WriteString(s.before)
			drainUntilQuiet(output)
			seen.output = nil
			start = time.Now()
			_, _ = terminal.WriteString(s.keys)
		}
		if !seen.readUntil(s.shows, output) {
			return result, fmt.Errorf("%s never showed %q", program, s.shows)
		}
		result.times = append(result.times, seen.changed.Sub(start))
	}
	drainUntilQuiet(output)
	result.peakMB = peakMemory(cmd.Process.Pid)
	_, _ = terminal.WriteString("\x03")
	_ = cmd.Wait() // fzf reports Ctrl+C as a failure.
	return result, nil
}

// screen is what a program has printed since the last keys.
type screen struct {
	output  []byte
	changed time.Time
}

// readUntil returns false if the output ends before it shows the words.
func (s *screen) readUntil(words string, output <-chan chunk) bool {
	for !strings.Contains(squeeze(ansi.Strip(string(s.output))), squeeze(words)) {
		next, open := <-output
		if !open {
			return false
		}
		s.output = append(s.output, next.data...)
		s.changed = next.at
	}
	return true
}

// squeeze drops spaces, which a renderer may skip over rather than print.
func squeeze(s string) string { return strings.ReplaceAll(s, " ", "") }

// relay also answers the queries that a real terminal would.
func relay(terminal *os.File, output chan<- chunk) {
	defer close(output)
	answers := map[string]string{
		"\x1b[c":    "\x1b[?62;22c",                 // what kind of terminal it is
		"\x1b[6n":   "\x1b[1;1R",                    // where the cursor is
		"\x1b]11;?": "\x1b]11;rgb:0000/0000/0000\a", // the background's colour
	}
	for {
		buffer := make([]byte, 32<<10)
		n, err := terminal.Read(buffer)
		if err != nil {
			return
		}
		output <- chunk{buffer[:n], time.Now()}
		for query, answer := range answers {
			if bytes.Contains(buffer[:n], []byte(query)) {
				_, _ = terminal.WriteString(answer)
			}
		}
	}
}

func drainUntilQuiet(output <-chan chunk) {
	for open := true; open; {
		select {
		case _, open = <-output:
		case <-time.After(200 * time.Millisecond):
			return
		}
	}
}

// peakMemory is in MB, and 0 where there is no /proc.
func peakMemory(pid int) float64 { return memoryOf(pid, "VmHWM") }

// memoryOf returns one of the figures in a process's status, in MB.
func memoryOf(pid int, figure string) float64 {
	status, _ := os.ReadFile(fmt.Sprintf("/proc/%d/status", pid))
	_, rest, _ := strings.Cut(string(status), figure+":")
	var kilobytes float64
	_, _ = fmt.Sscan(rest, &kilobytes)
	return kilobytes / 1024
}
