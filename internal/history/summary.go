package history

import (
	"cmp"
	"maps"
	"path"
	"slices"
	"strings"

	"mull/internal/host/transcript"
	"mull/internal/text"
)

// Forks come last, since an empty one takes after its parent.
var selectForksLast = newQuery[int64](`
	SELECT key FROM sessions WHERE key IN (SELECT value FROM json_each(:keys)) ORDER BY parent != ''`)

// sumUpAndCommit first sums up the sessions that have changed, so that no reader sees one half done.
func (u *update) sumUpAndCommit() {
	u.sumUpChanged()
	u.commit()
}

func (u *update) sumUpChanged() {
	if len(u.unsummed) > 0 {
		keys := listOf(slices.Collect(maps.Keys(u.unsummed)))
		for _, session := range selectForksLast.all(u.Index, params{"keys": keys}) {
			kept := u.sumUp(session, u.unsummed[session])
			if !kept {
				delete(u.touched, session)
			}
		}
	}
	u.unsummed = nil
}

var (
	copyFromParent = newStatement(`
		UPDATE sessions SET (title, started, ended, outcome) = (origin.title, origin.started, origin.ended, 'unknown')
		FROM sessions AS origin WHERE sessions.key = :key AND origin.id = sessions.parent`)
	deleteSession = newStatement("DELETE FROM sessions WHERE key = :key")
	// An older mull that adds to a session lowers its rules, so that a newer one judges it again.
	updateTotals = newStatement(`
		UPDATE sessions SET title = :title, started = :started, ended = :ended, outcome = :outcome,
			unfinished = :unfinished, messages = :messages, calls = :calls, rules = min(rules, :rules),
			(corrections, rejections, interrupts, errors) = (
				SELECT count(*) FILTER (WHERE kind = 'correction'), count(*) FILTER (WHERE kind = 'rejection'),
					count(*) FILTER (WHERE kind = 'interrupt'), count(*) FILTER (WHERE kind = 'error')
				FROM signals WHERE session = :key),
			(input, output, cache_read, cache_write) = (
				SELECT CAST(total(input) AS INTEGER), CAST(total(output) AS INTEGER),
					CAST(total(cache_read) AS INTEGER), CAST(total(cache_write) AS INTEGER)
				FROM usage WHERE session = :key)
		WHERE key = :key`)
)

// sumUp works out a session's tasks and totals from its facts, of which none before changedAt has changed.
// It removes a session in which nothing happened, and then reports false.
func (ix *Index) sumUp(key int64, changedAt position) (kept bool) {
	session, exists := ix.sessionRow(key)
	if !exists {
		return false
	}
	before := ix.resumeCourse(key, changedAt)
	whole := ix.advance(key, before)
	if whole.isEmpty() {
		return ix.keepIfFork(session)
	}
	ix.findTemplates(session, whole.Messages == 1)
	if whole.HasDelegatedEdits {
		ix.addDelegatedEdits(key, before.Last.Time)
	}
	summary := selectLastSummary.one(ix, session).Summary.value
	ix.describeForSearch(session, whole, summary)
	unfinished := ix.findUnfinished(session, whole, summary)
	ix.saveUnfinished(session, unfinished)

	checked, _ := whole.Checks.outcome()
	updateTotals.run(ix, params{
		"key": key, "title": ix.title(session), "started": whole.Started, "ended": whole.Last.Time,
		"outcome": cmp.Or(whole.Declared, checked), "unfinished": unfinished.Text != "",
		"messages": whole.Messages, "calls": whole.Calls, "rules": ix.store.rules,
	})
	ix.note(session.Project, changedSession, session.ID)
	return true
}

// keepIfFork deals with a session that has no facts. A fork that has added nothing yet is still a session to resume.
func (ix *Index) keepIfFork(session sessionRow) (kept bool) {
	copied := copyFromParent.run(ix, session)
	if copied == 0 {
		deleteSession.run(ix, session)
		return false
	}
	ix.note(session.Project, changedSession, session.ID)
	return true
}

var selectLastSummary = newQuery[checkpointRow](`
	SELECT summary FROM checkpoints WHERE session = :key AND summary != '' ORDER BY time DESC LIMIT 1`)

func aboutKey(sessionID string) int64 { return keyOf("about", sessionID) }

// describeForSearch lets a session be found by its name, summary, files and branch.
func (ix *Index) describeForSearch(session sessionRow, whole course, summary Summary) {
	lines := slices.Concat(
		[]string{summary.Intent, summary.Outcome}, summary.Learnings, summary.Friction, summary.OpenItems,
		whole.Files, []string{session.Branch})
	ix.saveDocument(documentRow{
		Key: aboutKey(session.ID), Kind: SessionHit, Project: session.Project, Session: session.Key, Ref: session.ID,
		Time: whole.Started, Title: session.Name, Text: strings.Join(lines, "\n"),
	})
}

