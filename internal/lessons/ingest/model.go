package ingest

import (
	"context"
	"errors"
	"fmt"
	"maps"
	"slices"
	"time"

	"mull/internal/files/safefile"
	"mull/internal/history"
	"mull/internal/host"
	"mull/internal/host/budget"
	"mull/internal/lessons"
	"mull/internal/project/decisions"
	"mull/internal/text/hint"
	"mull/internal/text/redact"
)

// progress is saved after each step that has been paid for, so that a run can stop anywhere.
type progress struct {
	// Read has the marks of the units that the model has been given.
	Read map[string]int64 `json:"read"`
	// Triaged has the marks of the batch whose triage is paid for, and Choices is that triage.
	// Its pages are written before anything newer is read.
	Triaged map[string]int64 `json:"triaged,omitempty"`
	Choices []choice         `json:"choices,omitempty"`
	// Pending are the drafts that have yet to be saved.
	Pending []draft `json:"pending,omitempty"`
}

func (p *progress) dropTriage() {
	p.Triaged = nil
	p.Choices = nil
}

// modelRun is one run of WithModel.
type modelRun struct {
	Ingester
	progress
	asker  *budget.Asker
	report *Report
	// instructionFiles is that part of the triage's request.
	instructionFiles string
}

// ErrBusy means that another run is reading the same project.
var ErrBusy = errors.New("another ingest of this project is running")

// WithModel has a model read what is new, in batches, until all is read or the budget is spent.
// instructionFiles shows it what is written down already, and step is told of each batch.
func (in Ingester) WithModel(
	ctx context.Context, asker *budget.Asker, instructionFiles string, report *Report, step func(done, total int),
) error {
	run := &modelRun{Ingester: in, asker: asker, report: report, instructionFiles: instructionFiles}
	spentBefore := asker.SpentUSD
	tokensBefore := asker.SpentTokens
	err := in.Alone(ctx, func() error {
		if err := run.resume(ctx); err != nil {
			return err
		}
		return run.readAll(ctx, step)
	})
	report.CostUSD += asker.SpentUSD - spentBefore
	report.Tokens += asker.SpentTokens - tokensBefore
	return err
}

// Alone does work that has a model read the project, or returns ErrBusy, so that nothing is paid for twice.
func (in Ingester) Alone(ctx context.Context, work func() error) error {
	const patience = 100 * time.Millisecond
	waiting, cancel := context.WithTimeout(ctx, patience)
	defer cancel()
	started := false
	err := safefile.LockedUntil(waiting, in.Paths.IngestLock(in.Project.Identity), func() error {
		started = true
		return work()
	})
	if !started && errors.Is(waiting.Err(), context.DeadlineExceeded) {
		return hint.Add(ErrBusy, "it covers what is new; try again when it has ended")
	}
	return err
}

// resume reads how far earlier runs got, and saves the drafts that they left.
func (r *modelRun) resume(ctx context.Context) error {
	r.Read = map[string]int64{}
	if err := r.Lessons.Decisions().Read(decisions.IngestedByModel, &r.progress); err != nil {
		return err
	}
	return r.savePending(ctx)
}

func (r *modelRun) saveProgress() error {
	return r.Lessons.Decisions().Write(decisions.IngestedByModel, r.progress)
}

func (r *modelRun) readAll(ctx context.Context, step func(done, total int)) error {
	unreadElsewhere := r.report.Unread
	done := 0
	lastCost := 0.0
	for {
		listing := r.Lessons.Scan()
		next, unread, err := r.nextBatch(ctx, listing.Format)
		if err != nil {
			return err
		}
		r.report.Unread = unreadElsewhere + unread
		// A batch that is cut off by the cap is paid for and gives nothing.
		cannotAfford := done > 0 && r.asker.BudgetUSD-r.asker.SpentUSD < lastCost
		if unread == 0 || cannotAfford {
			return nil
		}
		step(done, done+unread)
		spentBefore := r.asker.SpentUSD
		if err := r.readBatch(ctx, listing, next); err != nil {
			return err
		}
		lastCost = r.asker.SpentUSD - spentBefore
		done += len(next.units)
		r.report.Read += len(next.units)
	}
}

