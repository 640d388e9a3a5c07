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
	created, err := c.Create(page)
	if err != nil {
		return err
	}
	noteWritten(r.Lessons, created)
	r.report.note(lessons.Lesson{}, created)
	return nil
}

// update gives a lesson the page's evidence and, unless its words are a person's, the page's text.
func (r *modelRun) update(c *lessons.Change, existing lessons.Lesson, page lessons.Page) error {
	added, err := c.Reinforce(existing, page)
	if err != nil {
		return err
	}
	updated := added.Lesson
	if replaceable(r.Lessons, updated) {
		updated, err = c.Update(existing.ID, func(p *lessons.Page) { p.Body = page.Body })
		if err != nil {
			return err
		}
		noteWritten(r.Lessons, updated)
	}
	r.report.note(existing, updated)
	return nil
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
