package history

import (
	"cmp"
	"encoding/json"
	"path/filepath"
	"slices"
	"strings"
	"time"

	"mull/internal/host/transcript"
)

// candidate is a transcript file that may be read, with whose it is and how far it has been read.
type candidate struct {
	transcript.Found
	from progress
	born int64
	// noted is the key of the project that its source names, or 0.
	noted int64
}

func newCandidate(file transcript.Found, from progress, known source) *candidate {
	c := &candidate{Found: file, from: from, born: file.Modified, noted: known.Project}
	if born := file.Born(); born > 0 {
		c.born = min(born, file.Modified) // A copy keeps the older time.
	}
	return c
}

func (c *candidate) source() source {
	return source{Key: keyOf(c.Path), Project: keyOf(c.from.Place.Project), Stamp: stampOf(c.Found)}
}

// candidates returns the files in the order in which to read them.
func (u *update) candidates(files []transcript.Found) (candidates []*candidate) {
	for _, file := range files {
		known, _ := u.source(keyOf(file.Path))
		from, err := u.progressOf(file, known)
		if err != nil {
			u.problem(file.Path, err)
			continue
		}
		candidates = append(candidates, newCandidate(file, from, known))
	}
	// A fork repeats its parent's records, and they belong to whoever is read first.
	slices.SortFunc(candidates, func(a, b *candidate) int {
		return cmp.Or(cmp.Compare(a.born, b.born), cmp.Compare(a.Size, b.Size), cmp.Compare(a.Path, b.Path))
	})
	u.placeSessions(candidates)
	u.placeSubagents(candidates)
	return candidates
}

// progressOf opens only a file that has not been read before, and only its start.
func (u *update) progressOf(file transcript.Found, known source) (progress, error) {
	var saved progress
	if err := json.Unmarshal([]byte(known.State), &saved); err == nil {
		return saved, nil
	}
	header, skipped, err := u.store.transcripts.Peek(file.Path)
	if header.Session == "" {
		header.Session, _, _ = strings.Cut(filepath.Base(file.Path), ".jsonl")
	}
	return progress{Cursor: transcript.Cursor{Header: header, Skipped: skipped}}, err
}

// placeSessions finds the project of each candidate that has none yet.
func (u *update) placeSessions(candidates []*candidate) {
	atlas := u.atlas()
	atlas.note(u.Project)
	var placedNow []*candidate
	shortestFirst := func(a, b *candidate) int { return cmp.Compare(len(a.from.Cursor.Dir), len(b.from.Cursor.Dir)) }
	for _, c := range slices.SortedFunc(slices.Values(candidates), shortestFirst) {
		if c.from.Place.Project == "" && c.from.Cursor.Dir != "" {
			c.from.Place = atlas.placeSession(c.from.Cursor.Dir, time.Unix(0, c.born))
			placedNow = append(placedNow, c)
		}
	}
	// The project that was noted for a file earlier still holds: its folder was there then, or it was placed by clues.
	for _, c := range placedNow {
		if c.noted != 0 && c.noted != keyOf(c.from.Place.Project) && atlas.isStray(c.from.Place) {
			c.from.Place.Project = cmp.Or(atlas.repositories()[c.noted], c.from.Place.Project)
		}
	}
}

// placeSubagents gives each its parent's project, wherever it was sent to work.
func (u *update) placeSubagents(candidates []*candidate) {
	parents := map[string]place{}
	for _, c := range candidates {
		if !c.from.Cursor.Subagent {
			parents[c.from.Cursor.Session] = c.from.Place
		}
	}
	for _, c := range candidates {
		if !c.from.Cursor.Subagent || c.from.Cursor.Offset > 0 {
			continue
		}
		parent := parents[c.from.Cursor.Session]
		if parent.Project == "" {
			stored, _ := u.sessionRow(keyOf(c.from.Cursor.Session))
			parent = stored.place()
		}
		// One that strays into an excluded folder stays there, and so stays out.
		if parent.Project != "" && parent.Project != c.from.Place.Project && !u.bounds.excludes(c.from.Place) {
			c.from.Place = parent
		}
	}
}

// fileJobs returns the reading to do, and notes the files that need none.
func (u *update) fileJobs() (jobs []job) {
	var passedOver []source
	for _, c := range u.placedCandidates() {
		s := c.source()
		switch project := c.from.Place.Project; {
		case project == "": // No record names a folder yet.
			s.Project = 0
			s.Skipped = c.from.Cursor.Skipped
			u.report.Skipped = u.report.Skipped.Plus(s.Skipped)
			passedOver = append(passedOver, s)
		case !u.mayKeep(c):
			passedOver = append(passedOver, s)
		case u.All || project == u.Project:
			u.totalBytes += max(0, c.Size-c.from.Cursor.Offset)
			jobs = append(jobs, job{name: c.Path, read: func(send func(batch)) error { return u.readFile(c, send) }})
		default:
			s.Stamp = 0 // It is left to an update of its own project.
			passedOver = append(passedOver, s)
		}
	}
	if len(passedOver) > 0 {
		u.transact(func() {
			for _, s := range passedOver {
				u.saveSource(s)
			}
		})
	}
	return jobs
}

func (u *update) mayKeep(c *candidate) bool {
	return u.bounds.allows(c.from.Place) &&
		!u.forgotten.hasSession(c.from.Cursor.Session) &&
		!u.bounds.expired(time.Unix(0, c.Modified))
}

func (u *update) readFile(c *candidate, send func(batch)) error {
	file, resumed, err := u.store.transcripts.Open(c.Path, c.from.Cursor)
	if err != nil {
		return err
	}
	defer file.Close()
	e := u.newExtractor(c.from.Place, c.from.Cursor.Session, file)
	e.path = c.Path
	if resumed {
		e.resume(c.from, file)
	}
	return e.read(u.ctx, file, c.source(), send)
}
