package main

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"os"
	"slices"
	"strings"

	"github.com/spf13/cobra"

	"mull/editor"
	"mull/internal/host/hosts"
	"mull/internal/lessons"
	"mull/internal/project"
	"mull/internal/project/config"
	"mull/internal/text/hint"
	"mull/internal/text/redact"
)

func (a *cli) lessonCommand() *cobra.Command {
	cmd := group("lesson", "Keep short, cited rules for later sessions", `  mull lesson add "Keep money in whole cents" "Floats drift by a cent."
  mull lesson ingest --no-model
  mull lesson share whole-cents`)
	cmd.AddCommand(a.addLessonCommand(), a.listLessonsCommand(),
		&cobra.Command{Use: "show LESSON", Short: "Print a lesson with its evidence", Args: cobra.ExactArgs(1), RunE: a.with(a.showLesson)},
		a.editLessonCommand(),
		a.changeLessons("promote", "Make lessons active, for good", "Promoted", (*lessons.Change).Promote),
		a.resolveCommand(), a.mergeCommand(),
		a.changeLessons("share", "Move lessons into .mull/lessons, for the team", "Shared", (*lessons.Change).Share),
		a.deleteLessonCommand(), a.ingestCommand(), a.lintCommand(), a.improveCommand())
	return cmd
}

// listedLesson names its project, for a list of several.
type listedLesson struct {
	lessons.Lesson
	Project string `json:"project"`
}

func (a *cli) listLessonsCommand() *cobra.Command {
	var status, section string
	cmd := &cobra.Command{Use: "list", Short: "List lessons, the active first", Args: cobra.NoArgs}
	cmd.Flags().StringVar(&status, "status", "", "only those with this `STATUS`")
	cmd.Flags().StringVar(&section, "section", "", "only those of this `SECTION`")
	completeFlag(cmd, "status", "active", "temporary", "resolved", "superseded", "abandoned")
	limit := addLimit(cmd)
	cmd.RunE = a.with(func(w workspace, _ []string) error {
		if _, err := lessons.ParseStatus(status, lessons.Statuses...); status != "" && err != nil {
			return misuse(err)
		}
		projects, err := w.Each(cmd.Context(), a.all)
		var listed []listedLesson
		for _, each := range projects {
			listing := each.Lessons.Scan()
			warn(listing.Problems...)
			wanted, sectionErr := listing.Format.Section(section)
			if sectionErr != nil && !a.all {
				return misuse(sectionErr)
			}
			for _, l := range listing.Lessons {
				if (status == "" || strings.EqualFold(status, string(l.Status))) && (section == "" || lessons.FolderOf(l.Section) == wanted.Folder) {
					listed = append(listed, listedLesson{l, each.Project.Identity})
				}
			}
		}
		printList(a, limit, listed, `No lessons. "mull lesson add" writes one, and "mull lesson ingest" draws them from history.`, func(listed []listedLesson) {
			rows := [][]string{{"ID", "SECTION", "STATUS", "WHERE", "TITLE"}}
			for _, l := range listed {
				rows = append(rows, []string{l.ShortID(), l.Section, string(l.Status), l.Where(), w.inProject(l.Project, l.Title)})
			}
			printTable(rows)
		})
		return err
	})
	return cmd
}

func (w workspace) readLesson(id string) (lessons.Page, error) {
	l, err := w.Lessons.Scan().Get(id)
	if err != nil {
		return lessons.Page{}, err
	}
	return w.Lessons.Read(l)
}

func (a *cli) showLesson(w workspace, args []string) error {
	page, err := w.readLesson(args[0])
	if err != nil {
		return err
	}
	if page.Body = redact.Text(page.Body); a.json {
		printJSON(page)
		return nil
	}
	printProse(strings.TrimSpace(page.Body) + "\n\n")
	checkout := w.Lessons.Checkout(context.Background(), []lessons.Lesson{page.Lesson})
	var sources []string
	for _, source := range page.Sources {
		if sources = append(sources, source.String()); checkout.Lacks(source) {
			sources[len(sources)-1] += " (no longer exists)"
		}
	}
	for _, row := range []struct {
		label  string
		values []string
	}{{"About", page.Facts()}, {"Sources", sources}, {"Paths", page.Paths}, {"Tags", page.Tags}, {"Related", page.Related}, {"File", []string{w.shortPath(page.Path)}}} {
		if len(row.values) > 0 {
			printWrapped(fmt.Sprintf("%-9s", row.label), redact.Text(strings.Join(row.values, ", ")))
		}
	}
	return nil
}

// shortPath is from the project's root, or from the home folder.
func (w workspace) shortPath(path string) string {
	return w.Dirs.Tilde(strings.TrimPrefix(path, w.Project.Root+"/"))
}

const deleted = "Deleted"

func (a *cli) reportLessons(w workspace, verb string, changed []lessons.Lesson) {
	if a.json {
		printJSON(append([]lessons.Lesson{}, changed...))
		return
	}
	for _, l := range changed {
		printText(fmt.Sprintf("%s %s: %s", verb, l.ID, l.Title))
		if l.Where() == "changed" && verb != deleted {
			printText(fmt.Sprintf(`The change is private until "mull lesson share %s".`, l.ShortID()))
		}
	}
	if slices.ContainsFunc(changed, func(l lessons.Lesson) bool { return l.Where() == "shared" || l.Shared && verb == deleted }) {
		printText("Commit " + w.shortPath(w.Lessons.SharedDir()) + " for the team to get it.")
	}
}

