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
	"mull/internal/host/budget"
	"mull/internal/lessons"
	"mull/internal/lessons/ingest"
	"mull/internal/lessons/lint"
	"mull/internal/project/config"
	"mull/internal/text"
	"mull/internal/text/hint"
)

// modelFlags choose the model of one command, and what it may cost.
type modelFlags struct {
	model   string
	maxCost float64
}

func (f *modelFlags) register(cmd *cobra.Command, modelSetting, costSetting string) {
	cmd.Flags().StringVar(&f.model, "model", "", "ask this `MODEL` (default: the setting "+modelSetting+")")
	cmd.Flags().Float64Var(&f.maxCost, "max-cost", 0, "stop at this many `DOLLARS` (default: the setting "+costSetting+")")
}

func (f *modelFlags) apply(cmd *cobra.Command, asker *budget.Asker) error {
	setting, _ := config.Lookup(config.Model)
	if _, err := setting.Parse(f.model); f.model != "" && err != nil {
		return misuse(err)
	} else if cmd.Flags().Changed("max-cost") && !(f.maxCost > 0) {
		return misuse(errors.New("--max-cost takes a number above 0"))
	}
	asker.Model, asker.BudgetUSD = cmp.Or(f.model, asker.Model), cmp.Or(f.maxCost, asker.BudgetUSD)
	return nil
}

// freshProjects updates the index, and returns the projects in scope.
func (w workspace) freshProjects(ctx context.Context) ([]*app.App, error) {
	scope, err := w.freshScope(ctx, w.historyScope())
	if err != nil {
		return nil, err
	}
	return w.In(scope.Project).Each(ctx, scope.All)
}

func (a *cli) ingestCommand() *cobra.Command {
	var noModel, share bool
	var model modelFlags
	cmd := &cobra.Command{
		Use: "ingest", Short: "Draw lessons from what is new in history", Args: cobra.NoArgs,
		Long: `Draw private lessons from what is new in history. Reverts, recurring errors and unfinished work
need no model. Then, unless --no-model is given, a model reads the rest, newest first, up to the cost cap.`,
	}
	cmd.Flags().BoolVar(&noModel, "no-model", false, "call no model")
	cmd.Flags().BoolVar(&share, "share", false, "put the active lessons that ingesting has written in .mull/lessons")
	model.register(cmd, config.IngestModel, config.IngestCost)
	cmd.RunE = a.with(func(w workspace, _ []string) error {
		ctx, stop := untilSignalled()
		defer stop()
		asker, report := w.IngestAsker(), ingest.NewReport()
		if err := model.apply(cmd, asker); err != nil {
			return err
		}
		share = share && mayShare()
		if _, err := w.Host.Find(); err != nil && !noModel {
			noModel = true
			warn(errors.New("claude is not on PATH, so no model is asked"))
		}
		projects, err := w.freshProjects(ctx)
		for i := 0; i < len(projects) && err == nil; i++ {
			warn(projects[i].Lessons.Scan().Problems...)
			if err = projects[i].Ingest().FromHistory(ctx, report); err == nil && !noModel {
				err = ingestWithModel(ctx, projects[i], asker, report)
			}
			if err == nil && share {
				err = ingest.Share(projects[i].Lessons, report)
			}
		}
		a.reportIngest(w, report, !noModel, err)
		return err
	})
	return cmd
}

func ingestWithModel(ctx context.Context, s *app.App, asker *budget.Asker, report *ingest.Report) error {
	line := newProgress("")
	defer line.clear()
	asker.Project = s.Project.Identity
	err := s.Ingest().WithModel(ctx, asker, report, func(done, total int) {
		line.say(fmt.Sprintf("Asking %s: %d of %d sessions and commits read, %s", asker.Model, done, total, text.Dollars(asker.SpentUSD)))
	})
	if err != nil && hint.Of(err) == "" {
		return hint.Add(err, "nothing is lost: the next ingest goes on from here")
	}
	return err
}

func (a *cli) reportIngest(w workspace, r *ingest.Report, withModel bool, err error) {
	if a.json {
		printJSON(r)
		return
	}
	var rows [][]string
	for i, changed := range [][]lessons.Lesson{r.Created, r.Updated, r.Resolved, r.Shared} {
		for _, l := range changed {
			rows = append(rows, []string{[]string{"new", "updated", "resolved", "shared"}[i], l.ShortID(), l.Section, string(l.Status), l.Title})
		}
	}
	if len(rows) > 0 {
		printTable(rows)
	} else if err == nil {
		fmt.Println("No new lessons.")
	}
	for _, why := range r.Refused {
		printWrapped("Refused ", why)
	}
	if withModel && (r.Read > 0 || r.CostUSD > 0 || err == nil) {
		fmt.Printf("The model read %d sessions and commits, for %s.\n", r.Read, text.Dollars(r.CostUSD))
	}
	if r.Unread > 0 && err == nil {
		fmt.Printf("The cost cap left %d older ones for the next run.\n", r.Unread)
	}
	if len(r.Shared) > 0 {
		printText("Review and commit " + w.shortPath(w.Lessons.SharedDir()) + " for the team to get them.")
	}
}

