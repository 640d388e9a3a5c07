package tui

import (
	"context"
	"fmt"
	"path/filepath"
	"slices"

	tea "charm.land/bubbletea/v2"

	"mull/editor"
	"mull/internal/host"
	"mull/internal/instructions/tune"
	"mull/internal/text"
)

const tuneHeading = "Tune"

func (m *model) tuneCommand() command {
	return command{actTune, "tune", "Tune the instruction file from what you keep saying", m.offerTuning}
}

// offerTuning says what tuning would cost, and calls no model until the user chooses it.
func (m *model) offerTuning() tea.Cmd {
	return doWithResult(m, m.app.UsualTuneTarget, func(target tune.Target) tea.Cmd {
		const about = "%s reads %s of evidence, for up to %s. " +
			"You then take, edit or leave each edit; in git, the file is committed."
		return m.pick(tuneHeading, "", []choice{{
			title: "Propose edits to " + targetName(target),
			about: fmt.Sprintf(about, host.ModelAsSubject(target.Model), target.Lookback(), text.Dollars(target.MaxCostUSD)),
			run:   on(target, m.startTuning),
		}})
	})
}

func targetName(target tune.Target) string { return text.Line(filepath.Base(target.Path)) }

// tuning waits for a proposal, and then shows its edits one at a time.
type tuning struct {
	document
	m      *model
	name   string
	cancel context.CancelFunc
	// leave closes the screen.
	leave func() tea.Cmd
	// proposal is nil until the model has answered.
	proposal *tune.Proposal
	// at is the edit on screen, and takes has the user's answer to each edit.
	at    int
	takes []bool
}

func (m *model) startTuning(target tune.Target) tea.Cmd {
	a := m.app
	asking, cancel := context.WithCancel(m.loader.ctx)
	t := &tuning{m: m, name: targetName(target), cancel: cancel, leave: m.home}
	m.push(t)
	return m.load(func(context.Context) event {
		defer cancel()
		proposal, err := a.ProposeForReview(asking, target, m.scope.All)
		return func() tea.Cmd { return t.receive(proposal, err) }
	})
}

// reviewEdits shows edits that no model was asked for.
func (m *model) reviewEdits(proposal *tune.Proposal, leave func() tea.Cmd) tea.Cmd {
	t := &tuning{m: m, name: targetName(tune.Target{Path: proposal.Target}), leave: leave}
	m.push(t)
	return t.receive(proposal, nil)
}

func (t *tuning) receive(proposal *tune.Proposal, err error) tea.Cmd {
	m := t.m
	if !slices.Contains(m.stack, screen(t)) {
		return nil // The user did not wait.
	}
	if err != nil {
		return tea.Batch(t.leave(), m.fail(fmt.Errorf("%s is unchanged: %w", t.name, err)))
	}
	t.proposal = proposal
	t.takes = make([]bool, len(proposal.Edits))
	return t.showEdit(0)
}

func (t *tuning) showEdit(at int) tea.Cmd {
	t.at = at
	t.document = document{} // This has it laid out afresh, from the top.
	return nil
}

func (t *tuning) commands() []command {
	if len(t.takes) == 0 {
		return []command{{actBack, "back", "Change nothing", t.giveUp}}
	}
	commands := []command{
		{actAccept, "take", "Take this edit", on(true, t.answer)},
		{actDelete, "leave", "Leave this edit", on(false, t.answer)},
		{actEdit, "edit", "Change this edit's text in your editor", t.reword},
	}
	if t.proposal.Edits[t.at].IsReworded() {
		commands = append(commands, command{actUndo, "undo", "Put back the text that was proposed", t.restore})
	} else if t.at > 0 {
		commands = append(commands, command{actUndo, "previous", "Go back one edit", on(t.at-1, t.showEdit)})
	}
	return append(commands, command{actBack, "change nothing", "Change nothing", t.keepForLater}, t.m.menuCommand())
}

// reword may change the proposal from the editor's command, since nothing is drawn while that has the terminal.
func (t *tuning) reword() tea.Cmd {
	a := t.m.app
	proposal := t.proposal
	at := t.at
	revise := func(command editor.Command) error { return a.ReviseTuning(command, proposal, at) }
	return t.m.doInEditor(proposal.Target, revise, on(at, t.showEdit))
}

func (t *tuning) restore() tea.Cmd {
	if err := t.proposal.Restore(t.at); err != nil {
		return t.m.fail(err)
	}
	return tea.Batch(t.showEdit(t.at), t.m.say("Your text is among the drafts in "+t.m.keys.label(actMenu)))
}

func (t *tuning) giveUp() tea.Cmd {
	t.cancel()
	return t.leave()
}

// keepForLater saves the edits, since they are paid for, and names the command that applies them.
func (t *tuning) keepForLater() tea.Cmd {
	if t.proposal.Batches == 0 {
		return t.leave()
	}
	m := t.m
	tuner := m.app.Tune()
	proposal := t.proposal
	keep := func() (string, error) { return proposal.Keep(tuner, proposal.Edits) }
	return doWithResult(m, keep, func(howToApply string) tea.Cmd {
		return tea.Batch(t.leave(), m.say("Kept for later: "+howToApply))
	})
}

// answer goes on to the next edit. After the last, it applies those that were taken.
func (t *tuning) answer(take bool) tea.Cmd {
	t.takes[t.at] = take
	if t.at+1 < len(t.takes) {
		return t.showEdit(t.at + 1)
	}
	var taken []tune.Edit
	for i, edit := range t.proposal.Edits {
		if t.takes[i] {
			taken = append(taken, edit)
		}
	}
	if len(taken) == 0 {
		return tea.Batch(t.leave(), t.m.say(t.name+" is unchanged"))
	}
	return t.apply(taken)
}

func (t *tuning) apply(edits []tune.Edit) tea.Cmd {
	const commit = true
	m := t.m
	tuner := m.app.Tune()
	proposal := t.proposal
	apply := func() (tune.Applied, error) { return proposal.Apply(context.Background(), tuner, edits, commit) }
	revert := func() error {
		_, err := tuner.Undo(context.Background(), proposal.Target, commit, false)
		return err
	}
	return doWithResult(m, apply, func(applied tune.Applied) tea.Cmd {
		message := fmt.Sprintf("Made %s in %s", text.Count(len(edits), "edit"), t.name)
		if committed := applied.Committed(); committed != "" {
			message += ". " + committed
		}
		return tea.Batch(t.leave(), m.did(message, undo{revert: revert, done: t.name + " is as it was"}))
	})
}

func (t *tuning) input(msg tea.Msg) tea.Cmd {
	t.scroller.input(t.m.keys, msg)
	return nil
}
