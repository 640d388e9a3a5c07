package main

import (
	"fmt"
	"os/exec"
	"path/filepath"
	"runtime"
	"slices"
	"strings"

	"github.com/charmbracelet/x/ansi"
)

const runs = 21

type scenario struct {
	name  string
	seeds int
	// The project owns the oldest of the seeds: one in every so many.
	every int
	// target is for the first frame, as a multiple of fzf's.
	target float64
}

var scenarios = []scenario{
	{name: "100", seeds: 100, every: 1, target: 2},
	{name: "1,000", seeds: 1000, every: 1, target: 2},
	{name: "10,000", seeds: 10_000, every: 1, target: 2.5},
	{name: "10,000, 1% ours", seeds: 10_000, every: 100, target: 2.5},
}

// searches are typed in turn. Each waits for text that only its own result draws.
var searches = []step{
	// Nearly every title has this letter.
	{keys: "e", shows: " of "},
	// Nothing matches, so every rationale is searched.
	{before: "\x15", keys: "z", shows: "matches."},
	// Every title is a fuzzy match, scored afresh.
	{before: "\x15tstrtyz", keys: "\x7f", shows: "Testing"},
}

// benchBrowser times the first frame, keys and memory beside bare fzf.
func benchBrowser(b bench) error {
	fzf, err := exec.LookPath("fzf")
	if err != nil {
		fmt.Println("There is no fzf on PATH, so the baseline is left out.")
	}
	fmt.Printf("Medians of %d runs in ms, 120x40, %s/%s, %d cores\n\n",
		runs, runtime.GOOS, runtime.GOARCH, runtime.NumCPU())
	table := newTable()
	fmt.Fprintln(table, "seeds\tfzf\tfirst frame\tratio\ttarget\twith preview\tno cache\tslowest key\tpeak MB")
	for i, s := range scenarios {
		row, err := measureScenario(filepath.Join(b.home, fmt.Sprint(i)), b.mull, fzf, s)
		if err != nil {
			return fmt.Errorf("%s seeds: %w", s.name, err)
		}
		fmt.Fprintln(table, row)
	}
	if err := table.Flush(); err != nil {
		return err
	}
	return benchPaste(filepath.Join(b.home, "paste"), b.mull)
}

// benchPaste times the seed form with a megabyte pasted into it, as many lines and as one.
func benchPaste(home, mull string) error {
	const megabyte, pasteRuns = 1 << 20, 7
	if _, err := writeStore(home, 100, 1); err != nil {
		return err
	}
	fmt.Println()
	table := newTable()
	fmt.Fprintln(table, "1 MB in the seed form\tthe paste\ta key after it\ttarget")
	for _, shape := range []struct{ name, unit string }{{"many lines", "a line of a log\n"}, {"one line", "one line"}} {
		paste := ansi.BracketedPasteStart + strings.Repeat(shape.unit, megabyte/len(shape.unit)) + ansi.BracketedPasteEnd
		steps := []step{
			{shows: firstTitle},
			{before: "\x14\t\t", keys: paste, shows: "saved whole"},
			{keys: "Z", shows: "Z"},
		}
		var samples []sample
		for range pasteRuns {
			result, err := measure(home, mull, "", steps)
			if err != nil {
				return fmt.Errorf("a paste of %s: %w", shape.name, err)
			}
			samples = append(samples, result)
		}
		fmt.Fprintf(table, "%s\t%.0f\t%.0f\t30\n", shape.name, median(samples, 1), median(samples, 2))
	}
	return table.Flush()
}

func measureScenario(home, mull, fzf string, s scenario) (string, error) {
	titles, err := writeStore(home, s.seeds, s.every)
	if err != nil {
		return "", err
	}
	frame := []step{{shows: firstTitle}, {shows: previewWord}}
	cold, err := measure(home, mull, "", frame)
	if err != nil {
		return "", err
	}
	var baseline, ours []sample
	// Interleaved, so that a busy moment on the machine weighs on both.
	for range runs {
		if fzf != "" {
			result, err := measure(home, fzf, titles, frame[:1])
			if err != nil {
				return "", err
			}
			baseline = append(baseline, result)
		}
		result, err := measure(home, mull, "", slices.Concat(frame, searches))
		if err != nil {
			return "", err
		}
		ours = append(ours, result)
	}

	first := median(ours, 0)
	var slowestKey float64
	for i := range searches {
		slowestKey = max(slowestKey, median(ours, len(frame)+i))
	}
	floor, ratio := "-", "-"
	if fzf != "" {
		floor = fmt.Sprintf("%.0f", median(baseline, 0))
		ratio = fmt.Sprintf("%.1fx", first/median(baseline, 0))
	}
	return fmt.Sprintf("%s\t%s\t%.0f\t%s\t%.1fx\t%.0f\t%.0f\t%.0f\t%.0f",
		s.name, floor, first, ratio, s.target,
		median(ours, 1), median([]sample{cold}, 0), slowestKey, highestPeak(ours)), nil
}
