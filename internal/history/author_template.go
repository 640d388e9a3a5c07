package history

import (
	"slices"
	"strings"
	"unicode"

	"mull/internal/host/transcript"
)

// An orchestrator's prompt bears no mark, but it is filled in from a template. A line is stock if three
// sessions have it, numbers aside. A message with three stock lines is a template if it opens with one
// of them, or if it is all that was said in its session.
const (
	stockSessions = 3
	stockLines    = 3
)

// lineKeys returns the keys of a text's lines, of which it takes both ends. A short line could recur by chance.
func lineKeys(words string) (keys []int64) {
	const shortest, mostAtEachEnd = 20, 10
	if strings.Count(words, "\n") < stockLines-1 {
		return nil
	}
	for line := range strings.Lines(words) {
		line = strings.TrimSpace(line)
		if len(line) < shortest {
			continue
		}
		key := keyOf(strings.FieldsFunc(line, unicode.IsDigit)...)
		if !slices.Contains(keys, key) {
			keys = append(keys, key)
		}
	}
	if len(keys) < stockLines {
		return nil
	}
	if len(keys) > 2*mostAtEachEnd {
		keys = slices.Delete(keys, mostAtEachEnd, len(keys)-mostAtEachEnd)
	}
	return keys
}

type lineRow struct {
	Session, Message, Line int64
	Opens                  bool
}

var (
	insertLine          = newStatement("INSERT OR IGNORE INTO message_lines VALUES (:session, :message, :line, :opens)")
	selectLinesSessions = newQuery[int64]("SELECT DISTINCT session FROM message_lines WHERE line = :line LIMIT :most")
)

// saveLines notes the lines of a message. The sessions for which that makes a line stock are summed up again.
func (u *update) saveLines(m message) {
	if m.Channel == transcript.Slash {
		return
	}
	for i, line := range lineKeys(m.own()) {
		insertLine.run(u.Index, lineRow{Session: m.Session, Message: m.Key, Line: line, Opens: i == 0})
		sessions := selectLinesSessions.all(u.Index, params{"line": line, "most": stockSessions + 1})
		if len(sessions) != stockSessions {
			continue
		}
		for _, session := range sessions {
			u.markUnsummed(session, afterAllRows)
		}
	}
}

// stockCount says how much of a message is stock.
type stockCount struct {
	Message int64
	Lines   int
	Opens   bool
}

var (
	selectStockCounts = newQuery[stockCount](`
		SELECT message, count(*) AS lines, max(opens) AS opens FROM message_lines AS own
		WHERE session = :session AND (
			SELECT count(*) FROM (SELECT DISTINCT session FROM message_lines WHERE line = own.line LIMIT :sessions)
		) = :sessions
		GROUP BY message HAVING count(*) >= :lines`)
	selectMessageByKey = newQuery[message](
		"SELECT " + messageColumns + " FROM messages WHERE session = :session AND key = :key")
	setAuthor = newStatement(`
		UPDATE messages SET author = :author, part = :part, text = :text
		WHERE (session, time, line, key) = (:session, :time, :line, :key)`)
	selectCorrectionsAt = newQuery[int64](`
		SELECT key FROM signals WHERE session = :session AND kind = 'correction' AND time = :time AND line = :line`)
)

// findTemplates marks the templates among a session's messages. isAlone says that it has only one message.
func (ix *Index) findTemplates(session sessionRow, isAlone bool) {
	limits := params{"session": session.Key, "sessions": stockSessions, "lines": stockLines}
	for _, stock := range selectStockCounts.all(ix, limits) {
		m := selectMessageByKey.one(ix, params{"session": session.Key, "key": stock.Message})
		isTemplate := stock.Opens || isAlone
		switch {
		case isTemplate && m.Author == byPerson:
			m.Author = byTemplate
			setAuthor.run(ix, m)
			for _, key := range selectCorrectionsAt.all(ix, m) {
				ix.withdrawSignal(key)
			}
		case !isTemplate && m.Author == byTemplate:
			// Somebody was there after all. A first message is never a correction, so it has lost none.
			m.Author = byPerson
			setAuthor.run(ix, m)
		}
	}
}
