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

// missing is the damage of an index that has left only its copy.
const missing = "it is missing"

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
		if damage == missing {
			notice = fmt.Sprintf("the index was missing, so it was restored from %s. %s", s.paths.IndexCopy(), rescue.report())
		}
		noticeErr := s.leaveNotice(notice)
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
	if isGone(damaged) && damage != missing {
		if err := os.Rename(s.Path(), damaged); err != nil && !begun {
			return "", "", fmt.Errorf("cannot set the damaged index aside: %w", err)
		}
	}
	if isGone(s.Path()) && damage != missing {
		_ = os.Rename(s.Path()+"-wal", damaged+"-wal")
	}
	return damaged, damage, nil
}

func describeDamage(err error) string {
	message := strings.TrimPrefix(err.Error(), errDamaged.Error()+": ")
	withoutCode, _, _ := strings.Cut(message, " (")
	return text.Clip(text.Line(withoutCode), 80)
}

// leaveNotice adds to what the user has yet to be told.
func (s *Store) leaveNotice(notice string) error {
	if earlier, err := safefile.Read(s.paths.RepairNotice(), safefile.MB); err == nil {
		notice = string(earlier) + " " + text.Capitalised(notice)
	}
	return safefile.Write(s.paths.RepairNotice(), []byte(notice))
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
