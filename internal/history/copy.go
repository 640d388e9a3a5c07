package history

import (
	"context"
	"fmt"
	"os"

	"mull/internal/files/safefile"
	"mull/internal/text"
)

// The copy protects the sessions whose transcripts are gone. The index notes the stamp of the copy that it has
// made. Any other may hold more than the index does, and is read before it is replaced.

var (
	selectHasLostSessions = newQuery[bool]("SELECT EXISTS (SELECT 1 FROM sessions WHERE lost)")
	copyIndex             = newStatement("VACUUM INTO :path")
)

// fileStamp changes with a file, and is "" if there is none.
func fileStamp(path string) string {
	info, err := os.Stat(path)
	if err != nil {
		return ""
	}
	return fmt.Sprint(info.Size(), " ", info.ModTime().UnixNano())
}

func (s *Store) copyStamp() string { return fileStamp(s.paths.IndexCopy()) }

func (ix *Index) knowsCopy() bool { return ix.meta("copy") == ix.store.copyStamp() }

func (ix *Index) markCopyDue() { ix.setMeta("copy due", "yes") }

// isCopyDue is false for a narrow update, since a turn must not pay for a copy that cannot be written.
func (u *update) isCopyDue() bool {
	return !u.narrow && (u.meta("copy due") != "" || !u.knowsCopy())
}

// absorbCopy takes from a copy that the index did not make whatever the index lacks. One that cannot be
// read whole is set aside. This comes before any removal, which it would otherwise undo.
func (s *Store) absorbCopy(ix *Index) {
	if ix.knowsCopy() || ix.err != nil {
		return
	}
	forgotten, err := s.readForgotten()
	if err != nil {
		ix.fail(err)
		return
	}
	path := s.paths.IndexCopy()
	rescue := salvage{store: s, forgotten: forgotten, whole: map[int64]bool{}, takesAll: true}
	listed := rescue.from(context.WithoutCancel(ix.ctx), path, false)
	saved, lost := rescue.count()
	if saved > 0 {
		ix.fail(s.leaveNotice(fmt.Sprintf("the index lacked %s, now restored from %s.", text.Count(saved, "session"), path)))
	}
	if !isGone(path) && (!listed || lost > 0) {
		aside := s.paths.NewDamagedIndex()
		ix.fail(os.Rename(path, aside))
		ix.fail(s.leaveNotice("the index's copy could not be read whole, so it was set aside as " + aside + "."))
	}
	ix.markCopyDue()
	ix.setMeta("copy", s.copyStamp())
}

// keepCopy makes the copy anew. With no room for that, it reports false and the copy stays due.
func (s *Store) keepCopy(ix *Index) (kept bool) {
	s.absorbCopy(ix)
	ix.markCopyDue()
	isWanted := s.copyStamp() != "" || selectHasLostSessions.one(ix, params{})
	if ix.err != nil {
		return false
	}
	if isWanted {
		err := s.writeCopy(ix)
		// A full disk must not fail the update, as damage and an interruption must.
		if !isDamage(err) {
			ix.err = ix.ctx.Err()
		}
		if err != nil {
			return false
		}
	}
	ix.setMeta("copy", s.copyStamp())
	ix.setMeta("copy due", "")
	return true
}

func (s *Store) writeCopy(ix *Index) error {
	fresh := s.paths.NewIndexCopy()
	removeDatabase(fresh)
	defer removeDatabase(fresh)
	if err := os.WriteFile(fresh, nil, safefile.FileMode); err != nil {
		return err
	}
	copyIndex.run(ix, params{"path": fresh})
	if ix.err != nil {
		return ix.err
	}
	return os.Rename(fresh, s.paths.IndexCopy())
}
