package history

import (
	"cmp"
	"math"

	"mull/internal/host/transcript"
)

// sessionRow is the part of a session that is read from its transcript. The rest is summed up.
type sessionRow struct {
	Key                    int64
	ID, Project, Root, Dir string
	Agent, Source          string
	Transcript             string
	Lost                   bool
	Parent, Branch, Name   string
	// Todos are the open items of the agent's work list, as JSON.
	Todos string
	Rules int
}

func (s sessionRow) place() place {
	return place{Project: s.Project, Root: s.Root, Dir: s.Dir, RealDir: s.Dir}
}

const sessionRowColumns = `key, id, project, root, dir, agent, source, transcript, lost,
	parent, branch, name, todos, rules`

var (
	selectSessionRow = newQuery[sessionRow]("SELECT " + sessionRowColumns + " FROM sessions WHERE key = :key")
	insertSession    = newStatement(`
		INSERT INTO sessions (key, id, project, root, dir, agent, rules)
		VALUES (:key, :id, :project, :root, :dir, :agent, :rules)`)
	updateSession = newStatement(`
		UPDATE sessions SET root = :root, dir = :dir, agent = :agent, source = :source, transcript = :transcript,
			lost = :lost, branch = :branch, name = :name, todos = :todos
		WHERE key = :key`)
)

func (ix *Index) sessionRow(key int64) (sessionRow, bool) {
	return selectSessionRow.find(ix, params{"key": key})
}

var (
	setFixReply = newStatement(`
		UPDATE signals SET reply = :reply WHERE key = :key AND session = :session AND reply != :reply`)
	linkErrorToFix = newStatement("UPDATE signals SET fix = :fix WHERE key = :key AND fix = 0")
)

// save stores a batch. The session is summed up before the next commit.
func (u *update) save(b batch) {
	u.saveSource(b.source)
	u.report.Bytes += b.bytes
	u.report.Skipped = u.report.Skipped.Plus(b.skipped)
	if u.Progress != nil {
		u.Progress(u.report.Bytes, max(u.totalBytes, u.report.Bytes))
	}
	if b.header.Session == "" {
		return
	}
	session := u.saveSession(b)
	u.touched[session.Key] = true
	u.saveRecords(session, u.claim(session.Key, b.records))
	for fix, reply := range b.fixReplies {
		u.amendSignal(setFixReply, signalRow{Key: fix, Session: session.Key, Reply: reply})
	}
	for failure, fix := range b.fixedBy {
		u.amendSignal(linkErrorToFix, signalRow{Key: failure, Fix: fix})
	}
	for _, failure := range b.falseAlarms {
		u.note(session.Project, changedSignature, failure.Signature)
		u.amendSignal(dropDiagnostic, failure)
	}
}

// afterAllRows is the place of a change that adds no row to a session.
var afterAllRows = position{Time: math.MaxInt64}

// markUnsummed notes that a session has changed at some place.
func (u *update) markUnsummed(session int64, at position) {
	if earliest, found := u.unsummed[session]; !found || earliest.isAfter(at) {
		put(&u.unsummed, session, at)
	}
}

func (u *update) saveSession(b batch) sessionRow {
	key := keyOf(b.header.Session)
	before, exists := u.sessionRow(key)
	if !exists {
		before = sessionRow{
			Key: key, ID: b.header.Session, Agent: string(b.header.Agent), Rules: u.store.rules,
			Project: b.place.Project, Root: b.place.Root, Dir: b.place.Dir,
		}
		insertSession.run(u.Index, before)
	}
	after := before.with(b)
	if after != before || !exists {
		updateSession.run(u.Index, after)
		u.markUnsummed(key, afterAllRows)
	}
	return after
}

// with returns the session as a batch describes it.
func (s sessionRow) with(b batch) sessionRow {
	switch {
	case b.header.Subagent:
		s.Source = cmp.Or(s.Source, s.Agent)
		return s
	case b.path == "" && s.Transcript != "":
		return s // A checkpoint is only an earlier state of the transcript.
	case b.path == "":
		s.Source = fromEntire
	default:
		s.Agent = string(b.header.Agent)
		s.Source = s.Agent
		s.Transcript = b.path
		s.Lost = false
		s.Root = b.place.Root
		s.Dir = b.place.Dir
	}
	s.Branch = b.header.Branch
	s.Todos = listOf(b.todos).String()
	s.Name = cmp.Or(b.name, s.Name)
	return s
}

// recordRow says which session a record was first seen in.
type recordRow struct{ Key, Session int64 }

var (
	insertRecord = newStatement("INSERT OR IGNORE INTO records VALUES (:key, :session)")
	setParent    = newStatement(`
		UPDATE sessions SET parent = owner.id FROM records JOIN sessions AS owner ON owner.key = records.session
		WHERE sessions.key = :session AND sessions.parent = ''
			AND records.key = :key AND owner.key != :session AND owner.parent != sessions.id`)
)

