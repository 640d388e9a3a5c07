package tui

import (
	"cmp"
	"slices"
	"strings"

	"github.com/charmbracelet/x/ansi"
)

// mostHints is as many as can be taken in at a glance. The help and the menu have the rest.
const mostHints = 6

// hinter is a screen whose most useful actions depend on what is selected. Any other lists them first.
type hinter interface{ mostUseful() []action }

// hintsForScreen returns the commands of the screen in view, the most useful first.
func (m *model) hintsForScreen() []command {
	commands := m.commands()
	s, ok := m.top().(hinter)
	if !ok {
		return commands
	}
	first := s.mostUseful()
	rank := func(c command) int {
		if at := slices.Index(first, c.action); at >= 0 {
			return at
		}
		return len(first)
	}
	slices.SortStableFunc(commands, func(a, b command) int { return cmp.Compare(rank(a), rank(b)) })
	return commands
}

// hints lists the keys of commands, and drops whole entries until they are few enough and fit.
func (m *model) hints(commands []command, width int) string {
	t := m.theme
	commands = slices.DeleteFunc(slices.Clone(commands), func(c command) bool {
		return c.brief == "" || m.keys.label(c.action) == ""
	})
	for len(commands) > mostHints {
		commands = m.withoutLeastNeeded(commands)
	}
	for {
		entries := make([]string, len(commands))
		for i, c := range commands {
			entries[i] = t.keyName.Render(m.keys.label(c.action)) + " " + t.dim.Render(c.brief)
		}
		line := strings.Join(entries, t.rule.Render(t.dot))
		if ansi.StringWidth(line) <= width || len(commands) <= 1 {
			return line
		}
		commands = m.withoutLeastNeeded(commands)
	}
}

// withoutLeastNeeded drops one hint. Ordinary ones go first, from the right. Then goes
// the way back, and then the way to find everything else. The first hint always stays.
func (m *model) withoutLeastNeeded(commands []command) []command {
	needed := []action{actBack, actMenu}
	if indexOfAction(commands, actHelp) >= 0 {
		needed = []action{actBack, actHelp}
		if m.onTab() {
			needed = []action{actHelp} // Here Esc only leaves, as it does anywhere.
		}
	}
	for i := len(commands) - 1; i > 0; i-- {
		if !slices.Contains(needed, commands[i].action) {
			return slices.Delete(commands, i, i+1)
		}
	}
	drop := len(commands) - 1
	if back := indexOfAction(commands, actBack); back > 0 {
		drop = back
	}
	return slices.Delete(commands, drop, drop+1)
}

func (s *seedsTab) mostUseful() []action {
	entry := s.selected()
	switch {
	case entry == nil:
		return []action{actNew, actFilter, actEditDraft}
	case entry.Archived:
		return []action{actAccept, actArchive, actFilter, actInsert, actDelete}
	case entry.Suggested:
		return []action{actAccept, actLearn, actArchive, actInsert, actEditDraft, actNew}
	}
	return []action{actAccept, actInsert, actWake, actNew, actArchive, actEditDraft, actBackground}
}

func (t *lessonsTab) mostUseful() []action {
	// Opening is left out, since the preview already shows the page.
	return []action{actInsert, actTrigger, actSilence, actLearn, actShare, actEdit, actArchive, actNew, actFilter}
}

func (h *historyTab) mostUseful() []action {
	return []action{actAccept, actNew, actCopy, actFilter, actInsert}
}
