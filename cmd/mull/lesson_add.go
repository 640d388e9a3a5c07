package main

import (
	"cmp"
	"errors"
	"fmt"
	"slices"
	"strings"

	"github.com/spf13/cobra"

	"mull/internal/host/hosts"
	"mull/internal/lessons"
	"mull/internal/lessons/ingest"
	"mull/internal/text/hint"
)

type lessonFlags struct {
	file, seed, section         string
	tags, paths, sources        []string
	related, reuse, cost        []string
	share, separate, givenReuse bool
}

func (a *cli) addLessonCommand() *cobra.Command {
	var f lessonFlags
	cmd := &cobra.Command{
		Use: "add RULE [WHY]", Short: "Write a lesson", Args: cobra.MaximumNArgs(2),
		Long: `Write a private lesson. Yours is active at once. An agent's, or any with --reuse, must pass the gate:
two reuse checks make it temporary, and active if its task was also costly. A near-duplicate
adds its evidence to the lesson that exists.`,
		Example: `  mull lesson add "Keep money in whole cents" "Floats drift." --path src/cart.ts
  mull lesson add --file lesson.md --source "commit HEAD" --share`,
	}
	flags := cmd.Flags()
	flags.StringVar(&f.file, "file", "", "read the lesson from `FILE`, as Markdown or JSON; - is stdin")
	flags.StringVar(&f.seed, "seed", "", "make it of the seed with this `ID`")
	flags.StringVar(&f.section, "section", "", "file it in `SECTION`: decisions, gotchas (the default), open-work, pitfalls, or your own")
	flags.StringSliceVar(&f.tags, "tag", nil, "its `TAGS`")
	flags.StringArrayVar(&f.paths, "path", nil, "a `PATH` that it concerns; may be repeated")
	flags.StringArrayVar(&f.sources, "source", nil, "a `SOURCE`: commit, session, checkpoint, file or seed, and its id; may be repeated")
	flags.StringSliceVar(&f.related, "related", nil, "related `LESSONS`")
	flags.StringSliceVar(&f.reuse, "reuse", nil, "the `CHECKS` that hold: "+strings.Join(ingest.ReuseChecks, ", "))
	flags.StringSliceVar(&f.cost, "cost", nil, "the `WAYS` it was costly, if no session can be read: "+strings.Join(ingest.CostChecks, ", "))
	flags.BoolVar(&f.share, "share", false, "put it in .mull/lessons, for the team")
	flags.BoolVar(&f.separate, "separate", false, "keep it apart from a near-duplicate")
	cmd.RunE = a.with(func(w workspace, args []string) error {
		if ways := slices.DeleteFunc([]string{argument(args, 0), f.file, f.seed}, func(s string) bool { return strings.TrimSpace(s) == "" }); len(ways) != 1 {
			return misuse(hint.Add(errors.New("give one of a rule, --file and --seed"), `usage: mull lesson add "RULE" "WHY"`))
		}
		f.givenReuse = flags.Changed("reuse") || flags.Changed("cost")
		ctx, stop := untilSignalled()
		defer stop()
		submission, err := f.submission(w, args)
		if err != nil {
			return err
		}
		if submission.Claims != nil {
			if _, err := w.freshScope(ctx, w.Scope()); err != nil {
				warn(err)
			}
		}
		capture, err := w.Ingest().Submit(ctx, submission)
		if err == nil {
			w.takeFromInbox(f.file)
			a.reportCapture(w, capture, submission.Claims != nil)
		}
		return err
	})
	return cmd
}

func (f lessonFlags) page(w workspace, args []string) (page lessons.Page, err error) {
	switch {
	case f.seed != "":
		seed, err := w.Seeds.Get(f.seed)
		return ingest.FromSeed(seed, ""), err
	case f.file != "":
		data, name, err := readInput(f.file)
		if err == nil {
			page, err = lessons.ParseNew(data)
		}
		if err != nil {
			return page, fmt.Errorf("cannot read %s: %w", name, err)
		}
	default:
		page.SetText(args[0], argument(args, 1))
	}
	return page, nil
}

func (f lessonFlags) submission(w workspace, args []string) (s ingest.Submission, err error) {
	page, err := f.page(w, args)
	if err != nil {
		return s, err
	}
	page.Section, page.Tags, page.Paths = cmp.Or(f.section, page.Section), append(page.Tags, f.tags...), append(page.Paths, f.paths...)
	for _, written := range f.sources {
		page.Sources = append(page.Sources, lessons.ParseSource(written))
	}
	for _, id := range f.related {
		related, err := w.Lessons.Scan().Get(id)
		if err != nil {
			return s, err
		}
		page.Related = append(page.Related, related.ID)
	}
	s = ingest.Submission{Page: page, Share: f.share, Separate: f.separate, Session: hosts.CurrentSession()}
	if f.givenReuse || page.States("reuse") || hosts.CalledByAnAgent() {
		claims, err := ingest.Claims{Reuse: append(page.Stated("reuse"), f.reuse...), Cost: append(page.Stated("cost"), f.cost...)}.Normalised()
		if s.Claims = &claims; err != nil {
			return s, misuse(err)
		}
	}
	s.Share = f.share && mayShare()
	return s, nil
}

func (a *cli) reportCapture(w workspace, c ingest.Capture, gated bool) {
	switch {
	case a.json:
		printJSON(c)
		return
	case c.Promoted:
		a.reportLessons(w, "Added its evidence to, and so made active,", []lessons.Lesson{*c.Lesson})
	case c.Merged:
		a.reportLessons(w, "Added its evidence to the near-duplicate", []lessons.Lesson{*c.Lesson})
	case c.Lesson != nil:
		a.reportLessons(w, "Added", []lessons.Lesson{*c.Lesson})
	}
	if c.Lesson != nil && c.Reason != "" {
		printText("It is " + c.Reason + ".")
	}
	if gated {
		printText(c.Report())
	}
}

// mayShare refuses --share from an agent's shell, where nobody need have seen the lesson.
func mayShare() bool {
	if hosts.CalledByAnAgent() {
		warn(errors.New(`an agent's lesson stays private until "mull lesson share" is run`))
	}
	return !hosts.CalledByAnAgent()
}
