package history

import (
	"context"
	"strings"
	"time"

	"mull/internal/host/transcript"
	"mull/internal/text/words"
)

// What a search can find.
const (
	SessionHit = "session"
	CommitHit  = "commit"
	SeedHit    = "seed"
	LessonHit  = "lesson"
)

// Document is the searchable text of something that lives outside the index.
type Document struct {
	Title, Text string
	Time        time.Time
}

// documentRow is a piece of searchable text.
type documentRow struct {
	Key           int64
	Kind, Project string
	Session       int64
	// Ref is the id of what the text belongs to, and Version that of a copied Document.
	Ref         string
	Version     int64
	Line        int
	Time        int64
	Title, Text string
}

var (
	selectIsSameDocument = newQuery[bool](`
		SELECT (project, session, line, time, title, text) = (:project, :session, :line, :time, :title, :text)
		FROM documents WHERE key = :key`)
	deleteDocument = newStatement("DELETE FROM documents WHERE key = :key")
	insertDocument = newStatement(`
		INSERT OR IGNORE INTO documents
		VALUES (NULL, :key, :kind, :project, :session, :ref, :version, :line, :time, :title, :text)`)
	insertWords = newStatement(`
		INSERT INTO words (rowid, title, text, parts) VALUES (last_insert_rowid(), :title, :text, :parts)`)
)

// saveDocument deletes only if it must, since any DELETE flushes the search terms.
func (ix *Index) saveDocument(d documentRow) {
	added := insertDocument.run(ix, d)
	if added == 0 {
		if d.Kind == SessionHit && selectIsSameDocument.one(ix, d) {
			return
		}
		deleteDocument.run(ix, d)
		insertDocument.run(ix, d)
	}
	insertWords.run(ix, params{
		"title": words.Spaced(d.Title), "text": words.Spaced(d.Text), "parts": identifierParts(d.Title + " " + d.Text),
	})
}

// identifierParts lets "timeout" find readTimeoutMs.
func identifierParts(s string) string {
	isNoLetter := func(r rune) bool { return (r < 'a' || r > 'z') && (r < 'A' || r > 'Z') }
	var out strings.Builder
	for name := range strings.FieldsFuncSeq(s, isNoLetter) {
		for _, part := range words.IdentifierParts(name) {
			out.WriteString(part)
			out.WriteByte(' ')
		}
	}
	return out.String()
}

var selectSearchableRows = newQuery[documentRow](`
	SELECT * FROM (
		SELECT messages.key AS key, 'session' AS kind, project, session, id AS ref, line, time, '' AS title, text
		FROM messages JOIN sessions ON sessions.key = session
		UNION ALL SELECT signals.key, 'session', signals.project, session, id, line, time, '', text
		FROM signals JOIN sessions ON sessions.key = session WHERE kind = 'error'
		UNION ALL SELECT key, 'commit', project, 0, id, 0, time, subject, body FROM commits
	) WHERE key NOT IN (SELECT key FROM documents) ORDER BY time`)

// restoreDocuments makes salvaged rows searchable.
func (ix *Index) restoreDocuments() { selectSearchableRows.each(ix, params{}, ix.saveDocument) }

// Mirror makes the index's copies of one kind of document match versions, which are by the documents' ids.
// load is called for those that have changed. They are copied so that one ranking covers all.
func (s *Store) Mirror(
	ctx context.Context, kind string, scope Scope, versions map[string]int64, load func(ref string) (Document, bool),
) error {
	var stale []string
	err := s.Read(ctx, func(ix *Index) error {
		stale = ix.staleCopies(kind, scope, versions)
		return nil
	})
	if err != nil || len(stale) == 0 {
		return err
	}
	return s.write(ctx, func(ix *Index) error {
		ix.begin()
		for _, ref := range ix.staleCopies(kind, scope, versions) {
			row := documentRow{Key: keyOf(kind, scope.only(), ref), Kind: kind, Project: scope.only(), Ref: ref}
			deleteDocument.run(ix, row)
			document, exists := load(ref)
			if !exists {
				continue
			}
			row.Version = versions[ref]
			row.Time = millisOf(document.Time)
			row.Title = keep(document.Title, signalLength)
			row.Text = keep(document.Text, 4*transcript.MaxMessageLength)
			ix.saveDocument(row)
		}
		ix.commit()
		return nil
	})
}

var selectCopyVersions = newQuery[documentRow](`
	SELECT ref, version FROM documents WHERE kind = :kind AND project = :project`)

// staleCopies returns the ids of the copies that are missing, out of date or no longer wanted.
func (ix *Index) staleCopies(kind string, scope Scope, versions map[string]int64) (stale []string) {
	stored := map[string]int64{}
	selectCopyVersions.each(ix, documentRow{Kind: kind, Project: scope.only()}, func(d documentRow) {
		stored[d.Ref] = d.Version
		if _, wanted := versions[d.Ref]; !wanted {
			stale = append(stale, d.Ref)
		}
	})
	for ref, version := range versions {
		if had, exists := stored[ref]; !exists || had != version {
			stale = append(stale, ref)
		}
	}
	return stale
}
