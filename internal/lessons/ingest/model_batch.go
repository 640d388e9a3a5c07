package ingest

import (
	"cmp"
	"fmt"
	"slices"
	"time"

	"mull/internal/history"
	"mull/internal/host/transcript"
	"mull/internal/lessons"
	"mull/internal/project"
)

// batchSize and sessionSize are how many bytes of evidence the model is given at once, and of one session.
const (
	batchSize   = 60_000
	sessionSize = 20_000
)

// unit is a session's new tasks, or a commit. The model reads each only once.
type unit struct {
	// mark names it in the progress, and upTo says how far it is read: for a session, a time in milliseconds.
	mark string
	upTo int64
	time time.Time
	// One of these two is set.
	session history.Session
	commit  history.Commit
}

// batch is what the model reads at once. Its exhibits come oldest first.
type batch struct {
	units    []unit
	exhibits []exhibit
}

// marks returns how far each unit is read once the batch is.
func (b batch) marks() map[string]int64 {
	marks := map[string]int64{}
	for _, u := range b.units {
		marks[u.mark] = u.upTo
	}
	return marks
}

// unreadUnits returns what is new, the newest first, as far back as any section looks.
func unreadUnits(ix *history.Index, scope history.Scope, format lessons.Format, read map[string]int64) (units []unit) {
	const daysIfUnlimited = 365
	days := 0
	for _, section := range format.Sections {
		days = max(days, cmp.Or(section.RecencyDays, daysIfUnlimited))
	}
	since := ix.LastActive(scope).AddDate(0, 0, -days)
	for _, s := range ix.Sessions(scope, since) {
		u := unit{mark: project.Hash(s.ID), upTo: s.Ended.UnixMilli(), time: s.Ended, session: s}
		if read[u.mark] < u.upTo && s.Calls+s.Messages > 0 {
			units = append(units, u)
		}
	}
	for _, c := range ix.Commits(scope, since) {
		// A commit is not marked by its id, which a rebase changes.
		mark := project.Hash(fmt.Sprint(c.Time.Unix(), c.Subject))
		if read[mark] == 0 {
			units = append(units, unit{mark: mark, upTo: 1, time: c.Time, commit: c})
		}
	}
	slices.SortStableFunc(units, func(a, b unit) int { return b.time.Compare(a.time) })
	return units
}

// gather takes units until a batch is full. A session that has been triaged goes no further than it did then.
func (r *modelRun) gather(ix *history.Index, units []unit) (b batch) {
	reverts := ix.Signals(r.scope(), history.Revert)
	size := 0
	for _, u := range units {
		var exhibits []exhibit
		if u.commit.ID != "" {
			exhibits = []exhibit{commitExhibit(u.commit, reverts)}
		} else {
			story := ix.Story(u.session)
			until := cmp.Or(r.Triaged[u.mark], u.upTo)
			exhibits = sessionExhibits(story, r.repliesOf(story), r.Read[u.mark], until)
			exhibits, u.upTo = withinSessionSize(exhibits, until)
		}
		for _, e := range exhibits {
			size += len(e.text)
		}
		if size > batchSize && len(b.units) > 0 {
			break
		}
		b.units = append(b.units, u)
		b.exhibits = append(b.exhibits, exhibits...)
	}
	slices.SortStableFunc(b.exhibits, oldestFirst)
	return b
}

// repliesOf returns what the agent said, if the transcript can be read. The index tells much even without it.
func (r *modelRun) repliesOf(story history.Story) []transcript.Said {
	if story.Transcript == "" || story.SourceLost {
		return nil
	}
	replies, _ := r.History.Transcripts().Replies(story.Transcript, replyLength)
	return replies
}

// withinSessionSize returns the first exhibits, and the time that they reach.
// It never cuts between two of the same moment, since the second would then count as read.
func withinSessionSize(exhibits []exhibit, until int64) (kept []exhibit, upTo int64) {
	size := 0
	for i, e := range exhibits {
		if size > sessionSize && e.time.UnixMilli() > upTo {
			return exhibits[:i], min(upTo, until)
		}
		size += len(e.text)
		upTo = e.time.UnixMilli()
	}
	return exhibits, until
}
