package main

import (
	"fmt"
	"path/filepath"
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

// screenful is how many rows a person is shown unless they ask for more. JSON is whole.
const screenful = 20

// rowLimit is the --limit flag.
type rowLimit struct {
	cmd *cobra.Command
	n   uint
}

func addLimit(cmd *cobra.Command) *rowLimit {
	limit := &rowLimit{cmd: cmd}
	cmd.Flags().UintVar(&limit.n, "limit", 0, fmt.Sprintf("show at most `N`, or all for 0 (default %d on a terminal)", screenful))
	return limit
}

// rows is 0 for all.
func (l *rowLimit) rows(a *cli) int {
	if !l.cmd.Flags().Changed("limit") && !a.wantsJSON() {
		return screenful
	}
	return int(min(l.n, 1<<30))
}

// printList prints the first items as JSON or with print, and says if there are none or more.
func printList[T any](a *cli, limit *rowLimit, items []T, none string, printRows func([]T)) {
	shown := items
	if rows := limit.rows(a); rows > 0 && len(items) > rows {
		shown = items[:rows]
	}
	switch {
	case a.wantsJSON():
		printJSON(append([]T{}, shown...))
	case len(items) == 0:
		printProse(none)
	default:
		if printRows(shown); len(shown) < len(items) {
			fmt.Printf("and %d more; --limit 0 shows all\n", len(items)-len(shown))
		}
	}
}

func (w workspace) noHistory(what string) string {
	if w.scope.All {
		return "No " + what + `. "mull status" shows where mull looks.`
	}
	return fmt.Sprintf("No %s in %s. --all shows every project.", what, w.Project.Name())
}

// inProject names the project before a text, in a list of several.
func (w workspace) inProject(identity, s string) string {
	if !w.scope.All || identity == "" {
		return s
	}
	return filepath.Base(identity) + ": " + s
}

func when(t time.Time) string { return t.Local().Format("2006-01-02 15:04") }

func (a *cli) sessionsCommand() *cobra.Command {
	cmd := &cobra.Command{Use: "sessions [SESSION]", Short: "List sessions, or tell one's story", Args: cobra.MaximumNArgs(1)}
	limit := addLimit(cmd)
	cmd.RunE = a.with(func(w workspace, args []string) error {
		if len(args) > 0 {
			story, err := w.findStory(args[0])
			if err == nil {
				printList(a, limit, []history.Story{story}, "", func([]history.Story) { printStory(story, recall.Beats(w.Dirs.Paths(), story)) })
			}
			return err
		}
		var sessions []history.Session
		if err := w.readHistory(func(ix *history.Index, scope history.Scope) error {
			sessions = ix.Sessions(scope, time.Time{})
			return nil
		}); err != nil {
			return err
		}
		printList(a, limit, sessions, w.noHistory("sessions"), func(sessions []history.Session) {
			rows := [][]string{{"ID", "LAST ACTIVE", "OUTCOME", "FRICTION", "TITLE"}}
			for _, s := range sessions {
				rows = append(rows, []string{text.ShortID(s.ID), when(s.Ended), s.Verdict(), blankIfZero(s.Friction()), w.inProject(s.Project, s.Title)})
			}
			printTable(rows)
		})
		return nil
	})
	return cmd
}

func blankIfZero(n int) string { return strings.TrimLeft(strconv.Itoa(n), "0") }

func printStory(story history.Story, beats []history.Beat) {
	printText(text.Line(story.Title) + "\n" + story.ID + "\n" + strings.Join(story.Facts(), ", ") + "\n")
	for _, beat := range beats {
		lead := fmt.Sprintf("%5s  %-10s  ", "", beat.Label)
		if beat.Kind == "" {
			lead = beat.Time.Local().Format("15:04") + "  "
		}
		if beat.Kind == "" && beat.Label != "" {
			beat.Text = "(" + beat.Label + ") " + beat.Text
		}
		printWrapped(lead, beat.Text)
		if beat.Note != "" {
			printWrapped(strings.Repeat(" ", len(lead)), beat.Note)
		}
	}
	printText("\n" + story.HowToResume())
}

func (a *cli) signalsCommand() *cobra.Command {
	var names, valid []string
	for _, kind := range history.Kinds {
		valid = append(valid, string(kind))
	}
	cmd := &cobra.Command{Use: "signals", Short: "List corrections, errors, fixes and the other evidence", Args: cobra.NoArgs}
	cmd.Flags().StringSliceVar(&names, "kind", nil, "only these `KINDS`: "+strings.Join(valid, ", "))
	completeFlag(cmd, "kind", valid...)
	limit := addLimit(cmd)
	cmd.RunE = a.with(func(w workspace, _ []string) error {
		kinds := slices.Clone(history.Kinds)
		if len(names) > 0 {
			kinds = nil
		}
		for _, name := range names {
			kind := strings.ReplaceAll(strings.ToLower(strings.TrimSpace(name)), "-", "_")
			if !slices.Contains(valid, kind) {
				return misuse(hint.Add(fmt.Errorf("there is no kind of signal %q", name), "use one of %s", strings.Join(valid, ", ")))
			}
			kinds = append(kinds, history.Kind(kind))
		}
		var signals []history.Signal
		if err := w.readHistory(func(ix *history.Index, scope history.Scope) error {
			signals = ix.Signals(scope, kinds...)
			return nil
		}); err != nil {
			return err
		}
		printList(a, limit, signals, w.noHistory("such signals"), func(signals []history.Signal) {
			rows := [][]string{{"WHEN", "KIND", "SOURCE", "TEXT"}}
			for _, s := range signals {
				rows = append(rows, []string{when(s.Time), string(s.Kind), s.Source(), w.inProject(s.Project, text.Clip(s.Summary(), 400))})
			}
			printTable(rows)
		})
		return nil
	})
	return cmd
}

func (a *cli) timelineCommand() *cobra.Command {
	var days uint
	cmd := &cobra.Command{Use: "timeline", Short: "Show sessions and commits by day", Args: cobra.NoArgs}
	cmd.Flags().UintVar(&days, "days", 7, "go back `N` days, or all the way for 0")
	limit := addLimit(cmd)
	cmd.Flag("limit").Usage = "show at most `N` days"
	cmd.RunE = a.with(func(w workspace, _ []string) error {
		var since, last time.Time
		if days > 0 {
			since = time.Now().AddDate(0, 0, -int(min(days, 100_000)))
		}
		var timeline []history.Day
		if err := w.readHistory(func(ix *history.Index, scope history.Scope) error {
			timeline, last = ix.Timeline(scope, since), ix.LastActive(scope)
			return nil
		}); err != nil {
			return err
		}
		none := w.noHistory("sessions or commits")
		if !last.IsZero() {
			none = fmt.Sprintf("Nothing in the last %s. The last activity was on %s; --days 0 shows all.", text.Count(int(days), "day"), last.Local().Format(time.DateOnly))
		}
		printList(a, limit, timeline, none, w.printTimeline)
		return nil
	})
	return cmd
}

func (w workspace) printTimeline(days []history.Day) {
	for i, day := range days {
		if i > 0 {
			fmt.Println()
		}
		date, _ := time.Parse(time.DateOnly, day.Date)
		fmt.Printf("%s: %s, %s\n", date.Format("Mon 2006-01-02"), text.Count(len(day.Sessions), "session"), text.Count(len(day.Commits), "commit"))
		var rows [][]string
		for _, s := range day.Sessions {
			rows = append(rows, []string{"", s.Ended.Local().Format("15:04"), "session", text.ShortID(s.ID), s.Verdict(), w.inProject(s.Project, s.Title)})
		}
		for _, c := range day.Commits {
			rows = append(rows, []string{"", c.Time.Local().Format("15:04"), "commit", text.ShortID(c.ID), "", w.inProject(c.Project, c.Subject)})
		}
		slices.SortStableFunc(rows, func(a, b []string) int { return strings.Compare(b[1], a[1]) })
		printTable(rows)
	}
}
