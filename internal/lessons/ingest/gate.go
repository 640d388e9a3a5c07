// Package ingest makes lessons: from what a writer submits, through the gate; from history alone; and with a model.
package ingest

import (
	"cmp"
	"fmt"
	"slices"
	"strings"
	"time"

	"mull/internal/history"
	"mull/internal/lessons"
	"mull/internal/text/hint"
)

// ReuseChecks are what a writer may say of a lesson. Two make it reusable.
var ReuseChecks = []string{"general", "recurs", "costly", "decisive"}

// CostChecks are the ways in which a lesson can have been costly to learn. One is enough.
var CostChecks = []string{"time", "files", "calls", "research", "clarification"}

// Claims are a writer's. Cost counts only if no cited session can be read.
type Claims struct{ Reuse, Cost []string }

// otherNames are the beginnings of other words that writers use for the checks.
var otherNames = []struct{ start, meant string }{
	{"generic", "general"}, {"generali", "general"}, {"recur", "recurs"}, {"repeat", "recurs"}, {"cost", "costly"}, {"forget", "costly"}, {"decisi", "decisive"},
	{"minute", "time"}, {"file", "files"}, {"call", "calls"}, {"tool", "calls"}, {"clarif", "clarification"}, {"question", "clarification"},
}

// Normalised returns the claims in the checks' own names, each once.
func (c Claims) Normalised() (Claims, error) {
	reuse, reuseErr := checksNamed("reuse", c.Reuse, ReuseChecks)
	cost, costErr := checksNamed("cost", c.Cost, CostChecks)
	return Claims{reuse, cost}, cmp.Or(reuseErr, costErr)
}

func checksNamed(kind string, written, known []string) (checks []string, err error) {
	for _, claim := range written {
		words := strings.Split(lessons.Slug(claim), "-")
		at := slices.IndexFunc(known, func(check string) bool {
			return slices.ContainsFunc(words, func(word string) bool { return names(word, check) })
		})
		if at < 0 && words[0] != "" && words[0] != "none" {
			err = hint.Add(fmt.Errorf("%q is no %s check", claim, kind), "use any of %s", strings.Join(known, ", "))
		} else if at >= 0 && !slices.Contains(checks, known[at]) {
			checks = append(checks, known[at])
		}
	}
	return checks, err
}

func names(word, check string) bool {
	for _, other := range otherNames {
		if other.meant == check && strings.HasPrefix(word, other.start) {
			return true
		}
	}
	return word == check
}

// Verdict is the gate's. Status is "" for a lesson that is skipped.
type Verdict struct {
	Status lessons.Status
	Reason string
}

// judge takes the tasks that the lesson cites, of which there are none if no session can be read.
func judge(claims Claims, tasks []history.Task) Verdict {
	const reusable = 2
	if len(claims.Reuse) < reusable {
		return Verdict{Reason: fmt.Sprintf("it meets %d of the 4 reuse checks, and needs %d", len(claims.Reuse), reusable)}
	}
	for _, task := range tasks {
		if cost := costOf(task); cost != "" {
			return Verdict{lessons.Active, "reusable, and it took " + cost}
		}
	}
	if len(tasks) == 0 && len(claims.Cost) > 0 {
		return Verdict{lessons.Active, "reusable, and costly by its writer's word: " + strings.Join(claims.Cost, ", ")}
	}
	return Verdict{lessons.Temporary, "reusable, but not costly to learn; it becomes active if it recurs in another session"}
}

// costOf names the first way in which a task was costly, or is "".
func costOf(task history.Task) string {
	const long, manyFiles, manyCalls, manyQuestions = 20 * time.Minute, 5, 8, 2
	switch length := task.Ended.Sub(task.Started); {
	case length > long:
		return fmt.Sprintf("%.0f minutes", length.Minutes())
	case len(task.Files) >= manyFiles:
		return fmt.Sprintf("edits to %d files", len(task.Files))
	case task.Calls >= manyCalls:
		return fmt.Sprintf("%d tool calls", task.Calls)
	case task.Research > 0:
		return "outside research"
	case task.Questions >= manyQuestions:
		return fmt.Sprintf("%d rounds of clarification", task.Questions)
	}
	return ""
}

// citedTasks returns the tasks behind the sources, and those with their ids spelled out. If they name none, it cites the current session.
// An agent in a session cannot have read one that is not on this machine, so such a citation is dropped: it would pass for a recurrence.
func citedTasks(ix *history.Index, given []lessons.Source, current string) (sources []lessons.Source, tasks []history.Task) {
	for _, source := range given {
		if source.Kind == lessons.Session {
			if session, err := ix.Session(source.Ref); err == nil {
				source.Ref, tasks = session.ID, append(tasks, tasksAt(tasksOf(ix.Story(session)), source.Line)...)
			} else if current != "" {
				continue
			}
		}
		sources = append(sources, source)
	}
	if session, err := ix.Session(current); len(tasks) == 0 && err == nil {
		// The last may only be the request to remember.
		const recent = 2
		tasks = tasksOf(ix.Story(session))
		if tasks = tasks[max(0, len(tasks)-recent):]; len(tasks) > 0 {
			costly := slices.IndexFunc(tasks, func(t history.Task) bool { return costOf(t) != "" })
			sources = append(sources, lessons.Source{Kind: lessons.Session, Ref: session.ID, Line: tasks[max(0, costly)].Line})
		}
	}
	return sources, tasks
}

// tasksOf takes a session whose request was a program's, as under claude -p, for one task.
func tasksOf(s history.Story) []history.Task {
	if len(s.Tasks) == 0 && s.Calls > 0 {
		return []history.Task{{Session: s.ID, Branch: s.Branch, Started: s.Started, Ended: s.Ended, Calls: s.Calls}}
	}
	return s.Tasks
}

// tasksAt returns the task that a line is in, or all for no line.
func tasksAt(tasks []history.Task, line int) []history.Task {
	if line == 0 {
		return tasks
	}
	for len(tasks) > 1 && tasks[1].Line <= line {
		tasks = tasks[1:]
	}
	return tasks[:min(len(tasks), 1)]
}
