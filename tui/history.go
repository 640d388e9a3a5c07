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
	filter   int // into sessionFilters
	only     *sessionFilter
	scope    history.Scope
	problems []error
	// loaded is set once the index has been read, and updating until it has caught up with the transcripts.
	loaded, updating bool

	sessions []history.Session // all of them
	passing  int               // how many pass the filter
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

func newHistoryTab(m *model) *historyTab {
	return &historyTab{splitView: newSplitView(m), scope: history.Scope{Project: m.Project.Identity, All: m.Scope.All}}
}

// enter shows what the index has at once, and then what an update adds.
func (h *historyTab) enter() tea.Cmd {
	if h.only = nil; h.updating {
		h.rebuild()
		return nil
	}
	h.updating, h.problems = true, nil
	return h.reload(func() tea.Cmd { return h.m.load(h.update()) })
}

func (h *historyTab) update() func(context.Context) event {
	set := h.m.stores().In(h.scope.Project)
	return func(ctx context.Context) event {
		problems := slices.DeleteFunc([]error{set.CatchUp(ctx), set.History.TakeNotice()}, func(err error) bool { return err == nil })
		return func() tea.Cmd {
			h.problems = problems
			return h.reload(h.updated)
		}
	}
}

// updated refreshes the other tabs that an update bears on.
func (h *historyTab) updated() tea.Cmd {
	if h.updating = false; h.m.stack[0] == screen(h.m.stats) {
		return tea.Batch(h.m.lessons.reload(), h.m.stats.reload())
	}
	return h.m.lessons.reload()
}

// showOnly comes to the front with a few sessions, until the filter is changed or the user goes back.
func (h *historyTab) showOnly(label string, ids []string) tea.Cmd {
	h.search.Reset()
	h.only, h.window = &sessionFilter{label, func(s history.Session) bool { return slices.Contains(ids, s.ID) }}, window{}
	h.m.stack = []screen{h}
	return h.find()
}

func (h *historyTab) currentFilter() sessionFilter { return *cmp.Or(h.only, &sessionFilters[h.filter]) }

func (h *historyTab) reload(then func() tea.Cmd) tea.Cmd {
	store, scope := h.m.History, h.scope
	return h.m.load(func(ctx context.Context) event {
		var sessions []history.Session
		scope = store.Resolve(ctx, scope)
		err := store.Read(ctx, func(ix *history.Index) error { sessions = ix.Sessions(scope, time.Time{}); return nil })
		return func() tea.Cmd {
			if err != nil && len(h.problems) == 0 {
				h.problems = []error{err}
			}
			h.sessions, h.scope, h.loaded, h.searched = sessions, scope, true, ""
			h.rebuild()
			return tea.Batch(h.find(), then())
		}
	})
}

// find runs one search at a time, and goes on until it has caught up with the search line.
func (h *historyTab) find() tea.Cmd {
	if h.query() == "" {
		h.hits, h.searched = nil, ""
		h.rebuild()
	}
	if h.searching || h.searched == h.query() {
		return nil
	}
	h.searching = true
	store, query := h.m.History, h.searchQuery()
	return h.m.load(func(ctx context.Context) event {
		var hits []history.Hit
		err := store.Read(ctx, func(ix *history.Index) error { hits = ix.Search(query); return nil })
		return func() tea.Cmd {
			h.hits, h.searched, h.searching = hits, query.Text, false
			h.rebuild()
			if h.window = (window{}); err != nil {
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
	found := map[string]bool{}
	for _, hit := range h.hits {
		found[hit.ID] = true
	}
	h.shown, h.passing = nil, 0
	for _, s := range h.sessions {
		if !h.currentFilter().keeps(s) {
			continue
		}
		if h.passing++; h.query() == "" || found[s.ID] || len(h.query()) >= 4 && strings.HasPrefix(s.ID, h.query()) {
			h.shown = append(h.shown, s)
		}
	}
	if at := slices.IndexFunc(h.shown, func(s history.Session) bool { return s.ID == selected.ID }); hadSelection && at >= 0 && h.window.selected > 0 {
		h.window.selected = at
	}
	h.setCount(len(h.shown))
}

func (h *historyTab) selected() (history.Session, bool) {
	if h.window.selected >= len(h.shown) {
		return history.Session{}, false
	}
	return h.shown[h.window.selected], true
}

func (h *historyTab) input(msg tea.Msg) tea.Cmd {
	if h.navigate(msg) {
		return h.find()
	}
	return nil
}

func (h *historyTab) clearSearch() tea.Cmd {
	selected, _ := h.selected()
	h.search.Reset()
	cmd := h.find()
	h.move(max(0, slices.IndexFunc(h.shown, func(s history.Session) bool { return s.ID == selected.ID })) - h.window.selected)
	return cmd
}

func (h *historyTab) cycleFilter() tea.Cmd {
	if h.only == nil {
		h.filter = (h.filter + 1) % len(sessionFilters)
	}
	h.only, h.window = nil, window{}
	h.rebuild()
	return nil
}
