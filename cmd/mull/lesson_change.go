package main

import (
	"errors"
	"fmt"
	"os"

	"github.com/spf13/cobra"

	"mull/editor"
	"mull/internal/app"
	"mull/internal/lessons"
	"mull/internal/project/config"
	"mull/internal/text/hint"
)

const deleted = "Deleted"

// reportLessons says what was done to each lesson, and what is left for the user to do.
func (c *cli) reportLessons(w workspace, done string, changed ...lessons.Lesson) {
	if c.json {
		printJSON(append([]lessons.Lesson{}, changed...))
		return
	}
	touchedRepository := false
	for _, lesson := range changed {
		printText(fmt.Sprintf("%s %s: %s", done, lesson.ID, forReader(lesson.Title)))
		if lesson.Where() == "changed" && done != deleted {
			printText(fmt.Sprintf(`The change is private until "mull lesson share %s".`, lesson.ShortID()))
		}
		if lesson.Where() == "shared" || lesson.Shared && done == deleted {
			touchedRepository = true
		}
	}
	if touchedRepository {
		printText("Commit " + w.shortPath(w.Lessons.SharedDir()) + " for the team to get it.")
	}
}

// changeChooser returns the change that a command makes, once its flags are parsed.
type changeChooser func() (app.LessonChange, error)

func always(change app.LessonChange) changeChooser {
	return func() (app.LessonChange, error) { return change, nil }
}

// changeLessons makes a command that does the same to each lesson, or to none if one is not found.
func (c *cli) changeLessons(name, short, done string, choose changeChooser) *cobra.Command {
	var dryRun bool
	cmd := &cobra.Command{Use: name + " LESSON...", Short: short, Args: cobra.MinimumNArgs(1)}
	cmd.Flags().BoolVar(&dryRun, "dry-run", false, "say which lessons are meant, and change none")
	cmd.RunE = c.with(func(w workspace, ids []string) error {
		meant, err := w.FindLessons(ids)
		if err != nil {
			return err
		}
		if dryRun {
			c.previewChange(name, meant)
			return nil
		}
		change, err := choose()
		if err != nil {
			return err
		}
		changed, _, err := w.ChangeLessons(ids, change)
		if len(changed) > 0 {
			c.reportLessons(w, done, changed...)
		}
		return err
	})
	return cmd
}

func (c *cli) previewChange(name string, meant []lessons.Lesson) {
	if c.json {
		printJSON(meant)
		return
	}
	for _, lesson := range meant {
		printText(fmt.Sprintf("Would %s %s: %s", name, lesson.ID, forReader(lesson.Title)))
	}
}

func (c *cli) resolveCommand() *cobra.Command {
	var as string
	closeAs := func() (app.LessonChange, error) {
		status, err := lessons.ParseStatus(as, lessons.Resolved, lessons.Superseded, lessons.Abandoned)
		return app.CloseLesson(status), misuse(err)
	}
	cmd := c.changeLessons("resolve", "Close lessons that no longer hold", "Closed", closeAs)
	cmd.Flags().StringVar(&as, "as", string(lessons.Resolved), "the new `STATUS`: resolved, superseded or abandoned")
	completeFlag(cmd, "as", "resolved", "superseded", "abandoned")
	return cmd
}

func (c *cli) mergeLessons(w workspace, ids []string) error {
	merged, err := w.MergeLessons(ids[0], ids[1:])
	if err != nil {
		return err
	}
	c.reportLessons(w, "Merged into", merged)
	return nil
}

func (c *cli) editLessonCommand() *cobra.Command {
	var file string
	cmd := &cobra.Command{Use: "edit LESSON", Short: "Change a lesson in your editor", Args: cobra.ExactArgs(1)}
	cmd.Flags().StringVar(&file, "file", "", "take the whole page from `FILE` instead; - is stdin")
	cmd.RunE = c.with(func(w workspace, args []string) error {
		page, err := w.ReadLesson(args[0])
		switch {
		case err != nil && file == "" && isTerminal(os.Stdin):
			return w.ReviseBrokenLesson(err)
		case err != nil:
			return err
		case file != "":
			return c.replaceLesson(w, page, file)
		}
		return c.editLesson(w, page)
	})
	return cmd
}

func (c *cli) replaceLesson(w workspace, page lessons.Page, file string) error {
	data, name, err := readInput(file)
	if err != nil {
		return fmt.Errorf("cannot read %s: %w", name, err)
	}
	saved, _, err := w.RewriteLesson(page.Lesson, data)
	if err != nil {
		return err
	}
	c.reportLessons(w, "Saved", saved)
	return nil
}

func (c *cli) editLesson(w workspace, page lessons.Page) error {
	if !isTerminal(os.Stdin) {
		return misuse(hint.Add(errors.New("there is no terminal for an editor"), "give --file"))
	}
	command, err := editor.Find(w.Config.Get(config.Editor), "lesson.md")
	if err != nil {
		return err
	}
	saved, undo, err := w.ReviseLesson(command, page.Lesson)
	switch {
	case err != nil:
		return err
	case undo != nil || c.json:
		c.reportLessons(w, "Saved", saved)
	default:
		fmt.Println("The lesson is unchanged.")
	}
	return nil
}
