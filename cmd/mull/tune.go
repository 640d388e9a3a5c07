package main

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"os"
	"strings"

	"github.com/charmbracelet/x/ansi"
	"github.com/spf13/cobra"

	"mull/internal/host"
	"mull/internal/host/budget"
	"mull/internal/instructions/tune"
	"mull/internal/project/config"
	"mull/internal/text"
	"mull/internal/text/hint"
)

// targetFlags choose a target, and override its fields.
type targetFlags struct {
	modelFlags
	config, goal string
	days         uint
}

func (f *targetFlags) register(cmd *cobra.Command) {
	f.modelFlags.register(cmd, config.TuneModel, config.TuneCost)
	cmd.Flags().StringVar(&f.config, "config", "", "take the targets from this pi-reflect `reflect.json`")
	cmd.Flags().StringVar(&f.goal, "goal", "", "what the file is for: `"+strings.Join(tune.Goals, "|")+"`")
	cmd.Flags().UintVar(&f.days, "days", 0, "look back `N` days (default: the target's, or 30)")
	completeFlag(cmd, "goal", tune.Goals...)
}

func (f *targetFlags) targets(w workspace) ([]tune.Target, error) {
	if f.config != "" {
		return tune.ReadTargets(f.config, w.Dirs.Home)
	}
	return w.Tune().SavedTargets()
}

func (f *targetFlags) target(cmd *cobra.Command, w workspace, file string) (t tune.Target, err error) {
	targets, err := f.targets(w)
	switch {
	case err != nil:
		return t, err
	case f.config != "" && file == "" && len(targets) > 1:
		return t, misuse(hint.Add(fmt.Errorf("%s has %d targets", f.config, len(targets)), "name one, such as: mull tune --config %s %s", f.config, targets[0].Path))
	case f.config != "" && file == "":
		t = targets[0]
	default:
		if t, err = w.Tune().Choose(targets, file); err != nil {
			return t, err
		}
	}
	asker := budget.Asker{Call: budget.Call{Model: t.Model}, BudgetUSD: t.MaxCostUSD}
	if err := f.apply(cmd, &asker); err != nil {
		return t, err
	}
	if t.Model, t.MaxCostUSD, t.LookbackDays = asker.Model, asker.BudgetUSD, cmp.Or(float64(f.days), t.LookbackDays); f.goal != "" {
		t.Goal, t.Prompt = f.goal, ""
	}
	return t, misuse(t.Check())
}

type tuneFlags struct {
	targetFlags
	edits            string
	dryRun, noCommit bool
}

func (a *cli) tuneCommand() *cobra.Command {
	var f tuneFlags
	cmd := &cobra.Command{
		Use: "tune [FILE]", Short: "Improve an instruction file from your corrections", Args: cobra.MaximumNArgs(1),
		Long: `Have a model compare recent evidence with a Markdown file and propose small edits. You take or
leave each. With no FILE it is the saved target, else the project's instruction file.`,
		Example: "  mull tune\n  mull tune MEMORY.md --goal memory --days 7\n  mull tune --json > edits.json; mull tune --edits edits.json --yes",
	}
	f.register(cmd)
	cmd.Flags().StringVar(&f.edits, "edits", "", "apply the proposal saved in `FILE`, with no model; - is stdin")
	cmd.Flags().BoolVar(&f.dryRun, "dry-run", false, "show the edits and write nothing")
	cmd.Flags().BoolVar(&f.noCommit, "no-commit", false, "do not commit the file")
	cmd.RunE = a.with(func(w workspace, args []string) error {
		onlyShows := f.dryRun || a.json && !a.yes
		if !onlyShows && !a.yes && (!a.canAsk() || !isTerminal(os.Stdout)) {
			return hint.Add(errors.New("nothing was changed, since there is no terminal to review the edits on"), "add --yes, --dry-run or --json")
		}
		target, proposal, err := a.propose(cmd, w, &f, argument(args, 0))
		if errors.Is(err, host.ErrOverBudget) && !f.dryRun {
			return keepProposal(w, proposal, proposal.Edits, err)
		} else if err != nil {
			return err
		}
		taken := proposal.Edits
		if !a.json {
			taken = a.review(w, proposal, target, onlyShows || a.yes)
		}
		var applied tune.Applied
		if len(taken) > 0 && !onlyShows {
			if applied, err = proposal.Apply(context.Background(), w.Tune(), taken, !f.noCommit); err != nil {
				return keepProposal(w, proposal, taken, err)
			}
		}
		a.reportTuning(w, proposal, applied)
		if !target.Saved && f.edits == "" && !f.dryRun && a.canAsk() && askDefaultNo("Save "+text.Line(w.shortPath(target.Path))+" as this project's target, for a bare \"mull tune\"?") {
			return w.Tune().Save(target)
		}
		return nil
	})
	cmd.AddCommand(a.undoTuneCommand(), a.tuneHistoryCommand(), a.tuneConfigCommand())
	return cmd
}

