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

// statsTab is one scrolling page, on which the arrows move through the relapses.
type statsTab struct {
	scroller
	m      *model
	period int // into statsPeriods
	report *stats.Report
	rules  []relapse.Rule
	// selected is among the rules, whose rows start at the line firstRow.
	selected, firstRow int
}

// statsPeriods are in days.
var statsPeriods = []int{0, 90, 30, 7}

func (s *statsTab) heading() string { return "Stats" }

// enter shows what the index has at once, and again when it has caught up.
func (s *statsTab) enter() tea.Cmd { return tea.Batch(s.reload(), s.m.history.enter()) }

func (s *statsTab) reload() tea.Cmd {
	set, scope, days := s.m.stores(), s.m.history.scope, statsPeriods[s.period]
	return s.m.load(func(ctx context.Context) event {
		report, err := set.In(set.History.Resolve(ctx, scope).Project).Stats(ctx, scope.All, days)
		return func() tea.Cmd {
			if days == statsPeriods[s.period] {
				s.report, s.rules = &report, report.Tracked()
				s.selected = max(0, min(s.selected, len(s.rules)-1))
			}
			if err != nil {
				return s.m.fail(err)
			}
			return nil
		}
	})
}

func (s *statsTab) commands() (commands []command) {
	if len(s.rules) > 0 {
		rule := s.rules[s.selected]
		commands = []command{{actAccept, "sessions", "Show the sessions in which it came up", func() tea.Cmd {
			if len(rule.Since.Sessions) > 0 {
				return s.m.history.showOnly("relapsed", rule.Since.Sessions)
			} else if len(rule.Before.Sessions) == 0 {
				return s.m.say("It has come up in no session")
			}
			return s.m.history.showOnly("before the rule", rule.Before.Sessions)
		}}}
	}
	commands = append(commands, command{actFilter, "period", "Cover all time, or the last 90, 30 or 7 days", func() tea.Cmd {
		s.period = (s.period + 1) % len(statsPeriods)
		return s.reload()
	}}, s.m.tuneCommand())
	return append(commands, s.m.tabCommands(nil)...)
}

func (s *statsTab) input(msg tea.Msg) tea.Cmd {
	key, isKey := msg.(tea.KeyPressMsg)
	click, isClick := msg.(tea.MouseClickMsg)
	row := func(i int) int { return s.firstRow + i - s.YOffset() }
	inView := func(i int) bool { return i >= 0 && i < len(s.rules) && row(i) >= 0 && row(i) < s.Height()-1 }
	switch step := s.m.keys.step(key, 2); {
	case isClick && inView(click.Y-row(0)):
		s.selected = click.Y - row(0)
	case isKey && (step == 1 || step == -1) && inView(s.selected) && s.selected+step >= 0 && s.selected+step < len(s.rules):
		if s.selected += step; !inView(s.selected) {
			s.scroll(step)
		}
	default:
		s.scroller.input(s.m.keys, msg)
	}
	return nil
}

func (s *statsTab) arrange(body size) tea.Cmd {
	t, width := s.m.theme, max(1, min(maxProseWidth, body.width-2))
	if s.report != nil {
		sheet := stats.Sheet{
			Width: width, ASCII: s.m.Config.ASCII(), Bold: t.bold.Render, Dim: t.dim.Render, Accent: t.accent.Render, Warn: t.warning.Render,
			Shorten: func(path string) string {
				return text.Line(s.m.Dirs.Tilde(strings.TrimPrefix(path, s.m.Project.Root+"/")))
			},
		}
		lines := slices.Concat(sheet.Chart(*s.report), []string{""}, sheet.RelapseHeading(*s.report))
		s.firstRow = len(lines)
		for i, rule := range s.rules {
			edge, _ := t.marker(i == s.selected)
			lines = append(lines, sheet.RelapseRow(rule, edge))
		}
		s.SetContentLines(slices.Concat(lines, []string{""}, sheet.Totals(*s.report)))
	}
	s.resize(size{width, body.height})
	return nil
}

func (s *statsTab) view() ([]string, *tea.Cursor) { return indent(s.lines(s.m.theme), 1), nil }
