package tui

import (
	"slices"

	"mull/seeds"
)

// helpGroups names the groups of the help page, by the action in defaultBindings at which each starts.
var helpGroups = map[action]string{
	actAccept:    "Choose",
	actEditDraft: "Your draft",
	actNew:       "Change",
	actFilter:    "Get around",
}

func newHelpPage(m *model) *page {
	return &page{document: document{wide: true}, m: m, title: "Keys", render: m.helpLines}
}

// helpLines puts the last two groups beside the others if there is room.
func (m *model) helpLines(width int) []string {
	const (
		twoColumnWidth = 130
		gap            = 4
	)
	if width < twoColumnWidth {
		return slices.Concat(m.helpSections(min(width, maxProseWidth))...)
	}
	columnWidth := min(maxProseWidth, (width-gap)/2)
	sections := m.helpSections(columnWidth)
	left := slices.Concat(sections[:len(sections)-2]...)
	right := slices.Concat(sections[len(sections)-2:]...)
	lines := rows(left, max(len(left), len(right)))
	for i, line := range right {
		lines[i] = m.theme.fill(lines[i], columnWidth+gap) + line
	}
	return lines
}

// helpSheet gathers the sections of the help page.
type helpSheet struct {
	*theme
	width, nameWidth int
	sections         [][]string
}

func (h *helpSheet) begin(title string) {
	h.sections = append(h.sections, []string{h.bold.Render(title)})
}

func (h *helpSheet) addLines(lines ...string) {
	current := len(h.sections) - 1
	h.sections[current] = append(h.sections[current], lines...)
}

func (h *helpSheet) add(name, about string) {
	h.addLines(hanging(h.fill(h.accent.Render(name), h.nameWidth)+" ", h.plain, about, h.width)...)
}

func (m *model) helpSections(width int) [][]string {
	h := &helpSheet{theme: m.theme, width: width, nameWidth: min(14, width/3)}
	for _, b := range defaultBindings {
		if title, starts := helpGroups[b.action]; starts {
			h.begin(title)
		}
		if b.action == actAccept {
			h.add("typing", "Search the titles, then the rationales")
		}
		// An action with no key is in the menu, by name.
		if names := m.keys.labelsWithin(b.action, h.nameWidth); names != "" {
			h.add(names, b.about)
		}
	}
	h.addMarks()
	for i := range h.sections {
		h.sections[i] = append(h.sections[i], "")
	}
	h.addLines(wrap(h.dim, `^ means Ctrl. To remap a key: mull config set keys.archive "alt+a"`, width)...)
	return h.sections
}

func (h *helpSheet) addMarks() {
	h.begin("Marks")
	h.add(h.stages[seeds.Fresh], "Fresh: under a day old")
	h.add(h.stages[seeds.Growing], "Growing")
	h.add(h.stages[seeds.Asleep], "Asleep: past its time, and kept under the filter outdated")
	h.add(h.stages[seeds.Archived], "Archived")
	h.add("plan", "A plan is waiting for you")
	h.add(h.done, "A seed: expanded before. A session: its last edits passed a check")
	h.add(h.failed+" "+h.open, "A session that ended with a check failing, or with work open")
	h.add("aged", "A lesson past its section's recency: not briefed")
	h.add(h.warn+"3", "Friction: your corrections, rejections and interrupts")
}
