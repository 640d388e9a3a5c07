package history

import (
	"fmt"
	"slices"
)

// Revision names one state of a scope of the index. The zero value is a state that no index has.
type Revision struct {
	// Origin tells one index, scope and set of hidden history from another.
	Origin string `json:"origin,omitempty"`
	Number int64  `json:"number,omitempty"`
}

// Changes says what has changed in a scope since a revision.
type Changes struct {
	// Everything is set if the changes cannot be listed: the revision is not of this index and scope,
	// or something has been removed or derived again. The other fields are then empty.
	Everything bool
	// Sessions are the ids of those whose facts, tasks or declarations have changed, sorted.
	Sessions []string
	Commits  bool
	// Kinds are those of the signals that were added, amended or withdrawn. Hot files are
	// not stored, and so are never listed: they follow from the tasks.
	Kinds map[Kind]bool
	// Signatures are those of such errors and fixes, sorted.
	Signatures []string
}

// change is one thing that has changed. Whatever writes to the index notes each, and commit saves them.
type change struct {
	Project int64
	Subject string
	Name    string
}

// The subjects of a change.
const (
	changedEverything = "everything"
	changedSession    = "session"
	changedCommits    = "commits"
	changedKind       = "kind"
	changedSignature  = "signature"
)

var (
	selectRevision = newQuery[int64]("SELECT coalesce(max(revision), 0) FROM revisions WHERE project = :scope")
	selectChanges  = newQuery[change]("SELECT subject, name FROM changes WHERE project = :scope AND revision > :since")
)

// Revision returns the present state of a scope. It is another one exactly when something in the scope has changed.
func (ix *Index) Revision(scope Scope) Revision {
	return Revision{
		Origin: fmt.Sprint(ix.meta("origin"), ix.view.stamp, "/", scope.onlyKey()),
		Number: selectRevision.one(ix, params{"scope": scope.onlyKey()}),
	}
}

// ChangesSince returns what has changed in a scope since it had a revision.
func (ix *Index) ChangesSince(scope Scope, since Revision) Changes {
	now := ix.Revision(scope)
	if since.Origin != now.Origin || since.Number > now.Number {
		return Changes{Everything: true}
	}
	var changes Changes
	for _, c := range selectChanges.all(ix, params{"scope": scope.onlyKey(), "since": since.Number}) {
		switch c.Subject {
		case changedEverything:
			return Changes{Everything: true}
		case changedSession:
			changes.Sessions = append(changes.Sessions, c.Name)
		case changedCommits:
			changes.Commits = true
		case changedKind:
			put(&changes.Kinds, Kind(c.Name), true)
		case changedSignature:
			changes.Signatures = append(changes.Signatures, c.Name)
		}
	}
	slices.Sort(changes.Sessions)
	slices.Sort(changes.Signatures)
	changes.Signatures = slices.Compact(changes.Signatures)
	return changes
}

func (ix *Index) note(project, subject, name string) {
	put(&ix.noted, change{Project: keyOf(project), Subject: subject, Name: name}, true)
}

func (ix *Index) noteEverything(project string) { ix.note(project, changedEverything, "") }

// amendedSignal is what is noted of a signal that has changed.
type amendedSignal struct {
	Project   string
	Kind      Kind
	Signature string
	SessionID string
}

const amendedColumns = `project, kind, signature,
	coalesce((SELECT id FROM sessions WHERE sessions.key = signals.session), '') AS session_id`

// returningSignal ends a statement that amends or withdraws signals.
const returningSignal = " RETURNING " + amendedColumns

func (ix *Index) noteSignal(s amendedSignal) {
	ix.note(s.Project, changedKind, string(s.Kind))
	if s.Signature != "" {
		ix.note(s.Project, changedSignature, s.Signature)
	}
	if s.SessionID != "" {
		ix.note(s.Project, changedSession, s.SessionID)
	}
}

var (
	// The time keeps a number from coming twice, should a power cut undo the last commits.
	selectNextRevision = newQuery[int64](`
		SELECT max(coalesce(max(revision), 0) + 1, CAST(unixepoch('subsec') * 1000 AS INTEGER)) FROM revisions`)
	replaceRevision = newStatement("INSERT OR REPLACE INTO revisions VALUES (:project, :revision)")
	replaceChange   = newStatement("INSERT OR REPLACE INTO changes VALUES (:project, :subject, :name, :revision)")
	deleteChanges   = newStatement("DELETE FROM changes WHERE project = :project")
)

// saveChanges gives all that has been noted one new revision.
func (ix *Index) saveChanges() {
	if len(ix.noted) == 0 {
		return
	}
	revision := selectNextRevision.one(ix, params{})
	projects := map[int64]bool{}
	for c := range ix.noted {
		if c.Subject == changedEverything {
			// The list is of no more use, and it may name what has just been forgotten.
			deleteChanges.run(ix, c)
		} else if ix.noted[change{Project: c.Project, Subject: changedEverything}] {
			continue
		}
		replaceChange.run(ix, params{"project": c.Project, "subject": c.Subject, "name": c.Name, "revision": revision})
		projects[c.Project] = true
	}
	for project := range projects {
		replaceRevision.run(ix, params{"project": project, "revision": revision})
	}
	ix.noted = nil
}
