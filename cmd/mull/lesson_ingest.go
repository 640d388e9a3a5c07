package main

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"slices"

	"github.com/spf13/cobra"

	"mull/internal/app"
	"mull/internal/host"
	"mull/internal/host/budget"
	"mull/internal/lessons"
	"mull/internal/lessons/ingest"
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
	cmd.Flags().Float64Var(&f.maxCost, "max-cost", 0,
		"stop at this many `DOLLARS` (default: the setting "+costSetting+")")
}

func (f *modelFlags) check(cmd *cobra.Command) error {
	if f.model != "" {
		setting, _ := config.Lookup(config.Model)
		if _, err := setting.Parse(f.model); err != nil {
			return misuse(err)
		}
	}
	isPositive := f.maxCost > 0 // NaN is not.
	if cmd.Flags().Changed("max-cost") && !isPositive {
		return misuse(errors.New("--max-cost takes a number above 0"))
	}
	return nil
}

func (c *cli) ingestCommand() *cobra.Command {
	var noModel, share, onlyRepeats bool
	var model modelFlags
	cmd := &cobra.Command{
		Use:   "ingest",
		Short: "Draw lessons from what is new in history",
		Args:  cobra.NoArgs,
		Long: `Draw private lessons from what is new in history. Reverts, recurring errors and unfinished work
need no model. Then, unless --no-model is given, a model reads your messages for rules and routines that
you repeat, and another reads the rest, newest first. Each has a cost cap; --max-cost is one for both.`,
	}
	cmd.Flags().BoolVar(&noModel, "no-model", false, "call no model")
	cmd.Flags().BoolVar(&onlyRepeats, "repeats", false,
		"only look for repeats, with the settings "+config.RepeatsModel+" and "+config.RepeatsCost)
	cmd.Flags().BoolVar(&share, "share", false, "put the active lessons that ingesting has written in .mull/lessons")
	model.register(cmd, config.IngestModel, config.IngestCost)
	cmd.RunE = c.withContext(func(ctx context.Context, w workspace, _ []string) error {
		if err := model.check(cmd); err != nil {
			return err
		}
		if noModel && onlyRepeats {
			err := errors.New("--repeats asks a model, and so does not go with --no-model")
			return misuse(hint.Add(err, `"mull history repeats" needs none`))
		}
		request := app.IngestRequest{All: c.all, Share: share, OneCap: model.maxCost > 0}
		_, noHost := w.Host.Find()
		switch {
		case noModel:
		case noHost != nil && onlyRepeats:
			return noHost
		case noHost != nil:
			warn(errors.New(noHost.Error() + ", so no model is asked"))
		default:
			request.RepeatsAsker, request.Asker = model.askers(w)
		}
		if onlyRepeats {
			request.Asker = nil
		}
		var line progressLine
		if request.RepeatsAsker != nil {
			line.say("Asking " + host.ModelInWords(request.RepeatsAsker.Model) + " what you keep repeating")
		}
		request.Step = func(done, total int) {
			reader := host.ModelInWords(request.Asker.Model)
			spent := text.Spent(request.Asker.SpentUSD, request.Asker.SpentTokens)
			line.say(fmt.Sprintf("Asking %s: %d of %d sessions and commits read, %s", reader, done, total, spent))
		}
		report, err := w.IngestLessons(ctx, request)
		line.clear()
		if c.json {
			printJSON(report)
			return err
		}
		if report.Repeats.Read > 0 || onlyRepeats && err == nil {
			printReading(report.Repeats)
		}
		if !onlyRepeats {
			report.CostUSD -= report.Repeats.CostUSD
			report.Tokens -= report.Repeats.Tokens
			w.printIngest(report.Report, request.Asker != nil, err == nil)
		}
		return err
	})
	return cmd
}

func (f *modelFlags) askers(w workspace) (forRepeats, forLessons *budget.Asker) {
	if f.model != "" {
		pin := w.ModelPin()
		w.Config = w.Config.With(pin.SettingFor(config.IngestModel), f.model)
		w.Config = w.Config.With(pin.SettingFor(config.RepeatsModel), f.model)
	}
	forRepeats, forLessons = w.RepeatsAsker(), w.IngestAsker()
	forRepeats.BudgetUSD = cmp.Or(f.maxCost, forRepeats.BudgetUSD)
	forLessons.BudgetUSD = cmp.Or(f.maxCost, forLessons.BudgetUSD)
	return forRepeats, forLessons
}

func (w workspace) printIngest(r *ingest.Report, withModel, finished bool) {
	var rows [][]string
	addRows := func(change string, changed []lessons.Lesson) {
		for _, l := range changed {
			rows = append(rows, []string{change, l.ShortID(), l.Section, l.Standing(), l.Title})
		}
	}
	addRows("new", r.Created)
	addRows("updated", r.Updated)
	addRows("resolved", r.Resolved)
	addRows("shared", r.Shared)
	if len(rows) > 0 {
		printTable(rows)
		hintAtReview(slices.Concat(r.Created, r.Updated))
	} else if finished {
		fmt.Println("No new lessons.")
	}
	for _, why := range r.Refused {
		printWrapped("Refused ", why)
	}
	if withModel && (r.Read > 0 || r.CostUSD > 0 || finished) {
		fmt.Printf("The model read %d sessions and commits, for %s.\n", r.Read, text.Spent(r.CostUSD, r.Tokens))
	}
	if r.Unread > 0 && finished {
		fmt.Printf("The cost cap left %d older ones for the next run.\n", r.Unread)
	}
	if len(r.Shared) > 0 {
		printText("Review and commit " + w.shortPath(w.Lessons.SharedDir()) + " for the team to get them.")
	}
}
