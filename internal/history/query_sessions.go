package history

import (
	"context"
	"errors"
	"fmt"
	"slices"
	"strings"
	"time"

	"mvdan.cc/sh/v3/syntax"

	"mull/internal/host/transcript"
	"mull/internal/text"
	"mull/internal/text/hint"
)

// Resolve returns the scope that has a folder's history: a folder that is gone may belong to a known root.
func (s *Store) Resolve(ctx context.Context, scope Scope) Scope {
	if !scope.All && isGone(scope.Project) {
		// The query that follows meets the same error.
		_ = s.Read(ctx, func(ix *Index) error {
			scope.Project = ix.atlas().place(scope.Project).Project
			return nil
		})
	}
	return scope
}

// ErrNoSession means that the index has no session of that id.
var ErrNoSession = errors.New("no session matches")

// listedSession is a Session as a query returns it.
type listedSession struct {
	Session
	transcript.Tokens
	StartedAt, EndedAt int64
}

func sessionsWhere(condition string) query[listedSession] {
	return newQuery[listedSession](`
		SELECT id, title, project, dir, branch, agent, source, transcript, lost, parent,
			started AS started_at, ended AS ended_at, outcome, unfinished,
			messages, calls, corrections, rejections, interrupts, errors, input, output, cache_read, cache_write
		FROM sessions WHERE ` + condition + " ORDER BY ended DESC, id")
}

var (
	selectSessionsSince  = sessionsWhere("project = :scope AND ended >= :since")
	selectSessionByKey   = sessionsWhere("key = :key")
	selectSessionsByPart = sessionsWhere(
		"instr(id, :part) = 1 OR (length(:part) >= :shortest_end AND substr(id, -length(:part)) = :part)")
)

func (ix *Index) sessions(q query[listedSession], args params) []Session {
	sessions := []Session{}
	q.each(ix, args, func(row listedSession) {
		s := row.Session
		s.Started = timeOf(row.StartedAt)
		s.Ended = timeOf(row.EndedAt)
		s.Tokens = row.Tokens
		s.Resume = ix.resumeCommand(s)
		sessions = append(sessions, s)
	})
	return sessions
}

// resumeCommand returns a line for a shell, or "" if the session cannot be resumed.
func (ix *Index) resumeCommand(s Session) string {
	looksLikeFlag := strings.HasPrefix(s.ID, "-")
	if s.Transcript == "" || s.SourceLost || looksLikeFlag {
		return ""
	}
	command := ix.store.transcripts.ResumeCommand(s.Agent, s.ID, s.Transcript)
	if len(command) == 0 {
		return ""
	}
	dir := s.Dir
	if isGone(dir) && !isGone(s.Project) {
		dir = s.Project // The project has moved, or the worktree has been removed.
	}
	var quoted []string
	for _, word := range append([]string{dir}, command...) {
		// An assignment is none if its name is in quotes.
		name := variableName().FindString(word)
		value, err := syntax.Quote(word[len(name):], syntax.LangPOSIX)
		if err != nil {
			return ""
		}
		quoted = append(quoted, name+value)
	}
	return "cd " + quoted[0] + " && " + strings.Join(quoted[1:], " ")
}

var variableName = text.Pattern(`^[A-Z_]+=`)

// Sessions returns those that were active at or after since, the last active first.
func (ix *Index) Sessions(scope Scope, since time.Time) []Session {
	return ix.sessions(selectSessionsSince, params{"scope": scope.only(), "since": millisOf(since)})
}

// Session returns the session, of any project, with this id or the only one whose id starts or ends with it.
func (ix *Index) Session(id string) (Session, error) {
	const shortestEnd = 8
	found := ix.sessions(selectSessionByKey, params{"key": keyOf(id)})
	if len(found) == 0 && strings.TrimSpace(id) != "" {
		found = ix.sessions(selectSessionsByPart, params{"part": id, "shortest_end": shortestEnd})
	}
	switch len(found) {
	case 0:
		return Session{}, hint.Add(fmt.Errorf("%w %q", ErrNoSession, id), `"mull history sessions" lists them`)
	case 1:
		return found[0], nil
	}
	err := fmt.Errorf("%q matches %d sessions", id, len(found))
	return Session{}, hint.Add(err, "give more of the id, such as %s (%s)", found[0].ID, text.Clip(found[0].Title, 40))
}

