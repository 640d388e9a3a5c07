package main

import (
	"context"
	"fmt"
	"slices"
	"strconv"
	"strings"
	"time"

	"github.com/spf13/cobra"

	"mull/internal/history"
	"mull/internal/recall"
	"mull/internal/text"
	"mull/internal/text/hint"
)

func (w workspace) noHistory(what string) string {
	if w.scope.All {
		return "No " + what + `. "mull status" shows where mull looks.`
	}
	return fmt.Sprintf("No %s in %s. --all shows every project.", what, w.Project.Name())
}

func when(t time.Time) string { return t.Local().Format("2006-01-02 15:04") }

func (c *cli) sessionsCommand() *cobra.Command {
	cmd := &cobra.Command{
		Use:   "sessions [SESSION]",
		Short: "List sessions, or tell one's story",
		Args:  cobra.MaximumNArgs(1),
	}
	limit := addLimit(cmd)
	cmd.RunE = c.withContext(func(ctx context.Context, w workspace, args []string) error {
		if len(args) > 0 {
			return c.tellStory(ctx, w, limit, args[0])
		}
		var sessions []history.Session
		err := w.ReadHistory(ctx, c.all, func(ix *history.Index, scope history.Scope) error {
			sessions = ix.Sessions(scope, time.Time{})
			return nil
		})
		if err != nil {
			return err
		}
		printList(c, limit, sessions, w.noHistory("sessions"), w.printSessions)
		w.hintAtJoin(len(sessions))
		if len(sessions) == 0 {
			w.noteHidden(context.Background())
		}
		return nil
	})
	return cmd
}

func (w workspace) printSessions(sessions []history.Session) {
	rows := [][]string{{"ID", "LAST ACTIVE", "OUTCOME", "FRICTION", "TITLE"}}
	for _, s := range sessions {
		friction := ""
		if s.Friction() > 0 {
			friction = strconv.Itoa(s.Friction())
		}
		title := w.inProject(s.Project, s.Title)
		rows = append(rows, []string{text.ShortID(s.ID), when(s.Ended), s.Verdict(), friction, title})
	}
	printTable(rows)
}

func (c *cli) tellStory(ctx context.Context, w workspace, limit *rowLimit, id string) error {
	story, err := w.Story(ctx, c.all, id)
	if err != nil {
		return err
	}
	printList(c, limit, []history.Story{story}, "", func([]history.Story) {
		printStory(story, recall.Beats(w.Dirs.Paths(), story))
	})
	return nil
}

func printStory(story history.Story, beats []history.Beat) {
	printText(forReader(text.Line(story.Title) + "\n" + story.ID + "\n" + strings.Join(story.Facts(), ", ") + "\n"))
	for _, beat := range beats {
		lead := fmt.Sprintf("%5s  %-10s  ", "", beat.Label)
		if isTask := beat.Kind == ""; isTask {
			lead = beat.Time.Local().Format("15:04") + "  "
			if beat.Label != "" {
				beat.Text = "(" + beat.Label + ") " + beat.Text
			}
		}
		printWrapped(lead, beat.Text)
		note := beat.Method + beat.Note
		if beat.Method != "" && beat.Note != "" {
			note = beat.Method + ": " + beat.Note
		}
		if note != "" {
			printWrapped(strings.Repeat(" ", len(lead)), note)
		}
	}
	printText("\n" + story.HowToResume())
}

func signalKindNames() []string {
	var names []string
	for _, kind := range history.Kinds {
		names = append(names, string(kind))
	}
	return names
}

// parseSignalKinds returns every kind if none is named.
func parseSignalKinds(names []string) ([]history.Kind, error) {
	if len(names) == 0 {
		return history.Kinds, nil
	}
	var kinds []history.Kind
	for _, name := range names {
		kind := history.Kind(strings.ReplaceAll(strings.ToLower(strings.TrimSpace(name)), "-", "_"))
		if !slices.Contains(history.Kinds, kind) {
			err := fmt.Errorf("there is no kind of signal %q", name)
			return nil, hint.Add(err, "use one of %s", strings.Join(signalKindNames(), ", "))
		}
		kinds = append(kinds, kind)
	}
	return kinds, nil
}

