package lessons

import (
	"cmp"
	"crypto/rand"
	"errors"
	"fmt"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"time"

	"mull/internal/files/safefile"
	"mull/internal/text"
	"mull/internal/text/hint"
	"mull/internal/text/redact"
)

// Added says what became of a new lesson.
type Added struct {
	Lesson Lesson `json:"lesson"`
	// Merged is set if a near-duplicate took its evidence, and Promoted if that made it active.
	Merged   bool `json:"merged"`
	Promoted bool `json:"promoted"`
}

// Duplicate returns the lesson that says nearly the same as l. A closed one counts only if history made both from the same thing.
func (c *Change) Duplicate(l Lesson) (Lesson, bool) {
	wording := WordingOf(l)
	for _, other := range c.Lessons {
		if l.Key != "" && other.Key == l.Key {
			return other, true
		}
	}
	for _, other := range c.Lessons {
		if !other.Open() || other.Branch != l.Branch || other.Key != "" && l.Key != "" {
			continue
		}
		if _, ok := c.wordings[other.Version]; !ok {
			c.wordings[other.Version] = WordingOf(other)
		}
		if wording.Duplicates(c.wordings[other.Version]) {
			return other, true
		}
	}
	return Lesson{}, false
}

// Add saves a private lesson or, if there is a near-duplicate, adds its evidence to that.
func (c *Change) Add(p Page) (Added, error) {
	if existing, ok := c.Duplicate(p.Lesson); ok && p.Open() {
		return c.Reinforce(existing, p)
	}
	l, err := c.Create(p)
	return Added{Lesson: l}, err
}

// Reinforce adds a page's evidence to an existing lesson. A temporary one that has recurred in another session becomes active.
func (c *Change) Reinforce(existing Lesson, p Page) (Added, error) {
	// Whoever adds a lesson has not seen the shared one that it joins.
	defer func(reviewed bool) { c.reviewed = reviewed }(c.reviewed)
	c.reviewed = false
	l, err := c.Update(existing.ID, func(page *Page) {
		known := len(page.Sessions())
		p.LastSeen = cmp.Or(p.LastSeen, c.today)
		page.Absorb(p.Lesson)
		if recurred := known > 0 && len(page.Sessions()) > known; page.Status == Temporary && (recurred || p.Status == Active) {
			page.Status = Active
		}
		if p.Vouched() && !page.Vouched() {
			page.Promoted = c.today
		}
		if p.Vouched() {
			page.appendWhatIsNew(p)
		}
	})
	return Added{l, true, l.Status != existing.Status}, err
}

// appendWhatIsNew keeps a person's words from being lost in a merge.
func (p *Page) appendWhatIsNew(other Page) {
	isNew := func(words string) bool { terms := Terms(words); return shared(terms, Terms(p.Body)) < len(terms) }
	words := other.Prose()
	if isNew(other.Title) && !strings.Contains(words, other.Title) {
		words = strings.TrimSpace(other.Title + "\n\n" + words)
	}
	if isNew(words) || len(words) > summaryLength && !strings.Contains(p.Body, words) {
		p.Body = strings.TrimRight(p.Body, "\n") + "\n\n" + words + "\n"
	}
}

// Create saves a private lesson, whatever the others say.
func (c *Change) Create(p Page) (Lesson, error) {
	if p.readBody(); p.Title == "" {
		return Lesson{}, errors.New("a lesson needs a title")
	}
	section, err := c.Format.Section(p.Section)
	if err != nil {
		return Lesson{}, err
	}
	p.Section, p.Shared, p.Path = section.Folder, false, ""
	if p.Created == "" {
		p.WrittenAt = time.Now().UTC().Truncate(time.Second).Add(time.Second)
	}
	p.Created, p.Updated = cmp.Or(p.Created, c.today), cmp.Or(p.Updated, c.today)
	// The random end lets two branches add the same title and still merge.
	for taken := true; taken; _, taken = c.Linked(p.ID) {
		p.ID = fmt.Sprintf("%s/%s-%s", p.Section, titleSlug(p.Title), randomEnd())
	}
	return c.save(p)
}

func titleSlug(title string) string { return cmp.Or(Slug(redact.Text(title)), "lesson") }

const randomLength = 5

// randomEnd starts with a digit, so that it is no word.
func randomEnd() string {
	const digits = "23456789"
	random := strings.ToLower(rand.Text())
	return string(digits[int(random[0])%len(digits)]) + random[1:randomLength]
}

// Promote makes a lesson active, on a person's word.
func (c *Change) Promote(id string) (Lesson, error) {
	return c.Update(id, func(p *Page) {
		if p.Status = Active; !p.Vouched() {
			p.Promoted = c.today
		}
	})
}

// Close ends a lesson as resolved, superseded or abandoned.
func (c *Change) Close(id string, status Status) (Lesson, error) {
	return c.Update(id, func(p *Page) { p.Status = status })
}