var (
	selectFixesSince = newQuery[signalRow](`
		SELECT key, time, detail FROM signals WHERE session = :session AND kind = 'fix' AND time >= :since`)
	selectDelegatedEdits = newQuery[list[string]](`
		SELECT edited FROM calls WHERE session = :session AND time BETWEEN :from AND :to AND subagent AND edited != ''
		ORDER BY time, line`)
	setFixFiles = newQuery[amendedSignal](`
		UPDATE signals SET detail = json_set(detail, '$.files', json(:files)) WHERE key = :key` + returningSignal)
)

// addDelegatedEdits adds to each recent fix the files that subagents edited meanwhile, which its own transcript lacks.
func (ix *Index) addDelegatedEdits(session, since int64) {
	for _, fix := range selectFixesSince.all(ix, params{"session": session, "since": since}) {
		detail := fix.Detail.value
		files := detail.Files
		meanwhile := params{"session": session, "from": millisOf(detail.Since), "to": fix.Time}
		for _, edited := range selectDelegatedEdits.all(ix, meanwhile) {
			files = appendNew(files, mostFixFiles, edited...)
		}
		if len(files) > len(detail.Files) {
			setFixFiles.each(ix, params{"key": fix.Key, "files": listOf(files)}, ix.noteSignal)
		}
	}
}

var (
	selectWasInterrupted = newQuery[bool](`
		SELECT EXISTS (SELECT 1 FROM signals WHERE session = :session AND kind = 'interrupt' AND time >= :since)`)
	selectRequest = newQuery[message](`
		SELECT uuid, text FROM messages WHERE session = :session AND time = :time AND key = :key`)
)

// findUnfinished returns the signal of a session that ended with work open. Otherwise its Text is "".
func (ix *Index) findUnfinished(session sessionRow, whole course, summary Summary) Signal {
	s := Signal{Kind: Unfinished, Key: keyOf("unfinished", session.ID), Project: session.Project}
	task := whole.Current
	if task == nil || whole.Declared == Passed {
		return s
	}
	outcome, check := whole.Checks.outcome()
	todos := ix.openTodos(session)
	atTheEnd := params{"session": session.Key, "since": whole.Last.Time}
	switch {
	case outcome == Failed && !whole.Checks.onlyLintFails():
		task = cmp.Or(whole.LastEditing, task)
		s.Text = "Still failing: " + check
		s.Command = check
	case len(summary.OpenItems) > 0:
		s.Text = "Left open: " + strings.Join(summary.OpenItems, "; ")
	case whole.Checks.Committed:
		return s
	case len(todos) > 0 && task.Planned: // Agents often leave a list behind as they go on to other things.
		s.Text = "Left to do: " + strings.Join(todos, "; ")
	case outcome != Passed && slices.ContainsFunc(task.Files, isCode) && selectWasInterrupted.one(ix, atTheEnd):
		s.Text = "Interrupted after editing " + strings.Join(task.Files, ", ")
	default:
		return s
	}
	request := selectRequest.one(ix, rowPlace{Session: session.Key, position: task.At})
	s.Text = text.Clip(s.Text, signalLength)
	s.Time = timeOf(whole.Last.Time)
	s.Line = task.At.Line
	s.UUID = request.UUID
	s.Request = Headline(request.Text)
	s.Files = firstOf(task.Files, mostFixFiles)
	return s
}

// isCode tells a file that a half-made edit can break from a document.
func isCode(file string) bool {
	return !slices.Contains([]string{".md", ".mdx", ".txt", ".rst"}, path.Ext(file))
}

func (ix *Index) openTodos(session sessionRow) (texts []string) {
	var todos list[transcript.Todo]
	if err := todos.Scan(session.Todos); err != nil {
		ix.fail(errDamaged)
	}
	for _, todo := range todos {
		texts = append(texts, todo.Text)
	}
	return texts
}

var selectHasSameSignal = newQuery[bool](`
	SELECT (time, line, uuid, text, detail) = (:time, :line, :uuid, :text, :detail) FROM signals WHERE key = :key`)

// saveUnfinished leaves the stored signal alone if it is the same, so that no change is noted.
func (ix *Index) saveUnfinished(session sessionRow, s Signal) {
	same, exists := selectHasSameSignal.find(ix, newSignalRow(session.Key, s))
	switch {
	case s.Text == "" && exists:
		ix.withdrawSignal(s.Key)
	case s.Text != "" && !same:
		ix.saveSignal(session.Key, s)
	}
}
