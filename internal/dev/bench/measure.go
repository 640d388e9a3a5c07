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

// step is timed from its keys or, if it has none, from exec, until the output shows a text.
// The keys in before are typed first, untimed.
type step struct{ before, keys, shows string }

type sample struct {
	times  []time.Duration
	peakMB float64
}

func median(samples []sample, stepIndex int) float64 {
	var times []time.Duration
	for _, s := range samples {
		times = append(times, s.times[stepIndex])
	}
	slices.Sort(times)
	return float64(times[len(times)/2]) / float64(time.Millisecond)
}

type chunk struct {
	data []byte
	at   time.Time
}

// measure runs a program once on a pty. It reads raw output, since emulating a
// terminal would add its own time.
func measure(home, program, stdin string, steps []step) (sample, error) {
	ctx, cancel := context.WithTimeout(context.Background(), time.Minute)
	defer cancel()
	cmd := exec.CommandContext(ctx, program)
	cmd.Dir, cmd.Env = home, []string{"HOME=" + home, "TERM=xterm-256color", "LANG=C.UTF-8", "PATH=/usr/bin:/bin"}
	if stdin != "" {
		file, err := os.Open(stdin)
		if err != nil {
			return sample{}, err
		}
		defer file.Close()
		cmd.Stdin = file
	}
	start := time.Now()
	terminal, err := pty.StartWithAttrs(cmd, &pty.Winsize{Cols: 120, Rows: 40}, &syscall.SysProcAttr{Setsid: true, Setctty: true, Ctty: 1})
	if err != nil {
		return sample{}, err
	}
	defer terminal.Close()
	output := make(chan chunk, 1024)
	go relay(terminal, output)

	var result sample
	var seen []byte
	var last time.Time
	for _, s := range steps {
		if s.keys != "" {
			_, _ = terminal.WriteString(s.before)
			drainUntilQuiet(output)
			seen, start = nil, time.Now()
			_, _ = terminal.WriteString(s.keys)
		}
		for !strings.Contains(squeeze(ansi.Strip(string(seen))), squeeze(s.shows)) {
			next, open := <-output
			if !open {
				return result, fmt.Errorf("%s never showed %q", program, s.shows)
			}
			seen, last = append(seen, next.data...), next.at
		}
		result.times = append(result.times, last.Sub(start))
	}
	drainUntilQuiet(output)
	result.peakMB = peakMemory(cmd.Process.Pid)
	_, _ = terminal.WriteString("\x03")
	_ = cmd.Wait() // fzf reports Ctrl+C as a failure
	return result, nil
}

// squeeze drops spaces, which a renderer may skip over rather than print.
func squeeze(s string) string { return strings.ReplaceAll(s, " ", "") }

// relay also answers the queries that a real terminal would.
func relay(terminal *os.File, output chan<- chunk) {
	defer close(output)
	answers := map[string]string{"\x1b[c": "\x1b[?62;22c", "\x1b[6n": "\x1b[1;1R", "\x1b]11;?": "\x1b]11;rgb:0000/0000/0000\a"}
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
