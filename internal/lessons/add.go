package lessons

import (
	"cmp"
	"crypto/rand"
	"errors"
	"slices"
	"strings"
	"time"

	"mull/internal/text/redact"
	"mull/internal/text/words"
)

// Added says what became of a new lesson.
type Added struct {
	Lesson Lesson `json:"lesson"`
	// Merged is set if a near-duplicate took its evidence, and Promoted if that made it active.
	Merged   bool `json:"merged"`
	Promoted bool `json:"promoted"`
}

// Duplicate returns the lesson that says nearly the same as l.
// A closed lesson counts only if history made both from the same thing.
func (c *Change) Duplicate(l Lesson) (Lesson, bool) {
	for _, other := range c.Lessons {
		if l.Key != "" && other.Key == l.Key {
			return other, true
		}
	}
	wording := WordingOf(l)
	for _, other := range c.Lessons {
		keysDiffer := other.Key != "" && l.Key != ""
		if keysDiffer || !other.Open() || other.Branch != l.Branch || !other.canTakeIn(l) {
			continue
		}
		if wording.Duplicates(c.wordingOf(other)) {
			return other, true
		}
	}
	return Lesson{}, false
}

// canTakeIn keeps a rule from being lost in a lesson that reaches less far, an active lesson in one that waits,
// and a person's word from vouching for a text that they have not read.
func (l Lesson) canTakeIn(other Lesson) bool {
	reachesAsFar := (l.IsRule() || !other.IsRule()) && (l.Everywhere || !other.Everywhere)
	return reachesAsFar && (!l.AwaitsReview() || !other.Vouched() && other.Status != Active)
}

func (c *Change) wordingOf(l Lesson) Wording {
	wording, known := c.wordings[l.Version]
	if !known {
		wording = WordingOf(l)
		c.wordings[l.Version] = wording
	}
	return wording
}

// Add saves a private lesson or, if there is a near-duplicate, adds its evidence to that.
func (c *Change) Add(p Page) (Added, error) {
	if existing, ok := c.Duplicate(p.Lesson); ok && p.Open() {
		return c.Reinforce(existing, p)
	}
	l, err := c.Create(p)
	return Added{Lesson: l}, err
}

// Reinforce adds a page's evidence to an existing lesson.
// A temporary lesson that has recurred in another session becomes active.
func (c *Change) Reinforce(existing Lesson, p Page) (Added, error) {
	// Whoever adds a lesson has not seen the shared one that it joins.
	wasReviewed := c.reviewed
	c.reviewed = false
	defer func() { c.reviewed = wasReviewed }()

	p.LastSeen = cmp.Or(p.LastSeen, c.today)
	l, err := c.Update(existing.ID, func(page *Page) {
		sessionsBefore := len(page.Sessions())
		page.Absorb(p.evidenceFor(existing))
		recurred := sessionsBefore > 0 && len(page.Sessions()) > sessionsBefore
		mayPromote := !existing.AwaitsReview() && (!existing.IsRule() || p.Vouched())
		if page.Status == Temporary && mayPromote && (recurred || p.Status == Active) {
			page.Status = Active
		}
		if p.Vouched() {
			page.vouchFor(c.today)
			page.appendWhatIsNew(p)
		}
	})
	return Added{Lesson: l, Merged: true, Promoted: l.Status != existing.Status}, err
}

// evidenceFor returns what a lesson may take from this one. A citation can hold any text and is briefed,
// so a rule takes nothing but sessions from a machine.
func (l Lesson) evidenceFor(existing Lesson) Lesson {
	if l.Vouched() || !existing.IsRule() {
		return l
	}
	isNoSession := func(s Source) bool { return s.Kind != Session }
	return Lesson{LastSeen: l.LastSeen, Sources: slices.DeleteFunc(slices.Clone(l.Sources), isNoSession)}
}

// appendWhatIsNew keeps a person's words from being lost in a merge.
func (p *Page) appendWhatIsNew(other Page) {
	addition := other.Prose()
	if p.lacksTermsOf(other.Title) && !strings.Contains(addition, other.Title) {
		addition = strings.TrimSpace(other.Title + "\n\n" + addition)
	}
	// Terms say too little of a long text, so only the very same counts as known.
	longAndUnknown := len(addition) > summaryLength && !strings.Contains(p.Body, addition)
	if longAndUnknown || p.lacksTermsOf(addition) {
		p.Body = strings.TrimRight(p.Body, "\n") + "\n\n" + addition + "\n"
	}
}

func (p *Page) lacksTermsOf(s string) bool {
	terms := Terms(s)
	return words.Shared(terms, Terms(p.Body)) < len(terms)
}

// Create saves a private lesson, even if another says the same.
func (c *Change) Create(p Page) (Lesson, error) {
	p.readBody()
	if p.Title == "" {
		return Lesson{}, errors.New("a lesson needs a title")
	}
	section, err := c.Format.Section(p.Section)
	if err != nil {
		return Lesson{}, err
	}
	p.takePlaceOf(Lesson{ID: c.freeID(section.Folder, p.Title), Section: section.Folder, Everywhere: p.Everywhere})
	if p.Created == "" {
		p.Created = c.today
		p.WrittenAt = c.moment()
	}
	p.Updated = cmp.Or(p.Updated, c.today)
	return c.save(p)
}

// moment is now, rounded up, so that nothing from before a lesson seems to come after it.
func (c *Change) moment() time.Time {
	return c.store.clock.Now().UTC().Truncate(time.Second).Add(time.Second)
}

// freeID returns an id that no lesson has. Its random end lets two branches add the same title and still merge.
func (c *Change) freeID(folder, title string) string {
	for {
		id := folder + "/" + titleSlug(title) + "-" + randomEnd()
		if _, taken := c.Linked(id); !taken {
			return id
		}
	}
}

func titleSlug(title string) string { return cmp.Or(Slug(redact.Text(title)), "lesson") }

const randomLength = 5

// randomEnd starts with a digit, so that it is no word.
func randomEnd() string {
	const digits = "23456789"
	random := strings.ToLower(rand.Text())
	return string(digits[int(random[0])%len(digits)]) + random[1:randomLength]
}
