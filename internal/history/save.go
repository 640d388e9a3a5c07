package history

import (
	"mull/internal/files/jsondoc"
	"mull/internal/host/transcript"
)

func (u *update) save(b batch) {
	u.saveSource(b.source)
	u.report.Bytes, u.report.Skipped = u.report.Bytes+b.bytes, u.report.Skipped.Plus(b.skipped)
	if u.Progress != nil {
		u.Progress(u.report.Bytes, max(u.total, u.report.Bytes))
	}
	if b.header.Session == "" {
		return
	}
	session := keyOf(b.header.Session)
	u.saveSession(session, b)
	b.place.Project = u.text("SELECT project FROM sessions WHERE key = ?", session)

	fresh := u.claim(session, b.records)
	var stretch facts
	for _, record := range b.records {
		if !fresh[record.key] {
			continue
		}
		delete(fresh, record.key)
		if len(record.messages) > 0 {
			u.saveUsage(session, &stretch)
		}
		u.saveRecord(session, b, record)
		stretch = facts{key: record.key, time: record.time, line: record.line, tokens: stretch.tokens.Plus(record.tokens)}
	}
	u.saveUsage(session, &stretch)
	for fix, words := range b.closings {
		u.exec("UPDATE signals SET reply = ? WHERE key = ? AND session = ?", words, fix, session)
	}
	for failure, fix := range b.fixed {
		u.exec("UPDATE signals SET fix = ? WHERE key = ? AND fix = 0", fix, failure)
	}
	u.unsummed = append(u.unsummed, session)
}

func (u *update) saveSession(session int64, b batch) {
	h := b.header
	u.exec("INSERT OR IGNORE INTO sessions (key, id, project, root, dir, agent) VALUES (?, ?, ?, ?, ?, ?)",
		session, h.Session, b.place.Project, b.place.Root, b.place.Dir, string(h.Agent))
	switch {
	case h.Subagent:
		u.exec("UPDATE sessions SET source = agent WHERE key = ? AND source = ''", session)
		return
	case b.path == "":
		u.exec("UPDATE sessions SET source = ? WHERE key = ? AND transcript = ''", fromEntire, session)
	default:
		u.exec("UPDATE sessions SET source = ?1, agent = ?1, transcript = ?2, root = ?3, dir = ?4, lost = 0 WHERE key = ?5",
			string(h.Agent), b.path, b.place.Root, b.place.Dir, session)
	}
	// A checkpoint is an earlier state of the transcript that the session may also have.
	u.exec("UPDATE sessions SET branch = ?1, todos = ?2, name = iif(?3 = '', name, ?3) WHERE key = ?4 AND transcript = ?5",
		h.Branch, list(b.todos), b.name, session, b.path)
}

// claim returns the records that no session has had before. A session that repeats another's is its fork.
func (u *update) claim(session int64, records []*facts) map[int64]bool {
	if len(records) == 0 {
		return nil
	}
	first, fresh := records[0].key, make(map[int64]bool, len(records))
	// Row by row: for a statement that writes many, SQLite journals every page and flushes the search terms.
	for _, record := range records {
		if u.exec("INSERT OR IGNORE INTO records VALUES (?, ?)", record.key, session) > 0 {
			fresh[record.key] = true
		}
	}
	if !fresh[first] {
		u.exec(`UPDATE sessions SET parent = owner.id FROM records JOIN sessions AS owner ON owner.key = records.session
			WHERE sessions.key = ?1 AND sessions.parent = '' AND records.key = ?2 AND owner.key != ?1 AND owner.parent != sessions.id`, session, first)
	}
	return fresh
}

func (u *update) saveRecord(session int64, b batch, r *facts) {
	about := Document{Kind: SessionHit, Project: b.place.Project, Ref: b.header.Session, session: session, line: r.line, time: r.time}
	for i, m := range r.messages {
		u.exec("INSERT OR IGNORE INTO messages VALUES (?, ?, ?, ?, ?, ?, ?, ?, ?)", session, r.time, r.line, r.key+int64(i), m.uuid, string(m.channel), m.class, m.branch, m.text)
		about.Text = m.text
		u.saveDocument(r.key+int64(i), about)
	}
	for i, c := range r.calls {
		u.exec("INSERT OR IGNORE INTO calls VALUES (?, ?, ?, ?, ?, ?, ?, ?, ?, ?, ?, ?, ?, ?)", session, r.time, r.line, r.key+int64(i),
			c.tool, c.category, c.subagent, c.status, c.duration.Milliseconds(), c.path, list(c.edited), c.command, list(c.passed), list(c.failed))
	}
	for _, s := range r.signals {
		s.Project = b.place.Project
		if u.saveSignal(session, s); s.Kind == Error {
			about.Text = s.Text
			u.saveDocument(s.Key, about)
		}
	}
}

func (ix *Index) saveSignal(session int64, s Signal) {
	row := of(s.Key, s.Project, session, string(s.Kind), millisOf(s.Time), s.Line, s.UUID, s.Text, s.Signature, s.Reply, s.FixedBy, string(jsondoc.Marshal(s.Detail)))
	// REPLACE costs a journal, even when there is nothing to replace.
	if ix.exec("INSERT OR IGNORE INTO signals VALUES (?, ?, ?, ?, ?, ?, ?, ?, ?, ?, ?, ?)", row...) == 0 {
		ix.exec("REPLACE INTO signals VALUES (?, ?, ?, ?, ?, ?, ?, ?, ?, ?, ?, ?)", row...)
	}
}

func (u *update) saveUsage(session int64, stretch *facts) {
	if t := stretch.tokens; stretch.key != 0 {
		u.exec("INSERT OR IGNORE INTO usage VALUES (?, ?, ?, ?, ?, ?, ?, ?)", session, stretch.time, stretch.line, stretch.key, t.Input, t.Output, t.CacheRead, t.CacheWrite)
	}
	stretch.key, stretch.tokens = 0, transcript.Tokens{}
}
