package app

import (
	"cmp"
	"context"
	"errors"
	"slices"

	"mull/internal/app/triggers"
	"mull/internal/lessons"
	"mull/internal/lessons/ingest"
	"mull/internal/lessons/trigger"
)

// NewLesson is a lesson as its writer hands it in.
type NewLesson struct {
	Page lessons.Page
	// Claims are the writer's answers to the gate, and nil if it gave none.
	Claims *ingest.Claims
	// Share asks for it to go in the repository, and Separate keeps it apart from a near-duplicate.
	Share    bool
	Separate bool
}

// AddLesson saves a lesson, if it passes the gate. The gate reads the index, which should be up to date.
func (a *App) AddLesson(ctx context.Context, lesson NewLesson) (ingest.Capture, error) {
	submission := ingest.Submission{
		Page:     lesson.Page,
		Session:  a.Actor.Session,
		Share:    lesson.Share && a.mayShare(),
		Separate: lesson.Separate,
	}
	if a.Gated(lesson) {
		submission.Claims = cmp.Or(lesson.Claims, &ingest.Claims{})
	}
	submission.Page.Trigger = nil
	capture, err := a.Ingest().Submit(ctx, submission)
	if err == nil {
		err = a.giveTrigger(&capture, lesson.Page.Trigger)
	}
	return capture, err
}

// giveTrigger sets a new lesson's trigger apart from its text, since an agent's must wait, and the lesson may have been merged.
func (a *App) giveTrigger(capture *ingest.Capture, wanted *trigger.Trigger) error {
	if wanted == nil || capture.Lesson == nil {
		return nil
	}
	lesson, removeTrigger, err := a.SetTrigger(*capture.Lesson, wanted)
	capture.Lesson = &lesson
	if removeLesson := capture.Undo; removeTrigger != nil {
		capture.Undo = func() error { return errors.Join(removeTrigger(), removeLesson()) }
	}
	return err
}

// ReadLesson returns the lesson with this id, slug or path, with its text.
func (a *App) ReadLesson(id string) (lessons.Page, error) {
	lesson, err := a.Lessons.Scan().Get(id)
	if err != nil {
		return lessons.Page{}, err
	}
	return a.Lessons.Read(lesson)
}

// RewriteLesson replaces a lesson's whole page. An agent's change to a shared lesson stays private.
func (a *App) RewriteLesson(lesson lessons.Lesson, page []byte) (lessons.Lesson, lessons.Undo, error) {
	var saved lessons.Lesson
	if err := a.mayDecideOn(lesson); err != nil {
		return saved, nil, err
	}
	var proposed *trigger.Trigger
	if parsed, err := lessons.ParsePage(page); err == nil && a.Actor.IsAgent && parsed.Trigger != nil {
		proposed = parsed.Trigger
		parsed.Trigger = nil
		page = []byte(parsed.Text())
	}
	undo, err := a.writeAsActor(func(c *lessons.Change) (err error) {
		saved, err = c.Rewrite(lesson, page)
		return err
	})
	if err == nil && proposed != nil {
		err = a.proposeTrigger(saved, proposed)
	}
	return saved, undo, err
}

// LessonChange is something that can be done to one lesson.
type LessonChange struct {
	apply func(c *lessons.Change, id string) (lessons.Lesson, error)
	// endorses is set if the change puts the lesson's words before more readers.
	endorses bool
}

// These, with CloseLesson, are the changes that ChangeLessons makes.
var (
	PromoteLesson = LessonChange{apply: (*lessons.Change).Promote, endorses: true}
	ShareLesson   = LessonChange{apply: (*lessons.Change).Share, endorses: true}
	DeleteLesson  = LessonChange{apply: (*lessons.Change).Delete}
)

// CloseLesson returns the change that ends a lesson as resolved, superseded or abandoned.
func CloseLesson(status lessons.Status) LessonChange {
	closeAs := func(c *lessons.Change, id string) (lessons.Lesson, error) { return c.Close(id, status) }
	return LessonChange{apply: closeAs}
}

// ChangeLessons does the same to each lesson, or to none if one is not found. It returns those that it changed.
func (a *App) ChangeLessons(ids []string, change LessonChange) ([]lessons.Lesson, lessons.Undo, error) {
	var changed []lessons.Lesson
	undo, err := a.writeAsPerson(func(c *lessons.Change) error {
		found, err := distinctLessons(c.Listing, ids)
		if err != nil {
			return err
		}
		for _, lesson := range found {
			// To share what is in force changes nothing, and an agent may withdraw what still waits.
			changesForce := change.endorses != (lesson.Status == lessons.Active)
			if err := a.mayDecideOn(lesson); err != nil && changesForce {
				return err
			}
		}
		for _, lesson := range found {
			after, err := change.apply(c, lesson.ID)
			if err != nil {
				return err
			}
			changed = append(changed, after)
			if after.Shared && !lesson.Shared && after.Trigger != nil {
				// It was the user's own, and must not be weakened for coming from the repository now.
				_, err := a.decideOnTrigger(after, func(d *triggers.Decision) { d.Accepted = triggers.Accepting(after.Trigger).Accepted })
				a.Listener.Warn(err)
			}
		}
		return nil
	})
	return changed, undo, err
}

// FindLessons returns the lessons that ChangeLessons would change, each once.
func (a *App) FindLessons(ids []string) ([]lessons.Lesson, error) {
	return distinctLessons(a.Lessons.Scan(), ids)
}

func distinctLessons(listing lessons.Listing, ids []string) ([]lessons.Lesson, error) {
	var found []lessons.Lesson
	for _, id := range ids {
		lesson, err := listing.Get(id)
		if err != nil {
			return nil, err
		}
		if !slices.ContainsFunc(found, func(other lessons.Lesson) bool { return other.ID == lesson.ID }) {
			found = append(found, lesson)
		}
	}
	return found, nil
}

// MergeLessons gives a lesson the evidence of others, which it supersedes. On a failure nothing changes.
func (a *App) MergeLessons(id string, others []string) (lessons.Lesson, error) {
	var merged lessons.Lesson
	undo, err := a.writeAsPerson(func(c *lessons.Change) (err error) {
		merged, err = c.Get(id)
		if err != nil {
			return err
		}
		if err := a.mayDecideOn(merged); err != nil {
			return err
		}
		for _, other := range others {
			if absorbed, err := c.Get(other); err == nil && a.mayDecideOn(absorbed) != nil {
				return a.mayDecideOn(absorbed)
			}
			merged, err = c.Merge(merged.ID, other)
			if err != nil {
				return err
			}
		}
		return nil
	})
	if err != nil {
		return merged, errors.Join(err, undo())
	}
	return merged, nil
}

// ImportLessons puts the pages that another tool kept in the repository: all of them, or none.
func (a *App) ImportLessons(pages []lessons.Page) error {
	undo, err := a.writeAsPerson(func(change *lessons.Change) error {
		for _, page := range pages {
			if err := change.Import(page); err != nil {
				return err
			}
		}
		return nil
	})
	if err != nil {
		_ = undo() // The first failure is the one to report.
	}
	return err
}
