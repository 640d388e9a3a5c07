package main

import (
	"cmp"
	"context"
	"fmt"
	"strings"

	"github.com/spf13/cobra"

	"mull/internal/app"
	"mull/internal/history"
	"mull/internal/text"
)

func (c *cli) historyCommand() *cobra.Command {
	cmd := group("history", "Look at past sessions and commits", `  mull history sessions
  mull history repeats
  mull history signals --kind correction
  mull history forget 3f2a9c1e`)
	cmd.AddCommand(c.indexCommand(), c.sessionsCommand(), c.timelineCommand(), c.signalsCommand(), c.repeatsCommand(),
		c.forgetCommand(), c.pruneCommand())
	return cmd
}

func (c *cli) indexCommand() *cobra.Command {
	return &cobra.Command{
		Use:   "index",
		Short: "Read what is new in every project, or in --project",
		Long: `Read what is new in the transcripts and git logs, and suggest seeds. The hooks, and every
command that reads history, do this for their own project.`,
		Args: cobra.NoArgs,
		RunE: c.with(func(w workspace, _ []string) error {
			err := c.index(w.App, c.all || c.project == "")
			if err == nil {
				w.noteHidden(context.Background())
			}
			return err
		}),
	}
}

func (c *cli) index(in *app.App, all bool) error {
	ctx, stop := untilSignalled()
	defer stop()
	indexed, err := in.Index(ctx, all)
	if !indexed.Read {
		return err
	}
	if c.json {
		printJSON(indexed)
		return err
	}
	fmt.Println(describeUpdate(indexed.Report))
	if indexed.Suggested > 0 {
		count := text.Count(indexed.Suggested, "seed")
		fmt.Printf("Suggested %s; Ctrl+G or \"mull\" in the project shows them.\n", count)
	}
	if indexed.Lessons > 0 {
		count := text.Count(indexed.Lessons, "private lesson")
		fmt.Printf("Drew %s from it; \"mull lesson list\" in the project shows them.\n", count)
	}
	return err
}

func describeUpdate(r history.Report) string {
	var lines []string
	if r.Transcripts+r.Commits > 0 {
		lines = append(lines, fmt.Sprintf("Indexed %s and %s (%s read).",
			text.Count(r.Sessions, "session"), text.Count(r.Commits, "commit"), text.Bytes(r.Bytes)))
	}
	if r.Skipped.Total() > 0 {
		lines = append(lines, "Skipped "+describeSkipped(r.Skipped)+".")
	}
	if r.Removed > 0 {
		sessions := text.Count(r.Removed, "session")
		lines = append(lines, "Removed "+sessions+" older than retention_days.")
	}
	return cmp.Or(strings.Join(lines, "\n"), "The index is up to date.")
}

// offerIndexing lists the projects that have transcripts, so that the first Ctrl+G need not be empty.
func (c *cli) offerIndexing(w workspace, _ []string) error {
	projects, err := w.History.Survey()
	if err != nil || len(projects) == 0 || w.History.Exists() {
		return err
	}
	w.printFoundProjects(projects)
	agreed := c.yes
	if !agreed && c.canAsk() {
		agreed = ask("Index them now? It is done on this machine, with no model.")
	}
	if !agreed {
		fmt.Println(`"mull history index" does that later. ` +
			"A project is indexed as you work in it, unless the setting exclude names it.")
		return nil
	}
	return c.index(w.In(projects[0].Identity), true)
}

func (w workspace) printFoundProjects(projects []history.FoundProject) {
	const mostListed = 8
	fmt.Printf("\nThere are past sessions in %s:\n", text.Count(len(projects), "project"))
	var rows [][]string
	for _, p := range projects[:min(len(projects), mostListed)] {
		lastActive := text.Ago(w.Clock.Since(p.Last))
		rows = append(rows, []string{"", text.Count(p.Sessions, "session"), lastActive, w.Dirs.Tilde(p.Identity)})
	}
	printTable(rows)
	if len(projects) > mostListed {
		fmt.Printf("  and %d more\n", len(projects)-mostListed)
	}
}