func (c *cli) signalsCommand() *cobra.Command {
	var names []string
	cmd := &cobra.Command{
		Use:   "signals",
		Short: "List corrections, errors, fixes and the other evidence",
		Args:  cobra.NoArgs,
	}
	cmd.Flags().StringSliceVar(&names, "kind", nil, "only these `KINDS`: "+strings.Join(signalKindNames(), ", "))
	completeFlag(cmd, "kind", signalKindNames()...)
	limit := addLimit(cmd)
	cmd.RunE = c.withContext(func(ctx context.Context, w workspace, _ []string) error {
		kinds, err := parseSignalKinds(names)
		if err != nil {
			return misuse(err)
		}
		var signals []history.Signal
		err = w.ReadHistory(ctx, c.all, func(ix *history.Index, scope history.Scope) error {
			signals = history.WithCures(ix.Signals(scope, kinds...))
			return nil
		})
		if err != nil {
			return err
		}
		printList(c, limit, signals, w.noHistory("such signals"), w.printSignals)
		return nil
	})
	return cmd
}

func (w workspace) printSignals(signals []history.Signal) {
	rows := [][]string{{"WHEN", "KIND", "SOURCE", "TEXT"}}
	for _, s := range signals {
		summary := w.inProject(s.Project, text.Clip(s.Summary(), 400))
		rows = append(rows, []string{when(s.Time), string(s.Kind), s.Source(), summary})
	}
	printTable(rows)
}

func (c *cli) timelineCommand() *cobra.Command {
	var days uint
	cmd := &cobra.Command{Use: "timeline", Short: "Show sessions and commits by day", Args: cobra.NoArgs}
	cmd.Flags().UintVar(&days, "days", 7, "go back `N` days, or all the way for 0")
	limit := addLimit(cmd)
	cmd.Flag("limit").Usage = "show at most `N` days"
	cmd.RunE = c.withContext(func(ctx context.Context, w workspace, _ []string) error {
		var since, last time.Time
		if days > 0 {
			since = w.Clock.Now().AddDate(0, 0, -boundedDays(days))
		}
		var timeline []history.Day
		err := w.ReadHistory(ctx, c.all, func(ix *history.Index, scope history.Scope) error {
			timeline = ix.Timeline(scope, since)
			last = ix.LastActive(scope)
			return nil
		})
		if err != nil {
			return err
		}
		none := w.noHistory("sessions or commits")
		if !last.IsZero() {
			none = fmt.Sprintf("Nothing in the last %s. The last activity was on %s; --days 0 shows all.",
				text.Count(int(days), "day"), last.Local().Format(time.DateOnly))
		}
		printList(c, limit, timeline, none, w.printTimeline)
		return nil
	})
	return cmd
}

func (w workspace) printTimeline(days []history.Day) {
	for i, day := range days {
		if i > 0 {
			fmt.Println()
		}
		w.printDay(day)
	}
}

func (w workspace) printDay(day history.Day) {
	date, _ := time.Parse(time.DateOnly, day.Date)
	fmt.Printf("%s: %s, %s\n", date.Format("Mon 2006-01-02"),
		text.Count(len(day.Sessions), "session"), text.Count(len(day.Commits), "commit"))
	var rows [][]string
	addRow := func(at time.Time, kind, id, outcome, title string) {
		rows = append(rows, []string{"", at.Local().Format("15:04"), kind, text.ShortID(id), outcome, title})
	}
	for _, s := range day.Sessions {
		addRow(s.Ended, "session", s.ID, s.Verdict(), w.inProject(s.Project, s.Title))
	}
	for _, c := range day.Commits {
		addRow(c.Time, "commit", c.ID, "", w.inProject(c.Project, c.Subject))
	}
	const timeColumn = 1
	slices.SortStableFunc(rows, func(a, b []string) int { return strings.Compare(b[timeColumn], a[timeColumn]) })
	printTable(rows)
}
