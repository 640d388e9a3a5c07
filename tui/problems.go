package tui

import (
	"slices"

	"mull/internal/text/hint"
)

// problems are the files and settings that mull is working around.
func (m *model) problems() []error {
	var problems []error
	if m.seeds.scanErr != nil {
		problems = []error{m.seeds.scanErr}
	}
	return slices.Concat(
		problems,
		m.app.Config.Problems,
		m.keyProblems,
		m.seeds.listing.Damaged,
		m.lessons.listing.Problems,
		m.history.problems,
	)
}

func newProblemsPage(m *model) *page {
	problems := m.problems()
	return &page{m: m, title: "Problems", render: func(width int) []string {
		t := m.theme
		lines := wrap(t.dim, "mull works around these, and leaves the files as they are.", width)
		for _, problem := range problems {
			lines = append(lines, "")
			lines = append(lines, hanging(t.warning.Render(t.warn+" "), t.plain, problem.Error(), width)...)
			if next := hint.Of(problem); next != "" {
				lines = append(lines, indent(wrap(t.dim, next, width-2), 2)...)
			}
		}
		return lines
	}}
}
