package main

import (
	"errors"
	"fmt"
	"os"
	"os/exec"
	"path/filepath"
	"syscall"
	"text/tabwriter"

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
	fmt.Printf("History of one project, exec to exit, medians of %d cold runs (one at ten times the size) and of %d others\n\n", coldRuns, runs)
	table := tabwriter.NewWriter(os.Stdout, 0, 0, 2, ' ', 0)
	fmt.Fprintln(table, "what\tmull\tbaseline\ttarget")
	usual, err := historyRows(b, historyMB, coldRuns)
	if fmt.Fprintln(table, usual); err != nil {
		return err
	}
	large, err := historyRows(b, 10*historyMB, 1)
	fmt.Fprintln(table, large)
	return errors.Join(err, table.Flush())
}

func historyRows(b bench, megabytes int64, coldCount int) (string, error) {
	var disk syscall.Statfs_t
	if err := syscall.Statfs(b.home, &disk); err != nil {
		return "", err
	}
	if free, needed := float64(disk.Bavail)*float64(disk.Bsize)/safefile.MB, 1.5*float64(megabytes); free < needed {
		return fmt.Sprintf("%d MB\tskipped\tneeds %.0f MB of disk, %.0f free\t", megabytes, needed, free), nil
	}
	written, err := b.writeHistory(megabytes)
	if err != nil {
		return "", err
	}
	cold, coldErr := coldRows(b, written, coldCount)
	warm, warmErr := warmRows(b)
	return cold + "\n" + warm, errors.Join(coldErr, warmErr)
}

// writeHistory gives home sessions of which it is itself the project.
func (b bench) writeHistory(megabytes int64) (workload.Transcripts, error) {
	return workload.Write(filepath.Join(b.home, ".claude"), project.RealPath(b.home), megabytes*safefile.MB)
}

func (b bench) coldIndex(written workload.Transcripts) ([]sample, error) {
	if err := errors.Join(os.RemoveAll(filepath.Join(b.home, ".local")), os.RemoveAll(filepath.Join(b.home, ".claude/reflections"))); err != nil {
		return nil, err
	}
	return b.timeMull(1, fmt.Sprintf("Indexed %d sessions", len(written.Paths)), "history", "index")
}

func coldRows(b bench, written workload.Transcripts, count int) (string, error) {
	jq, _ := exec.LookPath("jq")
	var baseline, ours []sample
	peak := 0.0
	// Interleaved, so that a busy moment on the machine weighs on both.
	for range count {
		if jq != "" {
			result, err := timeProcess(b.home, nil, jq, append([]string{"-c", ".type"}, written.Paths...)...)
			if err != nil {
				return "", err
			}
			baseline = append(baseline, result)
		}
		result, err := b.coldIndex(written)
		if err != nil {
			return "", err
		}
		ours, peak = append(ours, result...), max(peak, result[0].peakMB)
	}
	took, floor := fmt.Sprintf("%.0f ms", median(ours, 0)), "no jq on PATH"
	if jq != "" {
		took += fmt.Sprintf(", %.2fx", median(ours, 0)/median(baseline, 0))
		floor = fmt.Sprintf("%.0f ms, jq -c .type", median(baseline, 0))
	}
	return fmt.Sprintf("cold index, %s\t%s\t%s\t0.6x\n%s", extent(written), took, floor, memoryRow(written, peak)), nil
}

func warmRows(b bench) (string, error) {
	stats, statsErr := b.timeMull(runs, "of messages", "stats")
	start, startErr := b.timeMull(runs, "mull", "--version")
	update, updateErr := b.timeMull(runs, "up to date", "history", "index")
	search, searchErr := b.timeMull(runs, "webhook", "search", "webhook", "retry", "timeout")
	if err := errors.Join(statsErr, startErr, updateErr, searchErr); err != nil {
		return "", err
	}
	floor := fmt.Sprintf("%.0f ms, mull --version", median(start, 0))
	return fmt.Sprintf("history index with nothing new\t%.0f ms\t%s\treads no transcript\nsearch for three common words\t%.0f ms\t%s\t50 ms\nstats\t%.0f ms\t%s\t200 ms",
		median(update, 0), floor, median(search, 0), floor, median(stats, 0), floor), nil
}

func memoryRow(written workload.Transcripts, peakMB float64) string {
	peak := "not measured without /proc"
	if peakMB > 0 {
		peak = fmt.Sprintf("%.0f MB", peakMB)
	}
	return fmt.Sprintf("peak memory, %s\t%s\t-\t100 MB", extent(written), peak)
}

func extent(written workload.Transcripts) string {
	return fmt.Sprintf("%d MB in %d sessions", written.Bytes/safefile.MB, len(written.Paths))
}
