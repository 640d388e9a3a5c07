package main

import (
	"context"
	"errors"
	"fmt"
	"strings"

	"github.com/spf13/cobra"

	"mull/internal/app"
	"mull/internal/files/safefile"
	"mull/internal/history"
	"mull/internal/text"
	"mull/internal/text/hint"
)

func (c *cli) forgetCommand() *cobra.Command {
	var dryRun bool
	cmd := &cobra.Command{
		Use:   "forget [SESSION]",
		Short: "Remove a session, a project or everything, for good",
		Args:  cobra.MaximumNArgs(1),
		Long: `Remove history from the index, its copies, and the seeds and lessons that mull made of it. It is
never read again, though the agents' own transcripts stay as they are. Later sessions are
still read; the setting exclude stops that.`,
		Example: "  mull history forget 3f2a9c1e\n  mull history forget --project .\n  mull history forget --all",
	}
	cmd.Flags().BoolVar(&dryRun, "dry-run", false, "say what would be removed")
	cmd.RunE = c.with(func(w workspace, args []string) error {
		if len(args) == 0 && c.project == "" && !c.all {
			return misuse(hint.Add(errors.New("what should be forgotten?"), "give a session's id, --project DIR or --all"))
		}
		target, what, err := w.forgetTarget(args)
		if errors.Is(err, errForgottenBefore) {
			return c.finishForgetting(w)
		}
		if err != nil {
			return err
		}
		if dryRun {
			printText("Would forget " + what + ".")
			return nil
		}
		if err := c.confirmForgetting(what); err != nil {
			return err
		}
		forgotten, err := w.Forget(context.Background(), target)
		if err != nil {
			return err
		}
		c.printForgotten(forgotten)
		return nil
	})
	return cmd
}

var errForgottenBefore = errors.New("it has been forgotten before")

// finishForgetting answers a second try, perhaps after the first was interrupted.
func (c *cli) finishForgetting(w workspace) error {
	if err := w.FinishForgetting(context.Background()); err != nil {
		return err
	}
	if c.json {
		printJSON(app.Forgotten{Kept: []string{}})
	} else {
		printText("That is forgotten, and nothing of it is left.")
	}
	return nil
}

// forgetTarget returns what the arguments name, and that in words.
func (w workspace) forgetTarget(args []string) (target app.ForgetTarget, what string, err error) {
	ctx, stop := untilSignalled()
	defer stop()
	ctx = history.WithHidden(ctx)
	if len(args) > 0 {
		story, err := w.Story(ctx, w.scope.All, args[0])
		if errors.Is(err, history.ErrNoSession) && w.History.HasForgotten(args[0]) {
			return target, "", errForgottenBefore
		}
		what = fmt.Sprintf("session %s (%s)", text.ShortID(story.ID), text.Clip(story.Title, 50))
		return app.ForgetTarget{Session: story.ID, Name: args[0]}, what, err
	}

	var status history.Status
	err = w.ReadHistory(ctx, w.scope.All, func(ix *history.Index, scope history.Scope) error {
		target.Scope = scope
		status = w.History.Status(ix, scope)
		return nil
	})
	if err != nil {
		return target, "", err
	}
	where := target.Scope.Project
	if target.Scope.All {
		where = "every project"
	} else if status.Sessions+status.Commits == 0 && !safefile.Exists(where) {
		if w.History.HasForgotten(where) {
			return target, "", errForgottenBefore
		}
		err = fmt.Errorf("%s has no history, and does not exist", where)
		return target, "", hint.Add(err, `"mull history sessions --all" shows the projects`)
	}
	sessions, commits := text.Count(status.Sessions, "session"), text.Count(status.Commits, "commit")
	return target, fmt.Sprintf("%s and %s of %s", sessions, commits, where), nil
}

func (c *cli) confirmForgetting(what string) error {
	if c.yes {
		return nil
	}
	if !c.canAsk() {
		return hint.Add(errors.New("nothing was forgotten, since there is no terminal to ask on"), "add --yes")
	}
	if !askDefaultNo("Forget " + text.Line(what) + "? This cannot be undone.") {
		return errors.New("nothing was forgotten")
	}
	return nil
}

func (c *cli) printForgotten(f app.Forgotten) {
	if c.json {
		printJSON(f)
		return
	}
	fmt.Printf("Forgot %s, %s and %s.\n",
		text.Count(f.Sessions, "session"), text.Count(f.Commits, "commit"), text.Count(f.Seeds, "suggested seed"))
	if f.Lessons > 0 {
		fmt.Printf("Removed %s drawn from that.\n", text.Count(f.Lessons, "lesson"))
	}
	if len(f.Kept) > 0 {
		printText("These lessons cite it, and stay because they are shared or yours: " + strings.Join(f.Kept, ", "))
	}
}
