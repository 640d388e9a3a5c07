package main

import (
	"cmp"
	"context"
	"errors"
	"strings"

	"github.com/spf13/cobra"
	"github.com/spf13/pflag"

	"mull/internal/app"
	"mull/internal/lessons"
	"mull/internal/lessons/ingest"
	"mull/internal/text/hint"
)

// lessonFlags are those of "mull lesson add".
type lessonFlags struct {
	file, seed, section, said   string
	tags, paths, sources        []string
	related, reuse, cost        []string
	share, separate, everywhere bool
	// hasClaims is set if --reuse or --cost was given, even with nothing.
	hasClaims bool
}

func (f *lessonFlags) register(flags *pflag.FlagSet) {
	flags.StringVar(&f.file, "file", "", "read the lesson from `FILE`, as Markdown or JSON; - is stdin")
	flags.StringVar(&f.seed, "seed", "", "make it of the seed with this `ID`")
	flags.StringVar(&f.said, "said", "", "keep this `QUOTE`, a whole sentence that the user typed, as a convention")
	flags.BoolVar(&f.everywhere, "everywhere", false, "make it hold in all of your projects")
	flags.StringVar(&f.section, "section", "",
		"file it in `SECTION`: conventions, decisions, gotchas (the default), open-work, pitfalls, or your own")
	flags.StringSliceVar(&f.tags, "tag", nil, "its `TAGS`")
	flags.StringArrayVar(&f.paths, "path", nil, "a `PATH` that it concerns; may be repeated")
	flags.StringArrayVar(&f.sources, "source", nil,
		"a `SOURCE`: commit, session, checkpoint, file or seed, and its id; may be repeated")
	flags.StringSliceVar(&f.related, "related", nil, "related `LESSONS`")
	flags.StringSliceVar(&f.reuse, "reuse", nil,
		"the `CHECKS` that hold: "+strings.Join(ingest.ReuseChecks, ", "))
	flags.StringSliceVar(&f.cost, "cost", nil,
		"the `WAYS` it was costly, if no session can be read: "+strings.Join(ingest.CostChecks, ", "))
	flags.BoolVar(&f.share, "share", false, "put it in .mull/lessons, for the team")
	flags.BoolVar(&f.separate, "separate", false, "keep it apart from a near-duplicate")
}

func (c *cli) addLessonCommand() *cobra.Command {
	var f lessonFlags
	cmd := &cobra.Command{
		Use:   "add RULE [WHY]",
		Short: "Write a lesson",
		Args:  cobra.MaximumNArgs(2),
		Long: `Write a private lesson. Yours is active at once. An agent's, or any with --reuse, must pass the gate:
two reuse checks make it temporary, and active if its task was also costly. A near-duplicate
adds its evidence to the lesson that exists.

With --said, the user's own sentence is briefed from now on, with no gate, if history has it.
An agent's wording of it, and any other convention that an agent writes, waits for the user's review.`,
		Example: `  mull lesson add "Keep money in whole cents" "Floats drift." --path src/cart.ts
  mull lesson add --said "From now on, work in a feature branch."
  mull lesson add "Reply in Chinese" --everywhere
  mull lesson add --file lesson.md --source "commit HEAD" --share`,
	}
	f.register(cmd.Flags())
	cmd.RunE = c.withContext(func(ctx context.Context, w workspace, args []string) error {
		if err := f.check(cmd, args); err != nil {
			return misuse(err)
		}
		f.hasClaims = cmd.Flags().Changed("reuse") || cmd.Flags().Changed("cost")
		lesson, err := f.newLesson(w, args)
		if err != nil {
			return err
		}
		capture, err := f.add(ctx, w, lesson)
		if err != nil {
			return err
		}
		w.TakeFromInbox(f.file)
		c.reportCapture(w, capture, w.Gated(lesson))
		return nil
	})
	return cmd
}

func (f *lessonFlags) check(cmd *cobra.Command, args []string) error {
	given := countGiven(argument(args, 0), f.file, f.seed)
	switch {
	case cmd.Flags().Changed("said") && countGiven(f.said) == 0:
		return errors.New("--said needs the user's words")
	case given > 1 || given == 0 && f.said == "":
		return hint.Add(errors.New("give one of a rule, --file and --seed"), `usage: mull lesson add "RULE" "WHY"`)
	case f.everywhere && f.share:
		return errors.New("a lesson for all of your projects cannot be shared through one of them")
	}
	return nil
}

func (f *lessonFlags) add(ctx context.Context, w workspace, lesson app.NewLesson) (ingest.Capture, error) {
	if f.said != "" {
		return w.AddSaid(ctx, f.said, lesson)
	}
	if w.Gated(lesson) {
		_, err := w.Refresh(ctx, false)
		warn(err)
	}
	return w.AddLesson(ctx, lesson)
}

// countGiven counts the values that are not blank.
func countGiven(values ...string) int {
	count := 0
	for _, value := range values {
		if strings.TrimSpace(value) != "" {
			count++
		}
	}
	return count
}

func (f *lessonFlags) page(w workspace, args []string) (page lessons.Page, err error) {
	switch {
	case f.seed != "":
		seed, err := w.Seeds.Get(f.seed)
		if err != nil {
			return page, err
		}
		draft, err := w.DraftLesson(&seed.Entry, "")
		return draft.Page(), err
	case f.file != "":
		return parseInput(f.file, lessons.ParseNew)
	case countGiven(argument(args, 0)) > 0:
		page.SetText(args[0], argument(args, 1))
	}
	return page, nil
}

func (f *lessonFlags) newLesson(w workspace, args []string) (app.NewLesson, error) {
	page, err := f.page(w, args)
	if err != nil {
		return app.NewLesson{}, err
	}
	page.Section = cmp.Or(f.section, page.Section)
	page.Everywhere = f.everywhere
	f.said = cmp.Or(f.said, page.StatedText("said"))
	page.Tags = append(page.Tags, f.tags...)
	page.Paths = append(page.Paths, f.paths...)
	for _, written := range f.sources {
		page.Sources = append(page.Sources, lessons.ParseSource(written))
	}
	for _, id := range f.related {
		related, err := w.Lessons.Scan().Get(id)
		if err != nil {
			return app.NewLesson{}, err
		}
		page.Related = append(page.Related, related.ID)
	}

	lesson := app.NewLesson{Page: page, Share: f.share, Separate: f.separate}
	if !f.hasClaims && !page.States("reuse") && !w.Gated(lesson) {
		return lesson, nil
	}
	written := ingest.Claims{
		Reuse: append(page.Stated("reuse"), f.reuse...),
		Cost:  append(page.Stated("cost"), f.cost...),
	}
	claims, err := written.Normalised()
	lesson.Claims = &claims
	return lesson, misuse(err)
}

func (c *cli) reportCapture(w workspace, capture ingest.Capture, gated bool) {
	switch {
	case c.json:
		printJSON(capture)
		return
	case capture.Promoted:
		c.reportLessons(w, "Added its evidence to, and so made active,", *capture.Lesson)
	case capture.Merged:
		c.reportLessons(w, "Added its evidence to the near-duplicate", *capture.Lesson)
	case capture.Lesson != nil:
		c.reportLessons(w, "Added", *capture.Lesson)
	}
	if capture.Lesson != nil && capture.Reason != "" {
		printText("It is " + capture.Reason + ".")
	}
	if capture.Wording != nil {
		printText("The user's own words are briefed. Yours wait for their review, as " + capture.Wording.ShortID() + ".")
	}
	if gated {
		printText(capture.Report())
	}
}
