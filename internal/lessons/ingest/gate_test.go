package ingest

import (
	"fmt"
	"testing"
	"time"

	. "mull/internal/dev/testkit"
	"mull/internal/history"
	"mull/internal/lessons"
)

func TestTheGate(t *testing.T) {
	t.Parallel()
	reusable := Claims{Reuse: []string{"general", "recurs"}}
	costly := Claims{Reuse: reusable.Reuse, Cost: []string{"time"}}
	cheap := history.Task{Started: start, Ended: start.Add(20 * time.Minute), Files: make([]string, 4), Calls: 7, Questions: 1}
	for name, c := range map[string]struct {
		claims Claims
		tasks  []history.Task
		status lessons.Status
		reason string
	}{
		"one reuse check":       {Claims{Reuse: []string{"general"}}, []history.Task{{Calls: 99}}, "", "meets 1 of the 4"},
		"just under each limit": {reusable, []history.Task{cheap}, lessons.Temporary, "not costly"},
		"long":                  {reusable, []history.Task{{Started: start, Ended: start.Add(21 * time.Minute)}}, lessons.Active, "21 minutes"},
		"many files":            {reusable, []history.Task{{Files: make([]string, 5)}}, lessons.Active, "5 files"},
		"many calls":            {reusable, []history.Task{cheap, {Calls: 8}}, lessons.Active, "8 tool calls"},
		"research":              {reusable, []history.Task{{Research: 1}}, lessons.Active, "outside research"},
		"questions":             {reusable, []history.Task{{Questions: 2}}, lessons.Active, "2 rounds"},
		"a claim and no task":   {costly, nil, lessons.Active, "writer's word: time"},
		"a claim against facts": {costly, []history.Task{cheap}, lessons.Temporary, "not costly"},
		"no claim and no task":  {reusable, nil, lessons.Temporary, "not costly"},
	} {
		verdict := judge(c.claims, c.tasks)
		Equal(t, name, verdict.Status, c.status)
		Contains(t, verdict.Reason, c.reason)
	}
}

func TestClaimsAreReadInOtherWords(t *testing.T) {
	t.Parallel()
	for want, claims := range map[string]Claims{
		"{[general recurs] []} <nil>":            {Reuse: []string{"Generalizable", "likely to repeat", "general"}},
		"{[costly] [time calls]} <nil>":          {Reuse: []string{"hurts to forget"}, Cost: []string{"20 minutes", "tool calls"}},
		"{[] []} <nil>":                          {Reuse: []string{"none", ""}},
		`{[recurs] []} "nice" is no reuse check`: {Reuse: []string{"nice", "recurs"}},
	} {
		got, err := claims.Normalised()
		Contains(t, fmt.Sprint(got, " ", err), want)
	}
}

func TestALineBelongsToTheTaskThatItIsIn(t *testing.T) {
	t.Parallel()
	tasks := []history.Task{{Line: 3}, {Line: 10}}
	for line, want := range map[int]string{0: "[3 10]", 1: "[3]", 9: "[3]", 10: "[10]", 99: "[10]"} {
		var lines []int
		for _, task := range tasksAt(tasks, line) {
			lines = append(lines, task.Line)
		}
		Equal(t, fmt.Sprint("line ", line), fmt.Sprint(lines), want)
	}
}
