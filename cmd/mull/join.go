package main

import (
	"context"
	"errors"
	"fmt"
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
	var dryRun, undo bool
	cmd := &cobra.Command{
		Use:   "join [FOLDER...]",
		Short: "Give this project the seeds, lessons and history of folders that are gone",
		Long: `Give this project all that mull has of its old folder, or of worktrees that have been removed. A
FOLDER stands for those below it too, and may be a pattern. With none, list the folders that are gone.`,
		Example: "  mull join\n  mull join ~/shop\n  mull join '~/.codex/worktrees/*/shop'\n  mull join --undo",
	}
	cmd.Flags().BoolVar(&dryRun, "dry-run", false, "say what would be joined")
	cmd.Flags().BoolVar(&undo, "undo", false, "take the folders out again, or those of the last join")
	cmd.RunE = c.with(func(w workspace, args []string) error {
		switch {
		case undo:
			return c.changeFolders(w, args, dryRun, partingSteps(w))
		case len(args) == 0:
			return c.listGone(w)
		case c.all:
			return misuse(hint.Add(errors.New("folders join one project, not all"), "leave out --all"))
		}
		return c.changeFolders(w, args, dryRun, joiningSteps(w))
	})
	return cmd
}

// folderSteps are those of a join or of its undoing. In the words, the folders come before the project.
type folderSteps struct {
	choose                func(context.Context, []string) ([]app.Folder, error)
	apply                 func(context.Context, []app.Folder) error
	question, would, done string
	isJoin                bool
}

func joiningSteps(w workspace) folderSteps {
	return folderSteps{
		choose: w.ToJoin, apply: w.Join, isJoin: true,
		question: "Join %s to %s?", would: "Would join %s to %s.", done: `Joined %s to %s. "mull join --undo" takes that back.`,
	}
}

func partingSteps(w workspace) folderSteps {
	return folderSteps{
		choose: w.ToPart, apply: w.Part,
		question: "Take %s out of %s?", would: "Would take %s out of %s.", done: "Took %s out of %s.",
	}
}

func (c *cli) changeFolders(w workspace, args []string, dryRun bool, steps folderSteps) error {
	// A signal simply ends mull: the next command finishes what was begun.
	ctx := context.Background()
	folders, err := steps.choose(ctx, args)
	if err != nil {
		return err
	}
	say := func(format string) string {
		return text.Line(fmt.Sprintf(format, text.Count(len(folders), "folder"), w.Dirs.Tilde(w.Project.Identity)))
	}
	if !c.json {
		w.printFolders(folders)
	}
	outcome := steps.would
	if !dryRun {
		if err := c.confirmFolders(folders, say(steps.question), steps.isJoin); err != nil {
			return err
		}
		if err := steps.apply(ctx, folders); err != nil {
			return err
		}
		outcome = steps.done
	}
	if c.json {
		printJSON(joining{Project: w.Project.Identity, Folders: folders, Done: !dryRun})
	} else {
		printProse(say(outcome))
	}
	return nil
}

// confirmFolders goes ahead with no terminal, since a join can be undone, unless that would empty a project that exists.
func (c *cli) confirmFolders(folders []app.Folder, question string, isJoin bool) error {
	at := slices.IndexFunc(folders, func(f app.Folder) bool { return isJoin && !places.IsGone(f.Path) })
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
	rows := [][]string{{"SESSIONS", "SEEDS", "LESSONS", "FOLDER"}}
	for _, f := range folders {
		rows = append(rows, []string{fmt.Sprint(f.Sessions), fmt.Sprint(f.Seeds), fmt.Sprint(f.Lessons), w.Dirs.Tilde(f.Path)})
	}
	printTable(rows)
}

// describeGone returns the lines of mull status about folders that are gone.
func (w workspace) describeGone(s *app.Status) (lines []string) {
	const mostNamed = 3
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
		names := w.asArguments(likely)
		if len(names) > mostNamed {
			names = w.asPatterns(likely, others)
		}
		lines = append(lines, describeFolders(likely)+", and may be this project's.", "If so, run: mull join "+strings.Join(names, " "))
	}
	if len(others) > 0 {
		lines = append(lines, describeFolders(others)+`; "mull join" lists them, and "mull join FOLDER" adds one to a project.`)
	}
	if len(lines) == 0 && isEmpty && s.HasUnnamedSeeds {
		lines = append(lines, "If this project had another path, run: mull join OLD_FOLDER")
	}
	return lines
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

func (w workspace) asArguments(folders []app.Folder) (words []string) {
	for _, f := range folders {
		words = append(words, w.asArgument(f.Path))
	}
	return words
}

// asArgument quotes a path for a shell. mull join itself knows what a quoted ~ means.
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

// asPatterns names the folders that differ in one name only by a pattern, if that takes in none of the others.
func (w workspace) asPatterns(folders, others []app.Folder) (words []string) {
	counts := map[string]int{}
	for _, f := range folders {
		for _, pattern := range patternsOf(f.Path) {
			counts[pattern]++
		}
	}
	for _, f := range others {
		for _, pattern := range patternsOf(f.Path) {
			delete(counts, pattern)
		}
	}
	for _, f := range folders {
		best := f.Path
		for _, pattern := range patternsOf(f.Path) {
			if counts[pattern] > max(1, counts[best]) && places.IsNamedAfter(pattern, w.Project.Identity) {
				best = pattern
			}
		}
		if word := w.asArgument(best); !slices.Contains(words, word) {
			words = append(words, word)
		}
	}
	return words
}

// patternsOf returns a path with a star for each of its names in turn.
func patternsOf(path string) (patterns []string) {
	names := strings.Split(path, "/")
	for i := 1; i < len(names); i++ {
		patterns = append(patterns, strings.Join(slices.Concat(names[:i], []string{"*"}, names[i+1:]), "/"))
	}
	return patterns
}
