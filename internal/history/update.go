package history

import (
	"context"
	"errors"
	"fmt"
	"io/fs"
	"strconv"

	"mull/internal/host/transcript"
)

// Request says what to update.
type Request struct {
	Scope
	// Transcripts, if set, are the only files that are looked at, with those of their subagents, so that
	// the cost does not grow with history. Where that would not be safe, all are looked at nonetheless.
	Transcripts []string
	// Verify also checks every page of the index for damage.
	Verify bool
	// Progress, if set, is told of the bytes read so far, on the caller's goroutine.
	Progress func(done, total int64)
}

// Report says what an update did.
type Report struct {
	// Transcripts counts the files and checkpoints read, and Sessions those that they added to.
	Transcripts int                `json:"transcripts"`
	Bytes       int64              `json:"bytes"`
	Sessions    int                `json:"sessions"`
	Commits     int                `json:"commits"`
	Skipped     transcript.Skipped `json:"skipped"`
	// Removed counts the sessions that have outgrown the confirmed retention period.
	Removed int `json:"removed"`
	// Problems are the sources that could not be read.
	Problems []error `json:"-"`
}

// update is one run of Update.
type update struct {
	*Index
	Request
	store     *Store
	bounds    bounds
	forgotten forgotten

	// files are the transcripts that this update looks at. narrow is set if they are only those of the request.
	files  []transcript.Found
	narrow bool
	// everyFile is the result of walking all places, once walked is set.
	everyFile []transcript.Found
	walked    bool
	// stamps has every source's, unless the update is narrow.
	stamps map[int64]sourceStamp

	report     Report
	totalBytes int64
	// touched are the sessions whose transcripts have been read, and unsummed
	// those that have changed since the last commit, with the place of the earliest change.
	touched  map[int64]bool
	unsummed map[int64]position
	// keptKey is set while a session is derived again; see extractor.
	keptKey func(record int64, s Signal) int64
}

// Update reads what is new in the sources. With nothing new it opens none of them and takes no lock.
func (s *Store) Update(ctx context.Context, request Request) (Report, error) {
	u, err := s.newUpdate(request)
	if err != nil {
		return Report{}, err
	}
	if !request.Verify && u.isUpToDate(ctx) {
		return u.report, nil
	}
	err = s.write(ctx, u.run)
	return u.report, err
}

func (s *Store) newUpdate(request Request) (*update, error) {
	bounds, err := s.bounds()
	if err != nil {
		return nil, err
	}
	return &update{Request: request, store: s, bounds: bounds, touched: map[int64]bool{}}, nil
}

// isUpToDate reports false after an error, which will come again under the lock, where it can be dealt with.
func (u *update) isUpToDate(ctx context.Context) bool {
	behind := true
	err := u.store.connected(ctx, asReader, func(ix *Index) error {
		u.Index = ix
		u.chooseFiles()
		behind = u.isBehind()
		return nil
	})
	return err == nil && !behind
}

func (u *update) isBehind() bool {
	if len(u.Transcripts) > 0 && !u.wasFullyRead() {
		return true // A run records the full reading, so that the next update can be narrow.
	}
	return len(u.changedFiles()) > 0 ||
		len(u.changedRepositories()) > 0 ||
		len(u.movedTranscripts()) > 0 ||
		len(u.newNames()) > 0 ||
		u.haveBoundsChanged() ||
		u.mayHoldForgotten() ||
		u.hasAged() ||
		u.isCopyDue() ||
		u.hasYetToPlace() ||
		u.store.isScrubDue()
}

var selectQuickCheck = newQuery[string]("PRAGMA quick_check(1)")

// run does the update. The caller holds the lock.
func (u *update) run(ix *Index) error {
	if err := u.attach(ix); err != nil {
		return err
	}
	if u.Verify && selectQuickCheck.one(ix, params{}) != "ok" && ix.err == nil {
		return fmt.Errorf("%w: its pages do not add up", errDamaged)
	}
	u.removeForgotten()
	u.followBounds()
	u.chooseFiles()
	u.readAll(fileWorkers(), u.fileJobs())
	for _, repository := range u.changedRepositories() {
		u.readRepository(repository)
	}
	u.saveNewNames()
	u.store.absorbCopy(ix)
	u.markLost()
	u.removeAged()
	u.store.scrub(ix)
	if u.isCopyDue() {
		u.store.keepCopy(ix)
	}
	if !u.narrow {
		u.markFullyRead()
	}
	u.setMeta("updated", strconv.FormatInt(u.store.clock.Now().UnixMilli(), 10))
	u.report.Sessions = len(u.touched)
	return nil
}

// attach gives the update a writer's connection, and the user's settings and decisions as they are under the lock.
func (u *update) attach(ix *Index) (err error) {
	u.Index = ix
	u.unsummed = nil
	u.bounds, err = u.store.bounds()
	if err != nil {
		return err
	}
	u.forgotten, err = u.store.readForgotten()
	if err != nil {
		return err
	}
	ix.declared, err = u.store.readDeclarations()
	return err
}

// problem reports a source that cannot be read. One that has just been deleted is no problem.
func (u *update) problem(what string, err error) {
	if u.ctx.Err() == nil && !errors.Is(err, fs.ErrNotExist) {
		u.report.Problems = append(u.report.Problems, fmt.Errorf("cannot read %s: %w", what, err))
	}
}
