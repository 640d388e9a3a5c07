package main

import (
	"cmp"
	"context"
	"fmt"
	"strings"
	"time"

	"github.com/spf13/cobra"

	"mull/internal/app/stats"
	"mull/internal/history"
	"mull/internal/host/transcript"
	"mull/internal/lessons"
	"mull/internal/project/config"
	"mull/internal/text"
	"mull/seeds"
)

type status struct {
	Project string `json:"project,omitempty"`
	history.Status
	Seeds   seedCounts   `json:"seeds"`
	Lessons lessonCounts `json:"lessons"`
	Recall  recallStatus `json:"recall"`
}

type recallStatus struct {
	Mode string `json:"mode"`
	stats.Recall
}

type lessonCounts struct {
	Active    int `json:"active"`
	Temporary int `json:"temporary"`
	Shared    int `json:"shared"`
}

func (c *lessonCounts) add(all []lessons.Lesson) {
	for _, l := range all {
		switch l.Status {
		case lessons.Active:
			c.Active++
		case lessons.Temporary:
			c.Temporary++
		}
		if l.Shared && l.Open() {
			c.Shared++
		}
	}
}

type seedCounts struct {
	Active    int `json:"active"`
	Suggested int `json:"suggested"`
	Plans     int `json:"plans_waiting"`
}

func (a *cli) statusCommand() *cobra.Command {
	return &cobra.Command{Use: "status", Short: "Show the sources, the index and what it holds", Args: cobra.NoArgs, RunE: a.with(a.status)}
}

func (a *cli) status(w workspace, _ []string) error {
	var s status
	if err := w.readHistory(func(ix *history.Index, scope history.Scope) error {
		if s.Status = w.History.Status(ix, scope); !scope.All {
			s.Project = scope.Project
		}
		return nil
	}); err != nil {
		return err
	}
	projects, projectsErr := w.Each(context.Background(), a.all)
	for _, each := range projects {
		s.Lessons.add(each.Lessons.Scan().Lessons)
	}
	listing, err := w.Seeds.Scan()
	measured, recallErr := w.Meter().MeasureRecall(context.Background(), history.Scope{Project: s.Project, All: a.all}, time.Time{})
	s.Recall, err = recallStatus{w.Config.In(s.Project).Get(config.Recall), measured}, cmp.Or(err, projectsErr, recallErr)
	for _, entry := range listing.Select(w.scope, seeds.FilterActive, time.Now()) {
		if s.Seeds.Active++; entry.Undecided() {
			s.Seeds.Suggested++
		}
		if entry.PlanWaiting {
			s.Seeds.Plans++
		}
	}
	if a.json {
		printJSON(s)
	} else {
		w.printStatus(s)
	}
	return err
}

func (w workspace) printStatus(s status) {
	line := func(label string, parts ...string) {
		printWrapped(fmt.Sprintf("%-9s", label), strings.Join(parts, ", "))
	}
	about := []string{cmp.Or(w.Dirs.Tilde(s.Project), "all "+fmt.Sprint(s.Projects))}
	if s.Excluded {
		about = append(about, "kept out of history by include or exclude")
	} else if !s.LastActive.IsZero() {
		about = append(about, "last active "+text.Ago(time.Since(s.LastActive)))
	}
	line("Project", about...)
	line("Seeds", fmt.Sprint(s.Seeds.Active, " active"), fmt.Sprint(s.Seeds.Suggested, " suggested"), text.Count(s.Seeds.Plans, "plan")+" waiting")
	line("Lessons", fmt.Sprint(s.Lessons.Active, " active"), fmt.Sprint(s.Lessons.Temporary, " temporary"), fmt.Sprint(s.Lessons.Shared, " shared"))
	sessions := text.Count(s.Sessions, "session")
	if s.SourcesLost > 0 {
		sessions += fmt.Sprintf(" (%d whose transcripts are gone)", s.SourcesLost)
	}
	line("History", sessions, text.Count(s.Tasks, "task"), text.Count(s.Calls, "tool call"), text.Count(s.Commits, "commit"))
	var signals []string
	for _, kind := range history.Kinds {
		if count := s.Signals[kind]; count > 0 {
			signals = append(signals, kind.Count(count))
		}
	}
	line("Signals", cmp.Or(strings.Join(signals, ", "), "none"))
	line("Recall", map[string]string{config.RecallAll: "on", config.RecallLessons: "lessons and known fixes only", config.RecallOff: "off"}[s.Recall.Mode])
	for _, words := range s.Recall.Lines() {
		line("", words)
	}
	line("Index", w.Dirs.Tilde(s.Index.Path), text.Bytes(s.Index.Bytes), "last updated "+text.Ago(time.Since(s.Index.Updated)))
	if s.Skipped.Total() > 0 {
		line("Skipped", describeSkipped(s.Skipped))
	}

	rows := [][]string{{"SOURCE", "HAS", "WHERE"}}
	for _, source := range s.Sources {
		has, where := text.Count(source.Sessions, "session"), fmt.Sprintf("%s (%s in all)", w.Dirs.Tilde(source.Path), text.Count(source.Files, "file"))
		switch {
		case source.Path == "" && source.Name == "git":
			has, where = text.Count(s.Commits, "commit"), "the repository's branches"
		case source.Path == "":
			where = "checkpoints in the repository"
		case !source.Found:
			where = w.Dirs.Tilde(source.Path)
		}
		if !source.Found && source.Sessions == 0 {
			has = "not found"
		}
		rows = append(rows, []string{source.Name, has, where})
	}
	fmt.Println()
	printTable(rows)
}

func describeSkipped(s transcript.Skipped) string {
	return fmt.Sprintf("%s: %d torn, %d over %s, %d of unknown type", text.Count(s.Total(), "record"), s.Torn, s.Huge, text.Bytes(transcript.MaxRecordSize), s.Unknown)
}
