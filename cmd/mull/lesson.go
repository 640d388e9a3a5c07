package main

import (
	"context"
	"fmt"
	"os"
	"slices"
	"strings"

	"github.com/spf13/cobra"

	"mull/internal/app"
	"mull/internal/lessons"
	"mull/internal/text/redact"
)

func (c *cli) lessonCommand() *cobra.Command {
	cmd := group("lesson", "Keep short, cited rules for later sessions", `  mull lesson add "Keep money in whole cents" "Floats drift by a cent."
  mull lesson ingest --no-model
  mull lesson share whole-cents`)
	cmd.AddCommand(
		c.addLessonCommand(),
		c.listLessonsCommand(),
		verb("show LESSON", "Print a lesson with its evidence", cobra.ExactArgs(1), c.with(c.showLesson)),
		c.editLessonCommand(),
		c.changeLessons("promote", "Make lessons active, for good", "Promoted", always(app.PromoteLesson)),
		c.triggerCommand(),
		c.resolveCommand(),
		verb("merge LESSON OTHER...", "Give a lesson the evidence of others, which it supersedes",
			cobra.MinimumNArgs(2), c.with(c.mergeLessons)),
		c.changeLessons("share", "Move lessons into .mull/lessons, for the team", "Shared", always(app.ShareLesson)),
		c.changeLessons("delete", "Remove lessons, keeping a copy in the backups", deleted, always(app.DeleteLesson)),
		c.ingestCommand(),
		c.lintCommand(),
		c.improveCommand(),
	)
	return cmd
}

// listedLesson names its project, for a list of several.
type listedLesson struct {
	lessons.Lesson
	Project string `json:"project"`
}

func (c *cli) listLessonsCommand() *cobra.Command {
	var status, section string
	cmd := &cobra.Command{Use: "list", Short: "List lessons, the active first", Args: cobra.NoArgs}
	cmd.Flags().StringVar(&status, "status", "", "only those with this `STATUS`")
	cmd.Flags().StringVar(&section, "section", "", "only those of this `SECTION`")
	completeFlag(cmd, "status", "active", "temporary", "resolved", "superseded", "abandoned")
	limit := addLimit(cmd)
	cmd.RunE = c.with(func(w workspace, _ []string) error {
		if status != "" {
			if _, err := lessons.ParseStatus(status, lessons.Statuses...); err != nil {
				return misuse(err)
			}
		}
		projects, err := w.Each(cmd.Context(), c.all)
		var listed []listedLesson
		for _, each := range projects {
			listing := each.Lessons.Scan()
			warn(listing.Problems...)
			wanted, sectionErr := listing.Format.Section(section)
			if sectionErr != nil && !c.all {
				return misuse(sectionErr)
			}
			for _, lesson := range listing.Lessons {
				hasStatus := status == "" || strings.EqualFold(status, string(lesson.Status))
				inSection := section == "" || lessons.FolderOf(lesson.Section) == wanted.Folder
				// A lesson that holds everywhere is in every project's listing.
				isListed := lesson.Everywhere && slices.ContainsFunc(listed, func(l listedLesson) bool { return l.Path == lesson.Path })
				if hasStatus && inSection && !isListed {
					listed = append(listed, listedLesson{Lesson: lesson, Project: each.Project.Identity})
				}
			}
		}
		const none = `No lessons. "mull lesson add" writes one, and "mull lesson ingest" draws them from history.`
		printList(c, limit, listed, none, w.printLessons)
		w.hintAtJoin(len(listed))
		return err
	})
	return cmd
}

func (w workspace) printLessons(listed []listedLesson) {
	rows := [][]string{{"ID", "SECTION", "STATUS", "WHERE", "TITLE"}}
	var shown []lessons.Lesson
	for _, l := range listed {
		rows = append(rows, []string{l.ShortID(), l.Section, l.Standing(), l.Where(), w.inProject(l.Project, l.Title)})
		shown = append(shown, l.Lesson)
	}
	printTable(rows)
	hintAtReview(shown)
}

// hintAtReview says how to accept a lesson, if one of these waits for that.
func hintAtReview(shown []lessons.Lesson) {
	if slices.ContainsFunc(shown, lessons.Lesson.AwaitsReview) {
		fmt.Fprintln(os.Stderr, `No session is given a lesson to review until you accept it: "mull lesson promote ID".`)
	}
}

func (c *cli) showLesson(w workspace, args []string) error {
	page, err := w.ReadLesson(args[0])
	if err != nil {
		return err
	}
	page.Body = redact.Text(page.Body)
	if c.json {
		printJSON(page)
		return nil
	}
	printProse(strings.TrimSpace(page.Body) + "\n\n")
	printFact("About", page.Facts()...)
	if said := w.TriggerStanding(page.Lesson).Describe(page.Lesson); len(said) > 0 {
		printFact("Trigger", strings.Join(said, " "))
	}
	printFact("Sources", w.describeSources(page.Lesson)...)
	printFact("Paths", page.Paths...)
	printFact("Tags", page.Tags...)
	printFact("Related", page.Related...)
	printFact("File", w.shortPath(page.Path))
	return nil
}

func printFact(label string, values ...string) {
	if len(values) > 0 {
		printWrapped(fmt.Sprintf("%-9s", label), redact.Text(strings.Join(values, ", ")))
	}
}

func (w workspace) describeSources(lesson lessons.Lesson) []string {
	checkout := w.Lessons.Checkout(context.Background(), []lessons.Lesson{lesson})
	var sources []string
	for _, source := range lesson.Sources {
		words := source.String()
		if checkout.Lacks(source) {
			words += " (no longer exists)"
		}
		sources = append(sources, words)
	}
	return sources
}
