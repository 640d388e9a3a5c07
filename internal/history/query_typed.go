package history

import (
	"strings"

	"mull/internal/history/repeat"
	"mull/internal/host/transcript"
)

type typedRow struct {
	message
	SessionID string
}

const typedWhere = " FROM messages JOIN sessions ON sessions.key = session WHERE project = :scope AND author = 'person'"

var (
	selectTyped = newQuery[typedRow](
		"SELECT id AS session_id, uuid, line, time, channel, author, text, part" + typedWhere +
			" ORDER BY time DESC, line DESC")
	selectMessageCount = newQuery[int]("SELECT coalesce(sum(messages), 0) FROM sessions WHERE project = :scope")
)

// Typed returns what a person typed themselves, newest first. Of a command, that is what follows its name.
func (ix *Index) Typed(scope Scope) (messages []repeat.Message) {
	selectTyped.each(ix, params{"scope": scope.only()}, func(row typedRow) {
		words := row.own()
		if row.Channel == transcript.Slash {
			_, words, _ = strings.Cut(words, " ")
		}
		if words != "" {
			m := repeat.Message{Session: row.SessionID, UUID: row.UUID, Line: row.Line, Time: timeOf(row.Time), Quote: words}
			messages = append(messages, m)
		}
	})
	return messages
}

// CountMessages is a quick measure of how much has been said.
func (ix *Index) CountMessages(scope Scope) int {
	return selectMessageCount.one(ix, params{"scope": scope.only()})
}
