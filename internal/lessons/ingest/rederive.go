package ingest

import (
	"context"
	"fmt"
	"maps"
	"slices"
	"strings"

	"mull/internal/files/safefile"
	"mull/internal/history"
	"mull/internal/lessons"
	"mull/internal/project"
)

// BeforeRederive notes which signals each known finding rests on, while the index still has them under the old rules.
// New rules may give the same finding another key, and Rederive recognises it by these notes.
// It only adds to them, so it may be called again on an index that is half derived.
func (in Ingester) BeforeRederive(ctx context.Context) error {
	const mostMarks = 32
	return in.withFindings(ctx, func(known records, findings []finding) error {
		for _, f := range findings {
			if r, ok := known[f.page.Key]; ok {
				marks := slices.Concat(r.Evidence, marksOf(first(f.signals, mostMarks)))
				r.Evidence = slices.Compact(slices.Sorted(slices.Values(marks)))
				known[f.page.Key] = r
			}
		}
		return known.save(in.Lessons)
	})
}

// marksOf names the places of signals, which no change of the rules can move.
func marksOf(signals []history.Signal) (marks []string) {
	for _, s := range signals {
		marks = append(marks, project.Hash(fmt.Sprint(s.Session, " ", s.Line, " ", s.Commit)))
	}
	return marks
}

// Rederive brings mull's own lessons from history up to today's rules, once the index has been derived again.
// A private lesson that nobody has touched is rewritten, or removed if the rules no longer find it.
// Every other lesson stays as it is, and so does one whose evidence has left the index.
//
// It creates no lesson, and must run before the next FromHistory. It is safe to kill and to repeat.
func (in Ingester) Rederive(ctx context.Context, report *Report) error {
	return in.withFindings(ctx, func(known records, findings []finding) error {
		_, err := in.Lessons.Unreviewed(func(c *lessons.Change) error {
			r := rederivation{
				change: c, store: in.Lessons, backups: in.Paths.Backups(), known: known, findings: findings, report: report,
			}
			var steps []revision
			err := in.History.Read(ctx, func(ix *history.Index) error {
				steps = r.plan(ix)
				return nil
			})
			if err != nil {
				return err
			}
			return r.carryOut(steps)
		})
		return err
	})
}

// withFindings lends work the records and all findings, under the lock. With no records there is nothing to do.
func (in Ingester) withFindings(ctx context.Context, work func(records, []finding) error) error {
	return safefile.Locked(in.History.DerivedLock(), func() error {
		known, err := readRecords(in.Lessons)
		if err != nil || len(known) == 0 {
			return err
		}
		var findings []finding
		err = in.History.Read(ctx, func(ix *history.Index) error {
			findings = findAll(ix, in.scope(), in.Lessons.Format())
			return nil
		})
		if err != nil {
			return err
		}
		return work(known, findings)
	})
}

// rederivation is one run of Rederive.
type rederivation struct {
	change   *lessons.Change
	store    *lessons.Store
	backups  string
	known    records
	findings []finding
	report   *Report
}

// revision is what becomes of one untouched lesson. With no finding, it is removed.
type revision struct {
	lesson  lessons.Lesson
	finding *finding
}

func (r rederivation) plan(ix *history.Index) (steps []revision) {
	taken := map[string]bool{}
	for _, l := range r.change.Lessons {
		f := r.findingFor(l.Key)
		if !r.isUntouched(l, f) || !citesWhatIsThere(ix, l) {
			continue
		}
		if f == nil {
			heirs := slices.DeleteFunc(r.heirsOf(l.Key), func(heir *finding) bool { return taken[heir.page.Key] })
			if len(heirs) > 0 {
				f = heirs[0]
				taken[f.page.Key] = true
			}
		}
		steps = append(steps, revision{lesson: l, finding: f})
	}
	return steps
}

func (r rederivation) findingFor(key string) *finding {
	at := slices.IndexFunc(r.findings, func(f finding) bool { return f.page.Key == key })
	if at < 0 {
		return nil
	}
	return &r.findings[at]
}

// heirsOf returns the new findings that rest on the signals of a finding that is no longer made.
func (r rederivation) heirsOf(key string) (heirs []*finding) {
	evidence := r.known[key].Evidence
	if len(evidence) == 0 || r.findingFor(key) != nil {
		return nil
	}
	isEvidence := func(mark string) bool { return slices.Contains(evidence, mark) }
	for i, f := range r.findings {
		_, isKnown := r.known[f.page.Key]
		if !isKnown && !r.hasLesson(f.page.Key) && slices.ContainsFunc(marksOf(f.signals), isEvidence) {
			heirs = append(heirs, &r.findings[i])
		}
	}
	return heirs
}

func (r rederivation) hasLesson(key string) bool {
	return slices.ContainsFunc(r.change.Lessons, func(l lessons.Lesson) bool { return l.Key == key })
}

// isUntouched reports whether a lesson is history's own, and private, and just as mull wrote it.
func (r rederivation) isUntouched(l lessons.Lesson, today *finding) bool {
	if l.Origin != lessons.ByHistory || l.Shared || l.Vouched() || len(l.Related) > 0 {
		return false
	}
	page, err := r.store.Read(l)
	if err != nil || page.HasForeignFront() || !r.isInItsSection(l) {
		return false
	}
	earlier := r.known[l.Key]
	// A run that was killed may have rewritten it, and not yet have saved its records.
	if today != nil && today.hasRewritten(page, earlier) {
		return true
	}
	if earlier.Version != "" {
		return earlier.Version == l.Version
	}
	// An older record tells only of the text and the status. History gives tags to no lesson but one.
	sameStatus := l.Open() && !earlier.Closed || l.Status == lessons.Resolved && earlier.Closed
	tagged := len(l.Tags) > 0 && l.Key != lessons.LintKey
	return hashOfBody(page.Body) == earlier.Text && sameStatus && !tagged
}