func (a *cli) lintCommand() *cobra.Command {
	var fix bool
	cmd := &cobra.Command{Use: "lint", Short: "Find broken, stale and repeated lessons; exit 1 if there are any", Args: cobra.NoArgs}
	cmd.Flags().BoolVar(&fix, "fix", false, "mend what is certain: moved files and pages, and exact copies")
	cmd.RunE = a.with(func(w workspace, _ []string) error {
		ctx, stop := untilSignalled()
		defer stop()
		result := struct {
			Issues []lint.Issue `json:"issues"`
			Total  int          `json:"total"`
			Fixed  []lint.Issue `json:"fixed"`
		}{[]lint.Issue{}, 0, []lint.Issue{}}
		projects, err := w.freshProjects(ctx)
		for _, s := range projects {
			if fix {
				fixed, fixErr := lint.Fix(s.Lessons, lint.Lint(ctx, s.History, s.Lessons, s.Lessons.Scan(), time.Now()))
				result.Fixed, err = append(result.Fixed, fixed...), cmp.Or(err, fixErr)
			}
			result.Issues = append(result.Issues, lint.Lint(ctx, s.History, s.Lessons, s.Lessons.Scan(), time.Now())...)
		}
		if result.Total = len(result.Issues); a.json {
			printJSON(result)
		} else if err == nil || result.Total+len(result.Fixed) > 0 {
			w.printIssues(result.Fixed, result.Issues)
		}
		if err != nil || result.Total == 0 {
			return err
		} else if slices.ContainsFunc(result.Issues, func(issue lint.Issue) bool { return issue.Fixable }) {
			return hint.Add(errors.New(text.Count(result.Total, "finding")), "--fix mends those marked fixable")
		}
		return errors.New(text.Count(result.Total, "finding"))
	})
	return cmd
}

func (w workspace) printIssues(fixed, issues []lint.Issue) {
	last := ""
	for i, issue := range slices.Concat(fixed, issues) {
		where := cmp.Or(issue.Lesson, w.shortPath(issue.Path), issue.Section)
		if issue.Line > 0 {
			where += fmt.Sprint(":", issue.Line)
		}
		if i < len(fixed) {
			issue.Detail += " (fixed)"
		} else if issue.Fixable {
			issue.Detail += " (fixable)"
		}
		if where != last {
			printText(text.Line(where))
		}
		last = where
		printWrapped("  "+issue.Type+": ", issue.Detail)
	}
	if len(issues) == 0 {
		fmt.Println("The lessons are in order.")
	}
}

func (a *cli) improveCommand() *cobra.Command {
	cmd := &cobra.Command{Use: "improve", Short: "Show what recurs that no lesson covers, and a better format.yaml", Args: cobra.NoArgs}
	limit := addLimit(cmd)
	cmd.RunE = a.with(func(w workspace, _ []string) error {
		ctx, stop := untilSignalled()
		defer stop()
		w.scope.All = false
		projects, err := w.freshProjects(ctx)
		if err != nil {
			return err
		}
		listing := projects[0].Lessons.Scan()
		warn(listing.Problems...)
		advice, err := lint.Improve(ctx, projects[0].History, projects[0].Lessons, listing, time.Now())
		if err != nil {
			return err
		} else if a.json {
			printJSON(advice)
			return nil
		}
		a.short = true
		printList(a, limit, advice.Uncovered, "Nothing recurs that no lesson covers.", func(gaps []lint.Gap) {
			fmt.Print("These recur, and no lesson covers them:\n\n")
			rows := [][]string{{"SESSIONS", "KIND", "LAST", "TEXT"}}
			for _, gap := range gaps {
				rows = append(rows, []string{fmt.Sprint(gap.Sessions), string(gap.Kind), gap.Sources[0].Short(), text.Clip(gap.Text, 300)})
			}
			printTable(rows)
		})
		if advice.Diff == "" {
			fmt.Println("\nThe format needs no change.")
			return nil
		}
		printText("\n" + strings.Join(advice.Reasons, "\n") + "\n")
		if printDiff(advice.Diff); !listing.HasFormat {
			fmt.Println("\n\"mull init\" makes that file.")
		}
		return nil
	})
	return cmd
}
