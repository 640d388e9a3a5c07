package tui

import (
	"cmp"
	"context"
	"slices"
	"strings"
	"time"

	tea "charm.land/bubbletea/v2"

	"mull/internal/history"
)

// historyTab lists the project's sessions by day.
type historyTab struct {
	splitView
	// filter is an index into sessionFilters. only, if set, takes its place for a visit from the Stats tab.
	filter   int
	only     *sessionFilter
	scope    history.Scope
	problems []error
	// loaded is set once the index has been read, and updating until it has caught up with the transcripts.
	loaded, updating bool
	// hidesSome is set if no session is listed, and the settings hide some.
	hidesSome bool

	// Of all the sessions, passing counts those that pass the filter, and shown are those that the search finds too.
	sessions []history.Session
	passing  int
	shown    []history.Session
	// hits are what the index found for searched, which lags the search line while searching.
	hits      []history.Hit
	searched  string
	searching bool
}

type sessionFilter struct {
	label string
	keeps func(history.Session) bool
}

var sessionFilters = []sessionFilter{
	{"sessions", func(history.Session) bool { return true }},
	{"with friction", func(s history.Session) bool { return s.Friction() > 0 }},
	{"unfinished", func(s history.Session) bool { return s.Unfinished }},
}

// enter shows what the index has at once, and then what an update adds.
func (h *historyTab) enter() tea.Cmd {
	h.only = nil
	if h.updating {
		h.rebuild()
		return nil
	}
	h.updating = true
	h.problems = nil
	return h.reload(h.update)
}

// update has the index catch up with the transcripts.
func (h *historyTab) update() tea.Cmd {
	a := h.m.app.In(h.scope.Project)
	return h.m.load(func(ctx context.Context) event {
		err := a.CatchUp(ctx)
		_, rulesErr := a.ApplyNewRules(ctx)
		repair := a.History.TakeNotice()
		return func() tea.Cmd {
			h.problems = slices.DeleteFunc([]error{cmp.Or(err, rulesErr), repair}, func(problem error) bool { return problem == nil })
			return h.reload(h.updated)
		}
	})
}

// updated refreshes the other tabs that an update bears on.
func (h *historyTab) updated() tea.Cmd {
	m := h.m
	h.updating = false
	if m.isCurrent(m.stats) {
		return tea.Batch(m.lessons.reload(), m.stats.reload())
	}
	return m.lessons.reload()
}

// showOnly comes to the front with a few sessions, until the filter is changed or the user goes back.
func (h *historyTab) showOnly(label string, ids []string) tea.Cmd {
	h.search.Reset()
	h.only = &sessionFilter{label, func(s history.Session) bool { return slices.Contains(ids, s.ID) }}
	h.window = window{}
	h.m.stack = []screen{h}
	return h.find()
}

func (h *historyTab) currentFilter() sessionFilter {
	if h.only != nil {
		return *h.only
	}
	return sessionFilters[h.filter]
}

// reload reads the sessions from the index as it is, and then goes on.
func (h *historyTab) reload(then func() tea.Cmd) tea.Cmd {
	store := h.m.app.History
	scope := h.scope
	return h.m.load(func(ctx context.Context) event {
		scope = store.Resolve(ctx, scope)
		var sessions []history.Session
		hidesSome := false
		err := store.Read(ctx, func(ix *history.Index) error {
			sessions = ix.Sessions(scope, time.Time{})
			hidesSome = len(sessions) == 0 && ix.Hidden().Sessions > 0
			return nil
		})
		return func() tea.Cmd {
			if err != nil && len(h.problems) == 0 {
				h.problems = []error{err}
			}
			h.sessions = sessions
			h.hidesSome = hidesSome
			h.scope = scope
			h.loaded = true
			h.searched = "" // The search must be run again on the new sessions.
			h.rebuild()
			return tea.Batch(h.find(), then())
		}
	})
}

// find runs one search at a time, and goes on until it has caught up with the search line.
func (h *historyTab) find() tea.Cmd {
	if h.query() == "" {
		h.hits = nil
		h.searched = ""
		h.rebuild()
	}
	if h.searching || h.searched == h.query() {
		return nil
	}
	h.searching = true
	store := h.m.app.History
	query := h.searchQuery()
	return h.m.load(func(ctx context.Context) event {
		var hits []history.Hit
		err := store.Read(ctx, func(ix *history.Index) error {
			hits = ix.Search(query)
			return nil
		})
		return func() tea.Cmd {
			h.hits = hits
			h.searched = query.Text
			h.searching = false
			h.rebuild()
			h.window = window{}
			if err != nil {
				return h.m.fail(err)
			}
			return h.find()
		}
	})
}

func (h *historyTab) searchQuery() history.Query {
	return history.Query{Scope: h.scope, Text: h.query(), Every: true, Kinds: []string{history.SessionHit}}
}

// rebuild keeps the same session selected, unless the selection was at the top, where new ones arrive.
func (h *historyTab) rebuild() {
	selected, hadSelection := h.selected()
	keeps := h.currentFilter().keeps
	isFound := h.searchTest()
	h.shown = nil
	h.passing = 0
	for _, s := range h.sessions {
		if !keeps(s) {
			continue
		}
		h.passing++
		if isFound(s) {
			h.shown = append(h.shown, s)
		}
	}
	if at := h.rowOf(selected.ID); at >= 0 && hadSelection && h.window.selected > 0 {
		h.window.selected = at
	}
	h.setCount(len(h.shown))
}

// searchTest returns whether the search finds a session: by its words, or by the start of its id.
func (h *historyTab) searchTest() func(history.Session) bool {
	const shortestID = 4
	query := h.query()
	hasWords := map[string]bool{}
	for _, hit := range h.hits {
		hasWords[hit.ID] = true
	}
	return func(s history.Session) bool {
		startsID := len(query) >= shortestID && strings.HasPrefix(s.ID, query)
		return query == "" || hasWords[s.ID] || startsID
	}
}

// rowOf returns where a session is shown, or -1.
func (h *historyTab) rowOf(id string) int {
	return slices.IndexFunc(h.shown, func(s history.Session) bool { return s.ID == id })
}

func (h *historyTab) selected() (history.Session, bool) {
	if h.window.selected >= len(h.shown) {
		return history.Session{}, false
	}
	return h.shown[h.window.selected], true
}

func (h *historyTab) input(msg tea.Msg) tea.Cmd {
	searchChanged := h.navigate(msg)
	if searchChanged {
		return h.find()
	}
	return nil
}

func (h *historyTab) clearSearch() tea.Cmd {
	selected, _ := h.selected()
	h.search.Reset()
	cmd := h.find()
	h.moveTo(max(0, h.rowOf(selected.ID)))
	return cmd
}

func (h *historyTab) cycleFilter() tea.Cmd {
	if h.only == nil {
		h.filter = rotate(h.filter, 1, len(sessionFilters))
	}
	h.only = nil
	h.window = window{}
	h.rebuild()
	return nil
}
