package history

import (
	"context"
	"strings"
	"time"
	"unicode"
	"unicode/utf8"

	"mull/internal/host/transcript"
)

// What a search can find.
const (
	SessionHit = "session"
	CommitHit  = "commit"
	SeedHit    = "seed"
	LessonHit  = "lesson"
)

// Document is a piece of searchable text. Ref is the id of what it belongs to.
type Document struct {
	Kind, Project, Ref string
	Title, Text        string
	// Version and Time are for a copy of what lives outside the index.
	Version int64
	Time    time.Time

	session, time int64
	line          int
}

func (ix *Index) saveDocument(key int64, d Document) {
	if ix.number("SELECT id FROM documents WHERE key = ?", key) != 0 { // even an idle DELETE flushes the search terms
		ix.exec("DELETE FROM documents WHERE key = ?", key)
	}
	ix.exec("INSERT INTO documents VALUES (NULL, ?, ?, ?, ?, ?, ?, ?, ?, ?, ?)", key, d.Kind, d.Project, d.session, d.Ref, d.Version, d.line, d.time, d.Title, d.Text)
	ix.exec("INSERT INTO words (rowid, title, text, parts) VALUES (last_insert_rowid(), ?, ?, ?)", spaced(d.Title), spaced(d.Text), identifierParts(d.Title+" "+d.Text))
}

// restoreDocuments makes salvaged rows searchable.
func (ix *Index) restoreDocuments() {
	var key int64
	var d Document
	ix.each(`SELECT * FROM (SELECT messages.key AS own, ?1, project, session, id, line, time, '', text FROM messages JOIN sessions ON sessions.key = session
		UNION ALL SELECT signals.key, ?1, signals.project, session, id, line, time, '', text FROM signals JOIN sessions ON sessions.key = session WHERE kind = 'error'
		UNION ALL SELECT key, ?2, project, 0, id, 0, time, subject, body FROM commits) ORDER BY time`, of(SessionHit, CommitHit),
		of(&key, &d.Kind, &d.Project, &d.session, &d.Ref, &d.line, &d.time, &d.Title, &d.Text), func() { ix.saveDocument(key, d) })
}

// Mirror makes the index's copies of one kind of document match versions, which are by Ref.
// load is called for those that have changed. They are copied so that one ranking covers all.
func (s *Store) Mirror(ctx context.Context, kind string, scope Scope, versions map[string]int64, load func(ref string) (Document, bool)) error {
	differences := func(ix *Index) (stale []string) {
		have := map[string]int64{}
		var ref string
		var version int64
		ix.each("SELECT ref, version FROM documents WHERE kind = ? AND project = ?", of(kind, scope.only()), of(&ref, &version), func() {
			if _, wanted := versions[ref]; !wanted {
				stale = append(stale, ref)
			}
			have[ref] = version
		})
		for ref, version := range versions {
			if had, ok := have[ref]; !ok || had != version {
				stale = append(stale, ref)
			}
		}
		return stale
	}
	current := false
	if err := s.Read(ctx, func(ix *Index) error { current = len(differences(ix)) == 0; return nil }); err != nil || current {
		return err
	}
	return s.write(ctx, func(ix *Index) error {
		ix.change(func() {
			for _, ref := range differences(ix) {
				key := keyOf(kind, scope.only(), ref)
				ix.exec("DELETE FROM documents WHERE key = ?", key)
				if d, ok := load(ref); ok {
					ix.saveDocument(key, Document{
						Kind: kind, Project: scope.only(), Ref: ref, Version: versions[ref], time: millisOf(d.Time),
						Title: keep(d.Title, signalLength), Text: keep(d.Text, 4*transcript.MaxMessageLength),
					})
				}
			}
		})
		return nil
	})
}

// isUnspaced reports whether r belongs to a script that writes no spaces between words.
func isUnspaced(r rune) bool {
	return r >= 0x0e00 && (unicode.In(r, unicode.Han, unicode.Hiragana, unicode.Katakana, unicode.Hangul, unicode.Thai) || r == 'ー')
}

// spaced makes each character of such a script a term, so that any run of them is found as a phrase.
func spaced(s string) string {
	if !strings.ContainsFunc(s, func(r rune) bool { return r >= utf8.RuneSelf }) {
		return s
	}
	var out strings.Builder
	for _, r := range normalised(s) {
		if isUnspaced(r) {
			out.WriteString(" " + string(r) + " ")
		} else {
			out.WriteRune(r)
		}
	}
	return out.String()
}

// identifierParts lets "timeout" find readTimeoutMs.
func identifierParts(s string) string {
	var out strings.Builder
	for word := range strings.FieldsFuncSeq(s, func(r rune) bool { return r > 'z' || r < 'A' || r > 'Z' && r < 'a' }) {
		start := 0
		for i := 1; i < len(word); i++ {
			if word[i] <= 'Z' && (word[i-1] >= 'a' || i+1 < len(word) && word[i+1] >= 'a') {
				out.WriteString(word[start:i] + " ")
				start = i
			}
		}
		if start > 0 {
			out.WriteString(word[start:] + " ")
		}
	}
	return out.String()
}
