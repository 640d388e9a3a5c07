package tui

import (
	"fmt"
	"slices"
	"strings"
	"time"

	"charm.land/bubbles/v2/textinput"
	tea "charm.land/bubbletea/v2"

	"mull/internal/lessons/trigger"
	"mull/internal/text"
)

// triggerField is the line of a form that holds a trigger's flags. No trigger leaves it before its replay has been shown.
type triggerField struct {
	m     *model
	input textinput.Model
	// replay is that of the last trigger that was tried.
	replay *trigger.Replay
}

func newTriggerField(m *model, flags string) *triggerField {
	f := &triggerField{m: m, input: newInput("", `If it has a moment: --command "git commit" --unless-ran "npm test"`, 0)}
	f.input.SetWidth(1) // With no width, all of it would count as visible from here on.
	f.input.SetValue(text.Line(flags))
	return f
}

func (f *triggerField) flags() string { return strings.TrimSpace(f.input.Value()) }

// tried returns the replay of what the line holds now, or nil.
func (f *triggerField) tried() *trigger.Replay {
	written, err := trigger.Parse(f.flags())
	if err != nil || f.replay == nil || f.replay.Trigger != written {
		return nil
	}
	return f.replay
}

// try replays what the line holds, if anything.
func (f *triggerField) try() tea.Cmd {
	flags, a, ctx := f.flags(), f.m.app, f.m.ctx
	if flags == "" {
		return nil
	}
	return doWithResult(f.m, func() ([]trigger.Replay, error) {
		written, err := trigger.Parse(flags)
		if err != nil {
			return nil, fmt.Errorf("the trigger cannot be used: %w", err)
		}
		return a.ReplayTriggers(ctx, written)
	}, func(replays []trigger.Replay) tea.Cmd {
		f.replay = &replays[0]
		return nil
	})
}

// needsTrying reports whether the next Enter shows a replay, and saves nothing.
func (f *triggerField) needsTrying() bool { return f.flags() != "" && f.tried() == nil }

// wanted returns the trigger that has been tried, or nil for an empty line.
func (f *triggerField) wanted() *trigger.Trigger {
	if replay := f.tried(); replay != nil {
		return &replay.Trigger
	}
	return nil
}

func (f *triggerField) commands() []command {
	replay := f.tried()
	if replay == nil || len(replay.Examples) == 0 {
		return nil
	}
	show := func() tea.Cmd {
		render := func(width int) []string { return f.m.theme.examples(*replay, width) }
		return f.m.push(&page{m: f.m, title: "It would have held", render: render})
	}
	return []command{{action: actPreview, brief: "examples", run: show}}
}

// outcome says what the trigger does, and what it would have done.
func (f *triggerField) outcome(width int) []string {
	replay, t := f.tried(), f.m.theme
	if replay == nil {
		return nil
	}
	lines := slices.Concat(wrap(t.plain, replay.Trigger.String()+".", width), wrap(t.accent, "It "+replay.Summary()+".", width))
	if warning := replay.Warning(); warning != "" {
		lines = append(lines, t.warningLines(warning, width)...)
	}
	return lines
}

func (t *theme) examples(replay trigger.Replay, width int) (lines []string) {
	for _, e := range replay.Examples {
		where := fmt.Sprintf("%s  session %s, line %d", e.Time.Local().Format(time.DateOnly), text.ShortID(e.Session), e.Line)
		lines = appendParagraph(lines, slices.Concat(wrap(t.dim, where, width), wrap(t.plain, e.What, width)))
	}
	return lines
}
