package history

import "time"

// A session whose transcript is there and cannot be read is judged from its stored facts, so that it holds
// nothing up. A row in meta has the day of that try, and on any other day the session is derived again.

const unreadSessionsDue = `
	SELECT sessions.key FROM meta
	CROSS JOIN sessions ON sessions.key = CAST(replace(meta.name, 'unread ', '') AS INTEGER)
	WHERE meta.name GLOB 'unread *' AND meta.value != :today AND project = :scope`

var (
	selectHasUnreadDue = newQuery[bool]("SELECT EXISTS (" + unreadSessionsDue + ")")
	lowerRulesOfUnread = newStatement("UPDATE sessions SET rules = min(rules, :rules - 1) WHERE key IN (" +
		unreadSessionsDue + ")")
	replaceUnread = newStatement("INSERT OR REPLACE INTO meta VALUES ('unread ' || :key, :today)")
	deleteUnread  = newStatement("DELETE FROM meta WHERE name = 'unread ' || :key")
)

func (ix *Index) today() string { return ix.store.clock.Now().Local().Format(time.DateOnly) }

// HasUnreadDue reports whether it is time for Rederive to try again a transcript that it could not read.
func (ix *Index) HasUnreadDue(scope Scope) bool {
	return selectHasUnreadDue.one(ix, params{"scope": scope.only(), "today": ix.today()})
}

// reopenUnread makes the sessions that are due count as judged by older rules.
func (ix *Index) reopenUnread(scope Scope) {
	lowerRulesOfUnread.run(ix, params{"scope": scope.only(), "today": ix.today(), "rules": ix.store.rules})
}

func (ix *Index) noteUnread(session sessionRow, isUnread bool) {
	if isUnread {
		replaceUnread.run(ix, params{"key": session.Key, "today": ix.today()})
	} else {
		deleteUnread.run(ix, session)
	}
}
