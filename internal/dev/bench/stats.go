package main

import (
	"errors"
	"fmt"
)

// benchStats times mull stats on the corpus, with the lessons that need no model to check for relapses.
func benchStats(b bench) error {
	if b.corpus == "" {
		fmt.Println("mull stats is timed on real sessions only with CORPUS.")
		return nil
	}
	if err := linkCorpus(b.home, b.corpus); err != nil {
		return err
	}
	if _, err := b.timeMull(1, "Indexed", "history", "index"); err != nil {
		return err
	}
	stats, statsErr := b.timeMull(runs, "of messages", "stats", "--all")
	start, startErr := b.timeMull(runs, "mull", "--version")
	if err := errors.Join(statsErr, startErr); err != nil {
		return err
	}
	fmt.Printf("mull stats --all on the corpus, median of %d runs: %.0f ms, ", runs, median(stats, 0))
	fmt.Printf("beside %.0f ms for mull --version; the target is 200\n", median(start, 0))
	return nil
}
