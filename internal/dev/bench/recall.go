package main

import (
	"bytes"
	"fmt"
	"io"
	"os"
	"path/filepath"
	"strings"
	"time"

	"mull/internal/dev/bench/workload"
	"mull/internal/files/jsondoc"
	"mull/internal/project"
)

const (
	usualTasks = 1600
	promptRuns = 201
)

// benchRecall times the hooks of a task on a project with a past.
func benchRecall(b bench) error {
	fmt.Printf("Recall's hooks, exec to exit, %d runs in ms\n\n", promptRuns)
	table := newTable()
	fmt.Fprintln(table, "event\thistory\tspoke\tmedian\tp95\ttarget")
	if err := usualRecallRows(b, table); err != nil {
		return err
	}
	if err := largeRecallRows(b, table); err != nil {
		return err
	}
	return table.Flush()
}

func usualRecallRows(b bench, table io.Writer) error {
	b.home = filepath.Join(b.home, "usual")
	p, err := b.newPast(usualTasks)
	if err != nil {
		return err
	}
	if err := p.timePrompts(table, "15, p95 30"); err != nil {
		return err
	}
	if err := p.timeCalls(table, "success", "go test ./..."); err != nil {
		return err
	}
	return p.timeCalls(table, "piped success", "go test ./... 2>&1 | tail -50")
}

func largeRecallRows(b bench, table io.Writer) error {
	b.home = filepath.Join(b.home, "large")
	b.corpus = ""
	p, err := b.newPast(10 * usualTasks)
	if err != nil {
		return err
	}
	if err := p.timePrompts(table, "30"); err != nil {
		return err
	}
	if err := writeLessons(p.home, p.root, briefedLessons); err != nil {
		return err
	}
	if err := p.index(); err != nil {
		return err
	}
	p.name += fmt.Sprintf(", %d lessons", briefedLessons)
	return p.timePrompts(table, "30")
}

// past is an indexed project in a home of its own.
type past struct {
	bench
	name, root string
	tasks      []*replayTask
}

// newPast takes the corpus or, with none, makes up so many tasks.
func (b bench) newPast(taskCount int) (past, error) {
	kind, err := b.provideSessions(taskCount)
	if err != nil {
		return past{}, err
	}
	tasks, err := readTasks(b.home)
	if err != nil {
		return past{}, err
	}
	if len(tasks) == 0 {
		return past{}, fmt.Errorf("no tasks were read; is %q a folder of sessions?", b.corpus)
	}
	roots := map[string]int{}
	for _, task := range tasks {
		roots[task.root]++
	}
	name := fmt.Sprintf("%d %s prompts", len(tasks), kind)
	p := past{bench: b, name: name, root: workload.ByCount(roots)[0], tasks: tasks}
	return p, p.index()
}

// provideSessions says whether they are real or generated.
func (b bench) provideSessions(taskCount int) (kind string, err error) {
	root := filepath.Join(b.home, "shop")
	if err := os.MkdirAll(root, 0o700); err != nil {
		return "", err
	}
	if b.corpus != "" {
		return "real", linkCorpus(b.home, b.corpus)
	}
	return "generated", workload.WriteTasks(claudeIn(b.home), project.RealPath(root), taskCount)
}

func (p past) index() error {
	const prompt = "bring the index and the caches up to date"
	_, err := timeProcess(p.home, nil, p.mull, "recall", "--project", p.root, prompt)
	return err
}

// timePrompts sends prompts from all over the history again, each in a session from half the history away.
func (p past) timePrompts(table io.Writer, target string) error {
	// A session is told nothing twice, so what an earlier row told it must be forgotten.
	if err := os.RemoveAll(stateIn(p.home).Sessions()); err != nil {
		return err
	}
	spoke, err := p.timeRow(table, "UserPromptSubmit", target, func(run int) jsondoc.Doc {
		at := run * len(p.tasks) / promptRuns
		faraway := p.tasks[(at+len(p.tasks)/2)%len(p.tasks)]
		return newPayload("UserPromptSubmit", faraway.session, p.root).Set("prompt", p.tasks[at].prompt)
	})
	if err == nil && spoke == 0 {
		return fmt.Errorf("the hook recalled nothing from %s, and would look quick", p.name)
	}
	return err
}

func (p past) timeCalls(table io.Writer, kind, command string) error {
	payload := newPayload("PostToolUse", "s", p.root).
		Set("tool_name", "Bash").
		Set("tool_input.command", command).
		Set("tool_response.stdout", strings.Repeat("ok  \tshop/internal/cart\t0.4s\n", 50))
	_, err := p.timeRow(table, "PostToolUse, "+kind, "at once", func(int) jsondoc.Doc { return payload })
	return err
}

// timeRow returns how many of the runs recalled something.
func (p past) timeRow(table io.Writer, name, target string, payload func(run int) jsondoc.Doc) (spoke int, err error) {
	var times []time.Duration
	for run := range promptRuns {
		took, reply, err := runHook(p.home, p.hookProgram(), payload(run))
		if err != nil {
			return 0, err
		}
		times = append(times, took)
		if bytes.Contains(reply, []byte("mull recalled")) {
			spoke++
		}
	}
	fmt.Fprintf(table, "%s\t%s\t%d%%\t%.1f\t%.1f\t%s\n",
		name, p.name, 100*spoke/promptRuns, percentile(times, 50), percentile(times, 95), target)
	return spoke, nil
}
