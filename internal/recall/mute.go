package recall

import (
	"fmt"
	"slices"
	"strconv"
	"strings"

	"mull/internal/lessons"
	"mull/internal/project"
	"mull/internal/project/decisions"
	"mull/internal/text/hint"
)

// Muted returns the ids of the tasks, fixes and lessons that are never recalled in the project.
func (s Recaller) Muted() (ids []string, err error) {
	err = s.Lessons.Decisions().Read(decisions.Muted, &ids)
	return ids, err
}

// Mute stops a task, fix or lesson from being recalled, or lets it be again, and says which it is.
func (s Recaller) Mute(m *Memory, id string, mute bool) (what string, err error) {
	key, what, found := m.name(s, id)
	var ids []string
	err = s.Lessons.Decisions().Change(decisions.Muted, &ids, func() error {
		switch {
		case mute && !found:
			return hint.Add(fmt.Errorf("no task, fix or lesson has the id %q", id), `"mull task trace" shows the ids of what was recalled`)
		case !mute && !slices.Contains(ids, key):
			return fmt.Errorf("%q is not muted", id)
		}
		if ids = slices.DeleteFunc(ids, func(other string) bool { return other == key }); mute {
			ids = append(ids, key)
		}
		return nil
	})
	return what, err
}

// mutedLesson is a hash, since a lesson's id holds the words of its title, which may have to be forgotten.
func mutedLesson(l lessons.Lesson) string { return project.Hash(l.ID) }

// without drops the muted tasks from the best matches, so that they neither advise nor take another's place.
func (m *Memory) without(muted []string, matches []match) []match {
	if len(muted) == 0 {
		return matches
	}
	return slices.DeleteFunc(matches[:min(len(matches), considered+len(muted))], func(found match) bool { return slices.Contains(muted, m.taskID(found.task)) })
}

// name returns an id as it is kept, with a few words on what has it.
func (m *Memory) name(s Recaller, id string) (key, what string, found bool) {
	for i, past := range m.tasks {
		if past.detail != "" && m.taskID(i) == id {
			return id, "the task " + strconv.Quote(m.task(i).Prompt), true
		}
	}
	if strings.Contains(m.fixes, `{"id":`+strconv.Quote(id)) {
		return id, "the fix " + id, true
	}
	if l, err := s.Lessons.Scan().Get(id); err == nil {
		return mutedLesson(l), "the lesson " + strconv.Quote(l.Title), true
	}
	return id, id, false
}

// Unmute drops ids from the muted list. It writes nothing if none of them is there.
func (s Recaller) Unmute(ids []string) error {
	isDropped := func(id string) bool { return slices.Contains(ids, id) }
	muted, err := s.Muted()
	if err != nil || !slices.ContainsFunc(muted, isDropped) {
		return err
	}
	var latest []string
	return s.Lessons.Decisions().Change(decisions.Muted, &latest, func() error {
		latest = slices.DeleteFunc(latest, isDropped)
		return nil
	})
}
