package ingest

import (
	"cmp"
	"context"
	"maps"
	"slices"
	"strings"
	"time"

	"mull/internal/files/safefile"
	"mull/internal/history"
	"mull/internal/lessons"
	"mull/internal/project"
)

// made is what the free ingest remembers of a finding: a hash of it, one of the text that it wrote, and whether it was over.
type made struct {
	Finding string `json:"finding"`
	Text    string `json:"text"`
	Closed  bool   `json:"closed,omitempty"`
}

// freeRun is one run of FromHistory. known is by the lessons' keys.
type freeRun struct {
	*lessons.Change
	store  *lessons.Store
	known  map[string]made
	report *Report
}

// FromHistory turns reverts, recurring errors and unfinished work into private lessons, with no model.
func (s Ingester) FromHistory(ctx context.Context, report *Report) error {
	return safefile.Locked(s.History.DerivedLock(), func() error {
		format, book := s.Lessons.Format(), ledgerOf(s.Lessons, freeLedger)
		r := freeRun{store: s.Lessons, known: map[string]made{}, report: report}
		if err := book.read(&r.known); err != nil {
			return err
		}
		var findings []finding
		var over map[string]bool
		if err := s.History.Read(ctx, func(ix *history.Index) error {
			findings = find(ix, s.scope(), format)
			over = r.workOver(ix, s.scope(), findings)
			return nil
		}); err != nil {
			return err
		}
		findings = slices.DeleteFunc(findings, func(f finding) bool {
			_, hasSection := format.For(f.role)
			return !hasSection || r.known[f.page.Key].Finding == project.Hash(f.page.Text())
		})
		if len(findings)+len(over) == 0 {
			return nil
		}
		_, err := s.Lessons.Unreviewed(func(c *lessons.Change) error {
			r.Change = c
			for _, f := range findings {
				if err := r.apply(f); err != nil {
					return err
				}
			}
			return r.withdraw(over)
		})
		return cmp.Or(err, book.write(r.known))
	})
}

func (r freeRun) apply(f finding) (err error) {
	section, _ := r.Format.For(f.role)
	earlier := r.known[f.page.Key]
	now := made{project.Hash(f.page.Text()), earlier.Text, !f.page.Open()}
	f.page.Section = section.Folder
	existing, exists := r.Duplicate(f.page.Lesson)
	// What history closed, history opens again. What a person closed takes a revert on a later day.
	reopens := existing.Status == lessons.Resolved && !existing.Vouched() && (earlier.Closed || f.role == lessons.Pitfalls && existing.Evidenced() < f.page.LastSeen)
	var l lessons.Lesson
	switch {
	case !exists && (earlier.Text != "" || !f.page.Open()): // removed by the user, or over before it was noted
	case !exists:
		l, err = r.Create(f.page)
		now.Text = textOf(r.store, l)
	case !existing.Open() && (!reopens || !f.page.Open()):
		now.Closed = now.Closed && earlier.Closed
	case !f.page.Open():
		if existing.Key == f.page.Key && !existing.Vouched() {
			l, err = r.Close(existing.ID, lessons.Resolved)
		}
	default:
		// The second is for a run that was killed before it wrote its ledger.
		written := textOf(r.store, existing)
		untouched := !existing.Shared && (written == earlier.Text || written == hashOfBody(f.page.Body))
		if l, err = r.Update(existing.ID, func(p *lessons.Page) { f.renew(p, untouched) }); untouched {
			now.Text = textOf(r.store, l)
		} else if now.Text == "" && existing.Key == f.page.Key {
			now.Text = hashOfBody(f.page.Body)
		}
	}
	if err != nil {
		return err
	}
	if r.known[f.page.Key] = now; l.ID != "" {
		r.report.note(existing, l)
	}
	return nil
}

// renew gives a page the finding's evidence and, if nobody has changed its text, the finding's words.
func (f finding) renew(p *lessons.Page, untouched bool) {
	if untouched {
		// It has the last word on its sessions' lines, and on a revert's commits, which an amendment or a rebase replaces.
		others := slices.DeleteFunc(slices.Clone(p.Sources), func(s lessons.Source) bool {
			return s.Kind == lessons.Commit && f.role == lessons.Pitfalls || slices.Contains(f.page.Sessions(), s.Ref)
		})
		p.Body, p.Branch, p.Sources = f.page.Body, f.page.Branch, slices.Concat(f.page.Sources, others)
	}
	if p.Absorb(f.page.Lesson); f.page.Status == lessons.Active {
		p.Status = lessons.Active
	}
}

// workOver returns the keys of the open work that history no longer shows: true if its session went on and finished, and false if it is only long past.
func (r freeRun) workOver(ix *history.Index, scope history.Scope, findings []finding) map[string]bool {
	over := map[string]bool{}
	for key := range r.known {
		if strings.HasPrefix(key, lessons.WorkKey) && !slices.ContainsFunc(findings, func(f finding) bool { return f.page.Key == key }) {
			over[key] = false
		}
	}
	if len(over) == 0 {
		return nil
	}
	for _, s := range ix.Sessions(scope, time.Time{}) {
		key := lessons.KeyOf(lessons.WorkKey, s.ID)
		if _, ok := over[key]; ok {
			over[key] = !s.Unfinished
		}
	}
	return over
}

// withdraw removes the pages of such work, most of which live for a turn or two and are not worth keeping.
// One that has been edited or shared is kept, and resolved if the work is finished.
func (r freeRun) withdraw(over map[string]bool) (err error) {
	for _, l := range r.Lessons {
		switch finished, ok := over[l.Key]; {
		case !ok || !l.Open() || l.Vouched():
			continue
		case !l.Shared && textOf(r.store, l) == r.known[l.Key].Text:
			err, l.Status = r.Remove(l.ID), lessons.Resolved
		case finished:
			l, err = r.Close(l.ID, lessons.Resolved)
		default:
			continue
		}
		if err != nil {
			return err
		}
		r.report.Resolved = append(r.report.Resolved, l)
	}
	maps.DeleteFunc(r.known, func(key string, _ made) bool { _, ok := over[key]; return ok })
	return nil
}

// Share moves into the repository the active lessons that any ingest has written, and its changes to shared ones.
// That covers earlier runs too, since the free kind has mostly run by itself before a person asks.
func Share(store *lessons.Store, report *Report) error {
	_, err := store.ForPerson(func(c *lessons.Change) error {
		for _, l := range c.Lessons {
			if l.Revises == "" && (l.Shared || l.Status != lessons.Active || l.Origin != lessons.ByHistory && l.Origin != lessons.ByModel) {
				continue
			}
			shared, err := c.Share(l.ID)
			if err != nil {
				return err
			}
			report.Shared = append(report.Shared, shared)
		}
		return nil
	})
	return err
}

// RawBriefing is what history alone gives, with no page read or written.
func (s Ingester) RawBriefing(ctx context.Context, budget lessons.Budget, now time.Time) (lessons.Briefing, error) {
	listing := lessons.Listing{Format: s.Lessons.Format()}
	var findings []finding
	err := s.History.Read(ctx, func(ix *history.Index) error { findings = find(ix, s.scope(), listing.Format); return nil })
	for _, f := range findings {
		if section, ok := listing.Format.For(f.role); ok {
			f.page.ID, f.page.Section, f.page.More = f.page.Key, section.Folder, false
			listing.Lessons = append(listing.Lessons, f.page.Lesson)
		}
	}
	budget.NoPages = true
	return s.Lessons.Brief(ctx, listing, budget, now), err
}
