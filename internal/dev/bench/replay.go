package main

import (
	"bytes"
	"cmp"
	"fmt"
	"runtime"
	"slices"
	"strings"
	"sync"
	"time"

	"github.com/tidwall/gjson"

	"mull/internal/dev/bench/workload"
)

// benchReplay scores the past tasks that mull recalls in real sessions.
func benchReplay(b bench) error {
	if b.corpus == "" {
		fmt.Println("What is recalled is not scored: give CORPUS, a folder of sessions.")
		return nil
	}
	fmt.Print("Past tasks, replayed; the pooled targets are coverage 0.05 and precision 0.45\n\n")
	const columns = "tasks\twith edits\tanswered\tright\tcoverage\tprecision\tas listed\tspoke without edits"
	return scoreProjects(b, columns, bench.scoreReplay)
}

func (b bench) scoreReplay() (replayTally, error) {
	p, err := b.newPast(0)
	if err != nil {
		return replayTally{}, err
	}
	answers, err := p.replay()
	return tallyReplay(p.tasks, answers), err
}

// replay asks mull about each task as of its start, and returns the best past task of each answer.
func (p past) replay() ([]gjson.Result, error) {
	answers := make([]gjson.Result, len(p.tasks))
	failures := make([]error, len(p.tasks))
	workers := runtime.NumCPU()
	var group sync.WaitGroup
	for first := range workers {
		group.Go(func() {
			for i := first; i < len(p.tasks); i += workers {
				answers[i], failures[i] = p.recallFor(p.tasks[i])
			}
		})
	}
	group.Wait()
	return answers, cmp.Or(failures...)
}

func (p past) recallFor(task *replayTask) (gjson.Result, error) {
	const longestArgument = 100_000
	prompt := strings.ReplaceAll(task.prompt, "\x00", "")
	prompt = prompt[:min(len(prompt), longestArgument)]
	var out bytes.Buffer
	_, err := timeProcess(p.home, &out, p.mull, "recall", "--project", p.root, "--json",
		"--session", task.session, "--as-of", task.start.Format(time.RFC3339Nano), "--", prompt)
	return gjson.GetBytes(out.Bytes(), "tasks.0"), err
}

// mostEdited returns the files that so many tasks edit that sharing one says nothing.
func mostEdited(tasks []*replayTask) []string {
	const count = 3
	edits := map[string]int{}
	for _, task := range tasks {
		for _, file := range task.files {
			edits[file]++
		}
	}
	return workload.ByCount(edits)[:min(count, len(edits))]
}

type replayTally struct {
	// answered, right and rightAsListed are among the tasks with edits. The last goes by the files that mull lists.
	withEdits, answered, right, rightAsListed int
	// wasted counts the answers to tasks without edits.
	withoutEdits, wasted int
}

// tallyReplay counts an answer right if it shares an edited file with the task, other than the most edited.
func tallyReplay(tasks []*replayTask, answers []gjson.Result) replayTally {
	filesOf := map[string][]string{}
	for _, task := range tasks {
		filesOf[task.uuid] = task.files
	}
	ignored := mostEdited(tasks)
	var t replayTally
	for i, task := range tasks {
		answer := answers[i]
		if len(task.files) == 0 {
			t.withoutEdits++
			if answer.Exists() {
				t.wasted++
			}
			continue
		}
		t.withEdits++
		if !answer.Exists() {
			continue
		}
		t.answered++
		isShared := func(file string) bool {
			return slices.Contains(task.files, file) && !slices.Contains(ignored, file)
		}
		if slices.ContainsFunc(filesOf[answer.Get("uuid").Str], isShared) {
			t.right++
		}
		listed := answer.Get("files").Array()
		if slices.ContainsFunc(listed, func(file gjson.Result) bool { return isShared(file.Str) }) {
			t.rightAsListed++
		}
	}
	return t
}

func (t replayTally) plus(other replayTally) replayTally {
	t.withEdits += other.withEdits
	t.answered += other.answered
	t.right += other.right
	t.rightAsListed += other.rightAsListed
	t.withoutEdits += other.withoutEdits
	t.wasted += other.wasted
	return t
}

func (t replayTally) cells() string {
	return fmt.Sprintf("%d\t%d\t%d\t%d\t%.3f\t%.3f\t%.3f\t%.3f",
		t.withEdits+t.withoutEdits, t.withEdits, t.answered, t.right,
		share(t.answered, t.withEdits), share(t.right, t.answered),
		share(t.rightAsListed, t.answered), share(t.wasted, t.withoutEdits))
}
