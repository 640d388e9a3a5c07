package history

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"slices"
	"strings"
	"time"

	"mull/internal/host/transcript"
	"mull/internal/text"
	"mull/internal/text/hint"
)

// Resolve returns the scope that has a folder's history: a folder that is gone may belong to a known root.
func (s *Store) Resolve(ctx context.Context, scope Scope) Scope {
	if !scope.All && isGone(scope.Project) {
		// The query that follows meets the same error.
		_ = s.Read(ctx, func(ix *Index) error {
			scope.Project = ix.atlas(s.dirs.Home).place(scope.Project).Project
			return nil
		})
	}
	return scope
}

// ErrNoSession means that the index has no session of that id.
var ErrNoSession = errors.New("no session matches")

func (ix *Index) sessions(where string, args ...any) []Session {
	sessions := []Session{}
	var s Session
	ix.each(`SELECT id, title, project, dir, branch, agent, source, transcript, lost, parent, started, ended, outcome, unfinished,
		messages, calls, corrections, rejections, interrupts, errors, input, output, cache_read, cache_write
		FROM sessions WHERE `+where+" ORDER BY ended DESC, id", args,
		of(&s.ID, &s.Title, &s.Project, &s.Dir, &s.Branch, &s.Agent, &s.Source, &s.Transcript, &s.SourceLost, &s.ForkedFrom,
			millis{&s.Started}, millis{&s.Ended}, &s.Outcome, &s.Unfinished, &s.Messages, &s.Calls, &s.Corrections, &s.Rejections, &s.Interrupts, &s.Errors,
			&s.Tokens.Input, &s.Tokens.Output, &s.Tokens.CacheRead, &s.Tokens.CacheWrite),
		func() {
			s.Resume = s.resumeCommand()
			sessions = append(sessions, s)
		})
	return sessions
}

// Sessions returns those that were active at or after since, the last active first.
func (ix *Index) Sessions(scope Scope, since time.Time) []Session {
	return ix.sessions("?1 IN ('', project) AND ended >= ?2", scope.only(), millisOf(since))
}

// Session returns the session, of any project, with this id or the only one whose id starts or ends with it.
func (ix *Index) Session(id string) (Session, error) {
	found := ix.sessions("key = ?", keyOf(id))
	if len(found) == 0 && strings.TrimSpace(id) != "" {
		const shortestEnd = 8
		found = ix.sessions("instr(id, ?1) = 1 OR length(?1) >= ?2 AND substr(id, -length(?1)) = ?1", id, shortestEnd)
	}
	switch len(found) {
	case 0:
		return Session{}, hint.Add(fmt.Errorf("%w %q", ErrNoSession, id), `"mull history sessions" lists them`)
	case 1:
		return found[0], nil
	}
	return Session{}, hint.Add(fmt.Errorf("%q matches %d sessions", id, len(found)), "give more of the id, such as %s (%s)", found[0].ID, text.Clip(found[0].Title, 40))
}

// Story returns all that is known of a session.
func (ix *Index) Story(session Session) Story {
	key := keyOf(session.ID)
	story := Story{Session: session, Tasks: ix.tasks("tasks.session = ?", key), Signals: ix.signals("signals.session = ?", key)}
	slices.Reverse(story.Signals)
	var c Checkpoint
	ix.each("SELECT id, time, summary FROM checkpoints WHERE session = ? ORDER BY time", of(key), of(&c.ID, millis{&c.Time}, stored(&c.Summary)),
		func() { story.Checkpoints = append(story.Checkpoints, c) })
	return story
}

func (ix *Index) tasks(where string, args ...any) []Task {
	tasks := []Task{}
	ix.eachTask(where, args, func(t Task) { tasks = append(tasks, t) })
	return tasks
}

func (ix *Index) eachTask(where string, args []any, visit func(Task)) {
	var t Task
	ix.each(`SELECT id, uuid, line, text, messages.branch, time, tasks.ended, class, strategy, tasks.outcome, checked, files,
		tasks.calls, research, questions, tasks.output, direct
		FROM tasks JOIN messages USING (session, time, line, key) JOIN sessions ON sessions.key = session WHERE `+where+" ORDER BY time, line", args,
		of(&t.Session, &t.UUID, &t.Line, &t.Prompt, &t.Branch, millis{&t.Started}, millis{&t.Ended}, &t.Class, &t.Strategy, &t.Outcome, &t.Check,
			stored(&t.Files), &t.Calls, &t.Research, &t.Questions, &t.OutputTokens, &t.Direct),
		func() {
			if t.ID = TaskID(t.Session, t.Started); t.Files == nil {
				t.Files = []string{}
			}
			visit(t)
		})
}

func (ix *Index) signals(where string, args ...any) []Signal {
	signals := []Signal{}
	var s Signal
	var transcript string
	ix.each(`SELECT signals.key, kind, coalesce(id, ''), uuid, line, time, text, signals.project, signature, reply, fix, detail,
		coalesce(transcript, ''), coalesce(lost, 0) FROM signals LEFT JOIN sessions ON sessions.key = signals.session
		WHERE `+where+" ORDER BY time DESC, kind = 'unfinished' DESC, line DESC, kind", args,
		of(&s.Key, &s.Kind, &s.Session, &s.UUID, &s.Line, millis{&s.Time}, &s.Text, &s.Project, &s.Signature, &s.Reply, &s.FixedBy, stored(&s.Detail),
			&transcript, &s.SourceLost),
		func() {
			s.Transcript = cmp.Or(s.Transcript, transcript)
			signals = append(signals, s)
		})
	return signals
}

