package tui

import (
	"cmp"
	"context"
	"fmt"
	"slices"
	"strings"

	tea "charm.land/bubbletea/v2"

	"mull/internal/lessons"
	"mull/internal/lessons/lint"
	"mull/internal/text/match"
)

// lessonsTab lists the project's lessons by section.
type lessonsTab struct {
	splitView
	filter int // into lessonFilters
	// loads counts those that have been started, so that a slow one does not replace a later one.
	loads   int
	loaded  bool
	listing lessons.Listing
	issues  []lint.Issue
	// bodies are the pages' folded texts, by version.
	bodies map[string]string

	passing []lessons.Lesson
	index   *match.Index
	hits    []match.Hit
}

var lessonFilters = []struct {
	label string
	keeps func(*lessonsTab, lessons.Lesson) bool
}{
	{"open", func(_ *lessonsTab, l lessons.Lesson) bool { return l.Open() }},
	{"with findings", func(t *lessonsTab, l lessons.Lesson) bool { return len(t.issuesOf(l)) > 0 }},
	{"closed", func(_ *lessonsTab, l lessons.Lesson) bool { return !l.Open() }},
}

func (t *lessonsTab) heading() string {
	active := 0
	for _, l := range t.listing.Lessons {
		if l.Status == lessons.Active {
			active++
		}
	}
	if active == 0 {
		return "Lessons"
	}
	return fmt.Sprint("Lessons ", active)
}

func (t *lessonsTab) enter() tea.Cmd { return t.reload() }

// reload lists the lessons. While the tab is in front, it then lints them.
func (t *lessonsTab) reload() tea.Cmd {
	t.loads++
	load, store := t.loads, t.m.stores().Lessons
	return t.m.load(func(context.Context) event {
		listing := store.Scan()
		return func() tea.Cmd {
			if load != t.loads {
				return nil
			}
			if t.show(listing, ""); t.m.stack[0] != screen(t) {
				return nil
			}
			return t.study()
		}
	})
}

// show selects the lesson with that id or, with none, keeps the selection.
func (t *lessonsTab) show(listing lessons.Listing, id string) {
	if selected, ok := t.selected(); id == "" && ok {
		id = selected.ID
	}
	t.listing, t.loaded = listing, true
	t.rebuild()
	if at := slices.IndexFunc(t.hits, func(hit match.Hit) bool { return t.passing[hit.Index].ID == id }); at >= 0 {
		t.move(at - t.window.selected)
	}
}

// study reads what the search and the lint marks need.
func (t *lessonsTab) study() tea.Cmd {
	load, set, listing, now := t.loads, t.m.stores(), t.listing, t.m.now()
	return t.m.load(func(ctx context.Context) event {
		issues, bodies := lint.Lint(ctx, set.History, set.Lessons, listing, now), map[string]string{}
		for _, l := range listing.Lessons {
			page, _ := set.Lessons.Read(l) // the scan reports a damaged file
			bodies[l.Version] = match.Fold(page.Body)
		}
		return func() tea.Cmd {
			if load == t.loads {
				t.issues, t.bodies = issues, bodies
				t.show(listing, "")
			}
			return nil
		}
	})
}

func (t *lessonsTab) issuesOf(l lessons.Lesson) []lint.Issue {
	return slices.DeleteFunc(slices.Clone(t.issues), func(issue lint.Issue) bool { return issue.Lesson != l.ID })
}

func (t *lessonsTab) rebuild() {
	place := func(l lessons.Lesson) int {
		sections := t.listing.Format.Sections
		own, _ := t.listing.Format.Of(l)
		return (slices.IndexFunc(sections, func(s lessons.Section) bool { return s.Folder == own.Folder }) + len(sections) + 1) % (len(sections) + 1)
	}
	t.passing = slices.DeleteFunc(slices.Clone(t.listing.Lessons), func(l lessons.Lesson) bool { return !lessonFilters[t.filter].keeps(t, l) })
	places := map[string]int{}
	for _, l := range t.passing {
		places[l.Section] = place(l)
	}
	slices.SortStableFunc(t.passing, func(a, b lessons.Lesson) int {
		return cmp.Or(places[a.Section]-places[b.Section], cmp.Compare(a.Section, b.Section))
	})
	items := make([]match.Item, len(t.passing))
	for i, l := range t.passing {
		items[i] = match.Item{Title: match.Fold(l.Title), Body: t.bodies[l.Version] + match.Fold(strings.Join(slices.Concat([]string{l.Gist(), l.ID}, l.Tags, l.Paths), " "))}
	}
	t.index = match.NewIndex(items)
	t.find()
}

func (t *lessonsTab) find() {
	t.hits = t.index.Find(t.query())
	t.setCount(len(t.hits))
}

func (t *lessonsTab) selected() (lessons.Lesson, bool) {
	if len(t.hits) == 0 {
		return lessons.Lesson{}, false
	}
	return t.passing[t.hits[t.window.selected].Index], true
}

func (t *lessonsTab) input(msg tea.Msg) tea.Cmd {
	if t.navigate(msg) && t.loaded {
		t.find()
	}
	return nil
}

func (t *lessonsTab) clearSearch() tea.Cmd {
	t.search.Reset()
	t.show(t.listing, "")
	return nil
}

func (t *lessonsTab) cycleFilter() tea.Cmd {
	t.filter, t.window = (t.filter+1)%len(lessonFilters), window{}
	t.rebuild()
	return nil
}
