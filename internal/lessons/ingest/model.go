package ingest

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"slices"
	"time"

	"mull/internal/files/safefile"
	"mull/internal/history"
	"mull/internal/host/budget"
	"mull/internal/lessons"
	"mull/internal/text/hint"
	"mull/internal/text/redact"
)

// progress is saved after each step that has been paid for, so that a run can stop anywhere.
type progress struct {
	// Read has the marks of the units that the model has been given.
	Read map[string]int64 `json:"read"`
	// Choices are the triage of the units that Triaged has the marks of. Their pages are written before anything newer is read.
	Triaged map[string]int64 `json:"triaged,omitempty"`
	Choices []choice         `json:"choices,omitempty"`
	// Pending are the drafts that have yet to be saved.
	Pending []draft `json:"pending,omitempty"`
}

// modelRun is one run of WithModel.
type modelRun struct {
	Ingester
	progress
	asker  *budget.Asker
	report *Report
	book   ledger
}

// ErrBusy means that another run is reading the same project.
var ErrBusy = errors.New("another ingest of this project is running")

// WithModel has a model read what is new, in batches, until all is read or the budget is spent. step is told of each batch.
func (s Ingester) WithModel(ctx context.Context, asker *budget.Asker, report *Report, step func(done, total int)) error {
	r := &modelRun{Ingester: s, asker: asker, report: report, book: ledgerOf(s.Lessons, modelLedger), progress: progress{Read: map[string]int64{}}}
	spent, started := asker.SpentUSD, false
	defer func() { report.CostUSD += asker.SpentUSD - spent }()
	waiting, cancel := context.WithTimeout(ctx, 100*time.Millisecond)
	defer cancel()
	err := safefile.LockedUntil(waiting, s.Paths.IngestLock(s.Project.Identity), func() error {
		started = true
		if err := cmp.Or(r.book.read(&r.progress), r.savePending(ctx)); err != nil {
			return err
		}
		return r.readAll(ctx, step)
	})
	if !started && errors.Is(waiting.Err(), context.DeadlineExceeded) {
		return hint.Add(ErrBusy, "it covers what is new; try again when it has ended")
	}
	return err
}

func (r *modelRun) readAll(ctx context.Context, step func(done, total int)) error {
	unreadBefore, lastCost := r.report.Unread, 0.0
	for done := 0; ; {
		listing := r.Lessons.Scan()
		var units, taken []unit
		var exhibits []exhibit
		if err := r.History.Read(ctx, func(ix *history.Index) error {
			units = unread(ix, r.scope(), listing.Format, r.Read)
			taken, exhibits = gather(r.History.Transcripts(), ix, r.scope(), r.next(units), r.Read, r.Triaged)
			return nil
		}); err != nil {
			return err
		}
		// A batch that is cut off by the cap is paid for and gives nothing.
		if r.report.Unread = unreadBefore + len(units); len(units) == 0 || done > 0 && r.asker.BudgetUSD-r.asker.SpentUSD < lastCost {
			return nil
		}
		step(done, done+len(units))
		before := r.asker.SpentUSD
		drafts, err := r.consult(ctx, listing, taken, exhibits)
		if err != nil {
			return err
		}
		for _, u := range taken {
			r.Read[u.mark] = u.upTo
		}
		r.Triaged, r.Choices, r.Pending = nil, nil, drafts
		if err := r.book.write(r.progress); err != nil {
			return err
		}
		if err := r.savePending(ctx); err != nil {
			return err
		}
		done, r.report.Read, lastCost = done+len(taken), r.report.Read+len(taken), r.asker.SpentUSD-before
	}
}

// next returns the units that an interrupted run was at or, if those are gone, all.
func (r *modelRun) next(units []unit) []unit {
	if begun := slices.DeleteFunc(slices.Clone(units), func(u unit) bool { return r.Triaged[u.mark] == 0 }); len(begun) > 0 {
		return begun
	}
	r.Triaged, r.Choices = nil, nil
	return units
}

var errNoPages = errors.New(`the model's reply is malformed: it has no "pages"`)

// consult asks which pages to change, and then for their text.
func (r *modelRun) consult(ctx context.Context, listing lessons.Listing, units []unit, exhibits []exhibit) ([]draft, error) {
	if len(exhibits) == 0 {
		return nil, nil
	}
	if r.Triaged != nil {
		r.Choices = r.admit(r.Choices, listing, exhibits) // the lessons may have changed since
	} else {
		var triage struct{ Pages []choice }
		if err := r.asker.Ask(ctx, triageQuestion(listing, exhibits), &triage); err != nil {
			return nil, err
		} else if triage.Pages == nil {
			return nil, errNoPages
		}
		r.Triaged, r.Choices = map[string]int64{}, r.admit(triage.Pages, listing, exhibits)
		for _, u := range units {
			r.Triaged[u.mark] = u.upTo
		}
		if err := r.book.write(r.progress); err != nil {
			return nil, err
		}
	}
	var drafts []draft
	var toWrite []choice
	var citations []string
	for _, c := range r.Choices {
		if evidence, _ := cited(exhibits, c.Citations); c.Action == resolve {
			drafts = append(drafts, draft{Action: resolve, Lesson: c.Lesson, Text: pageCiting(evidence).Text()})
		} else {
			toWrite, citations = append(toWrite, c), append(citations, c.Citations...)
		}
	}
	if len(toWrite) == 0 {
		return drafts, nil
	}
	needed, _ := cited(exhibits, citations)
	exhibits = slices.DeleteFunc(slices.Clone(exhibits), func(e exhibit) bool {
		return !slices.ContainsFunc(needed, func(n exhibit) bool { return n.source == e.source })
	})
	var answer struct{ Pages []written }
	if err := r.asker.Ask(ctx, writeQuestion(listing, toWrite, exhibits), &answer); err != nil {
		return nil, err
	} else if answer.Pages == nil {
		return nil, errNoPages
	}
	for i, w := range answer.Pages {
		if slices.ContainsFunc(answer.Pages[:i], func(earlier written) bool { return earlier.Number == w.Number }) {
			r.refuse(w.Title, errors.New("that page has been written already"))
		} else if d, err := draftOf(w, toWrite, listing.Format, exhibits); err != nil {
			r.refuse(w.Title, err)
		} else {
			drafts = append(drafts, d)
		}
	}
	return drafts, nil
}

func (r *modelRun) refuse(what string, why error) {
	r.report.Refused = append(r.report.Refused, redact.Text(fmt.Sprintf("%q: %v", quote(redact.Text(what)), why)))
}

// admit keeps the choices that name a real section or lesson, and cite only the evidence.
func (r *modelRun) admit(choices []choice, listing lessons.Listing, exhibits []exhibit) (admitted []choice) {
	const most = 12
	for _, c := range choices[:min(len(choices), most)] {
		_, err := checkCitations(exhibits, c.Citations)
		section, sectionErr := listing.Format.Section(c.Section)
		existing, exists := listing.Linked(c.Lesson)
		switch {
		case err != nil:
		case c.Action == create:
			c.Section, c.Lesson, err = section.Folder, "", sectionErr
		case c.Action != update && c.Action != resolve:
			err = fmt.Errorf("%q is no action", c.Action)
		case !exists || !existing.Open():
			err = fmt.Errorf("there is no open lesson %q", c.Lesson)
		default:
			c.Section, c.Lesson = existing.Section, existing.ID
		}
		if c.Topic = redact.Clip(c.Topic, signalLength); err != nil {
			r.refuse(c.Topic, err)
		} else {
			admitted = append(admitted, c)
		}
	}
	return admitted
}