// Signals returns those of the given kinds, newest first.
func (ix *Index) Signals(scope Scope, kinds ...Kind) []Signal {
	signals := ix.signals("?1 IN ('', signals.project) AND kind IN (SELECT value FROM json_each(?2))", scope.only(), list(kinds))
	if slices.Contains(kinds, HotFile) {
		signals = append(signals, ix.hotFiles(scope)...)
	}
	if len(kinds) > 1 {
		slices.SortStableFunc(signals, func(a, b Signal) int { return b.Time.Compare(a.Time) })
	}
	return signals
}

// hotFiles are those that the most sessions have edited, each with the last task that did.
func (ix *Index) hotFiles(scope Scope) (hot []Signal) {
	const fewestSessions, most = 3, 10
	s := Signal{Kind: HotFile}
	ix.each(`SELECT value, count(DISTINCT session) AS edits, max(time), project, sessions.id, line,
			(SELECT uuid FROM messages AS m WHERE (m.session, m.time, m.line, m.key) = (tasks.session, tasks.time, tasks.line, tasks.key))
		FROM tasks JOIN sessions ON sessions.key = session, json_each(nullif(files, '')) WHERE ?1 IN ('', project)
		GROUP BY project, value HAVING edits >= ?2 ORDER BY edits DESC, value LIMIT ?3`, of(scope.only(), fewestSessions, most),
		of(&s.Text, &s.Sessions, millis{&s.Time}, &s.Project, &s.Session, &s.Line, &s.UUID), func() { hot = append(hot, s) })
	return hot
}

// Commits returns those authored at or after since, newest first.
func (ix *Index) Commits(scope Scope, since time.Time) (commits []Commit) {
	var c Commit
	ix.each("SELECT id, project, time, subject, body, files FROM commits WHERE ?1 IN ('', project) AND time >= ?2 ORDER BY time DESC, (SELECT id FROM documents WHERE key = commits.key) DESC", of(scope.only(), millisOf(since)),
		of(&c.ID, &c.Project, millis{&c.Time}, &c.Subject, &c.Body, stored(&c.Files)), func() { commits = append(commits, c) })
	return commits
}

// LastActive is the time of the scope's newest session or commit, or the zero time.
func (ix *Index) LastActive(scope Scope) (last time.Time) {
	ix.each(`SELECT ended FROM sessions WHERE ?1 IN ('', project) UNION ALL SELECT time FROM commits WHERE ?1 IN ('', project) ORDER BY 1 DESC LIMIT 1`,
		of(scope.only()), of(millis{&last}), func() {})
	return last
}

// Projects returns the identities of those that have sessions or commits.
func (ix *Index) Projects() []string {
	return column[string](ix, "SELECT project FROM sessions UNION SELECT project FROM commits")
}

// Subject returns that of a commit, by its id or the start of it, or "".
func (ix *Index) Subject(id string) string {
	return ix.text("SELECT subject FROM commits WHERE instr(id, ?) = 1", id)
}

// Quote says what a session has at a line of its transcript, or else what it was about. It is "" for an unknown session.
func (ix *Index) Quote(id string, line int) string {
	session, err := ix.Session(id)
	if err != nil {
		return ""
	}
	if signals := ix.signals("signals.session = ? AND line = ? AND kind != 'unfinished'", keyOf(session.ID), line); len(signals) > 0 {
		return Headline(signals[0].Summary())
	}
	return cmp.Or(Headline(ix.text("SELECT text FROM messages WHERE session = ? AND line = ?", keyOf(session.ID), line)), session.Title)
}

// Message is something that the person said.
type Message struct {
	Time time.Time
	Line int
	Text string
	// Typed is false for a plan that the agent wrote, and for a command.
	Typed bool
}

// Messages returns a session's, in order.
func (ix *Index) Messages(id string) (messages []Message) {
	var m Message
	ix.each("SELECT time, line, text, channel NOT IN (?, ?) FROM messages WHERE session = ? ORDER BY time, line", of(string(transcript.Handoff), string(transcript.Slash), keyOf(id)),
		of(millis{&m.Time}, &m.Line, &m.Text, &m.Typed), func() { messages = append(messages, m) })
	return messages
}

// Outcomes counts the tasks with edits that ended at or after since.
func (ix *Index) Outcomes(scope Scope, since time.Time) map[Outcome]int {
	counts := map[Outcome]int{Passed: 0, Failed: 0, Unknown: 0}
	var outcome Outcome
	var count int
	ix.each(`SELECT tasks.outcome, count(*) FROM tasks JOIN sessions ON sessions.key = session
		WHERE ?1 IN ('', project) AND tasks.ended >= ?2 AND files != '' GROUP BY 1`, of(scope.only(), millisOf(since)), of(&outcome, &count), func() { counts[outcome] = count })
	return counts
}
