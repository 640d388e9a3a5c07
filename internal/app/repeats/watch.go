package repeats

import (
	"context"
	"fmt"
	"os"
	"slices"

	"mull/internal/files/cache"
	"mull/internal/history"
	"mull/internal/history/cue"
	"mull/internal/history/repeat"
	"mull/internal/project/decisions"
	"mull/internal/text/redact"
)

// Watch is the part of a survey that is small enough to be read for every prompt.
type Watch struct {
	Basis basis
	// Wordings has those of each of the survey's items.
	Wordings []repeat.Wordings
	// Unread is what no model has read.
	Unread Size
}

// basis is what a survey was made from.
type basis struct {
	// Origin and Bounds change with what the settings hide, and Reading with what a model has found.
	Origin, Bounds, Reading string
	Messages                int
}

func (f Finder) basis(ix *history.Index) basis {
	return basis{
		Origin:   ix.Revision(f.scope()).Origin,
		Bounds:   ix.Bounds(),
		Reading:  f.Lessons.Decisions().Stamp(decisions.RepeatsRead),
		Messages: ix.CountMessages(f.scope()),
	}
}

// stillServes reports whether all that has changed is that messages were added, and too few to pay for a survey.
func (b basis) stillServes(now basis, share int) bool {
	added := now.Messages - b.Messages
	b.Messages = now.Messages
	return b == now && (added == 0 || added > 0 && added*share < now.Messages)
}

var cacheFormat = fmt.Sprint("repeats 1, rules ", history.RulesVersion)

func watchAt(path string) cache.File[Watch] {
	return cache.File[Watch]{Path: path, Format: cacheFormat}
}

func (f Finder) surveyFile() cache.File[Survey] {
	return cache.File[Survey]{Path: f.Paths.Repeats(f.Project.Identity), Format: cacheFormat}
}

// Watch returns that of the last survey. It is empty if there is none, or the settings may now hide some of it.
func (f Finder) Watch() Watch {
	watch, found := watchAt(f.Paths.RepeatsWatch(f.Project.Identity)).Load()
	if !found || !f.History.HasBounds(watch.Basis.Bounds) {
		return Watch{}
	}
	return watch
}

// A survey reads all of history, so each new message pays for reading only so many old ones: after a turn, and otherwise.
// Up to that many messages it is always fresh, and beyond them a turn costs the same however long the history is.
const turnsShare, wholeLooksShare = 500, 5000

// Latest returns the items of the last survey, which it first renews if that is due. After a turn that makes none due,
// it returns nothing. The caller holds the derived lock.
func (f Finder) Latest(ctx context.Context, afterTurn bool) ([]Item, error) {
	var now basis
	err := f.History.Read(ctx, func(ix *history.Index) error {
		now = f.basis(ix)
		return nil
	})
	if err != nil {
		return nil, err
	}
	last := f.Watch().Basis
	if afterTurn && last.stillServes(now, turnsShare) {
		return nil, nil
	}
	if saved, found := f.surveyFile().Load(); found && saved.Watch.Basis == last && last.stillServes(now, wholeLooksShare) {
		return saved.Items, nil
	}
	survey, err := f.Survey(ctx)
	if err != nil {
		return nil, err
	}
	// Without these, a repeat is only noticed later.
	_ = f.surveyFile().Save(survey)
	_ = watchAt(f.Paths.RepeatsWatch(f.Project.Identity)).Save(survey.Watch)
	return survey.Items, nil
}

// LookAgain has the next turn make a survey, for a caller that could not act on the last one.
func (f Finder) LookAgain() { _ = os.Remove(f.Paths.RepeatsWatch(f.Project.Identity)) }

// Hears reports whether a prompt may say one of the repeats again. It is quick, and SaidAgain has the last word.
func (w Watch) Hears(prompt string) bool {
	if len(w.Wordings) == 0 {
		return false
	}
	_, says := slices.Concat(w.Wordings...).Among(cue.Clauses(prompt))
	return says
}

// SaidAgain returns the repeats that a prompt says, each with that prompt among its messages. It opens no index.
func (f Finder) SaidAgain(session, prompt string) []Item {
	saved, _ := f.surveyFile().Load()
	clauses := cue.Clauses(redact.Text(prompt))
	var said []Item
	for _, item := range saved.Items {
		if clause, says := item.Wordings.Among(clauses); says {
			item.Add(repeat.Quote(repeat.Message{Session: session, Time: f.Clock.Now()}, clause))
			said = append(said, item)
		}
	}
	if len(said) == 0 {
		return nil
	}
	return f.Standing(said)
}

func (f Finder) otherWatches() (watches []Watch) {
	for _, path := range f.Paths.RepeatsWatches() {
		if path == f.Paths.RepeatsWatch(f.Project.Identity) {
			continue
		}
		if watch, found := watchAt(path).Load(); found {
			watches = append(watches, watch)
		}
	}
	return watches
}

func countMeeting(watches []Watch, wordings repeat.Wordings) (count int) {
	for _, watch := range watches {
		if slices.ContainsFunc(watch.Wordings, wordings.Meets) {
			count++
		}
	}
	return count
}

// OtherProjects counts those in which a rule is repeated too.
func (f Finder) OtherProjects(rule string) int {
	return countMeeting(f.otherWatches(), repeat.WordingsOf(rule))
}
