package app

import (
	"context"
	"errors"
	"fmt"
	"path/filepath"
	"slices"
	"strings"

	"mull/internal/files/cache"
	"mull/internal/files/safefile"
	"mull/internal/history"
	"mull/internal/host/budget"
	"mull/internal/instructions"
	"mull/internal/instructions/audit"
	"mull/internal/instructions/tune"
	"mull/internal/lessons"
	"mull/internal/lessons/trigger"
	"mull/internal/project/config"
	"mull/internal/system/git"
	"mull/internal/text"
	"mull/seeds"
)

// AuditRequest says what an audit has beside the findings that need no model.
type AuditRequest struct {
	// Model, if set, reads the rules afresh.
	Model string
	// LastReading takes what a model made of them last time, as far as the rules are still there.
	LastReading bool
}

// Audit reports on all that the project's agent is told.
func (a *App) Audit(ctx context.Context, request AuditRequest) (audit.Report, error) {
	fresh, err := a.Refresh(ctx, false)
	if err != nil {
		return audit.Report{}, err
	}
	auditor, err := fresh.auditor(ctx)
	if err != nil {
		return audit.Report{}, err
	}
	report := auditor.Report(ctx)
	saved := cache.File[audit.Reading]{Path: a.Dirs.Paths().AuditReading(a.Project.Root), Format: "1"}
	reading, isSaved := saved.Load()
	if request.Model != "" {
		call := budget.Call{Purpose: budget.Tune, Model: a.ModelPin().Asked(request.Model), Project: a.Project.Identity}
		asker := a.Budget().Asker(a.Host.ModelAt(a.place()), call, a.Config.Number(config.TuneCost))
		if reading, err = auditor.Read(ctx, asker); err != nil {
			return report, err
		}
		a.Listener.Warn(saved.Save(reading))
	} else if !isSaved || !request.LastReading {
		return report, nil
	}
	replay := func(triggers ...trigger.Trigger) ([]trigger.Replay, error) {
		return fresh.ReplayTriggers(ctx, triggers...)
	}
	err = auditor.AddReading(&report, reading, replay)
	return report, err
}

func (a *App) auditor(ctx context.Context) (audit.Auditor, error) {
	root := a.Project.Root
	files, _ := git.Files(ctx, root) // Outside a repository, paths are looked for only where they are said to be.
	files = slices.DeleteFunc(files, func(name string) bool { return !safefile.Exists(filepath.Join(root, name)) })
	listing := a.Lessons.Scan()
	briefing := a.Lessons.Brief(ctx, listing, lessons.Budget{MaxLength: a.Host.MaxContextLength()}, a.Clock.Now())
	auditor := audit.Auditor{
		Root:         root,
		Files:        instructions.List(a.Host, a.place(), files),
		ProjectFiles: files,
		Name:         a.shortPath,
		Briefing:     briefing.Text,
		Now:          a.Clock.Now(),
	}
	for _, lesson := range listing.Lessons {
		// A lesson that has a trigger is there for the trigger's sake, and so is no needless copy.
		if lesson.Trigger != nil && lesson.Status == lessons.Active {
			auditor.Triggers = append(auditor.Triggers, lesson.Trigger.Flags())
		} else if slices.Contains(briefing.Lessons, lesson.ID) {
			auditor.Briefed = append(auditor.Briefed, lesson.Title)
		}
	}
	record, err := a.Repeats().Record(ctx)
	for _, item := range record.Established() {
		if item.ReversedBy == nil {
			auditor.Repeats = append(auditor.Repeats, audit.Repeat{Repeat: item.Repeat, WrittenIn: item.WrittenIn})
		}
	}
	return auditor, errors.Join(err, a.History.Read(ctx, func(ix *history.Index) error {
		auditor.Errors = ix.Signals(a.Scope(), history.Error)
		return nil
	}))
}

// ProposeMend returns a finding's edit for review, or nil if it has none that can be placed in the file as it is now.
func (a *App) ProposeMend(finding audit.Finding) *tune.Proposal {
	if finding.Mend == nil {
		return nil
	}
	edit := finding.Mend.Edit
	edit.Reason = finding.Where() + ": " + finding.Detail
	proposal, err := tune.FromEdits(tune.Target{Path: finding.Mend.Path}, []tune.Edit{edit})
	if err != nil || len(proposal.Edits) == 0 {
		return nil
	}
	return proposal
}

// SeedFromFinding hands a finding to the thought agent, which can work out what the line should say.
func (a *App) SeedFromFinding(scope seeds.Scope, finding audit.Finding) (seeds.Seed, error) {
	const longestTitle = 120
	content := seeds.Content{
		Title:     text.Clip(text.Line(fmt.Sprintf("Mend %s: %s", finding.Where(), finding.Detail)), longestTitle),
		Rationale: fmt.Sprintf("%s says:\n\n> %s\n\nThe audit found: %s", finding.Where(), finding.Text, text.Line(finding.Detail)),
		Kind:      "process",
	}
	if other := finding.Other; other != nil {
		content.Rationale += fmt.Sprintf("\n\n%s says:\n\n> %s", other.Where(), other.Text)
	}
	if name, inProject := strings.CutPrefix(finding.Path, a.Project.Root+"/"); inProject {
		content.Anchors = []seeds.Anchor{{Path: name, LineStart: finding.Line, LineEnd: finding.Line}}
	}
	return a.WriteSeedByHand(scope, content)
}

// DraftFromFinding fills in the lesson that holds a broken rule's trigger.
func DraftFromFinding(finding audit.Finding) LessonDraft {
	return LessonDraft{
		Rule:    finding.Rule,
		Why:     finding.File + " asks for this.",
		Section: lessons.ConventionsFolder,
		Trigger: finding.Trigger,
	}
}

// DraftFromMemory fills in a lesson from an entry of the agent's memory.
func DraftFromMemory(memory audit.Memory) LessonDraft {
	return LessonDraft{Rule: memory.Summary, Why: memory.Text, Section: lessons.ConventionsFolder}
}

// RemoveMemory takes an entry out of the agent's memory, and keeps a copy among the backups.
func (a *App) RemoveMemory(memory audit.Memory) (Undo, error) {
	return memory.Remove(a.Dirs.Paths().MemoryBackups())
}
