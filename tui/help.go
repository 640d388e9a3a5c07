package tui

import (
	"cmp"
	"slices"

	tea "charm.land/bubbletea/v2"
	"github.com/charmbracelet/x/ansi"

	"mull/internal/text"
)

const helpHeading = "Keys"

// The help lists these actions apart from those of the screen itself.
var (
	draftActions  = []action{actEditDraft, actEnhance, actPark}
	movingActions = []action{actNextTab, actPreviousTab, actPreview, actScrollUp, actScrollDown, actMenu, actBack, actQuit}
)

// helpCommands offer the help, except on a screen whose few keys are all in the footer.
func (m *model) helpCommands() []command {
	switch s := m.top().(type) {
	case *picker, *form, *triggerForm:
		return nil
	case *page:
		if s.title == helpHeading {
			return []command{{action: actHelp, run: m.pop}}
		}
	}
	help := command{action: actHelp, brief: "keys", run: m.showHelp}
	if field, ok := m.top().(typist); ok && field.typing() {
		help.brief = "" // Its key is a character, which would go into the search.
	}
	return []command{help}
}

func (m *model) showHelp() tea.Cmd { return m.push(newHelpPage(m)) }

// newHelpPage explains the screen that is in view: the keys that work on it now, and its marks.
func newHelpPage(m *model) *page {
	subject := m.top()
	commands := m.commands()
	render := func(width int) []string { return m.helpLines(subject, commands, width) }
	return &page{document: document{wide: true}, m: m, title: helpHeading, render: render}
}

// helpEntry is a key or a mark, already styled, and what it means.
type helpEntry struct{ name, about string }

// helpLines puts the marks beside the keys if there is room, and else right after the screen's own keys.
func (m *model) helpLines(subject screen, commands []command, width int) []string {
	const (
		twoColumnWidth = 110
		gap            = 4
	)
	t := m.theme
	columnWidth := min(width, maxProseWidth)
	if width >= twoColumnWidth {
		columnWidth = min(maxListWidth, (width-gap)/2)
	}
	section := func(title string, entries []helpEntry) []string { return t.helpSection(title, entries, columnWidth) }

	own, draft, moving := m.keyEntries(subject, commands)
	ownKeys := section("Here", own)
	otherKeys := slices.Concat(
		section("Your draft", draft),
		section("Get around", moving),
		wrap(t.dim, `^ means Ctrl. To remap a key: mull config set keys.archive "alt+a"`, columnWidth),
	)
	marks := section("Marks", t.marksOf(subject))
	if width < twoColumnWidth {
		return slices.Concat(ownKeys, marks, otherKeys)
	}
	keys := slices.Concat(ownKeys, otherKeys)
	lines := rows(keys, max(len(keys), len(marks)))
	for i, line := range marks {
		lines[i] = t.fill(lines[i], columnWidth+gap) + line
	}
	return lines
}

func (t *theme) helpSection(title string, entries []helpEntry, width int) []string {
	if len(entries) == 0 {
		return nil
	}
	nameWidth := 0
	for _, entry := range entries {
		nameWidth = max(nameWidth, ansi.StringWidth(entry.name)+1)
	}
	lines := []string{t.bold.Render(title)}
	for _, entry := range entries {
		name := t.fill(entry.name, min(nameWidth, width/3))
		lines = append(lines, hanging(name+" ", t.plain, entry.about, width)...)
	}
	return append(lines, "")
}

// keyEntries sorts a screen's commands into the help's groups. One that has no key is in the menu, by name.
func (m *model) keyEntries(subject screen, commands []command) (own, draft, moving []helpEntry) {
	accent := m.theme.accent.Render
	if _, searches := subject.(typist); searches {
		own = append(own, helpEntry{accent("typing"), "Search; ^W takes back a word, and ^U all of it"})
	}
	if _, isStill := subject.(*agentSteps); !isStill {
		moving = []helpEntry{
			{accent(m.keys.labels(actUp)), "Up"},
			{accent(m.keys.labels(actDown)), "Down"},
			{accent(m.keys.labels(actPageUp) + " " + m.keys.labels(actPageDown)), "A page up or down"},
		}
	}
	_, isPage := subject.(*page)
	for _, c := range commands {
		entry := helpEntry{accent(m.keys.labels(c.action)), c.about()}
		switch {
		case m.keys.label(c.action) == "" || entry.about == "":
		case isPage && c.action == actPreview: // There it is only another way back.
		case slices.Contains(draftActions, c.action):
			draft = append(draft, entry)
		case slices.Contains(movingActions, c.action):
			moving = append(moving, entry)
		case c.action != actHelp:
			own = append(own, entry)
		}
	}
	return own, draft, moving
}

// about says what a command does. It is "" for a second key to what another command does.
func (c command) about() string {
	isGeneral := c.action == actFilter || slices.Contains(movingActions, c.action)
	if !isGeneral {
		return cmp.Or(c.title, text.Capitalised(c.brief))
	}
	at := slices.IndexFunc(defaultBindings, func(b binding) bool { return b.action == c.action })
	return cmp.Or(c.title, defaultBindings[at].about)
}