// keepProposal saves what has been paid for and could not be applied.
func keepProposal(w workspace, p *tune.Proposal, edits []tune.Edit, cause error) error {
	if p.Batches == 0 || len(edits) == 0 {
		return cause
	}
	command, err := p.Keep(w.Tune(), edits)
	if err != nil {
		return cause
	}
	return hint.Add(cause, "the edits are kept for: %s", command)
}

func (a *cli) propose(cmd *cobra.Command, w workspace, f *tuneFlags, file string) (t tune.Target, p *tune.Proposal, err error) {
	var edits []tune.Edit
	if f.edits != "" {
		data, name, err := readInput(f.edits)
		var madeFor string
		if err == nil {
			edits, madeFor, err = tune.ParseEdits(data)
		}
		if err != nil {
			return t, nil, fmt.Errorf("cannot read %s: %w", name, err)
		}
		if targets, err := f.targets(w); err == nil && file == "" && madeFor != "" && !w.Tune().Expected(targets, madeFor) {
			return t, nil, hint.Add(fmt.Errorf("%s is for %s, which is outside this project", name, madeFor), "name the file to change: mull tune --edits %s FILE", f.edits)
		}
		file = cmp.Or(file, madeFor)
	}
	if t, err = f.target(cmd, w, file); err != nil {
		return t, nil, err
	} else if f.edits != "" {
		p, err = tune.FromEdits(t, edits)
		return t, p, err
	}
	ctx, stop := untilSignalled()
	defer stop()
	scope, err := w.freshScope(ctx, w.historyScope())
	if err != nil {
		return t, nil, err
	}
	line, full := newProgress(""), t.WithDefaults(w.Config)
	p, err = w.In(scope.Project).Tune().Propose(ctx, tune.Request{Target: full, Scope: scope, Unattended: a.yes && !isTerminal(os.Stdin), Step: func(batch, batches int) {
		line.say(fmt.Sprintf("Asking %s about %s (%d of %d)", full.Model, w.shortPath(t.Path), batch, batches))
	}})
	if line.clear(); p != nil {
		warn(p.Problems...)
	}
	if err != nil && p != nil && p.Batches > 0 {
		err = hint.Add(fmt.Errorf("nothing was changed: %w", err), "%s", cmp.Or(hint.Of(err), "the attempt cost "+text.Dollars(p.CostUSD)))
	}
	return t, p, err
}

// review shows each edit, and returns those that the user takes.
func (a *cli) review(w workspace, p *tune.Proposal, t tune.Target, takeAll bool) (taken []tune.Edit) {
	if p.Model != "" && p.Batches == 0 {
		printWrapped("", "There is no evidence from "+t.WithDefaults(w.Config).Lookback()+", so no model was asked. --days looks further back.")
	} else if p.Model != "" {
		printWrapped("", p.Overview())
	}
	for _, skipped := range p.Skipped {
		printWrapped("Skipped ", skipped.Edit.Describe()+": "+skipped.Reason)
	}
	for i, edit := range p.Edits {
		fmt.Println("\n" + styled(ansi.Style{}.Bold(), fmt.Sprintf("Edit %d of %d: %s", i+1, len(p.Edits), edit.Heading())))
		if edit.Reason != "" {
			printWrapped("", edit.Reason)
		}
		printDiff(p.Document.Diff(edit))
		for _, q := range edit.Evidence {
			printWrapped("  > ", strings.TrimSuffix(q.Quote+" ("+q.Where()+")", " ()"))
		}
		if takeAll || askDefaultNo("Take it?") {
			taken = append(taken, edit)
		}
	}
	return taken
}

func (a *cli) reportTuning(w workspace, p *tune.Proposal, applied tune.Applied) {
	switch {
	case a.json:
		printJSON(struct {
			*tune.Proposal
			Applied     bool   `json:"applied"`
			Backup      string `json:"backup,omitempty"`
			Commit      string `json:"commit,omitempty"`
			Uncommitted string `json:"uncommitted,omitempty"`
		}{p, applied.Backup != "", applied.Backup, applied.Commit, applied.Uncommitted})
	case applied.Backup == "":
		printText("\n" + w.shortPath(p.Target) + " is unchanged.")
	default:
		fmt.Println()
		printWrapped("", fmt.Sprintf("Made %s in %s. %s\"mull tune undo\" takes that back.", text.Count(len(applied.Edits), "edit"), w.shortPath(p.Target), applied.Committed()))
	}
}
