package history

import (
	"context"
	"encoding/binary"
	"errors"
	"fmt"
	"io"
	"os"
	"path/filepath"
	"strings"

	"mull/internal/files/safefile"
	"mull/internal/text"
)

func (s *Store) copyPath() string    { return s.paths.IndexCopy() }
func (s *Store) damagedPath() string { return s.paths.DamagedIndex() }

func (s *Store) damagedCopies() (paths []string) {
	entries, _ := os.ReadDir(filepath.Dir(s.Path()))
	for _, entry := range entries {
		if strings.HasPrefix(entry.Name(), filepath.Base(s.damagedPath())) {
			paths = append(paths, filepath.Join(s.paths.History(), entry.Name()))
		}
	}
	return paths
}

// keepCopy runs when sessions lose their transcripts, since the index is then the only place that has them.
func (s *Store) keepCopy(ix *Index) {
	if ix.number("SELECT count(*) FROM sessions WHERE lost") == 0 {
		return
	}
	fresh := s.copyPath() + ".new"
	defer removeDatabase(fresh)
	if os.WriteFile(fresh, nil, safefile.FileMode) != nil {
		return
	}
	// A full disk must not fail the update, and damage must not replace a good copy.
	if ix.exec("VACUUM INTO ?", fresh); ix.err == nil {
		_ = os.Rename(fresh, s.copyPath())
	} else if !isDamage(ix.err) {
		ix.err = nil
	}
}

// repairNote names the damaged file and the cause, for as long as its salvage is not over.
func (s *Store) repairNote() string { return s.paths.RepairNote() }

// repair sets a damaged index aside and builds a new one, or takes up a repair that was killed. The caller holds the lock.
func (s *Store) repair(ctx context.Context, cause error) error {
	forgotten, err := s.readForgotten()
	if err != nil {
		return err
	}
	ctx = context.WithoutCancel(ctx)
	note, _ := os.ReadFile(s.repairNote())
	name, damage, begun := strings.Cut(string(note), "\n")
	damaged := filepath.Join(s.paths.History(), filepath.Base(name))
	if !begun {
		damaged, damage = safefile.UnusedName(s.damagedPath()+".", ""), damageOf(cause)
		if err := safefile.Write(s.repairNote(), []byte(filepath.Base(damaged)+"\n"+damage)); err != nil {
			return err
		}
	}
	if isGone(damaged) {
		if err := os.Rename(s.Path(), damaged); err != nil && !begun {
			return fmt.Errorf("cannot set the damaged index aside: %w", err)
		}
	}
	if isGone(s.Path()) {
		_ = os.Rename(s.Path()+"-wal", damaged+"-wal")
	}
	if err := s.create(ctx); err != nil {
		return err
	}
	rescue := salvage{forgotten: forgotten, wanted: map[int64]bool{}}
	mended := damaged + ".mended"
	defer removeDatabase(mended)
	for _, path := range []string{damaged, mended, s.copyPath()} {
		if path == mended && (rescue.listed || withHeaderOf(s.Path(), damaged, mended) != nil) {
			continue
		}
		if !isGone(path) {
			_ = s.connected(ctx, true, func(ix *Index) error {
				ix.declared, _ = s.readDeclarations()
				rescue.from(ix, path, path != s.copyPath())
				return nil
			})
		}
	}
	return s.connected(ctx, true, func(ix *Index) error {
		notice := fmt.Sprintf("the index was damaged (%s), so it was set aside as %s and rebuilt. %s", damage, damaged, rescue.report())
		if err := errors.Join(safefile.Write(s.paths.RepairNotice(), []byte(notice)), os.Remove(s.repairNote())); err != nil {
			return err
		}
		u, err := s.newUpdate(Request{Scope: Scope{All: true}})
		if err != nil {
			return err
		}
		return u.on(ix).run()
	})
}

