package main

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"slices"
	"strings"
	"time"

	"github.com/spf13/cobra"

	"mull/internal/app"
	"mull/internal/files/safefile"
	"mull/internal/history"
	"mull/internal/text"
	"mull/internal/text/hint"
)

func (a *cli) historyCommand() *cobra.Command {
	cmd := group("history", "Look at past sessions and commits", `  mull history sessions
  mull history signals --kind correction
  mull history forget 3f2a9c1e`)
	cmd.AddCommand(
		&cobra.Command{
			Use: "index", Short: "Read what is new in every project, or in --project", Args: cobra.NoArgs, RunE: a.with(a.index),
			Long: "Read what is new in the transcripts and git logs, and suggest seeds. The hooks, and every\ncommand that reads history, do this for their own project.",
		},
		a.sessionsCommand(), a.timelineCommand(), a.signalsCommand(), a.forgetCommand())
	return cmd
}

func (w workspace) historyScope() history.Scope {
	return history.Scope{Project: w.Project.Identity, All: w.scope.All}
}

// update shows progress if the work turns out to be long, and warns of what it had to pass over.
func (w workspace) update(ctx context.Context, request history.Request) (history.Report, error) {
	history.BoundMemory()
	bar := newProgress("Reading history")
	request.Progress = bar.show
	result, err := w.History.Update(ctx, request)
	bar.clear()
	warn(result.Problems...)
	w.tellOfRepair()
	return result, err
}

func (w workspace) tellOfRepair() {
	if notice := w.History.TakeNotice(); notice != nil {
		warn(notice)
	}
}

// freshScope updates the index for a command that reads it. If that fails, the command shows what there is.
func (w workspace) freshScope(ctx context.Context, scope history.Scope) (history.Scope, error) {
	if _, err := w.update(history.WithPatience(ctx, 20*time.Second), history.Request{Scope: scope}); err != nil {
		if ctx.Err() != nil || !w.History.Exists() {
			return scope, err
		}
		warn(hint.Add(fmt.Errorf("this may be out of date: %w", err), "%s", hint.Of(err)))
	}
	return w.History.Resolve(ctx, scope), nil
}

// readHistory lends the updated index to query, which may run twice and so must not print.
func (w workspace) readHistory(query func(*history.Index, history.Scope) error) error {
	ctx, stop := untilSignalled()
	defer stop()
	scope, err := w.freshScope(ctx, w.historyScope())
	if err != nil {
		return err
	}
	defer w.tellOfRepair()
	return w.History.Read(ctx, func(ix *history.Index) error { return query(ix, scope) })
}

func (a *cli) index(w workspace, _ []string) error {
	return a.indexScope(w, history.Scope{Project: w.Project.Identity, All: a.all || a.project == ""})
}

func (a *cli) indexScope(w workspace, scope history.Scope) error {
	ctx, stop := untilSignalled()
	defer stop()
	result, err := w.update(ctx, history.Request{Scope: scope, Verify: true})
	if err != nil {
		return err
	}
	var made app.Learned
	projects, err := w.In(w.History.Resolve(ctx, scope).Project).Each(ctx, scope.All)
	for _, each := range projects {
		more, deriveErr := each.Derive(ctx)
		made, err = app.Learned{Suggested: made.Suggested + more.Suggested, Lessons: made.Lessons + more.Lessons}, errors.Join(err, deriveErr)
	}
	if a.json {
		printJSON(struct {
			history.Report
			app.Learned
		}{result, made})
		return err
	}
	fmt.Println(describeUpdate(result))
	if made.Suggested > 0 {
		fmt.Printf("Suggested %s; Ctrl+G or \"mull\" in the project shows them.\n", text.Count(made.Suggested, "seed"))
	}
	if made.Lessons > 0 {
		fmt.Printf("Drew %s from it; \"mull lesson list\" in the project shows them.\n", text.Count(made.Lessons, "private lesson"))
	}
	return err
}

func describeUpdate(r history.Report) string {
	var lines []string
	if r.Transcripts+r.Commits > 0 {
		lines = []string{fmt.Sprintf("Indexed %s and %s (%s read).", text.Count(r.Sessions, "session"), text.Count(r.Commits, "commit"), text.Bytes(r.Bytes))}
	}
	if r.Skipped.Total() > 0 {
		lines = append(lines, "Skipped "+describeSkipped(r.Skipped)+".")
	}
	if r.Removed > 0 {
		lines = append(lines, "Removed "+text.Count(r.Removed, "session")+" that include, exclude or retention_days rule out.")
	}
	return cmp.Or(strings.Join(lines, "\n"), "The index is up to date.")
}

