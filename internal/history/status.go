package history

import (
	"cmp"
	"os"
	"slices"
	"time"

	"mull/internal/host/transcript"
)

// Status is what the index holds of a scope.
type Status struct {
	Sources []SourceStatus `json:"sources"`
	Index   IndexStatus    `json:"index"`
	// Excluded is set if the settings keep the project out.
	Excluded bool `json:"excluded"`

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

// Status counts what the index holds.
func (s *Store) Status(ix *Index, scope Scope) Status {
	status := Status{Signals: map[Kind]int{}, LastActive: ix.LastActive(scope), Index: IndexStatus{Path: s.Path(), Schema: len(migrations)}}
	if info, err := os.Stat(s.Path()); err == nil {
		status.Index.Bytes = info.Size()
	}
	if bounds, err := s.bounds(); err == nil && !scope.All {
		status.Excluded = !bounds.allows(place{Project: scope.Project})
	}
	only := of(scope.only())
	ix.each("SELECT CAST(value AS INTEGER) FROM meta WHERE name = 'updated'", nil, of(millis{&status.Index.Updated}), func() {})
	ix.each(`SELECT count(DISTINCT project), count(*), coalesce(sum(lost), 0), coalesce(sum(messages), 0), coalesce(sum(calls), 0),
		(SELECT count(*) FROM tasks JOIN sessions ON sessions.key = session WHERE ?1 IN ('', project)), (SELECT count(*) FROM commits WHERE ?1 IN ('', project))
		FROM sessions WHERE ?1 IN ('', project)`, only,
		of(&status.Projects, &status.Sessions, &status.SourcesLost, &status.Messages, &status.Calls, &status.Tasks, &status.Commits), func() {})
	ix.each("SELECT coalesce(sum(torn), 0), coalesce(sum(huge), 0), coalesce(sum(unknown), 0) FROM sources WHERE ?1 = '' OR project = ?2",
		of(scope.only(), keyOf(scope.Project)), of(&status.Skipped.Torn, &status.Skipped.Huge, &status.Skipped.Unknown), func() {})
	var kind Kind
	var count int
	ix.each("SELECT kind, count(*) FROM signals WHERE ?1 IN ('', project) GROUP BY kind", only, of(&kind, &count), func() { status.Signals[kind] = count })

	for _, place := range s.transcripts.Places() {
		files, _ := place.Find()
		if last := len(status.Sources) - 1; last >= 0 && status.Sources[last].Name == string(place.Agent) {
			status.Sources[last].Files += len(files)
			continue
		}
		sessions := ix.number("SELECT count(*) FROM sessions WHERE ?1 IN ('', project) AND source = ?2", scope.only(), string(place.Agent))
		status.Sources = append(status.Sources, SourceStatus{string(place.Agent), place.Dir, !isGone(place.Dir), len(files), sessions})
	}
	checkpointed := ix.number("SELECT count(DISTINCT session) FROM checkpoints JOIN sessions ON key = session WHERE ?1 IN ('', project)", only...)
	status.Sources = append(status.Sources, SourceStatus{Name: fromEntire, Found: checkpointed > 0, Sessions: checkpointed}, SourceStatus{Name: "git", Found: status.Commits > 0})
	return status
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
	byDir := map[string]FoundProject{}
	var dirs []string
	for _, file := range u.files {
		if header, _, _ := u.store.transcripts.Peek(file.Path); header.Dir != "" && !header.Subagent {
			byDir[header.Dir], dirs = byDir[header.Dir].plus(FoundProject{Sessions: 1, Last: time.Unix(0, file.Modified)}), append(dirs, header.Dir)
		}
	}
	slices.Sort(dirs)
	atlas := newAtlas(s.dirs.Home)
	var projects []FoundProject
	for _, dir := range slices.Compact(dirs) {
		at := atlas.place(dir)
		if !u.bounds.allows(at) {
			continue
		}
		i := slices.IndexFunc(projects, func(p FoundProject) bool { return p.Identity == at.Project })
		if i < 0 {
			i, projects = len(projects), append(projects, FoundProject{Identity: at.Project})
		}
		projects[i] = projects[i].plus(byDir[dir])
	}
	slices.SortFunc(projects, func(a, b FoundProject) int {
		return cmp.Or(b.Last.Compare(a.Last), cmp.Compare(a.Identity, b.Identity))
	})
	return projects, nil
}

func (p FoundProject) plus(more FoundProject) FoundProject {
	if p.Sessions += more.Sessions; more.Last.After(p.Last) {
		p.Last = more.Last
	}
	return p
}

// Exists reports whether an index has been made.
func (s *Store) Exists() bool { return !isGone(s.Path()) }
