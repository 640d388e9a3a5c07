package main

import (
	"cmp"
	"strings"

	"github.com/spf13/cobra"

	"mull/internal/host/hosts"
	"mull/internal/integrate/setup"
	"mull/internal/text"
)

func (c *cli) uninstallCommand() *cobra.Command {
	var dryRun bool
	cmd := &cobra.Command{
		Use:       "uninstall [claude|codex|pi]",
		Short:     "Take mull out of your agents, or out of one, keeping all data",
		Args:      cobra.MaximumNArgs(1),
		ValidArgs: hosts.Names(),
		RunE: func(_ *cobra.Command, args []string) error {
			c.host = cmp.Or(strings.ToLower(argument(args, 0)), c.host)
			return c.uninstall(dryRun)
		},
	}
	cmd.Flags().BoolVar(&dryRun, "dry-run", false, "show the changes and make none")
	return cmd
}

func (c *cli) uninstall(dryRun bool) error {
	machine, err := c.migratedMachine()
	if err != nil {
		return err
	}
	var plans []*setup.Plan
	var names []string
	// The first host is always looked at, since an early mull may have left no record there.
	for _, each := range machine.Each(func(m setup.Machine) bool { return m.IsSetUp() || m.Dirs.Host == hosts.Names()[0] }) {
		plan, err := each.Uninstall()
		if err != nil {
			return err
		}
		plans = append(plans, plan)
		if each.IsSetUp() {
			names = append(names, each.HostName())
		}
	}
	plan := setup.Joined(plans)
	done := "Done."
	if len(names) > 0 {
		done += " Restart " + text.And(names) + " to get your editor back."
	}
	unchanged := "mull is not set up; nothing to change."
	if machine.OnlyHost {
		unchanged = "mull is not set up in " + machine.HostName() + "; nothing to change."
	}
	return c.carryOut(machine, plan, dryRun, unchanged, done)
}
