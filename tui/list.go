package tui

import (
	"slices"
	"strings"

	tea "charm.land/bubbletea/v2"

	"mull/internal/project/config"
	"mull/internal/text"
	"mull/internal/text/match"
	"mull/seeds"
)

// seedList is the first screen: the search, the seeds and the preview.
type seedList struct {
	splitView
	listing seeds.Listing
	scanErr error
	// guessed is set while the list comes from the cache and the user has not chosen a row.
	guessed bool

	entries []*seeds.Entry // those that pass the filter
	stages  [seeds.Archived + 1]int
	index   *match.Index // of entries; nil until needed
	hits    []match.Hit

	rationales        map[string]rationale
	loadingRationales bool
}

// rationale is a seed's searchable text at one version of its file.
type rationale struct {
	version uint64
	folded  string
}

func newSeedList(m *model) *seedList {
	l := &seedList{splitView: newSplitView(m), rationales: map[string]rationale{}}
	var checked bool
	l.listing, checked, l.scanErr = m.Store.Glance()
	l.guessed = !checked
	l.rebuild()
	return l
}

// start checks the first frame against the disk, and then follows the store.
func (l *seedList) start() tea.Cmd {
	return l.scanAfter(nil)
}

func (l *seedList) scanAfter(changes <-chan struct{}) tea.Cmd {
	store, ctx := l.m.Store, l.m.ctx
	return func() tea.Msg {
		if changes != nil {
			if _, open := <-changes; !open {
				return nil
			}
		}
		_, err := store.Scan()
		if changes == nil {
			changes = store.Watch(ctx)
		}
		return event(func() tea.Cmd {
			l.scanErr = err
			cmd := l.reload()
			if l.guessed {
				l.window, l.guessed = window{}, false
			}
			return tea.Batch(cmd, l.scanAfter(changes))
		})
	}
}

// reload takes the store's latest listing and keeps the same seed selected.
func (l *seedList) reload() tea.Cmd {
	l.listing, _ = l.m.Store.Known()
	selected := l.selected()
	l.rebuild()
	if selected != nil {
		l.selectID(selected.ID)
	}
	l.searchIndex() // now, rather than on the first key
	return l.loadRationales()
}

// refilter follows a change of filter.
func (l *seedList) refilter() {
	l.window = window{}
	l.rebuild()
}

func (l *seedList) filter() seeds.Filter { return seeds.Filter(l.m.Config.Get(config.Filter)) }

func (l *seedList) rebuild() {
	now := l.m.now()
	all := l.listing.Select(l.m.Scope, seeds.FilterAll, now)
	clear(l.stages[:])
	for _, entry := range all {
		l.stages[entry.Freshness(now)]++
	}
	if entries := l.listing.Select(l.m.Scope, l.filter(), now); !slices.Equal(entries, l.entries) {
		l.entries, l.index = entries, nil
	}
	// Most scans change nothing, and a search again would hold up the next key.
	if l.index == nil {
		l.find()
	} else {
		l.setCount(len(l.hits))
	}
}

func (l *seedList) find() {
	if l.query() == "" {
		l.hits = make([]match.Hit, len(l.entries))
		for i := range l.hits {
			l.hits[i].Index = i
		}
	} else {
		l.hits = l.searchIndex().Find(l.query())
	}
	l.setCount(len(l.hits))
}

func (l *seedList) searchIndex() *match.Index {
	if l.index == nil {
		items := make([]match.Item, len(l.entries))
		for i, entry := range l.entries {
			items[i] = match.Item{Title: match.Fold(text.Line(entry.Title)), Body: l.rationales[entry.ID].folded}
		}
		l.index = match.NewIndex(items)
	}
	return l.index
}

// loadRationales reads, in the background, the text that the search falls back on.
func (l *seedList) loadRationales() tea.Cmd {
	if l.loadingRationales {
		return nil
	}
	var stale []*seeds.Entry
	for _, entry := range l.entries {
		if known, ok := l.rationales[entry.ID]; !ok || known.version != entry.Version {
			stale = append(stale, entry)
		}
	}
	if len(stale) == 0 {
		return nil
	}
	l.loadingRationales = true
	return func() tea.Msg {
		loaded := make([]rationale, len(stale))
		for i, entry := range stale {
			seed, _ := entry.Load() // the scan reports a damaged file
			loaded[i] = rationale{entry.Version, strings.Clone(match.Fold(seed.Rationale))}
		}
		return event(func() tea.Cmd {
			for i, entry := range stale {
				l.rationales[entry.ID] = loaded[i]
			}
			l.loadingRationales, l.index = false, nil
			return l.reload()
		})
	}
}

func (l *seedList) selected() *seeds.Entry {
	if len(l.hits) == 0 {
		return nil
	}
	return l.entries[l.hits[l.window.selected].Index]
}

// selectID moves to a seed if it is listed, and reports whether it is.
func (l *seedList) selectID(id string) bool {
	at := slices.IndexFunc(l.hits, func(hit match.Hit) bool { return l.entries[hit.Index].ID == id })
	if at >= 0 {
		l.window.selected = at
	}
	return at >= 0
}

// reveal selects a seed that has just been made, giving up the tab, the search and the filter if they hide it.
func (l *seedList) reveal(id string) tea.Cmd {
	l.m.stack[0] = l
	l.clearSearch()
	if l.selectID(id) {
		return nil
	}
	defer l.selectID(id)
	return l.m.set(config.Filter, string(seeds.FilterActive))
}

func (l *seedList) clearSearch() {
	selected := l.selected()
	l.search.Reset()
	l.find()
	if selected != nil {
		l.selectID(selected.ID)
	}
}

func (l *seedList) enter() tea.Cmd { return nil }

func (l *seedList) input(msg tea.Msg) tea.Cmd {
	if l.guessed = false; l.navigate(msg) {
		l.find()
	}
	return nil
}