// changeLessons makes a command that does the same to each lesson, or to none if one is not found.
func (a *cli) changeLessons(name, short, verb string, change func(*lessons.Change, string) (lessons.Lesson, error)) *cobra.Command {
	var dryRun bool
	cmd := &cobra.Command{Use: name + " LESSON...", Short: short, Args: cobra.MinimumNArgs(1)}
	cmd.Flags().BoolVar(&dryRun, "dry-run", false, "say which lessons are meant, and change none")
	cmd.RunE = a.with(func(w workspace, ids []string) error {
		var changed []lessons.Lesson
		_, err := w.Lessons.ForPerson(func(c *lessons.Change) error {
			var found []lessons.Lesson
			for _, id := range ids {
				l, err := c.Get(id)
				if err != nil {
					return err
				}
				if !slices.ContainsFunc(found, func(other lessons.Lesson) bool { return other.ID == l.ID }) {
					found = append(found, l)
				}
			}
			for _, l := range found {
				if dryRun && a.json {
					changed = append(changed, l)
				} else if dryRun {
					printText(fmt.Sprintf("Would %s %s: %s", name, l.ID, l.Title))
				} else if l, err := change(c, l.ID); err != nil {
					return err
				} else {
					changed = append(changed, l)
				}
			}
			return nil
		})
		if len(changed) > 0 {
			a.reportLessons(w, verb, changed)
		}
		return err
	})
	return cmd
}

func (a *cli) resolveCommand() *cobra.Command {
	var as string
	cmd := a.changeLessons("resolve", "Close lessons that no longer hold", "Closed", func(c *lessons.Change, id string) (lessons.Lesson, error) {
		status, err := lessons.ParseStatus(as, lessons.Resolved, lessons.Superseded, lessons.Abandoned)
		if err != nil {
			return lessons.Lesson{}, misuse(err)
		}
		return c.Close(id, status)
	})
	cmd.Flags().StringVar(&as, "as", string(lessons.Resolved), "the new `STATUS`: resolved, superseded or abandoned")
	completeFlag(cmd, "as", "resolved", "superseded", "abandoned")
	return cmd
}

func (a *cli) deleteLessonCommand() *cobra.Command {
	return a.changeLessons("delete", "Remove lessons, keeping a copy in the backups", deleted, (*lessons.Change).Delete)
}

func (a *cli) mergeCommand() *cobra.Command {
	return &cobra.Command{
		Use: "merge LESSON OTHER...", Short: "Give a lesson the evidence of others, which it supersedes", Args: cobra.MinimumNArgs(2),
		RunE: a.with(func(w workspace, ids []string) error {
			var into lessons.Lesson
			undo, err := w.Lessons.ForPerson(func(c *lessons.Change) (err error) {
				into, err = c.Get(ids[0])
				for i := 1; i < len(ids) && err == nil; i++ {
					into, err = c.Merge(into.ID, ids[i])
				}
				return err
			})
			if err != nil {
				return errors.Join(err, undo())
			}
			a.reportLessons(w, "Merged into", []lessons.Lesson{into})
			return nil
		}),
	}
}

func (a *cli) editLessonCommand() *cobra.Command {
	var file string
	cmd := &cobra.Command{Use: "edit LESSON", Short: "Change a lesson in your editor", Args: cobra.ExactArgs(1)}
	cmd.Flags().StringVar(&file, "file", "", "take the whole page from `FILE` instead; - is stdin")
	cmd.RunE = a.with(func(w workspace, args []string) error {
		page, err := w.readLesson(args[0])
		problem, isBroken := errors.AsType[*lessons.Problem](err)
		if err != nil && (!isBroken || file != "" || project.RealPath(problem.Path) != problem.Path && project.Within(w.Project.Root, problem.Path)) {
			return err
		}
		saved, change := page.Lesson, w.Lessons.ForPerson
		if hosts.CalledByAnAgent() {
			change = w.Lessons.Unreviewed
		}
		save := func(edited []byte) error {
			_, err := change(func(c *lessons.Change) (err error) { saved, err = c.Rewrite(page.Lesson, edited); return err })
			return err
		}
		if file != "" {
			data, name, err := readInput(file)
			if err != nil {
				return fmt.Errorf("cannot read %s: %w", name, err)
			} else if err := save(data); err != nil {
				return err
			}
			a.reportLessons(w, "Saved", []lessons.Lesson{saved})
			return nil
		}
		if !isTerminal(os.Stdin) {
			return cmp.Or(err, misuse(hint.Add(errors.New("there is no terminal for an editor"), "give --file")))
		}
		command, err := editor.Find(w.Config.Get(config.Editor), "lesson.md")
		if err != nil {
			return err
		} else if isBroken {
			return command.Run(problem.Path)
		}
		changed, err := command.Revise(editor.OpenDrafts(w.Dirs.State), "lesson", page.Text(), save)
		if err == nil && !changed && !a.json {
			fmt.Println("The lesson is unchanged.")
		} else if err == nil {
			a.reportLessons(w, "Saved", []lessons.Lesson{saved})
		}
		return err
	})
	return cmd
}
