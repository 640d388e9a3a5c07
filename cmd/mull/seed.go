package main

import (
	"errors"
	"fmt"
	"strings"
	"time"

	"github.com/spf13/cobra"

	"mull/expand"
	"mull/internal/files/jsondoc"
	"mull/internal/project/config"
	"mull/internal/text"
	"mull/internal/text/hint"
	"mull/seeds"
)

func (a *cli) seedCommand() *cobra.Command {
	cmd := group("seed", "Write, list and change seeds",
		`  mull seed write "Totals drift" "Artifact: a Money type." --anchor cart.ts:41
  mull seed list all
  mull seed archive p46g    any unique part of an id will do`)
	list := &cobra.Command{Use: "list [active|outdated|archived|all]", Short: "List this project's seeds", Args: cobra.MaximumNArgs(1), RunE: a.with(a.list)}
	list.Flags().BoolVar(&a.short, "short", false, "print the table, even into a pipe")
	cmd.AddCommand(
		a.writeCommand(), a.editCommand(),
		list,
		&cobra.Command{
			Use: "list-all [FILTER]", Short: "List every project's seeds, by default all of them", Args: cobra.MaximumNArgs(1),
			RunE: a.with(func(w workspace, args []string) error {
				w.scope.All, w.Config = true, w.Config.With(config.Filter, string(seeds.FilterAll))
				return a.list(w, args)
			}),
		},
		&cobra.Command{Use: "get ID", Short: "Show a seed", Args: cobra.MaximumNArgs(1), RunE: a.with(a.get)},
		a.changeCommand("archive", "Put a seed away", "Archived", (*seeds.Store).Archive),
		a.changeCommand("unarchive", "Bring an archived seed back", "Unarchived", (*seeds.Store).Unarchive),
		a.changeCommand("wake", "Make a sleeping seed fresh again", "Woke", (*seeds.Store).Wake),
		a.changeCommand("delete", "Move a seed to the trash, for 30 days", "Moved to the trash", (*seeds.Store).Delete),
		&cobra.Command{
			Use: "restore [ID]", Short: "Bring a seed back from the trash, or list the trash", Args: cobra.MaximumNArgs(1), RunE: a.with(a.restore),
		},
		a.sweepCommand("archive-all", "Archive the fresh and growing seeds", "archived", seeds.ArchiveActive()),
		a.sweepCommand("archive-outdated", "Archive the sleeping seeds", "archived", seeds.ArchiveAsleep()),
		a.sweepCommand("delete-archived", "Move the archived seeds to the trash", "deleted", seeds.DeleteArchived()),
		a.sweepCommand("cleanup", "Move every outdated seed to the trash, archived or not", "cleaned", seeds.DeleteOutdated()),
		&cobra.Command{
			Use: "conclude ID TEXT [RESULT-PATH]", Short: "Record what a look at a seed found", Args: cobra.MaximumNArgs(3), RunE: a.with(a.conclude),
		},
		&cobra.Command{Use: "write-result ID TEXT...", Short: "Save a plan for a seed", RunE: a.with(a.writeResult)},
		&cobra.Command{Use: "read-result ID", Short: "Print a seed's saved plan", Args: cobra.MaximumNArgs(1), RunE: a.with(a.readResult)},
	)
	cmd.AddCommand(a.settingAliases()...)
	return cmd
}

// argument returns "" for one that was left out, which the verb then refuses in cc-reflection's way.
func argument(args []string, index int) string {
	if index < len(args) {
		return args[index]
	}
	return ""
}

func (a *cli) list(w workspace, args []string) error {
	name := w.Config.Get(config.Filter)
	if len(args) > 0 {
		name = args[0]
	}
	filter, err := seeds.ParseFilter(name)
	if err != nil {
		return misuse(err)
	}
	listing, err := w.Seeds.Scan()
	if err != nil {
		return err
	}
	warn(listing.Damaged...)
	none := `No seeds yet. Write one with: mull seed write TITLE WHY`
	if others := len(listing.Select(w.scope, seeds.FilterAll, time.Now())); others > 0 {
		none = fmt.Sprintf(`No %s seeds. "mull seed list all" shows %s.`, filter, text.Count(others, "other"))
	}
	a.printSeeds(w, listing.Select(w.scope, filter, time.Now()), none)
	return nil
}

