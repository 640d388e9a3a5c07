package history

import (
	"cmp"
	"slices"
	"strings"
	"time"

	"mull/internal/host/transcript"
	"mull/internal/text"
)

// sumUp works out a session's tasks and totals afresh from its facts. It removes a session
// in which nothing happened, and then reports false.
func (ix *Index) sumUp(session int64) bool {
	whole := ix.replay(session)
	if whole.messages+whole.calls == 0 {
		// A fork that has added nothing yet is still a session to resume.
		if ix.exec(`UPDATE sessions SET (title, started, ended, outcome) = (origin.title, origin.started, origin.ended, 'unknown')
			FROM sessions AS origin WHERE sessions.key = ? AND origin.id = sessions.parent`, session) > 0 {
			return true
		}
		ix.exec("DELETE FROM sessions WHERE key = ?", session)
		return false
	}
	ix.exec("DELETE FROM tasks WHERE session = ?", session)
	var files []string
	for _, task := range whole.tasks {
		const mostSearchable = 200
		ix.saveTask(session, task)
		files = appendNew(files, mostSearchable, task.Files...)
	}
	ix.addDelegatedEdits(session, whole.delegated)

	about := Document{Kind: SessionHit, session: session, time: whole.started}
	var branch string
	var todos []transcript.Todo
	ix.each("SELECT id, project, name, branch, todos FROM sessions WHERE key = ?", of(session),
		of(&about.Ref, &about.Project, &about.Title, &branch, stored(&todos)), func() {})
	summary := ix.lastSummary(session)
	about.Text = strings.Join(slices.Concat([]string{summary.Intent, summary.Outcome}, summary.Learnings, summary.Friction, summary.OpenItems, files, []string{branch}), "\n")
	ix.saveDocument(keyOf("about", about.Ref), about)

	unfinished := Signal{Kind: Unfinished, Key: keyOf("unfinished", about.Ref), Project: about.Project, Time: time.UnixMilli(whole.ended)}
	ix.exec("DELETE FROM signals WHERE key = ?", unfinished.Key)
	declared := ix.declaredOutcome(session, whole)
	if declared != Passed {
		ix.findUnfinished(session, whole, todos, summary, &unfinished)
	}
	if unfinished.Text != "" {
		ix.saveSignal(session, unfinished)
	}
	outcome, _ := whole.outcome()
	outcome = cmp.Or(declared, outcome)
	ix.exec(`UPDATE sessions SET title = ?2, started = ?3, ended = ?4, outcome = ?5, unfinished = ?6, messages = ?7, calls = ?8,
		(corrections, rejections, interrupts, errors) = (SELECT count(*) FILTER (WHERE kind = 'correction'), count(*) FILTER (WHERE kind = 'rejection'),
			count(*) FILTER (WHERE kind = 'interrupt'), count(*) FILTER (WHERE kind = 'error') FROM signals WHERE session = ?1),
		(input, output, cache_read, cache_write) = (SELECT CAST(total(input) AS INTEGER), CAST(total(output) AS INTEGER),
			CAST(total(cache_read) AS INTEGER), CAST(total(cache_write) AS INTEGER) FROM usage WHERE session = ?1)
		WHERE key = ?1`, session, cmp.Or(about.Title, ix.firstRequest(session, branch), "(no prompt)"), whole.started, whole.ended,
		string(outcome), unfinished.Text != "", whole.messages, whole.calls)
	return true
}

// declaredOutcome is the last one that was declared, unless a later task has edited anything.
func (ix *Index) declaredOutcome(session int64, whole course) Outcome {
	for _, task := range slices.Backward(whole.tasks) {
		if outcome := ix.declared[taskID(session, task.at.time)].Outcome; outcome != "" || len(task.Files) > 0 {
			return outcome
		}
	}
	return ""
}

// firstRequest passes over a greeting or a bare command, if something more telling follows soon.
func (ix *Index) firstRequest(session int64, branch string) string {
	const telling = 16
	prompts := column[string](ix, "SELECT substr(text, 1, 600) FROM messages WHERE session = ? ORDER BY time, line LIMIT 3", session)
	if len(prompts) == 0 {
		return ""
	}
	at := slices.IndexFunc(prompts, func(prompt string) bool {
		return len(prompt) >= telling && (prompt[0] != '/' || strings.Contains(prompt, " "))
	})
	title := Headline(prompts[max(0, at)])
	if lead := strings.TrimRight(title, "…. "); strings.HasSuffix(lead, ":") && branch != "" { // of a text that the transcript lacks
		return strings.TrimSuffix(lead, ":") + " (on " + text.Line(branch) + ")"
	}
	return title
}

// Headline is a prompt's start, on one line. For a plan it is the plan's heading.
func Headline(prompt string) string {
	const length = 160
	if first, rest, _ := strings.Cut(prompt, "\n"); strings.HasSuffix(first, "plan:") && strings.HasPrefix(strings.TrimSpace(rest), "#") {
		prompt, _, _ = strings.Cut(strings.TrimLeft(rest, "# \n"), "\n")
	}
	return text.Clip(strings.Join(strings.Fields(text.Printable(text.Clip(prompt, 4*length))), " "), length)
}

func (ix *Index) addDelegatedEdits(session int64, edits []timedEdit) {
	if len(edits) == 0 {
		return
	}
	for _, fix := range ix.signals("signals.session = ? AND kind = 'fix'", session) {
		before := len(fix.Files)
		for _, edit := range edits {
			if edit.time >= millisOf(fix.Since) && edit.time <= millisOf(fix.Time) {
				fix.Files = appendNew(fix.Files, mostFixFiles, edit.files...)
			}
		}
		if len(fix.Files) > before {
			ix.exec("UPDATE signals SET detail = json_set(detail, '$.files', json(?)) WHERE key = ?", list(fix.Files), fix.Key)
		}
	}
}

func (ix *Index) lastSummary(session int64) (summary Summary) {
	ix.each("SELECT summary FROM checkpoints WHERE session = ? AND summary != '' ORDER BY time DESC LIMIT 1", of(session), of(stored(&summary)), func() {})
	return summary
}

// findUnfinished fills in the signal if the session ended with work open.
func (ix *Index) findUnfinished(session int64, whole course, todos []transcript.Todo, summary Summary, s *Signal) {
	if len(whole.tasks) == 0 {
		return
	}
	task := whole.tasks[len(whole.tasks)-1]
	switch outcome, check := whole.outcome(); {
	case outcome == Failed:
		for _, earlier := range whole.tasks {
			if len(earlier.Files) > 0 {
				task = earlier
			}
		}
		s.Text, s.Command = "Still failing: "+check, check
	case len(summary.OpenItems) > 0:
		s.Text = "Left open: " + strings.Join(summary.OpenItems, "; ")
	case len(todos) > 0:
		var open []string
		for _, todo := range todos {
			open = append(open, todo.Text)
		}
		s.Text = "Left to do: " + strings.Join(open, "; ")
	case len(task.Files) > 0 && ix.number("SELECT count(*) FROM signals WHERE session = ? AND kind = 'interrupt' AND time >= ?", session, whole.ended) > 0:
		s.Text = "Interrupted after editing " + strings.Join(task.Files, ", ")
	default:
		return
	}
	s.Text, s.Line, s.Files = text.Clip(s.Text, signalLength), task.at.line, task.Files[:min(len(task.Files), mostFixFiles)]
	ix.each("SELECT uuid, text FROM messages WHERE session = ? AND time = ? AND key = ?", of(session, task.at.time, task.at.key), of(&s.UUID, &s.Request), func() {})
	s.Request = Headline(s.Request)
}
