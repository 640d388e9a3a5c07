package tui

import (
	"fmt"

	tea "charm.land/bubbletea/v2"

	"mull/editor"
	"mull/internal/app"
	"mull/internal/text"
	"mull/seeds"
)

func (m *model) draftCommands() []command {
	if !m.hasPrompt() {
		return nil
	}
	const editTitle = "Edit the draft in your editor"
	if !m.hasDraft() {
		return []command{{actEditDraft, "editor", editTitle, m.editDraft}}
	}
	// The draft's own line in the header shows these keys.
	return []command{
		{actEnhance, "", "Enhance the draft", on(theDraft, m.expandSeed)},
		{actPark, "", "Park the draft as a seed", m.parkDraft},
		{actEditDraft, "", editTitle, m.editDraft},
	}
}

func (m *model) editDraft() tea.Cmd {
	return m.doInEditor(m.prompt.Path, m.prompt.Edit, m.quit)
}

func (m *model) parkDraft() tea.Cmd {
	a := m.app
	draft := m.draft
	var seed seeds.Seed
	var revert app.Undo
	return m.do(func() (err error) {
		seed, revert, err = a.ParkDraft(m.scope, m.prompt, draft)
		return err
	}, func() tea.Cmd {
		m.draft = ""
		reveal := m.seeds.reveal(seed.ID)
		return tea.Batch(reveal, m.did("Parked the draft", undo{revert: revert, done: "The draft is back"}))
	})
}

// pickDraft offers the drafts that mull has kept.
func (m *model) pickDraft() tea.Cmd {
	const empty = "None yet. A draft is kept here whenever mull changes or parks it."
	list := func() ([]editor.Draft, error) { return m.prompt.Drafts.List(), nil }
	return doWithResult(m, list, func(kept []editor.Draft) tea.Cmd {
		var choices []choice
		for _, draft := range kept {
			start := text.Clip(draft.Text, 4000)
			choices = append(choices, choice{
				title: text.Clip(text.Line(start), 200),
				note:  text.Age(m.now().Sub(draft.Kept)),
				about: start,
				run:   on(draft.Text, m.restoreDraft),
			})
		}
		return m.pick("Drafts", empty, choices)
	})
}

func (m *model) restoreDraft(draft string) tea.Cmd {
	if !m.hasPrompt() {
		m.chosen = draft
		return m.quit()
	}
	return m.do(func() error { return m.prompt.Replace(draft) }, m.quit)
}

// rescue keeps a text that has no other home, and only then goes on.
func (m *model) rescue(unsaved string, then func() tea.Cmd) tea.Cmd {
	drafts := m.prompt.Drafts
	keep := func() (string, error) { return drafts.Rescue(unsaved) }
	return doWithResult(m, keep, func(path string) tea.Cmd {
		inTheMenu := !m.isOneRun() && drafts.Holds(path)
		next := then()
		if inTheMenu {
			return tea.Batch(next, m.say("Not saved; the text is among the drafts in "+m.keys.label(actMenu)))
		}
		return tea.Batch(next, m.fail(fmt.Errorf("not saved; the text is in %s", path)))
	})
}
