package history

import (
	"bufio"
	"bytes"
	"encoding/json"
	"os"
	"slices"
	"strconv"

	"mull/internal/host/transcript"
)

// spot is where a record lies in a session. A record that is read again at the same line and time is the same one.
type spot struct {
	Time int64
	Line int
}

// storedFact is a row that came from a record. UUID is set only for a message.
type storedFact struct {
	spot
	IsCall bool
	UUID   string
}

var selectStoredFacts = newQuery[storedFact](`
	SELECT time, line, 0 AS is_call, uuid FROM messages WHERE session = :key
	UNION ALL SELECT time, line, 1, '' FROM calls WHERE session = :key
	UNION ALL SELECT time, line, 0, '' FROM usage WHERE session = :key
	UNION ALL SELECT time, line, 0, '' FROM signals WHERE session = :key AND kind != 'unfinished'`)

// holdAllFacts reports whether the batches have every record that the session's stored facts came from.
// If not, a transcript has been cut, rewritten or deleted, and replacing the facts would lose some.
func (r *rederivation) holdAllFacts(session sessionRow, batches []batch) bool {
	read := map[spot]bool{}
	hasCall := map[spot]bool{}
	for _, b := range batches {
		for _, record := range b.records {
			at := spot{Time: record.time, Line: record.line}
			read[at] = true
			if len(record.calls) > 0 {
				hasCall[at] = true
			}
			for _, s := range record.signals {
				read[spot{Time: millisOf(s.Time), Line: s.Line}] = true
			}
		}
	}
	if len(read) == 0 {
		return false
	}

	// missing has, for each record that was not read, its id if it was a message.
	missing := map[spot]string{}
	for _, fact := range selectStoredFacts.all(r.Index, session) {
		if fact.IsCall && !hasCall[fact.spot] {
			return false
		}
		if !read[fact.spot] && missing[fact.spot] == "" {
			missing[fact.spot] = fact.UUID
		}
	}
	// Better rules may pass over what the old ones took for a message. It is then still on its line.
	return len(missing) == 0 || areOnTheirLines(session.Transcript, missing, batches)
}

// areOnTheirLines reports whether the line of each record is whole, gave no facts, and still has the record's id.
func areOnTheirLines(path string, records map[spot]string, batches []batch) bool {
	idAt := map[int]string{}
	for at, id := range records {
		if id == "" {
			return false
		}
		idAt[at.Line] = id
	}
	for _, b := range batches {
		isThere := func(record *facts) bool { return idAt[record.line] != "" }
		if b.path == path && slices.ContainsFunc(b.records, isThere) {
			return false
		}
	}
	file, err := os.Open(path)
	if err != nil {
		return false
	}
	defer file.Close()
	lines := bufio.NewScanner(file)
	lines.Buffer(nil, transcript.MaxRecordSize)
	for number := 1; len(idAt) > 0 && lines.Scan(); number++ {
		id := idAt[number]
		if id != "" && json.Valid(lines.Bytes()) && bytes.Contains(lines.Bytes(), []byte(strconv.Quote(id))) {
			delete(idAt, number)
		}
	}
	return len(idAt) == 0
}

// A record that a fork repeats has its signals in the session that had it first.
var selectEarlierSignals = newQuery[int64](`
	SELECT key FROM signals INDEXED BY signals_of_session
	WHERE session = coalesce((SELECT session FROM records WHERE key = :record), :session)
		AND kind = :kind AND time = :time AND uuid = :uuid AND (uuid != '' OR line = :line)
	ORDER BY key = :key DESC, detail ->> 'command' IS :command DESC`)

// keyKeeper returns a function that gives a signal the key that it had before. A key is made
// from the signature, which better rules may change, but the user's decisions name the old one.
func (r *rederivation) keyKeeper(session int64) func(record int64, s Signal) int64 {
	given := map[int64]int64{}
	taken := map[int64]bool{}
	return func(record int64, s Signal) int64 {
		if key, found := given[s.Key]; found {
			return key
		}
		candidates := selectEarlierSignals.all(r.Index, params{
			"record": record, "session": session, "key": s.Key, "kind": s.Kind,
			"time": millisOf(s.Time), "uuid": s.UUID, "line": s.Line, "command": s.Command,
		})
		// A new signal keeps its own key, unless another of its record has been given that one.
		candidates = append(candidates, s.Key, keyOf("again", strconv.FormatInt(s.Key, 10)))
		key := candidates[slices.IndexFunc(candidates, func(key int64) bool { return !taken[key] })]
		given[s.Key] = key
		taken[key] = true
		return key
	}
}

var (
	// A fork may have fixed an error of its parent's.
	selectFixedElsewhere = newQuery[signalRow](`
		SELECT failure.key, failure.fix FROM signals AS failure JOIN signals AS fix ON fix.key = failure.fix
		WHERE failure.session = :key AND fix.session != :key`)
	selectFixKeys = newQuery[int64]("SELECT key FROM signals WHERE session = :key AND kind = 'fix'")
	unlinkFix     = newStatement("UPDATE signals SET fix = 0 WHERE kind = 'error' AND fix = :fix")

	selectDocumentKeys = newQuery[int64](`
		SELECT key FROM messages WHERE session = :key
		UNION ALL SELECT key FROM signals WHERE session = :key AND kind = 'error'`)
	releaseRecord = newStatement("DELETE FROM records WHERE key = :key AND session = :session")

	factRemoval = []statement{
		newStatement("DELETE FROM messages WHERE session = :key"),
		newStatement("DELETE FROM calls WHERE session = :key"),
		newStatement("DELETE FROM usage WHERE session = :key"),
		newStatement("DELETE FROM signals WHERE session = :key"),
		newStatement("UPDATE sessions SET name = '' WHERE key = :key"),
	}
)

// replaceFacts puts the batches in place of a session's facts.
func (r *rederivation) replaceFacts(session sessionRow, batches []batch) {
	fixedElsewhere := selectFixedElsewhere.all(r.Index, session)
	oldFixes := selectFixKeys.all(r.Index, session)
	oldDocuments := selectDocumentKeys.all(r.Index, session)

	for _, step := range factRemoval {
		step.run(r.Index, session)
	}
	// The session claims its own records anew. Those of a parent stay the parent's, even if its transcript is gone.
	for _, b := range batches {
		for _, record := range b.records {
			releaseRecord.run(r.Index, recordRow{Key: record.key, Session: session.Key})
		}
	}
	for _, b := range batches {
		r.save(b)
	}

	for _, failure := range fixedElsewhere {
		r.amendSignal(linkErrorToFix, failure)
	}
	for _, fix := range without(oldFixes, selectFixKeys.all(r.Index, session)) {
		unlinkFix.run(r.Index, params{"fix": fix})
	}
	for _, key := range without(oldDocuments, selectDocumentKeys.all(r.Index, session)) {
		deleteDocument.run(r.Index, params{"key": key})
	}
}

// without returns those of all that are not among others. It changes both lists.
func without(all, others []int64) []int64 {
	slices.Sort(others)
	return slices.DeleteFunc(all, func(key int64) bool {
		_, found := slices.BinarySearch(others, key)
		return found
	})
}
