package main

import (
	"bytes"
	"encoding/json"
	"fmt"
	"os"
	"slices"

	"mull/internal/files/safefile"
)

// benchRepeats times the search for repeats in a long history, and scores it against labels.
func benchRepeats(b bench) error {
	const tasks = 17_000
	generated := bench{mull: b.mull, home: b.home + "/generated"}
	p, err := generated.newPast(tasks)
	if err != nil {
		return err
	}
	const runs = 5
	samples, err := p.timeMull(runs, `"sessions"`, "history", "repeats", "--project", p.root)
	if err != nil {
		return err
	}
	fmt.Printf("mull history repeats on %s, median of %d runs: %.0f ms; the target is 2000\n\n", p.name, runs, median(samples, 0))

	if !safefile.Exists(b.ownLabels()) {
		fmt.Println("Repeats are not scored: give a CORPUS in which each project has a labels.json.")
		return nil
	}
	return scoreProjects(b, "listed\tright in 3\tright in 10\trecall", bench.scoreRepeats)
}

// labelledRepeat is a rule or a routine, with the uuids of the messages that say it.
type labelledRepeat struct {
	Sessions int
	Messages []string
}

func (l labelledRepeat) isFrequent() bool { return l.Sessions >= 3 }

type repeatLabels struct {
	// Messages has the uuids of all that were labelled, by their label.
	Messages map[string][]string
	Repeats  []labelledRepeat
}

type listedRepeat struct{ Messages []message }

func (b bench) scoreRepeats() (repeatTally, error) {
	var labels repeatLabels
	data, err := os.ReadFile(b.ownLabels())
	if err == nil {
		err = json.Unmarshal(data, &labels)
	}
	if err != nil {
		return repeatTally{}, fmt.Errorf("cannot read the labels: %w", err)
	}
	if err := linkCorpus(b.home, b.corpus); err != nil {
		return repeatTally{}, err
	}
	var out bytes.Buffer
	if _, err := timeProcess(b.home, &out, b.mull, "history", "repeats", "--all", "--json"); err != nil {
		return repeatTally{}, err
	}
	var listed []listedRepeat
	err = json.Unmarshal(out.Bytes(), &listed)
	return tallyRepeats(labels, listed), err
}

type repeatTally struct{ listed3, right3, listed10, right10, frequent, found int }

// tallyRepeats takes a repeat as right if half of its labelled messages say one thing, which no earlier repeat has claimed.
func tallyRepeats(labels repeatLabels, listed []listedRepeat) (t repeatTally) {
	for _, l := range labels.Repeats {
		if l.isFrequent() {
			t.frequent++
		}
	}
	unclaimed := slices.Clone(labels.Repeats)
	for rank, r := range listed[:min(len(listed), 10)] {
		at := bestMatch(labels.labelledOf(r), unclaimed)
		t.listed10++
		if rank < 3 {
			t.listed3++
		}
		if at < 0 {
			continue
		}
		t.right10++
		if rank < 3 {
			t.right3++
		}
		if unclaimed[at].isFrequent() {
			t.found++
		}
		unclaimed = slices.Delete(unclaimed, at, at+1)
	}
	return t
}

func (l repeatLabels) labelledOf(r listedRepeat) map[string]bool {
	said := map[string]bool{}
	for _, uuids := range l.Messages {
		for _, m := range r.Messages {
			if slices.Contains(uuids, m.UUID) {
				said[m.UUID] = true
			}
		}
	}
	return said
}

// bestMatch returns the place of the label that has most of the messages, or -1 if none has half.
func bestMatch(said map[string]bool, labels []labelledRepeat) int {
	best := -1
	most := 0
	for i, l := range labels {
		shared := len(slices.DeleteFunc(slices.Clone(l.Messages), func(uuid string) bool { return !said[uuid] }))
		if shared > most && 2*shared >= len(said) {
			best = i
			most = shared
		}
	}
	return best
}

func (t repeatTally) plus(other repeatTally) repeatTally {
	t.listed3 += other.listed3
	t.right3 += other.right3
	t.listed10 += other.listed10
	t.right10 += other.right10
	t.frequent += other.frequent
	t.found += other.found
	return t
}

func (t repeatTally) cells() string {
	return fmt.Sprintf("%d\t%.2f\t%.2f\t%.2f",
		t.listed10, share(t.right3, t.listed3), share(t.right10, t.listed10), share(t.found, t.frequent))
}
