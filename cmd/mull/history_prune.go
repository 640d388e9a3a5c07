package main

import (
	"context"
	"errors"
	"fmt"
	"os"
	"strings"

	"github.com/spf13/cobra"

	"mull/internal/history"
	"mull/internal/project/config"
	"mull/internal/text"
	"mull/internal/text/hint"
)

func (c *cli) pruneCommand() *cobra.Command {
	var dryRun bool
	cmd := &cobra.Command{
		Use:   "prune",
		Short: "Delete the history that the settings hide",
		Args:  cobra.NoArgs,
		Long: `Delete from the index and its copies what include, exclude and retention_days hide, in every project
or in --project. Until then, changing those settings back shows it again.`,
	}
	cmd.Flags().BoolVar(&dryRun, "dry-run", false, "say what would be deleted")
	cmd.RunE = c.with(func(w workspace, _ []string) error {
		ctx := context.Background()
		scope := w.History.Resolve(history.WithHidden(ctx), w.HistoryScope(c.all || c.project == ""))
		removal, err := w.History.RemovalOfHidden(ctx, scope)
		if err != nil {
			return err
		}
		if dryRun || removal.IsEmpty() {
			c.printRemoval("Would delete", removal)
			return nil
		}
		if err := w.MayPrune(); err != nil {
			return err
		}
		if !c.yes && !c.canAsk() {
			return hint.Add(errors.New("nothing was deleted, since there is no terminal to ask on"), "add --yes")
		}
		if !c.yes && !agreesTo(removal) {
			return errors.New("nothing was deleted")
		}
		removal.Amount, err = w.Prune(ctx, removal)
		if err == nil {
			c.printRemoval("Deleted", removal)
		}
		return err
	})
	return cmd
}

func (c *cli) printRemoval(verb string, removal history.Removal) {
	switch {
	case c.json:
		printJSON(removal.Amount)
	case removal.IsEmpty():
		printText("No history is hidden.")
	default:
		printText(describeRemoval(verb, removal))
	}
}

func describeAmount(a history.Amount) string {
	sessions, commits := text.Count(a.Sessions, "session"), text.Count(a.Commits, "commit")
	switch {
	case a.Sessions == 0:
		return commits
	case a.SourcesLost == 1:
		sessions += " (1 cannot be read again, since its transcript is gone)"
	case a.SourcesLost > 1:
		sessions += fmt.Sprintf(" (%d cannot be read again, since their transcripts are gone)", a.SourcesLost)
	}
	if a.Commits == 0 {
		return sessions
	}
	return sessions + " and " + commits
}

func describeRemoval(verb string, removal history.Removal) string {
	words := verb + " " + describeAmount(removal.Amount) + "."
	if removal.IsZero() {
		words = "There is nothing to delete so far."
	}
	if removal.Days > 0 {
		words += "\nLater history is deleted unasked, at the age of " + text.Count(removal.Days, "day") + "."
	}
	return words
}

func agreesTo(removal history.Removal) bool {
	fmt.Fprintln(os.Stderr, describeRemoval("This deletes", removal))
	if len(removal.Projects) > 0 {
		fmt.Fprintln(os.Stderr, "It is the history of "+text.Line(text.Some(removal.Projects, 5))+".")
	}
	return askDefaultNo("Go ahead?")
}

// setBounds saves a setting that limits history. What it rules out is deleted if a person agrees, and else hidden.
func (c *cli) setBounds(w workspace, name, value string) error {
	ctx := context.Background()
	removal, err := w.History.RemovalBy(ctx, name, strings.TrimSpace(value))
	if err != nil {
		warn(err) // The setting can still be saved, since that alone deletes nothing.
		return w.Config.Save(name, value)
	}
	confirms := !removal.IsEmpty() && w.MayPrune() == nil && (c.yes || c.canAsk())
	if confirms && !c.yes && !agreesTo(removal) {
		return errors.New("nothing was changed")
	}
	if err := w.Config.Save(name, value); err != nil {
		return err
	}
	if confirms {
		removal.Amount, err = w.Prune(ctx, removal)
		if err != nil {
			return hint.Add(err, `the setting is saved, and hides what it rules out; "mull history prune" deletes that`)
		}
		fmt.Fprintln(os.Stderr, describeRemoval("Deleted", removal))
	}
	hidden := w.noteHidden(ctx)
	if !confirms && !hidden && removal.Days > 0 {
		note := errors.New("older history will be hidden, and not deleted, until this period is confirmed")
		report("note", hint.Add(note, `"mull history prune" confirms it`))
	}
	return nil
}

// noteHidden tells the user of any history that the settings hide, and reports whether there is some.
func (w workspace) noteHidden(ctx context.Context) bool {
	var hidden history.Hidden
	if w.History.Exists() {
		warn(w.History.Read(ctx, func(ix *history.Index) error {
			hidden = ix.Hidden()
			return nil
		}))
	}
	if hidden.IsZero() {
		return false
	}
	note := fmt.Errorf("hidden, and not deleted: %s", describeAmount(hidden.Amount))
	report("note", hint.Add(note, "%s", w.hiddenAdvice(hidden)))
	return true
}

// hiddenAdvice says how to undo the hiding, and how to confirm it.
func (w workspace) hiddenAdvice(hidden history.Hidden) string {
	if len(hidden.Settings) == 0 {
		return `it stays hidden while the settings cannot be read; "mull config list" names the fault`
	}
	settings := config.Load(w.Dirs)
	var causes []string
	for _, name := range hidden.Settings {
		causes = append(causes, fmt.Sprintf("%s (%s)", name, text.Line(settings.Get(name))))
	}
	return fmt.Sprintf(`changing %s with "mull config set" brings it back; "mull history prune" deletes it`,
		strings.Join(causes, " and "))
}
