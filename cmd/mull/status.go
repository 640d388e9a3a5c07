package main

import (
	"cmp"
	"context"
	"fmt"
	"strings"

	"github.com/spf13/cobra"

	"mull/internal/app"
	"mull/internal/history"
	"mull/internal/host/transcript"
	"mull/internal/project/config"
	"mull/internal/text"
)

func (c *cli) statusCommand() *cobra.Command {
	return verb("status", "Show the sources, the index and what it holds", cobra.NoArgs, c.withContext(c.status))
}

func (c *cli) status(ctx context.Context, w workspace, _ []string) error {
	status, err := w.Status(ctx, c.all)
	switch {
	case status == nil:
	case c.json:
		printJSON(status)
	default:
		w.printStatus(status)
		fmt.Println()
		w.printSources(status)
	}
	return err
}

var recallModes = map[string]string{
	config.RecallAll:     "on",
	config.RecallLessons: "lessons and known fixes only",
	config.RecallOff:     "off",
}

func (w workspace) printStatus(s *app.Status) {
	line := func(label string, parts ...string) {
		printWrapped(fmt.Sprintf("%-9s", label), strings.Join(parts, ", "))
	}
	line("Project", w.describeProject(s)...)
	line("Seeds", fmt.Sprintf("%d active, %d suggested, %s waiting",
		s.Seeds.Active, s.Seeds.Suggested, text.Count(s.Seeds.Plans, "plan")))
	counts := fmt.Sprintf("%d active, %d temporary, %d shared", s.Lessons.Active, s.Lessons.Temporary, s.Lessons.Shared)
	if s.Lessons.ToReview > 0 {
		counts += fmt.Sprintf("; %d to review", s.Lessons.ToReview)
	}
	line("Lessons", counts)

	sessions := text.Count(s.Sessions, "session")
	if s.SourcesLost > 0 {
		sessions += fmt.Sprintf(" (%d whose transcripts are gone)", s.SourcesLost)
	}
	line("History", sessions,
		text.Count(s.Tasks, "task"), text.Count(s.Calls, "tool call"), text.Count(s.Commits, "commit"))
	if !s.Hidden.IsZero() {
		line("Hidden", describeAmount(s.Hidden.Amount)+", in all projects")
		line("", text.Capitalised(w.hiddenAdvice(s.Hidden)))
	}
	line("Signals", describeSignals(s.Signals))

	line("Recall", recallModes[s.Recall.Mode])
	for _, words := range s.Recall.Lines() {
		line("", words)
	}
	updated := "last updated " + text.Ago(w.Clock.Since(s.Index.Updated))
	line("Index", w.Dirs.Tilde(s.Index.Path), text.Bytes(s.Index.Bytes), updated)
	if s.Skipped.Total() > 0 {
		line("Skipped", describeSkipped(s.Skipped))
	}
	label := "Unplaced"
	for _, words := range w.describeGone(s) {
		line(label, words)
		label = ""
	}
}

func (w workspace) describeProject(s *app.Status) []string {
	name := cmp.Or(w.Dirs.Tilde(s.Project), fmt.Sprintf("all %d", s.Projects))
	switch {
	case s.Excluded:
		return []string{name, "kept out of history by include or exclude"}
	case s.LastActive.IsZero():
		return []string{name}
	}
	return []string{name, "last active " + text.Ago(w.Clock.Since(s.LastActive))}
}

func describeSignals(counts map[history.Kind]int) string {
	var parts []string
	for _, kind := range history.Kinds {
		if counts[kind] > 0 {
			parts = append(parts, kind.Count(counts[kind]))
		}
	}
	return cmp.Or(strings.Join(parts, ", "), "none")
}

func (w workspace) printSources(s *app.Status) {
	rows := [][]string{{"SOURCE", "HAS", "WHERE"}}
	for _, source := range s.Sources {
		has := text.Count(source.Sessions, "session")
		where := w.Dirs.Tilde(source.Path)
		switch {
		case source.Path == "" && source.Name == "git":
			has = text.Count(s.Commits, "commit")
			where = "the repository's branches"
		case source.Path == "":
			where = "checkpoints in the repository"
		case source.Found:
			where += fmt.Sprintf(" (%s in all)", text.Count(source.Files, "file"))
		}
		if !source.Found && source.Sessions == 0 {
			has = "not found"
		}
		rows = append(rows, []string{source.Name, has, where})
	}
	printTable(rows)
}

func describeSkipped(s transcript.Skipped) string {
	return fmt.Sprintf("%s: %d torn, %d over %s, %d of unknown type",
		text.Count(s.Total(), "record"), s.Torn, s.Huge, text.Bytes(transcript.MaxRecordSize), s.Unknown)
}
