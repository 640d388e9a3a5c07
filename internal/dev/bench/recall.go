package main

import (
	"bytes"
	"errors"
	"fmt"
	"io"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"text/tabwriter"

	"mull/internal/dev/bench/workload"
	"mull/internal/files/jsondoc"
	"mull/internal/project"
)

const (
	usualTasks = 1600
	promptRuns = 201
)

// benchRecall times the hooks of a task on a project with a past and, given a corpus, scores what they recall.
func benchRecall(b bench) error {
	fmt.Printf("Recall's hooks, exec to exit, %d runs in ms\n\n", promptRuns)
	table := tabwriter.NewWriter(os.Stdout, 0, 0, 2, ' ', 0)
	fmt.Fprintln(table, "event\thistory\tspoke\tmedian\tp95\ttarget")
	usual, large := b, b
	usual.home, large.home, large.corpus = filepath.Join(b.home, "usual"), filepath.Join(b.home, "large"), ""
	small, err := usual.newPast(usualTasks)
	if err != nil {
		return err
	}
	big, err := large.newPast(10 * usualTasks)
	if err != nil {
		return err
	}
	if err := errors.Join(small.timePrompts(table, "15, p95 30"), small.timeCalls(table), big.timePrompts(table, "30")); err != nil {
		return err
	}
	if err := writeLessons(big.home, big.root, briefedLessons); err != nil {
		return err
	}
	big.name += fmt.Sprintf(", %d lessons", briefedLessons)
	if err := errors.Join(big.index(), big.timePrompts(table, "30"), table.Flush()); err != nil {
		return err
	}
	if b.corpus == "" {
		fmt.Println("\nWhat is recalled is not scored: give CORPUS, a folder of one project's sessions.")
		return nil
	}
	answers, err := small.replay(small.root, small.tasks)
	if err == nil {
		fmt.Printf("\n%s\n", scoreReplay(small.tasks, answers))
	}
	return err
}

// past is an indexed project in a home of its own.
type past struct {
	bench
	name, root string
	tasks      []*replayTask
}

// newPast takes the corpus or, with none, makes up so many tasks.
func (b bench) newPast(tasks int) (p past, err error) {
	p = past{bench: b, name: "real"}
	if err = os.MkdirAll(filepath.Join(b.home, "shop"), 0o700); err == nil && b.corpus != "" {
		err = linkCorpus(b.home, b.corpus)
	} else if err == nil {
		p.name, err = "generated", workload.WriteTasks(filepath.Join(b.home, ".claude"), project.RealPath(filepath.Join(b.home, "shop")), tasks)
	}
	if err == nil {
		p.tasks, err = readTasks(b.home)
	}
	if err != nil || len(p.tasks) == 0 {
		return p, errors.Join(err, fmt.Errorf("no tasks were read; is %q a folder of sessions?", b.corpus))
	}
	roots := map[string]int{}
	for _, task := range p.tasks {
		roots[task.root]++
	}
	p.name, p.root = fmt.Sprintf("%d %s prompts", len(p.tasks), p.name), commonest(roots, 1)[0]
	return p, p.index()
}

func (p past) index() error {
	_, err := timeProcess(p.home, nil, p.mull, "recall", "--project", p.root, "bring the index and the caches up to date")
	return err
}

// timePrompts sends prompts from all over the history again, each in its own session.
func (p past) timePrompts(table io.Writer, target string) error {
	if err := os.RemoveAll(filepath.Join(p.home, ".local/state/mull/activity/sessions")); err != nil {
		return err
	}
	return p.timeRow(table, "UserPromptSubmit", target, true, func(run int) jsondoc.Doc {
		task := p.tasks[run*len(p.tasks)/promptRuns]
		return jsondoc.Empty.Set("session_id", task.session).Set("prompt", task.prompt)
	})
}

func (p past) timeCalls(table io.Writer) (err error) {
	for _, call := range [][2]string{{"PostToolUse, success", "go test ./..."}, {"PostToolUse, piped success", "go test ./... 2>&1 | tail -50"}} {
		err = errors.Join(err, p.timeRow(table, call[0], "at once", false, func(int) jsondoc.Doc {
			return jsondoc.Empty.Set("session_id", "s").Set("tool_name", "Bash").Set("tool_input.command", call[1]).
				Set("tool_response.stdout", strings.Repeat("ok  \tshop/internal/cart\t0.4s\n", 50))
		}))
	}
	return err
}

func (p past) timeRow(table io.Writer, row, target string, speaks bool, payload func(run int) jsondoc.Doc) error {
	event, _, _ := strings.Cut(row, ",")
	times, spoke := make([]float64, promptRuns), 0
	for run := range times {
		took, reply, err := runHook(p.home, p.mull+"-hook", payload(run).Set("hook_event_name", event).Set("cwd", p.root))
		if err != nil {
			return err
		}
		if times[run] = took.Seconds() * 1000; bytes.Contains(reply, []byte("mull recalled")) {
			spoke++
		}
	}
	if speaks && spoke == 0 {
		return fmt.Errorf("the hook recalled nothing from %s, and would look quick", p.name)
	}
	slices.Sort(times)
	_, err := fmt.Fprintf(table, "%s\t%s\t%d%%\t%.1f\t%.1f\t%s\n", row, p.name, 100*spoke/promptRuns, times[promptRuns/2], times[promptRuns*95/100], target)
	return err
}
