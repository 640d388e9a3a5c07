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

// Claims are the checks that a writer says hold of a lesson. Cost counts only if no cited session can be read.
type Claims struct{ Reuse, Cost []string }

// checkPrefixes are the beginnings of other words that writers use for the checks.
var checkPrefixes = map[string][]string{
	"general":       {"generic", "generali"},
	"recurs":        {"recur", "repeat"},
	"costly":        {"cost", "forget"},
	"decisive":      {"decisi"},
	"time":          {"minute"},
	"files":         {"file"},
	"calls":         {"call", "tool"},
	"clarification": {"clarif", "question"},
}

// Normalised returns the claims in the checks' own names, each once. With an error, it returns those that it knows.
func (c Claims) Normalised() (Claims, error) {
	reuse, reuseErr := checksNamed("reuse", c.Reuse, ReuseChecks)
	cost, costErr := checksNamed("cost", c.Cost, CostChecks)
	return Claims{Reuse: reuse, Cost: cost}, cmp.Or(reuseErr, costErr)
}

func checksNamed(kind string, claims, known []string) (checks []string, err error) {
	for _, claim := range claims {
		words := strings.Split(lessons.Slug(claim), "-")
		at := slices.IndexFunc(known, func(check string) bool { return namesCheck(words, check) })
		if at < 0 {
			if words[0] != "" && words[0] != "none" {
				err = hint.Add(fmt.Errorf("%q is no %s check", claim, kind), "use any of %s", strings.Join(known, ", "))
			}
			continue
		}
		if !slices.Contains(checks, known[at]) {
			checks = append(checks, known[at])
		}
	}
	return checks, err
}

func namesCheck(words []string, check string) bool {
	for _, word := range words {
		for _, prefix := range checkPrefixes[check] {
			if strings.HasPrefix(word, prefix) {
				return true
			}
		}
	}
	return slices.Contains(words, check)
}

// Verdict says whether a lesson passed the gate, and why. Status is "" for a lesson that is skipped.
type Verdict struct {
	Status lessons.Status
	Reason string
}

func (v Verdict) passed() bool { return v.Status != "" }

// judge is the gate. It takes the tasks that the lesson cites, of which there are none if no session can be read.
func judge(claims Claims, tasks []history.Task) Verdict {
	const needed = 2
	if met := len(claims.Reuse); met < needed {
		return Verdict{Reason: fmt.Sprintf("it meets %d of the 4 reuse checks, and needs %d", met, needed)}
	}
	for _, task := range tasks {
		if cost := costOf(task); cost != "" {
			return Verdict{Status: lessons.Active, Reason: "reusable, and it took " + cost}
		}
	}
	if len(tasks) == 0 && len(claims.Cost) > 0 {
		costs := strings.Join(claims.Cost, ", ")
		return Verdict{Status: lessons.Active, Reason: "reusable, and costly by its writer's word: " + costs}
	}
	return Verdict{
		Status: lessons.Temporary,
		Reason: "reusable, but not costly to learn; it becomes active if it recurs in another session",
	}
}

// costOf names the first way in which a task was costly, or is "".
func costOf(task history.Task) string {
	const (
		long          = 20 * time.Minute
		manyFiles     = 5
		manyCalls     = 8
		manyQuestions = 2
	)
	length := task.Ended.Sub(task.Started)
	switch {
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

// citedTasks returns the sources with their sessions' ids spelled out, and the tasks behind them.
// If they name no task, it cites the current session.
func citedTasks(ix *history.Index, given []lessons.Source, current string) ([]lessons.Source, []history.Task) {
	var sources []lessons.Source
	var tasks []history.Task
	for _, source := range given {
		if source.Kind != lessons.Session {
			sources = append(sources, source)
			continue
		}
		session, err := ix.Session(source.Ref)
		if err != nil {
			// An agent in a session cannot have read one that is not on this machine.
			// Such a citation is dropped, since it would pass for a recurrence.
			if current == "" {
				sources = append(sources, source)
			}
			continue
		}
		source.Ref = session.ID
		sources = append(sources, source)
		tasks = append(tasks, tasksAt(tasksOf(ix.Story(session)), source.Line)...)
	}
	if len(tasks) > 0 {
		return sources, tasks
	}
	tasks = lastTasks(ix, current)
	if len(tasks) == 0 {
		return sources, nil
	}
	costly := slices.IndexFunc(tasks, func(t history.Task) bool { return costOf(t) != "" })
	cited := tasks[max(0, costly)]
	return append(sources, lessons.Source{Kind: lessons.Session, Ref: cited.Session, Line: cited.Line}), tasks
}

// lastTasks returns a session's last two tasks, since the very last may only be the request to remember.
func lastTasks(ix *history.Index, id string) []history.Task {
	session, err := ix.Session(id)
	if err != nil {
		return nil
	}
	tasks := tasksOf(ix.Story(session))
	return tasks[max(0, len(tasks)-2):]
}

// tasksOf returns a session's tasks. A session that a program started has no request, and counts as one task.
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
	return first(tasks, 1)
}
