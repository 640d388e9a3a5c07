package main

import (
	"errors"
	"fmt"
	"strings"

	"github.com/spf13/cobra"

	"mull/expand"
	"mull/internal/app"
	"mull/internal/files/jsondoc"
	"mull/internal/project/config"
	"mull/internal/text"
	"mull/internal/text/hint"
	"mull/seeds"
)

func (c *cli) seedCommand() *cobra.Command {
	cmd := group("seed", "Write, list and change seeds",
		`  mull seed write "Totals drift" "Artifact: a Money type." --anchor cart.ts:41
  mull seed list all
  mull seed archive p46g    any unique part of an id will do`)
	// A verb whose ID is left out refuses that itself, in cc-reflection's way.
	one := cobra.MaximumNArgs(1)
	list := verb("list [active|outdated|archived|all]", "List this project's seeds", one, c.with(c.list))
	list.Flags().BoolVar(&c.short, "short", false, "print the table, even into a pipe")
	cmd.AddCommand(
		c.writeCommand(),
		c.editCommand(),
		list,
		verb("list-all [FILTER]", "List every project's seeds, by default all of them", one, c.with(c.listAll)),
		verb("get ID", "Show a seed", one, c.with(c.get)),
		c.changeCommand("archive", "Put a seed away", "Archived", app.ArchiveSeed),
		c.changeCommand("unarchive", "Bring an archived seed back", "Unarchived", app.UnarchiveSeed),
		c.changeCommand("wake", "Make a sleeping seed fresh again", "Woke", app.WakeSeed),
		c.changeCommand("delete", "Move a seed to the trash, for 30 days", "Moved to the trash", app.DeleteSeed),
		verb("restore [ID]", "Bring a seed back from the trash, or list the trash", one, c.with(c.restore)),
		c.sweepCommand("archive-all", "Archive the fresh and growing seeds", "archived", seeds.ArchiveActive()),
		c.sweepCommand("archive-outdated", "Archive the sleeping seeds", "archived", seeds.ArchiveAsleep()),
		c.sweepCommand("delete-archived", "Move the archived seeds to the trash", "deleted", seeds.DeleteArchived()),
		c.sweepCommand("cleanup", "Move every outdated seed to the trash, archived or not", "cleaned", seeds.DeleteOutdated()),
		verb("conclude ID TEXT [RESULT-PATH]", "Record what a look at a seed found",
			cobra.MaximumNArgs(3), c.with(c.conclude)),
		verb("write-result ID TEXT...", "Save a plan for a seed", nil, c.with(c.writeResult)),
		verb("read-result ID", "Print a seed's saved plan", one, c.with(c.readResult)),
	)
	cmd.AddCommand(c.settingAliases()...)
	return cmd
}

func (c *cli) listAll(w workspace, args []string) error {
	w.scope.All = true
	if len(args) == 0 {
		args = []string{string(seeds.FilterAll)}
	}
	return c.list(w, args)
}

func (c *cli) list(w workspace, args []string) error {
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
	if others := len(listing.Select(w.scope, seeds.FilterAll, w.Clock.Now())); others > 0 {
		none = fmt.Sprintf(`No %s seeds. "mull seed list all" shows %s.`, filter, text.Count(others, "other"))
	}
	listed := listing.Select(w.scope, filter, w.Clock.Now())
	c.printSeeds(w, listed, none)
	w.hintAtJoin(len(listed))
	return nil
}

func (c *cli) get(w workspace, args []string) error {
	seed, err := w.Seeds.Get(argument(args, 0))
	if err != nil {
		return c.null(err)
	}
	jobs := expand.Jobs(w.Dirs.State)
	if c.wantsJSON() {
		printJSON(seedJSON(seed, jobs, w.Clock.Now()))
	} else {
		printSeed(seed, jobs[seed.ID], w.Clock.Now())
	}
	return nil
}

