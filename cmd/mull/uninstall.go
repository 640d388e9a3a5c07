package main

import "github.com/spf13/cobra"

func (c *cli) uninstallCommand() *cobra.Command {
	var dryRun bool
	cmd := &cobra.Command{
		Use:   "uninstall",
		Short: "Take mull out of your agents, keeping all data",
		Args:  cobra.NoArgs,
		RunE:  func(*cobra.Command, []string) error { return c.uninstall(dryRun) },
	}
	cmd.Flags().BoolVar(&dryRun, "dry-run", false, "show the changes and make none")
	return cmd
}

func (c *cli) uninstall(dryRun bool) error {
	machine, err := c.migratedMachine()
	if err != nil {
		return err
	}
	plan, err := machine.Uninstall()
	if err != nil {
		return err
	}
	done := "Done."
	if machine.IsSetUp() {
		done += " Restart Claude Code to get your editor back."
	}
	return c.carryOut(machine, plan, dryRun, "mull is not set up; nothing to change.", done)
}
