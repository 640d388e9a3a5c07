package triggers

import (
	"errors"
	"time"

	"mull/internal/files/jsondoc"
	"mull/internal/lessons"
	"mull/internal/lessons/trigger"
	"mull/internal/project"
	"mull/internal/project/state"
)

// Outcome is something that is logged of a trigger.
type Outcome string

const (
	// Fired means that it held the agent.
	Fired Outcome = "fired"
	// Ignored means that the agent then went ahead all the same, or tried to.
	Ignored Outcome = "ignored"
)

// Entry is a line of the log. Project and Lesson are hashes.
type Entry struct {
	Time    time.Time `json:"time"`
	Project string    `json:"project"`
	Session string    `json:"session"`
	Lesson  string    `json:"lesson"`
	Outcome Outcome   `json:"outcome"`
}

func logIn(paths state.Folder) jsondoc.MonthlyLog[Entry] {
	return jsondoc.MonthlyLog[Entry](paths.TriggersLog())
}

func (k Keeper) entryOf(l lessons.Lesson, session string, outcome Outcome) Entry {
	return Entry{
		Time: k.Clock.Now().UTC(), Project: project.Hash(k.Project.Identity), Session: session,
		Lesson: project.Hash(l.ID), Outcome: outcome,
	}
}

func (k Keeper) log(entries []Entry) (err error) {
	for _, entry := range entries {
		err = errors.Join(err, logIn(k.Paths).Append(entry.Time, entry))
	}
	return err
}

// Record is what one trigger has done.
type Record struct {
	Project string          `json:"project"`
	Lesson  string          `json:"lesson"`
	Title   string          `json:"title"`
	Trigger trigger.Trigger `json:"trigger"`
	Fired   int             `json:"fired"`
	// Complied counts the firings after which the agent did not go ahead against the rule.
	Complied int `json:"complied"`
}

// Records returns one for each lesson that has a trigger, counting from since.
func (k Keeper) Records(since time.Time) (records []Record) {
	triggered := k.Lessons.Triggered()
	if len(triggered) == 0 {
		return nil
	}
	own := project.Hash(k.Project.Identity)
	counts := map[Entry]int{}
	for _, e := range logIn(k.Paths).Read(since, func(e Entry) bool { return e.Project == own && !e.Time.Before(since) }) {
		counts[Entry{Lesson: e.Lesson, Outcome: e.Outcome}]++
	}
	for _, l := range triggered {
		fired := counts[Entry{Lesson: project.Hash(l.ID), Outcome: Fired}]
		ignored := counts[Entry{Lesson: project.Hash(l.ID), Outcome: Ignored}]
		records = append(records, Record{
			Project: k.Project.Identity, Lesson: l.ID, Title: l.Title, Trigger: *l.Trigger, Fired: fired, Complied: max(0, fired-ignored),
		})
	}
	return records
}

// Forget removes a session's entries. With no session it removes a project's, and with no project all.
func Forget(paths state.Folder, identity, session string) error {
	return logIn(paths).Remove(func(e Entry) bool {
		if session != "" {
			return e.Session == session
		}
		return identity == "" || e.Project == project.Hash(identity)
	})
}
