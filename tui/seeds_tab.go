package tui

import (
	"slices"
	"strings"
	"time"

	tea "charm.land/bubbletea/v2"

	"mull/internal/project/config"
	"mull/internal/text"
	"mull/internal/text/match"
	"mull/seeds"
)

// seedsTab is the first screen: the search, the seeds and the preview.
type seedsTab struct {
	splitView
	listing seeds.Listing
	scanErr error
	// unchecked is set while the list comes from the cache and the user has not chosen a row.
	unchecked bool

	// entries are the seeds that pass the filter, and hits those of them that the search finds.
	entries []*seeds.Entry
	hits    []match.Hit
	// stageCounts has the number of seeds at each stage, whatever the filter.
	stageCounts [seeds.Archived + 1]int
	// index searches the entries. It is nil until it is needed.
	index *match.Index

	// rationales are by seed id.
	rationales        map[string]rationale
	loadingRationales bool
}

// rationale is a seed's searchable text at one version of its file.
type rationale struct {
	version uint64
	folded  string
	// gist is its start, for the second line of the seed's row.
	gist string
}

func newSeedsTab(m *model) *seedsTab {
	return &seedsTab{splitView: newSplitView(m), rationales: map[string]rationale{}}
}

// glance fills the list for the first frame. A large store comes from the cache, which follow then checks.
func (s *seedsTab) glance() {
	listing, checked, err := s.m.app.Seeds.Glance()
	s.listing = listing
	s.unchecked = !checked
	s.scanErr = err
	s.rebuild()
}

// follow checks the list against the disk, and keeps it up to date. It lets the first frame go
// first, since a scan takes every core and would hold that up by 5 ms at 10,000 seeds.
func (s *seedsTab) follow() tea.Cmd {
	const twoFrames = 2 * time.Second / maxFPS
	return after(twoFrames, func() tea.Cmd { return s.scanAfter(nil) })
}

// scanAfter scans the store at each change. With no channel yet, it scans at once and starts to watch.
func (s *seedsTab) scanAfter(changes <-chan struct{}) tea.Cmd {
	store := s.m.app.Seeds
	return func() tea.Msg {
		if changes != nil {
			if _, open := <-changes; !open {
				return nil
			}
		}
		_, err := store.Scan()
		if changes == nil {
			changes = store.Watch(s.m.ctx)
		}
		return event(func() tea.Cmd {
			s.scanErr = err
			cmd := s.reload()
			if s.unchecked {
				// The cache's first seed may not be the first any more.
				s.window = window{}
				s.unchecked = false
			}
			return tea.Batch(cmd, s.scanAfter(changes))
		})
	}
}

// reload takes the store's latest listing and keeps the same seed selected.
func (s *seedsTab) reload() tea.Cmd {
	s.listing, _ = s.m.app.Seeds.Known()
	selected := s.selected()
	s.rebuild()
	if selected != nil {
		s.selectID(selected.ID)
	}
	s.searchIndex() // Building it now spares the first key.
	return s.loadRationales()
}

// refilter follows a change of filter.
func (s *seedsTab) refilter() {
	s.window = window{}
	s.rebuild()
}

func (s *seedsTab) filter() seeds.Filter { return seeds.Filter(s.m.app.Config.Get(config.Filter)) }

// rebuild works out the rows from the listing.
func (s *seedsTab) rebuild() {
	now := s.m.now()
	clear(s.stageCounts[:])
	for _, entry := range s.listing.Select(s.m.scope, seeds.FilterAll, now) {
		s.stageCounts[entry.Freshness(now)]++
	}
	entries := s.listing.Select(s.m.scope, s.filter(), now)
	if !slices.Equal(entries, s.entries) {
		s.entries = entries
		s.index = nil
	}
	// Most scans change nothing, and a search again would hold up the next key.
	if s.index == nil {
		s.find()
	} else {
		s.setCount(len(s.hits))
	}
}

func (s *seedsTab) find() {
	if s.query() == "" {
		// The first frame takes this way, and so need not wait for the index.
		s.hits = make([]match.Hit, len(s.entries))
		for i := range s.hits {
			s.hits[i].Index = i
		}
	} else {
		s.hits = s.searchIndex().Find(s.query())
	}
	s.setCount(len(s.hits))
}

func (s *seedsTab) searchIndex() *match.Index {
	if s.index == nil {
		items := make([]match.Item, len(s.entries))
		for i, entry := range s.entries {
			items[i] = match.Item{Title: match.Fold(text.Line(entry.Title)), Body: s.rationales[entry.ID].folded}
		}
		s.index = match.NewIndex(items)
	}
	return s.index
}

// loadRationales reads, in the background, the text that the search falls back on and the rows begin to show.
func (s *seedsTab) loadRationales() tea.Cmd {
	if s.loadingRationales {
		return nil
	}
	var stale []*seeds.Entry
	for _, entry := range s.entries {
		if known, ok := s.rationales[entry.ID]; !ok || known.version != entry.Version {
			stale = append(stale, entry)
		}
	}
	if len(stale) == 0 {
		return nil
	}
	s.loadingRationales = true
	return func() tea.Msg {
		loaded := make([]rationale, len(stale))
		for i, entry := range stale {
			loaded[i] = readRationale(entry)
		}
		return event(func() tea.Cmd {
			for i, entry := range stale {
				s.rationales[entry.ID] = loaded[i]
			}
			s.loadingRationales = false
			s.index = nil
			return s.reload()
		})
	}
}

func readRationale(entry *seeds.Entry) rationale {
	seed, _ := entry.Load() // The scan reports a damaged file.
	// Without the copy, a rationale that needs no folding would keep its whole file in memory.
	folded := strings.Clone(match.Fold(seed.Rationale))
	return rationale{version: entry.Version, folded: folded, gist: gist(seed.Rationale)}
}

// selected returns nil if no seed is listed.
func (s *seedsTab) selected() *seeds.Entry {
	if len(s.hits) == 0 {
		return nil
	}
	return s.entries[s.hits[s.window.selected].Index]
}

// selectID moves to a seed if it is listed, and reports whether it is.
func (s *seedsTab) selectID(id string) bool {
	at := slices.IndexFunc(s.hits, func(hit match.Hit) bool { return s.entries[hit.Index].ID == id })
	if at >= 0 {
		s.window.selected = at
	}
	return at >= 0
}

// reveal selects a seed that has just been made, giving up the tab, the search and the filter if they hide it.
func (s *seedsTab) reveal(id string) tea.Cmd {
	s.m.stack[0] = s
	s.clearSearch()
	if s.selectID(id) {
		return nil
	}
	save := s.m.set(config.Filter, string(seeds.FilterActive))
	s.selectID(id)
	return save
}

// openOn selects a seed that may be newer than the cache, unless it has been put away meanwhile.
func (s *seedsTab) openOn(id string) tea.Cmd {
	seed, err := s.m.app.Seeds.Get(id)
	if err != nil || seed.Freshness(s.m.now()) >= seeds.Asleep {
		return nil
	}
	s.listing, s.scanErr = s.m.app.Seeds.Scan()
	s.unchecked = false
	s.rebuild()
	return s.reveal(id)
}

func (s *seedsTab) clearSearch() tea.Cmd {
	selected := s.selected()
	s.search.Reset()
	s.find()
	if selected != nil {
		s.selectID(selected.ID)
	}
	return nil
}

func (s *seedsTab) enter() tea.Cmd { return nil }

func (s *seedsTab) input(msg tea.Msg) tea.Cmd {
	s.unchecked = false
	searchChanged := s.navigate(msg)
	if searchChanged {
		s.find()
	}
	return nil
}
