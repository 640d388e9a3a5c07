package lessons

import (
	"cmp"
	"fmt"
	"slices"

	"mull/internal/files/safefile"
	"mull/internal/text/hint"
)

// Promote makes a lesson active, on a person's word.
// A model's rewording of a lesson, or an agent's wording of a quote, then takes the other's place.
func (c *Change) Promote(id string) (Lesson, error) {
	replaces := ""
	promoted, err := c.Update(id, func(p *Page) {
		if p.Status == Temporary {
			p.AcceptedAt = c.moment()
		}
		p.Status = Active
		p.vouchFor(c.today)
		replaces, p.Replaces = p.Replaces, ""
	})
	if old, found := c.Linked(replaces); err == nil && replaces != "" && found && old.Open() && !old.Shared {
		promoted, err = c.Merge(promoted.ID, old.ID)
	}
	for _, link := range promoted.Related {
		quote, found := c.Linked(link)
		if err == nil && found && quote.Origin == ByQuote && promoted.Origin == ByAgent && promoted.IsRule() {
			promoted, err = c.Merge(promoted.ID, quote.ID)
		}
	}
	return promoted, err
}

func (l *Lesson) vouchFor(today Date) {
	if !l.Vouched() {
		l.Promoted = today
	}
}

// Close ends a lesson as resolved, superseded or abandoned.
func (c *Change) Close(id string, status Status) (Lesson, error) {
	return c.Update(id, func(p *Page) { p.Status = status })
}

// Merge gives one lesson the evidence of another, which stays as superseded.
func (c *Change) Merge(intoID, otherID string) (Lesson, error) {
	into, err := c.Get(intoID)
	if err != nil {
		return into, err
	}
	other, err := c.Get(otherID)
	if err != nil {
		return into, err
	}
	if into.ID == other.ID {
		return into, fmt.Errorf("%s cannot be merged with itself", into.ID)
	}
	if other.Shared && !into.Shared {
		err := fmt.Errorf("the team would lose %s to a private lesson", other.ID)
		return into, hint.Add(err, "share %s first, or merge them the other way round", into.ID)
	}
	into, err = c.Update(into.ID, func(p *Page) {
		p.Absorb(other)
		if p.TriggerFault == "" && !other.Shared {
			p.Trigger = cmp.Or(p.Trigger, other.Trigger)
		}
		links := union(p.Related, other.Related)
		p.Related = slices.DeleteFunc(links, func(link string) bool { return LinkTarget(link) == p.ID })
		if other.Status == Active {
			p.Status = Active
		}
		if other.Vouched() {
			p.vouchFor(c.today)
		}
	})
	if err != nil {
		return into, err
	}
	_, err = c.Update(other.ID, func(p *Page) {
		p.Status = Superseded
		p.Related = union(p.Related, []string{into.ID})
	})
	return into, err
}

// Share moves a private lesson, or a private change to a shared one, into the repository.
func (c *Change) Share(id string) (Lesson, error) {
	l, page, err := c.read(id)
	if err != nil {
		return l, err
	}
	if l.Everywhere {
		err := fmt.Errorf("%s holds in all of your projects, and so belongs in no repository", l.ID)
		return l, hint.Add(err, `"mull lesson add --share" gives the team a lesson of its own`)
	}
	if !safefile.Exists(c.store.Project.Root) {
		return l, fmt.Errorf("cannot share in %s, which is gone", c.store.Project.Root)
	}
	c.drop(l.ID)
	nameIsTaken := !l.Shared && safefile.Exists(c.sharedPath(l))
	if nameIsTaken {
		page.ID = l.Section + "/" + l.Slug() + "-" + randomEnd()
		page.Path = ""
	}
	ownsPrivateFile := nameIsTaken || !c.hasNamesake(l)
	if ownsPrivateFile {
		if err := c.backUpOvertaken(l); err != nil {
			return l, err
		}
	}
	page.Shared = true
	page.Revises = ""
	shared, err := c.saveAt(c.sharedPath(page.Lesson), page)
	if err != nil || !ownsPrivateFile {
		return shared, err
	}
	return shared, c.put(c.privatePath(l), nil)
}

// Rewrite replaces a lesson's file with what a person has made of the lesson that they were given.
// A text with no frontmatter keeps the lesson's.
func (c *Change) Rewrite(given Lesson, edited []byte) (Lesson, error) {
	l, err := c.Get(given.ID)
	if err != nil {
		return l, err
	}
	if l.Version != given.Version {
		return l, fmt.Errorf("%s changed while you were editing it", l.ID)
	}
	page, err := ParsePage(edited)
	if err != nil {
		return l, fmt.Errorf("the lesson was not saved: %w", err)
	}
	if page.front == "" {
		saved, err := c.store.Read(l)
		if err != nil {
			return l, err
		}
		saved.Body = page.Body
		page = saved
	}
	page.takePlaceOf(l)
	page.Revises = l.Revises
	page.markUpdated(c.today)
	return c.save(page)
}

// Delete is Remove with a copy kept among the backups.
func (c *Change) Delete(id string) (Lesson, error) {
	l, page, err := c.read(id)
	if err != nil {
		return l, err
	}
	if err := safefile.Backup(c.store.paths.Backups(), l.Path, []byte(page.Text())); err != nil {
		return l, err
	}
	return l, c.Remove(id)
}

// Remove deletes a lesson's files. Of a shared lesson, an unreviewed change removes only the private part.
func (c *Change) Remove(id string) error {
	l, err := c.Get(id)
	if err != nil {
		return err
	}
	c.drop(l.ID)
	if l.Shared && c.reviewed {
		if err := c.put(c.sharedPath(l), nil); err != nil {
			return err
		}
	}
	if c.hasNamesake(l) {
		return nil
	}
	return c.put(c.privatePath(l), nil)
}
