package history

import (
	"cmp"
	"slices"
	"time"
)

// signalRow is a Signal as it is stored.
type signalRow struct {
	Key, Session     int64
	Project          string
	Kind             Kind
	Time             int64
	Line             int
	UUID, Text       string
	Signature, Reply string
	Fix              int64
	Detail           asJSON[Detail]

	// A query adds these from the session.
	SessionID, Transcript string
	Lost                  bool
}

func newSignalRow(session int64, s Signal) signalRow {
	return signalRow{
		Key: s.Key, Session: session, Project: s.Project, Kind: s.Kind,
		Time: millisOf(s.Time), Line: s.Line, UUID: s.UUID, Text: s.Text,
		Signature: s.Signature, Reply: s.Reply, Fix: s.FixedBy, Detail: asJSON[Detail]{s.Detail},
	}
}

func (row signalRow) signal() Signal {
	s := Signal{
		Key: row.Key, Session: row.SessionID, Project: row.Project, Kind: row.Kind,
		Time: timeOf(row.Time), Line: row.Line, UUID: row.UUID, Text: row.Text,
		Signature: row.Signature, Reply: row.Reply, FixedBy: row.Fix, Detail: row.Detail.value,
		SourceLost: row.Lost,
	}
	s.Transcript = cmp.Or(s.Transcript, row.Transcript)
	return s
}

// signalsWhere names the index to use. SQLite has no statistics to choose by, and would favour the one that sorts.
func signalsWhere(index, condition string) query[signalRow] {
	return newQuery[signalRow](`
		SELECT signals.key, kind, uuid, line, time, text, signals.project, signature, reply, fix, detail,
			coalesce(id, '') AS session_id, coalesce(transcript, '') AS transcript, coalesce(lost, 0) AS lost
		FROM signals INDEXED BY ` + index + ` LEFT JOIN sessions ON sessions.key = signals.session
		WHERE ` + condition + `
		ORDER BY time DESC, kind = 'unfinished' DESC, line DESC, kind, signature, signals.key`)
}

const ofKinds = "kind IN (SELECT value FROM json_each(nullif(:kinds, '')))"

var (
	selectSignalsSince  = signalsWhere("signals_in_order", ofKinds+" AND signals.project = :scope AND time >= :since")
	selectSignalsOf     = signalsWhere("signals_of_session", "session = :session AND "+ofKinds)
	selectSignalsAtLine = signalsWhere("signals_of_session",
		"session = :session AND line = :line AND kind != 'unfinished'")

	selectSignalsBySignature = signalsWhere("signals_of_kind", `kind = :kind AND signals.project = :scope
		AND signature IN (SELECT value FROM json_each(nullif(:signatures, '')))`)
	selectSignatures = newQuery[string](`
		SELECT DISTINCT signature FROM signals WHERE kind = :kind AND project = :scope AND signature != '' ORDER BY 1`)
)

func (ix *Index) signals(q query[signalRow], args params) []Signal {
	signals := []Signal{}
	q.each(ix, args, func(row signalRow) { signals = append(signals, row.signal()) })
	return signals
}

// Signals returns those of the given kinds, newest first. Hot files alone come with the hottest first.
func (ix *Index) Signals(scope Scope, kinds ...Kind) []Signal {
	return ix.SignalsSince(scope, time.Time{}, kinds...)
}

// SignalsSince is like Signals, for those that came at or after since. Only hot files cost more in a long history.
func (ix *Index) SignalsSince(scope Scope, since time.Time, kinds ...Kind) []Signal {
	wanted := params{"scope": scope.only(), "since": millisOf(since), "kinds": listOf(kinds)}
	signals := ix.signals(selectSignalsSince, wanted)
	if !slices.Contains(kinds, HotFile) {
		return signals
	}
	for _, hot := range ix.hotFiles(scope) {
		if !hot.Time.Before(since) {
			signals = append(signals, hot)
		}
	}
	if len(kinds) > 1 {
		slices.SortStableFunc(signals, func(a, b Signal) int { return b.Time.Compare(a.Time) })
	}
	return signals
}

// SignalsOf returns a session's signals of the given kinds, newest first.
func (ix *Index) SignalsOf(sessionID string, kinds ...Kind) []Signal {
	return ix.signals(selectSignalsOf, params{"session": keyOf(sessionID), "kinds": listOf(kinds)})
}

// SignalsWithSignature returns those of one kind that have any of the signatures, newest first.
func (ix *Index) SignalsWithSignature(scope Scope, kind Kind, signatures ...string) []Signal {
	wanted := params{"scope": scope.only(), "kind": kind, "signatures": listOf(signatures)}
	return ix.signals(selectSignalsBySignature, wanted)
}

// Signatures returns the distinct signatures that the signals of one kind have, sorted.
func (ix *Index) Signatures(scope Scope, kind Kind) []string {
	return selectSignatures.all(ix, params{"scope": scope.only(), "kind": kind})
}

type hotFileRow struct {
	signalRow
	Editors int
}

// Beside max(time), SQLite gives the other columns their values from the row that has that time.
var selectHotFiles = newQuery[hotFileRow](`
	SELECT value AS text, count(DISTINCT session) AS editors, max(time) AS time,
		project, sessions.id AS session_id, line,
		(SELECT uuid FROM messages AS m
			WHERE (m.session, m.time, m.line, m.key) = (tasks.session, tasks.time, tasks.line, tasks.key)) AS uuid
	FROM tasks JOIN sessions ON sessions.key = session, json_each(nullif(files, '')) WHERE project = :scope
	GROUP BY project, value HAVING editors >= :fewest ORDER BY editors DESC, value LIMIT :most`)

// hotFiles are those that the most sessions have edited, each with the last task that did.
func (ix *Index) hotFiles(scope Scope) (hot []Signal) {
	const fewestSessions, most = 3, 10
	for _, row := range selectHotFiles.all(ix, params{"scope": scope.only(), "fewest": fewestSessions, "most": most}) {
		s := row.signal()
		s.Kind = HotFile
		s.Sessions = row.Editors
		hot = append(hot, s)
	}
	return hot
}
