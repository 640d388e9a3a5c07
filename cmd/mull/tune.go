package main

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"os"

	"github.com/spf13/cobra"

	"mull/internal/app"
	"mull/internal/host"
	"mull/internal/instructions/tune"
	"mull/internal/text"
	"mull/internal/text/hint"
)

type tuneFlags struct {
	targetFlags
	edits            string
	dryRun, noCommit bool
}

func (c *cli) tuneCommand() *cobra.Command {
	var f tuneFlags
	cmd := &cobra.Command{
		Use:   "tune [FILE]",
		Short: "Improve an instruction file from what you keep saying",
		Args:  cobra.MaximumNArgs(1),
		Long: `Have a model compare recent evidence with a Markdown file and propose small edits. You take, edit
or leave each. With no FILE it is the saved target, else the project's instruction file.`,
		Example: `  mull tune
  mull tune MEMORY.md --goal memory --days 7
  mull tune --json > edits.json; mull tune --edits edits.json --yes`,
	}
	f.register(cmd)
	cmd.Flags().StringVar(&f.edits, "edits", "", "apply the proposal saved in `FILE`, with no model; - is stdin")
	cmd.Flags().BoolVar(&f.dryRun, "dry-run", false, "show the edits and write nothing")
	cmd.Flags().BoolVar(&f.noCommit, "no-commit", false, "do not commit the file")
	cmd.RunE = c.with(func(w workspace, args []string) error { return c.tune(cmd, w, &f, argument(args, 0)) })
	cmd.AddCommand(c.undoTuneCommand(), c.tuneHistoryCommand(), c.tuneConfigCommand())
	return cmd
}

func (c *cli) tune(cmd *cobra.Command, w workspace, f *tuneFlags, file string) error {
	onlyShows := f.dryRun || c.json && !c.yes
	canReview := c.canAsk() && isTerminal(os.Stdout)
	if !onlyShows && !c.yes && !canReview {
		err := errors.New("nothing was changed, since there is no terminal to review the edits on")
		return hint.Add(err, "add --yes, --dry-run or --json")
	}
	propose := c.proposeWithModel
	if f.edits != "" {
		propose = proposeFromFile
	}
	target, proposal, err := propose(cmd, w, f, file)
	if errors.Is(err, host.ErrOverBudget) && !f.dryRun {
		return w.KeepUnapplied(proposal, proposal.Edits, err)
	}
	if err != nil {
		return err
	}

	taken := proposal.Edits
	if !c.json {
		taken = review(w, proposal, target, onlyShows || c.yes)
	}
	var applied tune.Applied
	if len(taken) > 0 && !onlyShows {
		applied, err = proposal.Apply(context.Background(), w.Tune(), taken, !f.noCommit)
		if err != nil {
			return w.KeepUnapplied(proposal, taken, err)
		}
	}
	c.reportTuning(w, proposal, applied)
	if f.edits != "" || f.dryRun {
		return nil
	}
	return c.offerToSave(w, target)
}

func (c *cli) offerToSave(w workspace, target tune.Target) error {
	if target.Saved || !c.canAsk() {
		return nil
	}
	name := text.Line(w.shortPath(target.Path))
	if !askDefaultNo("Save " + name + ` as this project's target, for a bare "mull tune"?`) {
		return nil
	}
	return w.Tune().Save(target)
}

// proposeFromFile makes a proposal of the edits that --edits names.
func proposeFromFile(cmd *cobra.Command, w workspace, f *tuneFlags, file string) (tune.Target, *tune.Proposal, error) {
	var edits []tune.Edit
	var madeFor string
	data, name, err := readInput(f.edits)
	if err == nil {
		edits, madeFor, err = tune.ParseEdits(data)
	}
	if err != nil {
		return tune.Target{}, nil, fmt.Errorf("cannot read %s: %w", name, err)
	}
	targets, err := f.targets(w)
	if err != nil {
		return tune.Target{}, nil, err
	}
	file, allowed := w.FileForEdits(targets, file, madeFor)
	if !allowed {
		err := fmt.Errorf("%s is for %s, which is outside this project", name, madeFor)
		return tune.Target{}, nil, hint.Add(err, "name the file to change: mull tune --edits %s FILE", f.edits)
	}
	target, err := f.target(cmd, w, targets, file)
	if err != nil {
		return target, nil, err
	}
	proposal, err := tune.FromEdits(target, edits)
	return target, proposal, err
}

func (c *cli) proposeWithModel(
	cmd *cobra.Command, w workspace, f *tuneFlags, file string,
) (tune.Target, *tune.Proposal, error) {
	targets, err := f.targets(w)
	if err != nil {
		return tune.Target{}, nil, err
	}
	target, err := f.target(cmd, w, targets, file)
	if err != nil {
		return target, nil, err
	}
	ctx, stop := untilSignalled()
	defer stop()

	var line progressLine
	complete := w.CompleteTarget(target)
	reader := host.ModelInWords(complete.Model)
	proposal, err := w.ProposeTuning(ctx, app.TuneRequest{
		Target:     complete,
		All:        c.all,
		TakesAll:   c.yes,
		AtTerminal: isTerminal(os.Stdin),
		Step: func(batch, batches int) {
			line.say(fmt.Sprintf("Asking %s about %s (%d of %d)", reader, w.shortPath(target.Path), batch, batches))
		},
	})
	line.clear()
	if proposal == nil {
		return target, nil, err
	}
	warn(proposal.Problems...)
	if err != nil && proposal.Batches > 0 {
		next := cmp.Or(hint.Of(err), "the attempt cost "+text.Spent(proposal.CostUSD, proposal.Tokens))
		err = hint.Add(fmt.Errorf("nothing was changed: %w", err), "%s", next)
	}
	return target, proposal, err
}

func (c *cli) reportTuning(w workspace, p *tune.Proposal, applied tune.Applied) {
	switch {
	case c.json:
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
		printWrapped("", fmt.Sprintf("Made %s in %s. %s\"mull tune undo\" takes that back.",
			text.Count(len(applied.Edits), "edit"), w.shortPath(p.Target), applied.Committed()))
	}
}
