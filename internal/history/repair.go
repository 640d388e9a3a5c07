package history

import (
	"context"
	"errors"
	"fmt"
	"os"
	"path/filepath"
	"strings"

	"mull/internal/files/safefile"
	"mull/internal/text"
)

var (
	selectHasLostSessions = newQuery[bool]("SELECT EXISTS (SELECT 1 FROM sessions WHERE lost)")
	copyIndex             = newStatement("VACUUM INTO :path")
)

// keepCopy runs when sessions lose their transcripts, since the index is then the only place that has them.
func (s *Store) keepCopy(ix *Index) {
	if !selectHasLostSessions.one(ix, params{}) {
		return
	}
	fresh := s.paths.NewIndexCopy()
	defer removeDatabase(fresh)
	if err := os.WriteFile(fresh, nil, safefile.FileMode); err != nil {
		return
	}
	copyIndex.run(ix, params{"path": fresh})
	// A full disk must not fail the update, and damage must not replace a good copy.
	if ix.err == nil {
		_ = os.Rename(fresh, s.paths.IndexCopy())
	} else if !isDamage(ix.err) {
		ix.err = nil
	}
}

// repair sets a damaged index aside and builds a new one, or takes up a repair that was killed.
// The caller holds the lock.
func (s *Store) repair(ctx context.Context, cause error) error {
	forgotten, err := s.readForgotten()
	if err != nil {
		return err
	}
	ctx = context.WithoutCancel(ctx)
	damaged, damage, err := s.setAside(cause)
	if err != nil {
		return err
	}
	if err := s.create(ctx); err != nil {
		return err
	}
	rescue := salvage{store: s, forgotten: forgotten, whole: map[int64]bool{}}
	rescue.run(ctx, damaged)

	return s.connected(ctx, asWriter, func(ix *Index) error {
		notice := fmt.Sprintf("the index was damaged (%s), so it was set aside as %s and rebuilt. %s",
			damage, damaged, rescue.report())
		noticeErr := safefile.Write(s.paths.RepairNotice(), []byte(notice))
		noteErr := os.Remove(s.paths.RepairNote())
		if err := errors.Join(noticeErr, noteErr); err != nil {
			return err
		}
		u, err := s.newUpdate(Request{Scope: Scope{All: true}})
		if err != nil {
			return err
		}
		return u.run(ix)
	})
}

// setAside renames the index, and returns its new path and what is wrong with it. It first writes
// both in the repair note, so that a repair that is killed goes on with the same file.
func (s *Store) setAside(cause error) (damaged, damage string, err error) {
	note, _ := os.ReadFile(s.paths.RepairNote())
	name, damage, begun := strings.Cut(string(note), "\n")
	damaged = s.paths.DamagedIndex(name)
	if !begun {
		damaged = s.paths.NewDamagedIndex()
		damage = describeDamage(cause)
		if err := safefile.Write(s.paths.RepairNote(), []byte(filepath.Base(damaged)+"\n"+damage)); err != nil {
			return "", "", err
		}
	}
	if isGone(damaged) {
		if err := os.Rename(s.Path(), damaged); err != nil && !begun {
			return "", "", fmt.Errorf("cannot set the damaged index aside: %w", err)
		}
	}
	if isGone(s.Path()) {
		_ = os.Rename(s.Path()+"-wal", damaged+"-wal")
	}
	return damaged, damage, nil
}

func describeDamage(err error) string {
	message := strings.TrimPrefix(err.Error(), errDamaged.Error()+": ")
	withoutCode, _, _ := strings.Cut(message, " (")
	return text.Clip(text.Line(withoutCode), 80)
}

// TakeNotice returns, once, what the user has yet to be told of a repair.
func (s *Store) TakeNotice() error {
	notice, err := safefile.Read(s.paths.RepairNotice(), safefile.MB)
	if err != nil {
		return nil //nolint:nilerr // There is nothing to tell.
	}
	_ = os.Remove(s.paths.RepairNotice())
	return errors.New(string(notice))
}
