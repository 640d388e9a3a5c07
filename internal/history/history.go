// Package history is the index of past sessions and commits: one SQLite file, which is
// the user's data and no cache, since agents delete their transcripts.
//
// Start at Open. Update brings it in step with the sources, and Read lends it for queries.
// Writers take turns on a file lock, readers never wait, and all text is redacted on its way in.
//
// An update finds the changed files (update*.go), extracts facts from their events (extract*.go),
// saves them (save.go) and sums each session up into tasks and totals (course.go, summary.go).
// Rederive does the same for old history once the rules have changed (rederive*.go).
// The queries are in query*.go and search.go, and changes.go tells readers what is new.
// The settings hide history (hiding.go) until its deletion is confirmed (prune.go, retention.go).
package history

import (
	"context"
	"errors"
	"fmt"
	"io/fs"
	"os"
	"path/filepath"
	"sync/atomic"
	"time"

	"golang.org/x/sys/unix"
	"modernc.org/sqlite"
	sqlite3 "modernc.org/sqlite/lib"

	"mull/internal/files/safefile"
	"mull/internal/host/hosts"
	"mull/internal/host/transcript"
	"mull/internal/project/config"
	"mull/internal/project/decisions"
	"mull/internal/project/state"
	"mull/internal/system/clock"
	"mull/internal/text/hint"
)

// Store is the index's place on disk. It is safe for concurrent use.
type Store struct {
	dirs        config.Dirs
	clock       clock.Clock
	paths       state.Folder
	decisions   decisions.Store
	transcripts transcript.Library
	idle        idleReader
	lastView    atomic.Pointer[view]
	// rules is RulesVersion, but for tests.
	rules int
}

// Open touches no file.
func Open(dirs config.Dirs, now clock.Clock) *Store {
	return &Store{
		dirs:        dirs,
		clock:       now,
		paths:       dirs.Paths(),
		decisions:   decisions.Open(dirs.Paths(), ""),
		transcripts: hosts.Transcripts(dirs),
		rules:       RulesVersion,
	}
}

// Transcripts returns the library that the index is read from.
func (s *Store) Transcripts() transcript.Library { return s.transcripts }

// Close is for a process about to end. Otherwise the connection kept between reads soon closes by itself.
func (s *Store) Close() { s.idle.close() }

// Path is the index's file.
func (s *Store) Path() string { return s.paths.Index() }

// DerivedLock is the lock to hold while making something from history, so that it cannot outlive a forgetting.
func (s *Store) DerivedLock() string { return s.paths.DerivedLock() }

// DerivedDir is for copies of what the index holds. It is emptied whenever anything is removed from the index.
func (s *Store) DerivedDir() string { return s.paths.Derived() }

// Exists reports whether an index has been made. One that is missing still exists in its copy.
func (s *Store) Exists() bool { return !isGone(s.Path()) || !isGone(s.paths.IndexCopy()) }

// Scope is the project to work on, by its identity, or every project.
type Scope struct {
	Project string
	All     bool
}

// only is the value of a statement's parameter ":scope".
func (s Scope) only() string {
	if s.All {
		return ""
	}
	return s.Project
}

// onlyKey is like only, for a table that has the keys of projects in place of their identities.
func (s Scope) onlyKey() any {
	if s.only() == "" {
		return ""
	}
	return keyOf(s.Project)
}

type patienceKey struct{}

// WithPatience bounds the wait for another writer, and not the work itself.
func WithPatience(ctx context.Context, wait time.Duration) context.Context {
	return context.WithValue(ctx, patienceKey{}, wait)
}

// Read lends the index to use, which sees one moment of it, without what the settings hide.
// If the index turns out to be damaged or missing, it is rebuilt and use runs again.
func (s *Store) Read(ctx context.Context, use func(*Index) error) error {
	read := func(ix *Index) error {
		ix.script("BEGIN")
		ix.hide()
		if err := use(ix); err != nil {
			return err
		}
		ix.unhide()
		ix.script("COMMIT")
		return nil
	}
	err := s.connected(ctx, asReader, read)
	if isDamage(err) || errors.Is(err, errNotReady) {
		// Another process may be repairing or creating it, so look again with the lock held.
		return s.write(ctx, read)
	}
	return s.explain(err)
}

// write lends the index to the one process that may change it.
func (s *Store) write(ctx context.Context, change func(*Index) error) error {
	waiting := ctx
	if patience, ok := ctx.Value(patienceKey{}).(time.Duration); ok {
		var cancel context.CancelFunc
		waiting, cancel = context.WithTimeout(ctx, patience)
		defer cancel()
	}
	return s.explain(safefile.LockedUntil(waiting, s.paths.IndexLock(), func() error {
		s.idle.close() // Only the last connection to close empties the WAL into the index.
		err := errDamaged
		if isGone(s.paths.RepairNote()) {
			err = s.connected(ctx, asWriter, change)
		}
		if !isDamage(err) {
			return err
		}
		if err := s.repair(ctx, err); err != nil {
			return err
		}
		return s.connected(ctx, asWriter, change)
	}))
}

// explain adds a next step to an error of SQLite's.
func (s *Store) explain(err error) error {
	cause, ok := errors.AsType[*sqlite.Error](err)
	if !ok {
		return err
	}
	// SQLite has its own words, such as "disk I/O error", for what the system says more plainly.
	if refusal := unix.Access(filepath.Dir(s.Path()), unix.W_OK); refusal != nil {
		err = refusal
	} else if cause.Code() == sqlite3.SQLITE_IOERR_SHMSIZE || cause.Code() == sqlite3.SQLITE_FULL {
		err = unix.ENOSPC
	}
	err = fmt.Errorf("cannot use the index %s: %w", s.Path(), err)
	return hint.Add(err, "check the free space and the permissions there")
}

func isGone(path string) bool {
	_, err := os.Stat(path)
	return errors.Is(err, fs.ErrNotExist)
}
