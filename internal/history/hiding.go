package history

import (
	"context"
	"fmt"
	"slices"
	"strconv"
	"time"
)

// A setting deletes nothing. What it rules out stays in the index, and no reader sees it, until the user
// confirms its removal (prune.go) or loosens the setting. Writers see everything.

// selection is a set of sessions and commits, by their keys.
type selection struct{ Sessions, Commits []int64 }

func (s selection) isEmpty() bool { return len(s.Sessions)+len(s.Commits) == 0 }

func (s selection) plus(more selection) selection {
	union := func(a, b []int64) []int64 { return slices.Compact(slices.Sorted(slices.Values(slices.Concat(a, b)))) }
	return selection{Sessions: union(s.Sessions, more.Sessions), Commits: union(s.Commits, more.Commits)}
}

func (s selection) minus(others selection) selection {
	rest := func(a, b []int64) []int64 { return without(slices.Clone(a), slices.Clone(b)) }
	return selection{Sessions: rest(s.Sessions, others.Sessions), Commits: rest(s.Commits, others.Commits)}
}

func (s selection) keys() list[int64] { return slices.Concat(s.Sessions, s.Commits) }

var (
	selectSessionsBetween = newQuery[int64](`
		SELECT key FROM main.sessions WHERE project = :scope AND ended >= :from AND ended < :before`)
	selectCommitsBetween = newQuery[int64](`
		SELECT key FROM main.commits WHERE project = :scope AND time >= :from AND time < :before`)

	selectPlaces     = newQuery[place]("SELECT DISTINCT dir, root, project FROM main.sessions WHERE +project = :scope")
	selectSessionsAt = newQuery[int64](`
		SELECT key FROM main.sessions WHERE dir = :dir AND root = :root AND project = :project`)
	selectLoggedProjects = newQuery[string]("SELECT DISTINCT project FROM main.commits WHERE project = :scope")
)

// between returns what was last active from one time up to another.
func (ix *Index) between(scope Scope, from, before int64) selection {
	if from >= before {
		return selection{}
	}
	period := params{"scope": scope.only(), "from": from, "before": before}
	return selection{Sessions: selectSessionsBetween.all(ix, period), Commits: selectCommitsBetween.all(ix, period)}
}

// ruledOut returns what the index has of a scope, and the bounds do not allow.
func (ix *Index) ruledOut(scope Scope, b bounds) selection {
	var elsewhere selection
	if len(b.include)+len(b.exclude) > 0 {
		inScope := params{"scope": scope.only()}
		for _, p := range selectPlaces.all(ix, inScope) {
			if !b.allows(p) {
				elsewhere.Sessions = append(elsewhere.Sessions, selectSessionsAt.all(ix, p)...)
			}
		}
		for _, project := range selectLoggedProjects.all(ix, inScope) {
			if !b.allows(place{Project: project}) {
				whole := params{"scope": project, "from": 0, "before": endOfTime}
				elsewhere.Commits = append(elsewhere.Commits, selectCommitsBetween.all(ix, whole)...)
			}
		}
	}
	return elsewhere.plus(ix.between(scope, 0, b.cutoff()))
}

type withHiddenKey struct{}

// WithHidden has Read show what the settings hide, for work that removes or moves history.
func WithHidden(ctx context.Context) context.Context {
	return context.WithValue(ctx, withHiddenKey{}, true)
}

// view is what one read does not see, and why.
type view struct {
	bounds bounds
	hidden selection
	// stamp differs for each set of hidden history, and is "" for none.
	stamp string
	// basis stands for all that the view was worked out from.
	basis string
}

func newView(b bounds, hidden selection, basis string) *view {
	v := &view{bounds: b, hidden: hidden, basis: basis}
	if !hidden.isEmpty() {
		v.stamp = strconv.FormatInt(keyOf(hidden.keys().String()), 16)
	}
	return v
}

// hide takes what the settings rule out from the reader's sight, until unhide. Both come inside its transaction.
func (ix *Index) hide() {
	b, err := ix.store.bounds()
	switch {
	case ix.ctx.Value(withHiddenKey{}) != nil:
		ix.view = view{bounds: b}
	case err != nil:
		ix.view = *newView(b, ix.lastHidden(), "")
	case b.fingerprint() != "":
		ix.view = *ix.viewWithin(b)
	}
	if ix.view.stamp != "" {
		ix.listHidden()
		ix.coverTables()
	}
}

func (ix *Index) unhide() {
	if ix.view.stamp != "" {
		ix.script("ROLLBACK TO uncovered")
	}
	ix.view = view{}
}

// listHidden fills a temporary table, which the connection keeps for its next read.
func (ix *Index) listHidden() {
	if ix.listed != ix.view.stamp {
		ix.script("CREATE TEMP TABLE IF NOT EXISTS hidden (key INTEGER PRIMARY KEY); DELETE FROM hidden")
		fill := statement{"INSERT OR IGNORE INTO hidden SELECT value FROM json_each(:keys)"}
		fill.run(ix, params{"keys": ix.view.hidden.keys()})
		ix.listed = ix.view.stamp
	}
}

// viewWithin reuses the last view while it holds, since a turn reads many times and must not pay for each.
func (ix *Index) viewWithin(b bounds) *view {
	everywhere := Scope{All: true}
	basis := fmt.Sprint(ix.Revision(everywhere), b.fingerprint(), b.cutoff()/time.Minute.Milliseconds())
	if last := ix.store.lastView.Load(); last != nil && last.basis == basis {
		return last
	}
	fresh := newView(b, ix.ruledOut(everywhere, b), basis)
	if ix.err == nil {
		ix.store.lastView.Store(fresh)
	}
	return fresh
}

// coveredTable is one with rows of sessions or commits. Owners lists its columns that may hold the key of one.
type coveredTable struct {
	Name   string
	Owners list[string]
}

var selectCoveredTables = newQuery[coveredTable](`
	SELECT t.name, json_group_array(c.name) AS owners FROM main.sqlite_schema AS t, pragma_table_info(t.name) AS c
	WHERE t.type = 'table' AND t.name != 'sources'
		AND (c.name = 'session' OR c.name = 'key' AND t.name IN ('sessions', 'commits', 'signals', 'documents'))
	GROUP BY t.name`)

// coverTables gives each table a temporary view of the same name, which SQLite finds first. So no query has to
// know about hiding, and none can forget it.
func (ix *Index) coverTables() {
	tables := selectCoveredTables.all(ix, params{})
	ix.script("SAVEPOINT uncovered")
	for _, table := range tables {
		isVisible := "true"
		for _, column := range table.Owners {
			isVisible += " AND " + column + " NOT IN hidden"
		}
		ix.script(fmt.Sprintf("CREATE TEMP VIEW %[1]s AS SELECT * FROM main.%[1]s WHERE %s", table.Name, isVisible))
	}
}

// noteHidden records what is hidden, so that it stays so while the settings cannot be read.
func (u *update) noteHidden() {
	hidden := asJSON[selection]{u.ruledOut(Scope{All: true}, u.bounds)}
	replaceMeta.run(u.Index, params{"name": "hidden", "value": hidden})
}

func (ix *Index) lastHidden() selection {
	var hidden selection
	if err := scanJSON(ix.meta("hidden"), &hidden); err != nil {
		ix.fail(errDamaged)
	}
	return hidden
}
