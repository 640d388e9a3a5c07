package history

import (
	"strings"
	"time"
	"unicode"

	"mull/internal/text"
	"mull/internal/text/words"
)

// Query is a search. Its text is never read as operators.
type Query struct {
	Scope
	Text string
	// Phrase wants the words together and in order, and Every wants each of them. Otherwise any will do.
	Phrase, Every bool
	// Kinds narrows the search, and Limit the result, if they are set.
	Kinds []string
	Limit int
}

// Hit is a seed, session or commit, with its best-matching text.
type Hit struct {
	Kind    string    `json:"kind"`
	ID      string    `json:"id"`
	Title   string    `json:"title"`
	Snippet string    `json:"snippet"`
	Time    time.Time `json:"time"`
	Project string    `json:"project,omitempty"`
	// Line is where a session's transcript has the text, and Matches counts its texts that match.
	Line    int     `json:"line,omitempty"`
	Matches int     `json:"matches"`
	Score   float64 `json:"score"`
}

func isNoWordPart(r rune) bool { return !unicode.In(r, unicode.Letter, unicode.Number, unicode.Mark) }

// Terms returns what the query looks for: each word, or the phrase.
func (q Query) Terms() (terms []string) {
	const mostTerms = 64
	clean := strings.NewReplacer("\x00", " ", "\r", " ").Replace(q.Text)
	clean = text.Printable(strings.ToValidUTF8(clean, " "))
	fields := strings.Fields(words.Normalise(clean))
	if q.Phrase {
		fields = []string{strings.Join(fields, " ")}
	}
	anyWillDo := !q.Phrase && !q.Every
	for _, field := range fields {
		word := strings.TrimFunc(field, isNoWordPart)
		if word == "" {
			continue
		}
		terms = appendNew(terms, mostTerms, word)
		if anyWillDo && strings.ContainsFunc(word, words.IsUnspaced) {
			terms = appendNew(terms, mostTerms, piecesOfUnspaced(word)...)
		}
	}
	return terms
}

// piecesOfUnspaced cuts a word where its script changes. A long run of a script
// without spaces is also cut into pairs, since it is a sentence and not a word.
func piecesOfUnspaced(word string) (pieces []string) {
	const longestWord = 4
	for run := range strings.FieldsFuncSeq(word, func(r rune) bool { return !words.IsUnspaced(r) }) {
		pieces = append(pieces, run)
		characters := []rune(run)
		if len(characters) <= longestWord {
			continue
		}
		for i := range len(characters) - 1 {
			pieces = append(pieces, string(characters[i:i+2]))
		}
	}
	spacedWords := strings.FieldsFunc(word, func(r rune) bool { return words.IsUnspaced(r) || isNoWordPart(r) })
	return append(pieces, spacedWords...)
}

// expression returns the query in the language of SQLite's full-text search.
func (q Query) expression() string {
	const shortestPrefix = 4
	var parts []string
	for _, term := range q.Terms() {
		part := `"` + strings.ReplaceAll(words.Spaced(term), `"`, " ") + `"`
		mayBePrefix := !q.Phrase && !strings.ContainsFunc(term, words.IsUnspaced)
		if mayBePrefix && (len(term) >= shortestPrefix || q.Every) {
			// A whole word matches both ways, and so ranks above a longer one that only starts with it.
			part = "(" + part + " OR " + part + "*)"
		}
		parts = append(parts, part)
	}
	switch {
	case q.Phrase && len(parts) > 0:
		return "{title text}: " + parts[0]
	case q.Every:
		return strings.Join(parts, " AND ")
	}
	return strings.Join(parts, " OR ")
}

// listedHit is a Hit as a query returns it, with the document that matched best.
type listedHit struct {
	Hit
	At                          int64
	DocumentTitle, DocumentText string
}

// hitsAmong ranks the documents that a query finds. Copies of seeds and lessons are
// kept once for each scope, and the rest once for each project.
func hitsAmong(matching string) query[listedHit] {
	return newQuery[listedHit](`
		WITH matching AS MATERIALIZED (` + matching + `), best AS (
			SELECT id, max(score) * (1 + 0.03 * ln(count(*))) AS score, count(*) AS matches, time
			FROM matching CROSS JOIN documents USING (id)
			WHERE (project = :project OR (:project = '' AND kind IN ('session', 'commit')))
				AND (:kinds = '' OR instr(:kinds, kind))
			GROUP BY iif(session = 0, ref, session) ORDER BY 2 DESC, time DESC LIMIT :limit)
		SELECT kind, ref AS id, coalesce(sessions.title, d.title) AS title, d.time AS at, d.project,
			line, matches, score, d.title AS document_title, text AS document_text
		FROM best CROSS JOIN documents AS d USING (id) LEFT JOIN sessions ON sessions.key = session
		ORDER BY score DESC, d.time DESC`)
}

var (
	searchWords = hitsAmong(
		"SELECT rowid AS id, -bm25(words, 2, 1, 0.5) AS score FROM words WHERE words MATCH :wanted")
	searchSymbols = hitsAmong(
		"SELECT id, 1.0 AS score FROM documents WHERE :wanted != '' AND instr(title || text, :wanted)")
)

// Search returns the best hits first.
func (ix *Index) Search(q Query) []Hit {
	search := searchWords
	wanted := q.expression()
	terms := q.Terms()
	if len(terms) == 0 { // The text is only symbols, which the full-text index leaves out.
		search = searchSymbols
		wanted = strings.TrimSpace(q.Text)
		terms = []string{wanted}
	}
	limit := q.Limit
	if limit <= 0 {
		limit = -1 // To SQLite this means none.
	}
	hits := []Hit{}
	args := params{"project": q.only(), "wanted": wanted, "kinds": listOf(q.Kinds), "limit": limit}
	search.each(ix, args, func(row listedHit) {
		hit := row.Hit
		hit.Time = timeOf(row.At)
		hit.Snippet = snippet(row.DocumentText, terms)
		if row.DocumentTitle != "" && len(Marks(hit.Snippet, terms)) == 0 {
			hit.Snippet = snippet(row.DocumentTitle, terms)
		}
		hits = append(hits, hit)
	})
	return hits
}
