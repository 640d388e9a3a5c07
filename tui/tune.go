package tui

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"path/filepath"
	"slices"
	"strings"

	tea "charm.land/bubbletea/v2"
	"charm.land/lipgloss/v2"

	"mull/internal/history"
	"mull/internal/host"
	"mull/internal/instructions/tune"
	"mull/internal/project/config"
	"mull/internal/text"
	"mull/internal/text/hint"
)

const tuneHeading = "Tune"

func (m *model) tuneCommand() command {
	return command{actTune, "tune", "Tune the instruction file from your corrections", m.offerTuning}
}

func (m *model) offerTuning() tea.Cmd {
	set := m.stores()
	var target tune.Target
	return m.do(func() error {
		targets, err := set.Tune().SavedTargets()
		if err == nil {
			target, err = set.Tune().Choose(targets, "")
		}
		target = target.WithDefaults(set.Config)
		return err
	}, func() tea.Cmd {
		about := fmt.Sprintf("%s reads %s of evidence, for up to %s. You then take or leave each edit; in git, the file is committed.", target.Model, target.Lookback(), text.Dollars(target.MaxCostUSD))
		return m.push(newPicker(m, tuneHeading, "", func() []choice {
			return []choice{{title: "Propose edits to " + text.Line(filepath.Base(target.Path)), about: about, run: func() tea.Cmd { return m.startTuning(target) }}}
		}))
	})
}

// tuning waits for a proposal, and then shows its edits one at a time.
type tuning struct {
	document
	m        *model
	name     string
	cancel   context.CancelFunc
	proposal *tune.Proposal
	// at is the edit on screen, and takes are the answers so far.
	at    int
	takes []bool
}

func (m *model) startTuning(target tune.Target) tea.Cmd {
	set, scope := m.stores(), history.Scope{Project: m.Project.Identity, All: m.Scope.All}
	asking, cancel := context.WithCancel(m.loader.ctx)
	t := &tuning{m: m, name: text.Line(filepath.Base(target.Path)), cancel: cancel}
	m.push(t)
	return m.load(func(context.Context) event {
		defer cancel()
		_, _ = set.History.Update(asking, history.Request{Scope: scope}) // what is indexed is evidence enough
		proposal, err := set.Tune().Propose(asking, tune.Request{Target: target, Scope: scope, Step: func(int, int) {}})
		if errors.Is(err, host.ErrOverBudget) {
			err = hint.Add(err, "to raise it: mull config set %s NUMBER", config.TuneCost)
			if len(proposal.Edits) > 0 { // they are paid for, and nothing is written without a yes
				proposal.Problems, err = append(proposal.Problems, err), nil
			}
		}
		return func() tea.Cmd {
			if !slices.Contains(m.stack, screen(t)) {
				return nil
			} else if err != nil {
				return tea.Batch(m.home(), m.fail(hint.Add(fmt.Errorf("%s is unchanged: %w", t.name, err), "%s", hint.Of(err))))
			}
			t.proposal, t.takes, t.document = proposal, make([]bool, len(proposal.Edits)), document{}
			return nil
		}
	})
}

func (t *tuning) heading() string {
	if t.proposal == nil || len(t.takes) == 0 {
		return tuneHeading + " " + t.name
	}
	return fmt.Sprintf("%s %s: edit %d of %d", tuneHeading, t.name, t.at+1, len(t.takes))
}

func (t *tuning) commands() []command {
	leave := command{actBack, "back", "Change nothing", func() tea.Cmd { t.cancel(); return t.m.home() }}
	if len(t.takes) == 0 {
		return []command{leave}
	}
	leave.brief, leave.run = "change nothing", t.putAside
	commands := []command{
		{actAccept, "take", "Take this edit", func() tea.Cmd { return t.answer(true) }},
		{actDelete, "leave", "Leave this edit", func() tea.Cmd { return t.answer(false) }},
	}
	if t.at > 0 {
		commands = append(commands, command{actUndo, "previous", "Go back one edit", func() tea.Cmd { t.at, t.document = t.at-1, document{}; return nil }})
	}
	return append(commands, leave, t.m.menuCommand())
}

