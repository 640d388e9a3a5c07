package main

import (
	"context"
	"errors"
	"fmt"
	"os"
	"slices"
	"strings"

	"github.com/spf13/cobra"
	"mvdan.cc/sh/v3/syntax"

	"mull/internal/app"
	"mull/internal/project/places"
	"mull/internal/text"
	"mull/internal/text/hint"
)

// joining is what mull join prints as JSON.
type joining struct {
	Project string       `json:"project"`
	Folders []app.Folder `json:"folders"`
	Done    bool         `json:"done"`
}

func (c *cli) joinCommand() *cobra.Command {
	var dryRun, likely bool
	cmd := &cobra.Command{
		Use:   "join [FOLDER...]",
		Short: "Give this project the seeds, lessons and history of folders that are gone",
		Long: `Give this project all that mull has of its old folder, or of worktrees that have been removed. A
FOLDER stands for those below it too, and may be a pattern. With none, list the folders that are gone.`,
		Example: "  mull join\n  mull join ~/shop\n  mull join '~/.codex/worktrees/*/shop'",
	}
	cmd.Flags().BoolVar(&dryRun, "dry-run", false, "say what would be joined")
	cmd.Flags().BoolVar(&likely, "likely", false, "join the folders that are listed as likely")
	cmd.RunE = c.with(func(w workspace, args []string) error {
		if len(args) == 0 && !likely {
			return c.listGone(w)
		}
		return c.join(w, args, likely, dryRun)
	})
	return cmd
}

func (c *cli) join(w workspace, args []string, likely, dryRun bool) error {
	// A signal simply ends mull: the next command finishes what was begun.
	ctx := context.Background()
	folders, err := w.ToJoin(ctx, args, likely)
	if err != nil {
		return err
	}
	if !c.json {
		w.printFolders(folders)
	}
	what := text.Line(text.Count(len(folders), "folder") + " to " + w.Dirs.Tilde(w.Project.Identity))
	outcome := "Would join " + what + "."
	if !dryRun {
		if err := c.confirmJoin(folders, "Join "+what+"? This cannot be undone."); err != nil {
			return err
		}
		if err := w.Join(ctx, folders); err != nil {
			return err
		}
		outcome = "Joined " + what + "."
	}
	if c.json {
		printJSON(joining{Project: w.Project.Identity, Folders: folders, Done: !dryRun})
	} else {
		printProse(outcome)
	}
	return nil
}

// confirmJoin goes ahead with no terminal, since a join deletes nothing, unless it would empty a project that exists.
func (c *cli) confirmJoin(folders []app.Folder, question string) error {
	at := slices.IndexFunc(folders, func(f app.Folder) bool { return !places.IsGone(f.Path) })
	agreed := true
	switch {
	case c.canAsk() && at >= 0:
		agreed = askDefaultNo(text.Line(folders[at].Path) + " still exists, and would be left with nothing. " + question)
	case c.canAsk():
		agreed = ask(question)
	case at >= 0 && !c.yes:
		return hint.Add(fmt.Errorf("%s still exists, and would be left with nothing", folders[at].Path), "add --yes")
	}
	if !agreed {
		return errors.New("nothing was changed")
	}
	return nil
}

func (c *cli) listGone(w workspace) error {
	ctx, stop := untilSignalled()
	defer stop()
	folders, err := w.GoneFolders(ctx)
	switch {
	case err != nil:
		return err
	case c.json:
		printJSON(joining{Project: w.Project.Identity, Folders: folders})
	case len(folders) == 0:
		printProse("mull knows of no folder that is gone. If this project had another path, run: mull join OLD_FOLDER")
	default:
		w.printFolders(folders)
		printProse(`"mull join FOLDER..." gives them to this project.`)
	}
	return nil
}

func (w workspace) printFolders(folders []app.Folder) {
	rows := [][]string{{"SESSIONS", "SEEDS", "LESSONS", "LIKELY", "FOLDER"}}
	for _, f := range folders {
		likely := ""
		if f.Likely {
			likely = "yes"
		}
		rows = append(rows, []string{fmt.Sprint(f.Sessions), fmt.Sprint(f.Seeds), fmt.Sprint(f.Lessons), likely, w.Dirs.Tilde(f.Path)})
	}
	printTable(rows)
}

// describeGone returns the lines of mull status about folders that are gone.
func (w workspace) describeGone(s *app.Status) (lines []string) {
	isEmpty := s.Sessions+s.Seeds.Active+s.Lessons.Active == 0
	var likely, others []app.Folder
	for _, folder := range s.Gone {
		if s.Project != "" && (folder.Likely || isEmpty && len(s.Gone) == 1) {
			likely = append(likely, folder)
		} else {
			others = append(others, folder)
		}
	}
	if len(likely) > 0 {
		which := "--likely"
		if len(likely) == 1 {
			which = w.asArgument(likely[0].Path)
		}
		lines = append(lines, describeFolders(likely)+", and may be this project's.", "If so, run: mull join "+which)
	}
	if len(others) > 0 {
		lines = append(lines, describeFolders(others)+`; "mull join" lists them, and "mull join FOLDER" adds one to a project.`)
	}
	return lines
}

// hintAtJoin follows a list that has come out empty, which is how the user first meets a move that was not followed.
func (w workspace) hintAtJoin(listed int) {
	if listed > 0 || w.scope.All {
		return
	}
	for _, folder := range w.Forerunners(context.Background()) {
		advice := fmt.Sprintf("hint: if this project was %s, run: mull join %s", w.Dirs.Tilde(folder.Path), w.asArgument(folder.Path))
		fmt.Fprintln(os.Stderr, text.Line(advice))
	}
}

func describeFolders(folders []app.Folder) string {
	var sum app.Folder
	for _, f := range folders {
		sum.Sessions += f.Sessions
		sum.Seeds += f.Seeds
		sum.Lessons += f.Lessons
	}
	verb := "hold"
	if len(folders) == 1 {
		verb = "holds"
	}
	return fmt.Sprintf("%s %s %s, %s and %s", text.Count(len(folders), "gone folder"), verb,
		text.Count(sum.Sessions, "session"), text.Count(sum.Seeds, "seed"), text.Count(sum.Lessons, "lesson"))
}

// asArgument quotes a path for a shell.
func (w workspace) asArgument(path string) string {
	rest, inHome := strings.CutPrefix(w.Dirs.Tilde(path), "~/")
	quoted, err := syntax.Quote(rest, syntax.LangBash)
	switch {
	case err != nil:
		return "FOLDER"
	case inHome:
		return "~/" + quoted
	}
	return quoted
}
