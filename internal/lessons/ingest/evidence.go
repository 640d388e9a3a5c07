package ingest

import (
	"cmp"
	"fmt"
	"slices"
	"strings"
	"time"

	"mull/internal/history"
	"mull/internal/host/transcript"
	"mull/internal/lessons"
	"mull/internal/project"
	"mull/internal/text"
	"mull/internal/text/redact"
)

// How many characters of each kind of text the model is given, and how many bytes in one batch.
const (
	requestLength = 700
	replyLength   = 700
	signalLength  = 300
	batchSize     = 60_000
	sessionSize   = 20_000
)

// unit is a session's new tasks, or a commit: what the model reads at once, and once only.
type unit struct {
	// mark and upTo go into the ledger when it has been read.
	mark    string
	upTo    int64
	time    time.Time
	session history.Session
	commit  history.Commit
}

// exhibit is a piece of evidence that can be cited.
type exhibit struct {
	source lessons.Source
	time   time.Time
	text   string
	// task is set for a session's, and revert for a commit that is one.
	task   *history.Task
	revert bool
	files  []string
}

// citation is the exhibit's label, and all that the model may cite it by.
func (e exhibit) citation() string {
	short := e.source
	short.Ref = text.ShortID(short.Ref)
	return short.String()
}

// unread returns what is new, the newest first, as far back as any section looks.
func unread(ix *history.Index, scope history.Scope, format lessons.Format, read map[string]int64) (units []unit) {
	days := 0
	for _, section := range format.Sections {
		days = max(days, cmp.Or(section.RecencyDays, 365))
	}
	since := ix.LastActive(scope).AddDate(0, 0, -days)
	for _, s := range ix.Sessions(scope, since) {
		if u := (unit{mark: project.Hash(s.ID), upTo: s.Ended.UnixMilli(), time: s.Ended, session: s}); read[u.mark] < u.upTo && s.Calls+s.Messages > 0 {
			units = append(units, u)
		}
	}
	for _, c := range ix.Commits(scope, since) {
		// Not by its id, which a rebase changes.
		if u := (unit{mark: project.Hash(fmt.Sprint(c.Time.Unix(), c.Subject)), upTo: 1, time: c.Time, commit: c}); read[u.mark] == 0 {
			units = append(units, u)
		}
	}
	slices.SortStableFunc(units, func(a, b unit) int { return b.time.Compare(a.time) })
	return units
}

// gather takes units until a batch is full, and returns their exhibits, oldest first. Those in until go no further than that.
func gather(library transcript.Library, ix *history.Index, scope history.Scope, units []unit, read, until map[string]int64) (taken []unit, exhibits []exhibit) {
	reverts := ix.Signals(scope, history.Revert)
	size := 0
	for _, u := range units {
		more := []exhibit{commitExhibit(u.commit, reverts)}
		if u.commit.ID == "" {
			more, u.upTo = sessionExhibits(library, ix.Story(u.session), read[u.mark], cmp.Or(until[u.mark], u.upTo))
		}
		if size += sizeOf(more); size > batchSize && len(taken) > 0 {
			break
		}
		taken, exhibits = append(taken, u), append(exhibits, more...)
	}
	slices.SortStableFunc(exhibits, func(a, b exhibit) int { return a.time.Compare(b.time) })
	return taken, exhibits
}

func sizeOf(exhibits []exhibit) (size int) {
	for _, e := range exhibits {
		size += len(e.text)
	}
	return size
}

func line(label, words string, limit int) string {
	if words = strings.TrimSpace(words); words == "" {
		return ""
	}
	return label + ": " + text.Line(redact.Clip(words, limit)) + "\n"
}

func commitExhibit(c history.Commit, reverts []history.Signal) exhibit {
	return exhibit{
		source: lessons.Source{Kind: lessons.Commit, Ref: c.ID}, time: c.Time, files: c.Files,
		text:   line("subject", c.Subject, signalLength) + line("message", c.Body, replyLength) + line("files", text.Some(c.Files, 8), replyLength),
		revert: slices.ContainsFunc(reverts, func(s history.Signal) bool { return s.Commit == c.ID }),
	}
}