// isInItsSection reports whether a lesson is still where history files its kind.
func (r rederivation) isInItsSection(l lessons.Lesson) bool {
	role := lessons.Gotchas
	if strings.HasPrefix(l.Key, lessons.RevertKey) {
		role = lessons.Pitfalls
	} else if strings.HasPrefix(l.Key, lessons.WorkKey) {
		role = lessons.OpenWork
	}
	section, ok := r.change.Format.For(role)
	return ok && section.Folder == l.Section
}

// citesWhatIsThere reports whether the index still has the sessions and the revert that a lesson rests on.
func citesWhatIsThere(ix *history.Index, l lessons.Lesson) bool {
	for _, id := range l.Sessions() {
		if _, err := ix.Session(id); err != nil {
			return false
		}
	}
	// The first commit is the revert. The one that it took back may be older than the index.
	at := slices.IndexFunc(l.Sources, func(s lessons.Source) bool { return s.Kind == lessons.Commit })
	return at < 0 || ix.Subject(l.Sources[at].Ref) != ""
}

// rewrite makes a page what the finding would create today.
func (f finding) rewrite(p *lessons.Page, earlier record) {
	before := p.Lesson
	p.Body = f.page.Body
	p.Key = f.page.Key
	p.Status = f.page.Status
	p.LastSeen = f.page.LastSeen
	p.Branch = f.page.Branch
	p.Sources = f.page.Sources
	p.Tags = f.page.Tags
	p.Paths = f.page.Paths
	if earlier.Version == "" {
		// An older record cannot show whether a person added to these lists.
		p.Sources = withRest(p.Sources, before.Sources)
		p.Tags = withRest(p.Tags, before.Tags)
		p.Paths = withRest(p.Paths, before.Paths)
	}
}

// hasRewritten reports whether rewrite would leave the page as it is.
func (f finding) hasRewritten(page lessons.Page, earlier record) bool {
	rewritten := page
	f.rewrite(&rewritten, earlier)
	return rewritten.Text() == page.Text()
}

// withRest returns the items, followed by those of the others that they lack.
func withRest[T comparable](items, others []T) []T {
	all := slices.Clone(items)
	for _, other := range others {
		if !slices.Contains(all, other) {
			all = append(all, other)
		}
	}
	return all
}

// accountsFor reports whether a rewritten lesson has nothing in its lists that could be a person's.
func (f finding) accountsFor(l lessons.Lesson) bool {
	return len(l.Sources) == len(f.page.Sources) && len(l.Tags) == len(f.page.Tags) && len(l.Paths) == len(f.page.Paths)
}

// carryOut saves the records before it changes any page, and again afterwards.
func (r rederivation) carryOut(steps []revision) error {
	r.announce(steps)
	if err := r.known.save(r.store); err != nil {
		return err
	}
	for _, step := range steps {
		if err := r.revise(step); err != nil {
			return err
		}
	}
	for key, rec := range r.known {
		rec.Evidence = nil
		r.known[key] = rec
		if rec.Leaving {
			delete(r.known, key)
		}
	}
	return r.known.save(r.store)
}

// announce marks the records of the lessons that will leave their keys. It also passes on to their heirs what the
// user decided of the others, so that a lesson that they deleted, closed or edited gets no twin under a new key.
func (r rederivation) announce(steps []revision) {
	revised := map[string]revision{}
	for _, step := range steps {
		revised[step.lesson.Key] = step
	}
	for _, key := range slices.Sorted(maps.Keys(r.known)) {
		rec := r.known[key]
		if step, ok := revised[key]; ok {
			rec.Leaving = step.finding == nil || step.finding.page.Key != key
		} else if r.hasLesson(key) {
			rec.Leaving = false
		}
		r.known[key] = rec
		if !rec.hadPage() {
			continue
		}
		for _, heir := range r.heirsOf(key) {
			r.known[heir.page.Key] = record{Finding: heir.hash(), Text: hashOfBody(heir.page.Body)}
		}
	}
}

func (r rederivation) revise(step revision) error {
	l, f := step.lesson, step.finding
	earlier := r.known[l.Key]
	if f == nil {
		return r.remove(l, earlier)
	}
	if err := r.keepCopy(l, *f, earlier); err != nil {
		return err
	}
	rewritten, err := r.change.Update(l.ID, func(p *lessons.Page) { f.rewrite(p, earlier) })
	if err != nil {
		return err
	}
	now := record{Finding: f.hash(), Text: hashOfText(r.store, rewritten)}
	// A lesson that a person closed stays their decision, even if history now agrees.
	now.Closed = !f.page.Open() && (l.Open() || earlier.Closed)
	if f.accountsFor(rewritten) {
		now.Version = rewritten.Version
	}
	r.known[f.page.Key] = now
	r.report.note(l, rewritten)
	return nil
}

// keepCopy backs up a lesson that is about to change, if its record is too old to show every edit.
func (r rederivation) keepCopy(l lessons.Lesson, f finding, earlier record) error {
	if earlier.Version != "" {
		return nil
	}
	page, err := r.store.Read(l)
	if err != nil || f.hasRewritten(page, earlier) {
		return err
	}
	return safefile.Backup(r.backups, l.Path, []byte(page.Text()))
}

func (r rederivation) remove(l lessons.Lesson, earlier record) (err error) {
	if earlier.Version == "" {
		// An older record cannot show every edit, so a copy is kept.
		_, err = r.change.Delete(l.ID)
	} else {
		err = r.change.Remove(l.ID)
	}
	if err != nil {
		return err
	}
	l.Status = lessons.Resolved
	r.report.Resolved = append(r.report.Resolved, l)
	return nil
}
