package main

import (
	"bytes"
	"context"
	"fmt"
	"io"
	"os/exec"
	"path/filepath"
	"time"
)

// timeProcess runs a program in home, from exec to exit. Its output is dropped if stdout is nil.
func timeProcess(home string, stdout io.Writer, program string, args ...string) (result sample, err error) {
	var stderr bytes.Buffer
	cmd := exec.CommandContext(context.Background(), program, args...)
	cmd.Dir = home
	cmd.Env = environment(home)
	cmd.Stdout, cmd.Stderr = stdout, &stderr
	start := time.Now()
	if err := cmd.Start(); err != nil {
		return result, err
	}
	done := make(chan error)
	go func() { done <- cmd.Wait() }()
	// Polled, because the peak that Linux reports at exit includes the parent's.
	poll := time.NewTicker(10 * time.Millisecond)
	defer poll.Stop()
	for {
		select {
		case <-poll.C:
			result.peakMB = max(result.peakMB, peakMemory(cmd.Process.Pid))
		case err := <-done:
			if err != nil {
				return result, fmt.Errorf("%s failed: %w\n%s", filepath.Base(program), err, &stderr)
			}
			result.times = []time.Duration{time.Since(start)}
			return result, nil
		}
	}
}

// timeMull runs a command several times. It must print shows, since one that found nothing would look quick.
func (b bench) timeMull(times int, shows string, args ...string) (samples []sample, err error) {
	for range times {
		var out bytes.Buffer
		result, err := timeProcess(b.home, &out, b.mull, args...)
		if err != nil {
			return nil, err
		}
		if !bytes.Contains(out.Bytes(), []byte(shows)) {
			return nil, fmt.Errorf("mull %q never showed %q:\n%s", args, shows, &out)
		}
		samples = append(samples, result)
	}
	return samples, nil
}
