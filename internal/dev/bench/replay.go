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

const replayReport = `Replay of %d tasks, %.0f with edits; ` +
	`the targets are coverage 0.20, precision 0.55 and at most 0.15 without edits
coverage %.3f, precision %.3f (%.3f by the files that mull lists), spoke on %.3f of the tasks without edits`

// scoreReplay counts an answer right if it shares an edited file with the task, other than the most edited.
func scoreReplay(tasks []*replayTask, answers []gjson.Result) string {
	filesOf := map[string][]string{}
	for _, task := range tasks {
		filesOf[task.uuid] = task.files
	}
	ignored := mostEdited(tasks)
	var withEdits, spoken, right, rightAsListed, withoutEdits, wasted float64
	for i, task := range tasks {
		answer := answers[i]
		if len(task.files) == 0 {
			withoutEdits++
			if answer.Exists() {
				wasted++
			}
			continue
		}
		withEdits++
		if !answer.Exists() {
			continue
		}
		spoken++
		isShared := func(file string) bool {
			return slices.Contains(task.files, file) && !slices.Contains(ignored, file)
		}
		if slices.ContainsFunc(filesOf[answer.Get("uuid").Str], isShared) {
			right++
		}
		listed := answer.Get("files").Array()
		if slices.ContainsFunc(listed, func(file gjson.Result) bool { return isShared(file.Str) }) {
			rightAsListed++
		}
	}
	return fmt.Sprintf(replayReport, len(tasks), withEdits,
		share(spoken, withEdits), share(right, spoken), share(rightAsListed, spoken), share(wasted, withoutEdits))
}
