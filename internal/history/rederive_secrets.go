package history

import (
	"encoding/json"
	"slices"
	"strings"

	"mull/internal/files/jsondoc"
	"mull/internal/history/shell"
	"mull/internal/host/transcript"
	"mull/internal/text/redact"
)

// Newer rules know more kinds of secret, so what is stored is masked again. That comes before a session is
// read again too, to learn whether the search terms, the free pages and the copy must be scrubbed.

// maskAgain masks the texts in place, and reports whether any held a secret.
func (ix *Index) maskAgain(texts ...*string) (changed bool) {
	for _, s := range texts {
		if masked := redact.Text(*s); masked != *s {
			*s = masked
			changed = true
		}
	}
	if changed {
		ix.noteScrubDue()
	}
	return changed
}

func eachOf(texts []string) (pointers []*string) {
	for i := range texts {
		pointers = append(pointers, &texts[i])
	}
	return pointers
}

func textsOf(todos []transcript.Todo) (pointers []*string) {
	for i := range todos {
		pointers = append(pointers, &todos[i].Text)
	}
	return pointers
}

// maskSession leaves out the title and the tasks, which follow when the session is summed up.
func (ix *Index) maskSession(session sessionRow) {
	ix.maskNames(session)
	ix.maskMessages(session)
	ix.maskCalls(session)
	ix.maskSummaries(session)
	ix.maskSignals(selectStoredSignals.all(ix, session))
	ix.maskDocuments(selectSessionDocuments.all(ix, session))
}

var (
	selectSessionDocuments = newQuery[documentRow]("SELECT " + documentColumns + `
		FROM documents WHERE key IN (
			SELECT key FROM messages WHERE session = :key UNION ALL SELECT key FROM signals WHERE session = :key)`)
	selectOtherDocuments = newQuery[documentRow]("SELECT " + documentColumns + `
		FROM documents WHERE kind IN ('commit', 'seed', 'lesson') AND project = :scope`)
	selectCommitTexts = newQuery[commitRow]("SELECT key, subject, body FROM commits WHERE project = :scope")
	selectRevertTexts = newQuery[signalRow](`
		SELECT key, text, signature, reply, detail FROM signals WHERE kind = 'revert' AND project = :scope AND session = 0`)
	setCommitText = newStatement("UPDATE commits SET subject = :subject, body = :body WHERE key = :key")
)

const documentColumns = "key, kind, project, session, ref, version, line, time, title, text"

// maskProject masks what belongs to no session: commits, the copies of seeds and lessons, and the readers' progress.
func (ix *Index) maskProject(scope Scope) {
	inScope := params{"scope": scope.only()}
	for _, c := range selectCommitTexts.all(ix, inScope) {
		if ix.maskAgain(&c.Subject, &c.Body) {
			setCommitText.run(ix, c)
		}
	}
	ix.maskSignals(selectRevertTexts.all(ix, inScope))
	ix.maskDocuments(selectOtherDocuments.all(ix, inScope))
	ix.maskProgress(scope)
}

func (ix *Index) maskDocuments(documents []documentRow) {
	for _, d := range documents {
		if ix.maskAgain(&d.Title, &d.Text) {
			ix.saveDocument(d)
		}
	}
}

func (ix *Index) maskNames(session sessionRow) {
	var todos list[transcript.Todo]
	ix.fail(todos.Scan(session.Todos))
	if ix.maskAgain(append(textsOf(todos), &session.Name)...) {
		session.Todos = todos.String()
		updateSession.run(ix, session)
	}
}

const atItsPlace = " WHERE (session, time, line, key) = (:session, :time, :line, :key)"

var setMessageText = newStatement("UPDATE messages SET text = :text, part = :part" + atItsPlace)

func (ix *Index) maskMessages(session sessionRow) {
	for _, m := range selectMessages.all(ix, params{"session": session.Key}) {
		if ix.maskAgain(&m.Text, &m.Part) {
			setMessageText.run(ix, m)
		}
	}
}

var (
	selectCallCommands = newQuery[call](`
		SELECT session, time, line, key, command, passed, failed FROM calls WHERE session = :key AND command != ''`)
	setCallCommand = newStatement("UPDATE calls SET command = :command, passed = :passed, failed = :failed" + atItsPlace)
)

func (ix *Index) maskCalls(session sessionRow) {
	for _, c := range selectCallCommands.all(ix, session) {
		changed := ix.maskAgain(&c.Command)
		if maskChecks(c.Command, c.Passed, c.Failed) || changed {
			ix.noteScrubDue()
			setCallCommand.run(ix, c)
		}
	}
}

var setSignalText = newStatement(`
	UPDATE signals SET text = :text, signature = :signature, reply = :reply, detail = :detail WHERE key = :key`)

func (ix *Index) maskSignals(signals []signalRow) {
	for _, s := range signals {
		about := &s.Detail.value
		details := append(eachOf(about.Commands), &about.Command, &about.Request, &about.Undone, &about.Reason)
		details = append(details, &about.InsteadOf)
		if !ix.maskAgain(append(details, &s.Text, &s.Reply)...) {
			continue
		}
		s.Signature = signatureOfMasked(s.Signature, s.Text)
		setSignalText.run(ix, s)
	}
}

// signatureOfMasked replaces a signature that may have been made from a secret.
func signatureOfMasked(signature, words string) string {
	if signature == "" || !strings.Contains(words, redact.Mask) {
		return signature
	}
	return shell.Signature(words)
}

type summaryRow struct {
	Session int64
	ID      string
	Summary asJSON[Summary]
}

var (
	selectSummaries = newQuery[summaryRow]("SELECT session, id, summary FROM checkpoints WHERE session = :key")
	setSummary      = newStatement("UPDATE checkpoints SET summary = :summary WHERE session = :session AND id = :id")
)

func (ix *Index) maskSummaries(session sessionRow) {
	for _, row := range selectSummaries.all(ix, session) {
		s := &row.Summary.value
		texts := slices.Concat(eachOf(s.Learnings), eachOf(s.Friction), eachOf(s.OpenItems))
		if ix.maskAgain(append(texts, &s.Intent, &s.Outcome)...) {
			setSummary.run(ix, row)
		}
	}
}

var (
	selectStates = newQuery[source](`
		SELECT key, state FROM sources WHERE session != 0 AND state != '' AND project = :scope`)
	setState = newStatement("UPDATE sources SET state = :state WHERE key = :key")
)

// maskProgress masks the failures that wait for their fix where the reading of a transcript stopped.
func (ix *Index) maskProgress(scope Scope) {
	for _, file := range selectStates.all(ix, params{"scope": scope.onlyKey()}) {
		var saved progress
		if json.Unmarshal([]byte(file.State), &saved) != nil {
			continue // It is read from its start, and so replaced.
		}
		changed := ix.maskAgain(textsOf(saved.Todos)...)
		for _, f := range saved.Failing {
			if ix.maskAgain(append(eachOf(f.Commands), &f.Line, &f.Text, &f.Advice)...) {
				maskChecks(f.Line, f.Checks)
				f.Signature = signatureOfMasked(f.Signature, f.Text)
				changed = true
			}
		}
		if changed {
			file.State = string(jsondoc.Marshal(saved))
			setState.run(ix, file)
		}
	}
}