// null is cc-reflection's answer when there is nothing to give.
func (c *cli) null(err error) error {
	if c.wantsJSON() {
		printJSONLine(nil)
	}
	return err
}

// outcome reports a change to one seed.
func (c *cli) outcome(done string, seed seeds.Seed, err error) error {
	if c.wantsJSON() {
		printJSONLine(jsondoc.Empty.Set("success", err == nil))
	} else if err == nil {
		fmt.Printf("%s: %s  %s\n", done, seed.ShortID(), forReader(text.Line(seed.Title)))
	}
	return err
}

func (c *cli) changeCommand(name, short, done string, change app.SeedChange) *cobra.Command {
	return verb(name+" ID", short, cobra.MaximumNArgs(1), c.with(func(w workspace, args []string) error {
		seed, _, err := w.ChangeSeed(argument(args, 0), change)
		return c.outcome(done, seed, err)
	}))
}

func (c *cli) restore(w workspace, args []string) error {
	if len(args) > 0 {
		seed, _, err := w.ChangeSeed(args[0], app.RestoreSeed)
		return c.outcome("Restored", seed, err)
	}
	trash, err := w.Seeds.Trash()
	if err != nil {
		return err
	}
	warn(trash.Damaged...)
	c.printSeeds(w, trash.Select(w.scope, seeds.FilterAll, w.Clock.Now()), "The trash is empty.")
	return nil
}

// sweepCommand makes a command that changes many seeds. field names their count in JSON.
func (c *cli) sweepCommand(name, short, field string, sweep seeds.Sweep) *cobra.Command {
	return verb(name, short, cobra.NoArgs, c.with(func(w workspace, _ []string) error {
		swept, _, err := w.SweepSeeds(w.scope, sweep)
		listing, _ := w.Seeds.Known()
		warn(listing.Damaged...)
		count := text.Count(swept, "seed")
		switch {
		case c.wantsJSON():
			printJSONLine(jsondoc.Empty.Set(field, swept))
		case field == "archived":
			fmt.Printf("Archived %s.\n", count)
		default:
			fmt.Printf("Moved %s to the trash; \"mull seed restore\" lists it.\n", count)
		}
		return err
	}))
}

func (c *cli) conclude(w workspace, args []string) error {
	if strings.TrimSpace(argument(args, 1)) == "" {
		return hint.Add(errors.New("no conclusion was given"), "usage: mull seed conclude ID TEXT [RESULT-PATH]")
	}
	seed, err := w.ConcludeSeed(args[0], args[1], argument(args, 2))
	return c.outcome("Concluded", seed, err)
}

func (c *cli) writeResult(w workspace, args []string) error {
	if len(args) < 2 || strings.TrimSpace(strings.Join(args[1:], "")) == "" {
		return hint.Add(errors.New("no plan was given"), "usage: mull seed write-result ID TEXT")
	}
	path, err := w.WritePlan(args[0], strings.Join(args[1:], " "))
	switch {
	case err != nil:
		return err
	case c.wantsJSON():
		printJSONLine(jsondoc.Empty.Set("path", path))
	default:
		printText("Saved " + path)
	}
	return nil
}

func (c *cli) readResult(w workspace, args []string) error {
	// A plan outlives its seed, so a whole id is tried as it stands.
	result, err := w.Seeds.ReadResult(argument(args, 0))
	if errors.Is(err, seeds.ErrNoPlan) {
		var seed seeds.Seed
		if seed, err = w.Seeds.Get(argument(args, 0)); err != nil {
			return c.null(err)
		}
		result, err = w.Seeds.ReadResult(seed.ID)
	}
	switch {
	case errors.Is(err, seeds.ErrNoPlan) && !c.wantsJSON():
		fmt.Println(`No plan is saved. "mull expand ID" makes one.`)
	case errors.Is(err, seeds.ErrNoPlan):
		return c.null(nil)
	case err != nil:
		return err
	case c.json:
		printJSONLine(result)
	default:
		printText(result + "\n")
	}
	return nil
}
