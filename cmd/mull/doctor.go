package main

import (
	"fmt"
	"maps"
	"slices"

	"github.com/spf13/cobra"

	"mull/internal/host"
	"mull/internal/project"
	"mull/internal/project/config"
	"mull/internal/text"
	"mull/internal/text/hint"
	"mull/tui"
)

func (c *cli) doctorCommand() *cobra.Command {
	return &cobra.Command{
		Use:   "doctor",
		Short: "Check each link from Ctrl+G to a plan",
		Args:  cobra.NoArgs,
		RunE:  func(cmd *cobra.Command, _ []string) error { return c.doctor(cmd) },
	}
}

func (c *cli) doctor(cmd *cobra.Command) error {
	machine, err := c.machine()
	if err != nil {
		return err
	}
	current, err := project.Find(c.project)
	if err != nil {
		return err
	}
	checks := machine.Doctor(cmd.Context(), current)
	checks = append(checks, checkKeys(config.Load(machine.Dirs))...)
	if c.json {
		printJSON(checks)
	} else {
		printDoctorChecks(checks)
	}
	broken := 0
	for _, check := range checks {
		if check.State == host.Broken {
			broken++
		}
	}
	if broken > 0 {
		return fmt.Errorf("%s failed", text.Count(broken, "check"))
	}
	return nil
}

func checkKeys(settings config.Config) (checks []host.Check) {
	remapped := settings.Keys()
	for _, action := range slices.Sorted(maps.Keys(remapped)) {
		if err := tui.CheckKeys(action, remapped[action]); err != nil {
			checks = append(checks, host.Check{Name: "config", State: host.Broken, Detail: err.Error(), Fix: hint.Of(err)})
		}
	}
	return checks
}

func printDoctorChecks(checks []host.Check) {
	for _, check := range checks {
		printWrapped(fmt.Sprintf("%-8s %-14s ", check.State, check.Name), check.Detail)
		if check.Fix != "" {
			printText(fmt.Sprintf("%23s %s", "fix:", check.Fix))
		}
	}
}
