package recall

import (
	"context"
	"fmt"
	"slices"
	"strconv"

	"mull/internal/history"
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
func (s Recaller) Mute(ctx context.Context, id string, mute bool) (what string, err error) {
	key, what, found := s.lookUp(ctx, id)
	var ids []string
	err = s.Lessons.Decisions().Change(decisions.Muted, &ids, func() error {
		switch {
		case mute && !found:
			unknown := fmt.Errorf("no task, fix or lesson has the id %q", id)
			return hint.Add(unknown, `"mull task trace" shows the ids of what was recalled`)
		case !mute && !slices.Contains(ids, key):
			return fmt.Errorf("%q is not muted", id)
		}
		ids = slices.DeleteFunc(ids, func(other string) bool { return other == key })
		if mute {
			ids = append(ids, key)
		}
		return nil
	})
	return what, err
}

// mutedKey is a hash, since a lesson's id holds the words of its title, which may have to be forgotten.
func mutedKey(lesson lessons.Lesson) string { return project.Hash(lesson.ID) }

// lookUp returns an id as the muted list has it, with a few words on the task, fix or lesson that it names.
func (s Recaller) lookUp(ctx context.Context, id string) (key, what string, found bool) {
	if task, ok := s.taskWithID(ctx, id); ok {
		return id, "the task " + strconv.Quote(shortPrompt(task)), true
	}
	if s.hasFix(id) {
		return id, "the fix " + id, true
	}
	if lesson, err := s.Lessons.Scan().Get(id); err == nil {
		return mutedKey(lesson), "the lesson " + strconv.Quote(lesson.Title), true
	}
	return id, id, false
}

func (s Recaller) hasFix(id string) bool {
	recent, _ := s.recentFile().Load()
	fixes := s.fixShards(recent).all()
	for _, session := range recent.Sessions {
		fixes = append(fixes, session.Fixes...)
	}
	return slices.ContainsFunc(fixes, func(fix Fix) bool { return fix.ID == id })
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

// MoveMuted mutes whatever new rules have made of the muted tasks and fixes. It may be repeated.
func (s Recaller) MoveMuted(moves history.Moves) error {
	muted, err := s.Muted()
	if err != nil || slices.Equal(muted, afterMoves(muted, moves)) {
		return err
	}
	var latest []string
	return s.Lessons.Decisions().Change(decisions.Muted, &latest, func() error {
		latest = afterMoves(latest, moves)
		return nil
	})
}

func afterMoves(muted []string, moves history.Moves) []string {
	ids := slices.Clone(muted)
	add := func(id string) {
		if !slices.Contains(ids, id) {
			ids = append(ids, id)
		}
	}
	for _, move := range moves.Tasks {
		if !slices.Contains(muted, move.From) {
			continue
		}
		for _, id := range move.To {
			add(id)
		}
		if move.IsGone() {
			ids = slices.DeleteFunc(ids, func(id string) bool { return id == move.From })
		}
	}
	// A fix's old id stays, since the same fix in another session may still have it.
	for _, move := range moves.Fixes {
		before, _ := fixIn(move.From)
		after, isFix := fixIn(move.To)
		if isFix && slices.Contains(muted, before.ID) {
			add(after.ID)
		}
	}
	return ids
}