// nextBatch returns what to read next, and how many units are unread in all.
// It goes on with the batch that an interrupted run was at, unless its units are gone.
func (r *modelRun) nextBatch(ctx context.Context, format lessons.Format) (next batch, unread int, err error) {
	err = r.History.Read(ctx, func(ix *history.Index) error {
		units := unreadUnits(ix, r.scope(), format, r.Read)
		unread = len(units)
		begun := slices.DeleteFunc(slices.Clone(units), func(u unit) bool { return r.Triaged[u.mark] == 0 })
		if len(begun) > 0 {
			units = begun
		} else {
			r.dropTriage()
		}
		next = r.gather(ix, units)
		return nil
	})
	return next, unread, err
}

func (r *modelRun) readBatch(ctx context.Context, listing lessons.Listing, b batch) error {
	drafts, err := r.consult(ctx, listing, b)
	if err != nil {
		return err
	}
	maps.Copy(r.Read, b.marks())
	r.dropTriage()
	r.Pending = drafts
	if err := r.saveProgress(); err != nil {
		return err
	}
	return r.savePending(ctx)
}

var errNoPages = errors.New(`the model's reply is malformed: it has no "pages"`)

// askForPages puts a question whose answer is a list of pages.
func askForPages[T any](ctx context.Context, asker *budget.Asker, question host.Question) ([]T, error) {
	var answer struct{ Pages []T }
	if err := asker.Ask(ctx, question, &answer); err != nil {
		return nil, err
	}
	if answer.Pages == nil {
		return nil, errNoPages
	}
	return answer.Pages, nil
}

// consult asks which pages to change, and then for their text.
func (r *modelRun) consult(ctx context.Context, listing lessons.Listing, b batch) ([]draft, error) {
	if len(b.exhibits) == 0 {
		return nil, nil
	}
	if err := r.triage(ctx, listing, b); err != nil {
		return nil, err
	}
	var resolutions []draft
	var toWrite []choice
	for _, c := range r.Choices {
		if c.Action != resolve {
			toWrite = append(toWrite, c)
			continue
		}
		evidence, _ := cited(b.exhibits, c.Citations)
		resolutions = append(resolutions, draft{Action: resolve, Lesson: c.Lesson, Text: pageCiting(evidence).Text()})
	}
	if len(toWrite) == 0 {
		return resolutions, nil
	}
	drafts, err := r.askForDrafts(ctx, listing, toWrite, citedBy(toWrite, b.exhibits))
	return append(resolutions, drafts...), err
}

// triage sets the choices for a batch. It asks the model only if no earlier run has.
func (r *modelRun) triage(ctx context.Context, listing lessons.Listing, b batch) error {
	if r.Triaged != nil {
		// The lessons may have changed since.
		r.Choices = r.admit(r.Choices, listing, b.exhibits)
		return nil
	}
	choices, err := askForPages[choice](ctx, r.asker, triageQuestion(listing, r.instructionFiles, b.exhibits))
	if err != nil {
		return err
	}
	r.Choices = r.admit(choices, listing, b.exhibits)
	r.Triaged = b.marks()
	return r.saveProgress()
}

func (r *modelRun) askForDrafts(
	ctx context.Context, listing lessons.Listing, choices []choice, exhibits []exhibit,
) (drafts []draft, err error) {
	pages, err := askForPages[writtenPage](ctx, r.asker, writeQuestion(listing, choices, exhibits))
	if err != nil {
		return nil, err
	}
	seen := map[int]bool{}
	for _, page := range pages {
		if seen[page.Number] {
			r.refuse(page.Title, errors.New("that page has been written already"))
			continue
		}
		seen[page.Number] = true
		d, err := draftOf(page, choices, listing.Format, exhibits)
		if err != nil {
			r.refuse(page.Title, err)
			continue
		}
		drafts = append(drafts, d)
	}
	return drafts, nil
}

func (r *modelRun) refuse(what string, why error) {
	reason := fmt.Sprintf("%q: %v", clipped(redact.Text(what)), why)
	r.report.Refused = append(r.report.Refused, redact.Text(reason))
}

// admit keeps the choices that name a real section or lesson, and cite only the evidence.
func (r *modelRun) admit(choices []choice, listing lessons.Listing, exhibits []exhibit) (admitted []choice) {
	const mostChoices = 12
	for _, c := range first(choices, mostChoices) {
		c.Topic = redact.Clip(c.Topic, signalLength)
		checked, err := checkChoice(c, listing, exhibits)
		if err != nil {
			r.refuse(c.Topic, err)
			continue
		}
		admitted = append(admitted, checked)
	}
	return admitted
}
