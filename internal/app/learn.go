package app

import (
	"context"
	"errors"
	"fmt"
	"time"

	"mull/internal/files/jsondoc"
	"mull/internal/files/safefile"
	"mull/internal/history"
	"mull/internal/lessons/ingest"
	"mull/internal/project"
	"mull/internal/project/config"
)

// Learned counts what mull has made of history by itself.
type Learned struct {
	Suggested int `json:"suggested"`
	Lessons   int `json:"lessons"`
}

func (l *Learned) add(more Learned) {
	l.Suggested += more.Suggested
	l.Lessons += more.Lessons
}

// learning records what a project's lessons and suggestions were last drawn from.
// Losing it only means that they are drawn again.
type learning struct {
	Revision history.Revision `json:"revision"`
	// Conditions is a hash of all else that they depend on.
	Conditions string `json:"conditions"`
	// Git is the state of the repository, and Walked when every source was last looked at.
	Git    string    `json:"git"`
	Walked time.Time `json:"walked"`
}

func (a *App) readLearning() learning {
	var record learning
	if jsondoc.ReadFile(a.Dirs.Paths().Learned(a.Project.Identity), &record) != nil {
		return learning{}
	}
	return record
}

// HasReadHistory reports whether this version of mull has ever gone through the project's sources, and learned from them.
func (a *App) HasReadHistory() bool { return !a.readLearning().Walked.IsZero() }

// saveLearning ignores a failure, which costs only the same work again.
func (a *App) saveLearning(record learning) {
	_ = safefile.Write(a.Dirs.Paths().Learned(a.Project.Identity), jsondoc.Marshal(record))
}

// conditions changes with the day too, since findings and suggestions expire.
func (a *App) conditions() string {
	today := a.Clock.Now().Local().Format(time.DateOnly)
	suggests := a.Config.Bool(config.Suggestions)
	return project.Hash(fmt.Sprint(today, a.learnsByItself(), suggests, a.Dirs.Store, a.Lessons.Format().Source))
}

func (a *App) learnsByItself() bool {
	return a.Config.Bool(config.Enabled) && a.Config.Get(config.IngestMode) == config.Auto
}

// extent says how much of history is learned from.
type extent int

const (
	fromEverything extent = iota
	// fromChanges is what has changed since the last time, or everything if the conditions have.
	fromChanges
)

// learnFromEverything is for an index that is up to date.
func (a *App) learnFromEverything(ctx context.Context) (Learned, error) {
	record := a.readLearning()
	learned, err := a.learn(ctx, &record, fromEverything)
	if err == nil {
		a.saveLearning(record)
	}
	return learned, err
}

// learn writes the lessons, recall's memory and the suggested seeds that the index gives with no model.
// It moves the record on only if all three succeed, so that what failed is tried again.
func (a *App) learn(ctx context.Context, record *learning, how extent) (Learned, error) {
	conditions := a.conditions()
	var revision history.Revision
	changes := history.Changes{Everything: true}
	mustWait := false
	err := a.History.Read(ctx, func(ix *history.Index) error {
		revision = ix.Revision(a.Scope())
		mustWait = a.rulesArePending(ix)
		if how == fromChanges && conditions == record.Conditions {
			changes = ix.ChangesSince(a.Scope(), record.Revision)
		}
		return nil
	})
	if err != nil {
		return Learned{}, err
	}
	// Recall keeps its own revision, since its memory is removed whenever anything leaves the index.
	recallErr := a.Recall().Update(ctx)
	nothingIsNew := revision == record.Revision && !changes.Everything
	if nothingIsNew || mustWait {
		return Learned{}, recallErr
	}

	report := ingest.NewReport()
	var ingestErr error
	if a.learnsByItself() {
		ingestErr = a.Ingest().FromChanges(ctx, changes, report)
	}
	suggested, suggestErr := a.Suggest().AfterChanges(ctx, changes)

	err = errors.Join(ingestErr, recallErr, suggestErr, a.endDoneSeeds(ctx, changes))
	if err == nil {
		record.Revision = revision
		record.Conditions = conditions
	}
	return Learned{Suggested: len(suggested), Lessons: len(report.Created)}, err
}
