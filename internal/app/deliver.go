package app

import (
	"context"
	"slices"

	"mull/editor"
	"mull/expand"
	"mull/internal/app/suggest"
	"mull/internal/host"
	"mull/internal/host/hosts"
	"mull/internal/lessons"
	"mull/internal/text"
	"mull/internal/text/redact"
	"mull/seeds"
)

// Insertion is a text that the user has chosen for the prompt, made fit for its box.
type Insertion struct {
	Text string
	// Plan is set if the text is a plan, or the agent's rewrite of the draft.
	Plan *expand.Plan
}

func (i Insertion) rewritesDraft() bool { return i.Plan != nil && i.Plan.Original != "" }

// PlanInsertion returns a plan as it goes in the prompt.
func PlanInsertion(plan *expand.Plan, box expand.Box) Insertion {
	return Insertion{Text: plan.Insertion(box), Plan: plan}
}

// SeedInsertion returns a seed's saved plan if it offers one, and otherwise the seed itself. No model is called.
func (a *App) SeedInsertion(entry *seeds.Entry, box expand.Box) (Insertion, error) {
	seed, err := entry.Load()
	if err != nil {
		return Insertion{}, err
	}
	chosen, plan, err := expand.AsItIs(a.Seeds, seed, box)
	return Insertion{Text: chosen, Plan: plan}, err
}

// LessonInsertion returns a lesson's text, without secrets, and the first of its sources.
func (a *App) LessonInsertion(lesson lessons.Lesson, box expand.Box) (Insertion, error) {
	const (
		longestText = 4000
		mostSources = 5
	)
	page, err := a.Lessons.Read(lesson)
	if err != nil {
		return Insertion{}, err
	}
	var sources []string
	for _, source := range lesson.Sources {
		sources = append(sources, source.Short())
	}
	body := redact.Clip(page.Prose(), longestText)
	if len(sources) > 0 {
		body += "\n\nSources: " + text.Some(slices.Compact(sources), mostSources)
	}
	return Insertion{Text: box.Note(host.LessonLead+lesson.Title, body)}, nil
}

// SessionInsertion returns a summary of a past session.
func (a *App) SessionInsertion(ctx context.Context, id string, box expand.Box) (Insertion, error) {
	story, err := a.IndexedStory(ctx, id)
	if err != nil {
		return Insertion{}, err
	}
	summary := suggest.FromSession(story).Rationale
	return Insertion{Text: box.Note(host.SessionLead+story.Title, summary)}, nil
}

// Deliver puts a text in the prompt, and marks its plan as inserted. With no prompt file, the caller prints the text.
//
// stopAgent, if not nil, ends the agent that is at work. It is called only once the text is
// safe in the prompt, so that after a failure the user can go on as before.
func (a *App) Deliver(prompt editor.Prompt, insertion Insertion, stopAgent func() expand.Outcome) error {
	if err := a.writeInsertion(prompt, insertion); err != nil {
		return err
	}
	var latest *expand.Plan
	if stopAgent != nil {
		latest = stopAgent().Plan
	}
	plan := insertion.Plan
	if plan == nil || insertion.rewritesDraft() {
		return nil
	}
	if latest != nil && latest.Text != plan.Text {
		return nil // A revision that arrives this late has not been seen, so it keeps waiting.
	}
	// The text is delivered, so a store that refuses only leaves the plan marked as waiting.
	_, _ = a.Seeds.MarkPlan(plan.SeedID, seeds.PlanInserted)
	_ = expand.ClearJob(a.Dirs, plan.SeedID)
	return nil
}

func (a *App) writeInsertion(prompt editor.Prompt, insertion Insertion) error {
	switch {
	case prompt.Path == "":
		return nil
	case insertion.rewritesDraft():
		return prompt.Replace(a.shellStop(prompt, "") + insertion.Text)
	}
	draft, _ := prompt.Draft() // Append reports a file that cannot be read, and saves the text elsewhere.
	return prompt.Append(a.shellStop(prompt, draft) + insertion.Text)
}

// shellStop returns the line that keeps a shell from running what follows that draft, or "" if the lead does so.
func (a *App) shellStop(prompt editor.Prompt, draft string) string {
	if opener, found := hosts.Opener(a.Dirs, prompt.Path); found && opener.MayRunInZsh(draft) {
		return host.ShellStop
	}
	return ""
}