func damageOf(err error) string {
	cause, _, _ := strings.Cut(strings.TrimPrefix(err.Error(), errDamaged.Error()+": "), " (")
	return text.Clip(text.Line(cause), 80)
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

// withHeaderOf copies a database with a sound one's header, for when only its first bytes are ruined.
func withHeaderOf(sound, damaged, mended string) error {
	const headerSize, pageCountAt = 100, 28
	header, err := os.ReadFile(sound)
	if err != nil {
		return err
	}
	source, err := os.Open(damaged)
	if err != nil {
		return err
	}
	defer source.Close()
	target, err := os.OpenFile(mended, os.O_CREATE|os.O_TRUNC|os.O_WRONLY, safefile.FileMode)
	if err != nil {
		return err
	}
	binary.BigEndian.PutUint32(header[pageCountAt:], 0) // which makes SQLite go by the file's size
	_, copyErr := io.Copy(target, source)
	_, headerErr := target.WriteAt(header[:headerSize], 0)
	return errors.Join(copyErr, headerErr, target.Close())
}

// salvage copies out of old databases what the sources no longer have.
type salvage struct {
	forgotten forgotten
	// wanted are the sessions with no transcript, true once all their rows have been copied.
	wanted map[int64]bool
	// listed is set if the damaged index could still name all its sessions.
	listed bool
}

// from takes each table by itself, since damage is mostly in a few pages.
func (r *salvage) from(ix *Index, path string, current bool) {
	try := func(work func()) bool {
		work()
		ok := ix.err == nil
		ix.err = nil
		return ok
	}
	ix.script("PRAGMA writable_schema = ON") // lets a truncated file open
	if ix.exec("ATTACH ? AS old", path); ix.number("PRAGMA old.user_version") <= 0 && current && !strings.HasSuffix(path, ".mended") {
		return
	}
	var sessions []int64
	listed := try(func() {
		var key int64
		var id, transcript string
		ix.each("SELECT key, id, transcript FROM old.sessions", nil, of(&key, &id, &transcript), func() {
			if (transcript == "" || isGone(transcript)) && !r.wanted[key] && !r.forgotten.hasSession(id) {
				sessions = append(sessions, key)
			}
		})
	})
	r.listed = r.listed || listed && current
	for _, session := range sessions {
		whole := try(func() { ix.copyRows("sessions", "key = ?", session) })
		for _, table := range []string{"messages", "calls", "usage", "signals", "checkpoints"} {
			whole = try(func() { ix.copyRows(table, "session = ?", session) }) && whole
		}
		r.wanted[session] = whole
	}
	try(func() { ix.copyRows("records", "session IN (SELECT key FROM main.sessions)") })
	try(func() {
		for _, project := range column[string](ix, "SELECT DISTINCT project FROM old.commits") {
			if isGone(project) {
				ix.copyRows("commits", "project = ?", project)
				ix.copyRows("signals", "session = 0 AND project = ?", project)
			}
		}
	})
	ix.script("DETACH old")
	ix.change(func() {
		ix.exec("UPDATE sessions SET lost = 1 WHERE transcript != ''")
		for _, session := range sessions {
			r.wanted[session] = ix.sumUp(session) && r.wanted[session]
		}
		ix.restoreDocuments()
	})
}

// copyRows goes by the old table's columns, which a later schema only adds to.
func (ix *Index) copyRows(table, where string, args ...any) {
	columns := strings.Join(column[string](ix, "SELECT name FROM pragma_table_info(?1, 'old') WHERE name IN (SELECT name FROM pragma_table_info(?1, 'main'))", table), ", ")
	ix.exec(fmt.Sprintf("INSERT OR IGNORE INTO main.%s (%s) SELECT %[2]s FROM old.%[1]s WHERE %[3]s", table, columns, where), args...)
}

func (r *salvage) report() string {
	saved := 0
	for _, whole := range r.wanted {
		if whole {
			saved++
		}
	}
	report := ""
	if saved > 0 {
		report = "Salvaged " + text.Count(saved, "session") + " with no transcript. "
	}
	switch lost := len(r.wanted) - saved; {
	case lost > 0:
		return report + "Lost, wholly or in part: " + text.Count(lost, "session") + " with no transcript."
	case !r.listed:
		return report + "Lost: any session whose transcript was deleted since the last update."
	}
	return report + "Nothing was lost."
}
