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

// candidate is a changed file, with whose it is.
type candidate struct {
	transcript.Found
	from progress
	born int64
}

// candidates opens only the files that have not been read before, and only their start.
func (u *update) candidates() (candidates []*candidate) {
	for _, file := range u.changedFiles() {
		c := &candidate{Found: file, born: file.Modified}
		if born := file.Born(); born > 0 {
			c.born = min(born, file.Modified) // a copy keeps the older time
		}
		if json.Unmarshal([]byte(u.state(keyOf(file.Path))), &c.from) != nil {
			header, skipped, err := u.store.transcripts.Peek(file.Path)
			if err != nil {
				u.problem(file.Path, err)
				continue
			}
			name, _, _ := strings.Cut(filepath.Base(file.Path), ".jsonl")
			header.Session = cmp.Or(header.Session, name)
			c.from = progress{Cursor: transcript.Cursor{Header: header, Skipped: skipped}}
		}
		candidates = append(candidates, c)
	}
	// A fork repeats its parent's records, and they belong to whoever is read first.
	slices.SortFunc(candidates, func(a, b *candidate) int {
		return cmp.Or(cmp.Compare(a.born, b.born), cmp.Compare(a.Size, b.Size), cmp.Compare(a.Path, b.Path))
	})
	atlas := u.atlas(u.store.dirs.Home)
	shortestFirst := func(a, b *candidate) int { return cmp.Compare(len(a.from.Cursor.Dir), len(b.from.Cursor.Dir)) }
	for _, c := range slices.SortedFunc(slices.Values(candidates), shortestFirst) {
		if c.from.Place.Project == "" && c.from.Cursor.Dir != "" {
			c.from.Place = atlas.place(c.from.Cursor.Dir)
		}
	}
	u.placeSubagents(candidates)
	return candidates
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
			u.each("SELECT project, root, dir, dir FROM sessions WHERE key = ?", of(keyOf(c.from.Cursor.Session)),
				of(&parent.Project, &parent.Root, &parent.Dir, &parent.RealDir), func() {})
		}
		// One that strays into an excluded folder stays there, and so stays out.
		if parent.Project != "" && parent.Project != c.from.Place.Project && !u.bounds.excludes(c.from.Place) {
			c.from.Place = parent
		}
	}
}

// fileJobs returns the reading to do, and notes the files that need none.
func (u *update) fileJobs() (jobs []job) {
	candidates := u.candidates()
	if len(candidates) == 0 {
		return nil
	}
	u.change(func() {
		for _, c := range candidates {
			at := c.from.Place
			s := source{key: keyOf(c.Path), project: keyOf(at.Project), stamp: stampOf(c.Found)}
			switch {
			case at.Project == "":
				s.project, s.skipped = 0, c.from.Cursor.Skipped
				u.report.Skipped = u.report.Skipped.Plus(s.skipped)
			case !u.bounds.allows(at) || u.forgotten.hasSession(c.from.Cursor.Session) || u.bounds.expired(time.Unix(0, c.Modified)):
			case u.All || at.Project == u.Project:
				u.total += max(0, c.Size-c.from.Cursor.Offset)
				jobs = append(jobs, job{c.Path, func(send func(batch)) error { return u.readFile(c, s, send) }})
				continue
			default:
				s.stamp = 0 // for an update of its own project
			}
			u.saveSource(s)
		}
	})
	return jobs
}

func (u *update) readFile(c *candidate, s source, send func(batch)) error {
	file, resumed, err := u.store.transcripts.Open(c.Path, c.from.Cursor)
	if err != nil {
		return err
	}
	defer file.Close()
	d := u.newDigest(c.from.Place, c.from.Cursor.Session, file)
	if d.path = c.Path; resumed {
		d.resume(c.from, file)
	}
	return d.read(file, s, send)
}

// resume takes from the transcript the texts that saved progress only points to.
func (d *digest) resume(from progress, file *transcript.File) {
	d.progress = from
	file.Reread(from.Cursor.LastReply, func(event transcript.Event) {
		if event.Kind == transcript.Reply && !d.forgotten(keyOf(event.Record), millisOf(event.Time)) {
			d.Dialogue.Reply = strings.Clone(event.Text)
		}
	})
	for _, pending := range d.Pending {
		if pending.Category != transcript.Shell {
			continue
		}
		file.Reread(pending.Offset, func(event transcript.Event) {
			if event.Kind == transcript.Call && event.CallID == pending.ID {
				pending.Command = strings.Clone(event.Command)
			}
		})
	}
}