type checkpointRow struct {
	ID      string
	Time    int64
	Summary asJSON[Summary]
}

var selectCheckpoints = newQuery[checkpointRow](`
	SELECT id, time, summary FROM checkpoints WHERE session = :session ORDER BY time`)

// Story returns all that is known of a session.
func (ix *Index) Story(session Session) Story {
	story := Story{Session: session, Tasks: ix.TasksOf(session.ID), Signals: ix.SignalsOf(session.ID, Kinds...)}
	slices.Reverse(story.Signals)
	for _, row := range selectCheckpoints.all(ix, params{"session": keyOf(session.ID)}) {
		checkpoint := Checkpoint{ID: row.ID, Time: timeOf(row.Time), Summary: row.Summary.value}
		story.Checkpoints = append(story.Checkpoints, checkpoint)
	}
	return story
}

var selectLastActive = newQuery[int64](`
	SELECT last FROM (
		SELECT max(ended) AS last FROM sessions WHERE project = :scope
		UNION ALL SELECT max(time) FROM commits WHERE project = :scope)
	WHERE last IS NOT NULL ORDER BY last DESC LIMIT 1`)

// LastActive is the time of the scope's newest session or commit, or the zero time.
func (ix *Index) LastActive(scope Scope) time.Time {
	last, found := selectLastActive.find(ix, params{"scope": scope.only()})
	if !found {
		return time.Time{}
	}
	return timeOf(last)
}

var selectProjects = newQuery[string]("SELECT project FROM sessions UNION SELECT project FROM commits")

// Projects returns the identities of those that have sessions or commits.
func (ix *Index) Projects() []string { return selectProjects.all(ix, params{}) }

var selectMessageAtLine = newQuery[string](`
	SELECT text FROM messages WHERE session = :session AND line = :line LIMIT 1`)

// Quote says what a session has at a line of its transcript, or else what it was about.
// It is "" for an unknown session.
func (ix *Index) Quote(id string, line int) string {
	session, err := ix.Session(id)
	if err != nil {
		return ""
	}
	at := params{"session": keyOf(session.ID), "line": line}
	if signals := ix.signals(selectSignalsAtLine, at); len(signals) > 0 {
		return Headline(signals[0].Summary())
	}
	if words := Headline(selectMessageAtLine.one(ix, at)); words != "" {
		return words
	}
	return session.Title
}

// Message is something that the agent was told.
type Message struct {
	Time time.Time
	Line int
	// Typed is the part that the person typed. A paste, a plan, a command and a machine's message have none.
	Typed string
}

var selectMessages = newQuery[message](
	"SELECT " + messageColumns + " FROM messages WHERE session = :session ORDER BY time, line, key")

// Messages returns a session's, in order.
func (ix *Index) Messages(id string) (messages []Message) {
	selectMessages.each(ix, params{"session": keyOf(id)}, func(m message) {
		listed := Message{Time: timeOf(m.Time), Line: m.Line}
		if m.Channel != transcript.Slash {
			listed.Typed = m.own()
		}
		messages = append(messages, listed)
	})
	return messages
}

// Day is the sessions that were last active on one local date, and its commits.
type Day struct {
	Date     string    `json:"date"`
	Sessions []Session `json:"sessions"`
	Commits  []Commit  `json:"commits"`
}

// Timeline returns the days on which something happened, newest first.
func (ix *Index) Timeline(scope Scope, since time.Time) (days []Day) {
	byDate := map[string]*Day{}
	dayOf := func(t time.Time) *Day {
		date := t.Local().Format(time.DateOnly)
		if byDate[date] == nil {
			byDate[date] = &Day{Date: date, Sessions: []Session{}, Commits: []Commit{}}
		}
		return byDate[date]
	}
	for _, session := range ix.Sessions(scope, since) {
		day := dayOf(session.Ended)
		day.Sessions = append(day.Sessions, session)
	}
	for _, commit := range ix.Commits(scope, since) {
		day := dayOf(commit.Time)
		day.Commits = append(day.Commits, commit)
	}
	for _, day := range byDate {
		days = append(days, *day)
	}
	slices.SortFunc(days, func(a, b Day) int { return strings.Compare(b.Date, a.Date) })
	return days
}
