package history

import (
	"context"
	"errors"
	"fmt"
	"io/fs"
	"os"
	"strconv"

	"mull/internal/host/transcript"
)

// Scope is the project to work on, by its identity, or every project.
type Scope struct {
	Project string
	All     bool
}

// only is the argument for queries that have "?1 IN (”, project)".
func (s Scope) only() string {
	if s.All {
		return ""
	}
	return s.Project
}

// Request says what to update.
type Request struct {
	Scope
	// Transcripts, if set, are the only files that are looked at, with those of their subagents.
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
	// Removed counts the sessions that the settings no longer allow.
	Removed int `json:"removed"`
	// Problems are the sources that could not be read.
	Problems []error `json:"-"`
}

// source is a row of the table of that name.
type source struct {
	key, project, session, stamp int64
	skipped                      transcript.Skipped
	state                        string
}

func (ix *Index) saveSource(s source) {
	ix.exec("INSERT OR REPLACE INTO sources VALUES (?, ?, ?, ?, ?, ?, ?, ?)",
		s.key, s.project, s.session, s.stamp, s.skipped.Torn, s.skipped.Huge, s.skipped.Unknown, s.state)
}

func (ix *Index) state(key int64) string {
	return ix.text("SELECT state FROM sources WHERE key = ?", key)
}

// update is one run of Update.
type update struct {
	*Index
	Request
	store     *Store
	bounds    bounds
	forgotten forgotten
	files     []transcript.Found
	known     map[int64]source // without their states
	report    Report
	total     int64
	// grown are the sessions that have gained facts, and unsummed those that have since the last commit.
	grown    map[int64]bool
	unsummed []int64
}

// Update reads what is new in the sources. With nothing new it opens none of them and takes no lock.
func (s *Store) Update(ctx context.Context, request Request) (Report, error) {
	u, err := s.newUpdate(request)
	if err != nil {
		return Report{}, err
	}
	behind := true
	if !request.Verify {
		// An error will come again below, where it can be dealt with.
		if err := s.connected(ctx, false, func(ix *Index) error { behind = u.on(ix).behind(); return nil }); err != nil {
			behind = true
		}
	}
	if behind {
		err = s.write(ctx, func(ix *Index) error { return u.on(ix).run() })
	}
	return u.report, err
}

func (s *Store) newUpdate(request Request) (*update, error) {
	bounds, err := s.bounds()
	if err != nil {
		return nil, err
	}
	u := &update{Request: request, store: s, bounds: bounds, grown: map[int64]bool{}}
	for _, place := range s.transcripts.Places() {
		files, problems := place.Find()
		u.files, u.report.Problems = append(u.files, files...), append(u.report.Problems, problems...)
	}
	return u, nil
}

func (u *update) on(ix *Index) *update {
	u.Index, u.known = ix, map[int64]source{}
	var s source
	ix.each("SELECT key, project, stamp FROM sources", nil, of(&s.key, &s.project, &s.stamp), func() { u.known[s.key] = s })
	return u
}

func (u *update) behind() bool {
	return len(u.changedFiles()) > 0 || len(u.changedRepositories()) > 0 || len(u.movedTranscripts()) > 0 || u.outOfBounds()
}

func (u *update) run() (err error) {
	if u.forgotten, err = u.store.readForgotten(); err != nil {
		return err
	}
	if u.declared, err = u.store.readDeclarations(); err != nil {
		return err
	}
	if u.Verify {
		if verdict := u.text("PRAGMA quick_check(1)"); verdict != "ok" && u.err == nil {
			return fmt.Errorf("%w: its pages do not add up", errDamaged)
		}
	}
	u.followSettings()
	u.ingest(u.fileJobs())
	for _, repository := range u.changedRepositories() {
		u.readRepository(repository)
	}
	u.markLost()
	u.prune()
	u.setMeta("updated", strconv.FormatInt(u.store.clock.Now().UnixMilli(), 10))
	u.report.Sessions = len(u.grown)
	return nil
}

func stampOf(file transcript.Found) int64 { return file.Modified*31 + file.Size }

func (u *update) changedFiles() (changed []transcript.Found) {
	project := keyOf(u.Project)
	for _, file := range u.files {
		known, ok := u.known[keyOf(file.Path)]
		if !ok || known.stamp != stampOf(file) && (u.All || known.project == project || known.project == 0) {
			changed = append(changed, file)
		}
	}
	return changed
}

// movedTranscripts returns the sessions whose transcripts have gone or come back, and whether each is lost now.
func (u *update) movedTranscripts() map[int64]bool {
	present := make(map[string]bool, len(u.files))
	for _, file := range u.files {
		present[file.Path] = true
	}
	moved := map[int64]bool{}
	var key int64
	var path string
	var lost bool
	u.each("SELECT key, transcript, lost FROM sessions WHERE ?1 IN ('', project) AND transcript != ''", of(u.only()), of(&key, &path, &lost), func() {
		// One that was not found may only be in a folder that this process does not look in.
		if lost && present[path] || !lost && !present[path] && isGone(path) {
			moved[key] = !lost
		}
	})
	return moved
}

func isGone(path string) bool {
	_, err := os.Stat(path)
	return errors.Is(err, fs.ErrNotExist)
}

func (u *update) markLost() {
	moved := u.movedTranscripts()
	if len(moved) == 0 {
		return
	}
	u.change(func() {
		for session, lost := range moved {
			u.exec("UPDATE sessions SET lost = ? WHERE key = ?", lost, session)
		}
		u.exec("UPDATE sources SET state = '' WHERE state != '' AND session IN (SELECT key FROM sessions WHERE lost)")
	})
	u.store.keepCopy(u.Index)
}

func (u *update) problem(what string, err error) {
	if u.ctx.Err() == nil && !errors.Is(err, fs.ErrNotExist) {
		u.report.Problems = append(u.report.Problems, fmt.Errorf("cannot read %s: %w", what, err))
	}
}
