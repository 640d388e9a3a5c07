package history

import (
	"context"
	"encoding/binary"
	"errors"
	"fmt"
	"io"
	"os"
	"strings"

	"mull/internal/files/safefile"
	"mull/internal/text"
)

// salvage copies out of old databases what the sources no longer have.
//
// Its SQL names the attached database "old", whose schema may be any earlier one. It is
// therefore not declared with newQuery, and the tests of repairs check it.
type salvage struct {
	store     *Store
	forgotten forgotten
	// takesAll is set once the sources have been read. Until then, only what they no longer have is taken.
	takesAll bool
	// whole has the sessions that are wanted, and is true for each whose rows have all been copied.
	whole map[int64]bool
	// listed is set if the damaged index could still name all its sessions.
	listed bool
}

// run tries the damaged index, then that with a sound header, and then the copy.
func (r *salvage) run(ctx context.Context, damaged string) {
	r.listed = r.from(ctx, damaged, true)
	mended := damaged + ".mended"
	defer removeDatabase(mended)
	if !r.listed {
		if err := copyWithHeader(damaged, mended, r.store.Path()); err == nil {
			r.listed = r.from(ctx, mended, false)
		}
	}
	r.from(ctx, r.store.paths.IndexCopy(), false)
}

// from takes what it can from one database, and reports whether that could name all its sessions.
func (r *salvage) from(ctx context.Context, path string, checkVersion bool) (listed bool) {
	if isGone(path) {
		return false
	}
	// What cannot be read is lost, and the report says so.
	err := r.store.connected(ctx, asWriter, func(ix *Index) error {
		ix.declared, _ = r.store.readDeclarations()
		ix.script("PRAGMA writable_schema = ON") // This lets a truncated file open.
		statement{"ATTACH :path AS old"}.run(ix, params{"path": path})
		version := query[int]{"PRAGMA old.user_version"}.one(ix, params{})
		if checkVersion && version <= 0 {
			return nil
		}
		var sessions []int64
		listed = ix.try(func() { sessions = r.wantedSessions(ix) })
		r.copyAll(ix, sessions)
		ix.script("DETACH old")
		r.sumUp(ix, sessions)
		return nil
	})
	return listed && err == nil
}

// try does work and drops its error, so that damage in a few pages costs only what they hold.
func (ix *Index) try(work func()) (succeeded bool) {
	work()
	succeeded = ix.err == nil
	ix.err = nil
	return succeeded
}

// wantedSessions returns those that the index lacks, or has only the start of. Forks come after their parents.
func (r *salvage) wantedSessions(ix *Index) (keys []int64) {
	type oldSession struct {
		sessionRow
		Started int64
	}
	lacking := query[oldSession]{`
		SELECT key, id, project, transcript, started FROM old.sessions AS theirs
		WHERE ended > coalesce((SELECT ended FROM main.sessions WHERE key = theirs.key), -1) OR :retry
		ORDER BY parent != ''`}
	lacking.each(ix, params{"retry": !r.takesAll}, func(s oldSession) {
		isForgotten := r.forgotten.hasSession(s.ID) || r.forgotten.recordsOf(s.Project)(0, s.Started)
		if (r.takesAll || isGone(s.Transcript)) && !r.whole[s.Key] && !isForgotten {
			keys = append(keys, s.Key)
		}
	})
	return keys
}

func (r *salvage) copyAll(ix *Index, sessions []int64) {
	for _, session := range sessions {
		args := params{"session": session}
		r.whole[session] = ix.try(func() { ix.copyRows("sessions", "key = :session", args) })
		for _, table := range []string{"messages", "calls", "usage", "signals", "checkpoints"} {
			copied := ix.try(func() { ix.copyRows(table, "session = :session", args) })
			if !copied {
				r.whole[session] = false
			}
		}
	}
	ix.try(func() { ix.copyRows("records", "session"+inSessions, params{"sessions": listOf(sessions)}) })
	ix.try(func() { r.copyCommits(ix) })
}

// copyCommits passes over one that has been amended, which the index has under the same time.
func (r *salvage) copyCommits(ix *Index) {
	const isWanted = `project = :project AND time > :forgotten
		AND time NOT IN (SELECT time FROM main.commits WHERE project = :project)`
	projects := query[string]{"SELECT DISTINCT project FROM old.commits"}.all(ix, params{})
	for _, project := range projects {
		if r.takesAll || isGone(project) {
			ix.copyRows("commits", isWanted, params{"project": project, "forgotten": r.forgotten.until(project)})
		}
	}
	ix.copyRows("signals", "session = 0 AND key IN (SELECT key FROM main.commits)", params{})
}

// copyRows goes by the old table's columns, which a later schema only adds to. A session gets its end
// only when it is summed up, and so is still wanted after a kill.
func (ix *Index) copyRows(table, condition string, args params) {
	shared := query[string]{`SELECT name FROM pragma_table_info(:table, 'old')
		WHERE name IN (SELECT name FROM pragma_table_info(:table, 'main')) AND name != 'ended'`}.all(ix, params{"table": table})
	sql := fmt.Sprintf("INSERT OR IGNORE INTO main.%[1]s (%[2]s) SELECT %[2]s FROM old.%[1]s WHERE %[3]s",
		table, strings.Join(shared, ", "), condition)
	statement{sql}.run(ix, args)
}

func (r *salvage) sumUp(ix *Index, sessions []int64) {
	ix.transact(func() {
		for _, session := range sessions {
			kept := ix.sumUp(session, beforeAllRows)
			if !kept {
				r.whole[session] = false
			}
		}
		ix.restoreDocuments()
		for _, project := range ix.Projects() {
			ix.noteEverything(project)
		}
	})
}

func (r *salvage) count() (saved, lost int) {
	for _, whole := range r.whole {
		if whole {
			saved++
		}
	}
	return saved, len(r.whole) - saved
}

func (r *salvage) report() string {
	saved, lost := r.count()
	report := ""
	if saved > 0 {
		report = "Salvaged " + text.Count(saved, "session") + " with no transcript. "
	}
	switch {
	case lost > 0:
		return report + "Lost, wholly or in part: " + text.Count(lost, "session") + " with no transcript."
	case !r.listed:
		return report + "Lost: any session whose transcript was deleted since the last update."
	}
	return report + "Nothing was lost."
}

// copyWithHeader copies a database with a sound one's header, for when only its first bytes are ruined.
func copyWithHeader(damaged, mended, sound string) error {
	const headerSize, pageCountAt = 100, 28
	header, err := os.ReadFile(sound)
	if err != nil {
		return err
	}
	binary.BigEndian.PutUint32(header[pageCountAt:], 0) // With no count, SQLite goes by the file's size.

	source, err := os.Open(damaged)
	if err != nil {
		return err
	}
	defer source.Close()
	target, err := os.OpenFile(mended, os.O_CREATE|os.O_TRUNC|os.O_WRONLY, safefile.FileMode)
	if err != nil {
		return err
	}
	_, copyErr := io.Copy(target, source)
	_, headerErr := target.WriteAt(header[:headerSize], 0)
	return errors.Join(copyErr, headerErr, target.Close())
}
