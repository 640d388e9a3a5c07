package ingest

import (
	"cmp"
	"slices"
	"strings"

	"mull/internal/history"
	"mull/internal/history/shell"
	"mull/internal/lessons"
	"mull/internal/text"
)

// recentWork returns the unfinished work that is recent enough for a lesson, newest first.
// It counts back from the project's last activity, so that old loose ends do not become lessons.
func recentWork(ix *history.Index, scope history.Scope, format lessons.Format) []history.Signal {
	const daysIfUnlimited = 90
	section, _ := format.For(lessons.OpenWork)
	since := ix.LastActive(scope).AddDate(0, 0, -cmp.Or(section.RecencyDays, daysIfUnlimited))
	return ix.SignalsSince(scope, since, history.Unfinished)
}

func workKey(session string) string { return lessons.KeyOf(lessons.WorkKey, session) }

// workFinder makes findings of unfinished work. It reads a session's tasks only once.
type workFinder struct {
	ix    *history.Index
	scope history.Scope
	tasks map[string][]history.Task
}

func newWorkFinder(ix *history.Index, scope history.Scope) workFinder {
	return workFinder{ix: ix, scope: scope, tasks: map[string][]history.Task{}}
}

func (w workFinder) tasksOf(session string) []history.Task {
	tasks, known := w.tasks[session]
	if !known {
		tasks = w.ix.TasksOf(session)
		w.tasks[session] = tasks
	}
	return tasks
}

// findings takes the work newest first. Work that a later session has finished gives a resolved finding.
func (w workFinder) findings(works []history.Signal) (findings []finding) {
	if len(works) == 0 {
		return nil
	}
	sessions := w.ix.Sessions(w.scope, works[len(works)-1].Time)
	for _, work := range works {
		at := slices.IndexFunc(sessions, func(s history.Session) bool { return s.ID == work.Session })
		if at < 0 || w.isStepOfPipeline(work) {
			continue
		}
		f := openWork(work, sessions[at])
		if w.anyFinishes(sessions[:at], work, sessions[at].Branch) {
			f.page.Status = lessons.Resolved
		}
		findings = append(findings, f)
	}
	return findings
}

// isStepOfPipeline reports whether a script asked for the work. Such a step may well end on failing tests by design.
func (w workFinder) isStepOfPipeline(work history.Signal) bool {
	return slices.ContainsFunc(w.tasksOf(work.Session), func(task history.Task) bool {
		return task.Line == work.Line && task.IsFromTemplate()
	})
}

// anyFinishes reports whether a session on the work's branch has taken it up, and did not end failing.
func (w workFinder) anyFinishes(sessions []history.Session, work history.Signal, branch string) bool {
	// The oldest come first, since work is mostly finished soon after it was left.
	for _, session := range slices.Backward(sessions) {
		if session.Branch != branch {
			continue
		}
		for _, task := range w.tasksOf(session.ID) {
			if finishes(task, work) {
				return true
			}
		}
	}
	return false
}

// finishes asks for no proof, since what was said of the work is out of date once its files have changed.
func finishes(task history.Task, work history.Signal) bool {
	return task.Outcome != history.Failed && takesUp(task, work)
}

// takesUp reports whether a task edited any of the work's files after the work was left.
func takesUp(task history.Task, work history.Signal) bool {
	if !task.Ended.After(work.Time) {
		return false
	}
	return slices.ContainsFunc(task.Files, func(file string) bool { return slices.Contains(work.Files, file) })
}

// mayHaveTurned reports whether changes in other sessions may have finished the work, or undone its finish.
func (w workFinder) mayHaveTurned(work history.Signal, wasFinished bool, changed []string) bool {
	var involved []history.Session
	for _, id := range changed {
		tasks := w.tasksOf(id)
		if len(tasks) == 0 && wasFinished {
			// The session that finished it may have left the index.
			return true
		}
		if !slices.ContainsFunc(tasks, func(task history.Task) bool { return takesUp(task, work) }) {
			continue
		}
		if session, err := w.ix.Session(id); err == nil {
			involved = append(involved, session)
		}
	}
	if len(involved) == 0 {
		return false
	}
	own, _ := w.ix.Session(work.Session)
	return w.anyFinishes(involved, work, own.Branch) != wasFinished
}

func openWork(work history.Signal, session history.Session) finding {
	state := strings.TrimSuffix(text.Clip(text.Line(work.Text), 2*quoteLength), ".")
	if work.Command != "" {
		state = "The session ended with " + codeSpan(shell.Parse(work.Command).ChecksAsTyped()) + " failing"
	}
	if len(work.Files) > 0 && !strings.Contains(state, work.Files[0]) {
		state += ", after edits to " + text.Some(work.Files, 3)
	}
	request := ""
	if headline := history.Headline(work.Request); headline != session.Title {
		request = "Last request: " + clipped(headline)
	}
	title := "Unfinished: " + clipped(session.Title)
	f := newFinding(lessons.OpenWork, workKey(work.Session), work.Time, title, state+".", request)
	f.work = work
	f.page.Sources = []lessons.Source{cite(work)}
	f.page.Paths = first(work.Files, mostPaths)
	f.page.Branch = namedBranch(session.Branch)
	return f
}

// namedBranch returns "" for a detached HEAD, to which no lesson can belong.
func namedBranch(branch string) string {
	if branch == "HEAD" {
		return ""
	}
	return branch
}