func (a *cli) get(w workspace, args []string) error {
	seed, err := w.Seeds.Get(argument(args, 0))
	switch jobs := expand.Jobs(w.Dirs.State); {
	case err != nil:
		return a.null(err)
	case a.wantsJSON():
		printJSON(listed(seed, jobs, time.Now()))
	default:
		printSeed(seed, jobs[seed.ID], time.Now())
	}
	return nil
}

// null is cc-reflection's answer when there is nothing to give.
func (a *cli) null(err error) error {
	if a.wantsJSON() {
		printJSONLine(nil)
	}
	return err
}

// outcome reports a change to one seed.
func (a *cli) outcome(verb string, seed seeds.Seed, err error) error {
	if a.wantsJSON() {
		printJSONLine(jsondoc.Empty.Set("success", err == nil))
	} else if err == nil {
		fmt.Printf("%s: %s  %s\n", verb, seed.ShortID(), text.Line(seed.Title))
	}
	return err
}

func (a *cli) changeCommand(name, short, verb string, change func(*seeds.Store, string) (seeds.Seed, error)) *cobra.Command {
	return &cobra.Command{Use: name + " ID", Short: short, Args: cobra.MaximumNArgs(1), RunE: a.with(func(w workspace, args []string) error {
		seed, err := change(w.Seeds, argument(args, 0))
		return a.outcome(verb, seed, err)
	})}
}

func (a *cli) restore(w workspace, args []string) error {
	if len(args) > 0 {
		seed, err := w.Seeds.Restore(args[0])
		return a.outcome("Restored", seed, err)
	}
	trash, err := w.Seeds.Trash()
	if err != nil {
		return err
	}
	warn(trash.Damaged...)
	a.printSeeds(w, trash.Select(w.scope, seeds.FilterAll, time.Now()), "The trash is empty.")
	return nil
}

func (a *cli) sweepCommand(name, short, field string, sweep seeds.Sweep) *cobra.Command {
	return &cobra.Command{Use: name, Short: short, Args: cobra.NoArgs, RunE: a.with(func(w workspace, _ []string) error {
		ids, err := w.Seeds.Sweep(w.scope, sweep)
		listing, _ := w.Seeds.Known()
		warn(listing.Damaged...)
		switch count := text.Count(len(ids), "seed"); {
		case a.wantsJSON():
			printJSONLine(jsondoc.Empty.Set(field, len(ids)))
		case field == "archived":
			fmt.Printf("Archived %s.\n", count)
		default:
			fmt.Printf("Moved %s to the trash; \"mull seed restore\" lists it.\n", count)
		}
		return err
	})}
}

func (a *cli) conclude(w workspace, args []string) error {
	if strings.TrimSpace(argument(args, 1)) == "" {
		return hint.Add(errors.New("no conclusion was given"), "usage: mull seed conclude ID TEXT [RESULT-PATH]")
	}
	seed, err := w.Seeds.Conclude(args[0], args[1], argument(args, 2))
	return a.outcome("Concluded", seed, err)
}

func (a *cli) writeResult(w workspace, args []string) error {
	if len(args) < 2 || strings.TrimSpace(strings.Join(args[1:], "")) == "" {
		return hint.Add(errors.New("no plan was given"), "usage: mull seed write-result ID TEXT")
	}
	seed, err := w.Seeds.WriteResult(args[0], strings.Join(args[1:], " "))
	switch {
	case err != nil:
		return err
	case a.wantsJSON():
		printJSONLine(jsondoc.Empty.Set("path", w.Seeds.PlanPath(seed.ID)))
	default:
		printText("Saved " + w.Seeds.PlanPath(seed.ID))
	}
	return nil
}

func (a *cli) readResult(w workspace, args []string) error {
	// A plan outlives its seed, so a whole id is tried as it stands.
	result, err := w.Seeds.ReadResult(argument(args, 0))
	if errors.Is(err, seeds.ErrNoPlan) {
		var seed seeds.Seed
		if seed, err = w.Seeds.Get(argument(args, 0)); err != nil {
			return a.null(err)
		}
		result, err = w.Seeds.ReadResult(seed.ID)
	}
	switch {
	case errors.Is(err, seeds.ErrNoPlan) && !a.wantsJSON():
		fmt.Println(`No plan is saved. "mull expand ID" makes one.`)
	case errors.Is(err, seeds.ErrNoPlan):
		return a.null(nil)
	case err != nil:
		return err
	case a.json:
		printJSONLine(result)
	default:
		printText(result + "\n")
	}
	return nil
}
