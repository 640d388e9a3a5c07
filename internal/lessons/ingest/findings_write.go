package ingest

import (
	"slices"

	"mull/internal/lessons"
)

// findingWriter brings the lessons in step with findings, and keeps whatever a person has done to them.
type findingWriter struct {
	change *lessons.Change
	store  *lessons.Store
	known  records
	report *Report
}

func (w findingWriter) writeAll(found survey) error {
	for _, f := range found.findings {
		if err := w.write(f); err != nil {
			return err
		}
	}
	return w.withdraw(found.endedWork)
}

func (w findingWriter) write(f finding) error {
	earlier := w.known[f.page.Key]
	now := earlier
	now.Finding = f.hash()
	now.Closed = !f.page.Open()
	now.Leaving = false

	existing, exists := w.change.Duplicate(f.page.Lesson)
	var written lessons.Lesson
	var err error
	switch {
	case !exists && earlier.hadPage():
		// The user has removed it.
	case !exists && !f.page.Open():
		// It was over before it was noted.
		now.Text = ""
	case !exists:
		section, _ := w.change.Format.For(f.role)
		f.page.Section = section.Folder
		written, err = w.change.Create(f.page)
		now.Text = hashOfText(w.store, written)
		now.Version = written.Version
	case !existing.Open() && !f.reopens(existing, earlier):
		now.Closed = now.Closed && earlier.Closed
	case !f.page.Open():
		if existing.Key == f.page.Key && !existing.Vouched() {
			written, err = w.change.Close(existing.ID, lessons.Resolved)
		}
	default:
		written, now.Text, err = w.renew(existing, f, earlier)
	}
	if err != nil {
		return err
	}
	if written.ID != "" {
		if exists && existing.Version == earlier.Version {
			now.Version = written.Version
		}
		w.report.note(existing, written)
	}
	w.known[f.page.Key] = now
	return nil
}

// reopens reports whether the finding opens a closed lesson again. What history closed, history may open.
// What a person closed takes a revert on a later day.
func (f finding) reopens(closed lessons.Lesson, earlier record) bool {
	if !f.page.Open() || closed.Status != lessons.Resolved || closed.Vouched() {
		return false
	}
	revertedAgain := f.role == lessons.Pitfalls && closed.Evidenced() < f.page.LastSeen
	return earlier.Closed || revertedAgain
}

// renew gives a lesson the finding's evidence and, if nobody has changed its text, the finding's words.
// It returns the hash of the text that counts as mull's own from now on.
func (w findingWriter) renew(existing lessons.Lesson, f finding, earlier record) (lessons.Lesson, string, error) {
	current := hashOfText(w.store, existing)
	found := hashOfBody(f.page.Body)
	// The text is the finding's already if a run was killed before it saved its records.
	unedited := !existing.Shared && (current == earlier.Text || current == found)
	renewed, err := w.change.Update(existing.ID, func(p *lessons.Page) {
		if unedited {
			f.replaceWords(p)
		}
		p.Absorb(f.page.Lesson)
		if f.page.Status == lessons.Active {
			p.Status = lessons.Active
		}
	})
	switch {
	case unedited:
		return renewed, hashOfText(w.store, renewed), err
	case earlier.Text == "" && existing.Key == f.page.Key:
		return renewed, found, err
	default:
		return renewed, earlier.Text, err
	}
}

// replaceWords gives a page the finding's text. The finding also has the last word on the lines of its sessions,
// and on a revert's commits, which an amendment or a rebase replaces.
func (f finding) replaceWords(p *lessons.Page) {
	sessions := f.page.Sessions()
	others := slices.DeleteFunc(slices.Clone(p.Sources), func(s lessons.Source) bool {
		isRevertsCommit := f.role == lessons.Pitfalls && s.Kind == lessons.Commit
		return isRevertsCommit || slices.Contains(sessions, s.Ref)
	})
	p.Body = f.page.Body
	p.Branch = f.page.Branch
	p.Sources = slices.Concat(f.page.Sources, others)
}

// withdraw removes the pages of ended work, most of which live for a turn or two and are not worth keeping.
// One that has been edited or shared is kept, and resolved if the work is finished.
func (w findingWriter) withdraw(endedWork map[string]bool) error {
	for _, l := range w.change.Lessons {
		finished, ended := endedWork[l.Key]
		if !ended || !l.Open() || l.Vouched() {
			continue
		}
		var err error
		switch {
		case !l.Shared && hashOfText(w.store, l) == w.known[l.Key].Text:
			err = w.change.Remove(l.ID)
			l.Status = lessons.Resolved
		case finished:
			l, err = w.change.Close(l.ID, lessons.Resolved)
		default:
			continue
		}
		if err != nil {
			return err
		}
		w.report.Resolved = append(w.report.Resolved, l)
	}
	for key := range endedWork {
		delete(w.known, key)
	}
	return nil
}
