package app

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"strings"

	"mull/internal/lessons"
	"mull/internal/lessons/ingest"
	"mull/internal/lessons/trigger"
	"mull/internal/text"
	"mull/internal/text/hint"
	"mull/seeds"
)

// LessonDraft is a lesson as a form has it.
type LessonDraft struct {
	Rule, Why, Section string
	Everywhere         bool
	// Trigger has the flags of one that is offered with it, and Accepted is the one that the user has turned on.
	Trigger  string
	Accepted *trigger.Trigger
	// OtherProjects counts those in which the user repeats the rule too.
	OtherProjects int
	// from is the seed that it is made of, and page what that gives.
	from *seeds.Entry
	page lessons.Page
}

// Page returns the lesson that the draft makes.
func (d LessonDraft) Page() lessons.Page {
	page := d.page
	page.SetText(d.Rule, d.Why)
	page.Section = d.Section
	page.Everywhere = d.Everywhere
	page.Trigger = d.Accepted
	return page
}

// DraftLesson fills in a lesson from a seed. A plan's conclusion, if one is given, takes the place of the seed's own.
func (a *App) DraftLesson(entry *seeds.Entry, conclusion string) (LessonDraft, error) {
	seed, err := entry.Load()
	if err != nil {
		return LessonDraft{}, err
	}
	page := ingest.FromSeed(seed, conclusion)
	draft := LessonDraft{Rule: page.Title, Why: page.Prose(), from: entry, page: page}
	plan, _ := a.Seeds.ReadResult(seed.ID)
	draft.Trigger = cmp.Or(trigger.OfferedIn(plan), trigger.OfferedIn(seed.Rationale))
	if kept, found := a.lessonThatIsNotSticking(seed); found {
		draft.Rule = kept.Title
		draft.Why = ""
		draft.Section = kept.Section
	}
	if a.Suggest().IsRepeat(entry) {
		// The quotes stay behind the citations, since a rule is briefed in every session.
		draft.Why = conclusion
		draft.Section = lessons.ConventionsFolder
		draft.OtherProjects = a.Repeats().OtherProjects(draft.Rule)
	}
	return draft, nil
}

// lessonThatIsNotSticking returns the one that a suggested seed is about, so that a draft adds to it and makes no twin.
func (a *App) lessonThatIsNotSticking(seed seeds.Seed) (lessons.Lesson, bool) {
	named := a.Lessons.Scan().Matching(func(l lessons.Lesson) bool {
		return seed.Suggested && strings.HasPrefix(seed.Rationale, "The lesson "+text.Code(l.ID))
	})
	if len(named) == 0 {
		return lessons.Lesson{}, false
	}
	return named[0], true
}

// KeepLesson saves a draft. The seed of a repeat or of a trigger has then done its job, and is archived.
func (a *App) KeepLesson(ctx context.Context, draft LessonDraft) (ingest.Capture, error) {
	if strings.TrimSpace(draft.Rule) == "" {
		return ingest.Capture{}, errors.New("a lesson needs a rule")
	}
	capture, err := a.AddLesson(ctx, NewLesson{Page: draft.Page()})
	if err != nil || draft.from == nil || draft.from.Archived || draft.Accepted == nil && !a.Suggest().IsRepeat(draft.from) {
		return capture, err
	}
	_, unarchive, err := a.ChangeSeed(draft.from.ID, ArchiveSeed)
	if err != nil {
		a.Listener.Warn(err) // The rule is kept, and the next update withdraws its seed.
		return capture, nil
	}
	removeLesson := capture.Undo
	capture.Undo = func() error { return errors.Join(removeLesson(), unarchive()) }
	return capture, nil
}

// AddSaid keeps a sentence of the user's own as a rule, and has them told if an agent did.
// The lesson that comes with it may be empty. An agent's waits for review, and a person's takes the quote's place.
func (a *App) AddSaid(ctx context.Context, quote string, lesson NewLesson) (ingest.Capture, error) {
	fresh, err := a.Refresh(ctx, false)
	if err != nil {
		return ingest.Capture{}, err
	}
	said, err := fresh.Ingest().FindSaid(ctx, quote)
	if err != nil {
		return ingest.Capture{}, err
	}
	if !a.Actor.IsAgent && lesson.Page.Title != "" {
		lesson.Page.Section = lessons.ConventionsFolder
		lesson.Page.Sources = append(lesson.Page.Sources, lessons.Source{Kind: lessons.Session, Ref: said.Session, Line: said.Line})
		lesson.Claims = nil
		return a.AddLesson(ctx, lesson)
	}
	wanted := lesson.Page.Trigger
	lesson.Page.Trigger = nil
	if lesson.Share {
		a.Listener.Warn(errors.New(`a quote stays private until "mull lesson share" is run`))
	}
	capture, err := a.Ingest().KeepSaid(said, lesson.Page.Everywhere && !a.Actor.IsAgent, lesson.Page)
	if err == nil {
		err = a.giveTrigger(&capture, wanted)
	}
	if err != nil || !a.Actor.IsAgent || capture.Merged {
		return capture, err
	}
	a.Listener.Warn(a.announce(func(an *announced) { an.Untold = append(an.Untold, capture.Lesson.ID) }))
	return capture, nil
}

// mayDecideOn returns an error if an agent would put words in force that only the user can: a rule's, a trigger's or a model's.
func (a *App) mayDecideOn(lesson lessons.Lesson) error {
	if !a.Actor.IsAgent || !lesson.IsRule() && !lesson.AwaitsReview() && lesson.Trigger == nil {
		return nil
	}
	err := fmt.Errorf("only the user can accept, reword or remove %s", lesson.ID)
	return hint.Add(err, "they can do so in the Lessons tab, behind Ctrl+G")
}
