package tui

import (
	"context"
	"slices"
	"strings"

	"charm.land/bubbles/v2/textinput"
	tea "charm.land/bubbletea/v2"

	"mull/internal/project"
	"mull/internal/text"
	"mull/internal/text/match"
	"mull/seeds"
)

const shownCompletions = 5

// anchorField takes a seed's anchors, parted by commas, and completes the path of the last.
type anchorField struct {
	m     *model
	input textinput.Model
	// The project's files are listed when the field is first used. Until they have come, index is nil.
	asked bool
	files []string
	index *match.Index
	// matches are the best files for query, and chosen is an index into them.
	query   string
	matches []string
	chosen  int
}

func newAnchorField(m *model) *anchorField {
	input := newInput("", "path or path:10-20, with commas between", 0)
	input.Blur()
	return &anchorField{m: m, input: input}
}

func (f *anchorField) listed() (anchors []string) {
	for item := range strings.SplitSeq(f.input.Value(), ",") {
		if item = strings.TrimSpace(item); item != "" {
			anchors = append(anchors, item)
		}
	}
	return anchors
}

// last parts the text into the earlier anchors, and the one that is being typed.
func (f *anchorField) last() (earlier string, anchor seeds.Anchor) {
	value := f.input.Value()
	typed := strings.TrimLeft(value[strings.LastIndexByte(value, ',')+1:], " ")
	return strings.TrimSuffix(value, typed), seeds.ParseAnchor(strings.TrimRight(typed, " :-"))
}

// refresh follows a change of the text.
func (f *anchorField) refresh() tea.Cmd {
	if !f.asked {
		f.asked = true
		return f.loadFiles()
	}
	_, anchor := f.last()
	if f.index == nil || anchor.Path == f.query {
		return nil
	}
	f.query = anchor.Path
	f.matches = nil
	f.chosen = 0
	if f.query == "" || slices.Contains(f.files, f.query) {
		return nil
	}
	for _, hit := range firstHits(f.index.Find(f.query)) {
		f.matches = append(f.matches, f.files[hit.Index])
	}
	return nil
}

func firstHits(hits []match.Hit) []match.Hit { return hits[:min(len(hits), shownCompletions)] }

func (f *anchorField) loadFiles() tea.Cmd {
	root := f.m.app.Project.Root
	return f.m.load(func(ctx context.Context) event {
		files := slices.DeleteFunc(project.ListFiles(ctx, root), project.IsSecret)
		// Among equal matches, the shortest path is the likeliest.
		slices.SortStableFunc(files, func(a, b string) int { return len(a) - len(b) })
		items := make([]match.Item, len(files))
		for i, file := range files {
			items[i].Title = match.Fold(file)
		}
		return func() tea.Cmd {
			f.files = files
			f.index = match.NewIndex(items)
			return f.refresh()
		}
	})
}

// choose takes the keys that work on the matches, and reports whether this was one.
func (f *anchorField) choose(key string) bool {
	switch key {
	case "down":
		f.chosen = rotate(f.chosen, 1, len(f.matches))
	case "up":
		f.chosen = rotate(f.chosen, -1, len(f.matches))
	case "tab":
		f.complete()
	default:
		return false
	}
	return true
}

// complete puts the chosen path in place of what was typed, and keeps its lines.
func (f *anchorField) complete() tea.Cmd {
	earlier, anchor := f.last()
	anchor.Path = f.matches[f.chosen]
	f.input.SetValue(earlier + anchor.String())
	f.input.CursorEnd()
	return f.refresh()
}

func (f *anchorField) rows(width int) (rows []string) {
	t := f.m.theme
	for i, file := range f.matches {
		marker, style := t.marker(i == f.chosen)
		rows = append(rows, t.cut(marker+t.highlight(style, text.Line(file), f.query, false), width))
	}
	return rows
}
