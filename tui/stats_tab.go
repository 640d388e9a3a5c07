package tui

import (
	"context"
	"slices"
	"strings"

	tea "charm.land/bubbletea/v2"

	"mull/internal/app/relapse"
	"mull/internal/app/stats"
	"mull/internal/text"
)

// statsTab is one scrolling page, on which the arrows move through the kept rules.
type statsTab struct {
	scroller
	m *model
	// period is an index into statsPeriods.
	period int
	report *stats.Report
	rules  []relapse.Rule
	// selected is an index into rules, and rows has the page's line for each of them.
	selected int
	rows     []int
}

// statsPeriods are in days, with 0 for all time.
var statsPeriods = []int{0, 90, 30, 7}

func (s *statsTab) heading() string { return "Stats" }

// enter shows what the index has at once, and again when it has caught up.
func (s *statsTab) enter() tea.Cmd { return tea.Batch(s.reload(), s.m.history.enter()) }

func (s *statsTab) reload() tea.Cmd {
	a := s.m.app
	scope := s.m.history.scope
	days := statsPeriods[s.period]
	return s.m.load(func(ctx context.Context) event {
		project := a.History.Resolve(ctx, scope).Project
		report, err := a.In(project).Stats(ctx, scope.All, days)
		return func() tea.Cmd {
			// The user may have gone on to another period meanwhile.
			if days == statsPeriods[s.period] {
				s.report = &report
				s.rules = report.Tracked()
				s.selected = max(0, min(s.selected, len(s.rules)-1))
			}
			if err != nil {
				return s.m.fail(err)
			}
			return nil
		}
	})
}

func (s *statsTab) commands() []command {
	var commands []command
	if len(s.rules) > 0 {
		show := on(s.rules[s.selected], s.showSessions)
		commands = []command{{actAccept, "sessions", "Show the sessions in which it came up", show}}
	}
	commands = append(commands,
		command{actFilter, "period", "Cover all time, or the last 90, 30 or 7 days", s.cyclePeriod},
		s.m.tuneCommand(),
		s.m.auditCommand(),
	)
	return append(commands, s.m.tabCommands(nil)...)
}

func (s *statsTab) showSessions(rule relapse.Rule) tea.Cmd {
	switch {
	case len(rule.Since.Sessions) > 0:
		return s.m.history.showOnly("relapsed", rule.Since.Sessions)
	case len(rule.Before.Sessions) > 0:
		return s.m.history.showOnly("before the rule", rule.Before.Sessions)
	}
	return s.m.say("It has come up in no session")
}

func (s *statsTab) cyclePeriod() tea.Cmd {
	s.period = rotate(s.period, 1, len(statsPeriods))
	return s.reload()
}

// input moves the selection while it is in view, and otherwise scrolls the page.
func (s *statsTab) input(msg tea.Msg) tea.Cmd {
	switch msg := msg.(type) {
	case tea.MouseClickMsg:
		if clicked := slices.Index(s.rows, msg.Y+s.YOffset()); s.inView(clicked) {
			s.selected = clicked
			return nil
		}
	case tea.KeyPressMsg:
		step := s.m.keys.step(msg, 2) // With a page of two rows, only the arrows move by one.
		isArrow := step == 1 || step == -1
		if isArrow && s.inView(s.selected) && s.hasRule(s.selected+step) {
			s.moveSelection(step)
			return nil
		}
	}
	s.scroller.input(s.m.keys, msg)
	return nil
}

func (s *statsTab) moveSelection(step int) {
	distance := s.rows[s.selected+step] - s.rows[s.selected]
	s.selected += step
	if !s.inView(s.selected) {
		s.scroll(distance)
	}
}

func (s *statsTab) hasRule(i int) bool { return i >= 0 && i < min(len(s.rules), len(s.rows)) }

// inView leaves out the last row, which may say that there is more below.
func (s *statsTab) inView(rule int) bool {
	if !s.hasRule(rule) {
		return false
	}
	row := s.rows[rule] - s.YOffset()
	return row >= 0 && row < s.Height()-1
}

func (s *statsTab) arrange(body size) tea.Cmd {
	width := max(1, min(maxProseWidth, body.width-2))
	if s.report != nil {
		s.layOut(*s.report, s.sheet(width))
	}
	s.resize(size{width, body.height})
	return nil
}

func (s *statsTab) layOut(report stats.Report, sheet stats.Sheet) {
	lines := slices.Concat(sheet.RepeatsChart(report), []string{""}, sheet.RelapseHeading(report))
	s.rows = nil
	for i, rule := range s.rules {
		edge, _ := s.m.theme.marker(i == s.selected)
		s.rows = append(s.rows, len(lines))
		lines = append(lines, sheet.RelapseRow(rule, edge))
		lines = append(lines, sheet.RelapseDetails(rule)...)
	}
	s.SetContentLines(slices.Concat(lines, []string{""}, sheet.Rest(report)))
}

func (s *statsTab) sheet(width int) stats.Sheet {
	t := s.m.theme
	a := s.m.app
	return stats.Sheet{
		Width:  width,
		ASCII:  a.Config.ASCII(),
		Bold:   t.bold.Render,
		Dim:    t.dim.Render,
		Accent: t.accent.Render,
		Warn:   t.warning.Render,
		Shorten: func(path string) string {
			return text.Line(a.Dirs.Tilde(strings.TrimPrefix(path, a.Project.Root+"/")))
		},
	}
}

func (s *statsTab) view() ([]string, *tea.Cursor) { return indent(s.lines(s.m.theme), 1), nil }
