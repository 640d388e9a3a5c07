package main

import (
	"errors"
	"fmt"
	"io"
	"os"
	"os/exec"
	"path/filepath"
	"syscall"

	"mull/internal/dev/bench/workload"
	"mull/internal/files/safefile"
	"mull/internal/project"
)

const (
	historyMB = 350
	coldRuns  = 3
)

// benchHistory times indexing beside jq, and what reads the index beside a bare start of mull.
func benchHistory(b bench) error {
	fmt.Printf("History of one project, exec to exit, medians of %d cold runs ", coldRuns)
	fmt.Printf("(one at ten times the size) and of %d others\n\n", runs)
	table := newTable()
	fmt.Fprintln(table, "what\tmull\tbaseline\ttarget")
	if err := b.historyRows(table, historyMB, coldRuns); err != nil {
		return err
	}
	if err := b.historyRows(table, 10*historyMB, 1); err != nil {
		return err
	}
	return table.Flush()
}

func (b bench) historyRows(table io.Writer, megabytes int64, coldCount int) error {
	var disk syscall.Statfs_t
	if err := syscall.Statfs(b.home, &disk); err != nil {
		return err
	}
	free := float64(disk.Bavail) * float64(disk.Bsize) / safefile.MB
	needed := 1.5 * float64(megabytes)
	if free < needed {
		fmt.Fprintf(table, "%d MB\tskipped\tneeds %.0f MB of disk, %.0f free\t\n", megabytes, needed, free)
		return nil
	}
	// The home is itself the project.
	written, err := workload.Write(claudeIn(b.home), project.RealPath(b.home), megabytes*safefile.MB)
	if err != nil {
		return err
	}
	if err := b.coldRows(table, written, coldCount); err != nil {
		return err
	}
	return b.warmRows(table)
}

func (b bench) coldIndex(written workload.Transcripts) ([]sample, error) {
	for _, dir := range []string{".local", ".claude/reflections"} {
		if err := os.RemoveAll(filepath.Join(b.home, dir)); err != nil {
			return nil, err
		}
	}
	return b.timeMull(1, fmt.Sprintf("Indexed %d sessions", len(written.Paths)), "history", "index")
}

func (b bench) coldRows(table io.Writer, written workload.Transcripts, count int) error {
	jq, _ := exec.LookPath("jq")
	var baseline, ours []sample
	// Interleaved, so that a busy moment on the machine weighs on both.
	for range count {
		if jq != "" {
			result, err := timeProcess(b.home, nil, jq, append([]string{"-c", ".type"}, written.Paths...)...)
			if err != nil {
				return err
			}
			baseline = append(baseline, result)
		}
		results, err := b.coldIndex(written)
		if err != nil {
			return err
		}
		ours = append(ours, results...)
	}

	extent := fmt.Sprintf("%d MB in %d sessions", written.Bytes/safefile.MB, len(written.Paths))
	took := fmt.Sprintf("%.0f ms", median(ours, 0))
	floor := "no jq on PATH"
	if jq != "" {
		took += fmt.Sprintf(", %.2fx", median(ours, 0)/median(baseline, 0))
		floor = fmt.Sprintf("%.0f ms, jq -c .type", median(baseline, 0))
	}
	fmt.Fprintf(table, "cold index, %s\t%s\t%s\t0.6x\n", extent, took, floor)

	peak := "not measured without /proc"
	if peakMB := highestPeak(ours); peakMB > 0 {
		peak = fmt.Sprintf("%.0f MB", peakMB)
	}
	fmt.Fprintf(table, "peak memory, %s\t%s\t-\t100 MB\n", extent, peak)
	return nil
}

func (b bench) warmRows(table io.Writer) error {
	stats, statsErr := b.timeMull(runs, "of messages", "stats")
	start, startErr := b.timeMull(runs, "mull", "--version")
	update, updateErr := b.timeMull(runs, "up to date", "history", "index")
	search, searchErr := b.timeMull(runs, "webhook", "search", "webhook", "retry", "timeout")
	replay, replayErr := b.timeMull(3, "would have held", "lesson", "trigger", "--dry-run", "--stop", "--unless-ran", "go test")
	if err := errors.Join(statsErr, startErr, updateErr, searchErr, replayErr); err != nil {
		return err
	}
	row := func(what string, samples []sample, target string) {
		fmt.Fprintf(table, "%s\t%.0f ms\t%.0f ms, mull --version\t%s\n",
			what, median(samples, 0), median(start, 0), target)
	}
	row("history index with nothing new", update, "reads no transcript")
	row("search for three common words", search, "50 ms")
	row("stats", stats, "200 ms")
	row("a trigger's replay", replay, "3000 ms")
	return nil
}