// Merge gives one lesson the evidence of another, which stays as superseded.
func (c *Change) Merge(intoID, otherID string) (Lesson, error) {
	into, intoErr := c.Get(intoID)
	other, otherErr := c.Get(otherID)
	if err := cmp.Or(intoErr, otherErr); err != nil {
		return into, err
	} else if into.ID == other.ID {
		return into, fmt.Errorf("%s cannot be merged with itself", into.ID)
	} else if other.Shared && !into.Shared {
		return into, hint.Add(fmt.Errorf("the team would lose %s to a private lesson", other.ID), "share %s first, or merge them the other way round", into.ID)
	}
	into, err := c.Update(into.ID, func(p *Page) {
		p.Absorb(other)
		if p.Related = union(p.Related, other.Related); other.Status == Active {
			p.Status = Active
		}
		if other.Vouched() && !p.Vouched() {
			p.Promoted = c.today
		}
		p.Related = slices.DeleteFunc(p.Related, func(link string) bool { return LinkTarget(link) == p.ID })
	})
	if err == nil {
		_, err = c.Update(other.ID, func(p *Page) { p.Status, p.Related = Superseded, union(p.Related, []string{into.ID}) })
	}
	return into, err
}

// Share moves a private lesson, or a private change to a shared one, into the repository.
func (c *Change) Share(id string) (Lesson, error) {
	l, err := c.Get(id)
	if err != nil {
		return l, err
	}
	page, err := c.store.Read(l)
	if err != nil {
		return l, err
	}
	if !safefile.Exists(c.store.Project.Root) {
		return l, fmt.Errorf("cannot share in %s, which is gone", c.store.Project.Root)
	}
	private := c.store.pathIn(c.store.PrivateDir(), l)
	if c.drop(l.ID); !l.Shared && safefile.Exists(c.store.pathIn(c.store.SharedDir(), l)) {
		page.ID, page.Path = l.Section+"/"+l.Slug()+"-"+randomEnd(), ""
	} else if _, unrelated := c.Linked("private/" + l.ID); unrelated {
		private = ""
	}
	if private != "" {
		if err := c.keepOutdated(private, l); err != nil {
			return l, err
		}
	}
	page.Shared, page.Revises = true, ""
	reviewed := c.reviewed
	c.reviewed = true
	l, err = c.save(page)
	if c.reviewed = reviewed; err == nil && private != "" {
		err = c.put(private, nil)
	}
	return l, err
}

// Rewrite replaces a lesson's file with what a person has made of the lesson that they were given.
// A text with no frontmatter keeps the lesson's.
func (c *Change) Rewrite(given Lesson, edited []byte) (Lesson, error) {
	l, err := c.Get(given.ID)
	if err != nil {
		return l, err
	} else if l.Version != given.Version {
		return l, fmt.Errorf("%s changed while you were editing it", l.ID)
	}
	page, err := ParsePage(edited)
	if err != nil {
		return l, fmt.Errorf("the lesson was not saved: %w", err)
	} else if body := page.Body; page.front == "" {
		if page, err = c.store.Read(l); err != nil {
			return l, err
		}
		page.Body = body
	}
	page.ID, page.Section, page.Shared, page.Path, page.Revises = l.ID, l.Section, l.Shared, l.Path, l.Revises
	page.LastSeen, page.Updated = page.keptEvidenceDate(), c.today
	return c.save(page)
}

// Delete is Remove with a copy kept among the backups.
func (c *Change) Delete(id string) (Lesson, error) {
	l, err := c.Get(id)
	var page Page
	if err == nil {
		page, err = c.store.Read(l)
	}
	if err == nil {
		err = safefile.Backup(c.store.paths.Backups(), l.Path, []byte(page.Text()))
	}
	if err == nil {
		err = c.Remove(id)
	}
	return l, err
}

// Remove deletes a lesson's files. Of a shared lesson, an unreviewed change removes only the private part.
func (c *Change) Remove(id string) error {
	l, err := c.Get(id)
	if err != nil {
		return err
	}
	if l.Shared && c.reviewed {
		err = c.put(c.store.pathIn(c.store.SharedDir(), l), nil)
	}
	if _, unrelated := c.Linked("private/" + l.ID); err == nil && !unrelated {
		err = c.put(c.store.pathIn(c.store.PrivateDir(), l), nil)
	}
	c.drop(l.ID)
	return err
}

// DropCaches removes the parsed copies of every project's lessons.
func (s *Store) DropCaches() { _ = os.RemoveAll(filepath.Dir(s.cachePath())) }

// ParseStatus reads one of the given statuses.
func ParseStatus(written string, allowed ...Status) (Status, error) {
	var names []string
	for _, status := range allowed {
		if strings.EqualFold(written, string(status)) {
			return status, nil
		}
		names = append(names, string(status))
	}
	return "", hint.Add(fmt.Errorf("%q is no status here", written), "use one of %s", text.Some(names, len(names)))
}
