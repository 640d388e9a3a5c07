package main

import (
	"fmt"
	"os"
	"os/exec"
	"path/filepath"
	"runtime"
	"slices"
	"text/tabwriter"
)

const runs = 21

type scenario struct {
	name         string
	seeds, every int // the project owns the oldest one in every
	limit        float64
}

var scenarios = []scenario{
	{"100", 100, 1, 2.5},
	{"1,000", 1000, 1, 2.5},
	{"10,000", 10_000, 1, 3},
	{"10,000, 1% ours", 10_000, 100, 3},
}

// searches are typed in turn. Each waits for text that only its own result draws.
var searches = []step{
	{keys: "e", shows: " of "},                              // a letter that nearly every title has
	{before: "\x15", keys: "z", shows: "matches."},          // nothing matches, so every rationale is searched
	{before: "\x15tstrtyz", keys: "\x7f", shows: "Testing"}, // every title is a fuzzy match, scored afresh
}

// benchBrowser times the first frame, keys and memory beside bare fzf.
func benchBrowser(b bench) error {
	fzf, err := exec.LookPath("fzf")
	if err != nil {
		fmt.Println("There is no fzf on PATH, so the baseline is left out.")
	}
	fmt.Printf("Medians of %d runs in ms, 120x40, %s/%s, %d cores\n\n", runs, runtime.GOOS, runtime.GOARCH, runtime.NumCPU())
	table := tabwriter.NewWriter(os.Stdout, 0, 0, 2, ' ', 0)
	fmt.Fprintln(table, "seeds\tfzf\tfirst frame\tratio\ttarget\twith preview\tno cache\tslowest key\tpeak MB")
	for i, s := range scenarios {
		row, err := measureScenario(filepath.Join(b.home, fmt.Sprint(i)), b.mull, fzf, s)
		if err != nil {
			return fmt.Errorf("%s seeds: %w", s.name, err)
		}
		fmt.Fprintln(table, row)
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

	first, slowestKey, peak := median(ours, 0), 0.0, 0.0
	for i := range searches {
		slowestKey = max(slowestKey, median(ours, len(frame)+i))
	}
	for _, result := range ours {
		peak = max(peak, result.peakMB)
	}
	floor, ratio := "-", "-"
	if fzf != "" {
		floor, ratio = fmt.Sprintf("%.0f", median(baseline, 0)), fmt.Sprintf("%.1fx", first/median(baseline, 0))
	}
	return fmt.Sprintf("%s\t%s\t%.0f\t%s\t%.1fx\t%.0f\t%.0f\t%.0f\t%.0f",
		s.name, floor, first, ratio, s.limit, median(ours, 1), median([]sample{cold}, 0), slowestKey, peak), nil
}
