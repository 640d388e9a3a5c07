package history

import (
	"cmp"
	"maps"
	"os"
	"slices"
	"strconv"
	"time"

	"mull/internal/host/transcript"
)

// Status is what the index holds of a scope.
type Status struct {
	Sources []SourceStatus `json:"sources"`
	Index   IndexStatus    `json:"index"`
	// Excluded is set if the settings keep the project out.
	Excluded bool   `json:"excluded"`
	Hidden   Hidden `json:"hidden"`

	Projects int `json:"projects"`
	Sessions int `json:"sessions"`
	// SourcesLost counts the sessions whose transcripts are gone.
	SourcesLost int                `json:"sources_lost"`
	Messages    int                `json:"messages"`
	Tasks       int                `json:"tasks"`
	Calls       int                `json:"calls"`
	Commits     int                `json:"commits"`
	Signals     map[Kind]int       `json:"signals"`
	Skipped     transcript.Skipped `json:"skipped"`
	LastActive  time.Time          `json:"last_active,omitzero"`
}

// SourceStatus is one source. Files counts its transcripts of every project, and Sessions those in scope.
type SourceStatus struct {
	Name     string `json:"name"`
	Path     string `json:"path,omitempty"`
	Found    bool   `json:"found"`
	Files    int    `json:"files"`
	Sessions int    `json:"sessions"`
}

// IndexStatus is about the file. Updated is when it last took anything in.
type IndexStatus struct {
	Path    string    `json:"path"`
	Bytes   int64     `json:"bytes"`
	Schema  int       `json:"schema"`
	Updated time.Time `json:"updated,omitzero"`
}

var (
	selectTotals = newQuery[Status](`
		SELECT count(DISTINCT project) AS projects, count(*) AS sessions, coalesce(sum(lost), 0) AS sources_lost,
			coalesce(sum(messages), 0) AS messages, coalesce(sum(calls), 0) AS calls,
			(SELECT count(*) FROM tasks JOIN sessions ON sessions.key = session WHERE project = :scope) AS tasks,
			(SELECT count(*) FROM commits WHERE project = :scope) AS commits
		FROM sessions WHERE project = :scope`)
	selectSkipped = newQuery[transcript.Skipped](`
		SELECT coalesce(sum(torn), 0) AS torn, coalesce(sum(huge), 0) AS huge, coalesce(sum(unknown), 0) AS unknown
		FROM sources WHERE project = :scope`)
	countSignals = newQuery[tally](`
		SELECT kind AS name, count(*) AS count FROM signals WHERE project = :scope GROUP BY kind`)
	countSessionsFrom = newQuery[int]("SELECT count(*) FROM sessions WHERE project = :scope AND source = :source")
	countCheckpointed = newQuery[int](`
		SELECT count(DISTINCT session) FROM checkpoints JOIN sessions ON key = session WHERE project = :scope`)
)

// Status counts what the index holds.
func (s *Store) Status(ix *Index, scope Scope) Status {
	inScope := params{"scope": scope.only()}
	status := selectTotals.one(ix, inScope)
	status.Index = s.indexStatus(ix)
	status.Hidden = ix.Hidden()
	status.LastActive = ix.LastActive(scope)
	status.Skipped = selectSkipped.one(ix, params{"scope": scope.onlyKey()})
	status.Signals = map[Kind]int{}
	for _, row := range countSignals.all(ix, inScope) {
		status.Signals[Kind(row.Name)] = row.Count
	}
	if bounds, err := s.bounds(); err == nil && !scope.All {
		status.Excluded = !bounds.allows(place{Project: scope.Project})
	}
	checkpointed := countCheckpointed.one(ix, inScope)
	status.Sources = append(s.hostStatuses(ix, scope),
		SourceStatus{Name: fromEntire, Found: checkpointed > 0, Sessions: checkpointed},
		SourceStatus{Name: "git", Found: status.Commits > 0})
	return status
}

func (s *Store) indexStatus(ix *Index) IndexStatus {
	status := IndexStatus{Path: s.Path(), Schema: len(migrations)}
	if info, err := os.Stat(s.Path()); err == nil {
		status.Bytes = info.Size()
	}
	if updated, err := strconv.ParseInt(ix.meta("updated"), 10, 64); err == nil {
		status.Updated = timeOf(updated)
	}
	return status
}

// hostStatuses has one for each host. A host with several places is shown with the first.
func (s *Store) hostStatuses(ix *Index, scope Scope) (statuses []SourceStatus) {
	for _, place := range s.transcripts.Places() {
		name := string(place.Agent)
		if len(statuses) == 0 || statuses[len(statuses)-1].Name != name {
			sessions := countSessionsFrom.one(ix, params{"scope": scope.only(), "source": name})
			statuses = append(statuses, SourceStatus{
				Name: name, Path: place.Dir, Found: !isGone(place.Dir), Sessions: sessions,
			})
		}
		files, _ := place.Find()
		statuses[len(statuses)-1].Files += len(files)
	}
	return statuses
}

// FoundProject is a project that has transcripts on disk.
type FoundProject struct {
	Identity string
	Sessions int
	Last     time.Time
}

// Survey lists the projects that an update would read, the last active first. It stores nothing.
func (s *Store) Survey() ([]FoundProject, error) {
	u, err := s.newUpdate(Request{})
	if err != nil {
		return nil, err
	}
	byDir := map[string][]transcript.Found{}
	for _, file := range u.walk() {
		header, _, _ := s.transcripts.Peek(file.Path)
		if header.Dir != "" && !header.Subagent {
			byDir[header.Dir] = append(byDir[header.Dir], file)
		}
	}
	atlas := newAtlas(s.dirs.Home)
	byIdentity := map[string]FoundProject{}
	for _, dir := range slices.Sorted(maps.Keys(byDir)) {
		at := atlas.place(dir)
		if !u.bounds.allows(at) {
			continue
		}
		found := byIdentity[at.Project]
		found.Identity = at.Project
		for _, file := range byDir[dir] {
			found.Sessions++
			if modified := time.Unix(0, file.Modified); modified.After(found.Last) {
				found.Last = modified
			}
		}
		byIdentity[at.Project] = found
	}
	return slices.SortedFunc(maps.Values(byIdentity), func(a, b FoundProject) int {
		return cmp.Or(b.Last.Compare(a.Last), cmp.Compare(a.Identity, b.Identity))
	}), nil
}