// claim returns the records that no session has had before. A session that repeats another's is its fork.
func (u *update) claim(session int64, records []*facts) (fresh []*facts) {
	// They go in row by row. For a statement that writes many, SQLite journals every page and flushes the search terms.
	for i, record := range records {
		row := recordRow{Key: record.key, Session: session}
		added := insertRecord.run(u.Index, row)
		if added > 0 {
			fresh = append(fresh, record)
		} else if i == 0 {
			u.adoptParent(row)
		}
	}
	return fresh
}

// adoptParent makes the session a fork of the one that had the record first.
func (u *update) adoptParent(repeated recordRow) {
	changed := setParent.run(u.Index, repeated)
	if changed > 0 {
		u.markUnsummed(repeated.Session, afterAllRows)
	}
}

// rowPlace is what messages, calls, usage and tasks begin with.
type rowPlace struct {
	Session int64
	position
}

// usageRow has the tokens of one stretch of work between two messages, and the place of its last record.
type usageRow struct {
	rowPlace
	transcript.Tokens
}

var (
	insertMessage = newStatement(`
		INSERT OR IGNORE INTO messages VALUES (:session, :time, :line, :key,
			:uuid, :channel, :class, :branch, :text, :author, :part)`)
	insertCall = newStatement(`
		INSERT OR IGNORE INTO calls VALUES (:session, :time, :line, :key,
			:tool, :category, :subagent, :status, :duration, :path, :edited, :command, :passed, :failed)`)
	insertUsage = newStatement(`
		INSERT OR IGNORE INTO usage VALUES (:session, :time, :line, :key, :input, :output, :cache_read, :cache_write)`)
)

func (u *update) saveRecords(session sessionRow, records []*facts) {
	var stretch transcript.Tokens
	for i, record := range records {
		at := rowPlace{Session: session.Key, position: position{Time: record.time, Line: record.line, Key: record.key}}
		u.markUnsummed(session.Key, at.position)
		u.saveRecord(session, at, record)

		stretch = stretch.Plus(record.tokens)
		if i == len(records)-1 || len(records[i+1].messages) > 0 {
			insertUsage.run(u.Index, usageRow{rowPlace: at, Tokens: stretch})
			stretch = transcript.Tokens{}
		}
	}
}

func (u *update) saveRecord(session sessionRow, at rowPlace, record *facts) {
	makeSearchable := func(key int64, text string) {
		u.saveDocument(documentRow{
			Key: key, Kind: SessionHit, Project: session.Project, Session: session.Key, Ref: session.ID,
			Line: at.Line, Time: at.Time, Text: text,
		})
	}
	for i, m := range record.messages {
		m.rowPlace = at
		m.Key += int64(i)
		insertMessage.run(u.Index, m)
		u.saveLines(m)
		makeSearchable(m.Key, m.searchable())
	}
	for i, c := range record.calls {
		c.rowPlace = at
		c.Key += int64(i)
		insertCall.run(u.Index, c)
	}
	for _, s := range record.signals {
		s.Project = session.Project
		u.saveSignal(session.Key, s)
		if s.Kind == Error {
			makeSearchable(s.Key, s.Text)
		}
	}
}

const signalValues = `signals VALUES (:key, :project, :session, :kind, :time, :line, :uuid, :text,
	:signature, :reply, :fix, :detail)`

var (
	insertSignal  = newStatement("INSERT OR IGNORE INTO " + signalValues)
	replaceSignal = newStatement("REPLACE INTO " + signalValues)
	selectAmended = newQuery[amendedSignal]("SELECT " + amendedColumns + " FROM signals WHERE key = :key")
	deleteSignal  = newQuery[amendedSignal]("DELETE FROM signals WHERE key = :key" + returningSignal)
)

// saveSignal takes a session of 0 for a signal from the git log.
func (ix *Index) saveSignal(session int64, s Signal) {
	row := newSignalRow(session, s)
	// REPLACE costs a journal, even when there is nothing to replace.
	added := insertSignal.run(ix, row)
	if added == 0 {
		replaceSignal.run(ix, row)
	}
	ix.noteSignal(amendedSignal{Project: s.Project, Kind: s.Kind, Signature: s.Signature})
}

// amendSignal runs a statement that may change one signal. RETURNING would be shorter,
// but it makes SQLite flush the search terms, which costs a first reading 3% of its time.
func (ix *Index) amendSignal(amendment statement, row signalRow) {
	changed := amendment.run(ix, row)
	if changed > 0 {
		selectAmended.each(ix, row, ix.noteSignal)
	}
}

func (ix *Index) withdrawSignal(key int64) { deleteSignal.each(ix, params{"key": key}, ix.noteSignal) }