func (a *cli) forgetCommand() *cobra.Command {
	var dryRun bool
	cmd := &cobra.Command{
		Use: "forget [SESSION]", Short: "Remove a session, a project or everything, for good", Args: cobra.MaximumNArgs(1),
		Long: `Remove history from the index, its copies, and the seeds and lessons that mull made of it. It is
never read again, though the agents' own transcripts stay as they are. Later sessions are
still read; the setting exclude stops that.`,
		Example: "  mull history forget 3f2a9c1e\n  mull history forget --project .\n  mull history forget --all",
	}
	cmd.Flags().BoolVar(&dryRun, "dry-run", false, "say what would be removed")
	cmd.RunE = a.with(func(w workspace, args []string) error {
		if len(args) == 0 && a.project == "" && !a.all {
			return misuse(hint.Add(errors.New("what should be forgotten?"), "give a session's id, --project DIR or --all"))
		}
		target, what, err := w.forgetTarget(args)
		switch {
		case err != nil:
			return err
		case dryRun:
			printText("Would forget " + what + ".")
			return nil
		case !a.yes && !a.canAsk():
			return hint.Add(errors.New("nothing was forgotten, since there is no terminal to ask on"), "add --yes")
		case !a.yes && !askDefaultNo("Forget "+text.Line(what)+"? This cannot be undone."):
			return errors.New("nothing was forgotten")
		}
		result, err := w.Forget(context.Background(), target)
		if err == nil && a.json {
			printJSON(result)
		} else if err == nil {
			fmt.Printf("Forgot %s, %s and %s.\n", text.Count(result.Sessions, "session"), text.Count(result.Commits, "commit"), text.Count(result.Seeds, "suggested seed"))
			if result.Lessons > 0 {
				fmt.Printf("Removed %s drawn from that.\n", text.Count(result.Lessons, "lesson"))
			}
			if len(result.Kept) > 0 {
				printText("These lessons cite it, and stay because they are shared or yours: " + strings.Join(result.Kept, ", "))
			}
		}
		return err
	})
	return cmd
}

func (w workspace) forgetTarget(args []string) (target app.ForgetTarget, what string, err error) {
	if len(args) > 0 {
		story, err := w.findStory(args[0])
		return app.ForgetTarget{Session: story.ID}, fmt.Sprintf("session %s (%s)", text.ShortID(story.ID), text.Clip(story.Title, 50)), err
	}
	err = w.readHistory(func(ix *history.Index, scope history.Scope) error {
		status, where := w.History.Status(ix, scope), "of "+scope.Project
		if scope.All {
			where = "of every project"
		}
		if status.Sessions+status.Commits == 0 && !scope.All && !safefile.Exists(scope.Project) {
			return hint.Add(fmt.Errorf("%s has no history, and does not exist", scope.Project), `"mull history sessions --all" shows the projects`)
		}
		target.Scope, what = scope, fmt.Sprintf("%s and %s %s", text.Count(status.Sessions, "session"), text.Count(status.Commits, "commit"), where)
		return nil
	})
	return target, what, err
}

// findStory looks in every project if this one does not have the session.
func (w workspace) findStory(id string) (story history.Story, err error) {
	for _, w.scope.All = range slices.Compact([]bool{w.scope.All, true}) {
		err = w.readHistory(func(ix *history.Index, _ history.Scope) error {
			session, err := ix.Session(id)
			story = ix.Story(session)
			return err
		})
		if !errors.Is(err, history.ErrNoSession) {
			break
		}
	}
	return story, err
}

// offerIndexing lists the projects that have transcripts, so that the first Ctrl+G need not be empty.
func (a *cli) offerIndexing(w workspace, _ []string) error {
	const mostListed = 8
	projects, err := w.History.Survey()
	if err != nil || len(projects) == 0 || w.History.Exists() {
		return err
	}
	fmt.Printf("\nThere are past sessions in %s:\n", text.Count(len(projects), "project"))
	var rows [][]string
	for _, p := range projects[:min(len(projects), mostListed)] {
		rows = append(rows, []string{"", text.Count(p.Sessions, "session"), text.Ago(time.Since(p.Last)), w.Dirs.Tilde(p.Identity)})
	}
	if printTable(rows); len(projects) > mostListed {
		fmt.Printf("  and %d more\n", len(projects)-mostListed)
	}
	if !a.yes && (!a.canAsk() || !ask("Index them now? It is done on this machine, with no model.")) {
		fmt.Println("\"mull history index\" does that later. A project is indexed as you work in it, unless the setting exclude names it.")
		return nil
	}
	return a.indexScope(w, history.Scope{Project: projects[0].Identity, All: true})
}
