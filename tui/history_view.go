package tui

import (
	"fmt"
	"path/filepath"
	"slices"
	"strings"
	"time"

	tea "charm.land/bubbletea/v2"
	"charm.land/lipgloss/v2"

	"mull/internal/history"
	"mull/internal/text"
)

func (h *historyTab) heading() string { return "History" }

func (h *historyTab) label() string {
	if h.updating && h.passing == 0 {
		return ""
	}
	return h.position(h.passing, h.currentFilter().label)
}

// sessionVersion changes whenever a session's preview should.
type sessionVersion struct {
	session  history.Session
	searched string
}

func (h *historyTab) arrange(body size) tea.Cmd {
	h.divide(body, h.passing, h.label())
	session, ok := h.selected()
	if !ok {
		return h.showNoPreview()
	}
	var snippet string
	if at := slices.IndexFunc(h.hits, func(hit history.Hit) bool { return hit.ID == session.ID }); at >= 0 {
		snippet = h.hits[at].Snippet
	}
	a := h.m.app
	terms := h.searchQuery().Terms()
	sheet := h.m.storySheet(h.regions.preview.width)
	return h.showPreview(subject{session.ID, sessionVersion{session, h.searched}}, func() []string {
		story, err := a.IndexedStory(h.m.ctx, session.ID)
		if err != nil {
			return wrap(sheet.bad, err.Error(), sheet.width)
		}
		return sheet.render(story, snippet, terms)
	})
}

func (h *historyTab) view() ([]string, *tea.Cursor) {
	if len(h.shown) == 0 {
		return h.compose(h.label(), h.emptyRows(h.emptyState()))
	}
	return h.compose(h.label(), h.visibleRows(h.sessionRow))
}

// emptyState says why no session is listed, and what the user can do.
func (h *historyTab) emptyState() (state, next string) {
	key := h.m.keys.keyOrMenu
	switch {
	case !h.loaded || h.searched != h.query():
		return "", ""
	case h.updating && len(h.sessions) == 0:
		return "Reading this project's past sessions" + h.m.theme.more, "The first time may take a few seconds."
	case h.hidesSome:
		return "No sessions to show, and the settings hide some history.", `"mull status" says how to bring it back.`
	case len(h.sessions) == 0:
		next = `They are read from the transcripts of Claude Code, Codex and pi; "mull status" shows where.`
		return "No sessions in this project yet.", next
	case h.query() != "":
		return "No session has all these words.", key(actBack) + " clears the search."
	}
	return "No session passes this filter.", key(actFilter) + " changes it."
}

// sessionRow names the day only where it changes, and at the top.
func (h *historyTab) sessionRow(position int) row {
	const dayWidth = len("Yesterday")
	t := h.m.theme
	now := h.m.now()
	session := h.shown[position]

	day := dayName(session.Ended, now)
	if position > h.window.first && dayName(h.shown[position-1].Ended, now) == day {
		day = ""
	}
	friction := ""
	if session.Friction() > 0 {
		friction = t.warning.Render(fmt.Sprint(t.warn, session.Friction()))
	}
	title := text.Line(session.Title)
	if h.scope.All {
		title = text.Line(filepath.Base(session.Project)) + ": " + title
	}
	_, style := t.marker(position == h.window.selected)
	facts := session.Facts()
	facts[0] = session.Started.Local().Format("15:04") // The day is at the left.
	return row{
		lead:   t.dim.Render(t.fill(day, dayWidth)) + " " + t.verdict(session.Verdict()) + " ",
		title:  t.marked(style, title, h.searchQuery().Terms()),
		marks:  friction,
		detail: strings.Join(facts, t.dot),
	}
}

func dayName(then, now time.Time) string {
	then = then.Local()
	now = now.Local()
	date := then.Format(time.DateOnly)
	switch {
	case date == now.Format(time.DateOnly):
		return "Today"
	case date == now.AddDate(0, 0, -1).Format(time.DateOnly):
		return "Yesterday"
	case then.After(now.AddDate(0, 0, -6)) && then.Before(now):
		return then.Format("Monday")
	case then.Year() == now.Year():
		return then.Format("Jan 2")
	}
	return then.Format("2 Jan 06")
}

// verdict returns the one-cell mark for how a session ended.
func (t *theme) verdict(word string) string {
	switch word {
	case "passing":
		return t.accent.Render(t.done)
	case "failing":
		return t.bad.Render(t.failed)
	case "open":
		return t.warning.Render(t.open)
	}
	return " "
}

// marked styles a line, marking the index's search terms in it.
func (t *theme) marked(base lipgloss.Style, line string, terms []string) string {
	var out strings.Builder
	from := 0
	for _, mark := range history.Marks(line, terms) {
		out.WriteString(base.Render(line[from:mark.Start]))
		out.WriteString(t.match.Render(line[mark.Start:mark.End]))
		from = mark.End
	}
	return out.String() + base.Render(line[from:])
}
