package ingest

import (
	"context"
	"errors"
	"slices"

	"mull/internal/files/safefile"
	"mull/internal/history"
	"mull/internal/lessons"
)

// savePending turns the drafts that have been paid for into lessons.
func (r *modelRun) savePending(ctx context.Context) error {
	if len(r.Pending) == 0 {
		return nil
	}
	err := safefile.Locked(r.History.DerivedLock(), func() error {
		_, err := r.Lessons.Unreviewed(func(c *lessons.Change) error {
			for _, d := range r.Pending {
				if err := r.save(ctx, c, d); err != nil {
					return err
				}
			}
			return nil
		})
		return err
	})
	if err != nil {
		return err
	}
	r.Pending = nil
	return r.saveProgress()
}

// save refuses a draft that cannot be saved as it is, and returns an error only for what may work later.
func (r *modelRun) save(ctx context.Context, c *lessons.Change, d draft) error {
	page, fault := lessons.ParsePage([]byte(d.Text))
	if fault == nil {
		_, fault = c.Format.Section(d.Section)
	}
	if fault != nil {
		r.refuse(page.Title, fault)
	}
	usable := fault == nil && !r.citesForgotten(ctx, page)
	if !usable {
		return nil
	}
	page.Section = d.Section
	// An earlier version of mull may have left a draft that is active.
	page.Status = lessons.Temporary
	if d.Action == create {
		return r.create(c, page)
	}
	existing, exists := c.Linked(d.Lesson)
	switch {
	case !exists:
		return nil
	case d.Action == resolve:
		return r.resolve(c, existing, page)
	default:
		return r.update(c, existing, page)
	}
}

// create saves a new lesson, or gives its evidence to one that says the same.
func (r *modelRun) create(c *lessons.Change, page lessons.Page) error {
	if existing, exists := c.Duplicate(page.Lesson); exists {
		added, err := c.Reinforce(existing, page)
		if err != nil {
			return err
		}
		r.report.note(existing, added.Lesson)
		return nil
	}
	return r.createApart(c, page)
}

func (r *modelRun) createApart(c *lessons.Change, page lessons.Page) error {
	created, err := c.Create(page)
	if err != nil {
		return err
	}
	noteWritten(r.Lessons, created)
	r.report.note(lessons.Lesson{}, created)
	return nil
}

// update gives a lesson the page's evidence. Unless its words are a person's or the team's, the page's text
// then waits for review: in the lesson itself if that waits too, and otherwise beside it.
func (r *modelRun) update(c *lessons.Change, existing lessons.Lesson, page lessons.Page) error {
	added, err := c.Reinforce(existing, page)
	if err != nil {
		return err
	}
	updated := added.Lesson
	mayReword := !updated.Shared && hasMachinesText(r.Lessons, updated) && hashOfText(r.Lessons, updated) != hashOfBody(page.Body)
	if mayReword && updated.AwaitsReview() {
		updated, err = c.Update(existing.ID, func(p *lessons.Page) { p.Body = page.Body })
		if err != nil {
			return err
		}
		noteWritten(r.Lessons, updated)
	}
	r.report.note(existing, updated)
	if !mayReword || updated.AwaitsReview() {
		return nil
	}
	return r.offerInPlaceOf(c, updated, page)
}

// offerInPlaceOf keeps one rewording of a lesson waiting, however many the model writes.
func (r *modelRun) offerInPlaceOf(c *lessons.Change, existing lessons.Lesson, page lessons.Page) error {
	if waiting, exists := rewordingOf(c, existing); exists {
		return r.update(c, waiting, page)
	}
	page.Replaces = existing.ID
	page.Branch = existing.Branch
	page.Everywhere = existing.Everywhere
	return r.createApart(c, page)
}

func rewordingOf(c *lessons.Change, existing lessons.Lesson) (lessons.Lesson, bool) {
	waiting := c.Matching(func(l lessons.Lesson) bool { return l.Replaces == existing.ID && l.AwaitsReview() })
	if len(waiting) == 0 {
		return lessons.Lesson{}, false
	}
	return waiting[0], true
}

func (r *modelRun) resolve(c *lessons.Change, existing lessons.Lesson, page lessons.Page) error {
	section, _ := c.Format.Of(existing)
	if existing.Vouched() && !section.Plays(lessons.OpenWork) {
		r.refuse(existing.Title, errors.New("the model would resolve it, but only a person can close a person's rule"))
		return nil
	}
	resolved, err := c.Update(existing.ID, func(p *lessons.Page) {
		p.Absorb(page.Lesson)
		p.Status = lessons.Resolved
	})
	if err != nil {
		return err
	}
	r.report.note(existing, resolved)
	if waiting, exists := rewordingOf(c, existing); exists {
		return r.resolve(c, waiting, page)
	}
	return nil
}

// citesForgotten reports whether a cited session has left the index while the model was at work.
func (r *modelRun) citesForgotten(ctx context.Context, page lessons.Page) (gone bool) {
	_ = r.History.Read(ctx, func(ix *history.Index) error {
		gone = slices.ContainsFunc(page.Sessions(), func(id string) bool {
			_, err := ix.Session(id)
			return errors.Is(err, history.ErrNoSession)
		})
		return nil
	})
	return gone
}