func (t *tuning) putAside() tea.Cmd {
	set, proposal := t.m.stores(), t.proposal
	var command string
	return t.m.do(func() (err error) { command, err = proposal.Keep(set.Tune(), proposal.Edits); return err }, func() tea.Cmd {
		return tea.Batch(t.m.home(), t.m.say("Kept for later: "+command))
	})
}

func (t *tuning) answer(take bool) tea.Cmd {
	m, set, proposal := t.m, t.m.stores(), t.proposal
	if t.takes[t.at] = take; t.at+1 < len(t.takes) {
		t.at, t.document = t.at+1, document{}
		return nil
	}
	var taken []tune.Edit
	for i, edit := range proposal.Edits {
		if t.takes[i] {
			taken = append(taken, edit)
		}
	}
	if len(taken) == 0 {
		return tea.Batch(m.home(), m.say(t.name+" is unchanged"))
	}
	var applied tune.Applied
	return m.do(func() (err error) {
		applied, err = proposal.Apply(context.Background(), set.Tune(), taken, true)
		return err
	}, func() tea.Cmd {
		message := strings.TrimSuffix(fmt.Sprintf("Made %s in %s. %s", text.Count(len(taken), "edit"), t.name, applied.Committed()), ". ")
		return tea.Batch(m.home(), m.did(message, undo{done: t.name + " is as it was", revert: func() error {
			_, err := set.Tune().Undo(context.Background(), proposal.Target, true, false)
			return err
		}}))
	})
}

func (t *tuning) input(msg tea.Msg) tea.Cmd {
	t.scroller.input(t.m.keys, msg)
	return nil
}

func (t *tuning) arrange(body size) tea.Cmd {
	t.document.arrange(t.m.theme, body, t.render)
	return nil
}

func (t *tuning) render(width int) (lines []string) {
	th, p := t.m.theme, t.proposal
	switch {
	case p == nil:
		return slices.Concat(wrap(th.plain, "Asking the model"+th.more, width), wrap(th.dim, "It may take a minute or two.", width))
	case p.Batches == 0:
		lines = wrap(th.plain, `There is no recent evidence, so no model was asked. "mull tune --days N" looks further back.`, width)
	case len(p.Edits) > 0:
		lines = append(t.renderEdit(p.Edits[t.at], width), "")
	default:
		lines = append(wrap(th.bold, "There is no edit to make.", width), "")
	}
	if p.Batches > 0 {
		lines = append(lines, wrap(th.dim, p.Overview(), width)...)
	}
	for _, skipped := range p.Skipped {
		lines = append(lines, wrap(th.dim, "Skipped "+skipped.Edit.Describe()+": "+skipped.Reason, width)...)
	}
	for _, problem := range p.Problems {
		lines = append(lines, hanging(th.warning.Render(th.warn+" "), th.warning, problem.Error(), width)...)
	}
	return lines
}

func (t *tuning) renderEdit(edit tune.Edit, width int) []string {
	th := t.m.theme
	lines := slices.Concat(wrap(th.bold, text.Capitalised(edit.Heading()), width), wrap(th.plain, text.Line(edit.Reason), width))
	for line := range strings.Lines(t.proposal.Document.Diff(edit)) {
		style := cmp.Or(map[byte]*lipgloss.Style{'+': &th.accent, '-': &th.bad}[line[0]], &th.dim)
		if line[0] == '@' {
			lines = append(lines, "")
		} else {
			lines = append(lines, hanging(style.Render(line[:1]+" "), *style, strings.TrimSuffix(line[1:], "\n"), width)...)
		}
	}
	for i, q := range edit.Evidence {
		if i == 0 {
			lines = append(lines, "")
		}
		lines = append(lines, hanging(th.rule.Render(th.vertical+" "), th.plain, q.Quote+" ("+q.Where()+")", width)...)
	}
	return lines
}
