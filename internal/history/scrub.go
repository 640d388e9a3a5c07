package history

import (
	"context"
	"errors"
	"os"

	"mull/internal/files/safefile"
	"mull/internal/text/hint"
)

// The copies of seeds and lessons may quote what is removed. They are made again when they are needed.
var deleteMirroredDocuments = newStatement("DELETE FROM documents WHERE kind NOT IN ('session', 'commit')")

// removing does a removal in one transaction. It first leaves a note that a scrub is due,
// so that the next update does that if this process cannot.
func (ix *Index) removing(removal func()) {
	ix.store.absorbCopy(ix)
	ix.noteScrubDue()
	ix.transact(func() {
		removal()
		deleteMirroredDocuments.run(ix, params{})
	})
}

func (ix *Index) noteScrubDue() {
	if ix.err == nil && !ix.store.isScrubDue() {
		ix.fail(safefile.Write(ix.store.paths.ScrubNote(), nil))
	}
}

func (s *Store) isScrubDue() bool { return !isGone(s.paths.ScrubNote()) }

// Scrub removes the traces of what has left the index, if there are any.
func (s *Store) Scrub(ctx context.Context) error {
	if !s.isScrubDue() {
		return nil
	}
	return s.write(ctx, func(ix *Index) error {
		s.scrub(ix)
		return nil
	})
}

type walState struct{ Busy, Log, Checkpointed int }

var (
	mergeWords = newStatement("INSERT INTO words (words) VALUES ('optimize')")
	vacuum     = newStatement("VACUUM")
	emptyWAL   = newQuery[walState]("PRAGMA wal_checkpoint(TRUNCATE)")
)

// scrub leaves no trace of removed rows: in the search terms, in a copy, in free pages or in the WAL.
func (s *Store) scrub(ix *Index) {
	if !s.isScrubDue() {
		return
	}
	_ = os.RemoveAll(s.DerivedDir())
	mergeWords.run(ix, params{})
	kept := s.keepCopy(ix)
	if ix.err != nil {
		return // A repair may need the copies.
	}
	if !kept {
		removeDatabase(s.paths.IndexCopy())
	}
	removeDatabase(s.paths.NewIndexCopy())
	for _, path := range s.paths.DamagedIndexes() {
		_ = os.Remove(path)
	}
	vacuum.run(ix, params{})
	wal := emptyWAL.one(ix, params{})
	if ix.err == nil {
		ix.fail(os.Remove(s.paths.ScrubNote()))
	}
	if wal.Busy != 0 {
		err := errors.New("another program is reading the index, so old pages remain in its WAL")
		ix.fail(hint.Add(err, "they go when it closes the index"))
	}
}