// sessionExhibits covers what happened between two times, up to a size, and returns the time that it got to.
func sessionExhibits(library transcript.Library, story history.Story, after, until int64) (exhibits []exhibit, upTo int64) {
	var replies []transcript.Said
	if story.Transcript != "" && !story.SourceLost {
		replies, _ = library.Replies(story.Transcript, replyLength) // what is in the index still tells much
	}
	tasks := tasksOf(story)
	for i, task := range tasks {
		if task.Ended.UnixMilli() <= after || task.Started.UnixMilli() > until {
			continue
		}
		during := func(t time.Time) bool {
			return !t.Before(task.Started) && t.UnixMilli() > after && (i == len(tasks)-1 || t.Before(tasks[i+1].Started))
		}
		exhibits = append(exhibits, taskExhibit(task,
			slices.DeleteFunc(slices.Clone(story.Signals), func(s history.Signal) bool { return !during(s.Time) }),
			slices.DeleteFunc(slices.Clone(replies), func(r transcript.Said) bool { return !during(r.Time) })))
	}
	for _, c := range story.Checkpoints {
		if c.Summary.Intent != "" && c.Time.UnixMilli() > after {
			exhibits = append(exhibits, checkpointExhibit(c))
		}
	}
	slices.SortStableFunc(exhibits, func(a, b exhibit) int { return a.time.Compare(b.time) })
	size := 0
	for i, e := range exhibits {
		if size > sessionSize && e.time.UnixMilli() > upTo {
			return exhibits[:i], min(upTo, until)
		}
		size, upTo = size+len(e.text), e.time.UnixMilli()
	}
	return exhibits, until
}

func checkpointExhibit(c history.Checkpoint) exhibit {
	s := c.Summary
	return exhibit{source: lessons.Source{Kind: lessons.Checkpoint, Ref: c.ID}, time: c.Time,
		text: line("intent", s.Intent, signalLength) + line("outcome", s.Outcome, signalLength) + line("learned", strings.Join(s.Learnings, " | "), 2*replyLength) +
			line("friction", strings.Join(s.Friction, " | "), replyLength) + line("open", strings.Join(s.OpenItems, " | "), replyLength)}
}

func taskExhibit(task history.Task, signals []history.Signal, replies []transcript.Said) exhibit {
	const mostSignals, mostAsides = 8, 2
	e := exhibit{source: lessons.Source{Kind: lessons.Session, Ref: task.Session, Line: task.Line}, time: task.Ended, task: &task, files: task.Files}
	var out strings.Builder
	out.WriteString(line("user", task.Prompt, requestLength))
	if len(replies) > 0 {
		// The longest on the way are those that explain a choice or a change of course.
		asides := slices.SortedStableFunc(slices.Values(replies[:len(replies)-1]), func(a, b transcript.Said) int { return len(b.Text) - len(a.Text) })
		asides = slices.SortedStableFunc(slices.Values(asides[:min(len(asides), mostAsides)]), func(a, b transcript.Said) int { return a.Time.Compare(b.Time) })
		for _, aside := range asides {
			out.WriteString(line("agent", aside.Text, signalLength))
		}
	}
	signals = slices.CompactFunc(signals, func(a, b history.Signal) bool { return a.Text == b.Text && a.Kind == b.Kind })
	for _, s := range signals[:min(len(signals), mostSignals)] {
		if s.Text == task.Prompt {
			s.Text = "the user's message above"
		}
		out.WriteString(line(string(s.Kind), s.Summary(), signalLength))
	}
	if len(task.Files) > 0 {
		out.WriteString(line("edited", text.Some(task.Files, 8), replyLength) + line("outcome", string(task.Outcome)+" "+task.Check, signalLength))
	}
	if len(replies) > 0 {
		out.WriteString(line("agent, at the end", replies[len(replies)-1].Text, replyLength))
	}
	e.text = out.String()
	return e
}

func present(exhibits []exhibit) string {
	var out strings.Builder
	out.WriteString("# Evidence\n")
	for _, e := range exhibits {
		fmt.Fprintf(&out, "\n[%s] %s\n%s", e.citation(), lessons.DateOf(e.time), e.text)
	}
	return out.String()
}

// cited returns the exhibits that the citations name, or the first citation that names none.
func cited(exhibits []exhibit, citations []string) (found []exhibit, invented string) {
	for _, citation := range citations {
		wanted, before := lessons.ParseSource(strings.Trim(citation, "[] ")), len(found)
		for _, e := range exhibits {
			named := wanted.Ref == e.source.Ref || wanted.Ref == text.ShortID(e.source.Ref) || len(wanted.Ref) >= 7 && strings.HasPrefix(e.source.Ref, wanted.Ref)
			if wanted.Kind == e.source.Kind && named && (wanted.Line == e.source.Line || wanted.Line == 0) {
				found = append(found, e)
			}
		}
		if len(found) == before {
			return nil, citation
		}
	}
	return found, ""
}
