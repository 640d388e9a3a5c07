package tui

import (
	"cmp"
	"context"
	"slices"
	"strings"

	tea "charm.land/bubbletea/v2"

	"mull/internal/app"
	"mull/internal/app/triggers"
	"mull/internal/lessons"
	"mull/internal/lessons/lint"
	"mull/internal/text/match"
)

// lessonsTab lists the project's lessons by section.
type lessonsTab struct {
	splitView
	// filter is an index into lessonFilters.
	filter int
	// loads counts those that have been started, so that a slow one does not replace a later one.
	loads  int
	loaded bool
	lessonsView
	issues []lint.Issue
	// bodies are the pages' folded texts, by version.
	bodies map[string]string

	// passing are the lessons that pass the filter, and hits those of them that the search finds.
	passing []lessons.Lesson
	hits    []match.Hit
	index   *match.Index
}

// lessonsView is the lessons at one moment, with what the user has decided on their triggers.
type lessonsView struct {
	listing lessons.Listing
	decided triggers.Decisions
}

func viewLessons(a *app.App) lessonsView {
	view := lessonsView{listing: a.Lessons.Scan()}
	var err error
	view.decided, err = a.Triggers().Decisions()
	if err != nil {
		view.listing.Problems = append(view.listing.Problems, err)
	}
	return view
}

var lessonFilters = []struct {
	label string
	keeps func(*lessonsTab, lessons.Lesson) bool
}{
	{"open", func(_ *lessonsTab, l lessons.Lesson) bool { return l.Open() }},
	{"with findings", func(t *lessonsTab, l lessons.Lesson) bool { return len(t.issuesOf(l)) > 0 }},
	{"closed", func(_ *lessonsTab, l lessons.Lesson) bool { return !l.Open() }},
}

func (t *lessonsTab) enter() tea.Cmd { return t.reload() }

// reload lists the lessons. While the tab is in front, it then loads their details.
func (t *lessonsTab) reload() tea.Cmd {
	t.loads++
	load := t.loads
	a := t.m.app
	return t.m.load(func(context.Context) event {
		view := viewLessons(a)
		return func() tea.Cmd {
			if load != t.loads {
				return nil
			}
			t.show(view, "")
			if !t.m.isCurrent(t) {
				return nil
			}
			return t.loadDetails()
		}
	})
}

// loadDetails reads what the search and the lint marks need.
func (t *lessonsTab) loadDetails() tea.Cmd {
	a := t.m.app
	load := t.loads
	listing := t.listing
	return t.m.load(func(ctx context.Context) event {
		issues := a.Lint(ctx, listing)
		bodies := map[string]string{}
		for _, l := range listing.Lessons {
			page, _ := a.Lessons.Read(l) // The scan reports a damaged file.
			bodies[l.Version] = match.Fold(page.Body)
		}
		return func() tea.Cmd {
			if load == t.loads {
				t.issues = issues
				t.bodies = bodies
				t.show(t.lessonsView, "")
			}
			return nil
		}
	})
}

// show lists the lessons. It selects the one with that id or, with none, keeps the selection.
func (t *lessonsTab) show(view lessonsView, id string) {
	if selected, ok := t.selected(); ok && id == "" {
		id = selected.ID
	}
	t.lessonsView = view
	t.loaded = true
	t.rebuild()
	at := slices.IndexFunc(t.hits, func(hit match.Hit) bool { return t.passing[hit.Index].ID == id })
	if at >= 0 {
		t.moveTo(at)
	}
}

func (t *lessonsTab) issuesOf(l lessons.Lesson) []lint.Issue {
	var issues []lint.Issue
	for _, issue := range t.issues {
		if issue.Lesson == l.ID {
			issues = append(issues, issue)
		}
	}
	return issues
}

// rebuild works out the rows from the listing.
func (t *lessonsTab) rebuild() {
	t.passing = nil
	for _, l := range t.listing.Lessons {
		if lessonFilters[t.filter].keeps(t, l) {
			t.passing = append(t.passing, l)
		}
	}
	t.sortBySection(t.passing)

	items := make([]match.Item, len(t.passing))
	for i, l := range t.passing {
		fields := strings.Join(slices.Concat([]string{l.Gist(), l.ID}, l.Tags, l.Paths), " ")
		items[i] = match.Item{Title: match.Fold(l.Title), Body: t.bodies[l.Version] + match.Fold(fields)}
	}
	t.index = match.NewIndex(items)
	t.find()
}

// sortBySection follows the order of the format. Sections that it does not name come last, by name.
func (t *lessonsTab) sortBySection(list []lessons.Lesson) {
	sections := t.listing.Format.Sections
	places := map[string]int{}
	for _, l := range list {
		own, _ := t.listing.Format.Of(l)
		place := slices.IndexFunc(sections, func(s lessons.Section) bool { return s.Folder == own.Folder })
		if place < 0 {
			place = len(sections)
		}
		places[l.Section] = place
	}
	slices.SortStableFunc(list, func(a, b lessons.Lesson) int {
		return cmp.Or(cmp.Compare(places[a.Section], places[b.Section]), cmp.Compare(a.Section, b.Section))
	})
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
	searchChanged := t.navigate(msg)
	if searchChanged && t.loaded {
		t.find()
	}
	return nil
}

func (t *lessonsTab) clearSearch() tea.Cmd {
	t.search.Reset()
	t.show(t.lessonsView, "")
	return nil
}

func (t *lessonsTab) cycleFilter() tea.Cmd {
	t.filter = rotate(t.filter, 1, len(lessonFilters))
	t.window = window{}
	t.rebuild()
	return nil
}
